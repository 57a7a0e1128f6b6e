"""The built-in statements that change the table, each as one clause."""

from __future__ import annotations

from typing import assert_never

from rulebender.dsl.program import BOOL, Assignment, ChoiceForm, ListOf, Operator, Outcome, SeenBy, tree as t
from rulebender.dsl.wording import amounts, english, groups, nouns
from rulebender.dsl.wording.context import Context
from rulebender.dsl.wording.english import IT, YOU, Clause, Noun


def change(context: Context, node: t.Move | t.Assign | t.Shuffle | t.Destroy | t.Show | t.Tell | t.End) -> Clause:
    match node:
        case t.Move():
            return _move(context, node)
        case t.Assign():
            return _assign(context, node)
        case t.Shuffle():
            return Clause(None, "shuffle", f" {nouns.words(context, node.zone)}")
        case t.Destroy():
            return Clause(None, "remove", f" {nouns.words(context, node.what)} from the game")
        case t.Show():
            return _show(context, node)
        case t.Tell():
            return _tell(context, node)
        case t.End():
            return _end(context, node)
        case _:
            assert_never(node)


def _show(context: Context, node: t.Show) -> Clause:
    if not node.player:
        return Clause(None, "reveal", f" {nouns.words(context, node.what)}")
    viewer = nouns.noun(context, node.player)
    return Clause(viewer, "looks", f" at {nouns.words(context, node.what)}")


def _tell(context: Context, node: t.Tell) -> Clause:
    hearer = nouns.noun(context, node.player) if node.player else None
    fact = nouns.words(context, node.what)  # a condition is worded as "whether ..."
    return Clause(hearer, "learns" if hearer else "reveal", f" {fact}")


def _end(context: Context, node: t.End) -> Clause:
    if not node.players:
        return Clause(Noun("the game"), "ends")
    verb = "wins" if node.outcome is Outcome.WON else "loses"
    return Clause(nouns.noun(context, node.players), verb, " the game")


def _move(context: Context, node: t.Move) -> Clause:
    what = node.what
    manner = ""
    if isinstance(what, t.Choice) and what.form is ChoiceForm.ORDER and what.items and context.means(what.player, YOU):
        what = what.items
        manner = " in any order"
    things = nouns.words(context, what)
    return Clause(None, "put", f" {things} {_destination(context, node)}{unseen(context, node)}{manner}")


def unseen(context: Context, node: t.Move | t.Create) -> str:
    """The words for `unseen`, if the statement has it and it makes a difference."""
    zone = context.resolve(node.zone)
    seen_by = zone.field.seen_by if isinstance(zone, t.Read) else None
    if not node.unseen or seen_by is SeenBy.NOBODY:
        return ""
    return " face down" if seen_by is SeenBy.ALL else " unseen"


def _destination(context: Context, node: t.Move) -> str:
    zone = nouns.words(context, node.zone)
    if node.position and context.number(node.position) == 1:
        return f"on top of {zone}"
    if node.position:
        return f"in position {nouns.words(context, node.position)} of {zone}"
    # A move goes to the end of its zone, which matters only in a face-down pile.
    place = context.resolve(node.zone)
    if isinstance(place, t.Read) and place.field.seen_by is SeenBy.NOBODY:
        return f"on the bottom of {zone}"
    return groups.within(zone).replace(" ", "to ", 1)  # "in" becomes "into", and "on" becomes "onto"


def _assign(context: Context, node: t.Assign) -> Clause:
    target = node.target
    if isinstance(target, t.Read):
        name = context.label(target.field.name)
        thing = target.thing
    else:
        name = context.label(target.local.name)
        thing = None
        # A letter can be changed, but not a local that has no words, nor words that only give its present value.
        if target.local in context.given or target.type is BOOL:
            context.vague = True

    if isinstance(target, t.Read) and isinstance(target.type, ListOf) and (clause := _change_list(context, node)):
        return clause
    known = context.constant(node.value)
    if target.type is BOOL and known:
        subject = _marked(context, target)
        return _mark(subject, nouns.keyed(context, target, name), bool(known.value))
    if node.operator is not Assignment.SET:
        return _add_or_subtract(context, node, thing, name)
    if thing and known and known.value == 0 and not context.is_player(thing.type):
        counters = nouns.keyed(context, target, name)
        return Clause(None, "remove", f" all {counters} from {nouns.words(context, thing)}")
    verb = "change" if isinstance(target.type, ListOf) else "set"
    return Clause(None, verb, f" {nouns.words(context, target)} to {nouns.words(context, node.value)}")


def _change_list(context: Context, node: t.Assign) -> Clause | None:
    """Of a field. There is no clause here for one that is set to other items."""
    if node.operator is Assignment.SET:
        is_emptied = isinstance(node.value, t.Apply) and node.value.name is Operator.LIST and not node.value.arguments
        return Clause(None, "empty", f" {nouns.words(context, node.target)}") if is_emptied else None
    items = nouns.words(context, node.value)
    if node.operator is Assignment.ADD:
        return Clause(None, "add", f" {items} to {nouns.words(context, node.target)}")
    return Clause(None, "take", f" {items} out of {nouns.words(context, node.target)}")


def _marked(context: Context, flag: t.Get | t.Read) -> Noun:
    """What a flag is a fact about."""
    if isinstance(flag, t.Get):
        return IT
    if flag.thing:
        return nouns.noun(context, flag.thing)
    return Noun("the game")


def _mark(subject: Noun, name: str, truth: bool) -> Clause:
    """Sets a flag: "mark it as asleep", "it is no longer asleep", "it now has a shield"."""
    if name.startswith("has "):
        verb = "now has" if truth else "no longer has"
        return Clause(subject, verb, name.removeprefix("has"))
    state = name.removeprefix("is ")
    if truth:
        return Clause(None, "mark", f" {subject.text} as {state}")
    return Clause(subject, "is", f" no longer {state}")


def _add_or_subtract(context: Context, node: t.Assign, thing: t.Expression | None, name: str) -> Clause:
    """A player gains and loses, a card has counters put on and removed, and any other number goes up or down."""
    adding = node.operator is Assignment.ADD
    if not thing:
        verb = "increase" if adding else "reduce"
        changed = nouns.words(context, node.target)
        return Clause(None, verb, f" {changed} by {amounts.amount(context, node.value).text}")
    if context.is_player(thing.type):
        player = nouns.noun(context, thing)
        verb = "gains" if adding else "loses"
        return Clause(player, verb, f" {_quantity(context, node, name)}")
    quantity = _quantity(context, node, name)
    card = nouns.words(context, thing)
    if adding:
        return Clause(None, "put", f" {quantity} on {card}")
    return Clause(None, "remove", f" {quantity} from {card}")


def _quantity(context: Context, node: t.Assign, name: str) -> str:
    """An amount with its unit: "a wound" or "2 wounds", but "1 gold"."""
    before, after = nouns.key_words(context, node.target)
    if english.is_plural(name):
        return amounts.counted(context, node.value, before + english.singular(name), before + name) + after
    return f"{amounts.amount(context, node.value).text} {before}{name}{after}"
