"""Lowers lasting blocks, such as `until end of turn:`.

A block outlives the call that starts it, so it is a closure. What never changes about it lies in the data. Each time
that it starts, it gets a record in the table, with a copy of the locals that it keeps. That record is the `this` of its
hooks, as a card is of the card's.
"""

from rulebender.dsl.program import Kind, ListOf, Local, tree as t
from rulebender.dsl.secrets import is_plain
from rulebender.interpreter import core_language as c
from rulebender.interpreter.core_language import Array
from rulebender.interpreter.lowering.builder import THIS, FunctionBuilder
from rulebender.interpreter.lowering.catalog import LastingSite
from rulebender.interpreter.lowering.constructs import stored_lists
from rulebender.interpreter.lowering.field_descriptions import sort_of_kept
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
    kept = [_kept(code, node, local) for local in node.captures]
    code.add(c.Push(Array.TABLE, (block, source, m.IN_FORCE, *kept, leaver)))
    for slot, local in enumerate(node.captures, m.CAPTURES):
        if isinstance(local.type, ListOf):
            stored_lists.store(code, c.add(record, slot), code.atom_of(t.use_of(local)), local.type)
    code.run("begin_block", record)
    if node.leaves:
        _end_if_it_has_left(code, node, record, leaver)


def _kept(code: FunctionBuilder, node: t.Lasting, local: Local) -> c.Expr:
    """Only a plain value is kept with its tag, as the runtime must be able to read the others."""
    if local is node.armed or isinstance(local.type, ListOf):
        return 0
    if code.plan.is_carrier(local) and not is_plain(local.type):
        return code.value(t.use_of(local))
    return code.place(local)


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
    keeps = plan.listed([*(sort_of_kept(local.type) for local in node.captures), m.THING])
    mentions = plan.listed([*_slots_of_things(node), m.CAPTURES + len(node.captures)])
    afterwards = plan.table_index(HookTable.AFTERWARDS, node.afterwards, node)
    block = plan.record(
        {
            m.BLOCK_HOOKS: hooks,
            m.MENTIONS: mentions,
            m.AFTERWARDS: afterwards,
            m.KEEPS: keeps,
            m.BEGUN_IN_SECRET: int(node in code.layout.secrets.begun_in_secret),
        }
    )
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
