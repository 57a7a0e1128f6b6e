"""Works out from a script which numbers a decision can offer."""

import operator
from collections.abc import Callable, Iterable, Mapping
from itertools import product
from typing import NamedTuple

from rulebender.dsl.program import Constant, Local, Operator, Primitive, tree as t
from rulebender.dsl.settings import Settings


class Bounds(NamedTuple):
    low: int
    high: int


_ARITHMETIC: Mapping[str, Callable[[int, int], int]] = {
    Operator.ADD: operator.add,
    Operator.SUBTRACT: operator.sub,
    Operator.MULTIPLY: operator.mul,
}


def bounds_of(node: t.Expr | None, settings: Settings, known: Mapping[Local, Bounds | None] = {}) -> Bounds | None:
    """The least and the greatest that a number, or the items of a list, can be. None if the script does not say.

    `known` has the bounds of the locals of the queries around the node.
    """

    def of(part: t.Expr | None) -> Bounds | None:
        return bounds_of(part, settings, known)

    match node:
        case t.Const():
            return _of_constant(node.value, settings)
        case t.Get():
            return known.get(node.local)
        case t.Read(field=field) if ends := settings.bounds(field):
            return Bounds(*ends)
        case t.Query(result=None):
            return of(node.items)
        case t.Query():
            return bounds_of(node.result, settings, {**known, node.local: of(node.items)})
        case t.Apply(name=Operator.RANGE, arguments=(first, last)):
            return _of_range(of(first), of(last))
        case t.Apply(name=Operator.LIST | Operator.JOIN, arguments=parts):
            return _around(map(of, parts))
        case t.Apply(name=Operator.IF, arguments=(_, then, otherwise)):
            return _around([of(then), of(otherwise)])
        case t.Apply(name=Operator.WITHOUT | Primitive.REVERSED, arguments=(items, *_)):
            return of(items)
        case t.Apply(name=name, arguments=(left, right)) if name in _ARITHMETIC:
            return _of_arithmetic(_ARITHMETIC[name], of(left), of(right))
    return None


def _of_constant(constant: Constant, settings: Settings) -> Bounds | None:
    value = settings.resolve(constant)
    if isinstance(value, tuple):
        return _around(_of_constant(item, settings) for item in value)
    if isinstance(value, int):
        return Bounds(value, value)
    return None


def _of_range(first: Bounds | None, last: Bounds | None) -> Bounds | None:
    if not first or not last:
        return None
    return Bounds(first.low, max(first.low, last.high))


def _of_arithmetic(operation: Callable[[int, int], int], left: Bounds | None, right: Bounds | None) -> Bounds | None:
    """Each of these operations has its extremes where its operands have theirs."""
    if not left or not right:
        return None
    results = [operation(a, b) for a, b in product(left, right)]
    return Bounds(min(results), max(results))


def _around(parts: Iterable[Bounds | None]) -> Bounds | None:
    """The bounds that hold all of these. None if there are none, or any is unknown."""
    ends: list[int] = []
    for part in parts:
        if not part:
            return None
        ends += part
    return Bounds(min(ends), max(ends)) if ends else None
