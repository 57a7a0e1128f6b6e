"""The strategies and the state machine."""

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


@pytest.mark.slow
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
