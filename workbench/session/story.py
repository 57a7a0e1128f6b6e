"""The log of a game, as one seat reads it. Each event is narrated once, however often the log is asked for."""

from collections.abc import Sequence

from attrs import frozen

from rulebender.interpreter.game import Game
from rulebender.interpreter.history import events as e
from rulebender.interpreter.history.narration import UNSETTLED_LINES, Line, Narrator
from rulebender.interpreter.history.state import State
from rulebender.interpreter.history.views import Witness
from rulebender.interpreter.timeline import Timeline


@frozen
class _Mark:
    """How the log stood at one position. Its last lines are kept apart, as a later event may rewrite those."""

    game: Game
    settled_lines: int
    last_lines: list[Line]
    heard: int


@frozen
class Log:
    """A log at one position, with the events behind it as its reader witnessed them. `Line.event` is an index of those.

    For each event, `origins` has the index of the referee's event, and `faces` the face of the thing that it moves, if
    the reader knows that. `lengths` has the number of lines at each position so far.
    """

    lines: list[Line]
    events: list[e.Event]
    origins: list[int]
    faces: list[int | None]
    lengths: list[int]


class Story:
    """With no seat, it is the referee's. On one story, either follow or use `log_at`, not both."""

    def __init__(self, seat: int | None = None, *, trace: bool = False) -> None:
        self.seat = seat
        self.trace = trace
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._witness = None if self.seat is None else Witness(self.seat)
        self._narrator = Narrator(trace=self.trace)
        self._followed = 0
        self._heard: list[e.Event] = []
        self._origins: list[int] = []
        self._faces: list[int | None] = []
        self._marks: list[_Mark] = []

    @property
    def lines(self) -> list[Line]:
        return self._narrator.lines

    def state(self) -> State:
        """The table as the reader knows it."""
        return self._narrator.table.state()

    def follow(self, events: Sequence[e.Event]) -> None:
        """Catches up with all the events of a game so far."""
        self._hear(events[self._followed :])

    def follow_game(self, game: Game) -> None:
        """The same, at the cost of only the new events."""
        self._hear(game.events_from(self._followed))

    def _hear(self, news: Sequence[e.Event]) -> None:
        for index, true_event in enumerate(news, self._followed):
            witnessed = self._witness.see(true_event) if self._witness else [true_event]
            for event in witnessed:
                self._narrator.hear(event)
                self._heard.append(event)
                self._origins.append(index)
                self._faces.append(self._face_moved_by(event))
        self._followed += len(news)

    def _face_moved_by(self, event: e.Event) -> int | None:
        face = self._narrator.table.things[event.thing].face if isinstance(event, e.Moved) else None
        return face.number if face else None

    def log_at(self, timeline: Timeline, position: int) -> Log:
        """The log as it stood at a position. The timeline may have branched since the last call."""
        if not self._lies_on(timeline):
            self._start_afresh()
        for game in timeline.games[len(self._marks) : position + 1]:
            self.follow_game(game)
            settled = max(0, len(self.lines) - UNSETTLED_LINES)
            self._marks.append(_Mark(game, settled, self.lines[settled:], len(self._heard)))
        mark = self._marks[position]
        return Log(
            lines=self.lines[: mark.settled_lines] + mark.last_lines,
            events=self._heard[: mark.heard],
            origins=self._origins[: mark.heard],
            faces=self._faces[: mark.heard],
            lengths=[each.settled_lines + len(each.last_lines) for each in self._marks[: position + 1]],
        )

    def _lies_on(self, timeline: Timeline) -> bool:
        if not self._marks:
            return True
        position = len(self._marks) - 1
        return position <= timeline.end and timeline.games[position] is self._marks[position].game

    def cause(self, line: Line) -> e.Cause | None:
        """As far as the reader may know it."""
        return self._heard[line.event].cause
