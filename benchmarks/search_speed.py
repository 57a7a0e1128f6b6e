"""Iterations a second of `mcts` beside OpenSpiel's C++ `MCTSBot`, at Connect Four: by turns in one run, in CPU time.

    pip install open_spiel
    python benchmarks/search_speed.py [ITERATIONS]

Both search the same positions, those of the first moves of some random games, with one random rollout to the end in
each iteration. Each figure is the best of three samples.
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path

import pyspiel  # type: ignore[import-not-found]

import rulebender

CONNECT_FOUR = Path(__file__).parent.parent / "examples" / "classics" / "connect_four.rules"
GAMES = 3
MOVES = 6  # too few for anybody to have won
SAMPLES = 3


def positions() -> tuple[list[rulebender.Game], list[pyspiel.State]]:
    rules = rulebender.load(CONNECT_FOUR)
    ours = []
    theirs = []
    for seed in range(GAMES):
        game = rules.start(seed)
        state = pyspiel.load_game("connect_four").new_initial_state()
        for _ in range(MOVES):
            ours.append(game)
            theirs.append(state.clone())
            column = game.random_option()
            game = game.choose(column)
            state.apply_action(column)
    return ours, theirs


def seconds_of(search: Callable[[], object]) -> float:
    start = time.process_time()
    search()
    return time.process_time() - start


def main(iterations: int) -> None:
    games, states = positions()
    player = rulebender.player_named(f"mcts:{iterations}", engine="native")
    player.choose(games[0])  # which makes the build
    rollouts = pyspiel.RandomRolloutEvaluator(1, 1)
    bot = pyspiel.MCTSBot(states[0].get_game(), rollouts, 2.0, iterations, 1000, False, 1, False)
    searches = [lambda: list(map(player.choose, games)), lambda: list(map(bot.step, states))]
    samples = [list(map(seconds_of, searches)) for _ in range(SAMPLES)]
    ours, theirs = (iterations * len(games) / min(times) for times in zip(*samples, strict=True))
    print(f"iterations a second: Rulebender {ours:,.0f}, OpenSpiel {theirs:,.0f}, ratio {ours / theirs:.2f}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 3000)
