"""Many whole games at once, played inside the engine with no events made.

The engine writes down one row of numbers for each game. A small game is played in less time than one call of Python
takes, so the rows are turned into records in bulk, and rows that are alike are read only once.
"""

import operator
import struct
from collections.abc import Sequence
from itertools import repeat
from typing import Any

from attrs import frozen

from rulebender.dsl.recursion_limit import building_trees
from rulebender.interpreter.engines.machines import chosen_engine as chosen_engine
from rulebender.interpreter.execution import jobs
from rulebender.interpreter.game import metric_value
from rulebender.interpreter.history.state import Frozen
from rulebender.interpreter.records import Record
from rulebender.interpreter.rules import Rules
from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.search import Strategy, _seat

_FEW_GAMES = 100  # random players finish so many sooner than machine code is built
_VERY_FEW_GAMES = 20
_FUNCTIONS_BUILT_QUICKLY = 1200


@frozen
class Batch:
    """The games of some seeds, played."""

    rules: Rules
    seeds: Sequence[int]
    _rows: bytes

    def records(self) -> list[Record]:
        """In the order of the seeds. That of a game in which the rules failed is blank: see `failed`."""
        row_bytes = jobs.WORD_BYTES * jobs.row_width(self.rules._settled)
        rows = map(operator.itemgetter(0), struct.iter_unpack(f"{row_bytes}s", self._rows))
        outcomes = map(_Outcomes(self.rules).__getitem__, rows)
        fields = map(operator.add, zip(self.seeds), outcomes)
        with building_trees():  # or the cycle collector would take longer than the games did
            return list(map(tuple.__new__, repeat(Record), fields))

    def failed(self) -> list[int]:
        """The indexes of the games in which the rules failed. To learn why, play those again as `Game`s."""
        width = jobs.row_width(self.rules._settled)
        statuses = memoryview(self._rows).cast("q")[::width].tolist()
        if m.RUNNING not in statuses:
            return []
        return [index for index, status in enumerate(statuses) if status == m.RUNNING]


def play_batch(
    rules: Rules,
    strategies: Sequence[Strategy],
    seeds: Sequence[int],
    *,
    engine: str | None = None,
    check: bool = False,
    workers: int = 1,
) -> Batch:
    """There is a strategy for each seat. The games are the same whatever the engine and the number of workers."""
    rows = jobs.play_rows(lineup_of(rules, strategies, check), seeds, chosen_engine(engine), max(1, workers))
    return Batch(rules, seeds, rows)


def lineup_of(rules: Rules, strategies: Sequence[Strategy], check: bool) -> jobs.Lineup:
    table = rules.empty_table._position.with_registers({m.CHECKING: int(check)})
    return jobs.Lineup(table, [_seat(strategy, rules) for strategy in strategies])


def is_worth_building(rules: Rules, random_games: int) -> bool:
    """Whether to build machine code for so many games between random players, or leave them to the Python engine."""
    compiled = rules._settled.compiled
    # The build of a game that is in the cache will serve later runs too, which then take no time.
    is_a_small_outlay = compiled.key and len(compiled.core.functions) <= _FUNCTIONS_BUILT_QUICKLY
    return random_games > (_VERY_FEW_GAMES if is_a_small_outlay else _FEW_GAMES)


def prepare_batch(rules: Rules, strategies: Sequence[Strategy], *, engine: str | None, check: bool) -> None:
    """Builds the machine code now, which may take seconds, and not in the first `play_batch`."""
    lineup_of(rules, strategies, check).machine(chosen_engine(engine))


class _Outcomes(dict[bytes, tuple[Any, ...]]):
    """For a row, all the fields of its record but the seed."""

    def __init__(self, rules: Rules) -> None:
        self._endings = ["", *rules.program.enums["Ending"].members]
        self._metrics = rules.program.metrics
        self._seats = rules.seats
        self._unpack = struct.Struct(f"{jobs.row_width(rules._settled)}q").unpack

    def __missing__(self, row: bytes) -> tuple[Any, ...]:
        status, ending, decisions, *numbers = self._unpack(row)
        payoffs = tuple(numbers[: self._seats])
        values = map(metric_value, self._metrics.values(), numbers[self._seats :])
        metrics = Frozen(zip(self._metrics, values, strict=True))
        if status < m.OVER:
            self[row] = ("", decisions, (0,) * self._seats, metrics, False, None)
        else:
            self[row] = (self._endings[ending], decisions, payoffs, metrics, status == m.OVER, None)
        return self[row]
