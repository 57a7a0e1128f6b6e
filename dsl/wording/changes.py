"""The built-in statements that change the table, each as one clause."""

from __future__ import annotations

import re
from typing import assert_never

from rulebender.dsl.program import (
    BOOL,
    INT,
    Assignment,
    ChoiceForm,
    Kind,
    ListOf,
    Member,
    Operator,
    Outcome,
    SeenBy,
    tree as t,
)
from rulebender.dsl.wording import (
    amounts,
    conditions,
    english,
    field_nouns,
    holdings,
    nouns,
    stocks,
    zones,
)
from rulebender.dsl.wording.context import Context
from rulebender.dsl.wording.english import YOU, Clause, Noun
from rulebender.dsl.wording.steps import Step, step

_WHERE_IT_LIES = re.compile(
    r"^((?:an?|another|up to \w+|\d+) (?:[\w-]+ ){1,3}?(?:of \w+ choice )?)(?:in|on|at) (?!play|any|front)"
)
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
    return _WHERE_IT_LIES.sub(r"\1from ", things)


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


def _destination(context: Context, node: t.Move) -> str:
    if node.position and context.number(node.position) == 1:
        return f"on top of {nouns.words(context, node.zone)}"
    if node.position:
        zone = nouns.words(context, node.zone)
        return f"in position {nouns.words(context, node.position)} of {zone}"
    # A move goes to the end of its zone, which matters only in a face-down pile.
    pile = context.resolve(node.zone)
    if isinstance(pile, t.Read) and pile.field.seen_by is SeenBy.NOBODY and not pile.field.in_play:
        return f"on the bottom of {nouns.words(context, node.zone)}"
    return zones.towards(zones.place(context, node.zone))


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
    if (held := holdings.holding(context, target)) and (clause := _change_holding(context, node, held)):
        return clause
    if isinstance(node.value, t.Choice) and is_a_plain_pick(node):
        return _pick_for_field(context, node.value, target, name)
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
    if thing and not target.keys and known and isinstance(known.value, Member):
        state = nouns.words(context, known)
        if english.is_adjective(state):
            return Clause(nouns.noun(context, thing), "becomes", f" {state}")
    if not thing and context.is_player(target.type):
        return Clause(nouns.noun(context, node.value), "becomes", f" {nouns.words(context, target)}")
    verb = "change" if isinstance(target.type, ListOf) else "set"
    return Clause(None, verb, f" {_what_is_set(context, target, name)} to {nouns.words(context, node.value)}")


def is_a_plain_pick(node: t.Statement) -> bool:
    """Whether a statement only keeps somebody's pick in a field."""
    match node:
        case t.Assign(target=t.Read(), operator=Assignment.SET, value=t.Choice(form=ChoiceForm.ONE)):
            return True
    return False


def _pick_for_field(context: Context, choice: t.Choice, target: t.Read, name: str) -> Clause:
    chooser = nouns.noun(context, choice.player)
    picked = nouns.picks(context, choice).text
    verb = "secretly chooses" if choice.secret else "chooses"
    kept_in = _what_is_set(context, target, name)
    if picked == english.indefinite(name):
        return Clause(chooser, verb, f" {kept_in}")
    if target.type is INT and picked.startswith("a number "):
        verb = "secretly sets" if choice.secret else "sets"
        return Clause(chooser, verb, f" {kept_in} to any {picked.removeprefix('a ')}")
    return Clause(chooser, verb, f" {picked} as {kept_in}")


def _what_is_set(context: Context, target: t.Read, name: str) -> str:
    if target.thing and field_nouns.is_stock(context, target) and context.peek(target.keys[0]):
        return nouns.noun(context, target.thing).owning(field_nouns.stock_unit(context, target))
    if target.thing:
        return nouns.noun(context, target.thing).owning(field_nouns.keyed(context, target, name))
    return nouns.words(context, target)


def _change_local(context: Context, node: t.Assign, target: t.Get) -> Clause:
    """A letter can be changed, but not words that only give a local's present value."""
    if target.local in context.given:
        context.doubt(node.span, "this changes a local that was given in words")
    context.awkward(node.span, "it keeps a running total, and reads like a program")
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
        losing = "spends" if node in context.payments else "loses"
        return Clause(gainer, "gains" if adding else losing, f" {quantity(context, node)}")
    counters = quantity(context, node)
    card = nouns.words(context, thing)
    if adding:
        return Clause(None, "put", f" {counters} on {card}")
    return Clause(None, "remove", f" {counters} from {card}")


def _change_holding(context: Context, node: t.Assign, held: holdings.Holding) -> Clause | None:
    """Each player sees to their own: "they place 2 troops there"."""
    is_emptied = node.operator is Assignment.SET and context.number(node.value) == 0
    if node.operator is Assignment.SET and not is_emptied:
        return None
    owner = nouns.noun(context, held.player)
    counters = f"all {'your' if owner == YOU else 'their'} {held.unit}" if is_emptied else quantity(context, node)
    gaining = "places" if english.is_plural(held.unit) else "gains"
    verb = gaining if node.operator is Assignment.ADD else "loses"
    return Clause(owner, verb, f" {counters} {holdings.at(context, held.place)}")


def quantity(context: Context, node: t.Assign) -> str:
    """How much is added or taken, with its unit: "a wound" or "2 wounds", but "1 gold"."""
    target = node.target
    assert isinstance(target, t.Read)
    if field_nouns.is_stock(context, target):
        return f"{amounts.amount(context, node.value).text} {field_nouns.stock_unit(context, target)}"
    name = context.label(target.field.name)
    before, after = ("", "") if holdings.holding(context, target) else field_nouns.key_words(context, target)
    if node.operator is Assignment.SUBTRACT and (part := stocks.portion(context, node.value, target)):
        unit = english.singular(name) if part.words in ("1", "up to 1") else name
        return f"{stocks.say(context, part, node.value, target)} {before}{unit}{after}"
    if english.is_plural(name):
        return amounts.counted(context, node.value, before + english.singular(name), before + name) + after
    return f"{amounts.amount(context, node.value, can_wait=True).text} {before}{name}{after}".lstrip()
