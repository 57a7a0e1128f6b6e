"""`old(...)`: the same code, reading a copy of the table and calling functions that do so too."""

from typing import TypeVar, cast

from attrs import evolve

from rulebender.interpreter import core_language as c
from rulebender.interpreter.core_language import Array

PREFIX = "old_"
T = TypeVar("T")


def rewound(code: T) -> T:
    return cast(T, c.rewrite(code, _rewind))


def _rewind(node: object) -> object:
    match node:
        case c.Load(array=Array.TABLE):
            return c.Call("_table_then", (node.index,))
        case c.Load(array=Array.HOOKS):
            return c.Call("_hooks_then", (node.index,))
        case c.Size(array=Array.HOOKS):
            return c.Call("_hook_count_then", ())
        case c.Call(function=name) if not name.startswith(PREFIX) and not name.endswith("_then"):
            return evolve(node, function=PREFIX + name)
        case c.Dispatch(table=name) if not name.startswith(PREFIX):
            return evolve(node, table=PREFIX + name)
    return node
