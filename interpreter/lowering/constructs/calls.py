"""Lowers calls of effects, values and abilities.

A call that may wait for an answer must be a statement of its own, for passes/resuming.py. So the result of anything but
a value is kept in a variable.
"""

from collections.abc import Sequence
from typing import assert_never

from rulebender.dsl.program import CallMode, ListOf, Role, Routine, tree as t
from rulebender.interpreter import core_language as c
from rulebender.interpreter.core_language import Array
from rulebender.interpreter.lowering.builder import APPLIED, FunctionBuilder
from rulebender.interpreter.lowering.constructs import notes
from rulebender.interpreter.lowering.constructs.things import face_of
from rulebender.interpreter.lowering.memory import data, register
from rulebender.interpreter.lowering.symbols import AbilityTable, Onward, OwnCode
from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.translate import call


def call_routine(code: FunctionBuilder, node: t.Call) -> c.Expr:
    kept = code.kept_calls.get(node)
    if not kept:
        return _call(code, node)
    with code.when(c.negated(kept.known)):
        code.add(c.Set(kept.value, _call(code, node)))
        code.add(c.Set(kept.known, 1))
        if kept.floor and isinstance(node.type, ListOf):
            code.add(c.Set(kept.floor, c.Size(Array.LISTS)))
    return kept.value


def _call(code: FunctionBuilder, node: t.Call) -> c.Expr:
    arguments = _arguments(code, node.routine, node.arguments)
    if node.routine.role in (Role.EFFECT, Role.PHASE):
        arguments = _without_stand_ins(code, node, arguments)
    if node.how is CallMode.ONWARD:
        arguments.append(APPLIED)
    elif node.routine.role is Role.ON and code.routine.this:
        arguments.insert(0, code.place(code.routine.this))
    result = c.Call(_callee(code, node), tuple(arguments))
    code.note_result(node)
    if node in code.credited:
        return _with_modifiers_recorded(code, result)
    if node.routine.role is Role.VALUE and not isinstance(node.type, ListOf):
        return result
    result_kept = code.keep(result)
    _point_out_handled(code, node.routine, node.arguments)
    return result_kept


def _arguments(code: FunctionBuilder, routine: Routine, arguments: Sequence[t.Expression]) -> list[c.Expr]:
    if routine.role is Role.VALUE:
        return code.values(arguments)
    pairs = zip(routine.parameters, arguments, strict=False)
    tagged = {given for own, given in pairs if notes.takes_tag(code, routine, own)}
    return code.in_order(arguments, lambda given: (notes.carried if given in tagged else notes.plainly)(code, given))


def _point_out_handled(code: FunctionBuilder, routine: Routine, arguments: Sequence[t.Expression]) -> None:
    """An effect that is not given the tag of a thing cannot say itself that it has moved that thing."""
    for own, given in zip(routine.parameters, arguments, strict=False):
        if own in code.layout.secrets.handled and not notes.takes_tag(code, routine, own):
            notes.point_out(code, given)


def _with_modifiers_recorded(code: FunctionBuilder, value: c.Expr) -> c.Expr:
    with code.recording():
        code.increase(register(m.EXPLAINING), 1)
    result = code.keep(value)
    with code.recording():
        code.increase(register(m.EXPLAINING), -1)
    return result


def _without_stand_ins(code: FunctionBuilder, node: t.Call, values: list[c.Expr]) -> list[c.Expr]:
    """An effect that would move or change a thing that has left and come back is given `none`."""
    hindsight = code.layout.hindsight
    missed = [
        hindsight.may_hold_a_stand_in(code.routine, argument) and hindsight.changes(node.routine, parameter)
        for parameter, argument in zip(node.routine.parameters, node.arguments, strict=True)
    ]
    if not any(missed):
        return values
    values = [code.atom(value) for value in values]
    for index, value in enumerate(values):
        if missed[index]:
            values[index] = c.Cond(call("is_stand_in", value), 0, value)
    return values


def _callee(code: FunctionBuilder, node: t.Call) -> str:
    match node.how:
        case CallMode.PLAIN:
            return code.plan.entry(node.routine)
        case CallMode.ONWARD:
            return code.plan.symbols.name(Onward(node.routine))
        case CallMode.ORIGINAL:
            return code.plan.symbols.name(OwnCode(node.routine))
        case _:
            assert_never(node.how)


def perform(code: FunctionBuilder, node: t.Perform) -> c.Expr:
    """A face says which function of the ability's table is its own. That of `none` is the one that does nothing."""
    thing = code.fixed(code.value(node.thing))
    arguments = [code.atom(word) for word in _arguments(code, node.ability, node.arguments)]
    index = c.Cond(_may_act(code, node.thing, thing), data(face_of(code, thing), code.layout.slots[node.ability]), 0)
    table = code.plan.symbols.name(AbilityTable(node.ability))
    code.note_result(node)
    return code.keep(c.Dispatch(table, index, (thing, *arguments)))


def _may_act(code: FunctionBuilder, written: t.Expression, thing: c.Expr) -> c.Expr:
    if not code.layout.abilities:
        return thing
    if code.looks_back_at(written):
        return c.both(thing, call("could_act", thing, m.NO_DEPARTURE))
    return c.both(thing, call("may_act", thing))
