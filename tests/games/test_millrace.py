"""The deck-builder in examples/, and its strategies."""

from pathlib import Path
from statistics import mean

import pytest

import rulebender
from rulebender.dsl.checking.checker import check
from rulebender.workbench.testing.scenarios import Scenarios

MILLRACE = Path(__file__).parents[2] / "examples" / "originals" / "millrace"


def test_its_scenarios():
    scenarios = Scenarios(check(MILLRACE))
    assert [outcome.failure for outcome in map(scenarios.run, scenarios.tests) if outcome.failure] == []


def test_money_alone_gets_four_manors_in_16_8_turns():
    records = rulebender.play_games(rulebender.load(MILLRACE / "four-manors.rules"), ["money"], range(10_000))
    assert mean(record.metrics["length"] for record in records) == pytest.approx(16.8, abs=0.06)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("card_set", "strategy"), [("river", "river_guilds"), ("hill", "hill_fairs"), ("wood", "wood_oaks")]
)
def test_action_cards_beat_money(card_set, strategy):
    rules = rulebender.load(MILLRACE, {"card_set": card_set})
    records = rulebender.play_games(rules, ["money", strategy], range(500))
    assert mean(record.payoffs[1] == 1 for record in records) > 0.8
