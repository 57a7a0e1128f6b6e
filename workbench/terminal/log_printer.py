"""Prints a story as it grows. `play` and `replay` both print through here, so they tell it alike."""

from collections.abc import Sequence
from typing import Any

from rich.console import Console
from rich.text import Text

from rulebender.dsl.program import Role
from rulebender.interpreter.history.narration import Line, Style
from rulebender.workbench.session.story import Story

_LOOKS = {
    Style.PHASE: "bold",
    Style.END: "bold reverse",
    Style.HOOK: "italic",
    Style.CHOICE: "dim",
    Style.CHANGE: "dim",
    Style.SAY: "",
}
_DEEPEST = 8
_NARROWEST = 20


class LogPrinter:
    """Remembers which lines of its story have been printed."""

    def __init__(self, story: Story, console: Console) -> None:
        self.story = story
        self._console = console
        self._told: list[Line] = []

    def news(self) -> list[Line]:
        """The lines not yet told, which from now on count as told."""
        return self._new_among(len(self.story.lines))

    def settled_news(self) -> list[Line]:
        """As `news`, but for the last line, which the next event may still add to."""
        return self._new_among(max(0, len(self.story.lines) - 1))

    def _new_among(self, count: int) -> list[Line]:
        """Among the story's first so many lines."""
        lines = self.story.lines
        last = len(self._told) - 1
        if self._told and lines[last : min(last + 1, count)] != self._told[last:]:
            self._told.pop()  # it has been rewritten, so it is new again
        fresh = lines[len(self._told) : count]
        self._told += fresh
        return fresh

    def skip(self, but: int = 0) -> None:
        """Counts the lines so far as told, but for the last few."""
        lines = self.story.lines
        self._told = lines[: max(0, len(lines) - but)]

    def print(self, lines: Sequence[Line]) -> None:
        for line in lines:
            self._console.print(self._text(line), soft_wrap=True)

    def _text(self, line: Line) -> Text:
        indent = "  " * min(line.depth, _DEEPEST)
        starts_a_paragraph = line.style in (Style.PHASE, Style.END) and not line.depth
        text = Text("\n" if starts_a_paragraph else indent)
        text.append(line.text, _LOOKS[line.style])
        if self.story.trace:
            if cause := _cause_in_words(self.story, line):
                text.append(f"  [{cause}]", "dim")
        elif self._console.is_terminal and text.cell_len > self._console.width:
            margin = f"{indent}  "
            wrapped = text.wrap(self._console, max(_NARROWEST, self._console.width - len(margin)))
            text = Text(f"\n{margin}").join(wrapped)
        return text


def print_title(console: Console, title: str, detail: str) -> None:
    console.print(Text.assemble((title, "bold"), f", {detail}"), soft_wrap=True)


def story_as_json(story: Story) -> list[dict[str, Any]]:
    return [
        {"text": line.text, "style": line.style, "depth": line.depth, "cause": _cause_in_words(story, line) or None}
        for line in story.lines
    ]


def _cause_in_words(story: Story, line: Line) -> str:
    """The script line behind a line of the log, and the card and effects under way within the phase."""
    cause = story.cause(line)
    if not cause:
        return ""
    steps = []
    for link in cause.chain():
        if link.heading or link.role == Role.GAME:
            break
        if link.name:
            steps.append(f"{link.source.name}: {link.name}" if link.source else link.name)
    place = f"{cause.file}:{cause.line}" if cause.file else ""
    return ", ".join(filter(None, [place, " < ".join(steps)]))
