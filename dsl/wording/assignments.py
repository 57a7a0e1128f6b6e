"""A change to a field as one clause: "gain 2 gold", "mark it as frozen", "halve the heat"."""

from __future__ import annotations

from attrs import evolve

from rulebender.dsl.program import (
    BOOL,
    INT,
    Assignment,
    ChoiceForm,
    Enum,
    Kind,
    ListOf,
    Member,
    Operator,
    Primitive,
    tree as t,
)
from rulebender.dsl.wording import (
    amounts,
    calculations,
    claims,
    english,
    field_nouns,
    holdings,
    lists,
    new_nouns,
    nouns,
    stocks,
)
from rulebender.dsl.wording.context import Context
from rulebender.dsl.wording.ledger import MOVE_IT
from rulebender.dsl.wording.rewriting import is_same
from rulebender.dsl.wording.sentence_parts import THIS, YOU, Clause, Noun

_OPPOSITES = {Assignment.ADD: Assignment.SUBTRACT, Assignment.SUBTRACT: Assignment.ADD}
_CHANGES = {Assignment.SET: ("set", "to"), Assignment.ADD: ("increase", "by"), Assignment.SUBTRACT: ("reduce", "by")}


def assign(context: Context, node: t.Assign) -> Clause:
    target = node.target
    context.ledger.note(target)
    if node.operator in _OPPOSITES and (number := context.number(node.value)) and number < 0:
        node = evolve(node, operator=_OPPOSITES[node.operator], value=t.Const(node.value.span, INT, -number))
    if isinstance(target, t.Get):
        return _change_local(context, node, target)
    name = context.label(target.field.name)
    name = field_nouns.described_by_name(context, target) or name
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
        claims.check_flag_name(context, target)
        subject = nouns.noun(context, thing) if thing else None
        return _mark(subject, field_nouns.keyed(context, target, name), bool(known.value))
    if target.type is BOOL:
        context.awkward(node.span, "it sets a flag to the outcome of a test", f"use an `if` and an `else`, {MOVE_IT}")
    if node.operator is not Assignment.SET:
        return _add_or_subtract(context, node, thing, name)
    if known and known.value is None and thing and not target.keys:
        holder = nouns.noun(context, thing)
        return Clause(holder, "no longer has", f" {english.indefinite(name)}")
    if known and known.value is None and not target.keys:
        return Clause(Noun("there"), "is", f" no longer {english.indefinite(name)}")
    if known and known.value is None:
        return Clause(None, "clear", f" {nouns.words(context, target)}")
    is_counters = thing and not context.is_player(thing.type) and not field_nouns.is_a_measure(context, target)
    if thing and is_counters and known and known.value == 0:
        counters = field_nouns.keyed(context, target, name)
        return Clause(None, "remove", f" all {counters} from {nouns.words(context, thing)}")
    if thing and not target.keys and known and isinstance(known.value, Member):
        state = nouns.words(context, known)
        if english.is_adjective(state):
            return Clause(nouns.noun(context, thing), "becomes", f" {state}")
    if context.is_player(target.type):
        return Clause(nouns.noun(context, node.value), "becomes", f" {nouns.title(context, target)}")
    if target.type is INT and (clause := _adjust(context, node)):
        return clause
    verb = "change" if isinstance(target.type, ListOf) else "set"
    return Clause(None, verb, f" {_what_is_set(context, target, name)} to {nouns.words(context, node.value)}")


def _adjust(context: Context, node: t.Assign) -> Clause | None:
    """A number that is set in terms of itself: `gold = max(0, gold - 2)`, or `heat = heat / 2`."""
    value = node.value
    limit = ""
    if isinstance(value, t.Apply) and (parts := calculations.limit_on(context, value)):
        limit = f", to a {'maximum' if value.name is Primitive.MIN else 'minimum'} of {context.number(parts[0])}"
        value = parts[1]
    if not isinstance(value, t.Apply) or len(value.arguments) != 2 or not is_same(value.arguments[0], node.target):
        return None
    old, change = value.arguments
    by_two = context.peek(change) and context.number(change) == 2
    if value.name in (Operator.ADD, Operator.SUBTRACT):
        operator = Assignment.ADD if value.name is Operator.ADD else Assignment.SUBTRACT
        clause = assign(context, t.Assign(node.span, node.target, operator, change))
    elif value.name is Operator.MULTIPLY and by_two:
        clause = Clause(None, "double", f" {nouns.words(context, node.target)}")
    elif value.name is Operator.DIVIDE and by_two:
        clause = Clause(None, "halve", f" {nouns.words(context, node.target)}, rounded down")
    else:
        return None
    context.ledger.note(node.value, value)
    context.ledger.cover(old)
    return evolve(clause, rest=context.finish(clause.rest) + limit)


def is_a_plain_pick(node: t.Statement) -> bool:
    """Whether a statement only keeps somebody's pick in a field."""
    match node:
        case t.Assign(target=t.Read(), operator=Assignment.SET, value=t.Choice(form=ChoiceForm.ONE)):
            return True
    return False


def _pick_for_field(context: Context, choice: t.Choice, target: t.Read, name: str) -> Clause:
    chooser = nouns.noun(context, choice.player)
    picked = new_nouns.to_pick(context, choice).text
    verb = "secretly chooses" if choice.secret else "chooses"
    is_own = target.thing and context.means(target.thing, THIS)
    if is_own and name.startswith(("named ", "chosen ")):
        if isinstance(target.type, Enum) and choice.items and lists.is_every_member(choice.items):
            picked = english.indefinite(context.called(target.type))  # as "the chosen colour" will point back at it
        return Clause(chooser, verb.replace("chooses", "names") if name.startswith("named") else verb, f" {picked}")
    kept_in = _what_is_set(context, target, name)
    if picked == english.indefinite(name):
        return Clause(chooser, verb, f" {kept_in}")
    if target.type is INT and picked.startswith("a number from ") and name in ("bid", "guess"):
        return Clause(chooser, verb, f" {kept_in}, {picked.removeprefix('a number ')}")
    if target.type is INT and picked.startswith("a number "):
        verb = "secretly sets" if choice.secret else "sets"
        return Clause(chooser, verb, f" {kept_in} to any {picked.removeprefix('a ')}")
    if kept_in.startswith("the ") and kept_in in picked:
        kept_in = kept_in.replace("the ", "the new ", 1)
    return Clause(chooser, verb, f" {picked} as {kept_in}")


def _what_is_set(context: Context, target: t.Read, name: str) -> str:
    if target.thing and field_nouns.is_stock(context, target) and context.peek(target.keys[0]):
        return nouns.noun(context, target.thing).owning(field_nouns.stock_unit(context, target))
    if target.thing and not field_nouns.described_by_name(context, target):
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
    state = claims.flag(subject, name)
    if state.verb == "is" and not truth:
        return Clause(state.subject, "is", f" no longer{state.rest}")
    if state.verb == "is" and subject and subject != YOU:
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
    if not thing or field_nouns.is_a_measure(context, node.target):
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
        amount = amounts.amount(context, node.value, can_wait=bool(context.peek(target.keys[0])))
        return f"{amount.text} {field_nouns.stock_unit(context, target)}".lstrip()
    name = context.label(target.field.name)
    before, after = ("", "") if holdings.holding(context, target) else field_nouns.key_words(context, target)
    if node.operator is Assignment.SUBTRACT and (part := stocks.portion(context, node.value, target)):
        unit = english.singular(name) if part.words in ("1", "up to 1") else name
        return f"{stocks.say(context, part, node.value, target)} {before}{unit}{after}"
    if english.is_plural(name):
        return amounts.counted(context, node.value, before + english.singular(name), before + name) + after
    return f"{amounts.amount(context, node.value, can_wait=True).text} {before}{name}{after}".lstrip()
