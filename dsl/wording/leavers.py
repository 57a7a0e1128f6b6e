"""A lasting block ends when a thing that it mentions leaves play. This finds the things of which a card must say so."""

from __future__ import annotations

from functools import lru_cache

from rulebender.dsl.program import Hook, Kind, Local, Operator, Primitive, Program, Timing, Type, ZoneOf, tree as t
from rulebender.dsl.program.program import code_of
from rulebender.dsl.wording import conditions, groups
from rulebender.dsl.wording.context import Context
from rulebender.dsl.wording.sentence_parts import THIS
from rulebender.dsl.wording.vocabulary import vocabulary_of


def of(context: Context, block: t.Lasting, hooks: list[Hook]) -> list[Local]:
    """It goes without saying that what is only about a thing ends when that thing is gone.

    But a block with no other end would be said to last for the rest of the game.
    """
    found = []
    has_another_end = bool(block.timers or block.leaves or block.once)
    for local in block.captures:
        if t.is_use_of(local, block.leaves) or not can_leave_play(context.program, local.type):
            continue
        afterwards = block.afterwards.body if block.afterwards else ()
        is_only_about_it = all(_is_about(hook, local) for hook in hooks) and _is_done_to(local, afterwards)
        is_this_card = context.meanings.get(local) is THIS
        if not (is_only_about_it and (has_another_end or is_this_card)):
            found.append(local)
    return found


def _is_about(hook: Hook, local: Local) -> bool:
    for test in conditions.conjuncts(hook.routine.guard):
        if isinstance(test, t.Apply) and test.name is Operator.EQUAL:
            is_passed = any(t.is_use_of(own, side) for own in hook.routine.parameters for side in test.arguments)
            if is_passed and any(t.is_use_of(local, side) for side in test.arguments):
                return True
    only_acts = hook.timing in (Timing.BEFORE, Timing.AFTER)  # any other hook changes what happens to other things
    return only_acts and _is_done_to(local, hook.routine.body)


def _is_done_to(local: Local, block: t.Block) -> bool:
    return all(isinstance(line, t.Log) or t.is_use_of(local, _acted_on(line)) for line in block)


def _acted_on(line: t.Statement) -> t.Expression | None:
    match line:
        case t.Do(call=t.Call(arguments=arguments)):
            things = [argument for argument in arguments if isinstance(argument.type, Kind)]
            return things[0] if len(things) == 1 else None
        case t.Assign(target=t.Read(thing=thing)):
            return thing
        case t.Move(what=what) | t.Destroy(what=what):
            return what
    return None


@lru_cache(maxsize=256)
def can_leave_play(program: Program, type_: Type) -> bool:
    """Whether some zone that is in play can hold it, and some rule can move it out."""
    if not isinstance(type_, Kind):
        return False

    def may_be(other: Type) -> bool:
        return isinstance(other, Kind) and (other.is_a(type_) or type_.is_a(other))

    fields = [field for kind in program.kinds.values() for field in kind.fields.values() if field.in_play]
    if not any(isinstance(field.type, ZoneOf) and may_be(field.type.item) for field in fields):
        return False
    code = code_of(program)
    nodes = (node for routine in vocabulary_of(program).rules for node in code.get(routine, ()))
    moves = [node for node in nodes if isinstance(node, t.Move | t.Destroy)]
    return any(may_be(groups.member_type(move.what.type)) and _may_take_out_of_play(move) for move in moves)


def _may_take_out_of_play(move: t.Move | t.Destroy) -> bool:
    """It cannot if it goes to a zone that is in play, or takes the top of one that is not."""
    if isinstance(move, t.Move) and isinstance(move.zone, t.Read) and move.zone.field.in_play:
        holder = move.zone.thing
        # A card's zone leaves play with that card.
        return bool(holder) and move.zone.field.kind.root.name not in ("Player", "Cell")
    source = move.what
    if isinstance(source, t.Apply) and source.name in (Primitive.FIRST, Operator.TOP):
        source = source.arguments[-1]
    zone = t.zone_listed(source)
    return not isinstance(zone, t.Read) or zone.field.in_play
