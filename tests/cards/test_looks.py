"""Icons in text, art, X, text that runs from right to left, and what `--since` makes of a change."""

import json
import textwrap
from pathlib import Path

import pypdf
import pytest

import rulebender
from rulebender.dsl.checking import card_hints
from rulebender.dsl.diagnostics import RulesError
from rulebender.dsl.program.card_sizes import POKER, CardSize
from rulebender.workbench.cards.changes import Changes, stale_texts
from rulebender.workbench.cards.looks import Looks
from rulebender.workbench.cards.selection import select
from rulebender.workbench.cards.stamps import Stamps, read_stamps

ICONS = """
style gold: icon = true, symbol = "¢", label = "coin", plural = "coins"
style tap: icon = true, symbol = "Ω", label = "Exhaust"
"""
TEMPLATE = 'style game: template = "face.typ"\n'
PLAIN = "#let face(card) = standard-face(card)"


def picture(colour="red"):
    return f'<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><circle r="9" fill="{colour}"/></svg>'


def put(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(picture(), encoding="utf-8")


# ---------------------------------------------------------------- icons and X


@pytest.mark.parametrize(
    ("styles", "typed", "words"),
    [
        (ICONS, "[tap]: Pay 1 [gold], 2[gold] or [gold][gold].", "Exhaust: Pay 1 coin, 2 coins or coin coin."),
        (ICONS, "[Gold], [[gold]] and [Trigger].", "coin, [gold] and [Trigger]."),
        ('style gold: symbol = "¢"', "[gold] and [[gold]].", "[gold] and [[gold]]."),
    ],
)
def test_an_icon_is_words_in_a_listing_and_in_play(game, run, styles, typed, words):
    path = game(f'Spell "Zap": text = "{typed}"\n{styles}')
    assert run("cards", path)[1].splitlines()[1].strip() == words
    assert [face.text for face in rulebender.load(path).box.faces if face.name == "Zap"] == [words]


def test_an_icon_is_drawn_in_worded_text_and_in_a_template(game, run):
    earn = 'effect earn(amount: int) says "gain {amount} [gold] and [tap]": do nothing\nSpell "Zap": on use: earn(2)'
    path = game(ICONS + TEMPLATE + earn, face_typ="#let face(card) = card.text.join()")
    assert run("print", path)[::2] == (0, "")
    assert "".join(pypdf.PdfReader("cards.pdf").pages[0].extract_text().split()) == "Gain2¢andΩ."


def test_a_misspelt_icon_and_a_missing_picture_are_pointed_at(load):
    script = """
    style gem: icon = "gem.png"
    style rare: reminder = "Do not [tapp] it."
    Spell "Zap": text = "[Trigger] Gain [glod] or [[it]]."
    """
    program, _ = load(ICONS + textwrap.dedent(script))
    found = [(warning.span.text, warning.hint) for warning in card_hints.warnings(program)]
    assert found == [('"gem.png"', ""), ("[glod]", "did you mean `gold`?"), ("[tapp]", "did you mean `tap`?")]


@pytest.mark.parametrize(
    ("hint", "words"),
    [
        ('gold: icon = "¢"', "icon = true"),
        ('game: size = "tarrot"', "did you mean `tarot`"),
        ('gold: art = "art"', "style game"),
        ('cost: shown_as = "X"', "is for a param"),
    ],
)
def test_a_bad_hint_says_what_to_write(load, hint, words):
    with pytest.raises(RulesError, match=words):
        load(f"style {hint}")


def test_a_number_is_shown_as_x(game, run):
    script = 'param x = 0\nstyle x: shown_as = "X"\ncards of Spell from "more.csv"'
    path = game(script, more_csv="Name,Cost,Text\nZap,X,Pay {cost}.\nNil,0,\n")
    assert run("cards", path)[1].startswith("Zap (Spell, cost X)\n    Pay X.\nNil (Spell)")
    (face,) = (face for face in rulebender.load(path).box.faces if face.name == "Zap")
    assert (face.printed["cost"], dict(face.shown_as)) == (0, {"cost": "X"})


# ---------------------------------------------------------------- art


@pytest.mark.parametrize("template", ["", TEMPLATE])
def test_art_is_found_as_people_name_it(load, tmp_path, template):
    files = {
        "Grey Heron": "grey_heron.png",
        "Chef's Kiss": "Art/birds/chefs-kiss.JPG",
        "Élan?": "images/Elan.webp",
        "Fire": "FIRE.svg",
        "Fire+": "fire+.svg",
    }
    put(tmp_path, "Art/.keep", *files.values())
    program, _ = load(template + "\n".join(f'Spell "{name}"' for name in files), face_typ=PLAIN)
    art = Looks(program).art
    assert {name: art.name(art.of(name)) for name in files} == files
    assert list(art.warnings(list(files))) == []


def test_pictures_and_cards_that_match_nothing_are_mentioned(load, tmp_path):
    put(tmp_path, "own/zap.png", "own/zap.svg", "own/fireblal.png", "own/spare.png", "fireball.png")
    program, _ = load('Spell "Zap"\nSpell "Fireball"\nstyle game: art = "own"')
    assert list(map(str, Looks(program).art.warnings(["Zap", "Fireball"]))) == [
        'warning: `own/zap.png` and `own/zap.svg` are named after "Zap"; `own/zap.svg` is used',
        'warning: `own/fireblal.png` is named after no card; did you mean "Fireball"?',
        "warning: no card has the name of 1 picture: `own/spare.png`",
        'warning: there is no picture for 1 card: "Fireball"',
    ]


@pytest.mark.parametrize(("name", "content"), [("zap.png", b"\x89PNG"), ("zap.jpg", b"\xff\xd8\xff\xda half")])
def test_a_damaged_picture_is_named(game, run, name, content):
    Path(name).write_bytes(content)
    status, _, errors = run("print", game('Spell "Zap"\nSpell "Sound"', sound_svg=picture()))
    assert status == 1 and f"`{name}` cannot be read" in errors and "sound" not in errors


def test_hebrew_starts_at_the_right(game, run):
    assert run("print", game('Spell "Zap": text = "שלוף קלף."'), "--paper", "card")[::2] == (0, "")
    starts = []

    def visit(operator, operands, matrix, _):
        if operator == b"Tm":
            starts.append((float(operands[4]) * matrix[0] + matrix[4]) * 25.4 / 72)

    pypdf.PdfReader("cards.pdf").pages[0].extract_text(visitor_operand_before=visit)
    assert 40 < starts[-1] < 58


# ---------------------------------------------------------------- changes

CARDS = 'Spell "A": text = "Gain [gem]."\nHero "B": hit_points = 1\nstyle gem: icon = "gem.svg"\n'
FILES = {"gem_svg": picture(), "a_svg": picture(), "hero_svg": picture()}
BY_KIND = '#let face(card) = if card.kind.len() == 4 { image(lower(card.kind) + ".svg") }'


@pytest.fixture
def stamps(load, tmp_path):
    def stamps(script, size=POKER, **files):
        changes = Changes(select(*load(script, **files)), Stamps(), size)
        (tmp_path / "old.txt").write_text(", ".join(changes.on_paper()), encoding="utf-8")
        return read_stamps(tmp_path / "old.txt")

    return stamps


@pytest.mark.parametrize(
    ("start", "more", "files", "changed"),
    [
        ("", "", {"other_svg": picture()}, ""),
        ("", "", {"a_svg": picture("blue")}, "A"),
        ("", "", {"b_svg": picture()}, "B"),
        ("", "", {"gem_svg": picture("blue")}, "A"),
        ("", 'style Hero: colour = "#123"', {}, "B"),
        ("", TEMPLATE, {}, "AB"),
        ("style cost: shown = false\n", 'replace Hero "B":\n    hit_points = 1\n    cost = 5', {}, ""),
        (TEMPLATE, "", {"face_typ": PLAIN}, "AB"),
        (TEMPLATE, "", {"hero_svg": picture("blue")}, "B"),
        (TEMPLATE, "", {"zebra_svg": picture()}, ""),
    ],
)
def test_since_picks_the_cards_that_look_different(load, stamps, start, more, files, changed):
    earlier = stamps(start + CARDS, **FILES, face_typ=BY_KIND)
    cards = select(*load(start + CARDS + more, **files))
    assert "".join(card.face.name for card in Changes(cards, earlier, POKER).cards) == changed


def test_a_card_of_another_size_looks_different(load, stamps):
    earlier = stamps('Spell "A"', CardSize(63.5, 88.9))
    cards = select(*load('Spell "A"'))
    assert [len(Changes(cards, earlier, size).cards) for size in (POKER, CardSize(63.5, 88.9), None)] == [1, 0, 0]


def test_the_stamps_of_release_1_still_count(game, run):
    Path("old.pdf").write_text("%PDF-1.7 /Keywords (face:281becee24e9x1, face:718d55db567fx2)", encoding="utf-8")
    script = 'Spell "A": cost = 1\nSpell "B": copies = 3\n'
    assert json.loads(run("print", game(script), "--since", "old.pdf", "--json")[1])["cards"] == {"B": 1}
    _, out, errors = run("print", game(TEMPLATE + script, face_typ=PLAIN), "--since", "old.pdf", "--search", "A")
    assert out.startswith("Nothing has changed") and "does not record its template" in errors


WRITTEN = """
effect helper(you: Player): draw(you, 5)
Hero "A":
    hit_points = 1
    text = "Draw some."
    on use:
        let some = bonus
        draw(you, some)
        helper(you)
    Move "Jab":
        text = "Hit."
        on perform: draw(you, 7)
"""


@pytest.mark.parametrize(
    ("edits", "flagged"),
    [
        ({"draw(you, some)": "draw(foe(you), some)"}, ["A"]),
        ({"= bonus": "= 3"}, ["A"]),
        ({"you, 5": "you, 6"}, ["A"]),
        ({"you, 7": "you, 8"}, ["Jab"]),
        ({"= bonus": "= 3", "Draw some": "Draw three"}, []),
        ({"let some = bonus": 'let n = 2  # a remark\n        log "Hello"', "you, some": "you, n"}, []),
        ({"hit_points = 1": "hit_points = 2"}, []),
    ],
)
def test_a_written_text_is_flagged_when_its_script_has_changed(load, stamps, edits, flagged):
    earlier = stamps(WRITTEN)
    script = WRITTEN
    for old, new in edits.items():
        script = script.replace(old, new)
    warnings = stale_texts(select(*load(script)), earlier, "old.pdf")
    assert [warning.message.split('"')[1] for warning in warnings] == flagged


def test_a_written_text_is_compared_with_the_pdf_that_is_replaced(game, run):
    run("print", game(WRITTEN))
    path = game(WRITTEN.replace("= bonus", "= 3"))
    flag = 'the script of "A" has changed since cards.pdf, but its written text has not'
    assert flag in run("print", path, "--since", "cards.pdf")[2]
    assert flag in run("print", path)[2]
    assert flag not in run("print", path, "--since", "cards.pdf")[2]
