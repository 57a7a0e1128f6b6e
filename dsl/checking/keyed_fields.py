"""Checks the use of a field that has a value for each player or member, such as `space.holds[player]`.

Such a field is not a value itself. Its name is checked as a `Read` that lacks its keys, which only `[...]` may take.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeGuard

from attrs import evolve

from rulebender.dsl.parsing import syntax as s
from rulebender.dsl.program import NONE, Field, Kind, tree as t

if TYPE_CHECKING:
    from rulebender.dsl.checking.expressions import ExpressionChecker


def lacks_keys(value: t.Expression) -> TypeGuard[t.Read]:
    return isinstance(value, t.Read) and len(value.keys) < len(value.field.keys)


def without_keys(code: ExpressionChecker, read: t.Read) -> t.Expression:
    """The error for a use of the name by itself."""
    return code.error(read.span, _what_it_has(read.field), f"say which, as in `{_example(read)}`")


def with_keys(code: ExpressionChecker, read: t.Read, node: s.Index) -> t.Expression:
    field = read.field
    if len(node.indexes) != len(field.keys):
        return code.error(node.span, _what_it_has(field), f"write it as in `{_example(read)}`")
    keys = tuple(map(code.expect, node.indexes, field.keys))
    for key in keys:
        if key.type is NONE:
            code.error(key.span, f"`{field.name}` has no value for `none`")
    return evolve(read, span=node.span, keys=keys)


def _what_it_has(field: Field) -> str:
    return f"`{field.name}` has a value for each {' and each '.join(key.name for key in field.keys)}"


def _example(read: t.Read) -> str:
    keys = ["player" if isinstance(key, Kind) else next(iter(key.members), "...") for key in read.field.keys]
    return f"{read.span.text}[{', '.join(keys)}]"
