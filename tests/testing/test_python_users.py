"""The strategies, the state machine and the pytest plugin."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import find, given, settings
from hypothesis.stateful import run_state_machine_as_test

import rulebender
from rulebender import strategies

RULES = rulebender.load(Path(__file__).with_name("market.rules"), {"rounds": 8})


@settings(max_examples=30)
@given(strategies.games(RULES, vary=["all"], check=True))
def test_every_drawn_game_is_sound_and_can_be_reached(game):
    assert not game.rules.unsound and game.rules.params["rounds"] == 8
    assert game.rules.replay(game.seed, game.answers).state == game.state


def test_a_drawn_game_shrinks_towards_its_start():
    game = find(strategies.games(RULES), lambda game: game.decisions >= 3, settings=settings(max_examples=9))
    assert game.decisions == 3


def test_drawn_decks_are_legal_and_reach_cards_outside_the_default():
    seen = set()

    @settings(max_examples=40)
    @given(strategies.decks(RULES, "cards"))
    def draw(deck):
        assert len(deck) == 6 and "Apple" in deck
        seen.update(deck)

    draw()
    assert seen == {"Apple", "Pear", "Fig"}


@settings(max_examples=10)
@given(strategies.finished_games(RULES))
def test_finished_games_have_a_result(game):
    assert game.result and game.decisions == 16


def test_the_state_machine_checks_every_decision():
    class Market(strategies.GameMachine):
        game_rules, most = RULES, 2

        def check_decision(self, before, after):
            assert before.state.game.fields["bank"] - after.state.game.fields["bank"] <= self.most

    run_state_machine_as_test(Market, settings=settings(max_examples=5))
    Market.vary = ["decks"]
    with pytest.raises(AssertionError):
        run_state_machine_as_test(Market, settings=settings(max_examples=60, phases=["generate"]))


def test_pytest_runs_each_files_own_tests_once_under_its_game(script, tmp_path):
    (tmp_path / "tests").mkdir()
    script('game "G" for 1 player: n = 1\nvar n = 0\nimport "tests/some.rules"\ninvariant "Small": n < 2', "game.rules")
    script('test "Passes":\n    start\n    expect n == 1\ntest "Fails":\n    expect n == 7', "tests/some.rules")
    script('import "game.rules"\nreplace game "V" for 1 player: n = 2\ntest "Own":\n    n = 0', "a_variant.rules")
    script('test "Misspelt":\n    expect m == 1', "broken.rules")
    options = ["-v", "-p", "rulebender.workbench.testing.plugin", "-o", "rules_examples=3"]
    output = subprocess.run(
        [sys.executable, "-m", "pytest", *options, "--continue-on-collection-errors"],
        cwd=tmp_path,
        env={**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        capture_output=True,
        encoding="utf-8",
    ).stdout
    assert [line.split()[:2] for line in output.splitlines() if line.endswith("%]")] == [
        ["a_variant.rules::Own", "PASSED"],
        ["a_variant.rules::properties", "FAILED"],
        ["game.rules::properties", "PASSED"],
        ["tests/some.rules::Passes", "PASSED"],
        ["tests/some.rules::Fails", "FAILED"],
    ]
    assert "`n` is 0" in output and "broken.rules:2:12: error" in output and "Traceback" not in output
