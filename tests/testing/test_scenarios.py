"""What a scenario can say, and how it fails. flow.rules has the scenarios that pass."""

import random
import shutil
import textwrap
from pathlib import Path

import pytest

import rulebender
from rulebender.dsl import limits
from rulebender.dsl.checking.checker import check
from rulebender.workbench.lab.experiments.compare_scenarios import broken_scenarios
from rulebender.workbench.testing.scenarios import Scenarios

HERE = Path(__file__).parent


@pytest.fixture
def bazaar(script, tmp_path):
    """Writes a script that imports bazaar.rules, with a test for each of the bodies given."""
    shutil.copy(HERE / "bazaar.rules", tmp_path)

    def write(*bodies, more=""):
        tests = [f'test "{number}":\n{textwrap.indent(body, "    ")}\n' for number, body in enumerate(bodies)]
        return script(f'import "bazaar.rules"\n{"".join(tests)}{more}\n')

    return write


def failures(path):
    scenarios = Scenarios(check(path))
    return [scenarios.run(test).failure for test in scenarios.tests]


def marked(report):
    """The part of its line that a failure points at."""
    _heading, line, marks, *_ = report.splitlines()
    return line[marks.index("^") : marks.rindex("^") + 1]


def test_the_scenarios_that_pass():
    found = failures(HERE / "flow.rules")
    assert len(found) > 30
    assert not any(found), "\n\n".join(filter(None, found))


# Each has the lines of a test, the part at fault, and words of the report.
FAILURES = {
    "the turn of each loop": (
        "stock_up\nrepeat 2:\n    for card in market: expect card.cost < 3",
        "card.cost < 3",
        'on turn 3 of the loop at line 5, where `card` is "Camel"\n  on turn 1 of the loop at line 4\n',
    ),
    "an error in a loop": (
        "for n in [2, 0]:\n    share(4, n)\n    expect true",
        "rounds = amount / ways",
        "where `n` is 0",
    ),
    "a chance that is never used": ('for n in 7..8: chance "{n}"\nlet x = roll(6)', '"{n}"', "where `n` is 7"),
    "the second part": (
        "start\nexpect rounds == 1 and players[2] is asked",
        "players[2] is asked",
        "Player 1 is asked",
    ),
    "the first part": ("start\nexpect rounds == 2 and players[2] is asked", "rounds == 2", "`rounds` is 1"),
    "neither part": (
        'expect rounds == 2 or "Hi" is logged',
        'rounds == 2 or "Hi" is logged',
        '`rounds` is 0; `"Hi" is logged`: the log does not say this',
    ),
    "a part under not": ("start\nexpect not (rounds == 2 or players[1] is asked)", "players[1] is asked", "part holds"),
    "other options": (
        'start\nexpect only "Pass", "Buy Rug", "Sell" are offered',
        'only "Pass", "Buy Rug", "Sell" are offered',
        'missing: "Sell"; extra: "Buy Lamp" and "Buy Camel"',
    ),
    "a forced option and a missing one": (
        'bow(players[1])\nexpect only "Bow", "Nod" are offered',
        'only "Bow", "Nod" are offered',
        'missing: "Nod"',
    ),
    "no options at all": ('expect true and "Pass" is not offered', '"Pass" is not offered', "no decision is waiting"),
    "a namesake": (
        'let lamp = create "Lamp" in deck\nstock_up\nturn(players[1])\nanswer "Buy {lamp}"',
        '"Buy {lamp}"',
        "about another thing of that name",
    ),
    "a partly known list": (
        'create ["Rug", "Lamp"] in deck\ndraw(players[1])\nexpect players[1] does not know every Card',
        "players[1] does not know every Card",
        'known to Player 1: "Rug"; hidden from Player 1: "Lamp"',
    ),
    "a secret field": ("expect players[1] knows players[2].bid", "players[1] knows players[2].bid", "hidden from"),
    "nothing to know": ("expect players[1] does not know deck", "deck", "this is empty"),
    "no thing to know": ("expect players[1] does not know top of deck", "top of deck", "`none`"),
    "a design": ('expect players[1] knows first(["Rug"])', 'first(["Rug"])', "a design"),
    "nobody to know": ("expect players[3] does not know rounds", "players[3]", "this player is `none`"),
    "a seat's log": (
        'create "Rug" in deck\ndraw(players[1])\nexpect "Rug" is logged for players[2]',
        '"Rug" is logged for players[2]',
        "Player 2's log does not say this",
    ),
    "the same line asks twice": (
        "for player in players:\n    haggle(player, 1)\n    expect true",
        "haggle(player, 1)",
        "this cannot ask or end the game yet",
    ),
    "a name that is being changed": (
        "var n = 0\nrepeat 2:\n    n += 1\n    haggle(players[1], 1)\nexpect n == 0",
        "n == 0",
        "`n` has no value",
    ),
    "a name from the turn before": (
        "for n in 1..2:\n    let pick = players[1] chooses from 1..3\n    if n == 1: answer 2\n    expect pick == 2",
        "pick == 2",
        "still waiting for an answer",
    ),
    "an error that is expected only at one turn": (
        'for n in 1..2:\n    share(1, 0)\n    if n == 1: expect "zero" is reported',
        "rounds = amount / ways",
        "where `n` is 2",
    ),
    "an error, and then none": (
        'for n in 0..1:\n    share(1, n)\n    expect "zero" is reported',
        '"zero" is reported',
        "nothing was reported",
    ),
}


@pytest.mark.parametrize(("body", "at_fault", "words"), FAILURES.values(), ids=FAILURES)
def test_a_failure_points_at_its_cause(bazaar, body, at_fault, words):
    (report,) = failures(bazaar(body))
    assert marked(report) == at_fault
    assert words in report


@pytest.mark.parametrize(
    ("before", "heading", "body"),
    [
        ("do nothing", "forever:", "repeat 2: expect true"),
        ("do nothing", 'while "Hi" is not logged for players[1]:', 'haggle(players[1], 1)\n    answer "Wait"'),
        ("bow(players[1])", "while rounds == 0:", "expect true"),
    ],
)
def test_an_endless_test_is_stopped_at_its_loop(bazaar, monkeypatch, before, heading, body):
    monkeypatch.setattr(limits, "TEST_TURNS", 50)
    (report,) = failures(bazaar(f"{before}\n{heading}\n    {body}"))
    assert marked(report) == heading
    assert "limit of 50 turns" in report


LINES = [
    *("bow(players[1])", "haggle(players[2], 1)", "players[1].gold += roll(1)", "share(1, rounds)", "rounds = 1"),
    *('answer "Bow"', 'answer "Shout"', "chance 1", 'expect "Bow" is offered', 'expect "Shout" is not offered'),
    *("expect players[1] is asked", "expect players[1].gold < 14", 'expect "zero" is reported'),
]


def test_a_loop_does_what_its_lines_would_do_if_written_out(bazaar):
    luck = random.Random(0)
    bodies = []
    for _ in range(150):
        first, *lines = luck.choices(LINES, k=luck.randint(2, 4))
        looped = textwrap.indent("\n".join([*lines, "if false: expect false"]), "    ")
        bodies += ["\n".join([first, *lines, *lines]), f"{first}\nrepeat 2:\n{looped}"]
    scenarios = Scenarios(check(bazaar(*bodies)))
    outcomes = [scenarios.run(test) for test in scenarios.tests]
    ends = [(outcome.failure and marked(outcome.failure), outcome.game.answers) for outcome in outcomes]
    assert ends[0::2] == ends[1::2]
    assert sum(not failure and bool(answers) for failure, answers in ends) > 10


def test_a_scripts_own_names_win_over_the_words_of_tests(bazaar):
    own = "enum Stage: asked, offered, logged\nvar stage = asked\neffect expect(n: int): rounds += n"
    body = textwrap.dedent("""
        expect rounds == 0 and stage is asked and stage is not offered
        if stage is asked: haggle(players[1], 1)
        answer "Wait"
        expect any(stage is logged for stage in every Stage)
        repeat 2: expect(5)
        expect(rounds == 10)
    """).strip()
    named_in_a_loop = (
        "for reported in players:\n    if players[1] is reported: haggle(reported, 1)\n    haggle(reported, 1)\n"
        'answer "Shout", "Shout", "Wait"\nexpect players[1].gold == 5'
    )
    assert failures(bazaar(body, named_in_a_loop, more=own)) == [None, None]


COUNTER = """
param step = 1 in 1..2
game "Counter" for 1 player:
    while n < 3: turn
var n = 0
effect turn:
    players[1] chooses:
        "Up": n += step
        "Down": n -= 1
test "Up to three":
    start
    var answers = 0
    while players[1] is asked:
        expect only "Up", "Down" are offered
        answer "Up"
        answers += 1
    expect answers == 3
"""


def test_coverage_and_mutants_see_into_loops(report, script, monkeypatch):
    monkeypatch.setattr(limits, "TEST_TURNS", 50)  # some mutants make the loop endless
    found = report(script(COUNTER), "--scenarios", "--coverage", "--mutate")
    assert [gap["message"] for gap in found["coverage"]["gaps"]] == ['never taken: "Down"']
    assert [mutant["change"] for mutant in found["mutants"]["unnoticed"]] == ["`n -= 1` dropped", "1 made 2"]


def test_compare_finds_a_looping_scenario_broken(script):
    rules = rulebender.load(script(COUNTER))
    assert broken_scenarios(rules, rules.with_params({"step": 2})) == {
        "Up to three": "game.rules:16: this expectation fails"
    }
