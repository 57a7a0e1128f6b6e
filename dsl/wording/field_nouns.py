"""Fields and zones as nouns: "your hand", "the number of wounds on it"."""

from __future__ import annotations

import re

from rulebender.dsl.program import INT, Enum, FieldRole, Kind, ListOf, ZoneOf, tree as t
from rulebender.dsl.wording import english, holdings, nouns, picks
from rulebender.dsl.wording.context import Context
from rulebender.dsl.wording.ledger import MOVE_IT, NAME_IT
from rulebender.dsl.wording.sentence_parts import THIS, Clause, Noun

# The names of fields that only hold goods, and are not themselves what is counted.
_STORES = ("barn", "goods", "inventory", "reserve", "resources", "stock", "storage", "store", "supply", "warehouse")


def field(context: Context, value: t.Read) -> Noun:
    name = context.label(value.field.name)
    if is_stock(context, value):
        return _amount_in_stock(context, value)
    if held := holdings.holding(context, value):
        return holdings.size(context, held)
    if isinstance(value.type, ZoneOf):
        # Players speak of what is on a space, and not of the space's zone.
        if value.thing and value.field.kind.is_a(context.program.kinds["Cell"]):
            return nouns.noun(context, value.thing)
        name = zone_name(context, value)
    elif value.type is INT and english.is_plural(name):
        return _number_of_counters(context, name, value)

    many = isinstance(value.type, ListOf)
    if described := described_by_name(context, value):
        name = described
        if value.thing and context.means(value.thing, THIS):
            return Noun(f"the {name}", many)
    if value.thing:
        owner = nouns.noun(context, value.thing)
        return Noun(owner.owning(keyed(context, value, name)), many)
    name = keyed(context, value, name)
    if "'s " in name:
        return Noun(name, many)
    return Noun(f"the {name}", many)


def described_by_name(context: Context, read: t.Read) -> str:
    """A field called `named` or `marked` needs a noun: "named Company". It is empty for any other."""
    name = context.in_words(read.field.name)
    held = read.type.item if isinstance(read.type, ListOf) else read.type
    if picks.only_keeps_a_pick(context, read):
        return f"chosen {context.called(held)}"
    if read.keys or not isinstance(held, Kind | Enum) or not english.is_a_participle(name):
        return ""
    return f"{name} {context.called(held, many=held is not read.type)}"


def is_a_measure(context: Context, read: t.Get | t.Read) -> bool:
    """Whether a number is high or low, as a rank is, and is not something that one has more or less of."""
    if not isinstance(read, t.Read) or read.field.role is not FieldRole.VAR or read.type is not INT:
        return True
    name = context.in_words(read.field.name)
    is_explained = context.style_label(read.field.name) or context.hint(read.field.name, "reminder")
    if context.design and " " not in name and not read.keys and english.is_a_participle(name) and not is_explained:
        mend = f"give it a noun for a name or a `label`, {MOVE_IT}"
        context.awkward(read.span, f"`{name}` does not say what is counted", mend)
    return not english.is_plural(name) and not english.is_a_substance(name)


def is_counted(context: Context, read: t.Read) -> bool:
    """Whether a number says how much there is of something, as "gold" and "wounds" do, and "rank" does not."""
    name = context.label(read.field.name)
    is_a_players = bool(read.thing and context.is_player(read.thing.type)) and not read.keys
    is_kept = is_stock(context, read) or bool(holdings.holding(context, read))
    return is_kept or english.is_plural(name) or (is_a_players and english.is_a_substance(name))


def what_is_counted(context: Context, read: t.Read) -> str:
    """Of a field that `is_counted`: "gold you have", or "wounds on it"."""
    context.ledger.note(read)
    if english.is_plural(context.label(read.field.name)) or read.keys or not read.thing:
        return re.sub("^the (number|amount) of ", "", field(context, read).text)
    return f"{context.label(read.field.name)} {Clause(nouns.noun(context, read.thing), 'has').statement()}"


def is_stock(context: Context, read: t.Get | t.Read) -> bool:
    """Whether a field is named for its key, as in `goods[fish]`, so that the key alone says what is counted."""
    if not isinstance(read, t.Read) or read.type is not INT or len(read.keys) != 1:
        return False
    sort = read.keys[0].type
    names = (context.called(sort), context.called(sort, many=True), *_STORES)
    return isinstance(sort, Enum) and read.field.name in names


def stock_unit(context: Context, read: t.Read) -> str:
    """What follows the number: "fish", or "of the chosen good"."""
    (key,) = read.keys
    said = nouns.words(context, key)
    return said if context.constant(key) else nouns.of_sort(context, key, said)


def _amount_in_stock(context: Context, read: t.Read) -> Noun:
    amount = f"the amount of {stock_unit(context, read).removeprefix('of ')}"
    if read.thing:
        return Noun(f"{amount} {Clause(nouns.noun(context, read.thing), 'has').statement()}")
    return Noun(amount)


def _number_of_counters(context: Context, name: str, read: t.Read) -> Noun:
    name = keyed(context, read, as_printed(read, name))
    if read.thing is None:
        return Noun(f"the number of {name}")
    owner = nouns.noun(context, read.thing)
    if context.is_player(read.thing.type):
        return Noun(f"the number of {name} {Clause(owner, 'has').statement()}")
    return Noun(f"the number of {name} on {owner.text}")


def as_printed(read: t.Read, name: str) -> str:
    """A plural name would by itself be taken for counters."""
    return f"printed {name}" if read.field.role is FieldRole.PRINTED and english.is_plural(name) else name


def keyed(context: Context, target: t.Get | t.Read, name: str) -> str:
    """A name for a field, with the keys that say which of its values is meant: "fire tokens for you"."""
    before, after = key_words(context, target)
    return before + name + after


def key_words(context: Context, target: t.Get | t.Read) -> tuple[str, str]:
    """What the keys put before a field's name, and after it. Before counters, a known member is an adjective."""
    adjective = ""
    others = []
    joint = "for"
    for key in target.keys if isinstance(target, t.Read) else ():
        if target.type is INT and not adjective and context.constant(key):
            adjective = f"{nouns.words(context, key)} "
        else:
            others.append(nouns.words(context, key))
            _check_key(context, key)
            if target.type is INT and isinstance(key.type, Enum) and len(others) == 1:
                joint = "of"
    if others and joint == "for":
        mend = "use it through an effect or a value with a `says`"
        context.awkward(target.span, "a card has no plain words for this field with its brackets", mend)
    return adjective, f" {joint} {' and '.join(others)}" if others else ""


def _check_key(context: Context, key: t.Expression) -> None:
    """One can say "tokens of its element", but not "tokens of your guess"."""
    key = context.resolve(key)
    if isinstance(key, t.Read) and isinstance(key.type, Enum) and not context.peek(key):
        sort = context.called(key.type)
        if sort not in context.in_words(key.field.name):
            context.awkward(key.span, f"the words for this do not show that it is {english.indefinite(sort)}", NAME_IT)


def zone_name(context: Context, zone: t.Read) -> str:
    """A label that names the zone's contents, such as "Spent coins", says more than the zone's own name."""
    label = context.style_label(zone.field.name)
    contents = context.called(zone.type)
    plain_label = label.lower().replace("-", "")
    if all(word in plain_label for word in zone.field.name.split("_")):
        if label.startswith(contents) or "'s " in label:
            return label
        if contents in label:
            return english.uncapital(label)
    elif label and not english.is_plural(label):
        return label if label.startswith(contents) else context.label(zone.field.name)
    name = english.spaced(zone.field.name)
    return f"{name} pile" if re.fullmatch(r"\w+[^e]ed", name) else name
