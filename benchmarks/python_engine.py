"""Stepping from Python beside RLCard's hand-written UNO, taking turns in one run, in CPU time. pip install rlcard

All play at random. Cardbending is played in whole games on the Python engine, and a step at a time with `choose`:
before and after that moves to machine code, and with something read at each decision. Also: one game's memory.
"""

import os
import random
import tempfile
import time
import tracemalloc

import rlcard

import rulebender
from rulebender.interpreter.execution.steps import UNREAD_BEFORE_BUILDING


def cardbending(rules, seed, read=None):
    game = rules.start(seed)
    while game.decision:
        if read:
            read(game, game.decision.player)
        game = game.choose(random.randrange(len(game.decision.options)))
    return game


def uno(environment):
    state, steps = environment.reset()[0], 0
    while not environment.is_over():
        state, steps = environment.step(random.choice(list(state["legal_actions"])))[0], steps + 1
    return steps


def labels(game, _seat):
    return [option.label for option in game.decision.options]


def measure(name, play, games, environment):
    """The first fifth of the games only warm it up."""
    plays = (play, lambda _: sum(uno(environment) for _ in range(5)))
    decisions, seconds = [0, 0], [0.0, 0.0]
    for seed in range(games):
        for index, each in enumerate(plays):
            start = time.process_time()
            made = each(seed)
            if seed >= games // 5:
                decisions[index] += made
                seconds[index] += time.process_time() - start
    ours, theirs = (made / spent for made, spent in zip(decisions, seconds, strict=True))
    print(f"{name}: {ours:,.0f} decisions a second, {ours / theirs:.2f} of UNO's {theirs:,.0f}", flush=True)


def main():
    rules, environment = rulebender.load("cardbending"), rlcard.make("uno", config={"seed": 0})

    def whole(seed):
        return rulebender.play_games(rules, ["random"], [seed], engine="python")[0].decisions

    def stepping(read=None):
        return lambda seed: cardbending(rules, seed, read).decisions

    measure("whole games on the Python engine", whole, 80, environment)
    measure("`choose`, with nothing in the cache", stepping(), 50, environment)
    start, steps = time.process_time(), 0
    while steps < UNREAD_BEFORE_BUILDING:
        steps += cardbending(rules, steps).decisions
    print(f"{steps:,} more steps, which build machine code: {time.process_time() - start:.1f} s")
    measure("`choose`", stepping(), 300, environment)
    measure("`choose`, with every option's label", stepping(labels), 25, environment)
    measure("`choose`, with `view(seat)`", stepping(rulebender.Game.view), 25, environment)
    measure("`choose`, with `log(seat)`", stepping(rulebender.Game.log), 15, environment)

    rulebender.fold(cardbending(rules, 0).events)
    tracemalloc.start()
    game = cardbending(rules, 1)
    bare = tracemalloc.get_traced_memory()[0]
    events = game.events
    read = tracemalloc.get_traced_memory()[0]
    print(f"one game: {bare / 1e6:.2f} MB; with its {len(events)} events read: {read / 1e6:.2f} MB")
    tracemalloc.stop()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as empty_cache:
        os.environ["RULEBENDER_CACHE"] = empty_cache
        main()
