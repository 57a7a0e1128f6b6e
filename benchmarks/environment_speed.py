"""Steps of random play per second of CPU, in Rulebender's environments and in PettingZoo's own.

A step is `last()` and `step()`, with the same choice of a random legal action for all. The environments take turns in
short rounds, and the median round is shown. Run: python benchmarks/environment_speed.py
"""

import argparse
import random
import statistics
import time
import warnings
from pathlib import Path
from typing import Any

import rulebender

CLASSICS = Path(__file__).resolve().parent.parent / "examples" / "classics"


def steps_per_second(env: Any, seconds: float, chance: random.Random) -> float:
    steps, start = 0, time.process_time()
    while time.process_time() - start < seconds:
        env.reset(seed=chance.randrange(10**9))
        for _ in env.agent_iter():
            observation, _, terminated, truncated, _ = env.last()
            if terminated or truncated:
                env.step(None)
            else:
                legal = observation["action_mask"].nonzero()[0]
                env.step(int(legal[chance.randrange(len(legal))]))
                steps += 1
    return steps / (time.process_time() - start)


def race(envs: list[Any], rounds: int, seconds: float) -> list[float]:
    chance = random.Random(1)
    for env in envs:
        steps_per_second(env, seconds, chance)
    results = [[steps_per_second(env, seconds, chance) for env in envs] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*results, strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--seconds", type=float, default=0.2, help="of CPU in a round")
    options = parser.parse_args()
    with warnings.catch_warnings(action="ignore"):
        from pettingzoo.classic.connect_four import connect_four
        from pettingzoo.classic.tictactoe import tictactoe

    print(f"{'steps per second':<18}{'Rulebender':>12}{'PettingZoo env()':>18}{'raw_env()':>12}")
    for name, theirs in (("tic_tac_toe", tictactoe), ("connect_four", connect_four)):
        envs = [rulebender.pettingzoo_env(CLASSICS / f"{name}.rules"), theirs.env(), theirs.raw_env()]
        ours, wrapped, raw = race(envs, options.rounds, options.seconds)
        print(f"{name:<18}{ours:>12,.0f}{wrapped:>18,.0f}{raw:>12,.0f}")
    for name in ("cardbending", "equalist-uprising", "pro-bending"):
        (ours,) = race([rulebender.pettingzoo_env(name)], options.rounds, options.seconds)
        print(f"{name:<18}{ours:>12,.0f}")


if __name__ == "__main__":
    main()
