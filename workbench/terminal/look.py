"""The answer to `look`: cards in full, found by their name or by their zone."""

from collections.abc import Collection, Iterator

from attrs import frozen
from rich.console import RenderableType
from rich.text import Text

from rulebender.dsl.diagnostics import did_you_mean
from rulebender.dsl.source import loosely
from rulebender.interpreter.history.state import Face, Slot, Thing
from rulebender.workbench.terminal.card_text import card_in_full, lines_of, parts_of
from rulebender.workbench.terminal.sight import Sight

_MOST_CARDS = 12
_MOST_NAMES = 60
_LONGEST_ECHO = 60


@frozen
class _Zone:
    holder: Thing
    slot: Slot
    things: tuple[Thing, ...]


def look(sight: Sight, seat: int, typed: str) -> Iterator[RenderableType]:
    """A card by any part of its name, a cell, or the cards of a zone. With no name, the seat's own cards."""
    zones = _zones(sight)
    wanted = loosely(typed)
    if wanted:
        chosen = [zone for zone in zones if wanted in map(loosely, (zone.slot.name, sight.heading(zone.slot.name)))]
    else:
        chosen = _own(zones, sight.view.players[seat])
    if chosen:
        for zone in chosen:
            yield from _zone_in_full(sight, zone)
    elif wanted:
        yield from _cards_named(sight, typed, zones)
    else:
        yield Text("Look at what? Name a card or a zone, or give an option's number.")


def cards(sight: Sight, faces: list[Face], things: Collection[Thing] = ()) -> Iterator[RenderableType]:
    """Each face in full, then what the icons on them mean."""
    parts: list[Face] = []
    text = ""
    for face in dict.fromkeys(faces):
        yield card_in_full(sight, face, [thing for thing in things if thing.face == face])
        parts += parts_of(sight, face)
        text += " ".join(lines_of(sight, face))
    for part in dict.fromkeys(parts):
        icon = f"[{part.name}]"
        if part.text and icon in text:
            yield Text(f"{icon} {' '.join(part.text.splitlines())}", "dim")


def _zones(sight: Sight) -> list[_Zone]:
    view = sight.view
    zones = []
    for holder in (view.game, *view.players):
        zones += [_Zone(holder, slot, view.zone(holder, slot.name)) for slot in sight.zones_of(holder)]
    return zones


def _own(zones: list[_Zone], player: Thing) -> list[_Zone]:
    """The player's private zones, or else all of theirs that show something."""
    own = [zone for zone in zones if zone.holder == player]
    private = [zone for zone in own if zone.slot.is_for_some]
    return private or [zone for zone in own if any(thing.face for thing in zone.things)]


def _zone_in_full(sight: Sight, zone: _Zone) -> Iterator[RenderableType]:
    faces = [thing.face for thing in zone.things if thing.face]
    count = str(len(zone.things))
    if face_down := len(zone.things) - len(faces):
        count += f", {face_down} face down"
    whose = "" if zone.holder == sight.view.game else f"{zone.holder.name}: "
    yield Text(f"{whose}{sight.heading(zone.slot.name)} ({count})", "underline")
    yield from cards(sight, faces, zone.things)


def _cards_named(sight: Sight, typed: str, zones: list[_Zone]) -> Iterator[RenderableType]:
    wanted = loosely(typed)
    faces = {face.name: face for face in sight.view.box.faces if face.kinds[-1] not in ("Game", "Player")}
    exact = [face for name, face in faces.items() if loosely(name) == wanted]
    found = exact or [face for name, face in faces.items() if wanted in loosely(name)]
    if len(found) > _MOST_CARDS:
        yield Text(f"Which one? {', '.join(face.name for face in found[:_MOST_NAMES])}")
    elif found:
        yield from cards(sight, found, sight.view.things.values())
    else:
        near = did_you_mean(typed, [*faces, *(sight.heading(zone.slot.name) for zone in zones)])
        nothing = f"There is nothing called `{typed[:_LONGEST_ECHO]}` to look at"
        yield Text(f"{nothing}: {near}" if near else f"{nothing}.")
