"""`old(...)` in an invariant: the same code, reading a copy of the table and calling functions that do so too.

Any expression may stand inside `old`, with values that have modifiers of their own. So there is no attempt to work out
beforehand what it will need. The runtime keeps a copy of the table and the live hooks (runtime/past.py), and each
function that the expression can reach gets a twin that reads the copy.
"""

from functools import partial
from typing import TypeVar

from attrs import evolve

from rulebender.interpreter import core_language as c
from rulebender.interpreter.core_language import Array
from rulebender.interpreter.lowering.symbols import Old, Symbols
from rulebender.interpreter.runtime.translate import core_name

Code = TypeVar("Code")

_TABLE_THEN = core_name("table_then")
_HOOKS_THEN = core_name("hooks_then")
_HOOK_COUNT_THEN = core_name("hook_count_then")


def in_the_past(code: Code, symbols: Symbols) -> Code:
    return c.rewrite(code, partial(_node_in_the_past, symbols))


def _node_in_the_past(symbols: Symbols, node: object) -> object:
    match node:
        case c.Load(Array.TABLE, index):
            return c.Call(_TABLE_THEN, (index,))
        case c.Load(Array.HOOKS, index):
            return c.Call(_HOOKS_THEN, (index,))
        case c.Size(Array.HOOKS):
            return c.Call(_HOOK_COUNT_THEN, ())
        case c.Call(function=name):
            return evolve(node, function=_twin(symbols, name))
        case c.Dispatch(table=name):
            return evolve(node, table=_twin(symbols, name))
    return node


def _twin(symbols: Symbols, name: str) -> str:
    """What reads the past already is its own twin, so one `old` inside another changes nothing."""
    symbol = symbols.named(name)
    if isinstance(symbol, Old) or name in (_TABLE_THEN, _HOOKS_THEN, _HOOK_COUNT_THEN):
        return name
    return symbols.name(Old(symbol))
