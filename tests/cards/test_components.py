import io
import json
import re

import pypdf
import pytest

from rulebender.dsl.checking.checker import check
from rulebender.dsl.checking.warnings import warnings
from rulebender.dsl.diagnostics import RulesError
from rulebender.workbench.cards.component_pages import print_components, tiles_of
from rulebender.workbench.cards.components import Board, Cell, components_of
from rulebender.workbench.editor.completion import suggest

MM = 72 / 25.4
GRID = "kind Square is Cell\ngrid map of Square, 3 by 2\n"


@pytest.fixture
def components(game):
    return lambda script, **params: components_of(check(game(script)), params)


def counts(found):
    return {piece.look.full_name: piece.count for piece in found.pieces}


def texts(found):
    return {card.name: list(card.paragraphs) for card in found.reference_cards}


def pages_of(printed):
    return pypdf.PdfReader(io.BytesIO(printed.pdf)).pages


# ---------------------------------------------------------------- boards


def test_a_board_has_the_names_and_colours_of_its_cells(components):
    (board,) = components("""
        kind Square is Cell says "{column}-{row}"
        grid map of Square, 2 by 2
        grid scratch of Square, 2 by 2
        value temper(square: Square) = if square.row == 1 then calm else very_angry
        style very_angry: colour = "#f00"
        style scratch: shown = false
    """).boards
    assert board.rows == ((Cell("1-1", ""), Cell("2-1", "")), (Cell("1-2", "#f00"), Cell("2-2", "#f00")))


@pytest.mark.parametrize(
    ("more", "size"), [("", 30), ("extend Square:\n    zone guests of Hero", 60), ("style map: size = 45", 45)]
)
def test_a_cell_is_as_large_as_what_it_holds_or_as_the_hint_says(components, more, size):
    assert [board.size for board in components(GRID + more).boards] == [size]


@pytest.mark.parametrize(
    ("columns", "rows", "size", "pages"), [(7, 6, 30, 1), (6, 3, 60, 2), (19, 19, 25, 6), (2, 3, 180, 6), (1, 1, 10, 1)]
)
def test_following_the_marks_on_the_tiles_puts_the_board_together(columns, rows, size, pages):
    cells = tuple(tuple(Cell(f"{x},{y}", "") for x in range(columns)) for y in range(rows))
    tiles = {tile.number: tile for tile in tiles_of(Board("Map", size, cells))}

    def joined(tile, side, facing):
        yield tile
        if number := getattr(tile, side):
            assert getattr(tiles[number], facing) == tile.number
            yield from joined(tiles[number], side, facing)

    assembled = []
    for first in joined(tiles[1], "below", "above"):
        strips = [tile.rows for tile in joined(first, "right", "left")]
        assembled += [sum(parts, ()) for parts in zip(*strips, strict=True)]
    assert (tuple(assembled), len(tiles)) == (cells, pages)


@pytest.mark.parametrize("paper", ["a4", "letter"])
def test_cells_are_printed_at_their_size_and_within_the_page(components, paper):
    (page,) = pages_of(print_components(components(GRID + "style map: size = 86"), paper))
    places = {}

    def visit(text, matrix, within, *_):
        if re.fullmatch("[a-c][12]", text.strip()):
            places[text.strip()] = [(matrix[4 + axis] + within[4 + axis]) / MM for axis in (0, 1)]

    page.extract_text(visitor_text=visit)
    across, down = (abs(places["c2"][axis] - places["a1"][axis]) for axis in (0, 1))
    assert (across, down) == pytest.approx((2 * 86, 86), abs=0.1)
    assert page.mediabox.width / MM >= 3 * 86 + 20


# ---------------------------------------------------------------- pieces


def test_supplies_of_fields_members_and_kinds_follow_the_params(components):
    script = """
        style gold: supply = 10 * bonus
        style very_angry: supply = 3, label = "Rage"
        style Strike: supply = 2
        style asleep: supply = 0
    """
    assert counts(components(script, bonus=3)) == {"Gold": 30, "Rage": 3, "Strike": 2}


def test_each_copy_of_a_card_gets_the_pieces_of_its_nearest_kind(components):
    found = components("""
        Hero "Guard B": hit_points = 1
        Hero "Twin":
            hit_points = 1
            copies = 2
        Spell "Zap"
        style Card: standee = true
        style Spell: standee = false, supply = 5
    """)
    pieces = [(it.look.name, it.look.symbol, it.count, it.stands) for it in found.pieces]
    assert pieces == [("Guard B", "B", 1, True), ("Twin", "Tw", 2, True), ("Zap", "Za", 5, False)]


def test_a_field_with_keys_has_a_supply_for_each_key(components):
    found = components('var marks[Player, Mood] = 0\nstyle marks: supply = 2\nstyle calm: symbol = "C"')
    keys = [f"Player {seat}, {mood}" for seat in (1, 2) for mood in ("Calm", "Very angry")]
    assert counts(found) == {f"Marks ({key})": 2 for key in keys}
    assert [piece.look.symbol for piece in found.pieces] == ["C", "Ma", "C", "Ma"]
    assert found.pieces[0].look.colour == found.pieces[1].look.colour != found.pieces[2].look.colour


def test_every_piece_is_on_the_pages(components):
    printed = print_components(components("style gold: supply = 150\nstyle calm: supply = 9, standee = true"))
    pages = pages_of(printed)
    text = " ".join(page.extract_text() for page in pages)
    # Each is also named once in the list of counts, and a standee has two sides.
    assert (text.count("Gold"), text.count("Calm"), printed.pages) == (151, 19, len(pages))


# ---------------------------------------------------------------- reference cards

REFERENCE = """
param goal = 5
style game: reference = ["Turn", "Draw {bonus + 1} card(s),", " then pass.", if bonus == 0 then "Sorry." else ""]
"""


def test_reference_text_follows_the_params(components):
    assert texts(components(REFERENCE)) == {"Turn": ["Draw 3 cards, then pass."]}
    assert texts(components(REFERENCE, bonus=0)) == {"Turn": ["Draw 1 card, then pass.", "Sorry."]}


def test_a_setting_that_the_text_does_not_follow_is_listed_and_warned_of(components):
    found = components(REFERENCE, bonus=4, goal=7)
    assert texts(found)["Changed settings"][1:] == ["Goal: 7."]
    (warning,) = print_components(found).warnings
    assert "`goal`" in warning.message


def test_a_later_card_replaces_or_removes_one_with_its_heading(components):
    more = 'style game: reference = ["End", "Stop."]\nstyle game: reference = ["Turn", "Pass."]\n'
    assert list(texts(components(REFERENCE + more)).items()) == [("Turn", ["Pass."]), ("End", ["Stop."])]
    assert list(texts(components(REFERENCE + more + 'style game: reference = ["Turn"]'))) == ["End"]


def test_a_value_that_only_a_hint_reads_is_not_called_unused(game):
    program = check(game('value lots = 30\nvalue spare = 1\nstyle game: reference = ["Box", "{lots}"]'))
    unused = " ".join(warning.message for warning in warnings(program))
    assert "`spare`" in unused and "`lots`" not in unused


def test_words_print_as_typed_and_too_many_are_reported(components):
    long = " ".join(f"w{n}" for n in range(1500))
    found = components(f"""
        kind Square is Cell says "#panic()"
        grid map of Square, 1 by 1
        style gold: supply = 1, label = "*a* $b$", symbol = "]"
        style game: reference = ["= <c>", "#d: _e_ // @f"]
        style game: reference = ["Long", "{long}"]
    """)
    printed = print_components(found)
    text = " ".join(" ".join(page.extract_text() for page in pages_of(printed)).split())
    assert [typed for typed in ("#panic()", "*a* $b$", "= <c>", "#d: _e_ // @f", long) if typed not in text] == []
    (warning,) = printed.warnings
    assert (warning.span.text, "fits only at" in warning.message) == ('"Long"', True)


# ---------------------------------------------------------------- mistakes


@pytest.mark.parametrize(
    ("hint", "place", "message"),
    [
        ("Hero: size = 30", "size", "is for a grid"),
        ("map: size = 181", "181", "from 10 to 180"),
        ("map: size = bonus", "bonus", "from 10 to 180"),
        ("hand: supply = 3", "supply", "cannot be printed as a piece"),
        ("game: standee = true", "standee", "cannot be printed as a piece"),
        ("gold: supply = calm", "calm", "a number is needed"),
        ("gold: supply = 1 - bonus", "1 - bonus", "less than 0"),
        ("gold: supply = 5001", "5001", "over the limit"),
        ("gold: supply = 1 / (bonus - 2)", "1 / (bonus - 2)", "zero"),
        ("gold: supply = roll(6)", "roll(6)", "a hint"),
        ("gold: suply = 3", "suply", "no hint named"),
        ('Hero: reference = ["A", "B"]', "reference", "the whole game"),
        ('game: reference = "A"', '"A"', "a list of a heading"),
        ("game: reference = []", "[]", "a list of a heading"),
        ('game: reference = ["A", bonus]', "bonus", "text in quotes"),
        ('game: reference = ["A", "{bonsu}"]', "bonsu", "bonsu"),
    ],
)
def test_a_bad_hint_is_an_error_at_its_place(components, hint, place, message):
    with pytest.raises(RulesError) as raised:
        components(f"{GRID}style {hint}")
    (error,) = raised.value.diagnostics
    assert error.span.text == place
    assert message in error.message


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("style gold: ", True),
        ('style gold: label = "a, b", su', True),
        ("style game: reference = [x, ", False),
        ("style gold: supply = ", False),
    ],
)
def test_the_editor_offers_hints_where_one_can_stand(game, line, offered):
    path = game()
    _, suggestions = suggest(check(path), str(path), line)
    assert ("supply" in [suggestion.word for suggestion in suggestions]) == offered


# ---------------------------------------------------------------- the command


def test_printing_cards_mentions_components_only_if_there_are_some(game, run):
    assert run("print", game('Spell "Zap"'))[2] == ""
    status, out, errors = run("print", game(GRID + 'Spell "Zap"'))
    assert (status, out) == (0, "Wrote 1 card on 1 page to cards.pdf. Print it at actual size.\n")
    assert "--components" in errors


@pytest.mark.parametrize(
    ("script", "options", "blamed"),
    [("", [], "--components"), (GRID, ["--backs"], "--backs"), (GRID, ["--set", "bonsu=1"], "--set")],
)
def test_faults_of_the_command_line_write_nothing(game, run, tmp_path, script, options, blamed):
    status, _, errors = run("print", game(script), "--components", *options)
    assert (status, blamed in errors, list(tmp_path.glob("*.pdf"))) == (2, True, [])


def test_the_co_op_prints_with_its_settings_and_explains_every_icon(run, tmp_path):
    settings = ["--set", "wound_cards=3", "--set", "chi_limit=12", "--set", "start_of_a=1"]
    status, out, _ = run("print", "equalist-uprising", "--components", "--json", "--paper", "letter", *settings)
    report = json.loads(out)
    assert (status, report["warnings"], report["boards"]) == (0, [], ["Arena"])
    assert report["pages"] == len(pypdf.PdfReader(tmp_path / "components.pdf").pages)
    assert {"name": "Chi", "count": 24, "standee": False} in report["pieces"]
    assert {"name": "Amon", "count": 1, "standee": True} in report["pieces"]
    paragraphs = [paragraph for card in report["reference_cards"].values() for paragraph in card]
    text = " ".join(paragraphs)
    assert "lay 3 face down" in text and "A in West C1" in text

    headings = " ".join(paragraph.partition(":")[0] for paragraph in paragraphs if ":" in paragraph[:30])
    kinds = check("equalist-uprising", tests=False).kinds
    icons = [kind for kind in kinds.values() if kind.says and kind.root.name in ("Icon", "Action")]
    names = {re.match("[A-Za-z ]+", kind.says.parts[0])[0].strip() for kind in icons}
    assert len(names) > 10 and {name for name in names if name not in headings} == set()
