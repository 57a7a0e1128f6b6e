"""The whole `simulate` command beside OpenSpiel's C++ games: by turns in one run, one at a time, in CPU time.

    pip install open_spiel
    python benchmarks/playouts.py [SECONDS_PER_RUN] [GAME ...]

Each figure is from the best of three samples, and OpenSpiel is given the faster of its two routes. The command has one
worker and random players. Its start-up is taken apart, by subtracting the time of a run of a few games.
"""

import json
import math
import os
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pyspiel  # type: ignore[import-not-found]

import rulebender
from rulebender.workbench.bots import play_games

CLASSICS = Path(__file__).parent.parent / "examples" / "classics"
RIVALS = {
    "tic_tac_toe": "tic_tac_toe",
    "connect_four": "connect_four",
    "kuhn_poker": "kuhn_poker",
    "leduc_poker": "leduc_poker",
    "goofspiel": "goofspiel(num_cards=13)",
    "hearts": "hearts",
}
BUNDLED = ("cardbending", "equalist-uprising", "pro-bending")
RULEBENDER = [sys.executable, "-P", "-c", "from rulebender.workbench.cli import main; main()"]
SAMPLES = 3
FEW_GAMES = 9
RIVAL_SECONDS = 0.25
Play = Callable[[int], object]


class Rates(NamedTuple):
    """In games a second."""

    ours: float
    theirs: float


def with_bots(game: pyspiel.Game, games: int) -> None:
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(game.num_players())]
    evaluate, start = pyspiel.evaluate_bots, game.new_initial_state
    for seed in range(games):
        evaluate(start(), bots, seed)


def with_rollouts(game: pyspiel.Game, games: int) -> None:
    """The one simulation evaluates the first state, by playing it out that many times without leaving C++."""
    evaluator = pyspiel.RandomRolloutEvaluator(games, 1)
    pyspiel.MCTSBot(game, evaluator, 2.0, 1, 1000, False, 1, False).mcts_search(game.new_initial_state())


def routes_of(name: str) -> list[Play]:
    game = pyspiel.load_game(RIVALS[name])
    if game.get_type().chance_mode == pyspiel.GameType.ChanceMode.DETERMINISTIC:
        return [partial(with_bots, game), partial(with_rollouts, game)]
    return [partial(with_bots, game)]


def rate_of(play: Play, games: int) -> float:
    start = time.process_time()
    play(games)
    return games / max(time.process_time() - start, 1e-6)


def games_in(seconds: float, play: Play) -> int:
    play(200)  # which may build machine code
    games = 200
    while games < 0.03 * (rate := rate_of(play, games)):
        games *= 4
    return max(100, int(seconds * rate))


def seconds_of_command(game: str, games: int) -> float:
    command = [*RULEBENDER, "simulate", game, "--games", str(games), "--json"]
    command += ["--workers", "1", "--engine", "native"]
    before = os.times()
    printed = subprocess.run(command, check=True, capture_output=True).stdout
    after = os.times()
    assert json.loads(printed)["games"] == games
    return after.children_user + after.children_system - before.children_user - before.children_system


def rates_of(game: str, routes: list[Play], seconds: float) -> Rates:
    rules = rulebender.load(game)
    runner = rulebender.Runner(engine="native", resume=False)
    games = games_in(seconds, lambda games: rulebender.simulate(rules, games=games, runner=runner))
    sizes = [games_in(RIVAL_SECONDS, route) for route in routes]
    short = []
    long = []
    theirs: list[float] = []
    for _ in range(SAMPLES):
        short.append(seconds_of_command(game, FEW_GAMES))
        long.append(seconds_of_command(game, FEW_GAMES + games))
        theirs += map(rate_of, routes, sizes)
    return Rates(games / (min(long) - min(short)), max(theirs))


def decisions_in_hearts() -> float:
    """Those of the players, on average: the deal is not counted."""
    game, bots = pyspiel.load_game("hearts"), [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(4)]
    states = [game.new_initial_state() for _ in range(500)]
    for seed, state in enumerate(states):
        pyspiel.evaluate_bots(state, bots, seed)
    return sum(step.player >= 0 for state in states for step in state.full_history()) / len(states)


def show_classics(names: list[str], seconds: float) -> None:
    print(f"{'games a second':18}{'OpenSpiel':>12}{'simulate':>12}{'ratio':>7}")
    ratios = []
    for name in names:
        ours, theirs = rates_of(str(CLASSICS / f"{name}.rules"), routes_of(name), seconds)
        ratios.append(ours / theirs)
        print(f"{name:18}{theirs:12,.0f}{ours:12,.0f}{ours / theirs:7.2f}", flush=True)
    print(f"{'geometric mean':18}{math.prod(ratios) ** (1 / len(ratios)):31.2f}\n")


def show_bundled(names: list[str], seconds: float) -> None:
    print(f"{'simulate':18}{'games/s':>12}{'decisions/s':>14}{'OpenSpiel hearts':>18}{'ratio':>7}")
    length_of_hearts = decisions_in_hearts()
    for name in names:
        games, hearts = rates_of(name, routes_of("hearts"), seconds)
        records = play_games(rulebender.load(name), ["random"], range(2000))
        ours = games * sum(record.decisions for record in records) / len(records)
        theirs = hearts * length_of_hearts
        print(f"{name:18}{games:12,.0f}{ours:14,.0f}{theirs:18,.0f}{ours / theirs:7.2f}", flush=True)


def main(seconds: float, names: list[str]) -> None:
    if classics := [name for name in names if name in RIVALS]:
        show_classics(classics, seconds)
    if bundled := [name for name in names if name in BUNDLED]:
        show_bundled(bundled, seconds)


if __name__ == "__main__":
    main(float(sys.argv[1]) if sys.argv[1:] else 2, sys.argv[2:] or [*RIVALS, *BUNDLED])
