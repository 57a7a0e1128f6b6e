"""Random playouts beside OpenSpiel's C++ games: interleaved in one run, one at a time, in CPU time.

    pip install open_spiel
    python benchmarks/playouts.py [SECONDS_PER_SAMPLE] [GAME ...]

Each figure is the best of five samples, and OpenSpiel is given the faster of its two routes. "Playouts" play each game
to its end and keep its payoffs and metrics in an array; "records" also make a Python `Record` of each.
"""

import math
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pyspiel  # type: ignore[import-not-found]

import rulebender
from rulebender.interpreter.batches import play_batch
from rulebender.interpreter.search import AtRandom
from rulebender.workbench.bots import play_games, prepare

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
Play = Callable[[int], object]


def with_bots(game: pyspiel.Game, games: int) -> None:
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(game.num_players())]
    evaluate, start = pyspiel.evaluate_bots, game.new_initial_state
    for seed in range(games):
        evaluate(start(), bots, seed)


def with_rollouts(game: pyspiel.Game, games: int) -> None:
    """The one simulation evaluates the first state, by playing it out that many times without leaving C++."""
    evaluator = pyspiel.RandomRolloutEvaluator(games, 1)
    pyspiel.MCTSBot(game, evaluator, 2.0, 1, 1000, False, 1, False).mcts_search(game.new_initial_state())


def best_rates(plays: list[Play], seconds: float) -> list[float]:
    def rate(play: Play, games: int) -> float:
        start = time.process_time()
        play(games)
        return games / max(time.process_time() - start, 1e-6)

    sizes = [max(1, int(seconds * rate(play, max(1, int(0.02 * rate(play, 200)))))) for play in plays]
    samples = [list(map(rate, plays, sizes)) for _ in range(5)]
    return [max(rates) for rates in zip(*samples, strict=True)]


def ours(rules: rulebender.Rules) -> list[Play]:
    prepare(rules, ["random"], "native")
    return [
        lambda games: play_batch(rules, [AtRandom()] * rules.seats, range(games), engine="native"),
        lambda games: play_games(rules, ["random"], range(games), engine="native"),
    ]


def decisions_in_hearts() -> float:
    """Those of the players, on average: the deal is not counted."""
    game, bots = pyspiel.load_game("hearts"), [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(4)]
    states = [game.new_initial_state() for _ in range(500)]
    for seed, state in enumerate(states):
        pyspiel.evaluate_bots(state, bots, seed)
    return sum(step.player >= 0 for state in states for step in state.full_history()) / len(states)


def main(seconds: float, names: list[str]) -> None:
    ratios = []
    print(f"{'games a second':18}{'OpenSpiel':>12}{'playouts':>12}{'ratio':>7}{'records':>12}{'ratio':>7}")
    for name in (name for name in names if name in RIVALS):
        game = pyspiel.load_game(RIVALS[name])
        routes = [with_bots]
        if game.get_type().chance_mode == pyspiel.GameType.ChanceMode.DETERMINISTIC:
            routes.append(with_rollouts)
        plays = [*ours(rulebender.load(CLASSICS / f"{name}.rules")), *(partial(route, game) for route in routes)]
        bare, recorded, *theirs = best_rates(plays, seconds)
        ratios.append((bare / max(theirs), recorded / max(theirs)))
        print(f"{name:18}{max(theirs):12,.0f}{bare:12,.0f}{ratios[-1][0]:7.2f}{recorded:12,.0f}{ratios[-1][1]:7.2f}")
    if ratios:
        means = [math.prod(column) ** (1 / len(ratios)) for column in zip(*ratios, strict=True)]
        print(f"{'geometric mean':18}{means[0]:31.2f}{means[1]:19.2f}")
    print(f"\n{'with records':18}{'games/s':>12}{'decisions/s':>14}{'OpenSpiel hearts':>18}")
    for name in (name for name in names if name in BUNDLED):
        rules = rulebender.load(name)
        games, hearts = best_rates([ours(rules)[1], partial(with_bots, pyspiel.load_game("hearts"))], seconds)
        length = sum(record.decisions for record in play_games(rules, ["random"], range(500))) / 500
        print(f"{name:18}{games:12,.0f}{games * length:14,.0f}{hearts * decisions_in_hearts():18,.0f}")


if __name__ == "__main__":
    main(float(sys.argv[1]) if sys.argv[1:] else 0.2, sys.argv[2:] or [*RIVALS, *BUNDLED])
