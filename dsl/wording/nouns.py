"""Expressions as noun phrases, with a pronoun for whatever was mentioned last.

`noun` is the way in. It chooses between a pronoun, a known value and a description, and notes the mention. Lists are
described by `groups`, and sums by `calculations`.
"""

from __future__ import annotations

import re
from typing import assert_never

from rulebender.dsl.program import BOOL, INT, Design, Kind, ListOf, Local, Member, Operator, Primitive, Role, tree as t
from rulebender.dsl.program.builtins import BUILTINS
from rulebender.dsl.source import Span
from rulebender.dsl.wording import (
    calculations,
    changes,
    conditions,
    english,
    field_nouns,
    lists,
    new_nouns,
    results,
    says_calls,
    zones,
)
from rulebender.dsl.wording.context import Context, is_brief
from rulebender.dsl.wording.ledger import GAP, NAME_IT
from rulebender.dsl.wording.sentence_parts import IT, ITEM_MARKS, THEM, YOU, Noun


def noun(context: Context, value: t.Expression) -> Noun:
    value = context.resolve(value)
    context.ledger.note(value)
    meaning = context.meanings.get(value.local) if isinstance(value, t.Get) else None
    if isinstance(meaning, Noun) and (meaning in (YOU, IT, THEM) or meaning.text in ITEM_MARKS):
        return meaning
    if known := context.constant(value):
        return _constant(context, known)
    if isinstance(value.type, Kind | ListOf):
        return _mention(context, value)
    return _describe(context, value)


def words(context: Context, value: t.Expression) -> str:
    """The text of `noun`, for where no verb has to agree with it."""
    return noun(context, value).text


def of_sort(context: Context, sort: t.Expression, said: str) -> str:
    """What follows a number. "4 of your choice" would be a fresh choice, and not the one that was made."""
    chooser = {"your choice": "you", "their choice": "they"}.get(said)
    return f"of the {context.called(sort.type)} {chooser} chose" if chooser else f"of {said}"


def title(context: Context, value: t.Expression) -> str:
    """What somebody is or becomes, for which no pronoun will do: "the leader"."""
    if context.last_player == context.identity(value):
        context.last_player = None
    return words(context, value)


def _mention(context: Context, value: t.Expression) -> Noun:
    """A thing or a list, which a pronoun can stand for."""
    identity = context.identity(value)
    context.mentions.append(identity)
    is_clear = not isinstance(identity, Local) or len(context.rivals(identity)) == 1
    if is_clear and identity == context.last_player:
        context.ledger.cover(value)
        return THEM
    if is_clear and identity == context.last and context.it_meant in (None, identity):
        context.ledger.cover(value)
        context.it_meant = identity
        return THEM if isinstance(value.type, ListOf) else IT

    start = len(context.mentions)
    said = _describe(context, value)
    # What is named only on the way to this, like the deck in "the top card of your deck", is no rival for "it".
    context.mentions[start:] = [inner for inner in context.mentions[start:] if inner == context.last_player]
    if context.is_player(value.type) or re.fullmatch("(your|their) (opponent|partner)", said.text):
        context.last_player = identity
    else:
        context.last = identity
    return said


def recall(context: Context, local: Local) -> t.Expression | Noun:
    """What to say for a name. Whatever is long is said once, and is "that card" from then on."""
    meaning = context.meanings.get(local)
    if meaning is None:
        return _unspecified(context, local.span)
    if isinstance(meaning, Noun):
        has_a_role = local in context.roles and meaning == context.that(local.type)
        if has_a_role and (context.has_just_brought_in(local.type) or context.roles[local] == "revealed"):
            return Noun(f"the {context.roles[local]} {context.called(local.type, meaning.plural)}", meaning.plural)
        return context.told_apart(local, meaning)
    if callable(meaning) or not is_brief(meaning):
        context.introduce(local, context.that(local.type))
    if not context.can_expand:
        return _unspecified(context, local.span)
    return meaning() if callable(meaning) else meaning


def _unspecified(context: Context, span: Span) -> Noun:
    context.doubt(span, "no words were found for this")
    return Noun(GAP)


def _constant(context: Context, known: t.Const) -> Noun:
    match known.value:
        case None | ():
            return Noun("nobody" if context.is_player(known.type) else "nothing")
        case bool() as truth:
            return Noun(str(truth).lower())
        case int() as number:
            return Noun(str(number), number=number)
        case Design() as design if design.name:
            return Noun(english.indefinite(design.name))
        case Member() as member:
            context.remind(member.name)
        case tuple() as items:
            return Noun(english.listing([context.settings.words(item) for item in items]), plural=True)
    return Noun(context.settings.words(known.value))


def _describe(context: Context, value: t.Expression) -> Noun:
    match value:
        case t.Const():
            return _unspecified(context, value.span)  # only as the subject of an `as`: `noun` words the others
        case t.Get():
            return _local(context, value.local)
        case t.Choice():
            return new_nouns.chosen(context, value)
        case t.Create():
            made = f"{new_nouns.created(context, value, 'new')} created in {words(context, value.zone)}"
            return Noun(made + changes.unseen(context, value))
        case t.Perform():
            return results.unknown(context, value)
        case t.Call() if value.routine.role is not Role.VALUE:
            context.doubt(value.span, "this acts in the middle of a sum or a test", "give it a `let` of its own")
            return Noun(GAP)
        case t.During():
            return whether(context, value)
        case _ if value.type is BOOL:
            return whether(context, value)
        case t.Call(routine=routine) if routine.built_in and routine.name in BUILTINS:
            text = by_table(context, routine.name, value.arguments)
            return Noun(text, plural=isinstance(value.type, ListOf))
        case t.Call():
            return says_calls.noun(context, value)
        case t.Read():
            return field_nouns.field(context, value)
        case t.IsKind():
            thing = context.resolve(value.thing)
            context.ledger.note(thing)
            if isinstance(thing, t.Apply) and thing.name is Primitive.HOLDER and value.kind.root.name == "Cell":
                return Noun(noun(context, thing.arguments[0]).owning(context.called(value.kind)))
            return _describe(context, thing)
        case t.Cells(at=(column, row)):
            if not context.peek(column) or not context.peek(row):
                context.awkward(value.span, "it works out a column or a row, and reads like algebra", NAME_IT)
            where = f"column {words(context, column)}, row {words(context, row)}"
            return Noun(f"the {context.called(value.type)} at {where}")
        case t.Cells() | t.Every() | t.Query():
            return _list(context, value)
        case t.Apply():
            return _applied(context, value)
        case _:
            assert_never(value)


def _local(context: Context, local: Local) -> Noun:
    meaning = recall(context, local)
    if isinstance(meaning, Noun):
        return meaning
    with context.inside():
        return noun(context, meaning)


def whether(context: Context, test: t.Expression) -> Noun:
    return Noun(f"whether {conditions.condition(context, test)}")


def _list(context: Context, items: t.Expression) -> Noun:
    return Noun(lists.group(context, items).all(), plural=True)


# ---------------------------------------------------------------- operators and built-in functions


def _applied(context: Context, value: t.Apply) -> Noun:
    if value.name is Operator.IF:
        return _conditional(context, *value.arguments)
    if isinstance(value.type, ListOf):
        return _list(context, value)
    if value.type is INT and (calculation := calculations.calculation(context, value)):
        return calculation

    match value.name, value.arguments:
        case Primitive.FIRST | Primitive.LAST, (items,):
            return _end_of(context, value, items)
        case Operator.AT, (t.Apply(name=Operator.PLAYERS) as items, index):
            context.ledger.note(items)
            return Noun(f"player {words(context, index)}")
        case Primitive.NEXT, (player,):
            return _next_player(context, player)
        case Operator.AT, (items, index):
            return Noun(f"{lists.group(context, items).one('the')} in position {words(context, index)}")
        case Operator.RANDOM, (t.Apply(name=Operator.RANGE, arguments=(low, high)),):
            return _random_number(context, low, high)
        case Operator.RANDOM, (items,):
            return Noun(lists.group(context, items).picked().one("a random"))
        case Operator.THE, (t.Const(value=Design() as design),):
            context.ledger.cover(value)
            return Noun(f"the {context.settings.name(design)}")
        case Primitive.HOLDER | Primitive.CONTROLLER | Primitive.POSITION | Primitive.ZONE, (thing,):
            return Noun(noun(context, thing).owning(value.name))
        case Primitive(), _:
            return Noun(by_table(context, value.name, value.arguments))
        case Operator.THE, (inner,):
            return noun(context, inner)
    return _unspecified(context, value.span)


def _next_player(context: Context, player: t.Expression) -> Noun:
    if context.program.seats == (2, 2):
        return Noun(noun(context, player).owning("opponent"))
    whose = noun(context, player)
    if whose.is_long:
        return Noun(f"the player to the left of {whose.text}")
    return Noun(f"the player to {whose.possessive} left")


def by_table(context: Context, name: str, arguments: tuple[t.Expression, ...]) -> str:
    """A built-in function in the words of its entry in the table."""
    return BUILTINS[name].worded([words(context, argument) for argument in arguments])


def _conditional(context: Context, test: t.Expression, then: t.Expression, otherwise: t.Expression) -> Noun:
    if known := context.constant(test):
        context.ledger.cover(otherwise if known.value else then)
        return noun(context, then if known.value else otherwise)
    usual = noun(context, otherwise)
    special = words(context, then)
    return Noun(f"{usual.text} (or {special} if {conditions.condition(context, test)})", usual.plural)


def _end_of(context: Context, value: t.Apply, items: t.Expression) -> Noun:
    """A pile has a top and a bottom. What is in play, in a hand or in any other list has a first and a last."""
    if context.identity(items) in context.singles:
        context.ledger.cover(items)
        return context.that(value.type)
    zone = t.zone_listed(context.resolve(items))
    is_spread_out = isinstance(zone, t.Read) and (zone.field.in_play or zone.field.ordered or zone.field.name == "hand")
    if not zone or is_spread_out:
        among = lists.group(context, items)
        if among.are_alike:
            return Noun(among.picked().one())
        end = str(value.name)
        if not zone and among.pile and not re.search(r"\bhand\b", among.place):
            end = "topmost" if value.name is Primitive.FIRST else "bottommost"
        elif context.is_player(value.type) and among.is_ranked:
            end += " in seat order"
        elif not zone and not context.is_player(value.type):
            context.awkward(
                value.span, f"a reader could not tell which is the {end}", "let a player choose, " + NAME_IT
            )
        if among.is_ranked:
            return Noun(f"{among.one('the')} (if tied, the {end})")
        return Noun(among.one(f"the {end}"))
    side = "top" if value.name is Primitive.FIRST else "bottom"
    return Noun(f"the {side} {zones.cut_from(context, zone)}")


def _random_number(context: Context, low: t.Expression, high: t.Expression) -> Noun:
    sides = context.number(high)
    if sides and context.number(low) == 1:
        context.awkward(high.span, "it rolls a die in the middle of a sum or a test")
        return Noun(f"a roll of {english.indefinite(f'{sides}-sided die')}")
    return Noun(f"a random number from {words(context, low)} to {words(context, high)}")
