"""A rich console on which users' text stays text."""

from collections.abc import Iterable
from typing import IO, Any

from rich.console import Console, ConsoleOptions, RenderableType
from rich.segment import Segment
from rich.text import Text

from rulebender.dsl.source import printable

_WIDEST_GAME = 100


class SafeConsole(Console):
    def __init__(self, *, stderr: bool = False, file: IO[str] | None = None, width: int | None = None) -> None:
        super().__init__(stderr=stderr, file=file, width=width, markup=False, emoji=False, highlight=False)

    def render(self, renderable: RenderableType, options: ConsoleOptions | None = None) -> Iterable[Segment]:
        for segment in super().render(renderable, options):
            yield segment if segment.control else Segment(self.spell(segment.text), segment.style)

    def render_str(self, text: str, **options: Any) -> Text:
        # Replaced before it is measured, so that columns stay straight.
        return super().render_str(self.spell(text), **options)

    def spell(self, text: str) -> str:
        """The text as this terminal can safely show it, character for character."""
        return printable(text).encode(self.encoding, "replace").decode(self.encoding)


def game_console() -> SafeConsole:
    """A game's lines are kept short enough to read, however wide the window."""
    console = SafeConsole()
    console.width = min(console.width, _WIDEST_GAME)
    return console
