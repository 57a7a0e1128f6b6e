"""Lowers the statements that give a local or a field its value."""

from typing import assert_never

from rulebender.dsl.program import (
    INT,
    Assignment,
    ListOf,
    Local,
    Operator as ScriptOperator,
    SeenBy,
    tree as t,
)
from rulebender.dsl.secrets import acts, is_plain
from rulebender.interpreter import core_language as c
from rulebender.interpreter.lowering.builder import THIS, FunctionBuilder
from rulebender.interpreter.lowering.catalog import Failure
from rulebender.interpreter.lowering.constructs import (
    facts,
    notes,
    probing,
    stored_lists,
    things,
)
from rulebender.interpreter.lowering.constructs.arithmetic import within_limit
from rulebender.interpreter.lowering.memory import seat_mask, table
from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.translate import call


def let(code: FunctionBuilder, node: t.Let) -> None:
    is_carrier = code.plan.is_carrier(node.local)
    variable = code.keep(notes.carried(code, node.value) if is_carrier else code.value(node.value))
    code.places[node.local] = variable
    if node.local.mutable or is_carrier:
        code.solid.discard(variable)


def assign(code: FunctionBuilder, node: t.Assign) -> None:
    if isinstance(node.target, t.Get) and code.plan.is_carrier(node.target.local):
        _assign_carrier(code, node, node.target)
        return
    value = code.atom_of(node.value)
    match node.target:
        case t.Get():
            _assign_local(code, node.target.local, node.operator, value)
        case t.Read():
            _assign_field(code, node, node.target, value)
        case _:
            assert_never(node.target)


def _assign_carrier(code: FunctionBuilder, node: t.Assign, target: t.Get) -> None:
    is_kept_by_a_block = isinstance(code.place(target.local), c.Load)
    if is_kept_by_a_block and not is_plain(target.type):
        word = code.value(node.value)
    elif node.operator is Assignment.SET:
        word = notes.carried(code, node.value)
    else:
        step = notes.held(code, node.value) if acts(node.value) else node.value
        operator = ScriptOperator.ADD if node.operator is Assignment.ADD else ScriptOperator.SUBTRACT
        total = t.Apply(node.span, INT, operator, (target, step))
        word = notes.carried(code, total, is_secret=node in code.layout.secrets.secret)
    _assign_local(code, target.local, Assignment.SET, code.atom(word))


def _assigned(code: FunctionBuilder, before: c.Expr, operator: Assignment, value: c.Expr) -> c.Expr:
    match operator:
        case Assignment.SET:
            return value
        case Assignment.ADD:
            return within_limit(code, c.add(before, value))
        case Assignment.SUBTRACT:
            return within_limit(code, c.subtract(before, value))
        case _:
            assert_never(operator)


def _assign_local(code: FunctionBuilder, local: Local, operator: Assignment, value: c.Expr) -> None:
    place = code.place(local)
    if isinstance(place, c.Load) and isinstance(local.type, ListOf):
        stored_lists.store(code, place.index, value, local.type)
    else:
        if isinstance(local.type, ListOf):
            code.assigned_a_list_to(local)
        code.add(c.assign(place, _assigned(code, place, operator, value)))
        if local.type is INT:
            probing.amount(code, place)
    if isinstance(place, c.Load):  # the local is kept in the record of a lasting block
        with code.recording():
            code.run("announce_block", m.LASTING_CHANGED, THIS)


def _assign_field(code: FunctionBuilder, node: t.Assign, target: t.Read, value: c.Expr) -> None:
    field = target.field
    slot = code.layout.slots[field]
    thing = things.holder_of_field(code, target)
    if things.may_be_missing(code, target, thing):
        no_thing = Failure(f"this cannot change the `{field.name}` of `none`, or of a design", target.span)
        code.fail_if(c.at_most(thing, 0), code.failure(no_thing))
    index = things.index_of_keys(code, target)
    slot_of_value = code.atom(c.add(index, slot))

    before = 0 if node.operator is Assignment.SET else things.word_of(code, target, thing, slot_of_value)
    if isinstance(field.type, ListOf):
        stored_lists.change_field(code, node, target, stored_lists.Holder(thing, index, before), value)
    else:
        value = _assigned(code, before, node.operator, value)
        things.check_range(code, field, value, node.span)
        facts.lapse(code, thing, field, index)
        things.change(code, thing, field, value, index)
    probing.change(code, field, things.field_number(code, field, index), thing, table(thing, slot_of_value))

    if code.looks_back_at(target.thing):
        code.run("note_assignment", thing, slot_of_value)
    if slot == m.OWNER:
        code.run("hand_over", thing)
    if field is code.layout.team:
        code.run("change_teams")
    if field.seen_by is SeenBy.ALL:
        notes.tell(code, [node.value])
    elif code.layout.secrets.carriers:
        code.run("note_overwriting", thing, slot_of_value)
        if field.seen_by is SeenBy.OWNER and field.private_key is None and notes.may_have_a_tag(code, node.value):
            notes.tell(code, [node.value], seat_mask(code.keep(table(thing, m.OWNER))))
        elif field.seen_by in (SeenBy.TEAM, SeenBy.OTHERS) and notes.may_have_a_tag(code, node.value):
            seen_by = m.ITS_TEAM if field.seen_by is SeenBy.TEAM else m.THE_OTHERS
            notes.tell(code, [node.value], code.keep(call("viewers_of", thing, seen_by)))
