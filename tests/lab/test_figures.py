"""Figures say what is so, in the terminal, in JSON and in charts."""

import csv
import re

import pytest

import rulebender
from rulebender import compare, simulate, sweep, tune
from rulebender.workbench.lab.errors import QuestionError
from rulebender.workbench.lab.statistics.intervals import Ratio, wilson

COIN = """game "Coin" for 2 players:
    let call = players[1] chooses from 1..2
    players[1].luck = if call == 1 then chance else 0
    end with over, won by (if roll(100) <= players[1].luck + base then players[1] else players[2])
param chance = 0 in 0..100
param base = 47 in 0..100
each player:
    var luck = 0
ending over
"""


def texts(svg):
    return re.findall(r">([^<>]+)</text>", svg)


def test_a_game_for_a_score_gives_the_scores_and_no_win_rate(climb):
    found = simulate(climb, games=400)
    assert not found["score"].excludes(8) and "win" not in str(found)
    assert found.to_pandas()["games"].sum() == 400 and "final score" in found.histograms


def test_the_other_experiments_measure_that_score_too(climb):
    changed = compare(climb, params={"leap": 12}, games=200)
    assert not changed["change"].excludes(6) and "wins" not in changed["differences"]
    assert str(sweep(climb, {"leap": [0, 12]}, games=20)).startswith("The mean score runs from")
    assert sweep(climb, {"leap": [0]}, games=5, measure="wins")["measure"] == "wins"


def test_a_rare_truth_is_a_rate_with_an_interval(climb):
    lucky = simulate(climb, games=1500, seed=1)["metrics"]["lucky"]
    assert lucky.low < 0.004 < lucky.high < 0.02 and re.fullmatch(r"0\.\d% \(0\.\d to \d\.\d\)", str(lucky))


def test_small_figures_are_not_rounded_away():
    assert str(wilson(4, 100_000)) == "0.004% (0.002 to 0.010)"
    assert wilson(99_999, 100_000).short == "99.999%"
    one_game = Ratio()
    one_game.add(2)
    assert str(one_game.mean()) == "2.00 (too few games for an interval)"


def test_a_metric_of_an_enum_is_a_table_a_measure_and_a_column(market, tmp_path):
    found = simulate(market, games=50, records=tmp_path / "games.csv")
    rows = list(csv.DictReader((tmp_path / "games.csv").read_text(encoding="utf-8").splitlines()))
    wide = sum(row["lead"] == "wide" for row in rows)
    assert 0 < wide < 50 and found["metrics"]["lead"]["wide"].value == wide / 50
    assert list(found.to_pandas("Metric: lead")["games"]) == [50 - wide, wide]
    assert rulebender.play_game(market, ["random"], 0).metrics["lead"] == rows[0]["lead"]
    assert sweep(market, {"Gem.worth": [9]}, games=50, measure="lead=wide")["base"].value == wide / 50
    with pytest.raises(QuestionError, match="as in `lead=small`"):
        sweep(market, {"Gem.worth": [9]}, measure="lead")


def test_a_win_that_everybody_shares_is_told_between_rivals(market):
    assert "the win was shared" in str(simulate(market, games=50))


@pytest.mark.parametrize("confirm", [10, 100, 1000])
def test_tune_does_not_reach_50_where_the_truth_is_47(script, confirm):
    rules = script(COIN)
    for seed in range(4):
        found = tune(rules, {"base": [47]}, 0.5, games=5, confirm=confirm, players="random", also="random", seed=seed)
        assert found["verdict"] != "reached" and "within 2.5 points of 50%" in found.answer[0]


def test_tune_reaches_it_with_a_wider_tolerance(script):
    found = tune(script(COIN), {"base": [47]}, 0.5, tolerance=0.1, games=50, players="random", also="random")
    assert (found["verdict"], found["tolerance"], found["depends_on_skill"]) == ("reached", 0.1, False)


def test_tune_says_in_its_answer_that_a_second_bot_is_far_off(script):
    rules = script(COIN + "value score(player: Player) = player.luck\n").with_params({"base": 0})
    found = tune(rules, {"chance": [50]}, 0.5, tolerance=0.1, games=100, check_players=False)
    assert found["verdict"] == "reached" and found["depends_on_skill"]
    assert re.match(r"Take care: .* With random playing, it is 2\d\.\d%", found.answer[1])


def test_metrics_and_endings_are_called_what_they_say(climb):
    assert 'The mean of "Height reached" runs from' in str(sweep(climb, {"leap": [0, 9]}, games=9, measure="climbed"))
    tables = {table["title"]: table["rows"] for table in simulate(climb, games=3).to_json()["tables"]}
    assert tables["Endings"][0][:2] == ["The light goes", 3]
    assert tables["Length and metrics"][1][0] == "Height reached"


def test_a_grid_shades_only_what_is_significant_and_marks_the_game_as_it_stands(duel):
    def shaded(vary):
        found = sweep(duel, vary, games=200)
        svg = found.to_svg()
        assert {"as it stands", "not clearly different"} <= set(texts(svg))
        assert found.to_json()["tables"][0]["current"] == 0
        return svg.count("#9cc2ec") - 1  # the legend has one

    assert shaded({"lighting": None, "Too Dear.power": [0, 1]}) == 0
    assert shaded({"lighting": None, "Renamed Jab.power": [2, 30]}) == 2


def test_a_rate_axis_stays_between_0_and_100(duel):
    rules = duel.with_params({"deck_1": "feeble", "deck_2": "mixed"})
    svg = sweep(rules, {"deck_2": None, "ties": ["drawn"], "lighting": ["dim"]}, games=30).to_svg()
    assert "0%" in texts(svg) and not any(re.match(r"[-\N{MINUS SIGN}]\d", text) for text in texts(svg))
