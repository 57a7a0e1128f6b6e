"""Between the editor's places and the checker's.

The checker counts characters of composed (NFC) text with no byte-order mark. An editor counts UTF-16 units, or whatever
it agreed on, in the text as it was typed.
"""

import re
import unicodedata

from attrs import frozen
from lsprotocol import types
from pygls.workspace import PositionCodec

from rulebender.dsl.source import Span


@frozen
class Page:
    """A file's lines as the editor has them."""

    lines: list[str]
    codec: PositionCodec

    @classmethod
    def of(cls, text: str, codec: PositionCodec) -> "Page":
        return cls(re.split(r"\r\n|\r|\n", text), codec)

    def before(self, position: types.Position) -> str:
        """The checker's text up to a position, whose length is thus the position's offset."""
        line = self._line(position.line)
        units = 0
        column = 0
        while column < len(line) and units < position.character:
            units += self.codec.client_num_units(line[column])
            column += 1
        return _composed("\n".join([*self.lines[: position.line], line[:column]]))

    def range(self, span: Span) -> types.Range:
        """A spreadsheet's cell has no place in its file but its row."""
        if span.source.cell:
            return types.Range(types.Position(span.line - 1, 0), types.Position(span.line, 0))
        start = self._position(*span.source.locate(span.start))
        end = self._position(*span.source.locate(span.end))
        return types.Range(start, end)

    def whole(self) -> types.Range:
        end = types.Position(len(self.lines) - 1, self.codec.client_num_units(self.lines[-1]))
        return types.Range(types.Position(0, 0), end)

    def _position(self, number: int, column: int) -> types.Position:
        """`number` and `column` count from 1."""
        line = self._line(number - 1)
        typed = column - 1  # how many characters come before it, as the editor has them
        if _composed(line) != line:
            while typed < len(line) and len(_composed(line[: typed + 1])) < column:
                typed += 1
        return types.Position(number - 1, self.codec.client_num_units(line[:typed]))

    def _line(self, index: int) -> str:
        return self.lines[index] if index < len(self.lines) else ""


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text.removeprefix("\ufeff"))
