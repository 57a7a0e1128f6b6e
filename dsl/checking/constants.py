"""What can be worked out before a game starts: printed fields, defaults and ranges."""

import operator
from collections.abc import Callable, Mapping

from rulebender.dsl import limits
from rulebender.dsl.checking.context import Context
from rulebender.dsl.program import UNKNOWN, Constant, Local, Operator, Param, tree as t

_ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    Operator.ADD: operator.add,
    Operator.SUBTRACT: operator.sub,
    Operator.MULTIPLY: operator.mul,
}
_WORKED_OUT = (Operator.LIST, Operator.RANGE, Operator.JOIN, *_ARITHMETIC)


def constant(context: Context, value: t.Expression, given: Mapping[Local, Constant] | None = None) -> Constant:
    """The value of an expression, with `given` for the names of a card's `for`. A param stays a param."""
    match value:
        case t.Const():
            return value.value
        case t.Get(local=local) if given and local in given:
            return given[local]
        case t.Apply(name=name) if name in _WORKED_OUT:
            operands = [constant(context, argument, given) for argument in value.arguments]
            result = _work_out(name, operands)
            if result is not None:
                return result
    if value.type is not UNKNOWN:
        hint = "use a number, a member, a design, a param or a short list of them"
        context.error(value.span, "this must be known before the game starts", hint)
    return None


def _work_out(name: str, operands: list[Constant]) -> Constant:
    """The result, or None if an operand is not known yet or the result is too large."""
    match name, operands:
        case Operator.LIST, items:
            return tuple(items)
        case Operator.JOIN, [tuple() as one, tuple() as other]:
            return one + other
        case Operator.RANGE, [int() as low, int() as high] if high - low < limits.DESIGNS:
            return tuple(range(low, high + 1))
        case _, [int() as left, int() as right] if name in _ARITHMETIC:
            result = _ARITHMETIC[name](left, right)
            if abs(result) <= limits.NUMBER:
                return result
    return None


def bounds(context: Context, value: t.Expression) -> tuple[int, int] | None:
    """The ends of the range that a param must stay within."""
    if isinstance(value, t.Apply) and value.name is Operator.RANGE:
        low, high = (constant(context, end) for end in value.arguments)
        if isinstance(low, int) and isinstance(high, int) and low <= high:
            return low, high
    context.error(value.span, "this must be a range of numbers, from low to high", "such as `0..10`")
    return None


def field_bounds(context: Context, value: t.Expression) -> tuple[int | Param, int | Param] | None:
    """Like `bounds`, but an end may be a param. Whether those are in order is checked with the settings."""
    if any(isinstance(node, t.Expr) and node.type is UNKNOWN for node in t.walk(value)):
        return None
    if not isinstance(value, t.Apply) or value.name is not Operator.RANGE or not _has_param(value):
        return bounds(context, value)
    ends = []
    for end in value.arguments:
        if _has_param(end) and not isinstance(end, t.Const):
            context.error(end.span, "a range can end at a param, but not at a sum with one", "write the param alone")
            return None
        known = constant(context, end)
        if not isinstance(known, int | Param):
            return None
        ends.append(known)
    low, high = ends
    return low, high


def _has_param(value: t.Expression) -> bool:
    return any(isinstance(node, t.Const) and isinstance(node.value, Param) for node in t.walk(value))
