"""Lowers changes to the lists that `var` fields and lasting blocks hold. runtime/stored_lists.py does the work.

sequences.py reads such a list where it lies, and copies it to the stack of lists for whatever must hold it.
"""

from typing import assert_never

from attrs import frozen

from rulebender.dsl.program import Assignment, Kind, Type, item_of, tree as t
from rulebender.interpreter import core_language as c
from rulebender.interpreter.core_language import Array
from rulebender.interpreter.lowering.builder import FunctionBuilder
from rulebender.interpreter.lowering.constructs import things
from rulebender.interpreter.lowering.constructs.sequences import StoredList, each_stored, start_building
from rulebender.interpreter.lowering.memory import data, table
from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.translate import call


@frozen
class Holder:
    """Whose list is changed, which of the field's lists it is, and for `+=` and `-=`, the list as the code reads it."""

    thing: c.Expr
    index: c.Expr
    before: c.Expr


def store(code: FunctionBuilder, cell: c.Expr, items: c.Expr, type_: Type) -> None:
    """Makes the word at an address in the table hold a copy of a list on the stack."""
    code.run("set_list", cell, items, _are_things(type_))


def change_field(code: FunctionBuilder, node: t.Assign, target: t.Read, holder: Holder, items: c.Expr) -> None:
    field = target.field
    cell = code.keep(c.add(holder.thing, c.add(holder.index, code.layout.slots[field])))
    description = data(code.plan.listed(code.plan.described(field)), c.add(holder.index, 1))

    def announce(event: int, skipped: c.Expr = 0) -> None:
        with code.recording():
            code.run("announce_list", event, holder.thing, description, skipped, 0)

    if field.bounds and node.operator is not Assignment.SUBTRACT:
        each_stored(code, StoredList(Array.LISTS, items), lambda item: things.check_range(code, field, item, node.span))
    if node.operator is not Assignment.SET and code.looks_back_at(target.thing):
        # The trigger goes on from the list that the thing had when it left play.
        with code.when(c.unequal(holder.before, table(cell))):
            store(code, cell, _copied(code, holder.before), field.type)
            announce(m.CHANGED)

    match node.operator:
        case Assignment.SET:
            store(code, cell, items, field.type)
            announce(m.CHANGED)
        case Assignment.ADD:
            count_before = code.keep(table(table(cell)))
            code.run("append_to_list", cell, items, _are_things(field.type))
            announce(m.APPENDED, count_before)
        case Assignment.SUBTRACT:
            code.run("remove_from_list", cell, items, _are_things(field.type))
            announce(m.CHANGED)
        case _:
            assert_never(node.operator)


def _copied(code: FunctionBuilder, address: c.Expr) -> c.Expr:
    start = start_building(code)
    code.add(c.Copy(Array.BUILDING, Array.TABLE, c.add(address, 1), table(address)))
    return code.keep(call("built", start))


def _are_things(type_: Type) -> int:
    return int(isinstance(item_of(type_), Kind))
