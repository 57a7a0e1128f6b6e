"""Lowers statements. This module names every sort, and has those that branch, loop and end the game."""

from typing import assert_never

from attrs import frozen

from rulebender.dsl.program import (
    BOOL,
    INT,
    Member,
    Outcome,
    tree as t,
)
from rulebender.interpreter import core_language as c
from rulebender.interpreter.core_language import Array, Operator
from rulebender.interpreter.lowering.builder import THIS, FunctionBuilder
from rulebender.interpreter.lowering.catalog import Failure, SiteRole
from rulebender.interpreter.lowering.constructs import (
    assignments,
    facts,
    lasting_blocks,
    menus,
    notes,
    odds,
    probing,
    secret_loops,
    sequences,
    texts,
    things,
    zones,
)
from rulebender.interpreter.lowering.memory import register, seat_mask, table
from rulebender.interpreter.runtime import memory_map as m

# An `if` with more conditions than this is written flat, since code that nests without end suits no compiler.
_MOST_NESTED_CONDITIONS = 4


def lower_block(code: FunctionBuilder, block: t.Block) -> None:
    probing.block(code, block)
    for node in block:
        site = code.line(node.span, SiteRole.STATEMENT)
        probing.line(code, site)
        code.credited = _credited_calls(code, node)
        if not code.pure and (code.credited or _may_cause_events(node) or _may_carry_credits(code, node)):
            code.add(c.Recording((c.Emit((m.AT, site)),)))
        notes.follow_shuffled(code, node)
        with odds.statement(code, node), notes.noting_whole(code, node):
            _statement(code, notes.with_operands_held(code, node))


def _statement(code: FunctionBuilder, node: t.Statement) -> None:
    match node:
        case t.Let():
            assignments.let(code, node)
        case t.Assign():
            assignments.assign(code, node)
        case t.Do():
            code.value(node.call)
        case t.If():
            _if(code, node)
        case t.For():
            _for(code, node)
        case t.Repeat():
            _repeat(code, node)
        case t.While():
            _while(code, node)
        case t.Break():
            code.add(c.Break())
        case t.Return():
            _return(code, node)
        case t.Move():
            zones.move(code, node)
        case t.Shuffle():
            odds.shuffle(code, code.value(node.zone))
        case t.Show():
            zones.show(code, node)
        case t.Tell():
            facts.tell(code, node)
        case t.Destroy():
            zones.destroy(code, node)
        case t.Log():
            notes.tell(code, node.text.parts)
            with code.recording():
                texts.emit_text(code, m.SAID, node.text.parts)
        case t.Fail():
            _fail(code, node)
        case t.End():
            _end(code, node)
        case t.AtOnce():
            _at_once(code, node)
        case t.Menu():
            menus.menu(code, node, lower_block)
        case t.Offer():
            menus.take_offer(code, node, lower_block)
        case t.Forbid():
            pass  # its hook's guard has said it all
        case t.Lasting():
            lasting_blocks.start_block(code, node)
        case t.Expire():
            code.run("stop_block" if node.timed else "end_block", THIS)
        case _:
            assert_never(node)


def _credited_calls(code: FunctionBuilder, node: t.Statement) -> set[t.Call]:
    """The statement's calls of numbers that cards may modify, outside conditions. The log will say which cards did."""
    if code.pure or not code.layout.modified_values or t.blocks_in(node):
        return set()
    nodes = list(t.walk(node))
    calls = {inner for inner in nodes if isinstance(inner, t.Call) and inner.routine in code.layout.modified_values}
    if not calls:
        return calls
    apart = [
        inner for inner in nodes if isinstance(inner, t.Choice) or (isinstance(inner, t.Expr) and inner.type is BOOL)
    ]
    return calls.difference(t.walk(tuple(apart)))


def _may_carry_credits(code: FunctionBuilder, node: t.Statement) -> bool:
    return isinstance(node, t.Let) and node.local.type is INT and bool(code.layout.modified_values)


def _may_cause_events(node: t.Statement) -> bool:
    """Whether to emit the statement's place first, so that events can name their line. A wrong yes only costs time."""
    match node:
        case t.Assign(target=t.Get(), value=t.Const()):
            return False
        case t.If():
            first_condition, _ = node.branches[0]
            return t.has_effects(first_condition)
        case t.For():
            return t.has_effects(node.each)
        case t.Break() | t.Return() | t.Let() | t.AtOnce():
            return t.has_effects(node)
    return True


# ---------------------------------------------------------------- branches and loops


@frozen
class _Arm:
    """One condition of an `if`: the statements that its test needs, the test, and the block that it guards."""

    needed: c.Block
    test: c.Expr
    body: c.Block


def _if(code: FunctionBuilder, node: t.If) -> None:
    arms: list[_Arm] = []
    for condition, body in node.branches:
        with code.collecting() as needed:
            if arms:  # the first condition has the site of the statement itself
                code.line(condition.span, SiteRole.CONDITION)
            test = code.value(condition)
        arms.append(_Arm(tuple(needed), test, _block_apart(code, body)))
    otherwise = _block_apart(code, node.otherwise)
    if len(arms) > _MOST_NESTED_CONDITIONS:
        _add_flat(code, arms, otherwise)
    else:
        _add_nested(code, arms, otherwise)


def _block_apart(code: FunctionBuilder, block: t.Block) -> c.Block:
    with code.collecting() as statements:
        lower_block(code, block)
    return tuple(statements)


def _add_nested(code: FunctionBuilder, arms: list[_Arm], otherwise: c.Block) -> None:
    rest = otherwise
    for arm in reversed(arms):
        rest = (*arm.needed, c.If(arm.test, arm.body, rest))
    code.add(*rest)


def _add_flat(code: FunctionBuilder, arms: list[_Arm], otherwise: c.Block) -> None:
    undecided = code.keep(1)
    for arm in arms:
        with code.when(undecided):
            code.add(*arm.needed)
            code.add(c.If(arm.test, (c.Set(undecided, 0), *arm.body)))
    code.add(c.If(undecided, otherwise))


def _for(code: FunctionBuilder, node: t.For) -> None:
    """A `for` goes through the items that there were at its start, so it copies them if its body might change them."""

    def turn(item: c.Expr) -> None:
        notes.bind(code, node.each.local, item)
        lower_block(code, node.body)

    if code.takes_notes and node in code.layout.secrets.carriers:
        secret_loops.for_items(code, node, lower_block)
        return
    may_change_things = not code.pure or any(isinstance(inner, t.Assign) for inner in t.walk(node.body))
    needs_a_copy = may_change_things and sequences.can_be_disturbed(code, node.each)
    if sequences.is_one_loop(node.each) and not needs_a_copy:
        sequences.each(code, node.each, turn)
    else:
        copy = sequences.StoredList(Array.LISTS, sequences.build(code, node.each))
        sequences.each_stored(code, copy, turn)


def _repeat(code: FunctionBuilder, node: t.Repeat) -> None:
    if code.takes_notes and node in code.layout.secrets.carriers:
        secret_loops.repeat(code, node, lower_block)
        return
    remaining = code.keep(code.value(node.times))
    with code.loop(c.greater(remaining, 0)):
        code.spend(1)
        code.increase(remaining, -1)
        lower_block(code, node.body)


def _while(code: FunctionBuilder, node: t.While) -> None:
    """The condition goes inside the loop, since it may need statements of its own."""
    with code.loop(1):
        code.line(node.span, SiteRole.CONDITION)
        code.spend(1)
        if node.condition:
            code.break_if(c.negated(code.value(node.condition)))
        lower_block(code, node.body)


def _return(code: FunctionBuilder, node: t.Return) -> None:
    if node.value and code.layout.secrets.gives_notes(code.routine):
        code.add(c.Return(notes.carried(code, node.value)))
    else:
        code.add(c.Return(code.value(node.value) if node.value else 0))


# ---------------------------------------------------------------- triggers


def _at_once(code: FunctionBuilder, node: t.AtOnce) -> None:
    layout = code.layout
    is_outermost = c.negated(register(m.HELD))
    start = code.keep(c.Size(Array.TRIGGERS))
    if layout.has_triggers:
        code.add(c.If(is_outermost, (c.assign(register(m.HELD_SINCE), c.Size(Array.DEPARTURES)),)))
        code.increase(register(m.WATCHING), 1)
    code.increase(register(m.HELD), 1)
    lower_block(code, node.body)
    code.line(node.span, SiteRole.CONDITION)
    code.increase(register(m.HELD), -1)
    if layout.has_afterwards:
        with code.when(c.both(c.greater(c.Size(Array.TRIGGERS), start), is_outermost)):
            code.run("run_held_afterwards", start)
    resolve_triggers(code, start)
    if layout.has_triggers:
        stop_watching(code)


def stop_watching(code: FunctionBuilder) -> None:
    code.increase(register(m.WATCHING), -1)
    with code.when(c.Size(Array.DEPARTURES)):
        code.run("drop_departures")


def resolve_triggers(code: FunctionBuilder, start: c.Expr) -> None:
    """Resolves those that have been queued since TRIGGERS had this size, unless an `at once` is holding them."""
    if not code.layout.has_triggers and not code.layout.has_afterwards:
        return
    any_queued = c.greater(c.Size(Array.TRIGGERS), start)
    with code.when(c.both(any_queued, c.negated(register(m.HELD)))):
        code.run("resolve_triggers", start)


# ---------------------------------------------------------------- endings


def _fail(code: FunctionBuilder, node: t.Fail) -> None:
    with code.recording():
        code.add(c.Truncate(Array.WORDS, 0))
        texts.push_text(code, node.text.parts)
    code.add(c.Do(code.failure(Failure(node.text.span.text, node.span, worded=True))))


def _end(code: FunctionBuilder, node: t.End) -> None:
    if node.players:
        _pay(code, node.players, payoff=1 if node.outcome is Outcome.WON else -1)
    status = m.UNFINISHED if node.outcome is Outcome.UNFINISHED else m.OVER
    end_game(code, node.ending, status)


def end_game(code: FunctionBuilder, ending: Member, status: int) -> None:
    field = code.plan.program.kinds["Game"].fields["ending"]
    things.change(code, code.layout.game, field, ending.number)
    probing.ending(code, ending)
    code.run("finish", status)


def _pay(code: FunctionBuilder, named: t.Expression, payoff: int) -> None:
    """The players who are named get the payoff, and the others its opposite. If nobody is named, it is a draw."""
    field = code.plan.program.kinds["Player"].fields["payoff"]
    players = zones.things_of(code, named)
    seats = code.keep(0)

    def note_seat(player: c.Expr) -> None:
        code.add(c.Set(seats, c.Op(Operator.BIT_OR, seats, seat_mask(player))))

    def pay(player: c.Expr) -> None:
        is_named = c.Op(Operator.BIT_AND, c.Op(Operator.SHIFT_RIGHT, seats, table(player, m.SEAT)), 1)
        otherwise = c.Cond(seats, -payoff, 0)
        things.change(code, player, field, code.keep(c.Cond(is_named, payoff, otherwise)))

    players.each(code, note_seat)
    sequences.each_fixture(code, things.players(code), pay)
