"""Where things are, as a phrase with its preposition: "in your hand", "on the bench", "attached to it"."""

from __future__ import annotations

import re

from rulebender.dsl.program import SeenBy, ZoneOf, tree as t
from rulebender.dsl.wording import english, holdings, nouns
from rulebender.dsl.wording.context import Context
from rulebender.dsl.wording.sentence_parts import owner_in

# The zones that things are "on", and not "in".
_SURFACES = re.compile(r"\b(bench|board|field|battlefield|table|track|stack|sidelines|map|grid|pitch|path|road|shelf)$")
_ATTACHMENTS = ("attached", "attachments")


def place(context: Context, zone: t.Expression) -> str:
    if is_all_in_play(context, zone):
        context.ledger.cover(zone)
        return "in play"
    if holder := holder_of(context, zone):
        context.ledger.note(context.resolve(zone))
        return holdings.at(context, holder)
    return within(nouns.words(context, zone))


def cut_from(context: Context, zone: t.Expression, many: bool = False) -> str:
    """To follow "the top": "Spell of your deck". A pile that is named for its kind has "cards of the events"."""
    source = place(context, zone) if holder_of(context, zone) else f"of {nouns.words(context, zone)}"
    if source.lower().endswith(f" {context.called(zone.type, many=True).lower()}"):
        return f"{'cards' if many else 'card'} {source}"
    return f"{context.called(zone.type, many)} {source}"


def within(zone: str) -> str:
    """The words for a zone with their preposition."""
    if zone.endswith(" front") or zone.startswith("the front of "):
        return f"in front of {owner_in(zone, 'front')}"
    return f"on {zone}" if _SURFACES.search(zone) else f"in {zone}"


def towards(place_: str) -> str:
    """From "in your hand" to "into your hand"."""
    return re.sub(r"^(in|on) (?!front of)", r"\1to ", place_)


def holder_of(context: Context, zone: t.Expression) -> t.Expression | None:
    """The card, if this zone of it is named only for what it holds. An Energy is "on it", not "in its energy"."""
    zone = context.resolve(zone)
    if not isinstance(zone, t.Read) or not zone.thing or zone.keys or context.is_player(zone.thing.type):
        return None
    if zone.field.kind.is_a(context.program.kinds["Cell"]) or context.style_label(zone.field.name):
        return None
    names = (context.called(zone.type).lower(), context.called(zone.type, many=True).lower(), *_ATTACHMENTS)
    return zone.thing if english.spaced(zone.field.name) in names else None


def is_all_in_play(context: Context, zone: t.Expression) -> bool:
    """Whether it is the game's own zone `enemies`, say, which holds all the Enemies in play and so needs no naming."""
    zone = context.resolve(zone)
    if not isinstance(zone, t.Read) or zone.thing or not zone.field.in_play:
        return False
    fields = (field for kind in context.program.kinds.values() for field in kind.fields.values())
    is_only_one = all(field is zone.field for field in fields if field.in_play and field.type == zone.type)
    return is_only_one and english.spaced(zone.field.name) == context.called(zone.type, many=True).lower()


def is_the_only_home(context: Context, zone: t.Expression) -> bool:
    """Whether it lies open and no other zone can hold its kind, so that "a Company" can only be one in the market."""
    zone = context.resolve(zone)
    if not isinstance(zone, t.Read) or zone.thing or zone.keys or not isinstance(zone.type, ZoneOf):
        return False
    held = zone.type.item
    others = (field for kind in context.program.kinds.values() for field in kind.fields.values())
    kinds = [other.type.item for other in others if isinstance(other.type, ZoneOf) and other is not zone.field]
    return zone.field.seen_by is SeenBy.ALL and not any(kind.is_a(held) or held.is_a(kind) for kind in kinds)


def needs_no_name(context: Context, zone: t.Expression) -> bool:
    return is_all_in_play(context, zone) or bool(holder_of(context, zone))
