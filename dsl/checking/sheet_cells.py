"""One cell as the syntax of a printed value, or of a card's script."""

import re
import textwrap
from decimal import Decimal

from attrs import evolve

from rulebender.dsl import limits
from rulebender.dsl.diagnostics import Diagnostic, RulesError, did_you_mean, either
from rulebender.dsl.parsing import syntax as s
from rulebender.dsl.parsing.parser import parse_expression, parse_members
from rulebender.dsl.program import BOOL, INT, TEXT, Enum, Kind, ListOf, Program, Type
from rulebender.dsl.reading.tables import as_name
from rulebender.dsl.source import Span, loosely

# Spreadsheets run a cell that starts with one of these, unless an apostrophe comes first.
FORMULA = re.compile(r"'*\s*[-=+@\t\r＝＋－＠]|'+\Z")
BRACES = re.compile(r"\{\{|\}\}|\{([a-z_]\w*)\}")
BLANKS = ("", "-", "—", "n/a")

_TRUTH = dict.fromkeys(("true", "yes", "y", "x", "1", "1.0", "✓", "✔"), "true")
_TRUTH |= dict.fromkeys(("false", "no", "n", "0", "0.0"), "false")
_NUMBER = re.compile(r"[-+]?[0-9]{1,20}([.,][0-9]{0,20})?(e[-+]?[0-9]{1,2})?")
_MEMBER = re.compile(r'(on|before|after|instead|modify|var|zone|ability)\b|\w+ *(=|:)[^=]|[A-Z]\w* +"')


def unguarded(typed: str) -> str:
    """Without the apostrophe that keeps text from being a formula."""
    return typed[1:] if typed.startswith("'") and FORMULA.match(typed) else typed


def _refuse(span: Span, message: str, hint: str = "") -> RulesError:
    return RulesError([Diagnostic(span, message, hint)])


def value(program: Program, heading: str, type_: Type, span: Span) -> s.Expr:
    typed = span.text.strip()
    if type_ is TEXT:
        return _text(span, unguarded(typed))
    plain = loosely(unguarded(typed)).replace("−", "-")
    if type_ is BOOL and plain in _TRUTH:
        return s.Name(span, _TRUTH[plain])
    if type_ is INT and (number := _whole(heading, plain.removeprefix("'"), span)) is not None:
        return s.Number(span, number)
    if isinstance(type_, Enum):
        near = (member for member in (*type_.members, "none") if as_name(member) == as_name(typed))
        if member := typed if typed in type_.members else next(near, None):
            return s.Name(span, member)
    if typed in program.params or typed in program.decks:
        return s.Name(span, typed)
    match type_:
        case ListOf(item=Kind() as kind) if not re.search(r'["(\[]', typed):
            return s.ListOf(span, tuple(_design(program, kind, part) for part in _items(span)))
        case ListOf(item=item) if not re.search(r'["(\[]', typed):
            return s.ListOf(span, tuple(value(program, heading, item, part) for part in _items(span)))
        case ListOf():
            return _expression(span, typed if typed.startswith("[") else f"[{typed}]")
        case Kind():
            return _design(program, type_, span)
        case Enum():
            hint = did_you_mean(typed, type_.members) or f"it is {either(type_.members)}"
            raise _refuse(span, f"`{heading}` cannot be `{typed[:80]}`", hint)
    raise _refuse(span, f"`{heading}` is not {'a whole number' if type_ is INT else 'yes or no'}")


def _whole(heading: str, typed: str, span: Span) -> int | None:
    """A dash is how tables, and the accounting format, write 0."""
    if typed in ("-", "—"):
        return 0
    if not _NUMBER.fullmatch(typed):
        return None
    if match := re.fullmatch(r"([-+]?[1-9][0-9]{0,2})[.,]([0-9]{3})", typed):
        raise _refuse(span, f"`{heading}` may or may not mean {match[1]}{match[2]}", "write it with no separator")
    number = Decimal(typed.replace(",", "."))
    if abs(number) > limits.NUMBER:
        raise _refuse(span, f"this is over the limit on numbers, {limits.NUMBER:,}")
    return int(number) if number == int(number) else None


def _items(span: Span) -> list[Span]:
    return [Span(span.source, *part.span()) for part in re.finditer(r"[^,;\s][^,;\n]*", span.text)]


def _design(program: Program, kind: Kind, span: Span) -> s.Expr:
    """An icon such as `Strike(2)`, or else a card by its name."""
    typed = span.text.strip()
    named = program.kinds.get(typed.partition("(")[0].strip())
    if typed == "none" or typed.startswith('"') or (named and named.is_a(kind)):
        return _expression(span, typed)
    return s.String(span, (typed,))


def _text(span: Span, typed: str) -> s.String:
    """`{power}` shows a printed field, as in a script. Any other brace is itself."""
    parts: list[str | s.Expr] = []
    end = 0
    for match in BRACES.finditer(typed):
        parts += [typed[end : match.start()], s.Name(span, match[1]) if match[1] else match[0][0]]
        end = match.end()
    return s.String(span, tuple(filter(None, [*parts, typed[end:]])))


def _straightened(typed: str) -> str:
    """Spreadsheets curl quotes as they are typed."""
    return typed if '"' in typed else re.sub("[\u201c\u201d\u201e]", '"', typed)


def _expression(span: Span, typed: str) -> s.Expr:
    parsed = parse_expression(evolve(span.source, text=_straightened(typed)))
    if parsed.errors:
        raise RulesError(parsed.errors)
    (expression,) = parsed.declarations
    assert isinstance(expression, s.Expr)
    return expression


def script(kind: Kind, span: Span) -> tuple[s.Block, tuple[Diagnostic, ...]]:
    """The inside of a card. Bare statements are what its first ability does."""
    typed = textwrap.dedent(_straightened(unguarded(span.text))).strip()
    first = next((line for line in typed.split("\n") if line.strip() and not line.startswith("#")), "")
    abilities = [name for ancestor in reversed(list(kind.lineage())) for name in ancestor.abilities]
    prose = first[:1].isupper() and '"' not in first
    if first and abilities and not prose and not _MEMBER.match(first):
        typed = f"on {abilities[0]}:\n{textwrap.indent(typed, '    ')}"
    parsed = parse_members(evolve(span.source, text=typed))
    if parsed.errors and prose:
        error = Diagnostic(span, "this is not script", "English goes in a column named `text`")
        return (s.Broken(span),), (error,)
    return (*parsed.declarations, *([s.Broken(span)] if parsed.errors else [])), parsed.errors
