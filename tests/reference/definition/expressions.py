"""What an expression gives. Its parts are always worked out from left to right."""

from typing import assert_never

from rulebender.dsl.program import (
    BOOL,
    CallMode,
    FieldRole,
    Local,
    Member,
    Ranking,
    Role,
    tree as t,
)

from . import choices, effects, lasting, looking_back, operators, statements, values, zones
from .frames import Failure, Frame
from .table import GAME, Slot, Value, Zone, constant


def evaluate(frame: Frame, node: t.Expression) -> Value:
    frame.game.note(node)
    match node:
        case t.Const():
            return constant(node.value)
        case t.Get():
            return local(frame, node.local)
        case t.Read():
            return _read(frame, node)
        case t.Cells():
            return _cells(frame, node)
        case t.Every():
            return _every(frame, node)
        case t.Call():
            return _value(frame, node) if node.routine.role is Role.VALUE else _effect(frame, node)
        case t.Perform():
            return effects.perform(frame, node, evaluate(frame, node.thing), _arguments(frame, node))
        case t.Apply():
            return operators.apply(frame, node)
        case t.IsKind():
            thing = evaluate(frame, node.thing)
            fits = thing is not None and frame.table.design(thing).kind.is_a(node.kind)
            if node.type is BOOL:
                return fits
            return thing if fits else None
        case t.During():
            return node.routine in frame.table.under_way
        case t.Query():
            return _query(frame, node)
        case t.Choice():
            return choices.pick(frame, node)
        case t.Create():
            return _create(frame, node)
        case _:
            assert_never(node)


def each_of(frame: Frame, nodes: tuple[t.Expression, ...]) -> tuple[Value, ...]:
    return tuple(evaluate(frame, node) for node in nodes)


def holds(frame: Frame, condition: t.Expression | None) -> bool:
    """A condition that is left out holds."""
    return condition is None or evaluate(frame, condition)


def as_list(value: Value) -> tuple[Value, ...]:
    """For the places that take one thing, a list of them, or `none`."""
    items = value if isinstance(value, tuple) else (value,)
    return tuple(item for item in items if item is not None)


def local(frame: Frame, which: Local) -> Value:
    return frame.locals[which] if which in frame.locals else lasting.kept(frame, which)


def with_you(frame: Frame) -> Frame:
    """`you` is settled as a card's code begins. If that code looks back, it is who controlled the card."""
    departure = frame.routine.you and looking_back.seen_by(frame, None, frame.source)
    if not departure:
        return frame
    return frame.having({frame.routine.you: looking_back.then(frame, departure).table.controller(departure.thing)})


def holder_of(frame: Frame, node: t.Read) -> Value:
    return evaluate(frame, node.thing) if node.thing else GAME


def slot_of(frame: Frame, node: t.Read) -> Slot:
    keys = []
    for key in node.keys:
        keys.append(evaluate(frame, key))
        if keys[-1] is None:
            raise Failure("has no value for `none`")
    return node.field, tuple(keys)


def _read(frame: Frame, node: t.Read) -> Value:
    thing = holder_of(frame, node)
    field = node.field
    if thing is None:
        raise Failure(f"is `none`, so it has no `{field.name}`")
    match field.role:
        case FieldRole.PRINTED:
            return constant(frame.table.design(thing).value(field))
        case FieldRole.ZONE:
            return Zone(thing, field)
        case FieldRole.VAR:
            return looking_back.read(frame, node, thing, slot_of(frame, node))
        case _:
            assert_never(field.role)


def _cells(frame: Frame, node: t.Cells) -> Value:
    grid = node.grid
    cells = frame.game.cells[grid]
    if not node.at:
        return cells
    column, row = each_of(frame, node.at)
    if 1 <= column <= grid.columns and 1 <= row <= grid.rows:
        return cells[(row - 1) * grid.columns + column - 1]
    return None


def _every(frame: Frame, node: t.Every) -> Value:
    table = frame.table
    if not node.printed:
        return tuple(thing for thing in table.existing() if table.design(thing).kind.is_a(node.kind))
    designs = (design for design in frame.game.program.designs.values() if design.kind.is_a(node.kind))
    return tuple(design for design in designs for _ in range(design.value(design.kind.find("copies"))))


def _arguments(frame: Frame, node: t.Call | t.Perform) -> tuple[Value, ...]:
    """Those that are named may be written in any order."""
    as_written = sorted(node.arguments, key=lambda argument: argument.span.start)
    worked_out = dict(zip(as_written, each_of(frame, as_written), strict=True))
    return tuple(worked_out[argument] for argument in node.arguments)


def _value(frame: Frame, node: t.Call) -> Value:
    """Of a card that is looked back at, it is worked out on the table as it was. The first such card decides when."""
    routine = node.routine
    arguments = _arguments(frame, node)
    places = zip(routine.parameters, node.arguments, arguments, strict=True)
    seen = {local: looking_back.seen_by(frame, written, given) for local, written, given in places}
    departures = [departure for departure in seen.values() if departure]
    if departures and not any(looking_back.asks_if_in_play(routine, local) for local in seen):
        arguments = tuple(looking_back.stood_for(frame.game, given) for given in arguments)
        frame = looking_back.then(frame, departures[0])
    if node.how is CallMode.ORIGINAL:
        return statements.run_routine(frame.entering(routine, arguments), routine)
    return values.call(frame, routine, arguments)


def _effect(frame: Frame, node: t.Call) -> Value:
    """An effect that would change a card which its trigger has missed is given `none`."""
    routine = node.routine
    arguments = _arguments(frame, node)
    if routine.role is Role.ON:
        return statements.run_routine(with_you(frame.entering(routine, arguments, frame.source)), routine)
    arguments = tuple(
        None if looking_back.is_stand_in(frame.game, given) and looking_back.changes(routine, local) else given
        for local, given in zip(routine.parameters, arguments, strict=True)
    )
    match node.how:
        case CallMode.PLAIN:
            return effects.call(frame, routine, arguments)
        case CallMode.ONWARD:
            return effects.go_onward(frame, frame.replacing, arguments)
        case CallMode.ORIGINAL:
            return effects.own_code(frame, routine, arguments)
        case _:
            assert_never(node.how)


def selected(frame: Frame, node: t.Query) -> tuple[Value, ...]:
    """The items that pass a query's `where`, as its ranking leaves them."""
    items = [item for item in evaluate(frame, node.items) if holds(frame.having({node.local: item}), node.where)]
    if node.ranking is Ranking.NONE:
        return tuple(items)
    frame.game.note(node.ranking)
    keyed = [(operators.rank(evaluate(frame.having({node.local: item}), node.key)), item) for item in items]
    if node.ranking is Ranking.SORTED:
        return tuple(item for _, item in sorted(keyed, key=lambda pair: pair[0]))
    best = min if node.ranking is Ranking.LOWEST else max
    return tuple(item for key, item in keyed if key == best(other for other, _ in keyed))


def _query(frame: Frame, node: t.Query) -> Value:
    items = selected(frame, node)
    if not node.result:
        return items
    results = []
    for item in items:
        result = evaluate(frame.having({node.local: item}), node.result)
        results += result if isinstance(result, tuple) else [result]
    return tuple(results)


def _create(frame: Frame, node: t.Create) -> Value:
    amount = evaluate(frame, node.amount) if node.amount else 1
    models = as_list(evaluate(frame, node.design))
    zone = evaluate(frame, node.zone)
    owner = evaluate(frame, node.owner) if node.owner else frame.table.controller(zone and zone.holder)
    last = None
    for _ in range(amount):
        for model in models:
            last = zones.create(frame, frame.table.design(model), zone, owner, node.unseen)
    return last


def text(frame: Frame, node: t.Text) -> str:
    return "".join(part if isinstance(part, str) else in_words(frame, evaluate(frame, part)) for part in node.parts)


def in_words(frame: Frame, value: Value) -> str:
    match value:
        case None:
            return "nothing"
        case int() | str():
            return str(value)
        case Member():
            return value.name
    return frame.table.design(value).name
