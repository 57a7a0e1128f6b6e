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
        ("2 Fee dOr\n1 Jab\nSideboard", ["1:1", "did you mean `Fée d'Or`?", '"Jab" is not a Card', "starts with `#`"]),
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
