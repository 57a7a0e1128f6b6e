"""What has been read of a game: its events, its state, and each seat's log and view.

A game starts from the readings of the one that it came from, and so reads only what has changed. A reading is never
altered once it is kept, so any number of games can go on from one.
"""

from __future__ import annotations

from attrs import frozen

from rulebender.interpreter.core_language import Array
from rulebender.interpreter.decoding.journal import Journal
from rulebender.interpreter.decoding.reader import Reader, TableReading
from rulebender.interpreter.engines.python_engine import Memory
from rulebender.interpreter.history import events as e
from rulebender.interpreter.history.state import Frozen, State
from rulebender.interpreter.history.views import Witness, view_of


@frozen
class _Log:
    """`followed` is how many of the true events the witness has seen."""

    witness: Witness
    followed: int
    events: tuple[e.Event, ...]


class Readings:
    """Those of one game. Each part is None or missing until this game or an earlier one has been asked for it."""

    __slots__ = ("_before", "_events", "_logs", "_table", "_views")

    def __init__(self, before: Readings | None = None) -> None:
        # The game before is looked at as late as can be, since it may be read after this one is made.
        self._before = before
        self._events: tuple[e.Event, ...] = ()
        self._table: TableReading | None = None
        self._logs: Frozen[int, _Log] = _NO_LOGS
        self._views: Frozen[int, tuple[State, State]] = _NO_VIEWS

    def next(self) -> Readings:
        """For the game after an answer."""
        self._inherit()
        return Readings(self)

    def _inherit(self) -> None:
        """After this, it keeps no earlier readings alive that it has no use for."""
        before = self._before
        if before:
            self._events = before._events
            self._table = before._table
            self._logs = before._logs
            self._views = before._views
            self._before = None

    def events(self, journal: Journal, reader: Reader) -> tuple[e.Event, ...]:
        self._inherit()
        events = self._events
        self._events = events = events + tuple(journal.events_from(reader, len(events)))
        return events

    def log(self, journal: Journal, reader: Reader, seat: int) -> tuple[e.Event, ...]:
        self._inherit()
        log = self._logs.get(seat) or _Log(Witness(seat), 0, ())
        if news := journal.events_from(reader, log.followed):
            witness = log.witness.copy()
            witnessed = tuple([seen for event in news for seen in witness.see(event)])
            log = _Log(witness, log.followed + len(news), log.events + witnessed)
            self._logs = Frozen({**self._logs, seat: log})
        return log.events

    def state(self, memory: Memory, reader: Reader) -> State:
        self._inherit()
        self._table = table = reader.read_table(memory[Array.TABLE], self._table)
        return reader.state(memory, table)

    def view(self, state: State, seat: int) -> State:
        self._inherit()
        earlier = self._views.get(seat)
        if earlier and earlier[0] is state:
            return earlier[1]
        view = view_of(state, seat, earlier)
        self._views = Frozen({**self._views, seat: (state, view)})
        return view


_NO_LOGS: Frozen[int, _Log] = Frozen()
_NO_VIEWS: Frozen[int, tuple[State, State]] = Frozen()
