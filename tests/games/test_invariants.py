"""Every invariant of each bundled game, under rulings and decks that Hypothesis draws."""

import pytest
from hypothesis import given, settings

import rulebender
from rulebender import strategies
from rulebender.workbench.bots import play_games
from rulebender.workbench.bots.runs import chosen_engine

GAMES = ("cardbending", "equalist-uprising", "pro-bending")


@pytest.mark.parametrize("name", GAMES)
def test_lopsided_players_keep_the_invariants_under_any_settings(name):
    seen = []

    @settings(max_examples=10)
    @given(strategies.finished_games(rulebender.load(name), vary=["all"], check=True))
    def play(game):
        assert game.result
        seen.append(game.rules.changed)

    play()
    assert len({setting for changed in seen for setting in changed}) >= 8


@pytest.mark.parametrize("name", GAMES)
def test_random_players_keep_the_invariants_under_any_settings(name):
    games = 100 if chosen_engine("auto") == "native" else 1

    @settings(max_examples=15)
    @given(strategies.variants(rulebender.load(name)), strategies.seeds)
    def play(rules, seed):
        records = play_games(rules, ["random"], range(seed // 2, seed // 2 + games), check=True)
        assert [record for record in records if record.error or not record.ending] == []

    play()
