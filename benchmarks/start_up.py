"""What it costs to get going, to carry unused cards, and to play for long.

    python benchmarks/start_up.py [GAME ...]

Times are CPU time. Builds are made in new processes, with a cache of their own that starts empty.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import rulebender

BUILD = """
import sys, time, rulebender
rules, start = rulebender.load(sys.argv[1]), time.process_time()
rulebender.play_games(rules, [sys.argv[2]], [], engine="native")
print(time.process_time() - start)
"""
SIMULATE = """
import atexit, json, resource, sys, time
from rulebender.workbench.cli import main
peak = lambda: resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
atexit.register(lambda: print(json.dumps([time.process_time(), peak()])))
main()
"""
UNUSED = """
Character "Unused {number}":
    health = 5
    chi_loss = 1
    after enter_play(self): draw(you, {number})
"""


def last_line(code: str, *arguments: str) -> str:
    done = subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True, encoding="utf-8", check=True)
    return done.stdout.splitlines()[-1]


def simulate(game: str, games: int) -> list[float]:
    options = f"--games {games} --engine native --workers 1 --json".split()
    return list(json.loads(last_line(SIMULATE, "simulate", game, *options)))


def unused_cards(folder: Path) -> None:
    path = folder / "crowded.rules"
    cards = "".join(UNUSED.format(number=number) for number in range(1000))
    path.write_text(f'import "cardbending"\n{cards}', encoding="utf-8")
    both = rulebender.load("cardbending"), rulebender.load(path)

    def seconds(rules: rulebender.Rules, games: int) -> float:
        start = time.process_time()
        rulebender.play_games(rules, ["random"], range(games), engine="native")
        return time.process_time() - start

    built = [seconds(rules, 0) for rules in both][1]
    plain, crowded = map(min, zip(*([seconds(rules, 2000) for rules in both] for _ in range(5)), strict=True))
    print(f"1,000 unused cards with hooks: {crowded / plain - 1:+.1%} a game, built in {built:.1f} s", flush=True)


def main(games: list[str], folder: Path) -> None:
    os.environ["RULEBENDER_CACHE"] = os.environ["PYTHONPYCACHEPREFIX"] = str(folder)
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode ready
    for game in games:
        random, bots = (float(last_line(BUILD, game, player)) for player in ("random", "greedy"))
        print(f"{game}: a cold build takes {random:.1f} s for random players and {bots:.1f} s for bots;", end=" ")
        print(f"then all of `simulate --games 1` takes {min(simulate(game, 1)[0] for _ in range(2)):.2f} s", flush=True)
    for count in (1, 50_000):
        print(f"{count:,} games of Cardbending: at most {simulate('cardbending', count)[1]:.0f} MB", flush=True)
    unused_cards(folder)  # last, since a new process starts with its parent's peak of memory


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1:] or ["cardbending", "equalist-uprising", "pro-bending"], Path(scratch))
