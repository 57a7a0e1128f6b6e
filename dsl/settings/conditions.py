"""Conditions that the settings alone decide, such as `penalty is standing`.

A game keeps its other rulings as hooks with such conditions. One that cannot hold is left out of the game altogether.
"""

from rulebender.dsl.program import Constant, Kind, ListOf, Operator, tree as t
from rulebender.dsl.settings.values import Settings

_LOGIC = (Operator.AND, Operator.OR, Operator.NOT, Operator.EQUAL)


def settled_parts(condition: t.Expression | None) -> tuple[t.Expression, ...]:
    """The parts of a condition that must all hold, and that depend on nothing but params."""
    match condition:
        case None:
            return ()
        case t.Apply(name=Operator.AND, arguments=parts):
            return tuple(settled for part in parts for settled in settled_parts(part))
    return (condition,) if _is_settled(condition) else ()


def _is_settled(node: t.Expression) -> bool:
    if isinstance(node, t.Const):
        return not isinstance(node.type, Kind | ListOf)
    return isinstance(node, t.Apply) and node.name in _LOGIC and all(map(_is_settled, node.arguments))


def value_under(settings: Settings, node: t.Expression) -> Constant:
    """Of one of the `settled_parts`."""
    if isinstance(node, t.Const):
        return settings.resolve(node.value)
    assert isinstance(node, t.Apply)
    values = [value_under(settings, operand) for operand in node.arguments]
    match node.name:
        case Operator.AND:
            return all(values)
        case Operator.OR:
            return any(values)
        case Operator.NOT:
            return not values[0]
    return values[0] == values[1]
