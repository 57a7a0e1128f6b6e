"""A table in words, with a line for each zone that holds something and for each holder of fields."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

from attrs import frozen

from rulebender.dsl.program import FieldRole, SeenBy
from rulebender.interpreter.history.state import GAME_ID, Place, Slot, State, Thing, by_key
from rulebender.interpreter.history.words import (
    capitalised,
    describe,
    field_in_words,
    in_words,
    label_for,
    zone_in_words,
)

_MOST_NAMES = 12
_MOST_FACTS = 6


@frozen
class Showing:
    """What to tell of a table. With no `names`, it is every zone and field.

    Otherwise it is the zones and fields with those names, and the `things` with these ids wherever they lie. Those that
    are `unnamed` are only counted, with an example if they are among the `things` too.
    """

    names: Collection[str] | None = None
    things: Collection[int] = ()
    unnamed: Collection[int] = ()

    def has(self, name: str) -> bool:
        return self.names is None or name in self.names


def table_lines(state: State, showing: Showing) -> list[str]:
    """A field that is as it starts is left out."""
    in_zones = {thing.id for thing, _ in state.places()}
    others = [thing for thing in state.things.values() if thing.id not in in_zones and thing not in state.players]
    lines = []
    for holder in (*others, *state.players):
        if fields := _fields(state, holder, showing):
            lines.append(f"{'The game' if holder.id == GAME_ID else holder.name}: {', '.join(fields)}.")
        for name in _zones(state, holder, showing):
            if contents := _contents(state, holder, name, showing):
                lines.append(capitalised(f"{zone_in_words(Place(holder.id, name), state)}: {contents}."))
    lines += [f"In force, from {describe(effect, state)}" for effect in state.in_force]
    return lines


def _zones(state: State, holder: Thing, showing: Showing) -> list[str]:
    """Where only part of the table is told, an empty zone of the game's or a player's does not go without saying."""
    assert holder.face
    if showing.names is None or (holder.id != GAME_ID and holder not in state.players):
        return list(holder.zones)
    return [name for name, slot in holder.face.slots.items() if slot.role == FieldRole.ZONE]


def _fields(state: State, thing: Thing, showing: Showing) -> list[str]:
    assert thing.face
    fields = []
    for name, values in thing.fields.items():
        defaults = by_key(thing.face.slots[name].default)
        for key, value in by_key(values).items():
            if value != defaults.get(key) and (showing.has(name) or thing.id in showing.things):
                label = label_for(name, key, state)
                words = in_words(value, state)
                fields.append(f"{label} = [{words}]" if isinstance(value, tuple) else f"{label} = {words}")
    return fields


def _contents(state: State, holder: Thing, name: str, showing: Showing) -> str:
    assert holder.face
    slot = holder.face.slots[name]
    things = state.zone(holder, name)
    descriptions = [_described(state, thing, holder, slot, showing) for thing in things]
    examples = [thing.name for thing in things if thing.id in showing.unnamed and thing.id in showing.things]
    example = f" (say, each is {examples[0]})" if examples else ""
    if not any(descriptions):
        return _counted(len(things), slot) + example if showing.has(name) else ""
    named = [description for description in descriptions if description]
    is_a_pile = (slot.ordered or slot.seen_by == SeenBy.NOBODY) and len(set(descriptions)) > 1
    runs = [(description, len(list(run))) for description, run in groupby(descriptions)]
    if not is_a_pile or len(runs) > _MOST_NAMES:
        is_a_pile = False
        runs = [*Counter(named).items(), ("", len(things) - len(named))]
    words = ", ".join(_run_in_words(runs, example))
    return f"{words} (from the top)" if is_a_pile else words


def _run_in_words(runs: Sequence[tuple[str, int]], example: str) -> Iterator[str]:
    for description, copies in runs:
        if not description and copies:
            yield f"1 other{example}" if copies == 1 else f"{copies} others{example}"
        elif copies:
            yield description if copies == 1 else f"{copies} x {description}"


def _counted(count: int, slot: Slot) -> str:
    if not count:
        return "empty"
    kind = slot.holds.removeprefix("zone of ")
    noun = "card" if kind == "Card" else f"{kind} card"
    return f"1 {noun}" if count == 1 else f"{count} {noun}s"


def _described(state: State, thing: Thing, holder: Thing, slot: Slot, showing: Showing) -> str:
    """Empty for a thing that is only to be counted."""
    details = _fields(state, thing, showing)
    for name in thing.zones:
        if contents := _contents(state, thing, name, showing):
            details.append(f"{state.box.label(name)}: {contents}")
    is_on_show = showing.names is None or (slot.name in showing.names and slot.seen_by != SeenBy.NOBODY)
    if thing.id in showing.unnamed or not (details or is_on_show or thing.id in showing.things):
        return ""
    if thing.owner is not None and thing.owner != holder.owner:
        details.append(f"owned by Player {thing.owner + 1}")
    if thing.unseen:
        details.append("face down")
    return f"{thing.name} ({'; '.join(details)})" if details else thing.name


# ---------------------------------------------------------------- how the suspects stand


def facts(state: State, names: Sequence[str]) -> list[str]:
    """One line, or none if it would be empty or too long to help."""
    found = []
    for name in names:
        for thing in state.things.values():
            if fact := _fact(state, thing, name):
                found.append(fact)
    if not found or len(found) > _MOST_FACTS:
        return []
    return [f"At this point, {'; '.join(found)}."]


def _fact(state: State, thing: Thing, name: str) -> str | None:
    """The game and the players are always told of. Any other thing is only if it is not as it was made."""
    slot = thing.face.slots.get(name) if thing.face else None
    if not slot:
        return None
    held = thing.zones.get(name, ())
    is_as_made = not held and thing.fields.get(name, slot.default) == slot.default
    if is_as_made and thing is not state.game and thing not in state.players:
        return None
    subject = field_in_words(thing.id, name, state)
    if slot.role == FieldRole.ZONE:
        return f"{subject}: {len(held) or 'empty'}"
    return f"{subject}: {in_words(thing.fields[name], state)}"
