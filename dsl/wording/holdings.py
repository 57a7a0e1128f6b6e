"""Counters that a player has in a place, such as `region.troops[you]`: "your troops there"."""

from __future__ import annotations

import re

from attrs import frozen

from rulebender.dsl.program import INT, Kind, Type, tree as t
from rulebender.dsl.wording import english, nouns
from rulebender.dsl.wording.context import Context
from rulebender.dsl.wording.sentence_parts import IT, Clause, Noun

_SPOTS = re.compile(r"\b(base|building|camp|castle|location|market|port|site|station|vault)$")
_AREAS = re.compile(
    r"\b(area|arena|city|column|district|hex|land|lane|province|region|room|row|sector|space|territory|town|zone)$"
)


@frozen
class Holding:
    """The field may be the place's, the player's or the game's. `unit` is its name in words."""

    player: t.Expression
    place: t.Expression
    unit: str


def holding(context: Context, value: t.Expression) -> Holding | None:
    if not isinstance(value, t.Read) or value.type is not INT or not value.keys:
        return None
    parts = [part for part in (value.thing, *value.keys) if part]
    players = [part for part in parts if context.is_player(part.type)]
    places = [part for part in parts if isinstance(part.type, Kind) and part not in players]
    if len(parts) != 2 or not players or not places:
        return None
    return Holding(players[0], places[0], context.label(value.field.name))


def is_a_place(context: Context, type_: Type) -> bool:
    if not isinstance(type_, Kind):
        return False
    return type_.root.name == "Cell" or is_a_place_name(context.called(type_))


def is_a_place_name(name: str) -> bool:
    return any(places.search(name.lower()) for places in (_SPOTS, _AREAS))


def at(context: Context, place: t.Expression) -> str:
    """A place with its preposition: "in that Region", "on this", or "there"."""
    said = nouns.noun(context, place)
    if said == IT and is_a_place(context, place.type):
        return "there"
    return f"{preposition(context, place.type)} {said.text}"


def preposition(context: Context, type_: Type) -> str:
    """For what lies in, at or on a thing of this type."""
    if _SPOTS.search(context.called(type_).lower()):
        return "at"
    return "in" if is_a_place(context, type_) else "on"


def size(context: Context, held: Holding) -> Noun:
    """How many there are: "the number of troops you have there"."""
    measure = "number" if english.is_plural(held.unit) else "amount"
    has = Clause(nouns.noun(context, held.player), "has").statement()
    return Noun(f"the {measure} of {held.unit} {has} {at(context, held.place)}")
