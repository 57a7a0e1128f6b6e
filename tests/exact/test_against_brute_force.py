"""Exact odds take many short cuts. On small games, they must give just what playing every way in full gives."""

from collections import Counter
from contextlib import suppress

import pytest

from rulebender.dsl.diagnostics import RulesError
from rulebender.interpreter.errors import GameError
from rulebender.interpreter.odds import GaveUp, odds_of
from rulebender.interpreter.search import AtRandom
from rulebender.interpreter.strategies import Scripted

from ..reference.comparison import checked, rules_of
from ..reference.samples import drawn
from ..reference.writing import Case
from .brute_force import Guessed, TooLarge, brute_force
from .small_games import small_game


def verdict_on(script, most_steps):
    """What came of comparing the two. It fails if they differ."""
    try:
        rules = rules_of(checked(Case(script, b"")))
    except RulesError:
        return "refused"
    players = [Scripted("plan") if "plan" in rules.program.strategies else AtRandom()] * rules.seats
    try:
        expected = brute_force(rules, players, most_steps)
    except TooLarge:
        return "too large"
    except (GameError, Guessed):
        with suppress(GameError, GaveUp):
            odds_of(rules, players, 200_000)
            pytest.fail(f"It gave odds, where there are none:\n{script}")
        return "no odds"
    assert odds_of(rules, players, 200_000) == expected, script
    return "agreed"


def test_small_games_of_cards_and_dice():
    verdicts = Counter(verdict_on(small_game(seed), 600) for seed in range(36))
    assert verdicts["agreed"] >= 27, verdicts


@pytest.mark.slow
@pytest.mark.parametrize("first", range(1000, 4000, 250))
def test_many_small_games_of_cards_and_dice(first):
    verdicts = Counter(verdict_on(small_game(seed), 4000) for seed in range(first, first + 250))
    assert verdicts["agreed"] >= 200, verdicts


@pytest.mark.slow
@pytest.mark.parametrize("sample", range(4))
def test_games_that_use_all_of_the_language(sample):
    verdicts = Counter(verdict_on(case.script, 500) for case in drawn(sample, 60))
    assert verdicts["agreed"] >= 10, verdicts
