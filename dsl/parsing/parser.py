"""From text to syntax nodes, with every syntax error of the file.

Lark's LALR parser is fast, but stops at the first error. An author wants all the errors at once, and an editor needs
the rest of a script while one line is half typed. So a file is cut at each line that starts in the margin, and the
pieces are parsed one by one. Within a piece, a line with an error is blanked out, with the block under it, and the
piece is parsed again. Blanking keeps every other character in its place, so positions stay true.

No parse tree is built. Lark calls a builder as it reduces each rule, and the builder returns a node of `syntax`.
"""

import hashlib
import re
import sys
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import lark
from attrs import frozen
from lark import Token
from lark.exceptions import UnexpectedCharacters, UnexpectedToken
from lark.lark import PostLex

from rulebender.dsl import limits
from rulebender.dsl.cache.store import private_folder
from rulebender.dsl.diagnostics import Diagnostic
from rulebender.dsl.parsing import code_nodes, declaration_nodes, parse_cache, syntax as s, syntax_errors
from rulebender.dsl.parsing.indentation import LAYOUT, follow_brackets, with_blocks
from rulebender.dsl.parsing.keywords import KeywordReader
from rulebender.dsl.parsing.passage import Malformed, Misplaced, Passage, current_passage
from rulebender.dsl.parsing.rule_parts import Clause, Parts
from rulebender.dsl.source import Source, Span, printable

GRAMMAR = Path(__file__).resolve().parents[2] / "grammar.lark"

_BUILDERS = declaration_nodes.builders | code_nodes.builders
_MOST_ERRORS_IN_A_PIECE = 20
_BROKEN = "\0"  # the grammar's token for a line that has been blanked
_MOST_DIGITS = 18

# Text and comments, which hide what is in them; brackets; and a line end with code in the margin after it.
_LANDMARK = re.compile(r'"(?:[^"\\\n]|\\.)*"|#[^\n]*|[()\[\]]|\n(?=[^\s#)\]])')
_DECLARATION = re.compile(r'(effect|phase|value|kind|test|invariant|param|zone|var|metric|strategy) |[A-Z]\w* "')
_PART_OF_TEXT = re.compile(
    r"\\(?P<escaped>.)|(?P<doubled>\{\{|\}\})|\{(?P<hole>[^{}]*)\}|(?P<lone_brace>[{}])|(?P<plain>[^\\{}]+)"
)


@frozen
class Script:
    """`lost` has the words of declarations that could not be parsed: the checker does not call those unknown."""

    declarations: tuple[s.Node, ...]
    errors: tuple[Diagnostic, ...] = ()
    lost: frozenset[str] = frozenset()


@lru_cache(maxsize=128)
def parse(source: Source, tests: bool = True) -> Script:
    """Parses a script. Without `tests`, its test blocks are skipped unread."""
    declarations: list[s.Node] = []
    errors: list[Diagnostic] = []
    lost: set[str] = set()
    for piece in _pieces(source):
        if len(errors) > limits.ERRORS:
            break
        if not tests and piece.text.startswith(("test ", "replace test ")):
            continue
        nodes = _parse_piece(piece, "script", errors)
        if nodes is None:
            heading = piece.text.partition("\n")[0]
            lost.update(re.findall(r"\w+", heading))
            lost.update(re.findall(r'"([^"]*)"', heading))
        else:
            declarations += nodes
    return Script(tuple(declarations), tuple(errors), frozenset(lost))


def parse_members(source: Source) -> Script:
    """Parses the inside of a card, written from the margin."""
    errors: list[Diagnostic] = []
    members = _parse_piece(Span(source, 0, len(source.text)), "members", errors)
    return Script(members or (), tuple(errors))


def parse_expression(source: Source) -> Script:
    """Parses one expression, which is then the script's only declaration."""
    try:
        expression = _run(Passage(source, 0, source.text, "hole"))
    except Malformed as error:
        return Script((), (error.diagnostic,))
    return Script((expression,))


# ---------------------------------------------------------------- recovery


def _pieces(source: Source) -> Iterator[Span]:
    """The top-level declarations. A line within brackets starts one only if it plainly looks like one."""
    starts = [0]
    open_brackets = 0
    for landmark in _LANDMARK.finditer(source.text):
        if landmark[0] in ("(", "["):
            open_brackets += 1
        elif landmark[0] in (")", "]"):
            open_brackets -= 1
        elif landmark[0] == "\n" and (open_brackets <= 0 or _DECLARATION.match(source.text, landmark.end())):
            starts.append(landmark.end())
            open_brackets = 0
    for start, end in pairwise([*starts, len(source.text)]):
        yield Span(source, start, end)


def _parse_piece(piece: Span, rule: str, errors: list[Diagnostic]) -> tuple[s.Node, ...] | None:
    nodes = parse_cache.find(piece, rule)
    if nodes is None:
        errors_before = len(errors)
        nodes = _parse_with_recovery(piece, rule, errors)
        if nodes is not None and len(errors) == errors_before:
            parse_cache.keep(piece, rule, nodes)
    return nodes


def _parse_with_recovery(piece: Span, rule: str, errors: list[Diagnostic]) -> tuple[s.Node, ...] | None:
    """The nodes of a piece, or None if nothing of it can be saved. Its errors are added to `errors`."""
    # With a line end before it, the first line's margin is read like any other. A script cannot write `_BROKEN` itself.
    text = "\n" + piece.text.replace(_BROKEN, "\1") + "\n"
    offset = piece.start - 1
    blanked: set[int] = set()
    for _ in range(_MOST_ERRORS_IN_A_PIECE):
        try:
            nodes: tuple[s.Node, ...] = _run(Passage(piece.source, offset, text, rule))
        except Malformed as error:
            line_start = text.rfind("\n", 0, error.span.start - offset) + 1
            if line_start in blanked:
                return None
            errors.append(error.diagnostic)
            is_heading = line_start <= 1
            if is_heading or isinstance(error, Misplaced):
                return None
            blanked.add(line_start)
            text = _blank(text, line_start)
        else:
            return nodes
    return None


def _blank(text: str, line_start: int) -> str:
    """The text with one line made a placeholder, and what belongs to that line made spaces."""
    broken, *later = text[line_start:].split("\n")
    margin = _margin(broken)
    placeholder = (broken[:margin] + _BROKEN).ljust(len(broken))
    for index, line in enumerate(later):
        if not _belongs_to_line_above(line, margin):
            break
        later[index] = " " * len(line)
    return text[:line_start] + "\n".join([placeholder, *later])


def _margin(line: str) -> int:
    return len(line) - len(line.lstrip())


def _belongs_to_line_above(line: str, margin_above: int) -> bool:
    if not line.strip() or _margin(line) > margin_above:
        return True
    return _margin(line) == margin_above and bool(re.match(r"\s*(else\b|[)\]])", line))


# ---------------------------------------------------------------- running Lark


def _run(passage: Passage) -> Any:
    """Parses a passage, or raises `Malformed`."""
    outer = current_passage.set(passage)  # the braces in text are parsed in the middle of their line
    try:
        return _lark().parse(passage.text, start=passage.rule)
    except UnexpectedCharacters as error:
        raise syntax_errors.stray_character(passage.character(error.pos_in_stream or 0)) from None
    except UnexpectedToken as error:
        raise syntax_errors.unexpected_token(error, passage, _lark()) from None
    finally:
        current_passage.reset(outer)


@cache
def _lark() -> lark.Lark:
    grammar = GRAMMAR.read_text(encoding="utf-8")
    return lark.Lark(
        grammar,
        parser="lalr",
        start=["script", "members", "hole"],
        lexer="basic",
        postlex=_Tokens(),
        transformer=_Callbacks(),
        keep_all_tokens=True,
        maybe_placeholders=False,
        cache=_tables_path(grammar) or False,
    )


def _tables_path(grammar: str) -> str | None:
    """Where Lark may keep its tables, which take far longer to build than a game takes to parse."""
    folder = private_folder("grammar")
    if not folder:
        return None
    return str(folder / hashlib.sha256(f"{grammar}{lark.__version__}{sys.version}".encode()).hexdigest()[:16])


@cache
def _keyword_reader(rule: str) -> KeywordReader:
    return KeywordReader(_lark(), rule)


class _Tokens(PostLex):
    """What happens to the lexer's tokens on their way to the parser."""

    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
        passage = current_passage.get()
        for token in _keyword_reader(passage.rule).read(with_blocks(stream)):
            follow_brackets(token, passage.open_brackets)
            yield token


class _Callbacks:
    """Lark asks this for an attribute named like each rule, and calls that with what the rule matched."""

    def __getattr__(self, rule: str) -> Callable[[list[Any]], Any]:
        if rule in ("script", "members"):
            return lambda children: tuple(child for child in children if not isinstance(child, Token))
        if rule not in _BUILDERS:
            raise AttributeError(rule)
        build = _BUILDERS[rule]
        return lambda children: build(_sort_out(children))


def _sort_out(children: list[Token | s.Node]) -> Parts:
    passage = current_passage.get()
    written = [child for child in children if not _is_layout(child)]
    parts = Parts(_span_over(passage, written[0], written[-1]), words=[], nodes=[], clauses={})
    for child in written:
        if isinstance(child, Clause):
            parts.clauses[child.rule] = child.value
        elif not isinstance(child, Token):
            parts.nodes.append(child)
        elif leaf := _leaf(passage, child):
            parts.nodes.append(leaf)
        else:
            parts.words.append(child.value)
    return parts


def _is_layout(child: Token | s.Node) -> bool:
    return isinstance(child, Token) and child.type in LAYOUT


def _span_over(passage: Passage, first: Token | s.Node, last: Token | s.Node) -> Span:
    start = passage.span(first) if isinstance(first, Token) else first.span
    if first is last:
        return start
    end = passage.span(last) if isinstance(last, Token) else last.span
    return Span(passage.source, start.start, end.end)


def _leaf(passage: Passage, token: Token) -> s.Node | None:
    """The node of a name, a number or text. A keyword has none."""
    match token.type:
        case "NAME" | "KIND":
            return s.Name(passage.span(token), token.value)
        case "NUMBER":
            if len(token) > _MOST_DIGITS or int(token) > limits.NUMBER:
                raise Malformed(passage.span(token), f"this is over the limit on numbers, {limits.NUMBER:,}")
            return s.Number(passage.span(token), int(token))
        case "STRING":
            return _string(passage.span(token))
    return None


def _string(quoted: Span) -> s.String:
    """Text in quotes, with the expression in each pair of braces parsed."""
    parts: list[str | s.Expression] = []
    words = ""
    for match in _PART_OF_TEXT.finditer(quoted.source.text, quoted.start + 1, quoted.end - 1):
        if brace := match["lone_brace"]:
            hint = f"write `{brace}{brace}` for the character itself"
            raise Malformed(Span(quoted.source, *match.span()), "this brace has no partner", hint)
        if match["hole"] is None:
            words += printable(_characters(match))
            continue
        hole = _run(Passage(quoted.source, match.start("hole"), match["hole"], "hole"))
        parts += [words, hole]
        words = ""
    parts.append(words)
    return s.String(quoted, tuple(part for part in parts if part != ""))


def _characters(match: re.Match[str]) -> str:
    """What a part of text stands for. A backslash is itself, except before a quote or another backslash."""
    if match["escaped"] in ('"', "\\"):
        return match["escaped"]
    if match["doubled"]:
        return match["doubled"][0]
    return match[0]
