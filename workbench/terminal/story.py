"""The log, as it is printed. `play` and `replay` both tell it through here, so they tell the same story."""

from collections.abc import Sequence
from typing import Any

from rich.console import Console
from rich.text import Text

from rulebender.interpreter.history import events as e
from rulebender.interpreter.history.narration import Line, Narrator
from rulebender.interpreter.history.views import Witness

_STYLES = {"phase": "bold", "end": "bold reverse", "hook": "italic", "choice": "dim", "change": "dim"}


class Story:
    """One seat's log, or with no seat the referee's. `heard` are the events as that reader witnessed them."""

    def __init__(self, seat: int | None = None, *, trace: bool = False) -> None:
        self.witness = None if seat is None else Witness(seat)
        self.narrator, self.trace = Narrator(trace=trace), trace
        self.heard: list[e.Event] = []
        self._followed = 0
        self._told: list[Line] = []

    def follow(self, events: Sequence[e.Event]) -> "Story":
        """Catch up with all the events of a game so far."""
        for event in events[self._followed :]:
            for seen in self.witness.see(event) if self.witness else [event]:
                self.heard.append(seen)
                self.narrator.hear(seen)
        self._followed = len(events)
        return self

    def news(self, *, more_to_come: bool = False) -> list[Line]:
        """The lines not yet told. The narrator may still add to its last line, which then counts as new again."""
        lines = self.narrator.lines[: -1 if more_to_come else None]
        if self._told and lines[len(self._told) - 1 : len(self._told)] != self._told[-1:]:
            self._told.pop()
        fresh = lines[len(self._told) :]
        self._told += fresh
        return fresh

    def skip(self, but: int = 0) -> None:
        """Count the lines so far as told, but for the last few."""
        self._told = self.narrator.lines[: max(0, len(self.narrator.lines) - but)]

    def tell(self, console: Console, lines: Sequence[Line]) -> None:
        for line in lines:
            text = Text("\n" * (line.style in ("phase", "end") and not line.depth) + "  " * min(line.depth, 8))
            text.append(line.text, _STYLES.get(line.style, ""))
            if self.trace and (cause := self.cause(line)):
                text.append(f"  [{cause}]", "dim")
            if console.is_terminal and text.cell_len > console.width and not self.trace:
                margin = " " * (2 * min(line.depth, 8) + 2)
                text = Text(f"\n{margin}").join(text.wrap(console, max(20, console.width - len(margin))))
            console.print(text, soft_wrap=True)

    def cause(self, line: Line) -> str:
        """The script line behind a line of the log, and the card and effects under way within the phase."""
        cause = self.heard[line.event].cause
        steps = []
        for frame in cause.chain() if cause else ():
            if frame.heading or frame.role == "game":
                break
            steps += [f"{frame.source.name}: {frame.name}" if frame.source else frame.name] * bool(frame.name)
        place = f"{cause.file}:{cause.line}" if cause and cause.file else ""
        return ", ".join(filter(None, [place, " < ".join(steps)]))

    def as_json(self) -> list[dict[str, Any]]:
        return [
            {"text": line.text, "style": line.style, "depth": line.depth, "cause": self.cause(line) or None}
            for line in self.narrator.lines
        ]
