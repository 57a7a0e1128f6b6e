"""How games came out, apart from their seeds, so that those which came out alike can be counted together.

A summary is a flat tuple of plain values, since many are hashed, sent to other processes and written as JSON. It has a
record's ending, decisions, `finished` and error, then its payoffs, and then the values of its metrics.
"""

import struct
from collections.abc import Sequence
from typing import Any

from attrs import frozen

from rulebender.dsl.program import Enum
from rulebender.dsl.recursion_limit import building_trees
from rulebender.interpreter.batches import chosen_engine, lineup_of
from rulebender.interpreter.execution import jobs
from rulebender.interpreter.execution.counting import count_rows
from rulebender.interpreter.history.state import Frozen
from rulebender.interpreter.records import Record
from rulebender.interpreter.rules import Rules
from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.search import Strategy

Summary = tuple[Any, ...]
ENDING, DECISIONS, FINISHED, ERROR, PAYOFFS = range(5)

# The engine does not say why a game failed, so its summary has one of these in place of an error.
FAILED = "the rules failed"
OUT_OF_STEPS = "the rules ran out of steps"

# The index of the first seed that came out in some way, how many did, and the summaries of such a seed's games.
Count = tuple[int, int, tuple[Summary, ...]]


@frozen
class Series:
    """Some seeds, to be played by a strategy for each seat."""

    rules: Rules
    strategies: Sequence[Strategy]
    seeds: range


@building_trees()  # or the cycle collector would go over all the rules again and again
def count_summaries(
    series: Sequence[Series], groups: Sequence[Sequence[int]], *, engine: str | None, check: bool
) -> list[list[Count]]:
    """For each group of series, the ways in which their seeds came out together, in the order of first sight.

    All the series have as many seeds. A seed with a game that `FAILED` is never counted with another.
    """
    lineups = [lineup_of(each.rules, each.strategies, check) for each in series]
    counted = count_rows(lineups, [each.seeds for each in series], groups, chosen_engine(engine))
    readers = [_Summaries(each.rules) for each in series]
    found = []
    for group, counts in zip(groups, counted, strict=True):
        own_readers = [readers[column] for column in group]
        split = struct.Struct("".join(f"{reader.row_bytes}s" for reader in own_readers)).unpack
        read = _Summaries.__getitem__
        ways = [(first, times, tuple(map(read, own_readers, split(rows)))) for rows, (first, times) in counts.items()]
        found.append(ways)
    return found


def list_summaries(series: Series, *, engine: str | None, check: bool) -> list[Summary]:
    """One for each seed, in order."""
    lineup = lineup_of(series.rules, series.strategies, check)
    rows = jobs.play_rows(lineup, series.seeds, chosen_engine(engine), workers=1)
    reader = _Summaries(series.rules)
    return [reader[row] for (row,) in struct.iter_unpack(f"{reader.row_bytes}s", rows)]


def summary_of(record: Record) -> Summary:
    return record.ending, record.decisions, record.finished, record.error, *record.payoffs, *record.metrics.values()


class RecordMaker:
    """Turns summaries back into records."""

    def __init__(self, rules: Rules) -> None:
        self._metrics = tuple(rules.program.metrics)
        self._end_of_payoffs = PAYOFFS + rules.seats

    def record(self, summary: Summary, seed: int) -> Record:
        ending, decisions, finished, error = summary[:PAYOFFS]
        payoffs = summary[PAYOFFS : self._end_of_payoffs]
        metrics = Frozen(zip(self._metrics, summary[self._end_of_payoffs :], strict=False))  # none, if it failed
        return Record(seed, ending, decisions, payoffs, metrics, finished, error)


class _Summaries(dict[bytes, Summary]):
    """By the row that the engine wrote."""

    def __init__(self, rules: Rules) -> None:
        width = jobs.row_width(rules._settled)
        self.row_bytes = jobs.WORD_BYTES * width
        self._unpack = struct.Struct(f"{width}q").unpack
        self._endings = ["", *rules.program.enums["Ending"].members]
        self._no_payoffs = [0] * rules.seats
        results = enumerate((metric.result for metric in rules.program.metrics.values()), start=rules.seats)
        self._enums = [(place, result) for place, result in results if isinstance(result, Enum)]

    def __missing__(self, row: bytes) -> Summary:
        summary = self[row] = self._read(row)
        return summary

    def _read(self, row: bytes) -> Summary:
        status, ending, decisions, *numbers = self._unpack(row)
        if status == m.RUNNING:
            return "", decisions, False, OUT_OF_STEPS if ending == m.OUT_OF_STEPS else FAILED, *self._no_payoffs
        for place, enum in self._enums:
            numbers[place] = enum.name_of(numbers[place])
        if status < m.OVER:
            return "", decisions, False, None, *self._no_payoffs, *numbers[len(self._no_payoffs) :]
        return self._endings[ending], decisions, status == m.OVER, None, *numbers
