"""The built-in statements that change the table, each as one clause."""

from __future__ import annotations

import re
from typing import assert_never

from rulebender.dsl.program import BOOL, Assignment, ChoiceForm, Kind, ListOf, Operator, Outcome, SeenBy, tree as t
from rulebender.dsl.wording import amounts, conditions, english, field_nouns, groups, lists, nouns
from rulebender.dsl.wording.context import Context
from rulebender.dsl.wording.english import YOU, Clause, Noun
from rulebender.dsl.wording.steps import Step, step

_CHANGES = {Assignment.SET: ("set", "to"), Assignment.ADD: ("increase", "by"), Assignment.SUBTRACT: ("reduce", "by")}


def step_for(context: Context, node: t.Move | t.Assign | t.Shuffle | t.Destroy | t.Show | t.Tell | t.End) -> Step:
    return step(context, _change(context, node))


def shuffling_in(context: Context, node: t.Move) -> Step:
    """A move to a zone that is then shuffled."""
    things = _moved(context, t.zone_listed(node.what) or node.what)
    return step(context, Clause(None, "shuffle", f" {things} into {nouns.words(context, node.zone)}"))


def _moved(context: Context, what: t.Expression) -> str:
    """In "put a Hero on your field into your hand", the first place would be taken for where it goes."""
    things = nouns.words(context, what)
    return re.sub(r"^((?:an?|another|up to \w+|\d+) (?:[\w-]+ ){1,3}?)(?:in|on) (?!play|any)", r"\1from ", things)


def _change(context: Context, node: t.Move | t.Assign | t.Shuffle | t.Destroy | t.Show | t.Tell | t.End) -> Clause:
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
    what = t.zone_listed(node.what) or node.what
    if not node.player:
        return Clause(None, "reveal", f" {nouns.words(context, what)}")
    viewer = nouns.noun(context, node.player)
    return Clause(viewer, "looks", f" at {nouns.words(context, what)}")


def _tell(context: Context, node: t.Tell) -> Clause:
    hearer = nouns.noun(context, node.player) if node.player else None
    fact = nouns.words(context, node.what)  # a condition is worded as "whether ..."
    return Clause(hearer, "learns" if hearer else "reveal", f" {fact}")


def _end(context: Context, node: t.End) -> Clause:
    if not node.players:
        return Clause(Noun("the game"), "ends", " unfinished" if node.outcome is Outcome.UNFINISHED else "")
    verb = "wins" if node.outcome is Outcome.WON else "loses"
    return Clause(nouns.noun(context, node.players), verb, " the game")


def _move(context: Context, node: t.Move) -> Clause:
    what = node.what
    manner = ""
    if isinstance(what, t.Choice) and what.form is ChoiceForm.ORDER and what.items and context.means(what.player, YOU):
        context.ledger.note(what)
        what = what.items
        manner = " in any order"
    things = _moved(context, what)
    if manner and things.startswith("the top") and node.position and context.number(node.position) == 1:
        source = things.rpartition(" of ")[2]
        destination = _destination(context, node)
        destination = "back" if destination == f"on top of {source}" else destination
        return Clause(None, "put", f" {things} {destination}{unseen(context, node)}{manner}")
    return Clause(None, "put", f" {things} {_destination(context, node)}{unseen(context, node)}{manner}")


def unseen(context: Context, node: t.Move | t.Create) -> str:
    """The words for `unseen`, if the statement has it and it makes a difference."""
    zone = context.resolve(node.zone)
    seen_by = zone.field.seen_by if isinstance(zone, t.Read) else None
    if not node.unseen or seen_by is SeenBy.NOBODY:
        return ""
    return " face down" if seen_by is SeenBy.ALL else " unseen"


def place(context: Context, zone: t.Expression) -> str:
    """A zone with its preposition: "in your hand"."""
    if lists.is_all_in_play(context, zone):
        context.ledger.cover(zone)
        return "in play"
    return groups.within(nouns.words(context, zone))


def _destination(context: Context, node: t.Move) -> str:
    if not node.position and lists.is_all_in_play(context, node.zone):
        context.ledger.cover(node.zone)
        return "into play"
    zone = nouns.words(context, node.zone)
    if node.position and context.number(node.position) == 1:
        return f"on top of {zone}"
    if node.position:
        return f"in position {nouns.words(context, node.position)} of {zone}"
    # A move goes to the end of its zone, which matters only in a face-down pile.
    pile = context.resolve(node.zone)
    if isinstance(pile, t.Read) and pile.field.seen_by is SeenBy.NOBODY:
        return f"on the bottom of {zone}"
    return groups.within(zone).replace(" ", "to ", 1)  # "in" becomes "into", and "on" becomes "onto"


def _assign(context: Context, node: t.Assign) -> Clause:
    target = node.target
    context.ledger.note(target)
    if isinstance(target, t.Get):
        return _change_local(context, node, target)
    name = context.label(target.field.name)
    thing = target.thing
    if target.field.name == "owner" and thing:
        owner = nouns.noun(context, node.value)
        return Clause(owner, "becomes", f" {nouns.noun(context, thing).owning('owner')}")
    if isinstance(target.type, ListOf) and (clause := _change_list(context, node)):
        return clause
    known = context.constant(node.value)
    if target.type is BOOL and known:
        conditions.check_flag_name(context, target)
        subject = nouns.noun(context, thing) if thing else None
        return _mark(subject, field_nouns.keyed(context, target, name), bool(known.value))
    if node.operator is not Assignment.SET:
        return _add_or_subtract(context, node, thing, name)
    if known and known.value is None:
        return Clause(None, "clear", f" {nouns.words(context, target)}")
    if thing and known and known.value == 0 and not context.is_player(thing.type):
        counters = field_nouns.keyed(context, target, name)
        return Clause(None, "remove", f" all {counters} from {nouns.words(context, thing)}")
    if not thing and context.is_player(target.type):
        return Clause(nouns.noun(context, node.value), "becomes", f" {nouns.words(context, target)}")
    verb = "change" if isinstance(target.type, ListOf) else "set"
    return Clause(None, verb, f" {_what_is_set(context, target, name)} to {nouns.words(context, node.value)}")


def _what_is_set(context: Context, target: t.Read, name: str) -> str:
    if target.thing:
        return nouns.noun(context, target.thing).owning(field_nouns.keyed(context, target, name))
    return nouns.words(context, target)


def _change_local(context: Context, node: t.Assign, target: t.Get) -> Clause:
    """A letter can be changed, but not words that only give a local's present value."""
    if target.local in context.given:
        context.doubt(node.span, "this changes a local that was given in words")
    verb, joint = _CHANGES[node.operator]
    return Clause(None, verb, f" {nouns.words(context, target)} {joint} {nouns.words(context, node.value)}")


def _change_list(context: Context, node: t.Assign) -> Clause | None:
    """Of a field. There is no clause here for one that is set to other items."""
    if node.operator is Assignment.SET:
        is_emptied = isinstance(node.value, t.Apply) and node.value.name is Operator.LIST and not node.value.arguments
        return Clause(None, "empty", f" {nouns.words(context, node.target)}") if is_emptied else None
    items = nouns.words(context, node.value)
    if node.operator is Assignment.ADD:
        return Clause(None, "add", f" {items} to {nouns.words(context, node.target)}")
    return Clause(None, "take", f" {items} out of {nouns.words(context, node.target)}")


def _mark(subject: Noun | None, name: str, truth: bool) -> Clause:
    """Sets a flag: "mark it as asleep", "it is no longer asleep", "it gains shield"."""
    state = conditions.flag(subject, name)
    if state.verb == "is" and not truth:
        return Clause(state.subject, "is", f" no longer{state.rest}")
    if state.verb == "is" and subject:
        return Clause(None, "mark", f" {subject.text} as{state.rest}")
    if state.verb == "is":
        return Clause(state.subject, "becomes", state.rest)
    if state.verb == "can":
        return Clause(state.subject, "can", f" {'now' if truth else 'no longer'}{state.rest}")
    if english.is_adjective(state.rest.lstrip()) or state.verb != "has":
        having = "having" if state.verb == "has" else "one that " + state.verb
        return Clause(state.subject, "counts", f" as {'' if truth else 'not '}{having}{state.rest}")
    return Clause(state.subject, "gains" if truth else "loses", state.rest)


def _add_or_subtract(context: Context, node: t.Assign, thing: t.Expression | None, name: str) -> Clause:
    """Counters are put on and removed, gold or health is gained and lost, and any other number goes up or down."""
    adding = node.operator is Assignment.ADD
    if not thing:
        verb = "increase" if adding else "reduce"
        changed = nouns.words(context, node.target)
        return Clause(None, verb, f" {changed} by {nouns.words(context, node.value)}")
    is_a_place = isinstance(thing.type, Kind) and thing.type.root.name == "Cell"
    is_a_counter = english.is_plural(name) or name == "damage" or is_a_place
    if context.is_player(thing.type) or not is_a_counter:
        gainer = nouns.noun(context, thing)
        verb = "gains" if adding else "loses"
        return Clause(gainer, verb, f" {_quantity(context, node, name)}")
    quantity = _quantity(context, node, name)
    card = nouns.words(context, thing)
    if adding:
        return Clause(None, "put", f" {quantity} on {card}")
    return Clause(None, "remove", f" {quantity} from {card}")


def _quantity(context: Context, node: t.Assign, name: str) -> str:
    """An amount with its unit: "a wound" or "2 wounds", but "1 gold"."""
    if isinstance(node.target, t.Read) and field_nouns.is_stock(context, node.target):
        return f"{amounts.amount(context, node.value).text} {field_nouns.stock_unit(context, node.target)}"
    before, after = field_nouns.key_words(context, node.target)
    if english.is_plural(name):
        return amounts.counted(context, node.value, before + english.singular(name), before + name) + after
    return f"{amounts.amount(context, node.value).text} {before}{name}{after}"
