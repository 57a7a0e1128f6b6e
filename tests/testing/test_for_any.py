"""Tests that say `any`: how their examples are found, counted, told and remembered."""

import json
import re
import textwrap
from unittest import SkipTest

import pytest

from rulebender.dsl.checking.checker import check
from rulebender.dsl.parsing.formatter import format_script
from rulebender.dsl.source import Source
from rulebender.workbench.editor.lookup import named_at
from rulebender.workbench.testing.property_search import Search
from rulebender.workbench.testing.scenarios import Scenarios

PASTE = "paste this into the scripts:\n"
NEEDLE = "for any n in 0..1000000: expect abs(n - 731234) > 20"


def block(body, heading=""):
    return f'test "T"{heading}:\n{textwrap.indent(textwrap.dedent(body).strip(), "    ")}\n'


@pytest.fixture
def outcome(market):
    def run(body, heading="", **search):
        scenarios = Scenarios(check(market(block(body, heading))), search=Search(**search))
        return scenarios.run(scenarios.tests[0])

    return run


# ---------------------------------------------------------------- counting


def test_a_small_space_is_exhausted(outcome):
    result = outcome("for any a in 1..4, b in a..4 where b != 4: expect a <= b", " with any refunds")
    # Two sound rulings, each with 3 + 2 + 1 pairs and an `a` that has no `b`; and the unsound one.
    assert not result.failure
    assert (result.tried.examples, result.tried.discarded, result.tried.is_exhaustive) == (12, 3, True)


def test_a_space_that_only_turns_out_to_be_large_is_not_called_exhausted(outcome):
    body = "for any size in [1, 150], n in 1..size: expect n > 0"
    assert not outcome(body).tried.is_exhaustive
    tried = outcome(body, examples=300).tried
    assert (tried.examples, tried.is_exhaustive) == (151, True)


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("expect true\nfor any n in 1..3 where n > 3: expect true", "no example reached"),
        ("for any n in 3..1: expect true", "no example reached"),
        ("for any n in 1..500:\n    if n < 0: expect true", "no example reached"),
        ("for any position where bank > 100: expect true", "no example reached"),
        ("for any n in 1..3: pay(players[1], n)", "expects nothing"),
        ("bank = 1\nfor any position: expect true", "has changed the table"),
        ("answer any\nexpect true", "nobody is being asked"),
    ],
)
def test_a_property_that_checks_nothing_fails(outcome, body, words):
    assert words in outcome(body).failure


def test_the_report_counts_examples_and_warns_of_a_line_never_reached(run, market, tmp_path):
    path = market(block("for any n in 1..3:\n    if n == 9: expect false\n    if n > 1: expect true"))
    result = run(path, "--scenarios")
    assert result.exit_code == 0
    assert "1 test with `any`: 2 examples, and 1 discarded; 1 tried every example" in result.stdout
    (line,) = re.findall(r":(\d+):\d+: warning: no example came to this line", result.stdout)
    assert "expect false" in path.read_text(encoding="utf-8").splitlines()[int(line) - 1]
    assert list(tmp_path.iterdir()) == [path]


def test_a_seed_fixes_the_examples(outcome):
    def last(seed):
        return outcome("for any n in 0..99999:\n    bank = n\n    expect true", seed=seed).game.state

    assert last(1) == last(1) != last(2)


# ---------------------------------------------------------------- failures

FAILURES = {
    "cards": (
        "",
        """
        let seller = players[2]
        for any card in every printed Card, n in 0..5 where n != 1:
            sell(seller, create card in seller.hand)
            for any other in players:
                expect other.coins + n < 8
        """,
        'where `card` is "Fig", `n` is 5 and `other` is "Player 2"',
    ),
    "a threshold": ("", "for any n in 1..100000: expect n < 4321", "where `n` is 4321"),
    "the last of many": ("", "for any n in 1..100000: expect n not in [100000]", "where `n` is 100000"),
    "an answer": (
        "",
        'turn(players[1])\nanswer any\nexpect "whistles" is logged',
        'answering "Pass"',
    ),
    "rulings": (" with any params", "expect refunds is fair", "with refunds = generous\n"),
    "a deck": (" with any decks", 'expect not any(card is "Fig" for card in cards)', '1 of "Fig"]'),
    "the usual deck": (" with any cards", "expect count(cards) == 7", "with each drawn setting at its default"),
    "a seed": (" with any seed", "let face = roll(6)\nexpect face < 6", "with seed = "),
    "a position": (
        "",
        """
        for any position where "Draw" is offered:
            for any card in players[2].stall where card.price > 0: expect false
        """,
        "after 2 decisions\n  where `card` is",
    ),
    "a position under a ruling": (
        " with any refunds",
        "for any position: expect refunds is fair or bank == 100",
        "with refunds = generous\n  in the game with seed",
    ),
}


@pytest.mark.parametrize("case", FAILURES)
def test_a_failure_is_told_simply_and_its_plain_test_fails_in_the_same_way(outcome, market, case):
    heading, body, told = FAILURES[case]
    failed = outcome(body, heading)
    report, _, pasted = failed.failure.partition(PASTE)
    assert told in report

    scenarios = Scenarios(check(market(pasted)))
    (plain,) = scenarios.tests
    again = scenarios.run(plain)
    assert not plain.is_property
    assert again.failure.splitlines()[0].partition("error:")[2] == report.splitlines()[0].partition("error:")[2]
    assert again.game.state == failed.game.state


def test_an_any_that_was_used_twice_has_no_plain_test(outcome):
    failure = outcome("repeat 2:\n    for any n in 1..3: bank += n\nexpect bank != 105").failure
    assert "where `n` is 2 and `n` is 3" in failure and PASTE not in failure


def test_an_invariant_that_breaks_on_the_way_to_a_position_is_reported(market):
    path = market('invariant "Rich": bank > 97\n' + block("for any position: expect true"))
    scenarios = Scenarios(check(path))
    failure = scenarios.run(scenarios.tests[0]).failure
    assert '"Rich" is broken' in failure and "while looking for a position" in failure


def test_steering_finds_what_drawing_alone_does_not(outcome):
    assert "where `n` is 731214" in outcome(NEEDLE, examples=400).failure
    assert not outcome(NEEDLE.replace("abs(n - 731234) > 20", "n / 41 not in [17835]"), examples=400).failure


# ---------------------------------------------------------------- remembering


def test_a_failure_is_remembered_under_any_seed_until_it_is_mended(outcome, tmp_path):
    folder = tmp_path / "kept"
    rare = "for any n in 1..100000: expect n not in [4321]"
    assert not outcome(rare, seed=1, folder=folder).failure and not folder.exists()
    assert outcome("for any n in 1..100000: expect n < 4321", folder=folder).failure
    assert "4321\n  (remembered" in outcome(rare, seed=1, folder=folder).failure
    assert not outcome("for any n in 1..100000: expect n > 0", folder=folder).failure
    assert not list(folder.glob("*.json"))


def test_a_remembered_position_is_the_same_under_another_seed(outcome, tmp_path):
    body = "for any position: expect bank > 90"
    first, second = (outcome(body, seed=seed, folder=tmp_path) for seed in (1, 2))
    assert "(remembered" in second.failure and first.game.answers == second.game.answers


@pytest.mark.parametrize("damage", ["", "[]", '{"seed": 1, "examples": [["zz"]]}', "with other bytes"])
def test_a_damaged_memory_is_passed_over(outcome, tmp_path, damage):
    body = "for any n in 1..1000: expect n < 500"
    outcome(body, folder=tmp_path)
    (path,) = tmp_path.glob("*.json")
    kept = json.loads(path.read_text(encoding="utf-8"))
    kept["examples"] = [[key, "ff" * 9] for key, _ in kept["examples"]]
    path.write_text(json.dumps(kept) if damage == "with other bytes" else damage, encoding="utf-8")
    try:
        assert "where `n` is 500" in outcome(body, folder=tmp_path).failure
    except SkipTest:
        pytest.fail("Hypothesis found nothing to play, and its signal for that got out")


def test_a_folder_that_cannot_be_made_is_said_so(outcome, tmp_path):
    (tmp_path / "file").touch()
    failure = outcome("for any n in 1..1000: expect n < 500", folder=tmp_path / "file" / "kept").failure
    assert "where `n` is 500" in failure and "will not be remembered" in failure


# ---------------------------------------------------------------- the other tools


def test_a_mutant_is_noticed_by_the_one_example_that_shows_it(report, script):
    path = script("""
        var total = 0
        effect add_up(n: int):
            if n == 77: total += 5
        test "T":
            for any n in 1..90:
                add_up(n)
                expect total == (if n == 77 then 5 else 0)
    """)
    found = report(path, "--scenarios", "--coverage", "--mutate")
    assert found["scenarios"]["with_any"][0]["examples"] == 90
    assert not found["coverage"]["gaps"]
    assert (found["mutants"]["total"], found["mutants"]["unnoticed"]) == (4, [])


def test_the_formatter_and_the_editor_know_a_property(market):
    tidy = block("for any card in cards, n in -1..3 where n != 0:\n    answer any", " with any rounds, any seed")
    assert format_script(Source("t.rules", "t.rules", tidy.replace(", ", "  ,").replace("for any", "for  any"))) == tidy
    path = market(tidy)
    text = path.read_text(encoding="utf-8")
    program = check(path)
    assert named_at(program, path.as_posix(), text.index("rounds, any")).declared is program.params["rounds"]
    assert named_at(program, path.as_posix(), text.index("n in -1")).declared.name == "n"
