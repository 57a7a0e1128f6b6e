"""Runs one routine of a script on a table, as the lines of a `test` do.

The routine must be a value, or among the `extra` routines that its program was compiled with. It may ask a player
something, and then it has no result until the last answer has been given.
"""

from attrs import frozen

from rulebender.dsl.program import ListOf, Routine, Type
from rulebender.interpreter.core_language import Array
from rulebender.interpreter.decoding.reader import items_at
from rulebender.interpreter.execution.position import PLAY, Argument, Ran
from rulebender.interpreter.execution.values import value_of
from rulebender.interpreter.game import Game
from rulebender.interpreter.history.state import Value
from rulebender.interpreter.runtime import memory_map as m


@frozen
class Kept:
    """A routine's result, to pass to another. It goes on naming a thing through shuffles, as an id does not."""

    _argument: Argument


@frozen
class Run:
    """`game` is as the routine left it. If it was `interrupted`, by a question or the game's end, it has no result."""

    game: Game
    interrupted: bool
    _result: int

    @property
    def is_true(self) -> bool:
        return bool(self._result)

    @property
    def seat(self) -> int | None:
        """Of a result that is a player."""
        return self.game._position.table[self._result + m.SEAT] if self._result else None

    def value(self, type_: Type) -> Value | tuple[Value, ...]:
        return value_of(self._result, type_, self.game._position)

    def kept(self, type_: Type) -> Kept:
        if isinstance(type_, ListOf):
            return Kept(items_at(self.game._position.memory[Array.LISTS], self._result))
        return Kept(self._result)


def run_routine(game: Game, routine: Routine, *arguments: Kept) -> Run:
    """Raises `GameError`. A game that was waiting for an answer goes on waiting, unless the routine asks too."""
    return _outcome(game, game._call(routine, *(argument._argument for argument in arguments)))


def run_game(table: Game) -> Run:
    """Starts the game itself on this table, with its invariants checked."""
    checking = table._with_registers({m.CHECKING: 1})
    return _outcome(table, checking._run(PLAY.name))


def answer_routine(game: Game, index: int | None) -> Run:
    """Goes on with the routine that is waiting. With no `index`, the answer is taken at random."""
    ran = game._resume(m.AT_RANDOM if index is None else index)
    after = game._at(ran.position)
    return Run(after, bool(after.decision or after.result), ran.result)


def _outcome(before: Game, ran: Ran) -> Run:
    interrupted = ran.position.waiting_in != before._position.waiting_in
    return Run(before._at(ran.position), interrupted, ran.result)
