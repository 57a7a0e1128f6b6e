"""From text to syntax nodes, with every syntax error of the file.

A file is cut at each line that starts in the margin, and the pieces are parsed one by one. Within a piece, a line with
an error is blanked out, with the block under it, and the piece is parsed again. So one mistake never hides another.
"""

import hashlib
import re
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import lark
from attrs import frozen
from lark import Token
from lark.exceptions import UnexpectedCharacters, UnexpectedToken
from lark.lark import PostLex
from platformdirs import user_cache_path

from rulebender.dsl import limits
from rulebender.dsl.diagnostics import Diagnostic, did_you_mean, either
from rulebender.dsl.parsing import syntax
from rulebender.dsl.parsing.node_builder import RULES, Malformed, gather
from rulebender.dsl.source import Source, Span, printable

GRAMMAR = Path(__file__).resolve().parents[2] / "grammar.lark"
_RETRIES = 20


@frozen
class Script:
    """`lost` has the words of declarations that could not be parsed: the checker does not call those unknown."""

    declarations: tuple[syntax.Node, ...]
    errors: tuple[Diagnostic, ...]
    lost: frozenset[str]


@lru_cache(maxsize=128)
def parse(source: Source, tests: bool = True) -> Script:
    """Parse a script. Without `tests`, its test blocks are skipped unread."""
    declarations: list[syntax.Node] = []
    errors: list[Diagnostic] = []
    lost: set[str] = set()
    for start, end in _pieces(source.text):
        if len(errors) > limits.ERRORS:
            break
        if tests or not source.text.startswith(("test ", "replace test "), start):
            nodes = _recovering(source, start, end, "script", errors)
            if nodes is None:
                heading = source.text[start:end].partition("\n")[0]
                lost.update(re.findall(r"\w+", heading), re.findall(r'"([^"]*)"', heading))
            declarations += nodes or ()
    return Script(tuple(declarations), tuple(errors), frozenset(lost))


def parse_members(source: Source) -> Script:
    """Parse the inside of a card, written from the margin."""
    errors: list[Diagnostic] = []
    return Script(_recovering(source, 0, len(source.text), "members", errors) or (), tuple(errors), frozenset())


def parse_expression(source: Source) -> Script:
    try:
        return Script((_run(source, 0, source.text, "hole"),), (), frozenset())
    except Malformed as error:
        return Script((), (Diagnostic(error.span, error.message, error.hint),), frozenset())


def _pieces(text: str) -> Iterator[tuple[int, int]]:
    starts = [0]
    depth = 0
    for match in re.finditer(r'"(?:[^"\\\n]|\\.)*"|#[^\n]*|[()\[\]]|\n(?=[^\s#)\]])', text):
        if match[0] == "\n" and (depth <= 0 or _DECLARATION.match(text, match.end())):
            starts.append(match.end())
            depth = 0
        depth += (match[0] in "([") - (match[0] in ")]")
    return zip(starts, [*starts[1:], len(text)], strict=True)


_DECLARATION = re.compile(r'(effect|phase|value|kind|test|invariant|param|zone|var|metric) |[A-Z]\w* "')


def _recovering(source: Source, start: int, end: int, rule: str, errors: list[Diagnostic]) -> syntax.Block | None:
    text = "\n" + source.text[start:end].replace("\0", "\1") + "\n"
    blanked: set[int] = set()
    for _ in range(_RETRIES):
        try:
            nodes: syntax.Block = _run(source, start - 1, text, rule)
        except Malformed as error:
            line = text.rfind("\n", 0, error.span.start - start + 1) + 1
            if line in blanked:
                break
            errors.append(Diagnostic(error.span, error.message, error.hint))
            if line <= 1 or isinstance(error, _Misplaced):
                break
            blanked.add(line)
            text = _blank(text, line)
        else:
            return nodes
    return None


def _blank(text: str, start: int) -> str:
    """The text with the line at `start` made a placeholder, and what belongs to that line made spaces."""
    first, *rest = text[start:].split("\n")
    margin = len(first) - len(first.lstrip())
    lines = [(first[:margin] + "\0").ljust(len(first))]
    for line in rest:
        indent = len(line) - len(line.lstrip())
        if line.strip() and indent <= margin and not (indent == margin and re.match(r"\s*(else\b|[)\]])", line)):
            break
        lines.append(" " * len(line))
    return text[:start] + "\n".join([*lines, *rest[len(lines) - 1 :]])


class _Misplaced(Malformed):
    """Bad indentation or brackets, after which nothing more in the declaration can be trusted."""


class _Reading(threading.local):
    """The text being parsed; Lark's callbacks have no argument to carry it."""

    source: Source
    offset: int
    brackets: list[Token]

    def span(self, token: Token) -> Span:
        return self.between(token.start_pos or 0, token.end_pos or 0)

    def between(self, start: int, end: int) -> Span:
        size = len(self.source.text)
        return Span(self.source, min(size, max(0, self.offset + start)), min(size, max(0, self.offset + end)))

    def leaf(self, token: Token) -> syntax.Node | None:
        if token.type == "NAME" or token.type == "KIND":
            return syntax.Name(self.span(token), token.value)
        if token.type == "NUMBER":
            if len(token) > 18 or int(token) > limits.NUMBER:
                raise Malformed(self.span(token), f"this is over the limit on numbers, {limits.NUMBER:,}")
            return syntax.Number(self.span(token), int(token))
        return _string(self.span(token)) if token.type == "STRING" else None


_reading = _Reading()


def _string(span: Span) -> syntax.String:
    parts: list[str | syntax.Expr] = [""]
    for match in re.finditer(r"\\(.)|(\{)\{|(\})\}|\{([^{}]*)\}|([{}])|([^\\{}]+)", span.text[1:-1]):
        start = span.start + 1 + match.start()
        if match[5]:
            hint = f"write `{match[5] * 2}` for the character itself"
            raise Malformed(Span(span.source, start, start + 1), "this brace has no partner", hint)
        if match[4] is not None:
            parts += [_run(span.source, start + 1, match[4], "hole"), ""]
        else:
            escaped = match[1] and (match[1] if match[1] in '"\\' else match[0])
            parts[-1] = f"{parts[-1]}{printable(escaped or match[2] or match[3] or match[6])}"
    return syntax.String(span, tuple(part for part in parts if part != ""))


class _Callbacks:
    def __getattr__(self, rule: str) -> Callable[[list[Any]], Any]:
        if rule in ("script", "members"):
            return lambda children: tuple(child for child in children if not isinstance(child, Token))
        if rule not in RULES:
            raise AttributeError(rule)
        build = RULES[rule]
        return lambda children: build(gather(children, _reading.leaf, _reading.span))


class _Layout(PostLex):
    """Turns indentation into tokens, and drops line ends within brackets."""

    always_accept = ("_NL", "NAME")

    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
        levels = [0]
        brackets = _reading.brackets
        for token in stream:
            if token.type in ("LPAR", "LSQB"):
                brackets.append(token)
            elif token.type in ("RPAR", "RSQB") and brackets:
                brackets.pop()
            if token.type != "_NL":
                yield token
            elif not brackets:
                yield token
                yield from self._indent(token, levels)

    def _indent(self, token: Token, levels: list[int]) -> Iterator[Token]:
        margin = token.rpartition("\n")[2]
        width = len(margin.expandtabs(4))
        if width > levels[-1]:
            levels.append(width)
            yield Token.new_borrow_pos("_INDENT", margin, token)
        while width < levels[-1]:
            levels.pop()
            yield Token.new_borrow_pos("_DEDENT", margin, token)
        if width != levels[-1]:
            raise _Misplaced(_after(token), "this line's indentation matches no block above it")


def _unclosed(unexpected: Token, text: str) -> Malformed | None:
    """Blames an open bracket for a surprise on a later line, if nothing in the declaration could close it."""
    for bracket in _reading.brackets:
        rest = text[bracket.start_pos :]
        later = unexpected.type == "$END" or unexpected.line != bracket.line
        if later and rest.count(bracket) > rest.count(")" if bracket == "(" else "]"):
            return _Misplaced(_reading.span(bracket), f"this `{bracket}` is never closed")
    return None


def _after(token: Token) -> Span:
    return _reading.between(token.end_pos or 0, (token.end_pos or 0) + 1)


@cache
def _lark() -> lark.Lark:
    grammar = GRAMMAR.read_text(encoding="utf-8")
    tables: str | bool = False
    with suppress(OSError, RuntimeError):
        folder = user_cache_path("rulebender", appauthor=False, ensure_exists=True)
        digest = hashlib.sha256(f"{grammar}{lark.__version__}{sys.version}".encode()).hexdigest()[:16]
        tables = str(folder / f"grammar-{digest}")
    return lark.Lark(
        grammar,
        parser="lalr",
        start=["script", "members", "hole"],
        postlex=_Layout(),
        transformer=_Callbacks(),
        keep_all_tokens=True,
        maybe_placeholders=False,
        cache=tables,
    )


def _run(source: Source, offset: int, text: str, rule: str) -> Any:
    outer = dict(vars(_reading))
    _reading.source, _reading.offset, _reading.brackets = source, offset, []
    try:
        return _lark().parse(text, start=rule)
    except UnexpectedCharacters as error:
        raise _stray(_reading.between(error.pos_in_stream or 0, (error.pos_in_stream or 0) + 1)) from None
    except UnexpectedToken as error:
        raise _unclosed(error.token, text) or _unexpected(error, text) from None
    finally:
        vars(_reading).update(outer)


def _stray(span: Span) -> Malformed:
    if span.text == '"':
        return Malformed(span, "this text has no closing quote")
    hints = {"'\u2018\u2019\u201c\u201d": 'text goes in straight double quotes: "..."', "!": "write `not`"}
    hints |= {"&": "write `and`", "|": "write `or`", "{}": "blocks are indented, after a colon"}
    hint = next((hint for characters, hint in hints.items() if span.text in characters), "")
    shown = f"`{span.text}`" if span.text.isprintable() else f"the character U+{ord(span.text or ' '):04X}"
    return Malformed(span, f"{shown} has no meaning here", hint)


_TOKENS = {"NAME": "a name", "KIND": "a name with a capital", "NUMBER": "a number", "STRING": "text in quotes"}
_TOKENS |= {"_NL": "the end of the line", "$END": "the end", "MOVE": "`move`"}


def _unexpected(error: UnexpectedToken, text: str) -> Malformed:
    token = error.token
    accepted = set(error.accepts or error.expected) - {"BROKEN"}
    if token.type == "_INDENT":
        return _Misplaced(_after(token), "this line is indented, but no block starts above it", "is a `:` missing?")
    if "_INDENT" in accepted:
        colon = len(re.sub(r"(\s*#[^\n]*)*\s*$", "", text[: token.start_pos or 0][-500:]))
        colon += max(0, (token.start_pos or 0) - 500)
        return _Misplaced(_reading.between(colon - 1, colon), "an indented block must follow this colon")
    words = {name: terminal.pattern.value for name in accepted for terminal in _terminal(name)}
    span = _reading.span(token)
    if token.type in ("_NL", "_DEDENT", "$END"):
        found, span = "the line ends too soon", Span(span.source, span.start, span.start + 1)
    else:
        found = f"`{token[:40]}` does not belong here"
    line_start = text.rfind("\n", 0, token.start_pos or 0) + 1
    first = re.match(r"\s*(\w+)", text[line_start:])
    hint = did_you_mean(token, words.values()) if token.type == "NAME" else ""
    if not hint and first and not text[line_start + first.end() : token.start_pos].strip() and token.type != "_NL":
        hint = did_you_mean(first[1], _OPENERS) if first[1] not in _OPENERS else ""
        hint = _BORROWED.get(first[1], hint)
    line = text[line_start : token.end_pos]
    hint = next((advice for habit, advice in _HABITS.items() if re.search(habit, line)), hint)
    if not hint:
        wanted = sorted({_TOKENS.get(name) or f"`{words[name]}`" for name in accepted if name in _TOKENS | words})
        closers = [word for word in ("`:`", "`)`", "`]`", "`to`", "`then`", "`else`", "`from`") if word in wanted]
        many = "a value" if "NUMBER" in accepted else either(closers) or ("the end of the line" * ("_NL" in accepted))
        hint = f"expected {either(wanted) if len(wanted) <= 6 else many or 'a declaration'}"
    return Malformed(span, found, hint)


# What the line so far looks like, when it follows the ways of another language.
_HABITS = {
    r"^\s*(if|else if|while|expect)\b[^:]*[^=!<>]=$": "write `is` or `==` to compare",
    r"\bfor \w+ in [^:\"]* if$": "a query says `where`",
    r"[0-9]\.[0-9]+$": "there are only whole numbers",
    r"^(effect|phase|value) \w+\((\w+: [^,]+, )*\w+[,)]$": "a parameter needs a type, as in `card: Card`",
    r"^(let|[a-z_]+ =)$": "outside a block, write `var`, `param` or `value`",
    r"^\s+\w+: *[0-9\"]\S*$": "a card prints a field with `=`",
}
_BORROWED = {
    **dict.fromkeys(("when", "whenever"), "a hook starts with `before`, `after` or `instead of`"),
    **dict.fromkeys(("def", "function"), "write `effect` or `value`"),
    "elif": "write `else if`",
}
_OPENERS = (
    *("let", "var", "if", "else", "for", "repeat", "while", "move", "shuffle", "show", "create", "destroy", "log"),
    *("end", "return", "until", "before", "after", "instead", "modify", "on", "zone", "ability", "answer", "expect"),
)


def _terminal(name: str) -> list[Any]:
    return [found for found in _lark().terminals if found.name == name and found.pattern.type == "str"]
