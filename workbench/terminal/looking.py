"""What a seat sees of a game, and the answer to `look`."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from rich.console import RenderableType
from rich.text import Text

from rulebender.dsl.diagnostics import did_you_mean
from rulebender.dsl.program import Kind
from rulebender.dsl.source import loosely
from rulebender.interpreter.errors import GameError
from rulebender.interpreter.game import Game
from rulebender.interpreter.history.state import Face, Thing
from rulebender.workbench.terminal.faces import Shown, Sight
from rulebender.workbench.terminal.table import zones_of

_GUESSES = 4
_MOST_CARDS = 12


def sight_of(game: Game, seat: int) -> Sight:
    """A shown value might read a secret. So it is worked out in guessed worlds, and shown only if they all agree."""
    view, program = game.view(seat), game.rules.program
    kinds = {
        name: taken.name
        for name, routine in program.routines.items()
        if routine.role == "value" and program.styles.get(name, {}).get("shown") and len(routine.parameters) == 1
        if isinstance(taken := routine.parameters[0].type, Kind)
    }
    worlds = [game.guess(seat, seed) for seed in range(_GUESSES if kinds else 0)]
    values: dict[int, dict[str, Shown]] = defaultdict(dict)
    for thing in view.things.values():
        for name, kind in kinds.items():
            if thing.face and kind in (*thing.face.kinds, "Thing"):
                with suppress(GameError):  # a value need not make sense for a thing in every place
                    first, *others = (world.evaluate(name, thing) for world in worlds)
                    values[thing.id] |= {name: first} if all(other == first for other in others) else {}
    return Sight(view, values)


def look(sight: Sight, seat: int, typed: str) -> Iterator[RenderableType]:
    """A card by any part of its name, a cell, or the cards of a zone. With no name, the seat's own cards."""
    view, wanted = sight.view, loosely(typed)
    zones = [(holder, zone) for holder in (view.game, *view.players) for zone in zones_of(sight, holder)]
    if wanted:
        named = [
            (holder, zone) for holder, zone in zones if wanted in map(loosely, (zone.name, sight.heading(zone.name)))
        ]
    else:
        named = [(holder, zone) for holder, zone in zones if holder == view.players[seat]]
        private = [(holder, zone) for holder, zone in named if zone.seen_by == "owner"]
        named = private or [(h, zone) for h, zone in named if sum(bool(t.face) for t in view.zone(h, zone.name))]
    for holder, zone in named:
        things, whose = view.zone(holder, zone.name), "" if holder == view.game else f"{holder.name}: "
        hidden = sum(not thing.face for thing in things)
        yield Text(
            f"{whose}{sight.heading(zone.name)} ({len(things)}{f', {hidden} face down' * bool(hidden)})", "underline"
        )
        yield from cards(sight, [thing.face for thing in things if thing.face], things)
    if named:
        return
    if not wanted:
        yield Text("Look at what? Name a card or a zone, or give an option's number.")
        return
    faces = {face.name: face for face in view.box.faces if face.kinds[-1] not in ("Game", "Player")}
    found = [face for name, face in faces.items() if loosely(name) == wanted]
    found = found or [face for name, face in faces.items() if wanted in loosely(name)]
    if len(found) > _MOST_CARDS:
        yield Text(f"Which one? {', '.join(face.name for face in found[:60])}")
    elif found:
        yield from cards(sight, found, tuple(view.things.values()))
    else:
        near = did_you_mean(typed, [*faces, *(sight.heading(zone.name) for _, zone in zones)])
        yield Text(f"There is nothing called `{typed[:60]}` to look at{f': {near}' if near else '.'}")


def cards(sight: Sight, faces: list[Face], things: tuple[Thing, ...] = ()) -> Iterator[RenderableType]:
    """Each face in full, then what the icons on them mean."""
    for face in dict.fromkeys(faces):
        yield sight.card(face, (thing for thing in things if thing.face == face))
    for part in dict.fromkeys(part for face in faces for part in sight.parts(face)):
        if part.text and any(f"[{part.name}]" in line for face in faces for line in sight.lines(face)):
            yield Text(f"[{part.name}] {' '.join(part.text.splitlines())}", "dim")
