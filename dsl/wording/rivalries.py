"""Comparisons of what two owners have: "you have fewer cards in hand than they do"."""

from __future__ import annotations

from rulebender.dsl.program import FieldRole, Primitive, tree as t
from rulebender.dsl.wording import (
    conditions,
    english,
    field_nouns,
    groups,
    holdings,
    narrowing,
    nouns,
    rewriting,
    says_templates,
    zones,
)
from rulebender.dsl.wording.context import Context
from rulebender.dsl.wording.sentence_parts import IT, THEM, YOU, Clause, Noun

# For each sign, the words before a unit that is counted, those before one that is not, and the word after either.
_WORDS = {
    "<": ("fewer", "less", "than"),
    ">": ("more", "more", "than"),
    "<=": ("no more", "no more", "than"),
    ">=": ("at least as many", "at least as much", "as"),
    "==": ("exactly as many", "exactly as much", "as"),
    "!=": ("a different number of", "a different amount of", "than"),
}


def rivalry(context: Context, sign: str, left: t.Expression, right: t.Expression) -> Clause | None:
    """There is none unless both sides measure the same thing."""
    left, right = context.resolve(left), context.resolve(right)
    match left, right:
        case t.Read(field=field), t.Read() if field is right.field:
            return _of_fields(context, sign, left, right)
        case t.Apply(name=Primitive.COUNT, arguments=(ours,)), t.Apply(name=Primitive.COUNT, arguments=(theirs,)):
            ours, theirs = context.resolve(ours), context.resolve(theirs)
            clause = _of_zones(context, sign, ours, theirs) or _of_belongings(context, sign, ours, theirs)
            if clause:
                context.ledger.note(left, right)
            return clause
    return None


def _of_fields(context: Context, sign: str, left: t.Read, right: t.Read) -> Clause | None:
    ours, theirs = holdings.holding(context, left), holdings.holding(context, right)
    if ours and theirs and context.identity(ours.place) == context.identity(theirs.place):
        context.ledger.note(left, right)
        context.ledger.cover(theirs.place)
        owner = nouns.noun(context, ours.player)
        return _has(context, owner, sign, ours.unit, f" {holdings.at(context, ours.place)}", theirs.player)

    if ours or not left.thing or not right.thing or not rewriting.is_same(left.keys, right.keys):
        return None
    unit = context.label(left.field.name)
    is_had = english.is_plural(unit) or (english.is_a_substance(unit) and left.field.role is FieldRole.VAR)
    if not is_had or (field_nouns.is_stock(context, left) and not context.peek(left.keys[0])):
        return None
    context.ledger.note(left, right)
    context.ledger.cover(*right.keys)
    owner = nouns.noun(context, left.thing)
    if field_nouns.is_stock(context, left):
        return _has(context, owner, sign, field_nouns.stock_unit(context, left), "", right.thing)
    before, after = field_nouns.key_words(context, left)
    return _has(context, owner, sign, before + unit, after, right.thing)


def _of_zones(context: Context, sign: str, left: t.Expression, right: t.Expression) -> Clause | None:
    query = None
    if isinstance(left, t.Query) and isinstance(right, t.Query) and not (left.key or right.key):
        renamed = rewriting.substituted(right.where, {right.local: t.use_of(left.local)})
        if not rewriting.is_same(left.where, renamed) or left.result or right.result:
            return None
        query, other_query = left, right
        left, right = left.items, right.items
    ours, theirs = t.zone_listed(left), t.zone_listed(right)
    if not isinstance(ours, t.Read) or not isinstance(theirs, t.Read) or ours.field is not theirs.field:
        return None
    if not ours.thing or not theirs.thing or ours.keys or not context.is_player(ours.thing.type):
        return None

    context.ledger.note(ours, theirs)
    owner = nouns.noun(context, ours.thing)
    items = groups.Group(context, groups.member_type(ours.type))
    if query:
        context.ledger.cover(other_query.where)
        narrowing.restrict(items, query.local, conditions.tests_in(context, query.where))
    zone = field_nouns.zone_name(context, ours)
    where = f" {zones.within(('your ' if owner == YOU else 'their ') + zone)}"
    if zone == "hand":
        where = " in hand"
    elif zone.lower() == context.called(ours.type, many=True).lower():
        where = ""
    return _has(context, owner, sign, items.several(), where, theirs.thing, is_counted=True)


def _of_belongings(context: Context, sign: str, left: t.Expression, right: t.Expression) -> Clause | None:
    """Of a value that says "{player}'s Heroes"."""
    match left, right:
        case t.Call(routine=routine, arguments=(owner,)), t.Call(arguments=(other,)) if routine is right.routine:
            if unit := says_templates.SaysTemplate(context, routine.worded).statistic():
                context.ledger.note(left, right)
                return _has(context, nouns.noun(context, owner), sign, unit, "", other, is_counted=True)
    return None


def _has(
    context: Context, owner: Noun, sign: str, unit: str, where: str, other: t.Expression, is_counted: bool = False
) -> Clause:
    counted, measured, joint = _WORDS[sign]
    rival = nouns.noun(context, other)
    than = Clause(rival, "does").statement() if rival in (THEM, IT) else rival.text
    how_many = counted if is_counted or english.is_plural(unit) else measured
    return Clause(owner, "has", f" {how_many} {unit}{where} {joint} {than}")
