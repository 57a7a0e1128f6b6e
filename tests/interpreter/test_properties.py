"""What holds of every game that legal play can reach."""

import os
import pickle
import subprocess
import sys
from collections import Counter
from functools import cache

import pytest
from hypothesis import given, settings, strategies as st

import rulebender

load = cache(rulebender.load)
GAMES = ("cardbending", "equalist-uprising", "pro-bending")
few = settings(max_examples=12)


@st.composite
def games(draw):
    game = load(draw(st.sampled_from(GAMES))).start(
        draw(st.integers(0, 10**6)), manual_chance=draw(st.integers(0, 4)) == 4
    )
    return advance(game, draw(st.integers(0, 250)), draw(st.integers(0, 99)))


def advance(game, steps, seed=0):
    for _ in range(steps):
        game = game.choose(game.random_option(seed)) if game.decision else game
    return game


@few
@given(games())
def test_the_events_fold_to_the_state_and_each_log_to_its_view(game):
    assert rulebender.fold(game.events) == game.state
    for seat in range(game.rules.seats):
        assert rulebender.fold(game.log(seat)) == game.view(seat)


@few
@given(games())
def test_an_earlier_game_never_changes(game):
    before = pickle.dumps(game._position.memory), game.events
    first = game.play_out()
    advance(game, 20, seed=7)
    game.guess(0, 1)
    assert (pickle.dumps(game._position.memory), game.events) == before
    assert game.play_out().events == first.events


@pytest.mark.slow
@few
@given(games())
def test_a_pickled_or_resumed_game_goes_on_identically(tmp_path_factory, game):
    path = tmp_path_factory.mktemp("save") / "game.jsonl"
    rulebender.save(game, path)
    saved = rulebender.read_save(path)
    assert rulebender.narrate(saved.events) == rulebender.narrate(game.events)
    later = advance(game, 30).events
    assert advance(pickle.loads(pickle.dumps(game)), 30).events == later
    assert advance(saved.resume(game.rules), 30).events == later


@few
@given(games(), st.integers(0, 1), st.integers(0, 99))
def test_a_guessed_world_looks_the_same_and_has_the_same_cards(game, seat, seed):
    world = game.guess(seat, seed)
    assert world.view(seat) == game.view(seat) == rulebender.fold(world.log(seat))
    assert Counter((t.name, t.owner) for t in world.state.things.values()) == Counter(
        (t.name, t.owner) for t in game.state.things.values()
    )
    assert world.guess(seat, 5).state == game.guess(seat, 5).state


@pytest.mark.slow
@pytest.mark.parametrize("name", GAMES)
def test_a_seed_gives_the_same_game_in_another_process(name):
    code = (
        "import rulebender, sys\n"
        "for seed in range(3): print(rulebender.load(sys.argv[1]).start(seed).play_out().answers)"
    )
    environment = {**os.environ, "PYTHONHASHSEED": "4242"}
    other = subprocess.run(
        [sys.executable, "-P", "-c", code, name], env=environment, capture_output=True, text=True, check=True
    )
    assert other.stdout.splitlines() == [str(load(name).start(seed).play_out().answers) for seed in range(3)]
