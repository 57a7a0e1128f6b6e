"""Lowers texts: log lines, prompts and labels. All that is written here belongs inside `code.recording()`.

The engine never makes a string. It pushes the number of a phrase on WORDS, and then the values for the phrase's gaps.
The words are put together later, for one reader, which is how a hidden card can have a name for its owner alone.
"""

from collections.abc import Sequence

from rulebender.dsl.program import Kind, ListOf, Type, ZoneOf, tree as t
from rulebender.interpreter import core_language as c
from rulebender.interpreter.core_language import Array
from rulebender.interpreter.lowering.builder import FunctionBuilder
from rulebender.interpreter.lowering.catalog import enter
from rulebender.interpreter.lowering.constructs.sequences import StoredList, each_stored

Parts = Sequence[str | t.Expression]


def emit_text(code: FunctionBuilder, event: int, parts: Parts) -> None:
    """Emits a raw event that consists of a text."""
    start = code.keep(c.Size(Array.WORDS))
    push_text(code, parts)
    code.add(c.Emit((event,), start))
    code.add(c.Truncate(Array.WORDS, start))


def push_text(code: FunctionBuilder, parts: Parts) -> int:
    """Gives the number of the phrase."""
    phrase = tuple(part if isinstance(part, str) else part.type for part in parts)
    number = enter(code.catalog.phrases, phrase)
    code.add(c.Push(Array.WORDS, (number,)))
    for part in parts:
        if not isinstance(part, str):
            _push_value(code, code.value(part), part.type)
    return number


def _push_value(code: FunctionBuilder, value: c.Expr, type_: Type) -> None:
    match type_:
        case ListOf(item_type):
            items = StoredList(Array.LISTS, code.atom(value))
            code.add(c.Push(Array.WORDS, (items.count,)))
            each_stored(code, items, lambda item: _push_item(code, item, item_type))
        case _:
            _push_item(code, value, type_)


def _push_item(code: FunctionBuilder, value: c.Expr, type_: Type) -> None:
    match type_:
        case Kind():
            code.run("tell", value)
        case ZoneOf():
            code.run("tell_zone", value)
        case _:
            code.add(c.Push(Array.WORDS, (value,)))
