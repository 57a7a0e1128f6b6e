"""Lowers what a trigger reads of a thing that may have left play.

../hindsight.py says which reads those are, and runtime/looking_back.py does the work.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from attrs import evolve

from rulebender.dsl.program import Operator, Primitive, tree as t
from rulebender.interpreter import core_language as c
from rulebender.interpreter.lowering.builder import FunctionBuilder
from rulebender.interpreter.lowering.constructs.operands import held
from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.translate import call

_WHEREABOUTS = (Primitive.ZONE, Primitive.HOLDER, Primitive.CONTROLLER, Primitive.POSITION)


def as_it_was(code: FunctionBuilder, node: t.Expression) -> c.Expr | None:
    """The value of a call or an operator that looks back, or None if it does not. things.py has the fields."""
    match node:
        case t.Call():
            things = code.layout.hindsight.recalling_arguments(code.routine, node)
            if things:
                return _value_then(code, node, things)
        case t.Apply(name=name, arguments=(thing,)) if name in _WHEREABOUTS and code.looks_back_at(thing):
            return code.keep(call(f"{name}_then", code.atom_of(thing)))
        case t.Apply(name=Operator.EQUAL) if any(_is_zone_that_looks_back(code, side) for side in node.arguments):
            return _same_zone(code, node)
        case t.Apply():
            sides = code.layout.hindsight.recalling_sides(code.routine, node, in_guard=code.in_guard)
            if sides:
                return _now_or_then(code, node, sides)
    return None


@contextmanager
def recalling(code: FunctionBuilder, departure: c.Expr) -> Iterator[None]:
    """What is written inside runs on the table of just before a departure, or for NO_DEPARTURE, on the present one."""
    present = code.keep(call("recall", departure))
    with _plainly(code):
        yield
    code.run("come_back", present)


@contextmanager
def _plainly(code: FunctionBuilder) -> Iterator[None]:
    """Nothing that is written inside looks back, or uses what a query has worked out on another table."""
    outer = code.may_look_back, code.kept_calls
    code.may_look_back, code.kept_calls = False, {}
    yield
    code.may_look_back, code.kept_calls = outer


def _as_then(code: FunctionBuilder, node: t.Expression, value: c.Expr) -> t.Get:
    """Like `held`, for use on a recalled table, which knows nothing of stand-ins."""
    if code.layout.hindsight.may_leave(node.type):
        value = call("stood_for", value)
    return held(code, node, value)


def _value_then(code: FunctionBuilder, node: t.Call, things: Sequence[t.Expression]) -> c.Expr:
    """Of several things that have left, the first decides the moment."""
    values = dict(zip(node.arguments, code.atoms_of(node.arguments), strict=True))
    departure = code.keep(m.NO_DEPARTURE)
    for thing in things:
        with code.when(c.equal(departure, m.NO_DEPARTURE)):
            code.add(c.Set(departure, call("departure_of", values[thing])))
    arguments = tuple(_as_then(code, argument, value) for argument, value in values.items())
    as_then = evolve(node, arguments=arguments)
    if node in code.credited:
        code.credited = {*code.credited, as_then}
    with recalling(code, departure):
        result = code.keep(code.value(as_then))
    return result


def _now_or_then(code: FunctionBuilder, test: t.Apply, sides: Sequence[int]) -> c.Expr:
    values = code.atoms_of(test.arguments)
    operands = tuple(held(code, operand, value) for operand, value in zip(test.arguments, values, strict=True))
    with _plainly(code):
        result = code.keep(code.value(evolve(test, arguments=operands)))
    for side in sides:
        departure = code.keep(c.Cond(result, m.NO_DEPARTURE, call("departure_of", values[side])))
        with code.when(c.unequal(departure, m.NO_DEPARTURE)):
            thing = _as_then(code, test.arguments[side], values[side])
            other = test.arguments[1 - side]
            with _without_stand_ins(code, other), recalling(code, departure):
                code.add(c.Set(result, code.value(evolve(test, arguments=(thing, other)))))
    return result


@contextmanager
def _without_stand_ins(code: FunctionBuilder, node: t.Expression) -> Iterator[None]:
    """Within this, the outer locals that an expression uses name the things that they stood for."""
    nodes = list(t.walk(node))
    own = {inner.local for inner in nodes if isinstance(inner, t.Query)}
    used = [inner.local for inner in nodes if isinstance(inner, t.Get) and inner.local not in own]
    outer = {local: code.place(local) for local in used if code.layout.hindsight.may_leave(local.type)}
    for local, place in outer.items():
        thing = call("untagged", place) if code.plan.is_carrier(local) else place
        code.places[local] = code.keep(call("stood_for", thing))
    yield
    code.places.update(outer)


def _is_zone_that_looks_back(code: FunctionBuilder, node: t.Expression) -> bool:
    return isinstance(node, t.Apply) and node.name is Primitive.ZONE and code.looks_back_at(node.arguments[0])


def _same_zone(code: FunctionBuilder, test: t.Apply) -> c.Expr:
    """`card.zone is grave` holds of where the card is, and of where it was."""
    now: list[c.Expr] = []
    then: list[c.Expr] = []
    for side in test.arguments:
        if isinstance(side, t.Apply) and _is_zone_that_looks_back(code, side):
            thing = code.atom_of(side.arguments[0])
            now.append(code.keep(call("zone", thing)))
            then.append(code.keep(call("zone_then", thing)))
        else:
            zone = code.fixed(code.value(side))
            now.append(zone)
            then.append(zone)
    return c.either(c.equal(*now), c.equal(*then))
