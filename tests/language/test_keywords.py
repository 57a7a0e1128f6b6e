"""The language only grows: a word that a script could use as a name stays free, even if the grammar takes it up."""

import re

import pytest

from rulebender.dsl.checking.checker import check, examine
from rulebender.dsl.checking.warnings import warnings
from rulebender.dsl.reading.files import Files
from rulebender.workbench.editor.completion import keywords
from rulebender.workbench.testing.scenarios import Scenarios

# Each use is a script with a test, in which WORD is the keyword. `_ID` keeps the other names of one word apart.
USES = {
    "a field of the game": """
        var WORD = 0
        effect change_ID:
            if true: WORD = 1
            WORD += WORD
        test "_ID":
            change_ID
            WORD += 1
            expect WORD == 3 and WORD - 1 == 2 and WORD in [3]
    """,
    "an effect": """
        var total_ID = 0
        effect WORD(n: int): total_ID += n
        effect call_ID:
            WORD(1)
        test "_ID":
            call_ID
            WORD(2)
            if true: WORD(3)
            expect total_ID == 6
    """,
    "an effect without parameters": """
        var total_ID = 0
        effect WORD: total_ID += 1
        test "_ID":
            WORD
            repeat 1:
                WORD
                expect total_ID == 2
    """,
    "a local": """
        value two_ID gives int:
            var WORD = 1
            WORD += WORD
            return WORD
        test "_ID":
            let reader = players[1]
            var WORD = two_ID
            while WORD < 4:
                WORD += 1
                expect WORD > 2 and "{WORD}" is not logged for reader
            expect 1 + WORD == 5
    """,
    "a list": """
        test "_ID":
            let WORD = [1, 2]
            expect WORD[2] == 2 and 1 in WORD and count(WORD) == 2
    """,
    "a parameter": """
        effect pay_ID(WORD: Player):
            WORD.payoff = 1
            WORD chooses:
                "Pay {WORD}": WORD.payoff += 1
        test "_ID":
            pay_ID(WORD = players[1])
            expect players[1].payoff == 2
    """,
    "a loop's name": """
        test "_ID":
            let both = players
            for WORD in both: WORD.payoff = 1
            for WORD in both: expect WORD.payoff == 1 and WORD knows WORD.payoff
            expect all(WORD.payoff == 1 for WORD in both) and count(WORD in both where WORD.seat == 1) == 1
    """,
    "a member": """
        enum Sort_ID: other_ID, WORD
        var sort_ID = other_ID
        test "_ID":
            sort_ID = WORD
            expect true and sort_ID is WORD and WORD > other_ID
    """,
    "a value": """
        value WORD(n: int) = n + 1
        test "_ID":
            let two = WORD(1)
            expect two == 2 and WORD(2) == 3
    """,
    "a value without parameters": """
        value WORD = 2
        test "_ID":
            expect WORD == 2 and 1 + WORD == 3
    """,
    "a card's field": """
        kind Card_ID:
            WORD = 0
            ability use(user: Player)
        zone pile_ID of Card_ID
        Card_ID "_ID":
            on use:
                user.payoff = WORD
            WORD = 2
        test "_ID":
            let card = create "_ID" in pile_ID
            card.use(players[1])
            expect card.WORD == 2 and players[1].payoff == 2
    """,
}

# The uses in which a word is not free. Do not add to them: see "Add a statement" in CONTRIBUTING.md.
LITERALS = "true false none"
RESERVED = {
    "a field of the game": f"{LITERALS} players ending not",
    "an effect": "show shuffle destroy return expect original",
    "an effect without parameters": f"{LITERALS} players ending original break return expire",
    "a local": LITERALS,
    "a list": f"{LITERALS} not",
    "a parameter": f"{LITERALS} if while repeat",
    "a loop's name": LITERALS,
    "a member": f"{LITERALS} players ending original empty",
    "a value": "original not",
    "a value without parameters": f"{LITERALS} players ending original",
    "a card's field": LITERALS,
}


def written(use, word):
    text = re.sub(r"(?m)^ {8}", "", USES[use])
    return text.replace("_ID", f"_of_{word}").replace("WORD", word)


@pytest.mark.parametrize("use", USES)
def test_a_keyword_can_be_a_name(script, use):
    """All the words go in one script, which is quicker, and shows that they keep out of each other's way."""
    free = [word for word in keywords() if word not in RESERVED[use].split()]
    scenarios = Scenarios(check(script("".join(written(use, word) for word in free))))
    failures = [scenarios.run(test).failure for test in scenarios.tests]
    assert len(failures) == len(free) > 90
    assert not any(failures), "\n".join(filter(None, failures))


@pytest.mark.parametrize(("use", "word"), [(use, word) for use, words in RESERVED.items() for word in words.split()])
def test_where_it_cannot_the_first_error_says_why(script, use, word):
    error, *_ = examine(Files.of(script(written(use, word))))[1].in_order()
    assert f"give your `{word}` another name" in error.hint or re.search(
        f"`{word}` is already|has `{word}`", str(error)
    )


@pytest.mark.parametrize(
    ("declaration", "warned"),
    [
        ("effect destroy(thing: Thing): do nothing", ["destroy"]),
        ("effect pay(none: Player): do nothing", ["none"]),
        ("effect destroy(thing: Thing, quietly: bool): do nothing", []),
        ("value shuffle(n: int) = n", []),
        ("var show = 0", []),
    ],
)
def test_a_name_that_could_lose_in_silence_is_warned_of(script, declaration, warned):
    assert [warning.span.text for warning in warnings(check(script(declaration)))] == warned


def test_other_errors_do_not_blame_the_name(script):
    path = script("enum Size: empty, full\nvar size = empty\neffect fill: size = empty + ful")
    assert not any("another name" in error.hint for error in examine(Files.of(path))[1].in_order())


def test_a_name_wins_where_its_keyword_came_later(script):
    path = script("""
        test "T":
            let create = 1
            let random = 1
            let picks = players[1] chooses random from 1..3
            answer 2
            expect picks == [2] and create - 1 in [0] and create not in [0]
    """)
    scenarios = Scenarios(check(path))
    assert scenarios.run(scenarios.tests[0]).failure is None


def test_a_line_that_can_be_read_in_too_many_ways_is_refused(script):
    calls = f"{'top(' * 40}1{')' * 40}"
    (error,) = examine(Files.of(script(f"value top(n: int) = n\nvalue deep = {calls}")))[1].in_order()
    assert error.span.line == 2
