"""Lowers lasting blocks, such as `until end of turn:`.

A block outlives the call that starts it, so it is a closure. What never changes about it lies in the data. Each time
that it starts, it gets a record in the table, with a copy of the locals that it keeps. That record is the `this` of its
hooks, as a card is of the card's.
"""

from rulebender.dsl.program import Kind, ListOf, Type, ZoneOf, tree as t
from rulebender.interpreter import core_language as c
from rulebender.interpreter.core_language import Array
from rulebender.interpreter.lowering.builder import THIS, FunctionBuilder
from rulebender.interpreter.lowering.catalog import LastingSite
from rulebender.interpreter.lowering.constructs import stored_lists
from rulebender.interpreter.lowering.memory import table
from rulebender.interpreter.lowering.symbols import HookTable
from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.translate import call


def start_block(code: FunctionBuilder, node: t.Lasting) -> None:
    """After the locals, the record holds the thing whose leaving play ends the block, or `none`."""
    block = _describe(code, node)
    leaver = code.atom_of(node.leaves) if node.leaves else 0
    record = code.keep(c.Size(Array.TABLE))
    source = code.source or code.layout.game
    starts_empty = [local is node.armed or isinstance(local.type, ListOf) for local in node.captures]
    kept = [0 if is_empty else code.place(local) for local, is_empty in zip(node.captures, starts_empty, strict=True)]
    code.add(c.Push(Array.TABLE, (block, source, m.IN_FORCE, *kept, leaver)))
    for slot, local in enumerate(node.captures, m.CAPTURES):
        if isinstance(local.type, ListOf):
            stored_lists.store(code, c.add(record, slot), code.atom_of(t.use_of(local)), local.type)
    code.run("begin_block", record)
    if node.leaves:
        _end_if_it_has_left(code, node, record, leaver)


def enter_block(code: FunctionBuilder, node: t.Lasting) -> None:
    """Begins a function whose `this` is a record of the block."""
    for slot, local in enumerate(node.captures, m.CAPTURES):
        code.places[local] = table(THIS, slot)
    code.source = table(THIS, m.SOURCE)


def forget_stand_ins(code: FunctionBuilder, node: t.Lasting) -> None:
    """For the block's `afterwards`, to which a thing that has left is `none` even while a trigger can still read it."""
    for local in node.captures:
        if code.layout.has_triggers and code.layout.hindsight.may_leave(local.type) and not local.mutable:
            kept = code.keep(code.places[local])
            code.places[local] = code.keep(c.Cond(call("is_stand_in", kept), 0, kept))


def _describe(code: FunctionBuilder, node: t.Lasting) -> int:
    """Puts the block in the data, and gives its address there."""
    plan = code.plan
    hooks = plan.listed([plan.hook(hook, node) for hook in (*node.timers, *node.hooks)])
    keeps = plan.listed([*(_sort_of(local.type) for local in node.captures), m.THING])
    mentions = plan.listed([*_slots_of_things(node), m.CAPTURES + len(node.captures)])
    afterwards = plan.table_index(HookTable.AFTERWARDS, node.afterwards, node)
    block = plan.record({m.BLOCK_HOOKS: hooks, m.MENTIONS: mentions, m.AFTERWARDS: afterwards, m.KEEPS: keeps})
    code.catalog.lasting[block] = LastingSite(node, code.routine)
    return block


def _end_if_it_has_left(code: FunctionBuilder, node: t.Lasting, record: c.Expr, leaver: c.Expr) -> None:
    """The block forgets the thing first, just as if it had seen it leave."""
    with code.when(c.negated(call("in_play", leaver))):
        for slot in _slots_of_things(node):
            kept = table(record, slot)
            code.add(c.assign(kept, c.Cond(c.equal(kept, leaver), 0, kept)))
        code.run("end_block", record)


def _slots_of_things(node: t.Lasting) -> list[int]:
    return [slot for slot, local in enumerate(node.captures, m.CAPTURES) if isinstance(local.type, Kind)]


def _sort_of(type_: Type) -> int:
    match type_:
        case ZoneOf():
            return m.WHOLE_ZONE
        case Kind():
            return m.THING
        case ListOf(item):
            return m.THING_LIST if isinstance(item, Kind) else m.PLAIN_LIST
    return m.PLAIN
