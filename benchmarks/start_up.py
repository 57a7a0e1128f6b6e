"""How long whole commands take, on unchanged scripts and after an edit to one card of a large set.

    python benchmarks/start_up.py [PART ...]

The parts are `unchanged`, `edits`, `builds` and `size`, and all are run unless some are named. Times are CPU seconds,
with a cache that starts empty. The commands take turns with the baseline, and the best of several runs counts. It fails
if a command misses its target.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import large_sets
from large_sets import Row

import rulebender

GAMES = ("cardbending", "equalist-uprising", "pro-bending")
RULEBENDER = [sys.executable, "-c", "from rulebender.workbench.cli import main; main()"]
BASELINE = [sys.executable, "-c", "import attrs, lark, typer, rich, llvmlite.binding"]
BAREST = [sys.executable, "-c", "import attrs, lark, typer, rich, llvmlite"]  # which does not load LLVM
MOST_TIMES_THE_BASELINE = 2.5
MOST_SECONDS_AFTER_AN_EDIT = {"check": 1.0, "simulate --games 100": 3.0}
RUNS = 7
RUNS_OF_AN_EDIT = 2
CARDS = 1000

BUILD = """
import sys, time, rulebender
rules, start = rulebender.load(sys.argv[1]), time.process_time()
rulebender.play_games(rules, [sys.argv[2]], [], engine="native")
print(time.process_time() - start)
"""
UNUSED = """
Character "Unused {number}":
    health = 5
    chi_loss = 1
    after enter_play(self): draw(you, {number})
"""


def usage_of(command: Sequence[str]) -> resource.struct_rusage:
    """With no input, `play` ends at its first question."""
    with tempfile.TemporaryFile() as errors:
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            errors.seek(0)
            sys.exit(errors.read().decode())
    return usage


def seconds_of(command: Sequence[str]) -> float:
    usage = usage_of(command)
    return usage.ru_utime + usage.ru_stime


def command_line(words: str, game: str | Path) -> list[str]:
    name, *options = words.split()
    return [*RULEBENDER, name, str(game), *options]


# ---------------------------------------------------------------- unchanged scripts


def unchanged(_: Path) -> bool:
    print(f"{'unchanged scripts':42}{'first run':>10}{'later':>8}{'baseline':>10}{'ratio':>7}{'to barest':>11}")
    ratios = []
    for game in GAMES:
        for words in ("check", "simulate --games 100", "play --seed 1"):
            command = command_line(words, game)
            first = seconds_of(command)
            runs = [[seconds_of(each) for each in (command, BASELINE, BAREST)] for _ in range(RUNS)]
            later, baseline, barest = map(min, zip(*runs, strict=True))
            ratios.append(later / baseline)
            figures = f"{first:10.2f}{later:8.2f}{baseline:10.2f}{later / baseline:7.1f}{later / barest:11.1f}"
            print(f"{game:20}{words:22}{figures}", flush=True)
    return max(ratios) <= MOST_TIMES_THE_BASELINE


# ---------------------------------------------------------------- after an edit


def change_a_number(rows: list[Row], edit: int) -> None:
    rows[edit][large_sets.HEADINGS.index("cost")] = 5


def change_an_effect(rows: list[Row], edit: int) -> None:
    rows[edit][1] = "Meditate"
    rows[edit][-1] = f"on use:\n    heal(active, {edit})\n    if count(you.hand) < 3: draw(you, 1)"


def add_a_card(rows: list[Row], edit: int) -> None:
    rows.insert(edit, [f"New {edit}", "Equip", "neutral", 1, "air", f"after hit(wearer): heal(wearer, {edit})"])


EDITS: dict[str, Callable[[list[Row], int], None]] = {
    "a number changed": change_a_number,
    "an effect changed": change_an_effect,
    "a card added": add_a_card,
}


def edits(scratch: Path) -> bool:
    print(f"{f'one card of {CARDS:,}':42}{'check':>10}{'simulate':>10}{'baseline':>10}")
    is_fine = True
    for form in ("script", "csv", "xlsx"):
        folder = scratch / form
        folder.mkdir()
        rows = large_sets.cards(CARDS)
        path = large_sets.write(folder, form, rows)
        for words in MOST_SECONDS_AFTER_AN_EDIT:
            seconds_of(command_line(words, path))
        places = iter(range(1, CARDS, 7))  # so that no run meets an edit that another has met
        for name, edit in EDITS.items():
            figures = ""
            for words, most in MOST_SECONDS_AFTER_AN_EDIT.items():
                runs = []
                for _ in range(RUNS_OF_AN_EDIT):
                    edit(rows, next(places))
                    runs.append(seconds_of(command_line(words, large_sets.write(folder, form, rows))))
                is_fine &= min(runs) < most
                figures += f"{min(runs):10.2f}"
            print(f"{form:20}{name:22}{figures}{seconds_of(BASELINE):10.2f}", flush=True)
    return is_fine


# ---------------------------------------------------------------- builds, and size


def builds(scratch: Path) -> bool:
    environment = os.environ | {"RULEBENDER_CACHE": str(scratch / "no builds yet")}
    for game in GAMES:
        commands = ([sys.executable, "-c", BUILD, game, player] for player in ("random", "greedy"))
        random, bots = (float(subprocess.check_output(command, env=environment)) for command in commands)
        print(f"{game}: a cold build takes {random:.1f} s for random players and {bots:.1f} s for bots", flush=True)
    return True


def size(scratch: Path) -> bool:
    command = "simulate --engine native --workers 1 --games"
    seconds_of(command_line(f"{command} 1", "cardbending"))  # which makes the build
    for count in (1, 50_000):
        peak = usage_of(command_line(f"{command} {count}", "cardbending")).ru_maxrss
        megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
        print(f"{count:,} games of Cardbending: at most {megabytes:.0f} MB", flush=True)
    unused_cards(scratch)  # last, since a new process starts with its parent's peak of memory
    return True


def unused_cards(folder: Path) -> None:
    path = folder / "crowded.rules"
    cards = "".join(UNUSED.format(number=number) for number in range(CARDS))
    path.write_text(f'import "cardbending"\n{cards}', encoding="utf-8")
    both = rulebender.load("cardbending"), rulebender.load(path)

    def seconds(rules: rulebender.Rules, games: int) -> float:
        start = time.process_time()
        rulebender.play_games(rules, ["random"], range(games), engine="native")
        return time.process_time() - start

    built = [seconds(rules, 0) for rules in both][1]
    plain, crowded = map(min, zip(*([seconds(rules, 2000) for rules in both] for _ in range(5)), strict=True))
    print(f"{CARDS:,} unused cards with hooks: {crowded / plain - 1:+.1%} a game, built in {built:.1f} s", flush=True)


PARTS = {part.__name__: part for part in (unchanged, edits, builds, size)}


def main(names: Sequence[str], scratch: Path) -> int:
    os.environ["RULEBENDER_CACHE"] = str(scratch / "cache")
    os.environ["PYTHONPYCACHEPREFIX"] = str(scratch / "bytecode")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode ready
    os.environ.pop("RULEBENDER_CACHE_PROGRAMS", None)
    warm_up(scratch)
    met = [PARTS[name](scratch) for name in names]
    return 0 if all(met) else 1


def warm_up(scratch: Path) -> None:
    """Does what is done only once after Rulebender is installed: its bytecode, and the tables of its grammar."""
    path = scratch / "coin.rules"
    path.write_text('game "Coin" for 2 players: log "Heads"\n', encoding="utf-8")
    for words in ("check", "simulate --games 100", "play"):
        seconds_of(command_line(words, path))


if __name__ == "__main__":
    if not set(sys.argv[1:]) <= set(PARTS):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        sys.exit(main(sys.argv[1:] or list(PARTS), Path(folder)))
