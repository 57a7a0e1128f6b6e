"""What is kept of a game once it has been played."""

import operator
import struct
from collections.abc import Mapping, Sequence
from itertools import repeat
from typing import Any, NamedTuple

from rulebender.dsl.recursion_limit import building_trees
from rulebender.interpreter.game import Game
from rulebender.interpreter.history.state import Frozen, Result
from rulebender.interpreter.rules import Rules
from rulebender.interpreter.runtime import memory_map as m


class Record(NamedTuple):
    """A game that the rules called off, that reached the limit on decisions, or that failed, is not `finished`.

    The last two have the ending "" and payoffs of 0. `error` is a failed game's located message.
    """

    seed: int
    ending: str
    decisions: int
    payoffs: tuple[int, ...]
    metrics: Mapping[str, int] = Frozen()
    finished: bool = True
    error: str | None = None

    @property
    def winners(self) -> tuple[int, ...]:
        return Result(self.ending, self.payoffs, self.finished).winners


def record_of(game: Game, seed: int) -> Record:
    result = game.result or Result("", (0,) * game.rules.seats, finished=False)
    return Record(seed, result.ending, game.decisions, result.payoffs, game.metrics, result.finished)


def row_width(rules: Rules) -> int:
    return m.ROW_HEADER + rules.seats + len(rules.program.metrics)


def records_of(rules: Rules, seeds: Sequence[int], rows: bytes) -> list[Record]:
    """A small game is played in less time than one call of Python takes, so rows that are alike are read just once."""
    split = map(operator.itemgetter(0), struct.iter_unpack(f"{8 * row_width(rules)}s", rows))
    fields = map(operator.add, zip(seeds), map(_Outcomes(rules).__getitem__, split))
    with building_trees():  # or the cycle collector would take longer than the games did
        return list(map(tuple.__new__, repeat(Record), fields))


class _Outcomes(dict[bytes, tuple[Any, ...]]):
    """For a row, all the fields of its record but the seed."""

    def __init__(self, rules: Rules) -> None:
        self._endings, self._metrics = ["", *rules.program.enums["Ending"].members], list(rules.program.metrics)
        self._seats, self._unpack = rules.seats, struct.Struct(f"{row_width(rules)}q").unpack

    def __missing__(self, row: bytes) -> tuple[Any, ...]:
        status, ending, decisions, *numbers = self._unpack(row)
        ended, seats = status >= m.OVER, self._seats
        self[row] = outcome = (
            self._endings[ending] if ended else "",
            decisions,
            tuple(numbers[:seats]) if ended else (0,) * seats,
            Frozen(zip(self._metrics, numbers[seats:], strict=True)),
            status == m.OVER,
            None,
        )
        return outcome
