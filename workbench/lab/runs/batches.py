"""A batch of games: the unit of work that a worker plays, and that the journal keeps.

It has no record of each game. It has the different ways in which its seeds came out, and how often each did.
"""

import time
from collections.abc import Iterator, Sequence

from attrs import frozen

from rulebender.interpreter.summaries import DECISIONS, Count, Summary
from rulebender.workbench.bots import prepare
from rulebender.workbench.bots.counts import Fixture, count_games
from rulebender.workbench.lab.runs.configurations import Configuration


@frozen
class Schedule:
    """Every seed is played in each of the `configs`.

    A group lists, by index, the configurations whose games of one seed must be seen together. The smaller the groups,
    the fewer ways there are for them to come out. With `one_by_one`, no two seeds are counted together.
    """

    configs: Sequence[Configuration]
    groups: Sequence[Sequence[int]]
    one_by_one: bool = False


@frozen
class Batch:
    """There are `counts` for each group. `began` and `seconds` time the playing alone, and not the compiling."""

    seeds: range
    counts: Sequence[Sequence[Count]]
    games: int
    decisions: int
    engine: str
    began: float
    seconds: float

    def summaries(self, schedule: Schedule) -> Iterator[tuple[Configuration, Summary]]:
        """Each that was seen, at least once."""
        for group, counts in zip(schedule.groups, self.counts, strict=True):
            for place, column in enumerate(group):
                for _, _, summaries in counts:
                    yield schedule.configs[column], summaries[place]


def play_batch(schedule: Schedule, seeds: range, engine: str, check: bool) -> Batch:
    engines_used = [prepare(config.rules, config.players, engine=engine, check=check) for config in schedule.configs]
    began = time.time()
    clock = time.perf_counter()
    fixtures = []
    for config in schedule.configs:
        shifted = range(seeds.start + config.seed_shift, seeds.stop + config.seed_shift)
        fixtures.append(Fixture(config.rules, config.players, shifted))
    counts = count_games(fixtures, schedule.groups, engine=engine, check=check, one_by_one=schedule.one_by_one)
    games = len(seeds) * len(fixtures)
    decisions = _decisions_in(counts, schedule)
    return Batch(seeds, counts, games, decisions, engines_used[0], began, time.perf_counter() - clock)


def _decisions_in(counted: Sequence[Sequence[Count]], schedule: Schedule) -> int:
    """A configuration that is in several groups counts once."""
    by_column = {}
    for group, counts in zip(schedule.groups, counted, strict=True):
        for place, column in enumerate(group):
            if column not in by_column:
                by_column[column] = sum(times * summaries[place][DECISIONS] for _, times, summaries in counts)
    return sum(by_column.values())
