"""What each operator and built-in function gives."""

from typing import assert_never

from rulebender.dsl import limits
from rulebender.dsl.program import Design, Enum, Grid, Kind, Member, Operator, Primitive, Type, ZoneOf, tree as t

from . import choices, expressions, looking_back
from .frames import Failure, Frame, nothing
from .table import Table, Thing, Value


def apply(frame: Frame, node: t.Apply) -> Value:
    """`and`, `or` and `if` work out only the operands that they need."""
    operands = (expressions.evaluate(frame, operand) for operand in node.arguments)
    match node.name:
        case Operator.AND:
            return all(operands)
        case Operator.OR:
            return any(operands)
        case Operator.IF:
            condition, then, otherwise = node.arguments
            return expressions.evaluate(frame, then if expressions.holds(frame, condition) else otherwise)
        case Operator.EQUAL if isinstance(node.arguments[0].type, ZoneOf):
            return _is_same_zone(frame, node)
        case Operator.EQUAL | Operator.IN:
            return _holds_now_or_then(frame, node, tuple(operands))
        case Operator():
            return _operator(frame, node, *operands)
        case Primitive():
            return _function(frame, node, *operands)


def _holds_now_or_then(frame: Frame, node: t.Apply, operands: tuple[Value, ...]) -> bool:
    """Of a card that is looked back at, `is` holds if it does now or did then. In a hook's condition, so does `in`."""
    if _operator(frame, node, *operands):
        return True
    sides = (0, 1) if node.name is Operator.EQUAL else (0,)
    for side in sides:
        written, other = node.arguments[side], node.arguments[1 - side]
        departure = looking_back.seen_by(frame, written, operands[side])
        is_tried = departure and (node.name is Operator.EQUAL or node in t.walk(frame.routine.guard))
        if is_tried and not isinstance(other, t.Get) and not t.has_effects(other):
            cards = {local: looking_back.stood_for(frame.game, value) for local, value in frame.locals.items()}
            then = looking_back.then(frame.having(cards), departure)
            if _operator(then, node, departure.thing, expressions.evaluate(then, other)):
                return True
    return False


def _is_same_zone(frame: Frame, node: t.Apply) -> bool:
    """`card.zone is grave` holds of where a card is, and of where it was."""
    now, then = [], []
    for side in node.arguments:
        if isinstance(side, t.Apply) and side.name is Primitive.ZONE:
            frame.game.note(side)
            thing = expressions.evaluate(frame, side.arguments[0])
            now.append(frame.table.zone(thing))
            then.append(_function(frame, side, thing))
        else:
            now.append(expressions.evaluate(frame, side))
            then.append(now[-1])
    return now[0] == now[1] or then[0] == then[1]


def _operator(frame: Frame, node: t.Apply, *operands: Value) -> Value:
    table = frame.table
    match node.name, *operands:
        case Operator.ADD | Operator.JOIN, one, other:
            return plus(one, other)
        case Operator.SUBTRACT | Operator.WITHOUT, one, other:
            return minus(table, one, other)
        case Operator.MULTIPLY, one, other:
            return within_limit(one * other)
        case Operator.DIVIDE | Operator.REMAINDER, _, 0:
            raise Failure("divides by zero")
        case Operator.DIVIDE, one, other:
            return one // other
        case Operator.REMAINDER, one, other:
            return one % other
        case Operator.LESS, one, other:
            return rank(one) < rank(other)
        case Operator.AT_MOST, one, other:
            return rank(one) <= rank(other)
        case Operator.GREATER, one, other:
            return rank(one) > rank(other)
        case Operator.AT_LEAST, one, other:
            return rank(one) >= rank(other)
        case Operator.EQUAL | Operator.SAME_DESIGN, one, other:
            return is_equal(table, one, other)
        case Operator.NOT, truth:
            return not truth
        case Operator.RANGE, low, high:
            return tuple(range(low, high + 1))
        case Operator.LIST, *items:
            return tuple(items)
        case Operator.IN, item, items:
            return _is_in(table, item, items)
        case Operator.IN_PLAY, thing:
            return table.is_in_play(thing)
        case Operator.EMPTY, items:
            return not items
        case Operator.CONTENTS, zone:
            return table.contents(zone)
        case Operator.AT, items, position:
            return _item_at(items, position, node.type)
        case Operator.TOP, amount, items:
            return items[: max(amount, 0)]
        case Operator.BOTTOM, amount, items:
            return items[max(len(items) - amount, 0) :]
        case Operator.THE, design:
            return next((thing for thing in table.existing() if table.design(thing) is design), None)
        case (Operator.PLAYERS,):
            return frame.game.players
        case Operator.RANDOM, items:
            return choices.one_of(frame, None, items) if items else nothing(node.type)
    raise NotImplementedError(node.name)


def _function(frame: Frame, node: t.Apply, first: Value, second: Value = None) -> Value:
    table = frame.table
    if departure := looking_back.seen_by(frame, node.arguments[0], first):
        table, first = looking_back.then(frame, departure).table, departure.thing
    match node.name:
        case Primitive.COUNT:
            return len(first)
        case Primitive.SUM:
            return within_limit(sum(first))
        case Primitive.FIRST:
            return _item_at(first, 1, node.type)
        case Primitive.LAST:
            return _item_at(first, len(first), node.type)
        case Primitive.REVERSED:
            return first[::-1]
        case Primitive.DISTINCT:
            return tuple(dict.fromkeys(first))
        case Primitive.ANY:
            return any(item is not False for item in first)
        case Primitive.ALL:
            return all(first)
        case Primitive.MIN:
            return min(first, default=0)
        case Primitive.MAX:
            return max(first, default=0)
        case Primitive.ABS:
            return abs(first)
        case Primitive.POSITION:
            return table.position(first)
        case Primitive.ZONE:
            return table.zone(first)
        case Primitive.HOLDER:
            return table.holder(first)
        case Primitive.CONTROLLER:
            return table.controller(first)
        case Primitive.NEXT:
            players = frame.game.players
            return players[(players.index(first) + 1) % len(players)] if first else None
        case Primitive.NEIGHBOURS:
            cells = frame.game.cells[_grid_of(frame, first)]
            return tuple(cell for cell in cells if _distance(frame, first, cell) == 1)
        case Primitive.ADJACENT:
            return _distance(frame, first, second) == 1
        case Primitive.DISTANCE:
            return _distance(frame, first, second)
        case _:
            assert_never(node.name)


def plus(one: Value, other: Value) -> Value:
    return one + other if isinstance(one, tuple) else within_limit(one + other)


def minus(table: Table, one: Value, other: Value) -> Value:
    if isinstance(one, tuple):
        return tuple(item for item in one if not _is_in(table, item, other))
    return within_limit(one - other)


def within_limit(number: int) -> int:
    if abs(number) > limits.NUMBER:
        raise Failure("beyond the limit")
    return number


def rank(value: int | Member | None) -> int:
    """An enum's members are in the order in which they were declared, and `none` is before them all."""
    return value.number if isinstance(value, Member) else value or 0


def is_equal(table: Table, one: Value, other: Value) -> bool:
    """A design counts as equal to every thing that is made from it."""
    match one, other:
        case tuple(), tuple():
            return len(one) == len(other) and all(is_equal(table, *pair) for pair in zip(one, other, strict=True))
        case (Thing(), Design()) | (Design(), Thing()):
            return table.design(one) is table.design(other)
    return one == other


def _is_in(table: Table, item: Value, items: tuple[Value, ...]) -> bool:
    return any(is_equal(table, item, other) for other in items)


def _item_at(items: tuple[Value, ...], position: int, type_: Type) -> Value:
    if 1 <= position <= len(items):
        return items[position - 1]
    if isinstance(type_, Kind | Enum):
        return None
    raise Failure("no item at that position")


def _grid_of(frame: Frame, cell: Thing | None) -> Grid:
    if cell is None:
        raise Failure("a cell is `none`")
    return next(grid for grid, cells in frame.game.cells.items() if cell in cells)


def _distance(frame: Frame, one: Thing | None, other: Thing | None) -> int:
    grid = _grid_of(frame, one)
    places = (divmod(frame.game.cells[_grid_of(frame, cell)].index(cell), grid.columns) for cell in (one, other))
    steps = [abs(here - there) for here, there in zip(*places, strict=True)]
    return max(steps) if grid.diagonal else sum(steps)
