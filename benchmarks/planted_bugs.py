"""How long the properties alone, with no scenarios, take to find each bug planted in Cardbending.

Each file in planted_bugs/ is the whole game with one part replaced. Times are CPU seconds, from loading the scripts.
A failure is "kept" if its save replays to it, and its pasted test fails with it.

    python benchmarks/planted_bugs.py [--seeds N] [--stories] [BUG ...]
"""

import argparse
import statistics
import sys
import tempfile
import time
from pathlib import Path

from rulebender.dsl.checking.checker import check
from rulebender.dsl.reading.files import Files
from rulebender.interpreter.errors import GameError
from rulebender.interpreter.saves import read_save
from rulebender.workbench.testing.failure_report import account_of, find_lines
from rulebender.workbench.testing.faults import Broken, fault_of
from rulebender.workbench.testing.laws import FREE_LAWS
from rulebender.workbench.testing.plan import Plan
from rulebender.workbench.testing.referee import review
from rulebender.workbench.testing.saved_failures import save_failure
from rulebender.workbench.testing.scenarios import Scenarios
from rulebender.workbench.testing.stories.scenes import MOST_DECISIONS
from rulebender.workbench.testing.tester import Tester

BUGS = {path.stem: path for path in sorted(Path(__file__).with_suffix("").glob("*.rules"))}


def hunt(path, seed):
    """What `rulebender test --properties` finds, the seconds until then, and the seconds spent shrinking."""
    started, found = time.process_time(), []
    tester = Tester(
        Files.of(path),
        Plan.plain(scenarios=False, seed=seed),
        progress=lambda text: found.append(time.process_time()) if text.startswith("Found") else None,
    )
    tester.hunt()
    find = next(iter(tester.results.hunt.finds.values()), None)
    return find and (find, found[0] - started, time.process_time() - found[0])


def save_replays(fault):
    with tempfile.TemporaryDirectory() as folder:
        saved = read_save(save_failure(fault, fault.game.rules, Path(folder)))
    try:
        review(saved.resume(fault.game.rules, check=True), FREE_LAWS)
    except GameError as error:
        return fault_of(error).key == fault.key
    except Broken as broken:
        return broken.fault.key == fault.key
    return False


def pasted_test_fails(fault, block):
    files = fault.game.rules.program.files
    program = check(files.with_text(files.entry, f"{files.source(files.entry).text}\n{block}\n"))
    *_, test = program.tests.values()
    return fault.message in (Scenarios(program, [test], laws=FREE_LAWS).run(test).failure or "")


def told(fault):
    """The seconds to tell it, the decisions after its table, whether its test starts there, and whether it is kept."""
    started = time.process_time()
    account = account_of(fault)
    seconds = time.process_time() - started
    is_kept = save_replays(fault) and pasted_test_fails(fault, account.test)
    return seconds, account.story.decisions, account.starts_from_position, is_kept


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("bugs", nargs="*", metavar="BUG", help=", ".join(BUGS))
    parser.add_argument("--seeds", type=int, default=1, help="hunts for each bug; the figures are their medians")
    parser.add_argument("--stories", action="store_true", help="print each failure as well")
    options = parser.parse_args()
    if unknown := set(options.bugs) - set(BUGS):
        parser.error(f"there is no bug named {unknown.pop()}")
    headings = ["bug", "found by", "found", "s to find", "s to shrink", "decisions", "shrunk to", "s to tell"]
    headings += ["most after the table", "tests from a position", "kept"]
    print(f"| {' | '.join(headings)} |\n{'|---' * len(headings)}|")
    missed = 0
    for name in options.bugs or BUGS:
        hunts = [found for seed in range(options.seeds) if (found := hunt(BUGS[name], seed))]
        missed += options.seeds - len(hunts)
        rows = [(finding, shrinking, find.length, find.fault.game.decisions) for find, finding, shrinking in hunts]
        figures = [f"{round(statistics.median(column), 1):g}" for column in zip(*rows, strict=True)]
        by = {find.fault.name.split()[0] if find.fault.law == "invariant" else find.fault.law for find, _, _ in hunts}
        cells = [name.replace("_", " "), ", ".join(sorted(by)), f"{len(hunts)} of {options.seeds}", *figures]
        if hunts:
            seconds, after, positions, kept = zip(*(told(find.fault) for find, _, _ in hunts), strict=True)
            cells += [f"{statistics.median(seconds):.1f}", str(max(after))]
            cells += [f"{sum(column)} of {len(hunts)}" for column in (positions, kept)]
            missed += kept.count(False) + (max(after) > MOST_DECISIONS)
        print(f"| {' | '.join(cells)} |", flush=True)
        if options.stories and hunts:
            print("\n".join(find_lines(hunts[0][0], None)))
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
