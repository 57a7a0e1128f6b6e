from collections import Counter

import pytest

from rulebender.dsl.diagnostics import RulesError

SCRIPT = 'Spell "Fée d\'Or"\nSpell "3 Wishes"\nSpell "Plan #9"\nMove "Jab"\ndeck mine of Card from "mine.txt"'


@pytest.mark.parametrize(
    "typed",
    [
        "2 Fée d'Or\n3 3 Wishes\n1 Plan #9\n",
        "\ufeff# mine\r\n\r\n2x FE\u0301E D\u2019OR\r\n3 Wishes\r\n3 wishes x2  # two more\r\nPlan #9",
        "Deck\n----\nSpells (6):\n- 2 × Fée d'Or\n- 3 Wishes (3)\n- Plan #9\nTotal: 6",
        'Count,Name\n"2","Fée d\'Or"\n3.0,3 Wishes,,\n,,\n"Plan #9"',
        "Name\tQty\nFée d'Or\t2\n3 Wishes\t3\nPlan #9\t1\n".encode("utf-16"),
        "Fée d'Or;2\n3 Wishes: 3\n1 Plan #9\n0 3 Wishes".encode("cp1252"),
        "About\nName Burn\n\nDeck\n2 Fée d'Or (M21) 159\n3 3 Wishes (10E) 7\n1 Plan #9\n\nSideboard\n2 Far (M21) 1",
        "2 Fée d'Or (2XM) 141 *F*\n3 3 Wishes (PLST) M21-7\n1 Plan #9 (M21)\n\nSIDEBOARD:\n2 Plan #9 (2XM) 1",
        "Burn\nBoard,Qty,Name,Set\nmain,2,Fée d'Or,M21\nside,4,Far,\nmain,3E+00,3 Wishes,M21\n,1,Plan #9,",
        "Card Name;Quantity;Sideboard\nFée d'Or;2;No\n3 Wishes;3;No\nPlan #9;1;No\nPlan #9;2;Yes",
        "// Burn\n2 Fée d'Or\nSB: 2 Plan #9\n3 3 Wishes\n1 Plan #9\nSB: 1 Elsewhere",
        "// Sideboard (2)\n2 Plan #9\n\n// Main\n2 Fée d'Or\n3 3 Wishes\n1 Plan #9",
        "2x Fée d'Or (m21) 9 [Ramp] ^Have,#37d67a^\n3x 3 Wishes (m21) 7\n1x Plan #9\n1x Plan #9 (m21) 3 [Sideboard]",
        "NAME:Burn\n2 [M21:9] Fée d'Or\n3 [M21] 3 Wishes\n1 Plan #9 [M21]\nSB: 1 [M21:3] Plan #9",
        "[metadata]\nName=Burn\n[Main]\n2 Fée d'Or|M21|1\n3 3 Wishes|M21\n1 Plan #9\n[Sideboard]\n1 Plan #9|M21",
        "2 Fée d'Or\n3 3 Wishes\n1 Plan #9\nSideboard\nSpells (1)\n1 Plan #9\nMoves (1)\n1 Jab",
    ],
)
def test_however_it_is_typed_it_is_the_same_deck(load, typed):
    program, _ = load(SCRIPT, mine_txt=typed)
    assert Counter(design.name for design in program.decks["mine"].designs) == {
        "Fée d'Or": 2,
        "3 Wishes": 3,
        "Plan #9": 1,
    }


@pytest.mark.parametrize(("name", "encoding"), [("Меч", "cp1251"), ("剣", "cp932"), ("Kůň", "cp1250")])
def test_the_names_of_the_cards_tell_its_encoding(load, name, encoding):
    program, _ = load(f'Spell "{name}"\n{SCRIPT}', mine_txt=f"2 {name}".encode(encoding))
    assert [design.name for design in program.decks["mine"].designs] == [name, name]


@pytest.mark.parametrize(
    ("typed", "wanted"),
    [
        (
            "2 Fee dOr\n1 Jab\nSneaky",
            ["1:1", "did you mean `Fée d'Or`?", '"Jab" is not a Card', "starts with `#`"],
        ),
        ("Sideboard\n1 Plan #9\nSpells\n2 Plan #9", ["3:1", "may or may not be in the sideboard"]),
        ("2 Plan #9 (Promo)", ['no card named "Plan #9 (Promo)"']),
        ("2 Fee dOr (M21) 9", ["did you mean `Fée d'Or`?"]),
        ('<?xml version="1.0"?>\n<cockatrice_deck/>', ["export it as text"]),
        ("Count,Name\n#REF!,Plan #9\n1,Plan 9", ["2:1", "is not a whole number", "3:2", "did you mean `Plan #9`?"]),
        ("3 Spells", ['no card named "Spells"']),
        ("-1 Plan #9", ["no card named"]),
        ("# nothing yet", ["has no cards"]),
        ("999999999 Plan #9", ["over the limit"]),
    ],
)
def test_mistakes_are_all_reported(load, typed, wanted):
    with pytest.raises(RulesError) as caught:
        load(SCRIPT, mine_txt=typed)
    assert [words for words in wanted if words not in str(caught.value)] == []


def test_a_slip_in_the_brackets_of_a_name_is_not_taken_for_a_set(load):
    with pytest.raises(RulesError, match=r"did you mean `Plan #9 \(II\)`"):
        load(f'Spell "Plan #9 (II)"\n{SCRIPT}', mine_txt="2 Plan #9 (III)")
