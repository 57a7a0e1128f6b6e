"""Plays a run of seeds in several line-ups, and has the engine count the seeds that came out alike.

The seeds are played a stretch at a time, as the engine has only so much room for rows. Python's work is for each
stretch and each different outcome, and not for each game.
"""

import struct
from array import array
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from functools import partial

from rulebender.interpreter.core_language import Array
from rulebender.interpreter.engines.machines import COUNT_ALIKE, Machine
from rulebender.interpreter.execution import jobs
from rulebender.interpreter.execution.jobs import Lineup
from rulebender.interpreter.runtime import memory_map as m

# For the rows of a seed, end to end: the index of the first seed that had them, and how many did.
Counts = dict[bytes, list[int]]

_WORDS_OF_A_GROUP = 1 << 19
_WORDS_OF_A_STRETCH = 1 << 22
_MOST_CHAINS = 1 << 13
_MOST_MACHINES = 4  # each sets aside much memory


def count_rows(
    lineups: Sequence[Lineup], seeds: Sequence[range], groups: Sequence[Sequence[int]], engine: str
) -> list[Counts]:
    """Each line-up has its own seeds, and all have as many. A group names the line-ups that are counted together."""
    widths = [lineup.width for lineup in lineups]
    widest = max(sum(widths[column] for column in group) for group in groups)
    size = max(1, min(_WORDS_OF_A_GROUP // widest, _WORDS_OF_A_STRETCH // sum(widths)))
    counts: list[Counts] = [{} for _ in groups]
    with ThreadPoolExecutor(1) as thread:
        machines = _Machines(engine, thread)
        for start in range(0, len(seeds[0]), size):
            stretches = [own[start : start + size] for own in seeds]
            tables = _count_stretch(machines, lineups, stretches, groups)
            for found, ways in zip(counts, tables, strict=True):
                for first, times, rows in ways:
                    found.setdefault(rows, [start + first, 0])[1] += times
    return counts


class _Machines:
    """Line-ups that run the same code share a machine."""

    def __init__(self, engine: str, thread: Executor) -> None:
        self._engine = engine
        self._thread = thread
        self._kept: dict[object, Machine] = {}

    def play(self, lineup: Lineup, seeds: range) -> Machine:
        """The machine that holds the rows of these games, until it plays again."""
        machine = self._kept.get(lineup.code) or lineup.machine(self._engine)
        if len(self._kept) < _MOST_MACHINES:
            self._kept[lineup.code] = machine
        if self._engine == "python":
            had_room = lineup.play(machine, seeds)
        else:
            (had_room,) = jobs.results_of(self._thread, [partial(lineup.play, machine, seeds)], [machine])
        if not had_room:
            machine = lineup.machine("python")
            lineup.play(machine, seeds)
        return machine


def _count_stretch(
    machines: _Machines, lineups: Sequence[Lineup], seeds: Sequence[range], groups: Sequence[Sequence[int]]
) -> Iterator[Iterator[tuple[int, int, bytes]]]:
    count = len(seeds[0])
    if len(lineups) == len(groups) == len(groups[0]) == 1:  # the rows can be counted where they lie
        yield _count(machines.play(lineups[0], seeds[0]), count, lineups[0].width)
        return
    played = []
    for lineup, own_seeds in zip(lineups, seeds, strict=True):
        machine = machines.play(lineup, own_seeds)
        played.append(machine.read(Array.ROWS))
    for group in groups:
        rows = array("q")
        for column in group:
            rows.frombytes(played[column])
        machine.write(Array.SAVED, rows)
        widths = [lineups[column].width for column in group]
        yield _count(machine, count, sum(widths), widths)


def _count(
    machine: Machine, seeds: int, width: int, joined_from: Sequence[int] = ()
) -> Iterator[tuple[int, int, bytes]]:
    """Counts the machine's rows, or else those that it makes by joining rows of some widths, which it has in SAVED."""
    chains = min(_MOST_CHAINS, 1 << seeds.bit_length())
    machine.write(Array.JOB, [seeds, chains, width, *joined_from])
    machine.run(COUNT_ALIKE)
    entries = machine.read(Array.TREE)[jobs.WORD_BYTES * chains :]
    return struct.iter_unpack(f"{jobs.WORD_BYTES * m.FIRST_OF_WAY}xqq{jobs.WORD_BYTES * width}s", entries)
