"""What can be worked out before a game starts: printed fields, defaults and ranges."""

import operator

from rulebender.dsl import limits
from rulebender.dsl.checking.scope import Context
from rulebender.dsl.program import UNKNOWN, Constant, Local, show as show, tree as t

_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul}


def constant(context: Context, value: t.Expression, given: dict[Local, Constant] | None = None) -> Constant:
    """The value of an expression, with `given` for the names of a card's `for`. A param stays a param."""
    match value:
        case t.Const():
            return value.value
        case t.Get(local=local) if given and local in given:
            return given[local]
        case t.Apply(name="list" | "range" | "join" | "+" | "-" | "*", arguments=arguments):
            match value.name, [constant(context, argument, given) for argument in arguments]:
                case "list", items:
                    return tuple(items)
                case "join", [tuple() as one, tuple() as other]:
                    return one + other
                case "range", [int() as low, int() as high] if high - low < limits.DESIGNS:
                    return tuple(range(low, high + 1))
                case sign, [int() as left, int() as right] if sign in _ARITHMETIC:
                    if abs(result := int(_ARITHMETIC[sign](left, right))) <= limits.NUMBER:
                        return result
    if value.type is not UNKNOWN:
        hint = "use a number, a member, a design, a param or a short list of them"
        context.error(value.span, "this must be known before the game starts", hint)
    return None


def bounds(context: Context, value: t.Expression) -> tuple[int, int] | None:
    if isinstance(value, t.Apply) and value.name == "range":
        low, high = (constant(context, end) for end in value.arguments)
        if isinstance(low, int) and isinstance(high, int) and low <= high:
            return low, high
    context.error(value.span, "this must be a range of numbers, from low to high", "such as `0..10`")
    return None
