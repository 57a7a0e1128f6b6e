"""Short ways to write expressions. Arithmetic on constants is done on the spot, so most addresses cost nothing."""

from rulebender.interpreter.core_language.operators import Operator
from rulebender.interpreter.core_language.syntax import Expr, Load, Op, Set, Store


def operate(operator: Operator, left: Expr, right: Expr) -> Expr:
    match operator:
        case Operator.ADD:
            return add(left, right)
        case Operator.SUBTRACT:
            return subtract(left, right)
        case Operator.MULTIPLY:
            return multiply(left, right)
        case Operator.SHIFT_LEFT if isinstance(left, int) and isinstance(right, int):
            return left << right
    return Op(operator, left, right)


def add(left: Expr, right: Expr) -> Expr:
    if right == 0:
        return left
    if isinstance(left, int) and isinstance(right, int):
        return left + right
    return Op(Operator.ADD, left, right)


def subtract(left: Expr, right: Expr) -> Expr:
    if right == 0:
        return left
    if isinstance(left, int) and isinstance(right, int):
        return left - right
    return Op(Operator.SUBTRACT, left, right)


def multiply(left: Expr, right: Expr) -> Expr:
    if isinstance(left, int) and isinstance(right, int):
        return left * right
    return Op(Operator.MULTIPLY, left, right)


def equal(left: Expr, right: Expr) -> Expr:
    return Op(Operator.EQUAL, left, right)


def unequal(left: Expr, right: Expr) -> Expr:
    return Op(Operator.UNEQUAL, left, right)


def less(left: Expr, right: Expr) -> Expr:
    return Op(Operator.LESS, left, right)


def at_most(left: Expr, right: Expr) -> Expr:
    return Op(Operator.AT_MOST, left, right)


def greater(left: Expr, right: Expr) -> Expr:
    return Op(Operator.GREATER, left, right)


def at_least(left: Expr, right: Expr) -> Expr:
    return Op(Operator.AT_LEAST, left, right)


def both(left: Expr, right: Expr) -> Expr:
    """`left and right`."""
    return Op(Operator.AND, left, right)


def either(left: Expr, right: Expr) -> Expr:
    """`left or right`, which is `left` itself unless that is 0."""
    return Op(Operator.OR, left, right)


def negated(test: Expr) -> Expr:
    return equal(test, 0)


def between(number: Expr, low: Expr, high: Expr) -> Expr:
    """Both ends count as inside. The number is worked out twice."""
    return both(at_least(number, low), at_most(number, high))


def is_atom(value: Expr) -> bool:
    """Whether it is a constant or a variable, and so can be repeated at no cost."""
    return isinstance(value, int | str)


def assign(place: Expr, value: Expr) -> Set | Store:
    """Writes to the variable, or the item of an array, that `place` would read."""
    if isinstance(place, Load):
        return Store(place.array, place.index, value)
    assert isinstance(place, str)
    return Set(place, value)
