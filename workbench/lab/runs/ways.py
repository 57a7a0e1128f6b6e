"""The ways in which seeds came out, gathered over many batches, so that the statistics see each way only once."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from rulebender.dsl.recursion_limit import building_trees
from rulebender.interpreter.summaries import OUT_OF_STEPS, RecordMaker, Summary
from rulebender.workbench.bots import Record
from rulebender.workbench.bots.runs import record_by_stepping
from rulebender.workbench.lab.runs.batches import Batch, Schedule

# The games of one seed: a record for each configuration.
Row = tuple[Record, ...]

# For the summaries of a seed's games: the first seed that had them, and how many did.
_Seen = dict[tuple[Summary, ...], list[int]]

_MOST_WAYS_HELD = 20_000


class Way(NamedTuple):
    """The games of the first seed that came out in some way, and how many seeds did, that one included."""

    row: Row
    times: int


def gather(batches: Iterable[Batch], schedule: Schedule, check: bool) -> Iterator[list[list[Way]]]:
    """For each group, its ways in the order of their seeds. They are handed over before they take up much memory."""
    records = _Records(schedule, check)
    if schedule.one_by_one:
        for batch in batches:
            records.engine = batch.engine
            yield records.of_batch(batch)
        return

    held: list[_Seen] = [{} for _ in schedule.groups]
    for batch in batches:
        records.engine = batch.engine
        _merge(batch, held)
        if sum(map(len, held)) > _MOST_WAYS_HELD:
            yield records.of_held(held)
            held = [{} for _ in schedule.groups]
    if any(held):
        yield records.of_held(held)


@building_trees()  # or the cycle collector would take longer than the merging
def _merge(batch: Batch, held: Sequence[_Seen]) -> None:
    start = batch.seeds.start
    for seen, counts in zip(held, batch.counts, strict=True):
        for index, times, summaries in counts:
            seen.setdefault(summaries, [start + index, 0])[1] += times


class _Records:
    """Of a configuration's games that ran out of steps, the first is played again, and the rest are given its error.

    To find that error, the Python engine has to take all those steps, which is too slow to do for every game.
    """

    def __init__(self, schedule: Schedule, check: bool) -> None:
        self._schedule = schedule
        self.engine = "python"  # that of the latest batch, which searches for the bots
        self._check = check
        self._makers = [RecordMaker(config.rules) for config in schedule.configs]
        self._endless_errors: dict[int, str | None] = {}

    @building_trees()
    def of_batch(self, batch: Batch) -> list[list[Way]]:
        found = []
        for group, counts in zip(self._schedule.groups, batch.counts, strict=True):
            found.append([self._way(group, summaries, batch.seeds[index], times) for index, times, summaries in counts])
        return found

    @building_trees()
    def of_held(self, held: Sequence[_Seen]) -> list[list[Way]]:
        found = []
        for group, seen in zip(self._schedule.groups, held, strict=True):
            found.append([self._way(group, summaries, seed, times) for summaries, (seed, times) in seen.items()])
        return found

    def _way(self, group: Sequence[int], summaries: Sequence[Summary], seed: int, times: int) -> Way:
        row = [self._record(column, summary, seed) for column, summary in zip(group, summaries, strict=True)]
        return Way(tuple(row), times)

    def _record(self, column: int, summary: Summary, seed: int) -> Record:
        config = self._schedule.configs[column]
        record = self._makers[column].record(summary, seed + config.seed_shift)
        if record.error != OUT_OF_STEPS:
            return record
        if column not in self._endless_errors:
            again = record_by_stepping(config.rules, config.players, record.seed, self._check, self.engine)
            self._endless_errors[column] = again.error
        return record._replace(error=self._endless_errors[column])
