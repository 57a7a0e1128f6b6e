"""Other sizes, bleed, images, and Tabletop Simulator."""

import json
import struct
import zlib
from pathlib import Path

import pypdf
import pytest

from rulebender.dsl.program.card_sizes import NAMED_SIZES, CardSize, card_size
from rulebender.workbench.cards.drawing import Cut
from rulebender.workbench.cards.output_folder import Occupied, file_stems, write_folder
from rulebender.workbench.cards.printing import sheet_for

MM = 72 / 25.4
TEMPLATE = 'style game: template = "face.typ"\n'


def size_of(path):
    return struct.unpack(">II", Path(path).read_bytes()[16:24])


def pixel(path, x, y):
    """Its red, green and blue."""
    png = Path(path).read_bytes()
    data, start = b"", 8
    while start < len(png):
        length, name = struct.unpack(">I4s", png[start : start + 8])
        data += png[start + 8 : start + 8 + length] if name == b"IDAT" else b""
        start += length + 12
    rows = zlib.decompress(data)
    stride = 4 * size_of(path)[0] + 1
    above = [0] * 4 * (x + 2)
    for number in range(y + 1):
        method, *line = rows[number * stride : number * stride + 4 * x + 5]
        row = [0] * 4
        for index, byte in enumerate(line):
            left, up, corner = row[index], above[index + 4], above[index]
            paeth = min((left, up, corner), key=lambda near: abs(left + up - corner - near))
            row.append((byte + (0, left, up, (left + up) // 2, paeth)[method]) % 256)
        above = row
    return tuple(above[-4:-1])


@pytest.mark.parametrize(
    ("typed", "size"),
    [("Tarot", (70, 120)), ("mini euro", (44, 68)), ("63.5×88.9", (63.5, 88.9)), ("2x3in", (50.8, 76.2))],
)
def test_a_size_is_named_or_measured(typed, size):
    assert card_size(typed) == CardSize(*size)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--size tarrot", "did you mean `tarot`"),
        ("--size 2.5x3.5", "for inches"),
        ("--size 250x290", "--paper card"),
        ("--bleed nan", "from 0 to 10"),
        ("--format tts --bleed 3", "part of the card"),
        ("--format png --paper a4", "for a PDF"),
        ("--format png --size 300x300 --dpi 1200", "over the limit"),
        ("--format png --out heroes.rules", "is a file"),
        ("--components --paper card", "for cards"),
    ],
)
def test_options_that_cannot_work_are_refused(game, run, options, words):
    status, _, errors = run("print", game('Spell "Zap"'), *options.split())
    assert status == 2 and words in " ".join(errors.replace("│", " ").split())


@pytest.mark.parametrize("paper", ["a4", "letter"])
@pytest.mark.parametrize("bleed", [0, 3])
@pytest.mark.parametrize("size", NAMED_SIZES.values(), ids=NAMED_SIZES)
def test_each_back_is_behind_its_face_and_each_cut_has_a_mark(paper, size, bleed):
    sheet = sheet_for(paper, Cut(size, bleed))
    front, back = (sheet.page(list(range(sheet.holds)), mirrored=mirrored) for mirrored in (False, True))
    marked = {round(x, 3) for x, _, to_x, _ in front.cut_marks if x == to_x}
    assert sheet.holds >= 2
    for face, behind in zip(front.placed, back.placed, strict=True):
        assert (behind.x, behind.y, behind.angle) == pytest.approx(
            (front.width - face.x - face.width, face.y, -face.angle)
        )
        assert 5 < face.x < front.width - face.width - 5 and 5 < face.y < front.height - face.height - 5
        assert {round(face.x + bleed, 3), round(face.x + face.width - bleed, 3)} <= marked


def test_a_print_shop_gets_a_page_for_each_side_with_its_trim_box(game, run):
    path = game('Spell "Zap": copies = 2\nstyle game: size = "tarot"')
    assert run("print", path, "--bleed", 3, "--paper", "card", "--backs")[0] == 0
    pages = pypdf.PdfReader("cards.pdf").pages
    assert ["Zap" in page.extract_text() for page in pages] == [True, False, True, False]
    assert [side / MM for side in pages[0].bleedbox] == pytest.approx([0, 0, 76, 126], abs=0.01)
    assert [side / MM for side in pages[0].trimbox] == pytest.approx([3, 3, 73, 123], abs=0.01)


def test_a_template_that_knows_nothing_of_size_or_bleed_fills_both(game, run):
    template = "#let face(card) = rect(width: 100%, height: 100%, fill: rgb(0, 0, 255))"
    path = game(TEMPLATE + 'Spell "Zap"', face_typ=template)
    assert run("print", path, "--format", "png", "--size", "50x60", "--bleed", 5, "--dpi", 127)[::2] == (0, "")
    assert size_of("cards-png/zap.png") == (300, 350)
    for x, y in [(0, 0), (25, 25), (299, 99), (9, 349)]:
        assert pixel("cards-png/zap.png", x, y) == pytest.approx((0, 0, 255), abs=8)
    assert b"pHYs" + struct.pack(">II", 5000, 5000) in Path("cards-png/zap.png").read_bytes()


def test_text_that_spills_out_of_a_template_is_reported(game, run):
    template = "#let face(card) = block(width: 63mm, height: 88mm, card.text.join())"
    path = game(TEMPLATE + f'Spell "Short": text = "Word."\nSpell "Long": text = "{"word " * 200}."', face_typ=template)
    (spilt, gap) = json.loads(run("print", path, "--size", "80x88", "--json")[1])["warnings"]
    assert spilt == 'the text of "Long" runs off the card' and "may not fill this shape" in gap


def test_file_names_are_safe_and_different():
    names = ["Grey Heron", "grey-heron", "Grey Heron 2", "../up", "CON", "???", "Chef's", "Жар", "x" * 300]
    stems = ["grey-heron", "grey-heron--2", "grey-heron-2", "up", "con--2", "card", "chefs", "жар", "x" * 50]
    assert list(file_stems(names).values()) == stems


@pytest.mark.parametrize("name", ["mine.png", "edited.png", "printed.json"])
def test_nothing_of_the_users_is_replaced(tmp_path, name):
    write_folder(tmp_path, {"edited.png": b"1", "ours.png": b"1"}, [], [])
    (tmp_path / name).write_bytes(b"precious")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(Occupied, match=name):
        write_folder(tmp_path, dict.fromkeys(["ours.png", "edited.png", "mine.png"], b"2"), [], [])
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_images_are_brought_up_to_date_and_never_come_back_as_art(game, run):
    script = 'Spell "Same"\nSpell "Zap":\n    copies = 3\n    on use: draw(you, {})'
    options = ("--format", "png", "--dpi", 30, "--out", ".", "--json")
    first = json.loads(run("print", game(script.format(1)), *options, "--backs")[1])
    assert first["files"] == ["same.png", "zap.png", "back_card.png"]
    second = json.loads(run("print", game(script.format(2)), *options, "--since", ".")[1])
    assert (second["files"], second["warnings"]) == (["zap.png"], [])
    index = json.loads(Path("printed.json").read_text(encoding="utf-8"))
    assert {card["name"]: card["copies"] for card in index["cards"]} == {"Same": 1, "Zap": 3}


def test_a_saved_object_names_the_right_place_on_the_right_sheet(game, run):
    template = """
    #let patch(colour) = rect(width: 100%, height: 100%, fill: colour)
    #let face(card) = patch(rgb(card.fields.cost, 0, 0))
    #let back(card) = patch(rgb(0, card.fields.cost, 0))
    """
    script = 'Spell "{cost}" for cost in 1..71: copies = 2\nSpell "[b]99":\n    cost = 99\n    back = "Alone"'
    path = game(TEMPLATE + script, face_typ=template)
    assert run("print", path, "--format", "tts", "--size", "20x20", "--dpi", 30)[0] == 0
    deck, alone = json.loads(Path("cards-tts/heroes_tts.json").read_text(encoding="utf-8"))["ObjectStates"]
    cards = deck["ContainedObjects"]
    assert (deck["Name"], len(cards), alone["Name"], alone["Nickname"]) == ("DeckCustom", 142, "Card", "(b)99")
    assert deck["DeckIDs"] == [card["CardID"] for card in cards]
    assert [(it["NumWidth"], it["NumHeight"]) for it in deck["CustomDeck"].values()] == [(10, 7), (3, 2)]
    for card in (cards[0], cards[25], cards[137], cards[141]):
        key, place = divmod(card["CardID"], 100)
        sheet = deck["CustomDeck"][str(key)]
        row, column = divmod(place, sheet["NumWidth"])
        faces, backs = (sheet[side].removeprefix("file:///") for side in ("FaceURL", "BackURL"))
        assert sheet["UniqueBack"] and size_of(faces) == (24 * sheet["NumWidth"], 24 * sheet["NumHeight"])
        assert pixel(faces, 24 * column + 9, 24 * row + 9) == (int(card["Nickname"]), 0, 0)
        assert pixel(backs, 24 * column + 9, 24 * row + 9) == (0, int(card["Nickname"]), 0)


def test_a_sheet_stays_within_the_games_limit_and_can_be_hosted(game, run):
    path = game('Spell "Zap"')
    assert run("print", path, "--format", "tts", "--size", "20x300", "--url", "https://example.com/my/")[0] == 0
    (card,) = json.loads(Path("cards-tts/heroes_tts.json").read_text(encoding="utf-8"))["ObjectStates"]
    sheet = card["CustomDeck"]["1"]
    assert not sheet["UniqueBack"]
    assert 4000 < max(size_of(sheet["FaceURL"].replace("https://example.com/my", "cards-tts"))) <= 4096
