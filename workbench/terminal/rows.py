"""Two columns of text: a label, and words that wrap beside it."""

from collections.abc import Iterator, Sequence

from attrs import frozen
from rich.console import Console, ConsoleOptions
from rich.text import Text


@frozen
class Row:
    label: Text
    words: Text


@frozen
class Rows:
    """A label too long for the `margin` has its line to itself."""

    rows: Sequence[Row]
    margin: int

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Text]:
        margin = min(self.margin, options.max_width // 2)
        for row in self.rows:
            label = row.label
            if label and (not row.words or label.cell_len >= margin):
                yield label
                label = Text()
            if not row.words:
                continue
            for line in row.words.wrap(console, options.max_width - margin):
                line.rstrip()
                yield Text.assemble(label, " " * (margin - label.cell_len), line)
                label = Text()
