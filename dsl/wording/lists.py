"""From an expression that gives a list to the `Group` that words it."""

from __future__ import annotations

import re
from functools import partial

from rulebender.dsl.program import Enum, Kind, Operator, Primitive, Ranking, Type, ZoneOf, tree as t
from rulebender.dsl.wording import amounts, conditions, english, groups, narrowing, nouns, relative_clauses, zones
from rulebender.dsl.wording.context import Context
from rulebender.dsl.wording.ledger import GAP
from rulebender.dsl.wording.sentence_parts import THIS, YOU, Noun

_HAS_A_DETERMINER = re.compile(
    r"(the|an?|all|each|every\w*|any\w*|both|your?|their|its|them|this|that|those|wh\w+)\b|\W|\S+'s |\S+$"
)
_MOST_NAMED = 3  # of an enum's members, where one is to be picked


def group(context: Context, value: t.Expression) -> groups.Group:
    value = context.resolve(value)
    context.ledger.note(value)
    type_ = groups.member_type(value.type)
    match value:
        case t.Get(local=local) if context.last != context.identity(value):
            meaning = nouns.recall(context, local)
            if isinstance(meaning, Noun):
                return groups.Group(context, type_, whole=meaning.text)
            with context.inside():
                return group(context, meaning)
        case t.Const(value=tuple() as items) if is_every_member(value):
            names = [context.settings.words(item) for item in items]
            return groups.Group(context, type_, alternatives=names if 1 < len(names) <= _MOST_NAMED else [])
        case t.Every(printed=True):
            return groups.Group(context, type_, adjectives=["printed"])
        case t.Every(kind=kind) if _can_be_in_or_out_of_play(context, kind):
            return groups.Group(context, type_, place=groups.ANYWHERE)
        case t.Every() | t.Cells():
            return groups.Group(context, type_)
        case t.Query(result=result):
            if not result:
                return filtered(context, value)
            context.meanings[value.local] = partial(each_of, context, value)
            return groups.Group(context, type_, whole=nouns.words(context, result))
        case t.Apply() if value.name is not Operator.IF:
            return _applied(context, value, type_)
    whole = nouns.words(context, value)
    if isinstance(value, t.Call) and not _HAS_A_DETERMINER.match(whole):
        whole = f"the {whole}"  # "one of" cannot go before "enemy Heroes"
    beside = re.fullmatch(rf"the {re.escape(context.called(type_, many=True))}( (?:next to|beside) [\w' ]+)", whole)
    if beside and not re.search(r" (and|or|that|with|whose) .", beside[1]):
        return groups.Group(context, type_, place=beside[1])
    return groups.Group(context, type_, whole=whole)


def is_every_member(value: t.Expression) -> bool:
    sort = groups.member_type(value.type)
    members = value.value if isinstance(value, t.Const) else None
    return isinstance(sort, Enum) and isinstance(members, tuple) and len(set(members)) == len(sort.members)


def counted(context: Context, value: t.Expression) -> groups.Group:
    """As `group`, for where only their number matters: "cards discarded this way"."""
    value = context.resolve(value)
    if isinstance(value, t.Get) and value.local in context.roles and context.means(value, context.that(value.type)):
        return groups.Group(context, groups.member_type(value.type), place=f" {context.roles[value.local]} this way")
    return group(context, value)


def _can_be_in_or_out_of_play(context: Context, kind: Kind) -> bool:
    """If so, a reader would take "each Hero" to mean those in play."""
    in_play = set()
    for holder in context.program.kinds.values():
        for zone in holder.fields.values():
            if isinstance(zone.type, ZoneOf) and (kind.is_a(zone.type.item) or zone.type.item.is_a(kind)):
                in_play.add(zone.in_play)
    return len(in_play) == 2


def _applied(context: Context, value: t.Apply, type_: Type) -> groups.Group:
    words = partial(nouns.words, context)
    match value.name, value.arguments:
        case Operator.PLAYERS, _:
            return groups.Group(context, type_)
        case Operator.CONTENTS, (zone,):
            return _contents(context, zone, type_)
        case Operator.RANGE, (low, high):
            return groups.Group(context, type_, place=f" from {words(low)} to {words(high)}")
        case Primitive.NEIGHBOURS, (cell,):
            return groups.Group(context, type_, place=f" next to {words(cell)}")
        case Operator.LIST, items:
            names = [words(item) for item in items]
            return groups.Group(context, type_, whole=english.listing(names) or "nothing", alternatives=names)
        case Operator.WITHOUT, (items, left_out):
            if _was_just_mentioned(context, items):
                return groups.Group(context, type_, whole="the rest")
            remainder = group(context, items)
            match context.resolve(left_out):
                case t.Apply(name=Operator.LIST, arguments=(one,)):
                    if context.means(one, YOU) or context.means(one, THIS):
                        remainder.other = True
                        return remainder
            remainder.details.append(lambda _: f" other than {words(left_out)}")
            return remainder
        case Operator.JOIN, _:
            return _joined(context, value, type_)
        case Primitive.DISTINCT, (items,):
            return _different(context, items, type_)
        case Operator.TOP | Operator.BOTTOM, (number, items):
            amount = amounts.amount(context, number, countable=True, for_each=False)
            cut = zones.cut_from(context, t.zone_listed(items) or items, many=amount.number != 1)
            whole = f"the {value.name} " + f"{amount.text} {cut}".removeprefix("1 ")
            return groups.Group(context, type_, whole=whole, is_cut=True)
        case Primitive(), _:
            return groups.Group(context, type_, whole=nouns.by_table(context, value.name, value.arguments))
        case Operator.RANDOM | Operator.AT | Operator.THE, _:
            return groups.Group(context, type_, whole=words(value))
    context.doubt(value.span, "no words were found for this")
    return groups.Group(context, type_, whole=GAP)


def _joined(context: Context, value: t.Apply, type_: Type) -> groups.Group:
    """Zones are named together: "the cards in your hand and deck"."""
    parts = _parts_joined(context, value)
    listed = list(filter(None, map(t.zone_listed, parts)))
    if len(parts) == 1:
        return group(context, parts[0])
    if not listed or len(listed) < len(parts) or any(groups.member_type(zone.type) is not type_ for zone in listed):
        return groups.Group(context, type_, whole=" and ".join(group(context, part).all() for part in parts))
    names = [nouns.words(context, zone) for zone in listed]
    whose = names[0].partition(" ")[0]
    later = [name.removeprefix(f"{whose} ") for name in names[1:]]
    if whose in ("your", "their") and not any("'" in name for name in later):
        names[1:] = later
    return groups.Group(context, type_, place=f" {english.listing([zones.within(names[0]), *names[1:]])}")


def _parts_joined(context: Context, value: t.Expression) -> list[t.Expression]:
    value = context.resolve(value)
    if isinstance(value, t.Apply) and value.name is Operator.LIST and not value.arguments:
        return []
    if not isinstance(value, t.Apply) or value.name is not Operator.JOIN:
        return [value]
    context.ledger.note(value)
    return [part for argument in value.arguments for part in _parts_joined(context, argument)]


def _different(context: Context, items: t.Expression, type_: Type) -> groups.Group:
    """From `distinct(card.colour for card in hand)` to "different colours among the cards in your hand"."""
    match context.resolve(items):
        case t.Query(local=local, result=t.Read(thing=thing, field=read, keys=()) as result) as query:
            if t.is_use_of(local, thing):
                context.ledger.note(result)
                name = context.label(read.name)
                among = f" among {filtered(context, query).all()}"
                return groups.Group(context, type_, place=among, name=english.singular(name), adjectives=["different"])
    return groups.Group(context, type_, whole=f"the different ones of {group(context, items).all()}")


def _contents(context: Context, zone: t.Expression, type_: Type) -> groups.Group:
    if zones.is_all_in_play(context, zone) or zones.is_the_only_home(context, zone):
        context.ledger.cover(zone)
        return groups.Group(context, type_)
    is_this_cards_own = isinstance(zone, t.Read) and zone.thing and context.means(zone.thing, THIS)
    if context.last == THIS and not is_this_cards_own:
        context.last = None  # in "each Hero in its Room", "its" would be the Hero's
    if zones.holder_of(context, zone):
        return groups.Group(context, type_, place=f" {zones.place(context, zone)}")
    name = nouns.words(context, zone)
    plural = context.called(type_, many=True)
    if name.endswith(f" {plural.lower()}") and not name.startswith("the "):
        name = name.removesuffix(plural.lower()) + plural
    # A zone that is named for what it holds is not "the Heroes in your Heroes".
    if name.endswith((f" {context.called(type_)}", f" {context.called(type_, many=True)}")):
        return groups.Group(context, type_, whole=name)
    is_pile = isinstance(zone, t.Read) and not zone.field.in_play
    return groups.Group(context, type_, place=f" {zones.within(name)}", pile=is_pile)


def _was_just_mentioned(context: Context, items: t.Expression) -> bool:
    """Whether it is a name that reads "those cards" by now."""
    items = context.resolve(items)
    chosen = Noun(f"the chosen {context.called(items.type, many=True)}", plural=True)
    return context.means(items, context.that(items.type)) or context.means(items, chosen)


# ---------------------------------------------------------------- queries


def filtered(context: Context, query: t.Query) -> groups.Group:
    """The items that a query goes through, whatever it gives for them."""
    items = group(context, query.items)
    narrowing.restrict(items, query.local, conditions.tests_in(context, query.where))
    if key := query.key:
        items.is_ranked = query.ranking is not Ranking.SORTED
        items.details.append(lambda _: relative_clauses.ranking(context, query, key))
    return items


def each_of(context: Context, query: t.Query) -> Noun:
    return Noun(filtered(context, query).one("each"))


def one_of(context: Context, query: t.Query) -> Noun:
    return Noun(filtered(context, query).one())
