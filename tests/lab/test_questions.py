import csv
import tracemalloc

import pytest

import rulebender
from rulebender import compare, exact, impact, simulate, sweep, tune
from rulebender.workbench.bots import play_game
from rulebender.workbench.lab.errors import QuestionError

MIRROR = {"deck_1": "even", "deck_2": "even"}


def test_a_symmetric_game_favours_nobody_and_a_head_start_is_seen(duel):
    fair = simulate(duel.with_params(MIRROR), games=1500)
    assert "no clear edge" in str(fair)
    assert not fair["by_turn_order"][0].excludes((1 - fair["draw_rate"].value) / 2)
    assert "going first is an edge" in str(simulate(duel.with_params({**MIRROR, "head_start": 1}), games=400))


@pytest.mark.parametrize(("trouble", "apart"), [("crash", "errors"), ("stall", "unfinished")])
def test_unfinished_and_failed_games_are_counted_apart(duel, tmp_path, trouble, apart):
    found = simulate(duel.with_params({"trouble": trouble}), games=200, records=tmp_path / "games.csv")
    rows = list(csv.DictReader((tmp_path / "games.csv").read_text(encoding="utf-8").splitlines()))
    assert 25 < found[apart] < 75
    assert sum(found["wins"]) + found["draws"] + found[apart] == found["games"] == len(rows) == 200
    assert sum(row["payoff_0"] == "" for row in rows) == found[apart]
    assert "not steady" in str(found)


def test_odd_games_can_be_played_again(duel):
    longest = simulate(duel, games=100, seed=3)["odd_games"]["most lopsided"]
    game = play_game(duel, ["random"], longest["seed"])
    assert game.decisions == longest["decisions"]
    assert game.metrics["margin"] >= 8


def test_copies_of_a_game_each_keep_their_own_name(duel_path, tmp_path):
    for name in ("one.rules", "other.rules"):
        (tmp_path / name).write_bytes(duel_path.read_bytes())
        found = simulate(tmp_path / name, games=3)
        assert found.provenance.game.endswith(name)
        assert name in found["odd_games"]["longest"]["command"]


def test_a_run_goes_on_until_it_is_precise_enough(duel):
    found = simulate(duel, within=0.04)
    assert max(rate.margin for rate in found["win_rates"]) <= 0.04
    assert found["games"] <= 700
    assert "still reaches" in str(simulate(duel, within=0.01, games=100))


def test_matchups_rank_the_decks(duel):
    found = simulate(duel, games=600, matchups=True, swap_seats=True)
    assert (found["games"], len(found["matchups"])) == (600, 6)
    assert found["by_deck"]["feeble"].high < min(found["by_deck"][name].low for name in ("even", "mixed"))


def test_naming_the_players_sets_their_number_and_shared_wins_are_told(tmp_path):
    script = 'game "Pairs" for 2..4 players: end with over, won by top 2 of players\nending over\n'
    (tmp_path / "pairs.rules").write_text(script, encoding="utf-8")
    found = simulate(tmp_path / "pairs.rules", games=5, players="random,random,random")
    assert found["wins"] == [5, 5, 0]
    assert "In 5 games the win was shared" in str(found)


def test_memory_does_not_grow_with_the_games(example, tmp_path, monkeypatch):
    monkeypatch.setattr("rulebender.workbench.lab.runs.pacing._MOST_SUMMARIES_IN_A_BATCH", 50)
    rules, peaks = example("classics/kuhn_poker"), []
    for games in (150, 600, 3600):
        tracemalloc.start()
        simulate(rules, games=games, records=tmp_path / "games.csv")
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < peaks[1] + 200_000


def test_a_game_compared_with_itself_shows_no_difference(duel, duel_path, tmp_path):
    copy = tmp_path / "copy.rules"
    copy.write_text("# The same game, a line lower.\n" + duel_path.read_text(encoding="utf-8"), encoding="utf-8")
    found = compare(duel, copy, games=300)
    assert found["games_altered"] == 0
    assert not any(row["real"] or row["change"].value for row in found["differences"].values())
    assert found["broken_scenarios"] == {}
    assert str(found).startswith("No difference")


def test_a_real_change_is_called_real_and_its_broken_scenarios_are_listed(duel):
    found = compare(duel, params={"Swing.power": 5}, games=400)
    assert found["real"] and found["change"].high < 0
    assert list(found["broken_scenarios"]) == ["A Swing is worth three"]
    assert found.to_pandas().loc[0, "change_high"] == found["change"].high


def test_a_sweep_follows_a_printed_number_and_skips_illegal_settings(duel):
    table = sweep(duel, {"planted.power": range(0, 10, 3)}, games=300).to_pandas()
    assert list(table["Planted.power"]) == [0, 3, 6, 9]
    assert table["win rate of Player 1"].is_monotonic_increasing
    assert list(table["real"])[::3] == ["yes", "no"]
    assert list(sweep(duel, {"hand_size": None, "ties": None}, games=5)["skipped"]) == [
        "hand_size=7, ties=drawn",
        "hand_size=7, ties=to_the_starter",
    ]


def test_rulings_are_ranked_and_unsound_ones_are_tried_only_when_named(duel):
    found = sweep(duel, games=400)
    assert [(*point["params"], point["real"]) for point in found["points"]] == [("ties", True), ("lighting", False)]
    assert list(found["skipped"]) == ["trouble=crash", "trouble=stall"]
    assert sweep(duel, {"trouble": ["crash"]}, games=40)["errors"] > 0


@pytest.mark.parametrize("plain", [None, "Jab"])
def test_a_planted_card_ranks_first_and_a_renamed_plain_one_is_not_flagged(duel, plain):
    found = impact(duel, plain=plain, games=300, seat=0, watch=40)
    cards = {card["card"]: card for card in found["cards"]}
    assert found["cards"][0]["card"] == "Planted" and cards["Planted"]["flagged"]
    assert (cards["Renamed Jab"]["flagged"], cards["Renamed Jab"]["impact"].value) == (False, 0)
    assert cards["Poke"]["verdict"] == "weak"
    assert cards["Planted"]["drawn"] == cards["Planted"]["playable"] > cards["Planted"]["played"] > 0
    assert cards["Too Dear"]["drawn"] > cards["Too Dear"]["playable"] == 0
    assert found["never_fired"] == ["Too Dear"]
    assert "Too Dear could seldom be played" in str(found)


def test_cards_are_ranked_in_a_game_without_deck_params(duel_path, tmp_path):
    script = duel_path.read_text(encoding="utf-8").replace("deck_1", "mine").replace("deck_2", "yours")
    (tmp_path / "duel.rules").write_text(script, encoding="utf-8")
    cards = {card["card"]: card for card in impact(tmp_path / "duel.rules", plain="Jab", games=200)["cards"]}
    assert next(iter(cards)) == "Planted"
    assert cards["Renamed Jab"]["impact"].value == 0


@pytest.mark.slow
def test_a_planted_attack_ranks_first_in_cardbending():
    planted = rulebender.load("cardbending", {"Flame Jab.cost": 0, "Flame Jab.power": 9})
    rivals = ["Flame Jab", "Wildfire", "Lamplighter", "Fan the Flames"]
    first = impact(planted, cards=rivals, games=200, players="greedy", seat=0, watch=2)["cards"][0]
    assert (first["card"], first["verdict"]) == ("Flame Jab", "strong")


def test_tuning_confirms_its_answer_on_fresh_seeds(duel):
    rules = duel.with_params(MIRROR)
    vary = {"head_start": range(-20, 21)}
    found = tune(rules, vary, 1.0, measure="first_wins", trials=6, games=40, players="random", also="random")
    assert found["verdict"] == "reached" and found["best"][0]["params"]["head_start"] >= 5
    assert found["best"][0]["also"].value == found["best"][0]["value"].value == 1
    assert (len(found["trials"]), len(found["best"]), found["best"][0]["value"].games) == (6, 3, 320)


def test_tuning_closes_in_on_a_narrow_target(duel):
    vary = {"Planted.power": range(20), "Poke.power": range(4)}
    assert tune(duel, vary, 0.4, tolerance=0.04, trials=12, games=100, players="random")["verdict"] == "reached"


def test_a_card_that_the_bot_passes_over_is_not_just_called_weak(duel):
    rules = duel.with_params({"Planted.power": -5, "hand_size": 8})
    assert "seldom play Planted" in str(impact(rules, cards=["Planted"], games=20, players="greedy"))


def test_a_co_op_has_one_win_rate(tmp_path):
    script = """game "Climb" for 2 players:
    if roll(10) <= grip: end with summit, won by players
    end with fall, lost by players
param grip = 9 in 0..10
ending summit
ending fall
"""
    (tmp_path / "climb.rules").write_text(script, encoding="utf-8")
    found = tune(tmp_path / "climb.rules", {"grip": None}, 0.4, games=200, players="random", also="random")
    assert str(found).startswith("With grip=4, the players' win rate is")
    assert "the players win" in str(simulate(tmp_path / "climb.rules", games=20))


def test_a_target_that_is_out_of_reach_is_called_so(duel):
    found = tune(duel, {"Planted.power": range(2, 5)}, 0.95, games=50, players="random")
    assert found["verdict"] == "out of reach"
    assert found["best"][0]["params"] == {"Planted.power": 4}


def test_a_large_game_is_not_walked_for_ever(duel):
    with pytest.raises(QuestionError, match="too large"):
        exact(duel, limit=500)
