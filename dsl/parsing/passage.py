"""The piece of a file that is being parsed, and the errors that stop its parsing."""

from contextvars import ContextVar

from attrs import define, field
from lark import Token

from rulebender.dsl.diagnostics import Diagnostic
from rulebender.dsl.source import Source, Span


@define
class Passage:
    """The `text` that Lark is given. It stands at `offset` in the source, though some of its lines may be blanked.

    `rule` is the one of the grammar's that it must match. `open_brackets` are those that the parser has passed and not
    yet seen closed.
    """

    source: Source
    offset: int
    text: str
    rule: str
    open_brackets: list[Token] = field(factory=list)

    def between(self, start: int, end: int) -> Span:
        """The place in the source of a part of the text. The text has a line end added on each side."""
        size = len(self.source.text)
        first = min(size, max(0, self.offset + start))
        last = min(size, max(0, self.offset + end))
        return Span(self.source, first, last)

    def span(self, token: Token) -> Span:
        return self.between(token.start_pos or 0, token.end_pos or 0)

    def character(self, position: int) -> Span:
        return self.between(position, position + 1)

    def after(self, token: Token) -> Span:
        """The character that follows a token."""
        return self.character(token.end_pos or 0)


# One Lark parser serves every thread, and its callbacks have no argument that could carry the passage.
current_passage: ContextVar[Passage] = ContextVar("current_passage")


class Malformed(Exception):
    """A syntax error. The parser can try the declaration again without the line that has it."""

    def __init__(self, span: Span, message: str, hint: str = "") -> None:
        super().__init__(message)
        self.span = span
        self.diagnostic = Diagnostic(span, message, hint)


class Misplaced(Malformed):
    """Bad indentation or brackets, after which nothing more in the declaration can be trusted."""
