"""Lowers the loops whose list or count is a secret. A guess may change that between turns, so it is read at each."""

from rulebender.dsl.program import INT, Operator, Primitive, tree as t
from rulebender.interpreter import core_language as c
from rulebender.interpreter.lowering.builder import FunctionBuilder
from rulebender.interpreter.lowering.constructs import notes
from rulebender.interpreter.lowering.constructs.menus import LowerBlock
from rulebender.interpreter.lowering.constructs.operands import held


def for_items(code: FunctionBuilder, node: t.For, lower_block: LowerBlock) -> None:
    items = notes.held(code, node.each)
    code.loop_lists[node] = items.local
    position = held(code, t.Const(node.span, INT, 0), code.keep(0))
    count = t.Apply(node.span, INT, Primitive.COUNT, (items,))
    item = t.Apply(node.each.span, node.each.local.type, Operator.AT, (items, position))
    with code.loop(1):
        code.spend(1)
        code.increase(code.place(position.local), 1)
        code.break_if(c.greater(code.place(position.local), code.atom_of(count)))
        is_carrier = code.plan.is_carrier(node.each.local)
        notes.bind(code, node.each.local, code.keep(notes.carried(code, item, is_secret=is_carrier)))
        lower_block(code, node.body)


def repeat(code: FunctionBuilder, node: t.Repeat, lower_block: LowerBlock) -> None:
    times = notes.held(code, node.times)
    turns = code.keep(0)
    with code.loop(1):
        code.break_if(c.at_least(turns, code.value(times)))
        code.spend(1)
        code.increase(turns, 1)
        lower_block(code, node.body)
