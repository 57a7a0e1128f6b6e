"""Takes the tests of a list into its group's noun: "your other frozen Heroes"."""

from __future__ import annotations

import re
from functools import partial

from rulebender.dsl.program import Design, Enum, FieldRole, Kind, Local, Member, Operator, ZoneOf, tree as t
from rulebender.dsl.wording import english, groups, nouns, positions, relative_clauses, says_templates, zones
from rulebender.dsl.wording.context import Context
from rulebender.dsl.wording.says_shapes import HOLE
from rulebender.dsl.wording.sentence_parts import THIS, YOU


def absorb(group: groups.Group, local: Local, tests: list[t.Expression]) -> list[t.Expression]:
    """Takes in the tests of `local` that the noun itself can express, and returns the others."""
    left = [test for test in tests if not _absorb(group, local, test)]
    if group.place == groups.ANYWHERE and any(positions.places(group.context, local, test) for test in left):
        group.place = ""
    return left


def restrict(group: groups.Group, local: Local, tests: list[t.Expression]) -> None:
    """Takes in all the tests of `local`. Those that the noun cannot express follow it, as "that ..."."""
    if left := absorb(group, local, tests):
        group.details.append(partial(relative_clauses.clauses, group.context, local, left))


def _absorb(group: groups.Group, local: Local, test: t.Expression) -> bool:
    test = group.context.resolve(test)
    owner = group.owner
    if not _express(group, local, test):
        return False
    if group.owner is owner:
        group.context.ledger.cover(test)
    else:  # the owner has still to be said
        group.context.ledger.note(test, t.parts_of(test)[0])
    return True


def _express(group: groups.Group, local: Local, test: t.Expression) -> bool:
    context = group.context
    if context.always_holds(test):
        return True
    match test:
        case t.Apply(name=Operator.SAME_DESIGN, arguments=(thing, design)) if t.is_use_of(local, thing):
            known = context.constant(design)
            if known and isinstance(known.value, Design) and not group.name:
                group.name = context.settings.name(known.value)
                group.narrowed = True
                return True
        case t.Apply(name=Operator.NOT, arguments=(t.IsKind(thing=thing, kind=kind),)) if t.is_use_of(local, thing):
            group.adjectives.append(f"non-{context.called(kind)}")
            return True
        case t.Apply(name=Operator.NOT, arguments=(t.Apply(name=Operator.SAME_DESIGN, arguments=(thing, design)),)):
            if t.is_use_of(local, thing) and isinstance(design, t.Const) and isinstance(design.value, Design):
                group.adjectives.append(f"non-{context.settings.name(design.value)}")
                return True
        case t.Read(thing=thing, field=flag, keys=()) if t.is_use_of(local, thing):
            word = context.label(flag.name).removeprefix("is ")
            if english.can_come_first(word):
                group.adjectives.append(word)
                return True
        case t.Apply(name=Operator.EMPTY, arguments=(items,)) if _is_what_lies_on(context, items, local):
            group.adjectives.append("empty")
            return True
        case t.Call(routine=routine, arguments=(thing,)) if t.is_use_of(local, thing):
            if word := says_templates.SaysTemplate(context, routine.worded).adjective():
                context.remind(routine.name)
                group.adjectives.append(word)
                return True
        case t.IsKind(thing=thing, kind=kind) if t.is_use_of(local, thing):
            if not isinstance(group.type, Kind) or not group.type.is_a(kind):
                group.type = kind
                group.narrowed = True
            return True
        case t.Apply(name=Operator.NOT, arguments=(t.Apply(name=Operator.EQUAL, arguments=(thing, other)),)):
            if t.is_use_of(local, thing) and _is_what_other_means(group, other):
                group.other = True
                return True
            return _absorb_inequality(group, local, thing, other)
        case t.Apply(name=Operator.IN, arguments=(thing, t.Apply(name=Operator.CONTENTS, arguments=(zone,)))):
            is_yours = isinstance(zone, t.Read) and (not zone.thing or context.means(zone.thing, YOU))
            is_unplaced = group.place in ("", groups.ANYWHERE) and not group.whole and not group.has_moved
            if t.is_use_of(local, thing) and is_yours and is_unplaced:
                group.place = f" {zones.place(context, zone)}"
                return True
        case t.Apply(name=Operator.IN, arguments=(thing, t.Call() as items)) if t.is_use_of(local, thing):
            return _absorb_membership(group, items)
        case t.Apply(name=Operator.IN_PLAY, arguments=(thing,)):
            if t.is_use_of(local, thing) and group.place in ("", groups.ANYWHERE) and not group.whole:
                group.place = " in play"
                return True
        case t.Apply(name=Operator.EQUAL, arguments=(left, right)):
            return _absorb_equality(group, local, left, right)
    return False


def _is_what_other_means(group: groups.Group, left_out: t.Expression) -> bool:
    """A reader takes "each other Hero" to leave out the one just picked, if any, and otherwise this one.

    Just after a player has been picked, "each other player" could leave out either them or you.
    """
    context = group.context
    picked = [local for local in context.offers if local.type is left_out.type or local.type is group.type]
    if context.is_player(group.type):
        return context.means(left_out, YOU) and not picked
    if picked:
        return any(t.is_use_of(local, left_out) for local in picked)
    return context.means(left_out, THIS)


def _absorb_membership(group: groups.Group, items: t.Call) -> bool:
    """From `card in side(you, here)` to "your cards at this location"."""
    context = group.context
    held = groups.member_type(items.type)
    is_unplaced = group.place in ("", groups.ANYWHERE) and not (group.whole or group.has_moved or group.owner)
    names = [node for node in t.walk(items) if isinstance(node, t.Get)]
    is_fixed = all(context.means(name, YOU) or context.means(name, THIS) for name in names)
    if not (is_unplaced and is_fixed and isinstance(held, Kind) and isinstance(group.type, Kind)):
        return False
    says = says_templates.SaysTemplate(context, items.routine.worded)
    if not items.routine.worded.says or not re.match(rf"({HOLE}'s|your) {context.called(held, True)}\b", says.text):
        return False
    # The words are made now but read later, so they may neither use a pronoun nor give rise to one.
    context.last = context.last_player = None
    group.whole = nouns.words(context, items)
    group.place = ""
    group.type, group.narrowed = (held, bool(group.name)) if held.is_a(group.type) else (group.type, True)
    context.last = context.last_player = None
    return True


def _absorb_inequality(group: groups.Group, local: Local, left: t.Expression, right: t.Expression) -> bool:
    context = group.context
    if t.is_use_of(local, groups.owned(left)) and context.means(right, YOU):
        verb = "own" if isinstance(left, t.Read) else "control"
        group.details.append(lambda _: f" that you do not {verb}")
        return True
    if isinstance(left, t.Read) and isinstance(left.type, Enum) and t.is_use_of(local, left.thing):
        known = context.constant(right)
        if not left.keys and known and isinstance(known.value, Member) and not context.is_player(local.type):
            group.adjectives.append(f"non-{nouns.words(context, known)}")
            return True
    return False


def _absorb_equality(group: groups.Group, local: Local, left: t.Expression, right: t.Expression) -> bool:
    """`card.mood is calm` becomes an adjective, and `card.owner is you` a possessive."""
    if isinstance(left, t.Read) and isinstance(left.type, Enum) and t.is_use_of(local, left.thing):
        known = group.context.constant(right)
        if not left.keys and known and isinstance(known.value, Member):
            word = nouns.words(group.context, known)
            is_a_sort = left.field.role is FieldRole.PRINTED or not group.context.is_player(local.type)
            if english.can_come_first(word) or (is_a_sort and not english.is_adjective(word)):
                group.adjectives.append(word)
                return True
    if t.is_use_of(local, groups.owned(left)) and _is_somebody_else(right, local) and not group.owner:
        group.owner = right
        return True
    return False


def _is_what_lies_on(context: Context, items: t.Expression, cell: Local) -> bool:
    zone = t.zone_listed(items)
    is_its_own = isinstance(zone, t.Read) and t.is_use_of(cell, zone.thing)
    if not is_its_own or not isinstance(cell.type, Kind) or not cell.type.is_a(context.program.kinds["Cell"]):
        return False
    return sum(isinstance(one.type, ZoneOf) for kind in cell.type.lineage() for one in kind.fields.values()) == 1


def _is_somebody_else(owner: t.Expression, local: Local) -> bool:
    """`none` is no more an owner to speak of than the thing itself is."""
    return not any(isinstance(node, t.Const) or t.is_use_of(local, node) for node in t.walk(owner))
