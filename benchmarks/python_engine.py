"""The Python engine beside RLCard's hand-written UNO, taking turns in one run, in CPU time. pip install rlcard

All play at random. Cardbending is played in whole games, as `simulate` does, and a step at a time, which also makes an
immutable game, its events and its labels at each decision. Also: one game's memory, and the time of `check`.
"""

import os
import random
import subprocess
import sys
import time
import tracemalloc

import rlcard

import rulebender


def cardbending(rules, seed):
    game = rules.start(seed)
    while game.decision:
        game = game.choose(random.randrange(len(game.decision.options)))
    return game


def uno(environment):
    state, steps = environment.reset()[0], 0
    while not environment.is_over():
        state, steps = environment.step(random.choice(list(state["legal_actions"])))[0], steps + 1
    return steps


def main():
    rules, environment = rulebender.load("cardbending"), rlcard.make("uno", config={"seed": 0})
    plays = {
        "Cardbending, whole games": lambda seed: (
            rulebender.play_games(rules, ["random"], [seed], engine="python")[0].decisions
        ),
        "Cardbending, by `choose`": lambda seed: cardbending(rules, seed).decisions,
        "RLCard UNO": lambda _: sum(uno(environment) for _ in range(5)),
    }
    totals = {name: [0, 0.0] for name in plays}
    for seed in range(160):
        for name, play in plays.items():
            start = time.process_time()
            decisions = play(seed)
            if seed >= 10:
                totals[name][0] += decisions
                totals[name][1] += time.process_time() - start
    rates = {name: decisions / seconds for name, (decisions, seconds) in totals.items()}
    for name, rate in rates.items():
        print(f"{name}: {rate:,.0f} decisions a second, {rate / rates['RLCard UNO']:.2f} of UNO's")

    rulebender.fold(cardbending(rules, 0).events)
    tracemalloc.start()
    game = cardbending(rules, 1)
    bare = tracemalloc.get_traced_memory()[0]
    events = game.events
    read = tracemalloc.get_traced_memory()[0]
    print(f"one game: {bare / 1e6:.2f} MB; with its {len(events)} events read: {read / 1e6:.2f} MB")
    tracemalloc.stop()

    command = [sys.executable, "-P", "-c", "from rulebender.workbench.cli import main; main()", "check", "cardbending"]
    times = []
    for _ in range(3):
        start = sum(os.times()[2:4])
        subprocess.run(command, check=True, capture_output=True)
        times.append(sum(os.times()[2:4]) - start)
    print(f"check cardbending: {min(times):.2f} s (the best of three, in CPU time)")


if __name__ == "__main__":
    main()
