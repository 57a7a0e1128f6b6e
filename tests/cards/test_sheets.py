import csv
import datetime
import io
import re
import unicodedata
import zipfile

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings, strategies as st

from rulebender.dsl.checking.checker import examine
from rulebender.dsl.diagnostics import RulesError
from rulebender.dsl.reading.files import Files
from rulebender.workbench.cards.selection import select

ROWS = [
    ["name", "kind", "copies", "cost", "mood", "rare", "hit_points", "moves", "flavour", "script"],
    ["Fée d'Or", "Hero", 2, 3, "very_angry", "true", 5, "Strike(2), Strike(1)", 'Small, "very" loud; gold.', ""],
    ["3 Wishes", "Spell", 1, 0, "calm", "", "", "", "", "on use:\n    draw(you, 3)"],
]
CARDS = [
    ("Fée d'Or", 2, {"cost": 3, "mood": "very_angry", "rare": True, "hit_points": 5}, ["Strike 2 / Strike 1"]),
    ("3 Wishes", 1, {"cost": 0, "mood": "calm", "rare": False}, ["Draw 3 cards."]),
]
AS_TYPED = [
    ["Heroes, second try"],
    [],
    [
        "",
        " Card Name",
        "TYPE",
        "Copies",
        "Cost ",
        "Mood",
        "Rare",
        "Hit Points",
        "Moves",
        "Flavour",
        "Effect",
        "# to do",
    ],
    ["", "Fée d'Or\xa0", "hero", "2.0", "3e0", "Very Angry", "x", "5,00", *ROWS[1][7:], "too strong?"],
    ["", "", "", ""],
    ["", "# Spells"],
    ["", "3\xa0Wishes", "SPELL", "", "–", "Calm", "no", "0", "-", "", "draw(you, 3)", "", ""],
]


def saved(rows, separator=",", encoding="utf-8", end="\n", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n", **options).writerows(rows)
    return text.getvalue().replace("\n", end).encode(encoding)


def workbook(*tabs, change=lambda book: None):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for rows in tabs:
        tab = book.create_sheet()
        for row in rows:
            tab.append([None if cell == "" else cell for cell in row])
    change(book)
    book.save(content := io.BytesIO())
    return content.getvalue()


def rezipped(content, change):
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(out := io.BytesIO(), "w", 8) as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name.endswith("sheet1.xml") else old.read(name))
    return out.getvalue()


def with_result(content, result):
    return rezipped(content, lambda xml: re.sub(rb"<v ?/>|<v></v>", b"<v>%d</v>" % result, xml))


def with_format(heading, value, code):
    def change(book):
        book.active["C2"].number_format = code

    return workbook([["name", "kind", heading], ["A", "Spell", value]], change=change)


@pytest.fixture
def cards(load):
    return lambda content, of="": select(*load(f'cards {of} from "set.csv"', set_csv=content))


@pytest.fixture
def errors(cards):
    def errors(content, of=""):
        with pytest.raises(RulesError) as caught:
            cards(content, of)
        return [(one.span.line, one.span.column, f"{one.message}; {one.hint}") for one in caught.value.diagnostics]

    return errors


FORMS = {
    "plain": saved(ROWS),
    "semicolons, mark, CRLF": saved(ROWS, ";", "utf-8-sig", "\r\n"),
    "Unicode text": saved(ROWS, "\t", "utf-16", "\r\n"),
    "Windows-1252": saved(ROWS, encoding="cp1252"),
    "old Mac": saved(ROWS, end="\r"),
    "sep line": b"sep=|\n" + saved(ROWS, "|"),
    "spaced out": saved(ROWS, quoting=csv.QUOTE_ALL).replace(b'","', b'" , "'),
    "decomposed": unicodedata.normalize("NFD", saved(ROWS).decode()).encode(),
    "as typed": saved(AS_TYPED),
    "as typed, semicolons": saved(AS_TYPED, ";"),
    "xlsx": workbook(ROWS),
    "xlsx as typed": workbook(AS_TYPED),
    "xlsx tabs": workbook([["Read me"]], ROWS[:2], ROWS[::2]),
    "xlsx of a wrong size": rezipped(workbook(ROWS), lambda xml: xml.replace(b"A1:J3", b"A1:A1")),
}


@pytest.mark.parametrize("form", FORMS)
def test_however_it_is_saved_it_has_the_same_cards(cards, form):
    found = cards(FORMS[form])
    assert found[0].face.flavour == 'Small, "very" loud; gold.'
    fields = [{name: card.face.fields[name] for name in want[2]} for card, want in zip(found, CARDS, strict=True)]
    assert [(c.face.name, c.copies, own, c.face.lines()) for c, own in zip(found, fields, strict=True)] == CARDS


def test_every_mistake_is_reported_by_row_and_column(errors):
    sheet = """name,kind,cost,mod,hit_points,script
    A,Spell,two,,,
    B,Spel,1.5,,,
    C,Spell,"1,000",,4,
    D,Hero,1,,2,"on use:
        drew(you, 1)"
    ,Spell,1
    E,Spell,1,,,Draw a card.
    A,Spell,1,,,,oops
    """
    wanted = [
        (1, 4, "no column `mod`; did you mean `mood`?"),
        (2, 3, "`cost` is not a whole number"),
        (3, 2, "did you mean `Spell`?"),
        (3, 3, "`cost` is not a whole number"),
        (4, 3, "may or may not mean 1000"),
        (4, 5, "Spell cards have no printed `hit_points`"),
        (5, 6, "did you mean `draw`?"),
        (6, 2, "this row has no name"),
        (7, 6, "English goes in a column named `text`"),
        (8, 1, "already declared"),
        (8, 7, "a column with no heading"),
    ]
    found = errors(sheet)
    assert [place[:2] for place in found] == [place[:2] for place in wanted]
    assert all(part in message for (*_, part), (*_, message) in zip(wanted, found, strict=True))


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "is empty"),
        ("nmae,cost\nA,1", "did you mean `name`?"),
        ("name,cost\nA,1", "there is no `kind` column"),
        ("name,kind,cost,Cost\nA,Spell,1,2", "two columns for `cost`"),
        ("name,kind,wounds\nA,Spell,", "changes in play"),
        ("name,kind\nA,Hero", "must print `hit_points`"),
        ("name,kind,mood\nA,Spell,clam", "did you mean `calm`?"),
        ("name,kind,text\nA,Spell,Costs {cots}", "did you mean `cost`?"),
        ('name,kind,flavour\nA,Spell,"oh\nB,Spell,', "quotes in this row do not pair up"),
        (b"\xd0\xcf\x11\xe0 an old workbook", "save it as CSV"),
        (workbook(ROWS)[:900], "is damaged"),
        (workbook([["name", "kind", "cost"], ["A", "Spell", "=1+1"]]), "formula with no saved result"),
        (workbook([["name", "kind", "cost"], ["A", "Spell", "#REF!"]]), "formula that failed"),
        ("name,kind,flavour\nA,Spell,#NAME?", "formula that failed"),
        ("name;kind;flavour\nA;Spell;#WERT!", "formula that failed"),
        ('name,kind,flavour\nA,Spell,=B2&"!"', "is a formula: save its result"),
        (with_result(workbook([["name", "kind", "cost"], ["A", "Spell", "=1+1"]]), 0), "formula with no saved result"),
        (with_format("cost", 1, "0%"), "holds 1, but shows 100%"),
        (with_format("cost", 2.6, "0"), "holds 2.6, but shows 3"),
        (with_format("cost", 2000, '0,"k"'), "holds 2000, but shows 2k"),
        (with_format("cost", 3, "h:mm"), "turned into a date"),
        (with_format("flavour", 0.5, "# ?/?"), "cannot be read as text"),
        (with_format("flavour", 1 / 3, "General"), "cannot be read as text"),
        (rezipped(workbook(ROWS), lambda xml: b'<!DOCTYPE a [<!ENTITY b "c">]>' + xml), "is damaged"),
        (workbook([["name", "kind"], [datetime.date(2000, 1, 2), "Spell"]]), "turned into a date"),
        (rezipped(workbook(ROWS), lambda xml: xml + b" " * 21_000_000), "once unpacked"),
        (workbook(ROWS, change=lambda book: [book.active.cell(row, 16_000, 1) for row in range(5, 140)]), "cells"),
    ],
    ids=lambda given: given[:30] if isinstance(given, str) else "file",
)
def test_a_bad_sheet_gets_one_clear_error(errors, content, words):
    ((*_, message),) = errors(content)
    assert words in message


def test_usual_headings_are_understood(cards):
    (card,) = cards("Qty;Title;Card Type;Description;Flavor Text;Notes\n3;Spark;Spell;Zap.;Ow.;dull")
    assert (card.face.name, card.copies, card.face.text, card.face.flavour) == ("Spark", 3, ("Zap.",), "Ow.")


def test_a_field_of_the_game_wins_over_a_usual_heading(load):
    script = 'extend Card:\n    count = 0\n    title = ""\ncards of Spell from "set.csv"'
    (card,) = select(*load(script, set_csv="Name,Title,Count\nSpark,Sir,3"))
    assert (card.face.name, card.copies, card.face.fields["count"], card.face.fields["title"]) == ("Spark", 1, 3, "Sir")


@pytest.mark.parametrize("save", [lambda rows: saved(rows, ";"), workbook])
def test_the_script_says_what_other_headings_mean(load, save):
    script = 'cards from "set.csv":\n    read "Karte" as name, "jing" as cost, "Art" as kind\n    ignore "Name", "Type"'
    content = save([["Karte", "Jing", "Art", "Name", "Type"], ["Spark", 4, "Spell", "a, b, c, d, e, f", "x"]])
    (card,) = select(*load(script, set_csv=content))
    assert (card.face.name, card.face.fields["cost"]) == ("Spark", 4)


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ("", 'write `read "Jing" as FIELD` or `ignore "Jing"`'),
        (': read "Jing" as cots', "no printed `cots`.*did you mean `cost`"),
        (': read "Jing" as wounds', "no printed `wounds`"),
        (': read "Jing" as cost, "Jin" as mood', "no column headed `Jin`.*did you mean `Jing`"),
        (': read "Karte" as name', "no column headed `Karte`"),
        (': ignore "Jing", "jing"', "listed twice"),
        (':\n    read "Jing" cost\n    ignore "Jing"', "expected `as`"),
    ],
)
def test_a_heading_that_is_not_understood_gets_one_clear_error(load, lines, words):
    with pytest.raises(RulesError, match=f"(?s){words}") as caught:
        load(f'cards of Spell from "set.csv"{lines}', set_csv="Name,Jing\nSpark,1")
    assert len(caught.value.diagnostics) == 1


def test_two_cards_of_one_name_get_advice_that_suits_a_sheet(errors, load):
    ((*_, message),) = errors("name\nA\nA", "of Spell")
    assert "a name of its own" in message
    with pytest.raises(RulesError, match=r"write `replace` before `cards` at .*heroes.rules"):
        load('Spell "A"\ncards of Spell from "set.csv"', set_csv="name\nA")


def test_prose_stays_as_typed_but_for_a_noun_that_a_gap_counts(cards):
    typed = ["Discard 1 card(s), then return any card(s).", "Draw {cost} red card(s). Deal 1 damage to player(s)."]
    found = cards(saved([["name", "cost", "text"], ["A", 2, typed[0]], ["B", 2, typed[1]]]), "of Spell")
    assert [card.face.text for card in found] == [(typed[0],), ("Draw 2 red cards. Deal 1 damage to player(s).",)]


def test_a_formula_gives_its_saved_result(cards):
    content = with_result(workbook([["name", "cost"], ["A", "=1+1"]]), 2)
    assert cards(content, "of Spell")[0].face.fields["cost"] == 2


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (0.5, "0%", "50%"),
        (0.1255, "0.0%", "12.6%"),
        (7, "000", "007"),
        (2.5, "0", "3"),
        (2, "+0;-0;0", "+2"),
        (-2, "0.00", "-2.00"),
        (-1234.5, "#,##0.00_);[Red](#,##0.00)", "(1,234.50)"),
        (3, "#,##0.00\\ [$€-407]", "3.00 €"),
        (0, '_("$"* #,##0_);_("$"* \\(#,##0\\);_("$"* "-"??_);_(@_)', "$-"),
        (3, 'General" days"', "3 days"),
        (0.1 + 0.2, "General", "0.3"),
        ("far", '@" away"', "far away"),
        (True, "General", "TRUE"),
    ],
)
def test_text_is_what_its_cell_shows(cards, value, code, shown):
    assert cards(with_format("flavour", value, code))[0].face.flavour == shown


@pytest.mark.parametrize("code", ["#,##0", "0.000", '"$"0" each"', "0.00E+00", "@"])
def test_a_number_is_itself_however_it_is_dressed(cards, code):
    assert cards(with_format("cost", 1000, code))[0].face.fields["cost"] == 1000


def test_the_forms_of_cell_that_other_programs_write(cards):
    rows = """<x:row><x:c t="inlineStr"><x:is><x:t>name</x:t></x:is></x:c><x:c t="str"><x:v>flavour</x:v></x:c></x:row>
        <x:row><x:c t="inlineStr"><x:is><x:r><x:t>Sp</x:t></x:r><x:r><x:t>ark</x:t></x:r><x:rPh><x:t>no</x:t></x:rPh>
        </x:is></x:c><x:c t="str"><x:f>A1</x:f><x:v>a_x000D_\nb_x005F_x0041_</x:v></x:c></x:row>"""
    tab = f'<x:worksheet xmlns:x="urn:strict"><x:sheetData>{rows}</x:sheetData></x:worksheet>'
    (card,) = cards(rezipped(workbook(ROWS), lambda _: tab), "of Spell")
    assert (card.face.name, card.face.flavour) == ("Spark", "a\nb_x0041_")


def test_hidden_tabs_and_tabs_of_notes_are_left_out(cards):
    def change(book):
        book.worksheets[1].sheet_state = "hidden"
        book.worksheets[2].title = "# ideas"

    found = cards(workbook(*([["name"], [name]] for name in "ABC"), change=change), "of Spell")
    assert [card.face.name for card in found] == ["A"]


def test_text_that_only_looks_like_a_formula_is_read(cards):
    found = cards('name,flavour\nA,\'#REF!\nB,="007"\nC,#1!\nD,= 2 gold', "of Spell")
    assert [card.face.flavour for card in found] == ["#REF!", "007", "#1!", "= 2 gold"]


def test_thousands_may_be_set_off_by_spaces(cards):
    assert cards("name,cost\nA,1\xa0200", "of Spell")[0].face.fields["cost"] == 1200


def test_a_sheet_with_only_headings_is_warned_of(load):
    program, _ = load('cards of Spell from "set.csv"', set_csv="name,cost\n")
    assert [doubt.message for doubt in program.doubts] == ["`set.csv` has headings, but no cards"]


def test_a_merged_cell_holds_for_all_its_rows(cards):
    content = workbook([["name", "cost"], ["A", 4], ["B"], ["C"]], change=lambda book: book.active.merge_cells("B2:B3"))
    assert [card.face.fields["cost"] for card in cards(content, "of Spell")] == [4, 4, 0]


def test_cells_may_hold_params_holes_and_braces(cards):
    (card,) = cards("name,cost,text\n{T} #1,bonus,Pay {cost} and {T}.", "of Spell")
    assert (card.face.name, card.face.text) == ("{T} #1", ("Pay 2 and {T}.",))


@settings(max_examples=150, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.tuples(st.integers(0, 250), st.integers(0, 8), st.text('",;\n\t {}[]():=#-1aA\0é', max_size=5))))
def test_a_mangled_sheet_gives_cards_or_errors(game, edits):
    text = saved(ROWS).decode()
    for start, length, put in edits[:4]:
        text = text[:start] + put + text[start + length :]
    files = Files.of(path := game('cards from "set.csv"'))
    program, problems = examine(files.with_text((path.resolve().parent / "set.csv").as_posix(), text))
    assert all(str(found) for found in problems.found)
    assert all(design.name.strip() for design in program.designs.values()) or problems.found
