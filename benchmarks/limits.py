"""Inputs past each limit, and ordinary ones at 1, 10 and 100 times the usual size, each in a process of its own.

    python benchmarks/limits.py [refusals|growth]

It needs POSIX, for the cap of 2 GB and for each process's CPU time and peak memory.
"""

import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import rulebender

CARDS = "kind Card:\n    cost = 0\n    ability use\nzone pile of Card\nvar n = 0\n"
THREE_EVENTS = '    n += 1\n    move top of pile to pile\n    log "{n}"'
PLAIN = CARDS + 'Card "A"\n'


def game(body, more=""):
    return f'{PLAIN}{more}\ngame "G" for 1 player:\n' + "".join(f"    {line}\n" for line in body.split("\n"))


def nested(line, depth):
    return "\n".join("    " * level + line.format(level) for level in range(depth)) + "\n" + "    " * depth + "n = 1"


def chain(line, count, last):
    return "\n".join(line.format(index, index + 1) for index in range(count)) + "\n" + last.format(count)


PAST_A_LIMIT = {
    "file size": {"g.rules": "# padding\n" * 1_100_000},
    "brackets": {"g.rules": game("n = " + "(" * 50_000 + "1" + ")" * 50_000)},
    "one long sum": {"g.rules": game("n = 1" + " + 1" * 50_000)},
    "blocks": {"g.rules": game(nested("if true:", 500))},
    "loops": {"g.rules": game(nested("for x{} in 1..2:", 30))},
    "imports": {"g.rules": 'import "f0.rules"', **{f"f{i}.rules": f'import "f{i + 1}.rules"' for i in range(600)}},
    "designs": {"g.rules": game("n = 1", 'Card "{a} {b}" for a in 1..9999 for b in 1..9999')},
    "grid": {"g.rules": game("n = 1", "grid g of Cell, 9999 by 9999")},
    "deck": {"g.rules": game("n = 1", 'deck d of Card from "d.txt"'), "d.txt": "999999999 A"},
    "copies": {"g.rules": game("create every printed Card in pile", 'Card "B": copies = 999999999')},
    "things": {"g.rules": game('create 999999999 of "A" in pile')},
    "list length": {"g.rules": game("var xs = [1]\nforever: xs += xs")},
    "range": {"g.rules": game("n = count(x in 1..999999999 where x > 0)")},
    "options": {"g.rules": game("n = players[1] chooses from 1..200000")},
    "steps": {"g.rules": game("forever: n = 1")},
    "lasting hooks": {"g.rules": game("forever:\n    from now on: after e: n = 1\n    e", "effect e: n = 0")},
    "call depth": {"g.rules": game("e", "effect e: e")},
    "calls that double": {"g.rules": game("n = v0", chain("value v{0} gives int = v{1} * v{1}", 60, "value v{} = 1"))},
    "chain of calls": {"g.rules": game("e0", chain("effect e{}: e{}", 30_000, "effect e{}: n = 1"))},
    "chain of values": {"g.rules": game("n = v0", chain("value v{} = v{}", 30_000, "value v{} = 1"))},
    "number": {"g.rules": game("n = 2\nforever: n = n * n")},
    "endless moves": {"g.rules": game('create 3 of "A" in pile\nforever: move top of pile to pile')},
    "endless shuffles": {"g.rules": game('create 90000 of "A" in pile\nforever: shuffle pile')},
    "errors": {"g.rules": "".join(f"value v{i} = missing{i}\n" for i in range(9_000))},
}


def run(folder, *arguments):
    """The CPU seconds, the peak megabytes, the exit status and the first line of errors."""

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
        resource.setrlimit(resource.RLIMIT_CPU, (60, 60))

    command = [sys.executable, "-P", "-c", "from rulebender.workbench.cli import main; main()", *arguments]
    with open(folder / "errors", "w+", encoding="utf-8") as errors:
        child = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=errors, preexec_fn=cap)
        _, status, usage = os.wait4(child.pid, 0)
        errors.seek(0)
        return (
            usage.ru_utime + usage.ru_stime,
            usage.ru_maxrss / 1024,
            os.waitstatus_to_exitcode(status),
            errors.readline(),
        )


def write(folder, files):
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")


def refusals(folder):
    for name, files in PAST_A_LIMIT.items():
        write(folder, files)
        seconds, megabytes, status, line = run(folder, "play", "g.rules", "--players", "random", "--seed", "1")
        fine = status == 1 and "error: " in line and seconds < 10
        message = line.partition("error: ")[2].strip()[:90]
        print(f"{'ok ' if fine else 'BAD'} {name:18}{seconds:5.1f} s {megabytes:5.0f} MB  {message}")


def growth(folder):
    for times in (1, 10, 100):
        cards = range(100 * times)
        write(
            folder,
            {
                "script.rules": game(
                    "n = 1", "".join(f'Card "C{i}":\n    cost = 2\n    on use: n += {i}\n' for i in cards)
                ),
                "sheet.rules": game("n = 1", 'cards from "s.csv"'),
                "s.csv": "name,kind,cost,script\n" + "".join(f"C{i},Card,2,on use: n += {i}\n" for i in cards),
                "deck.rules": game("create d in pile\nshuffle pile", 'deck d of Card from "d.txt"'),
                "d.txt": "1 A\n" * 40 * times,
                "long.rules": game(f'create 40 of "A" in pile\nrepeat {600 * times}:\n' + THREE_EVENTS),
            },
        )
        rulebender.save(rulebender.load(folder / "long.rules").start(1), folder / "save.jsonl")
        for name, arguments in {
            f"script of {len(cards):,} cards": ("check", "script.rules"),
            f"sheet of {len(cards):,} cards": ("check", "sheet.rules"),
            f"deck of {40 * times:,} cards": ("play", "deck.rules", "--players", "random"),
            f"save of {1800 * times:,} events": ("replay", "save.jsonl"),
        }.items():
            seconds, megabytes, status, line = run(folder, *arguments)
            print(f"{name:26}{seconds:5.1f} s {megabytes:5.0f} MB {line if status else ''}")


if __name__ == "__main__":
    for part in (refusals, growth):
        if sys.argv[1:] in ([], [part.__name__]):
            with tempfile.TemporaryDirectory() as scratch:
                part(Path(scratch))
