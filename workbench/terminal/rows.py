"""Two columns of text: a label, and words that wrap beside it."""

from collections.abc import Iterator, Sequence

from attrs import frozen
from rich.console import Console, ConsoleOptions
from rich.text import Text


@frozen
class Rows:
    """A label too long for the `margin` has its line to itself."""

    rows: Sequence[tuple[Text, Text]]
    margin: int

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Text]:
        margin = min(self.margin, options.max_width // 2)
        for label, words in self.rows:
            if not words or label.cell_len >= margin:
                yield from [label] * bool(label)
                label = Text()
            for line in words.wrap(console, options.max_width - margin) if words else ():
                line.rstrip()
                yield Text.assemble(label, " " * (margin - label.cell_len), line)
                label = Text()
