"""`rulebender find`."""

import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

import rulebender
from rulebender.workbench.cli import build

TIC_TAC_TOE = Path(__file__).parents[2] / "examples" / "classics" / "tic_tac_toe.rules"

MINT = """
    param rounds = 5 in 1..20000
    var gold = 0
    var before = 0
    effect earn(amount: int): gold += amount
    game "Mint" for 1 player:
        repeat rounds:
            players[1] chooses:
                "Work": earn(roll(4))
                "Rest": before += 1
                "Stop": end with finished
    invariant "Its own invariants are no bar": gold < 3
"""


@pytest.fixture
def find(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *words: CliRunner().invoke(build(), ["find", "--effort", "1", *map(str, words)])


@pytest.fixture
def answer(find):
    def parsed(*words):
        result = find(*words, "--json")
        assert result.exit_code == 0, result.exception or result.stderr
        return json.loads(result.stdout)

    return parsed


def test_the_second_player_never_has_more_marks(find):
    result = find(TIC_TAC_TOE, "marks(nought) > marks(cross)")
    assert result.exit_code == 0
    assert result.stdout.startswith("Impossible: legal play can reach 5,478 positions")


def test_what_is_found_is_a_short_legal_game_that_is_saved(answer):
    found = answer(TIC_TAC_TOE, "players[2].payoff == 1")
    assert (found["verdict"], found["decisions"]) == ("found", 6)
    game = rulebender.load(TIC_TAC_TOE).replay(found["seed"], found["answers"])
    assert game.result.payoffs == (-1, 1)
    assert rulebender.read_save(found["saved"]).events == game.events


@pytest.mark.parametrize(
    ("words", "value"),
    [
        (["--most", "gold"], 20),
        (["before > 1", "--most", "gold"], 12),
        (["gold >= 9", "--least", "gold - before"], 7),
        (["--most", "after earn(amount): amount * 10 + before"], 44),
        (["before earn(amount) if amount < 3", "--most", "gold + amount"], 18),
    ],
)
def test_the_most_and_the_least(answer, script, words, value):
    found = answer(script(MINT), *words)
    assert (found["verdict"], found["value"], found["exhaustive"]) == ("found", value, True)


def test_the_most_of_what_never_comes_about_is_impossible(answer, script):
    assert answer(script(MINT), "gold < 0", "--most", "gold")["verdict"] == "impossible"


def test_what_is_out_of_reach_in_a_large_game_is_only_not_found(find, script):
    text = find(script(MINT), "gold < 0", "--set", "rounds=9000").stdout
    assert text.startswith("Not found in") and "does not make it impossible" in text


@pytest.mark.slow
def test_a_number_that_grows_for_as_long_as_a_game_lasts_is_said_to(answer, script):
    found = answer(script(MINT), "--most", "before", "--set", "rounds=20000")
    assert found["value"] > 9_000 and found["seems_endless"] and not found["exhaustive"]


def test_games_that_stop_with_an_error_are_owned_up_to(find, script):
    text = find(script(MINT.replace("before += 1", "before = 1 / gold")), "gold > 99").stdout
    assert text.startswith("Impossible") and "divides by zero" in text


def test_a_condition_that_cannot_be_worked_out_gets_no_verdict(find, script):
    result = find(script(MINT), "6 / gold == 7")
    assert not result.stdout and "divides by zero" in str(result.exception)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "say what to look for"),
        (["glod > 1"], "the condition:1:1: error: there is nothing named `glod`"),
        (["gold >"], "the line ends too soon"),
        (["true) or (false"], "the condition:1:5"),
        (["gold"], "the condition:1:1: error: this is a number"),
        (["--most", "gold > 1"], "the number:1:1: error: this is true or false"),
        (["after ern(amount)"], "did you mean `earn`"),
        (["--most", "after earn(amount)"], "names a moment, but no number"),
        (["after earn", "--most", "after earn: gold"], "only one of the two"),
        (["--most", "gold", "--least", "gold"], "cannot go with --most"),
    ],
)
def test_a_bad_question_is_the_command_lines_fault(find, script, words, message):
    result = find(script(MINT), *words)
    assert result.exit_code == 2 and message in result.stderr
