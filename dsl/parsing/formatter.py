"""One layout for every script.

Only white space changes: indentation, the gaps between words, and blank lines. Where a line breaks is left to its
author. The result is parsed again and compared with the original, so formatting cannot change what a script means.
"""

import re
from collections.abc import Iterator
from itertools import takewhile

import attrs
from attrs import define, field

from rulebender.dsl.diagnostics import RulesError
from rulebender.dsl.parsing import syntax as s
from rulebender.dsl.parsing.parser import parse
from rulebender.dsl.source import Source

_INDENT = "    "
_TOKEN = re.compile(r'"(?:[^"\\\n]|\\.)*"|#.*|[0-9]+|\w+|\.\.|[-+<>=!]=|[^ \t\u00a0]')


@define
class _Line:
    """`width` is its indentation as written, and `level` as it will be. A comment's `column` is 0 unless aligned."""

    width: int
    code: str = ""
    comment: str = ""
    column: int = 0
    level: int = 0
    continued: bool = False
    after_blank: bool = False

    def __str__(self) -> str:
        text = _INDENT * self.level + self.code
        return f"{text}  ".ljust(self.column) + self.comment if self.code and self.comment else text + self.comment


def format_script(source: Source) -> str:
    """The script's text, laid out. Raises `RulesError` if it has syntax errors."""
    script = parse(source)
    if script.errors:
        raise RulesError(script.errors)
    names = {node.span.start for node in _walk(script.declarations) if isinstance(node, s.Name)}
    lines = _Reader(names).read(source.text)
    text = "".join(f"{line}\n" for line in _with_blanks(lines))
    if text != source.text:
        again = parse(attrs.evolve(source, text=text))
        if again.errors or list(_meaning(again.declarations)) != list(_meaning(script.declarations)):
            raise RulesError(f"`{source.path}` is left as it is, because laying it out would change its meaning")
    return text


@define
class _Reader:
    """`names` are the offsets of the words that are names, since any keyword can be one too.

    `widths` are the indentations of the open blocks, and `brackets` the levels of the lines with an open bracket.
    """

    names: set[int]
    widths: list[int] = field(factory=lambda: [0])
    brackets: list[int] = field(factory=list)
    after_value: bool = False

    def read(self, text: str) -> list[_Line]:
        lines: list[_Line] = []
        comments: list[_Line] = []
        blank = False
        for match in re.finditer(r"(?m)^([ \t]*).*", text):
            tokens = list(_TOKEN.finditer(text, *match.span()))
            if not tokens:
                blank = True
                continue
            line = _Line(len(match[1].expandtabs(4)), continued=bool(self.brackets), after_blank=blank)
            lines.append(line)
            blank = False
            if tokens[-1][0].startswith("#"):
                comment = tokens.pop()
                line.comment = comment[0].rstrip()
                before = text[match.start() : comment.start()].expandtabs(4)
                line.column = len(before) if before.endswith("   ") else 0
            if not tokens:
                line.level = self.brackets[-1] + 1 if self.brackets else self._block_around(line.width)
                comments.append(line)
                continue
            line.level = self._level(line, tokens[0][0])
            line.code = "".join(self._spaced(tokens, line.level))
            # A comment belongs to the code below it, unless it was written as the end of a deeper block.
            for above in comments:
                above.level = max(above.level, line.level)
            comments.clear()
            if line.continued and line.code.endswith(":") and line.code[0] not in ")]":
                # A heading that runs over several lines must stand apart from its block.
                for part in takewhile(lambda part: part.continued, reversed(lines)):
                    part.level += 1
        return lines

    def _block_around(self, width: int) -> int:
        return sum(open_width <= width for open_width in self.widths) - 1

    def _level(self, line: _Line, first: str) -> int:
        if self.brackets:
            return self.brackets[-1] + (first not in (")", "]"))
        self.after_value = False
        self.widths = [*(width for width in self.widths if width < line.width), line.width]
        return len(self.widths) - 1

    def _spaced(self, tokens: list[re.Match[str]], level: int) -> Iterator[str]:
        attached = True
        for token in tokens:
            word, opens = token[0], token[0] in ("(", "[")
            if not (attached or word in (")", "]", ",", ":", ".", "..") or (opens and self.after_value)):
                yield " "
            yield word
            attached = opens or word in (".", "..") or (word == "-" and not self.after_value)
            self.after_value = token.start() in self.names or word[0] in '")]0123456789'
            if opens:
                self.brackets.append(level)
            elif word in (")", "]"):
                self.brackets.pop()


def _with_blanks(lines: list[_Line]) -> Iterator[_Line | str]:
    """At most one blank line in a row, none at the start of a block, and one after each top-level block."""
    for above, line in zip([None, *lines], lines, strict=False):
        if above and not above.code.endswith(":"):
            ends_block = line.level == 0 < above.level and not line.continued and not above.continued
            if line.after_blank or ends_block:
                yield ""
        yield line


def _parts(node: s.Node) -> Iterator[object]:
    return (getattr(node, attribute.name) for attribute in attrs.fields(type(node)) if attribute.name != "span")


def _walk(start: object) -> Iterator[object]:
    """Every node, tuple and plain value, in order. A long chain of operators is too deep for recursion."""
    waiting = [start]
    while waiting:
        yield (item := waiting.pop())
        if isinstance(item, s.Node | tuple):
            waiting += reversed(list(_parts(item) if isinstance(item, s.Node) else item))


def _meaning(declarations: s.Block) -> Iterator[object]:
    for item in _walk(declarations):
        yield type(item) if isinstance(item, s.Node) else (len(item),) if isinstance(item, tuple) else item
