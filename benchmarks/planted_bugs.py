"""How long the properties alone, with no scenarios, take to find each bug planted in Cardbending.

Each file in planted_bugs/ is the whole game with one part replaced. Times are CPU seconds, from loading the scripts.

    python benchmarks/planted_bugs.py [--seeds N] [--stories] [BUG ...]
"""

import argparse
import statistics
import sys
import time
from pathlib import Path

from rulebender.dsl.reading.files import Files
from rulebender.workbench.testing.failure_report import find_lines
from rulebender.workbench.testing.plan import Plan
from rulebender.workbench.testing.tester import Tester

BUGS = {path.stem: path for path in sorted(Path(__file__).with_suffix("").glob("*.rules"))}


def hunt(path, seed):
    """What `rulebender test --properties` finds, the seconds until then, and the seconds spent shrinking."""
    started, found = time.process_time(), []
    tester = Tester(
        Files.of(path),
        Plan(scenarios=False, seed=seed),
        progress=lambda text: found.append(time.process_time()) if text.startswith("Found") else None,
    )
    tester.hunt()
    find = next(iter(tester.results.hunt.finds.values()), None)
    return find and (find, found[0] - started, time.process_time() - found[0])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("bugs", nargs="*", metavar="BUG", help=", ".join(BUGS))
    parser.add_argument("--seeds", type=int, default=1, help="hunts for each bug; the figures are their medians")
    parser.add_argument("--stories", action="store_true", help="print each failure as well")
    options = parser.parse_args()
    if unknown := set(options.bugs) - set(BUGS):
        parser.error(f"there is no bug named {unknown.pop()}")
    print("| bug | found by | found | s to find | s to shrink | decisions | shrunk to |\n|---|---|---|---|---|---|---|")
    missed = 0
    for name in options.bugs or BUGS:
        hunts = [found for seed in range(options.seeds) if (found := hunt(BUGS[name], seed))]
        missed += options.seeds - len(hunts)
        rows = [(finding, shrinking, find.length, find.fault.game.decisions) for find, finding, shrinking in hunts]
        figures = [f"{round(statistics.median(column), 1):g}" for column in zip(*rows, strict=True)]
        by = {find.fault.name.split()[0] if find.fault.law == "invariant" else find.fault.law for find, _, _ in hunts}
        cells = [name.replace("_", " "), ", ".join(sorted(by)), f"{len(hunts)} of {options.seeds}", *figures]
        print(f"| {' | '.join(cells)} |", flush=True)
        if options.stories and hunts:
            print("\n".join(find_lines(hunts[0][0], None)))
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
