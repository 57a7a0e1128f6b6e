"""A batch of games: the unit of work that a worker plays, and that the journal keeps."""

import time
from collections.abc import Sequence
from itertools import chain
from operator import attrgetter

from attrs import evolve, frozen

from rulebender.workbench.bots import Record, play_games, prepare
from rulebender.workbench.lab.runs.configurations import Configuration

# The games of one seed: a record for each configuration.
Row = tuple[Record, ...]


@frozen
class Batch:
    """There is a row for each seed, in order. `began` and `seconds` time the playing alone, and not the compiling."""

    rows: Sequence[Row]
    engine: str
    began: float
    seconds: float

    @property
    def games(self) -> int:
        return len(self.rows) * len(self.rows[0])

    @property
    def decisions(self) -> int:
        return sum(map(attrgetter("decisions"), chain.from_iterable(self.rows)))

    @property
    def seeds(self) -> range:
        """Those of the first configuration."""
        first = self.rows[0][0].seed
        return range(first, first + len(self.rows))

    def part(self, start: int, stop: int) -> "Batch":
        """Some of the rows, with their share of the time."""
        rows = self.rows[start:stop]
        return evolve(self, rows=rows, seconds=self.seconds * len(rows) / len(self.rows))


def play_batch(configs: Sequence[Configuration], seeds: range, engine: str, check: bool) -> Batch:
    engines_used = [prepare(config.rules, config.players, engine=engine, check=check) for config in configs]
    began = time.time()
    clock = time.perf_counter()
    columns = []
    for config in configs:
        shifted = range(seeds.start + config.seed_shift, seeds.stop + config.seed_shift)
        columns.append(play_games(config.rules, config.players, shifted, engine=engine, check=check))
    rows = list(zip(*columns, strict=True))
    return Batch(rows, engines_used[0], began, time.perf_counter() - clock)
