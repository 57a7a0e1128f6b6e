import io
import json
from pathlib import Path

import pypdf
import pytest

from rulebender.dsl.checking.checker import check
from rulebender.dsl.diagnostics import RulesError
from rulebender.dsl.settings import settle
from rulebender.workbench.cards.printing import print_cards
from rulebender.workbench.cards.selection import select

MM = 72 / 25.4
TEMPLATE = 'Spell "Zap"\nstyle game: template = "face.typ"'
PICTURE = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><rect width="9" height="9"/></svg>'


@pytest.fixture
def printed(load):
    def printed(script, files=None, **options):
        program, settings = load(script, **files or {})
        result = print_cards(program, select(program, settings), **options)
        return pypdf.PdfReader(io.BytesIO(result.pdf)).pages, [warning.message for warning in result.warnings]

    return printed


def placed(page):
    """Each card's text, and its lower left corner in millimetres from the page's centre."""
    corners = []
    centre = (float(page.mediabox.width) / 2, float(page.mediabox.height) / 2)

    def visit(operator, operands, matrix, _):
        if operator == b"Do":
            corners.append([(matrix[4 + axis] - centre[axis]) / MM for axis in (0, 1)])

    names = page.extract_text(visitor_operand_before=visit).split()
    return [(name, *corner) for name, corner in zip(names, corners, strict=True)]


@pytest.mark.parametrize(("paper", "size"), [("a4", (210, 297)), ("letter", (216, 279))])
def test_nine_to_a_page_with_each_back_behind_its_face(printed, paper, size):
    template = "#let face(card) = card.name\n#let back(card) = card.name"
    script = 'Spell "N{cost}" for cost in 1..10\nstyle game: template = "face.typ"'
    pages, _ = printed(script, {"face_typ": template}, paper=paper, backs=True)
    assert len(pages) == 4
    assert (round(pages[0].mediabox.width / MM), round(pages[0].mediabox.height / MM)) == size
    for front, back in (pages[:2], pages[2:]):
        for n, ((name, x, y), (behind, back_x, back_y)) in enumerate(zip(placed(front), placed(back), strict=True)):
            assert (x, y) == pytest.approx((63 * (n % 3 - 1.5), 44 - 88 * (n // 3)), abs=0.01)
            assert (behind, back_x, back_y) == (name, pytest.approx(-x - 63, abs=0.01), pytest.approx(y, abs=0.01))
    assert [len(placed(page)) for page in pages] == [9, 9, 1, 1]


def test_names_and_text_print_as_typed(printed):
    names = ['"Hi"', "#panic()", "<b>x</b>", "=1+1", "*a* _b_ $c$", "Ωμέγα Жар"]
    (page,), warnings = printed("\n".join(f"Spell {json.dumps(name, ensure_ascii=False)}" for name in names))
    assert [name for name in names if name not in page.extract_text()] == warnings == []


def test_long_text_is_shrunk_to_stay_on_its_card_and_reported(printed):
    words = " ".join(f"w{n}" for n in range(600))
    (page,), warnings = printed(f'Spell "Long": text = "{words}"')
    assert " ".join(page.extract_text().split()).endswith(words)
    heights = []  # within the card, which is drawn apart and then put on the page

    def visit(operator, operands, matrix, within):
        if operator == b"Tm":
            heights.append((float(operands[5]) * matrix[3] + matrix[5]) / MM)

    page.extract_text(visitor_operand_before=visit)
    assert len(heights) > 20 and 3 < min(heights) < 20 and max(heights) < 85
    assert len(warnings) == 1 and '"Long" fits only at' in warnings[0]


def test_too_many_cards_are_refused_at_once(printed):
    with pytest.raises(RulesError, match="over the limit"):
        printed('Spell "Many": copies = 1000000000')


def test_a_letter_that_no_font_has_is_reported(printed):
    _, warnings = printed('Spell "Жар"\nSpell "Odd": flavour = "\U00050000"')
    assert len(warnings) == 1 and "U+50000" in warnings[0] and '"Odd"' in warnings[0]


@pytest.mark.parametrize("name", ["cardbending", "arena"])
def test_every_card_of_both_rulebooks_fits(name):
    program = check(Path(__file__).parents[2] / "examples" / "cards" / f"{name}.rules", tests=False)
    result = print_cards(program, cards := select(program, settle(program, {})))
    assert result.warnings == ()
    assert len(pypdf.PdfReader(io.BytesIO(result.pdf)).pages) == result.pages >= len(cards) / 9


@pytest.mark.parametrize("earlier", ["old.pdf", "old.csv", "old.json"])
def test_only_what_changed_is_printed_again(game, run, earlier):
    script = 'Spell "Same"\nSpell "More": copies = {}\nSpell "Reworded": on use: draw(you, {})\n'
    run("print" if earlier.endswith("pdf") else "cards", game(script.format(2, 1)), "--out", earlier)
    path = game(script.format(5, 2) + 'Spell "New"')
    _, out, _ = run("print", path, "--since", earlier, "--out", "new.pdf", "--json")
    assert json.loads(out)["cards"] == {"More": 3, "Reworded": 1, "New": 1}
    assert run("print", path, "--since", "new.pdf", "--out", "none.pdf")[1].startswith("Nothing has changed")
    assert not Path("none.pdf").exists()


def test_a_template_gets_the_card_its_picture_and_the_standard_face(printed):
    template = "#let face(card) = { standard-face(card); place(dy: 9mm)[#card.picture cost=#card.fields.cost] }"
    (page,), warnings = printed(TEMPLATE, {"face_typ": template, "zap_svg": PICTURE})
    assert "/zap.svg cost=0" in page.extract_text() and warnings == []


@pytest.mark.parametrize(
    ("template", "words"),
    [
        ('#import "@local/other:1.0.0": *', "cannot contain the word `import`"),
        ('#let face(card) = eval("1")', "cannot contain the word `eval`"),
        ('#let face(card) = read("../secret.txt")', "its own folder"),
        ('#let face(card) = read("heroes.rules")', "its own folder"),
        ("#let other = 1", "must define"),
        ("\n#let face(card) = card.nmae", "face.typ:2:24"),
    ],
)
def test_a_bad_template_gets_a_clear_error(printed, template, words):
    with pytest.raises(RulesError) as caught:
        printed(TEMPLATE, {"face_typ": template})
    assert words in str(caught.value)


def test_a_template_cannot_follow_a_link_out_of_its_folder(printed, tmp_path, tmp_path_factory):
    (outside := tmp_path_factory.mktemp("outside") / "secret.svg").write_text(PICTURE, encoding="utf-8")
    try:
        (tmp_path / "link.svg").symlink_to(outside)
    except OSError:
        pytest.skip("links cannot be made here")
    with pytest.raises(RulesError, match="not found"):
        printed(TEMPLATE, {"face_typ": '#let face(card) = read("link.svg")'})


def test_a_template_that_never_finishes_is_stopped(printed):
    template = "#let face(card) = for a in range(99999) { for b in range(99999) { } }"
    with pytest.raises(RulesError, match="within the limit"):
        printed(TEMPLATE, {"face_typ": template}, seconds=0.5)
