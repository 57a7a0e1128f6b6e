"""One layout for every script.

Only white space changes: indentation, the gaps between words, and blank lines. Where a line breaks is left to its
author. So the formatter works on lines and words, and not on syntax nodes, and a new statement needs nothing here.

The result is parsed again and compared with the original, so formatting cannot change what a script means.
"""

import re
from collections.abc import Iterator

import attrs
from attrs import define, field

from rulebender.dsl.diagnostics import RulesError
from rulebender.dsl.parsing import syntax as s
from rulebender.dsl.parsing.indentation import SPACES, width_of
from rulebender.dsl.parsing.parser import parse
from rulebender.dsl.source import Source

_INDENT = "    "
_LINE = re.compile(rf"^(?P<margin>[{SPACES}]*).*", re.MULTILINE)
_TOKEN = re.compile(rf'"(?:[^"\\\n]|\\.)*"|#.*|[0-9]+|\w+|\.\.|[-+<>=!]=|[^{SPACES}]')
_OPENERS = ("(", "[")
_CLOSERS = (")", "]")
_DOTS = (".", "..")
_NO_SPACE_BEFORE = (*_CLOSERS, *_DOTS, ",", ":")


def format_script(source: Source) -> str:
    """The script's text, laid out. Raises `RulesError` if it has syntax errors."""
    script = parse(source)
    if script.errors:
        raise RulesError(script.errors)
    name_offsets = {node.span.start for node in _walk(script.declarations) if isinstance(node, s.Name)}
    lines = _Reader(source.text, name_offsets).read()
    text = "".join(f"{line}\n" for line in _with_blank_lines(lines))
    if text != source.text:
        again = parse(attrs.evolve(source, text=text))
        if again.errors or _meaning(again.declarations) != _meaning(script.declarations):
            raise RulesError(f"`{source.path}` is left as it is, because laying it out would change its meaning")
    return text


@define
class _Line:
    """A line that is not blank."""

    width: int  # its indentation as it was written
    continued: bool  # whether it starts within brackets
    after_blank: bool
    level: int = 0  # its indentation as it will be, in steps
    code: str = ""
    comment: str = ""
    comment_column: int = 0  # 0 unless its author lined the comment up

    def __str__(self) -> str:
        text = _INDENT * self.level + self.code
        if self.code and self.comment:
            text = f"{text}  ".ljust(self.comment_column)
        return text + self.comment


@define
class _Reader:
    """Goes through a script once, and lays out each line."""

    text: str
    name_offsets: set[int]  # only the parser knows which words are names, since any keyword can be one too

    lines: list[_Line] = field(factory=list)
    block_widths: list[int] = field(factory=lambda: [0])  # of the blocks that are open
    bracket_levels: list[int] = field(factory=list)  # of the lines that have a bracket open
    after_value: bool = False  # tells `a - b` from `-b`, and `f(x)` from `not (x)`

    def read(self) -> list[_Line]:
        comments_above: list[_Line] = []
        after_blank = False
        for match in _LINE.finditer(self.text):
            tokens = list(_TOKEN.finditer(self.text, match.start(), match.end()))
            if not tokens:
                after_blank = True
                continue
            line = _Line(width_of(match["margin"]), continued=bool(self.bracket_levels), after_blank=after_blank)
            self.lines.append(line)
            after_blank = False

            if tokens[-1][0].startswith("#"):
                self._set_comment(line, tokens.pop(), match.start())
            if not tokens:
                line.level = self._level_of_comment(line)
                comments_above.append(line)
                continue

            line.level = self._level_of_code(line, first_word=tokens[0][0])
            line.code = self._spaced(tokens, line.level)
            # A comment belongs to the code below it, unless it was written as the end of a deeper block.
            for comment in comments_above:
                comment.level = max(comment.level, line.level)
            comments_above.clear()
            if line.continued and line.code.endswith(":") and not line.code.startswith(_CLOSERS):
                self._indent_heading()
        return self.lines

    def _set_comment(self, line: _Line, comment: re.Match[str], line_start: int) -> None:
        line.comment = comment[0].rstrip()
        before = self.text[line_start : comment.start()].expandtabs(4)
        is_lined_up = before.endswith("   ")  # more than the usual two spaces
        if is_lined_up:
            line.comment_column = len(before)

    def _level_of_comment(self, line: _Line) -> int:
        if self.bracket_levels:
            return self.bracket_levels[-1] + 1
        blocks_around = [width for width in self.block_widths if width <= line.width]
        return len(blocks_around) - 1

    def _level_of_code(self, line: _Line, first_word: str) -> int:
        if self.bracket_levels and first_word in _CLOSERS:
            return self.bracket_levels[-1]
        if self.bracket_levels:
            return self.bracket_levels[-1] + 1
        self.after_value = False
        blocks_around = [width for width in self.block_widths if width < line.width]
        self.block_widths = [*blocks_around, line.width]
        return len(blocks_around)

    def _indent_heading(self) -> None:
        """A heading that runs over several lines must stand apart from its block."""
        for line in reversed(self.lines):
            if not line.continued:
                break
            line.level += 1

    def _spaced(self, tokens: list[re.Match[str]], level: int) -> str:
        code = ""
        attached = True  # whether the last token takes no space after it
        for token in tokens:
            word = token[0]
            is_call_or_index = word in _OPENERS and self.after_value
            if not attached and not is_call_or_index and word not in _NO_SPACE_BEFORE:
                code += " "
            code += word

            is_minus_sign = word == "-" and not self.after_value
            attached = word in _OPENERS or word in _DOTS or is_minus_sign
            self.after_value = token.start() in self.name_offsets or word[0] in '")]0123456789'
            if word in _OPENERS:
                self.bracket_levels.append(level)
            elif word in _CLOSERS:
                self.bracket_levels.pop()
        return code


def _with_blank_lines(lines: list[_Line]) -> Iterator[str]:
    """At most one blank line in a row, none at the start of a block, and one after each top-level block."""
    above = None
    for line in lines:
        if above and _wants_gap(above, line):
            yield ""
        yield str(line)
        above = line


def _wants_gap(above: _Line, line: _Line) -> bool:
    if above.code.endswith(":"):
        return False
    leaves_block = line.level == 0 and above.level > 0 and not line.continued and not above.continued
    return line.after_blank or leaves_block


def _walk(start: object) -> Iterator[object]:
    """Every node, tuple and plain value, in order, but no span. A long chain of operators is too deep to recurse on."""
    waiting = [start]
    while waiting:
        item = waiting.pop()
        yield item
        if isinstance(item, tuple):
            waiting += reversed(item)
        elif isinstance(item, s.Node):
            names = [attribute.name for attribute in attrs.fields(type(item)) if attribute.name != "span"]
            waiting += (getattr(item, name) for name in reversed(names))


def _meaning(declarations: tuple[s.Node, ...]) -> list[object]:
    """A flat list that is equal for two scripts which differ only in layout."""
    flat: list[object] = []
    for item in _walk(declarations):
        if isinstance(item, s.Node):
            flat.append(type(item))
        elif isinstance(item, tuple):
            flat.append((len(item),))
        else:
            flat.append(item)
    return flat
