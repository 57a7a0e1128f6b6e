"""Games that are counted in the engine give what a record of each gives."""

import signal
from collections import Counter

import pytest

from rulebender import Runner, compare, simulate
from rulebender.workbench.bots import play_games, runs

TROUBLED = """
ending done
enum Mood: calm, wild
var mood = calm
var n = 0
game "Troubled" for 2 players:
    for player in players:
        player chooses:
            "Add": n += 1
            "Rage": mood = wild
    if roll(40) == 1:
        while n < 5: n = 1
    if roll(10) == 1: fail "It broke at {n}"
    end with done, won by random from players
metric temper = mood
"""


def findings(found):
    figures = {key: value for key, value in found.to_json().items() if "second" not in key}
    return str(found), figures


@pytest.fixture
def short_stretches(monkeypatch):
    """The engine then counts a batch in many parts, with long chains in its table, and little is held between."""
    monkeypatch.setattr("rulebender.interpreter.execution.counting._WORDS_OF_A_GROUP", 500)
    monkeypatch.setattr("rulebender.interpreter.execution.counting._MOST_CHAINS", 2)
    monkeypatch.setattr("rulebender.workbench.lab.runs.ways._MOST_WAYS_HELD", 30)


@pytest.mark.parametrize(
    ("engine", "question"),
    [
        ("python", {"games": 150, "swap_seats": True}),
        ("auto", {"games": 2000, "matchups": True, "swap_seats": True}),
        ("auto", {"games": 600, "each": {"trouble": ["calm", "crash", "stall"]}}),
        ("auto", {"within": 0.015}),
        ("auto", {"within": 0.02, "matchups": True}),
        ("auto", {"within": 0.001, "games": 2350}),
    ],
)
def test_counts_give_what_records_give(duel, tmp_path, short_stretches, engine, question):
    runner = Runner(engine=engine)
    counted = simulate(duel, runner=runner, **question)
    assert findings(counted) == findings(simulate(duel, records=tmp_path / "games.csv", runner=runner, **question))


def test_pairs_are_counted_by_seed(duel, short_stretches):
    other = duel.with_params({"trouble": "stall"})
    pairs = zip(play_games(duel, ["random"], range(900)), play_games(other, ["random"], range(900)), strict=True)
    assert compare(duel, other, games=900)["games_altered"] == sum(before != after for before, after in pairs)


def test_an_interrupted_count_goes_on(duel):
    def stop_early(played, _planned):
        if played > 50 and not stopped:
            stopped.append(played)
            signal.raise_signal(signal.SIGINT)

    stopped = []
    assert simulate(duel, games=30_000, runner=Runner(progress=stop_early))["games"] == stopped[0] < 30_000
    resumed = simulate(duel, games=30_000)
    assert resumed.provenance.resumed_games == stopped[0]
    whole = simulate(duel, games=30_000)
    assert (resumed.tables, resumed["wins"]) == (whole.tables, whole["wins"])


def test_only_the_first_endless_game_is_played_again(script, monkeypatch):
    rules = script(TROUBLED)
    played_again = []
    play_game = runs.play_game

    def watched(rules, players, seed, *how):
        played_again.append(seed)
        return play_game(rules, players, seed, *how)

    monkeypatch.setattr(runs, "play_game", watched)
    found = simulate(rules, games=400)
    monkeypatch.setattr(runs, "play_game", play_game)

    errors = Counter("It broke" in record.error for record in play_games(rules, ["random"], played_again))
    assert errors[False] == 1
    assert found["errors"] > len(played_again) > 10
    assert "It broke at" in str(found)
