"""What is kept of a game once it has been played."""

from collections.abc import Mapping
from typing import NamedTuple

from rulebender.interpreter.game import Game
from rulebender.interpreter.history.state import Frozen, Result


class Record(NamedTuple):
    """A game that the rules called off, that reached the limit on decisions, or that failed, is not `finished`.

    The last two have the ending "" and payoffs of 0. `error` is a failed game's located message.
    """

    seed: int
    ending: str
    decisions: int
    payoffs: tuple[int, ...]
    metrics: Mapping[str, int | str] = Frozen()
    finished: bool = True
    error: str | None = None

    @property
    def winners(self) -> tuple[int, ...]:
        return Result(self.ending, self.payoffs, self.finished).winners


def record_of(game: Game, seed: int) -> Record:
    result = game.result or Result("", (0,) * game.rules.seats, finished=False)
    return Record(seed, result.ending, game.decisions, result.payoffs, game.metrics, result.finished)
