"""The log of a timeline, as one seat reads it."""

from rulebender.interpreter.game import Game
from rulebender.interpreter.history.narration import Line, Narrator
from rulebender.interpreter.history.views import Witness
from rulebender.interpreter.timeline import Timeline


class Story:
    """Each event is narrated once, however often the log is asked for. With no seat, it is the referee's."""

    def __init__(self, seat: int | None, *, trace: bool = False) -> None:
        self.seat, self.trace = seat, trace
        self._forget()

    def _forget(self) -> None:
        self._witness = None if self.seat is None else Witness(self.seat)
        self._narrator = Narrator(trace=self.trace)
        self._latest: Game | None = None
        self._heard = 0
        self._origins: list[int] = []
        # For each position, how many lines there were, and the last, which a later event may have rewritten.
        self._marks: list[tuple[int, list[Line]]] = []

    def lines(self, timeline: Timeline, position: int) -> list[Line]:
        told = len(self._marks)
        if told and (told > len(timeline.games) or timeline.games[told - 1] is not self._latest):
            self._forget()
        for game in timeline.games[len(self._marks) : position + 1]:
            self._hear(game)
        count, last = self._marks[position]
        return [*self._narrator.lines[: count - len(last)], *last]

    def origin(self, line: Line) -> int:
        """The index, among the referee's events, of the one that a line tells."""
        return self._origins[line.event]

    def _hear(self, game: Game) -> None:
        events = game.events
        for index in range(self._heard, len(events)):
            for seen in self._witness.see(events[index]) if self._witness else [events[index]]:
                self._narrator.hear(seen)
                self._origins.append(index)
        self._latest, self._heard = game, len(events)
        self._marks.append((len(self._narrator.lines), self._narrator.lines[-1:]))
