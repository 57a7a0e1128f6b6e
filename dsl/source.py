"""A file's text, and places in it."""

import codecs
import re
import unicodedata
from bisect import bisect_right
from functools import cached_property

from attrs import field, frozen


@frozen(slots=False, cache_hash=True)
class Source:
    """Text with `\\n` line ends.

    `path` is absolute and `name` is relative to the game's folder. A spreadsheet's cell is a source of its own, and
    every place in it is reported as its `cell`: a row and a column.
    """

    path: str
    name: str
    text: str = field(repr=False)
    cell: tuple[int, int] | None = None

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *(match.end() for match in re.finditer("\n", self.text))]

    def locate(self, offset: int) -> tuple[int, int]:
        """The line and column of an offset, both from 1."""
        line = bisect_right(self._starts, offset)
        return line, offset - self._starts[line - 1] + 1

    def line(self, number: int) -> str:
        start = self._starts[number - 1]
        end = self.text.find("\n", start)
        if end < 0:
            return self.text[start:]
        return self.text[start:end]


@frozen
class Span:
    """A stretch of a source, from one offset up to another."""

    source: Source
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    @property
    def line(self) -> int:
        line, _ = self._position
        return line

    @property
    def column(self) -> int:
        _, column = self._position
        return column

    @property
    def _position(self) -> tuple[int, int]:
        return self.source.cell or self.source.locate(self.start)

    def __str__(self) -> str:
        return f"{self.source.name}:{self.line}"


def decode(content: bytes) -> str:
    """Text in UTF-8 or UTF-16, or else Windows-1252. For text that players will read, use reading/encodings.py."""
    return normalised(content.decode(unicode_encoding(content) or "cp1252", errors="replace"))


def normalised(text: str) -> str:
    """With `\\n` line ends, and each accent joined to its letter."""
    return unicodedata.normalize("NFC", text.replace("\r\n", "\n").replace("\r", "\n"))


def unicode_encoding(content: bytes) -> str | None:
    """Which form of Unicode a file is in, with or without a byte-order mark. None if it is in none."""
    if content.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    # Without a mark, UTF-16 shows by the zero byte in each of its first two letters.
    if len(content) > 3 and content[1] == content[3] == 0:
        return "utf-16-le"
    if len(content) > 3 and content[0] == content[2] == 0:
        return "utf-16-be"
    try:
        content.decode("utf-8")
    except UnicodeDecodeError:
        return None
    return "utf-8-sig"


_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """The text with every character that could steer a terminal replaced, one for one."""
    return _CONTROLS.sub("\ufffd", text)


_QUOTES = str.maketrans("\u2018\u2019\u02bc\u201c\u201d\u2010\u2011\u2013", "'''\"\"---")


def loosely(name: str) -> str:
    """A card's name without what varies when it is typed: letter case, spacing, curly quotes."""
    plain = unicodedata.normalize("NFKC", name).translate(_QUOTES)
    return " ".join(plain.casefold().split())
