"""Runs one routine of a script on a table, as the lines of a `test` do.

The routine must be a value, or among the `extra` routines that its program was compiled with. It may ask a player
something, and then it has no result until the last answer has been given.
"""

from collections.abc import Iterable
from itertools import islice

from attrs import frozen

from rulebender.dsl.program import Invariant, ListOf, Routine, Type
from rulebender.interpreter.core_language import Array
from rulebender.interpreter.decoding.event_decoder import Whereabouts
from rulebender.interpreter.decoding.journal import Journal
from rulebender.interpreter.decoding.raw_events import of_sorts
from rulebender.interpreter.decoding.reader import items_at
from rulebender.interpreter.execution.position import PLAY, Argument
from rulebender.interpreter.execution.values import value_of
from rulebender.interpreter.game import Game
from rulebender.interpreter.history.events import Event
from rulebender.interpreter.history.state import Value
from rulebender.interpreter.history.words import Words
from rulebender.interpreter.lowering.functions.routines import checking_only
from rulebender.interpreter.lowering.symbols import Entry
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
    def number(self) -> int:
        return self._result

    @property
    def seat(self) -> int | None:
        """Of a result that is a player."""
        return self.game._position.table[self._result + m.SEAT] if self._result else None

    def value(self, type_: Type) -> Value | tuple[Value, ...]:
        return value_of(self._result, type_, self.game._position)

    def kept(self, type_: Type) -> Kept:
        if isinstance(type_, ListOf):
            return Kept(self._items())
        return Kept(self._result)

    def kept_items(self) -> list[Kept]:
        """Of a result that is a list."""
        return [Kept(item) for item in self._items()]

    def kept_in_turn(self, types: Iterable[Type]) -> list[Kept]:
        """Of a result that is a list of values of these types, in which a list is its length and then its items."""
        words = iter(self._items())
        kept = []
        for type_ in types:
            word = next(words)
            kept.append(Kept(list(islice(words, word)) if isinstance(type_, ListOf) else word))
        return kept

    @property
    def last_said(self) -> Words:
        """Of a routine that ends with a `log`."""
        position = self.game._position
        _said, *words = of_sorts(position.journal.raw, {m.SAID})[-1]
        return position.settled.reader.words(iter(words))

    def _items(self) -> list[int]:
        return items_at(self.game._position.memory[Array.LISTS], self._result)


def run_routine(game: Game, routine: Routine, *arguments: Kept) -> Run:
    """Raises `GameError`. A game that was waiting for an answer goes on waiting, unless the routine asks too."""
    ran = game._call(routine, *(argument._argument for argument in arguments))
    # By identity, since in a loop the game may be waiting in an earlier run of this very routine.
    interrupted = ran.position.waiting_in is not game._position.waiting_in
    return Run(game._at(ran.position), interrupted, ran.result)


def run_game(table: Game) -> Run:
    """Starts the game itself on this table, with its invariants checked, unless `check_only` has singled one out."""
    checking = table if table.checks_invariants else table._with_registers({m.CHECKING: 1})
    ran = checking._run(PLAY.name)
    interrupted = ran.position.waiting_in != table._position.waiting_in
    return Run(table._at(ran.position), interrupted, ran.result)


def check_only(game: Game, invariant: Invariant) -> Game:
    """The game with just this invariant checked from here on. Raises `GameError` if a plain one is broken already."""
    checking = game._with_registers({m.CHECKING: checking_only(game.rules.program, invariant)})
    return game._at(checking._run(Entry.CHECK_INVARIANTS.value).position)


def answer_routine(game: Game, index: int | None) -> Run:
    """Goes on with the routine that is waiting. With no `index`, the answer is taken at random."""
    ran = game._resume(m.AT_RANDOM if index is None else index)
    after = game._at(ran.position)
    return Run(after, bool(after.decision or after.result), ran.result)


class EventReader:
    """Follows a game as it goes on. Unlike `Game.events`, it takes no longer as the game grows."""

    def __init__(self) -> None:
        self._last: Journal | None = None
        self._whereabouts = Whereabouts()

    def new_in(self, game: Game) -> list[Event]:
        """The events since it was last asked, which must have been about this game or an earlier state of it."""
        unread = []
        stretch: Journal | None = game._position.journal
        while stretch and stretch is not self._last:
            unread.append(stretch)
            stretch = stretch.parent
        assert stretch is self._last
        events: list[Event] = []
        for stretch in reversed(unread):
            decoded = stretch._decode(game._position.settled.reader, self._whereabouts)
            events += decoded.events
            self._whereabouts = decoded.whereabouts
            self._last = stretch
        return events
