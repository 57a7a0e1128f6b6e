"""Small pieces of checked code, made or compared so that two ways of scripting a thing are worded alike."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import attrs

from rulebender.dsl.program import BOOL, NONE, Local, Operator, Role, Routine, tree as t

SUMS = (Operator.ADD, Operator.SUBTRACT)
ALL_ARITHMETIC = (*SUMS, Operator.MULTIPLY, Operator.DIVIDE)


def substituted(value: Any, arguments: Mapping[Local, t.Expression]) -> Any:
    """A copy of an expression, with these arguments in the places of their parameters."""
    if isinstance(value, tuple):
        return tuple(substituted(part, arguments) for part in value)
    if isinstance(value, t.Get):
        return arguments.get(value.local, value)
    if not isinstance(value, t.Node) or isinstance(value, t.Const):
        return value
    parts = attrs.asdict(value, recurse=False)
    return type(value)(**{name: substituted(part, arguments) for name, part in parts.items()})


def definition_of(value: t.Expression) -> t.Expression | None:
    """What a call of a one-line value comes to."""
    match value:
        case t.Call(routine=Routine(body=(t.Return(value=body),), parameters=parameters), arguments=arguments):
            opened: t.Expression | None = substituted(body, dict(zip(parameters, arguments, strict=False)))
            return opened
    return None


def is_same(one: object, other: object) -> bool:
    """Whether two pieces of code are written alike."""
    if isinstance(one, tuple) and isinstance(other, tuple):
        return len(one) == len(other) and all(map(is_same, one, other))
    if isinstance(one, Local) and isinstance(other, Local):
        return one.name == other.name
    if isinstance(one, t.Node) and type(one) is type(other):
        names = [name for name in attrs.fields_dict(type(one)) if name != "span"]
        return all(is_same(getattr(one, name), getattr(other, name)) for name in names)
    return one == other


def negation(test: t.Expression) -> t.Expression:
    if isinstance(test, t.Apply) and test.name is Operator.NOT:
        return test.arguments[0]
    return t.Apply(test.span, BOOL, Operator.NOT, (test,))


def both(first: t.Expression | None, second: t.Expression) -> t.Expression:
    return t.Apply(second.span, BOOL, Operator.AND, (first, second)) if first else second


def is_something(local: Local) -> t.Expression:
    """The test `local is not none`."""
    nothing = t.Const(local.span, NONE, None)
    return negation(t.Apply(local.span, BOOL, Operator.EQUAL, (t.use_of(local), nothing)))


def tested_for_something(test: t.Expression) -> Local | None:
    """The local, if the test is `local is not none`."""
    tested = compared_with_none(negation(test))
    return tested.local if isinstance(tested, t.Get) else None


def compared_with_none(test: t.Expression) -> t.Expression | None:
    match test:
        case t.Apply(name=Operator.EQUAL, arguments=(value, t.Const(value=None))):
            return value
    return None


def reached_from(routine: Routine, only_values: bool = False) -> list[Routine]:
    """A routine, and all that it calls by any path."""
    reached = [routine]
    for code in reached:  # the list grows as calls are found
        called = dict.fromkeys(node.routine for node in t.walk(code) if isinstance(node, t.Call))
        reached += [one for one in called if one not in reached and (one.role is Role.VALUE or not only_values)]
    return reached


def count_uses(local: Local, code: object) -> int:
    """Uses in a log line or a question do not count, since cards do not say those."""
    nodes = list(t.walk(code))
    in_texts = t.walk(tuple(node for node in nodes if isinstance(node, t.Text)))
    return sum(t.is_use_of(local, node) for node in nodes) - sum(t.is_use_of(local, node) for node in in_texts)
