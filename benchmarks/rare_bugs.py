"""How many rare bugs a plain `rulebender test` finds, beside random play that is given the same CPU time.

Each run is the whole command, with nothing remembered. A bug counts as found if the failure has the words that its
witness has, and as "kept" if its saved game replays to that failure. The machine code is built beforehand.

    python benchmarks/rare_bugs.py [--seeds N] [--workers N] [--held-out] [BUG ...]
"""

import argparse
import json
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import count
from pathlib import Path

from attrs import frozen

import rulebender
from rulebender.workbench.testing.stories.scenes import MOST_DECISIONS

FOLDER = Path(__file__).with_suffix("")
COMMAND = [sys.executable, "-c", "from rulebender.workbench.cli import main; main()"]
GAMES_IN_A_BATCH = 500


@frozen
class Run:
    seconds: float
    found: bool
    after_table: int
    kept: bool
    found_at_random: bool
    random_games: int


def seconds_of_children():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(path, words, seed):
    with tempfile.TemporaryDirectory() as folder:
        before = seconds_of_children()
        command = [*COMMAND, "test", path, "--seed", str(seed), "--failures", folder, "--json"]
        report = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
        seconds = seconds_of_children() - before
        failure = next((found for found in report["properties"]["failures"] if words in found["message"]), None)
        kept = bool(failure) and replays_to(failure["saved"], path, words)
    after_table = failure["decisions_after_table"] if failure else 0
    return Run(seconds, bool(failure), after_table, kept, *at_random(path, words, seed, seconds))


def replays_to(save, path, words):
    try:
        rulebender.read_save(save).resume(rulebender.load(path), check=True)
    except rulebender.GameError as error:
        return words in str(error)
    return False


def at_random(path, words, seed, seconds):
    """Whether random games find it in so much time, and how many were played. Loading is not counted against them."""
    rules = rulebender.load(path)
    rulebender.play_games(rules, ["random"], [0], check=True)
    deadline = time.process_time() + seconds
    first = (seed + 1) * 10**8
    for played in count(GAMES_IN_A_BATCH, GAMES_IN_A_BATCH):
        seeds = range(first + played, first + played + GAMES_IN_A_BATCH)
        records = rulebender.play_games(rules, ["random"], seeds, check=True)
        found = any(words in str(record.error) for record in records if record.error)
        if found or time.process_time() > deadline:
            return found, played


def runs_of(path, words, seeds):
    with tempfile.TemporaryDirectory() as folder:  # which builds the machine code
        command = [*COMMAND, "test", path, "--properties", "--examples", "1", "--effort", "1", "--shrink", "0"]
        subprocess.run([*command, "--failures", folder], capture_output=True, check=False)
    return [run(path, words, seed) for seed in range(seeds)]


def row(name, runs):
    found = [run for run in runs if run.found]
    return [
        name.replace("_", " "),
        f"{len(found)} of {len(runs)}",
        f"{statistics.median(run.seconds for run in runs):.0f}",
        str(max((run.after_table for run in found), default="")),
        f"{sum(run.kept for run in found)} of {len(found)}",
        f"{sum(run.found_at_random for run in runs)} of {len(runs)}",
        f"{statistics.median(run.random_games for run in runs):,.0f}",
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("bugs", nargs="*", metavar="BUG")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--held-out", action="store_true", help="eight other bugs, written later")
    options = parser.parse_args()
    folder = FOLDER / "held_out" if options.held_out else FOLDER
    witnesses = json.loads((folder / "witnesses.json").read_text(encoding="utf-8"))
    if unknown := set(options.bugs) - set(witnesses):
        parser.error(f"there is no bug named {unknown.pop()}")

    headings = ["bug", "found", "s", "most after the table", "kept", "found at random", "random games"]
    print(f"| {' | '.join(headings)} |\n{'|---' * len(headings)}|")
    results = []
    with ProcessPoolExecutor(options.workers) as pool:
        jobs = {
            name: pool.submit(runs_of, folder / f"{name}.rules", witnesses[name]["reported"], options.seeds)
            for name in options.bugs or witnesses
        }
        for name, job in jobs.items():
            results.append(job.result())
            print(f"| {' | '.join(row(name, results[-1]))} |", flush=True)

    by_seed = list(zip(*results, strict=True))
    guided = [sum(run.found for run in runs) for runs in by_seed]
    plain = [sum(run.found_at_random for run in runs) for runs in by_seed]
    print(f"\nOf {len(results)} bugs, `test` finds {guided} by seed, and random play {plain}.")
    found = [run for runs in results for run in runs if run.found]
    return int(any(not run.kept or run.after_table > MOST_DECISIONS for run in found))


if __name__ == "__main__":
    sys.exit(main())
