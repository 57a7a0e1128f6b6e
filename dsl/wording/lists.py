"""From an expression that gives a list to the `Group` that words it."""

from __future__ import annotations

import re
from functools import partial

from rulebender.dsl.program import (
    INT,
    Enum,
    Kind,
    Local,
    Operator,
    Primitive,
    Ranking,
    Type,
    ZoneOf,
    tree as t,
)
from rulebender.dsl.wording import amounts, conditions, english, groups, nouns
from rulebender.dsl.wording.context import Context
from rulebender.dsl.wording.english import IT, THEM, THIS, YOU, Noun
from rulebender.dsl.wording.ledger import GAP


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
        case t.Const(value=tuple() as items) if isinstance(type_, Enum) and len(items) == len(type_.members):
            return groups.Group(context, type_)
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
    return groups.Group(context, type_, whole=nouns.words(context, value))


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
            counted = f"{amount.text} {context.called(type_, many=amount.number != 1)}".removeprefix("1 ")
            source = words(t.zone_listed(items) or items)
            return groups.Group(context, type_, whole=f"the {value.name} {counted} of {source}", is_cut=True)
        case Primitive(), _:
            return groups.Group(context, type_, whole=nouns.by_table(context, value.name, value.arguments))
        case Operator.RANDOM | Operator.AT | Operator.THE, _:
            return groups.Group(context, type_, whole=words(value))
    context.doubt(value.span, "no words were found for this")
    return groups.Group(context, type_, whole=GAP)


def _joined(context: Context, value: t.Apply, type_: Type) -> groups.Group:
    """Zones are named together: "the cards in your hand and deck"."""
    parts = _parts_joined(context, value)
    zones = list(filter(None, map(t.zone_listed, parts)))
    if len(parts) == 1:
        return group(context, parts[0])
    if not zones or len(zones) < len(parts) or any(groups.member_type(zone.type) is not type_ for zone in zones):
        return groups.Group(context, type_, whole=" and ".join(group(context, part).all() for part in parts))
    names = [nouns.words(context, zone) for zone in zones]
    whose = names[0].partition(" ")[0]
    later = [name.removeprefix(f"{whose} ") for name in names[1:]]
    if whose in ("your", "their") and not any("'" in name for name in later):
        names[1:] = later
    return groups.Group(context, type_, place=f" {english.listing([groups.within(names[0]), *names[1:]])}")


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


def is_all_in_play(context: Context, zone: t.Expression) -> bool:
    """Whether it is the game's own zone `enemies`, say, which holds all the Enemies in play and so needs no naming."""
    zone = context.resolve(zone)
    if not isinstance(zone, t.Read) or zone.thing or not zone.field.in_play:
        return False
    fields = (field for kind in context.program.kinds.values() for field in kind.fields.values())
    is_only_one = all(field is zone.field for field in fields if field.in_play and field.type == zone.type)
    return is_only_one and english.spaced(zone.field.name) == context.called(zone.type, many=True).lower()


def _contents(context: Context, zone: t.Expression, type_: Type) -> groups.Group:
    if is_all_in_play(context, zone):
        context.ledger.cover(zone)
        return groups.Group(context, type_)
    name = nouns.words(context, zone)
    plural = context.called(type_, many=True)
    if name.endswith(f" {plural.lower()}") and not name.startswith("the "):
        name = name.removesuffix(plural.lower()) + plural
    # A zone that is named for what it holds is not "the Heroes in your Heroes".
    if name.endswith((f" {context.called(type_)}", f" {context.called(type_, many=True)}")):
        return groups.Group(context, type_, whole=name)
    is_pile = isinstance(zone, t.Read) and not zone.field.in_play
    return groups.Group(context, type_, place=f" {groups.within(name)}", pile=is_pile)


def _was_just_mentioned(context: Context, items: t.Expression) -> bool:
    """Whether it is a name that reads "those cards" by now."""
    items = context.resolve(items)
    return context.means(items, context.that(items.type))


# ---------------------------------------------------------------- queries


def filtered(context: Context, query: t.Query) -> groups.Group:
    """The items that a query goes through, whatever it gives for them."""
    items = group(context, query.items)
    items.restrict(query.local, conditions.tests_in(context, query.where))
    if key := query.key:
        items.is_ranked = query.ranking is not Ranking.SORTED
        items.details.append(lambda _: _ranking(context, query, key))
    return items


def each_of(context: Context, query: t.Query) -> Noun:
    return Noun(filtered(context, query).one("each"))


def one_of(context: Context, query: t.Query) -> Noun:
    return Noun(filtered(context, query).one())


def relative_clauses(context: Context, local: Local, tests: list[t.Expression], many: bool) -> str:
    """Tests as " that has damage", as " whose cost is 2", or failing those, as " for which ...".

    Each is first worded with a pronoun for the item. If it starts with that pronoun, the relative one takes its place.
    """
    pronoun = THEM if many else IT
    who = "who" if context.is_player(local.type) else "that"
    outer_meaning = context.meanings.get(local)
    context.meanings[local] = pronoun
    clauses: list[str] = []
    follows_a_verb = False
    for test in tests:
        context.last = None  # "it" would be taken for the item
        text = conditions.part_of_chain(context, test) if len(tests) > 1 else conditions.condition(context, test)
        first, _, rest = text.partition(" ")
        is_subject = first in (pronoun.subject, "they")
        if is_subject and " or " in rest:
            verb = rest.partition(" ")[0]
            is_subject = rest.count(" or ") == len(re.findall(rf" or ({first}|more|fewer|less)\b", rest))
            rest = rest.replace(f" or {first} {verb} a", " or a").replace(f" or {first} ", " or ")
        if is_subject:
            clauses.append(rest if follows_a_verb else f"{who} {rest}")
        elif first == pronoun.possessive:
            clauses.append(f"whose {rest}")
        elif match := re.fullmatch(rf"the distance from {pronoun.text} to (.+) is at most (\w+)", text):
            clauses.append(f"within {match[2]} of {match[1]}")
        elif context.is_player(local.type):
            clauses.append("for whom " + re.sub(r"\bits\b", "their", text))
        else:
            clauses.append(
                f"of which {text.removesuffix(' of it')}" if text.endswith(" of it") else f"for which {text}"
            )
        follows_a_verb = is_subject
    context.meanings[local] = outer_meaning or context.that(local.type)
    return f" {english.listing(clauses)}"


def _ranking(context: Context, query: t.Query, key: t.Expression) -> str:
    outer_meaning = context.meanings.get(query.local)
    context.meanings[query.local] = IT
    measure = re.sub("^(its|the|their) ", "", nouns.words(context, key))
    measure = measure.replace("from it to", "from")
    context.meanings[query.local] = outer_meaning or context.that(query.local.type)

    if query.ranking is Ranking.SORTED:
        return f", in order of {measure}"
    if counted := re.fullmatch(r"number of (.+?)(?: it has| on it| in its (.+))", measure):
        where = f" in {'their' if context.is_player(query.local.type) else 'its'} {counted[2]}" if counted[2] else ""
        return f" with the {'fewest' if query.ranking is Ranking.LOWEST else 'most'} {counted[1]}{where}"
    if key.type is INT:
        return f" with the {query.ranking} {measure}"
    end = "earliest" if query.ranking is Ranking.LOWEST else "latest"
    return f" with the {end} {measure}"
