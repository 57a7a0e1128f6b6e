"""Lowers expressions. This module names every sort, and hands most of them to a neighbour."""

from functools import partial
from typing import assert_never

from rulebender.dsl.program import BOOL, Design, ListOf, Operator, Primitive, tree as t
from rulebender.dsl.secrets import callee
from rulebender.interpreter import core_language as c
from rulebender.interpreter.lowering.builder import FunctionBuilder
from rulebender.interpreter.lowering.constructs import (
    aggregates,
    arithmetic,
    calls,
    decisions,
    looking_back,
    notes,
    odds,
    probing,
    things,
    zones,
)
from rulebender.interpreter.lowering.constructs.operands import in_written_order
from rulebender.interpreter.lowering.constructs.sequences import build
from rulebender.interpreter.lowering.memory import table
from rulebender.interpreter.lowering.old_values import in_the_past
from rulebender.interpreter.runtime.translate import call


def lower_expression(code: FunctionBuilder, node: t.Expression) -> c.Expr:
    """Other modules reach this as `code.value`. The value of a list is its address in LISTS."""
    routine = callee(node)
    is_tagged = routine and code.layout.secrets.gives_notes(routine) and code.wants_tag_from is not node
    word = _word(code, notes.with_operands_held(code, node))
    if is_tagged or notes.may_have_a_tag(code, node):
        return notes.untagged(code, word, node.type)
    return word


def _word(code: FunctionBuilder, node: t.Expression) -> c.Expr:
    node = in_written_order(code, node)
    if code.may_look_back and (looked_back := looking_back.as_it_was(code, node)) is not None:
        return looked_back
    word = partial(probing.value, code, node, partial(_plain_word, code, node))
    return odds.value(code, node, word)


def _plain_word(code: FunctionBuilder, node: t.Expression) -> c.Expr:
    match node:
        case t.Get():
            return build(code, node) if code.is_in_the_table(node) else code.place(node.local)
        case t.Apply():
            if isinstance(node.name, Operator):
                return _operator(code, node.name, node)
            return _primitive(code, node.name, node)
        case t.Const() | t.Read() | t.Cells() if isinstance(node.type, ListOf):
            return build(code, node)
        case t.Every() | t.Query():
            return build(code, node)
        case t.Const():
            return things.constant(code, node)
        case t.Read():
            return things.read(code, node)
        case t.Cells():
            return _cell(code, node)
        case t.Call():
            return calls.call_routine(code, node)
        case t.Perform():
            return calls.perform(code, node)
        case t.IsKind():
            return _is_or_as(code, node)
        case t.During():
            return c.unequal(table(code.layout.during[node.routine]), 0)
        case t.Choice():
            return decisions.choice(code, node)
        case t.Create():
            return zones.create(code, node)
        case _:
            assert_never(node)


def _operator(code: FunctionBuilder, operator: Operator, node: t.Apply) -> c.Expr:
    operands = node.arguments
    match operator:
        case Operator.ADD | Operator.SUBTRACT:
            return arithmetic.within_limit(code, arithmetic.unchecked(code, node))
        case Operator.MULTIPLY:
            return arithmetic.within_limit(code, c.multiply(*code.values(operands)))
        case Operator.DIVIDE:
            return arithmetic.divide(code, c.Operator.DIVIDE, operands)
        case Operator.REMAINDER:
            return arithmetic.divide(code, c.Operator.REMAINDER, operands)
        case Operator.LESS | Operator.AT_MOST | Operator.GREATER | Operator.AT_LEAST:
            return arithmetic.compare(code, c.Operator[operator.name], operands)
        case Operator.EQUAL:
            return arithmetic.equal(code, operands)
        case Operator.AND | Operator.OR:
            return arithmetic.logic(code, c.Operator[operator.name], operands)
        case Operator.NOT:
            return c.negated(code.value(operands[0]))
        case Operator.IF:
            return arithmetic.conditional(code, *operands)
        case Operator.RANGE | Operator.LIST | Operator.CONTENTS | Operator.PLAYERS:
            return build(code, node)
        case Operator.JOIN | Operator.WITHOUT | Operator.TOP | Operator.BOTTOM:
            return build(code, node)
        case Operator.IN:
            sought, items = operands
            return aggregates.contains(code, sought, items)
        case Operator.AT:
            items, position = operands
            return aggregates.item_at(code, items, position, node.type)
        case Operator.EMPTY:
            return aggregates.is_empty(code, operands[0])
        case Operator.SAME_DESIGN:
            return _has_design(code, *operands)
        case Operator.IN_PLAY:
            return _call_runtime(code, "in_play", node)
        case Operator.THE:
            return call("oldest", things.face_of(code, code.atom_of(operands[0])))
        case Operator.RANDOM:
            return decisions.random_item(code, operands[0])
        case Operator.OLD:
            return _old(code, operands[0])
        case _:
            assert_never(operator)


def _primitive(code: FunctionBuilder, primitive: Primitive, node: t.Apply) -> c.Expr:
    match primitive:
        case Primitive.COUNT:
            return aggregates.count(code, *node.arguments)
        case Primitive.SUM:
            return aggregates.total(code, *node.arguments)
        case Primitive.ANY:
            return aggregates.any_of(code, *node.arguments)
        case Primitive.ALL:
            return aggregates.all_of(code, *node.arguments)
        case Primitive.MIN:
            return aggregates.extreme(code, node.arguments[0], c.Operator.LESS)
        case Primitive.MAX:
            return aggregates.extreme(code, node.arguments[0], c.Operator.GREATER)
        case Primitive.FIRST:
            return aggregates.first(code, node.arguments[0], node.type)
        case Primitive.LAST:
            return aggregates.last(code, node.arguments[0], node.type)
        case Primitive.NEIGHBOURS:
            return build(code, node)
    # Each of the others is the function of its name in runtime/builtin_functions.py.
    return _call_runtime(code, primitive.value, node)


def _call_runtime(code: FunctionBuilder, name: str, node: t.Apply) -> c.Expr:
    code.note_result(node)
    result = call(name, *code.atoms_of(node.arguments))
    return code.keep(result) if isinstance(node.type, ListOf) else result


def _cell(code: FunctionBuilder, node: t.Cells) -> c.Expr:
    """The cell at a column and row, which both count from 1, or `none` if that is off the grid."""
    grid = node.grid
    column, row = map(code.atom, arithmetic.all_unchecked(code, node.at))
    inside = c.both(c.between(column, 1, grid.columns), c.between(row, 1, grid.rows))
    position = c.add(c.multiply(row, grid.columns), column)
    cell = things.cells(code, grid).at(position, first_position=grid.columns + 1)
    return c.Cond(inside, cell, 0)


def _is_or_as(code: FunctionBuilder, node: t.IsKind) -> c.Expr:
    thing = code.atom_of(node.thing)
    test = things.is_kind(code, thing, node.kind)
    if node.type is BOOL:
        return test
    return c.Cond(test, thing, 0)


def _has_design(code: FunctionBuilder, thing: t.Expression, design: t.Expression) -> c.Expr:
    assert isinstance(design, t.Const) and isinstance(design.value, Design)
    return c.equal(things.face_of(code, code.atom_of(thing)), code.plan.face(design.value))


def _old(code: FunctionBuilder, node: t.Expression) -> c.Expr:
    with code.collecting() as needed:
        value = code.value(node)
    code.add(*in_the_past(tuple(needed), code.plan.symbols))
    return code.keep(in_the_past(value, code.plan.symbols))
