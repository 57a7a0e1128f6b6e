"""Turns indentation into tokens, so that the grammar can treat a block like a pair of brackets."""

import re
from collections.abc import Iterable, Iterator

from lark import Token

from rulebender.dsl.parsing.passage import Misplaced, current_passage

# What a line may be indented with. `_NL` in grammar.lark must have the same characters.
SPACES = " \t\u00a0"
LAYOUT = ("_NL", "_INDENT", "_DEDENT")


def width_of(margin: str) -> int:
    """How far a line is indented. A tab goes to the next multiple of four."""
    return len(margin.expandtabs(4))


def with_plain_margins(text: str) -> str:
    """The text with ordinary spaces for the no-break ones that indent its lines, for tools that know only those."""
    return re.sub(f"(?m)^[{SPACES}]+", lambda margin: margin[0].replace("\u00a0", " "), text)


def with_blocks(tokens: Iterable[Token]) -> Iterator[Token]:
    """Adds `_INDENT` and `_DEDENT` to the lexer's tokens, and drops the line ends within brackets."""
    open_widths = [0]
    brackets: list[Token] = []
    for token in tokens:
        follow_brackets(token, brackets)
        if token.type != "_NL":
            yield token
        elif not brackets:
            yield token
            yield from _open_and_close_blocks(token, open_widths)


def follow_brackets(token: Token, open_brackets: list[Token]) -> None:
    if token.type in ("LPAR", "LSQB"):
        open_brackets.append(token)
    elif token.type in ("RPAR", "RSQB") and open_brackets:
        open_brackets.pop()


def _open_and_close_blocks(line_end: Token, open_widths: list[int]) -> Iterator[Token]:
    """A line end's token takes in any blank lines and comments after it, and then the next line's margin."""
    margin = line_end.rpartition("\n")[2]
    width = width_of(margin)
    if width > open_widths[-1]:
        open_widths.append(width)
        yield Token.new_borrow_pos("_INDENT", margin, line_end)
    while width < open_widths[-1]:
        open_widths.pop()
        yield Token.new_borrow_pos("_DEDENT", margin, line_end)
    if width != open_widths[-1]:
        raise Misplaced(current_passage.get().after(line_end), "this line's indentation matches no block above it")
