"""The checks on an experiment's players, and the ladder."""

import json

import pytest
from typer.testing import CliRunner

from rulebender import Runner, compare, impact, ladder, simulate, sweep, tune
from rulebender.workbench.cli import build
from rulebender.workbench.lab.errors import QuestionError

LUCK = """game "Luck" for 2 players:
    for player in players:
        let number = player chooses from 1..3
        log "{number}"
    end with over, won by random from players
ending over
"""


def verdicts(found):
    return {check["check"]: check["verdict"] for check in found["player_checks"]["checks"]}


def test_a_stronger_strategy_is_said_to_win_and_to_reverse_the_answer(patience):
    found = simulate(patience, games=200, players="greedy")
    assert found["win_rates"][0].low > 0.5
    assert "beats `greedy` soundly" in found.answer[-1] and "reverses the answer" in found.answer[-1]
    data = found.to_json()
    assert data["player_checks"]["verdict"] == "doubt"
    assert data["player_checks"]["checks"][-1]["again"]["high"] < 0.5
    assert any("with the seats swapped" in warning for warning in data["warnings"])


def test_a_bot_that_is_worse_than_random_or_ignores_the_game_is_named(patience):
    found = simulate(patience, games=60, players="waster")
    assert "`waster` does worse than `random`" in found.answer[-1]
    assert found["player_checks"]["checks"][1]["ignored_lines"] == ['"Save"', '"Spend"']


def test_a_bot_in_a_game_of_luck_is_no_better_than_random_and_nobody_beats_it(script):
    found = verdicts(simulate(script(LUCK), games=300, players="greedy"))
    assert found["better than random"] == "doubt" and found["stronger player"] != "doubt"


def test_a_good_bot_raises_no_doubt(duel):
    found = simulate(duel, games=100, players="greedy")
    assert "doubt" not in verdicts(found).values() and not found.warnings


def test_a_few_games_cannot_tell(patience):
    found = simulate(patience, games=1, players="greedy")
    assert set(verdicts(found).values()) == {"could not tell"}
    assert found["player_checks"]["games"] == 0


@pytest.mark.parametrize(
    "ask",
    [
        lambda rules, **how: compare(rules, params={"interest": 9}, scenarios=False, **how),
        lambda rules, **how: sweep(rules, {"interest": [0, 9]}, **how),
        lambda rules, **how: tune(rules, {"interest": [3, 4]}, 0.9, confirm=20, **how),
    ],
)
def test_every_experiment_checks_its_players_unless_told_not_to(patience, ask):
    assert verdicts(ask(patience, games=20, players="greedy"))["stronger player"] == "doubt"
    unchecked = ask(patience, games=20, players="greedy", check_players=False)["player_checks"]
    assert (unchecked["verdict"], unchecked["games"]) == ("not checked", 0)


def test_impact_says_which_cards_its_bot_ignores(market):
    found = impact(market, games=30, players="greedy", watch=3)
    assert "ignores much of the game" in found.answer[-1]
    assert found["player_checks"]["checks"][1]["ignored_cards"] == ["Curse", "Pebble", "Shell"]


def test_random_players_cost_no_games_and_get_a_caveat(duel):
    played = []
    found = simulate(duel, games=20, runner=Runner(progress=lambda games, _: played.append(games)))
    assert max(played) == 20 and "not what is strong or fair" in found.answer[-1]


def test_the_checks_keep_to_their_share_of_a_large_experiment(patience, monkeypatch):
    monkeypatch.setattr("rulebender.workbench.lab.checks.players._LEAST_ALLOWANCE", 0)
    checks = simulate(patience, games=2000, players="greedy")["player_checks"]
    assert checks["verdict"] == "doubt" and 0 < checks["cost"] <= 0.25


def test_a_variant_without_the_stronger_strategy_is_not_asked_again(patience, script, duel_path):
    text = duel_path.with_name("patience.rules").read_text(encoding="utf-8")
    variant = script(text[: text.index("strategy saver")])
    found = compare(patience, variant, games=8, players="greedy", scenarios=False)
    assert verdicts(found)["same answer"] == "could not tell"


@pytest.mark.parametrize("seats", [2, 3])
def test_a_ladder_ranks_rivals_whatever_their_seats(patience, seats):
    found = ladder(patience.with_params({"player_count": seats}), players="waster,random,saver", games=60)
    assert [rung["player"] for rung in found["ladder"]] == ["saver", "random", "waster"]
    assert found.answer[0].startswith("Skill matters") and found["games"] == 180


def test_a_ladder_finds_no_skill_in_a_game_of_luck(script):
    found = ladder(script(LUCK), players="random,greedy,mcts:5", games=40)
    assert found.answer[0].startswith("Could not tell that skill matters")
    assert not any(rung["value"].excludes(0.5) for rung in found["ladder"])


@pytest.mark.parametrize("seats", [1, 2])
def test_a_ladder_of_a_game_for_a_score_gives_each_players_mean(climb, seats):
    found = ladder(climb.with_params({"player_count": seats}), players="random,leaper,idler", games=100)
    levels = {rung["player"]: rung["value"] for rung in found["ladder"]}
    assert list(levels) == ["leaper", "random", "idler"] and found["games"] == 300
    assert not levels["leaper"].excludes(9 * seats) and not levels["random"].excludes(4 * seats)


def test_the_usual_ladder_has_the_games_own_strategies(duel_path):
    words = ["ladder", str(duel_path.with_name("patience.rules")), "--games", "2", "--also", "mcts:7", "--json"]
    players = json.loads(CliRunner().invoke(build(), words).stdout)["players"]
    assert players == ["random", "greedy", "mcts:25", "mcts:100", "mcts:400", "saver", "waster", "mcts:7"]


@pytest.mark.parametrize(("players", "message"), [("greedy,greedy", "different players"), ("random,savr", "`saver`")])
def test_a_bad_ladder_is_refused(patience, players, message):
    with pytest.raises(QuestionError, match=message):
        ladder(patience, players=players)
