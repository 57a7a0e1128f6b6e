"""One cell of a spreadsheet as the syntax of a printed value, or of a card's script.

A cell is typed by a person and then reformatted by a spreadsheet, so it is read by the type of its column: `Yes`, `x`
and `TRUE` are all true, and `2.0` is 2. What comes out is the syntax that a script would have had, so the rest of the
checker treats a row like any other card. Where a cell could mean two things, it is refused.
"""

import re
import textwrap
from decimal import Decimal

from attrs import evolve

from rulebender.dsl import limits
from rulebender.dsl.diagnostics import Diagnostic, RulesError, did_you_mean, either, error_at
from rulebender.dsl.parsing import syntax as s
from rulebender.dsl.parsing.indentation import with_plain_margins
from rulebender.dsl.parsing.parser import parse_expression, parse_members
from rulebender.dsl.program import BOOL, INT, TEXT, Enum, Kind, ListOf, Program, Type
from rulebender.dsl.reading.tables import ERROR_VALUE, as_name
from rulebender.dsl.source import Span, loosely

# Spreadsheets take such a cell for a formula, or for an error, unless an apostrophe comes first.
FORMULA = re.compile(rf"'*\s*[-=+@\t\r＝＋－＠]|'+\Z|'*(?:{ERROR_VALUE.pattern})")
BRACES = re.compile(r"\{\{|\}\}|\{([a-z_]\w*)\}")
BLANKS = ("", "-", "—", "n/a")

_TRUE = ("true", "yes", "y", "x", "1", "1.0", "✓", "✔")
_FALSE = ("false", "no", "n", "0", "0.0")
_NUMBER = re.compile(r"[-+]?[0-9]{1,20}([.,][0-9]{0,20})?(e[-+]?[0-9]{1,2})?")
_SPACED_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}( [0-9]{3})+")
# `1.000` is a thousand in one country and one in another.
_AMBIGUOUS_NUMBER = re.compile(r"(?P<thousands>[-+]?[1-9][0-9]{0,2})[.,](?P<units>[0-9]{3})")
# How a member of a card starts: a hook, a field, or a card within it.
_MEMBER = re.compile(r'(on|before|after|instead|modify|var|zone|ability)\b|\w+ *(=|:)[^=]|[A-Z]\w* +"')


def unguarded(typed: str) -> str:
    """The text without the apostrophe that keeps it from being a formula."""
    if typed.startswith("'") and FORMULA.match(typed):
        return typed[1:]
    return typed


def value(program: Program, heading: str, type_: Type, span: Span) -> s.Expression:
    """What a cell prints in a column of this type. Raises `RulesError` if it cannot be read so."""
    typed = span.text.strip()
    if type_ is TEXT:
        return _text(span, unguarded(typed))
    if literal := _literal(heading, type_, span):
        return literal
    if typed in program.params or typed in program.decks:
        return s.Name(span, typed)
    if type_ is INT and typed.lower() in program.params:  # such as a cost of X
        return s.Name(span, typed.lower())
    match type_:
        case ListOf(item=item):
            return _list(program, heading, item, span)
        case Kind():
            return _design(program, type_, span)
        case Enum():
            hint = did_you_mean(typed, type_.members) or f"it is {either(type_.members)}"
            raise error_at(span, f"`{heading}` cannot be `{typed[:80]}`", hint)
    wanted = "a whole number" if type_ is INT else "yes or no"
    raise error_at(span, f"`{heading}` is not {wanted}")


def _literal(heading: str, type_: Type, span: Span) -> s.Expression | None:
    """A truth, a number or a member, if the cell is one of the column's type."""
    typed = span.text.strip()
    plain = loosely(unguarded(typed)).replace("−", "-")
    if type_ is BOOL and plain in _TRUE:
        return s.Name(span, "true")
    if type_ is BOOL and plain in _FALSE:
        return s.Name(span, "false")
    if type_ is INT:
        number = _whole_number(heading, plain.removeprefix("'"), span)
        return None if number is None else s.Number(span, number)
    if isinstance(type_, Enum):
        if typed in type_.members:
            return s.Name(span, typed)
        for member in (*type_.members, "none"):
            if as_name(member) == as_name(typed):
                return s.Name(span, member)
    return None


def _whole_number(heading: str, typed: str, span: Span) -> int | None:
    if typed in ("-", "—"):
        return 0  # as tables, and the accounting format, write it
    if _SPACED_THOUSANDS.fullmatch(typed):
        typed = typed.replace(" ", "")
    if not _NUMBER.fullmatch(typed):
        return None
    if match := _AMBIGUOUS_NUMBER.fullmatch(typed):
        message = f"`{heading}` may or may not mean {match['thousands']}{match['units']}"
        raise error_at(span, message, "write it with no separator")
    number = Decimal(typed.replace(",", "."))
    if abs(number) > limits.NUMBER:
        raise error_at(span, f"this is over the limit on numbers, {limits.NUMBER:,}")
    if number != int(number):
        return None
    return int(number)


def _list(program: Program, heading: str, item_type: Type, span: Span) -> s.Expression:
    """Plain items are split at commas, semicolons and line ends. With quotes or brackets, the cell is script."""
    typed = span.text.strip()
    if typed.startswith("["):
        return _expression(span, typed)
    if re.search(r'["(\[]', typed):
        return _expression(span, f"[{typed}]")
    items = []
    for match in re.finditer(r"[^,;\s][^,;\n]*", span.text):
        item = Span(span.source, match.start(), match.end())
        if isinstance(item_type, Kind):
            items.append(_design(program, item_type, item))
        else:
            items.append(value(program, heading, item_type, item))
    return s.ListOf(span, tuple(items))


def _design(program: Program, kind: Kind, span: Span) -> s.Expression:
    """An icon such as `Strike(2)`, or else a card by its name."""
    typed = span.text.strip()
    named_kind = program.kinds.get(typed.partition("(")[0].strip())
    is_icon = named_kind and named_kind.is_a(kind)
    if is_icon or typed == "none" or typed.startswith('"'):
        return _expression(span, typed)
    return s.String(span, (typed,))


def _text(span: Span, typed: str) -> s.String:
    """`{power}` shows a printed field, as in a script. Any other brace is itself."""
    parts: list[str | s.Expression] = []
    end = 0
    for match in BRACES.finditer(typed):
        parts.append(typed[end : match.start()])
        if field_name := match[1]:
            parts.append(s.Name(span, field_name))
        else:
            parts.append(match[0][0])  # a doubled brace
        end = match.end()
    parts.append(typed[end:])
    return s.String(span, tuple(part for part in parts if part != ""))


def _straightened(typed: str) -> str:
    """Spreadsheets curl quotes as they are typed. If any are straight, the curly ones were meant."""
    if '"' in typed:
        return typed
    return re.sub("[\u201c\u201d\u201e]", '"', typed)


def _expression(span: Span, typed: str) -> s.Expression:
    parsed = parse_expression(evolve(span.source, text=_straightened(typed)))
    if parsed.errors:
        raise RulesError(parsed.errors)
    (expression,) = parsed.declarations
    assert isinstance(expression, s.Expression)
    return expression


def script(kind: Kind, span: Span) -> tuple[s.Members, tuple[Diagnostic, ...]]:
    """The inside of a card, and its syntax errors. Bare statements are what the card's first ability does."""
    typed = with_plain_margins(_straightened(unguarded(span.text)))
    typed = textwrap.dedent(typed).strip()
    code_lines = (line for line in typed.split("\n") if line.strip() and not line.startswith("#"))
    first_line = next(code_lines, "")
    looks_like_prose = first_line[:1].isupper() and '"' not in first_line
    abilities = kind.ability_names()
    if first_line and abilities and not looks_like_prose and not _MEMBER.match(first_line):
        typed = f"on {abilities[0]}:\n{textwrap.indent(typed, '    ')}"

    parsed = parse_members(evolve(span.source, text=typed))
    members = tuple(node for node in parsed.declarations if isinstance(node, s.Member))
    if not parsed.errors:
        return members, ()
    if looks_like_prose:
        hint = 'English goes in a column named `text`, or after `cards from "...":` write `read "HEADING" as text`'
        return (s.Broken(span),), (Diagnostic(span, "this is not script", hint),)
    return (*members, s.Broken(span)), parsed.errors
