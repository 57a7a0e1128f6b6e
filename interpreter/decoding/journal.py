"""A game's past: the engine's raw events, kept as they come and decoded only when somebody asks.

Each step adds one stretch that points back at the one before. So a step costs nothing for the length of the game, and
games that fork share what they have in common, decoding included.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain

from attrs import evolve, frozen

from rulebender.interpreter.decoding.event_decoder import EventDecoder, Whereabouts
from rulebender.interpreter.decoding.reader import Reader
from rulebender.interpreter.engines.python_engine import Memory, RawEvent
from rulebender.interpreter.history import events as e
from rulebender.interpreter.history.state import Frozen, Place, State, Thing


@frozen
class Decoded:
    """Some events, and where in the scripts the game is after them. `end` counts the earlier events too."""

    events: tuple[e.Event, ...]
    whereabouts: Whereabouts
    end: int


class Journal:
    """One stretch of play, after all those of its `parent`.

    A guessed world has no past. Its first stretch has an `opening` instead: the memory that it begins with.
    """

    __slots__ = ("_decoded", "opening", "parent", "raw")

    def __init__(self, parent: Journal | None, raw: Sequence[RawEvent], opening: Memory | None = None) -> None:
        self.parent = parent
        self.raw = raw
        self.opening = opening
        self._decoded: Decoded | None = None

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        # As one stretch, since pickle would recurse once for each.
        return Journal, (None, self.all_raw(), self.first().opening)

    def stretches(self) -> list[Journal]:
        """Oldest first."""
        found: list[Journal] = [self]
        while parent := found[-1].parent:
            found.append(parent)
        return found[::-1]

    def first(self) -> Journal:
        return self.stretches()[0]

    def all_raw(self) -> list[RawEvent]:
        found: list[RawEvent] = []
        for stretch in self.stretches():
            found += stretch.raw
        return found

    def events_from(self, reader: Reader, start: int) -> list[e.Event]:
        """The game's events but for so many at its start, which cost nothing once they have been decoded."""
        pieces = []
        stretch: Journal | None = self
        while stretch and (decoded := stretch.decoded(reader)).end > start:
            earlier = decoded.end - len(decoded.events)
            pieces.append(decoded.events[max(0, start - earlier) :])
            stretch = stretch.parent
        return list(chain.from_iterable(reversed(pieces)))

    def decoded(self, reader: Reader) -> Decoded:
        """This stretch alone, although all before it must be decoded first."""
        undecoded = []
        stretch: Journal | None = self
        while stretch and stretch._decoded is None:
            undecoded.append(stretch)
            stretch = stretch.parent
        latest = (stretch and stretch._decoded) or Decoded((), Whereabouts(), 0)
        for stretch in reversed(undecoded):
            latest = stretch._decoded = stretch._decode(reader, latest.whereabouts, latest.end)
        return latest

    def _decode(self, reader: Reader, whereabouts: Whereabouts, earlier: int = 0) -> Decoded:
        events: list[e.Event] = []
        if self.opening is not None:
            events += _laid_out(reader.state(self.opening))
        elif self.parent is None:
            events.append(e.Started(reader.box))
        decoder = EventDecoder(reader, whereabouts)
        events += filter(None, map(decoder.decode, self.raw))
        return Decoded(tuple(events), decoder.whereabouts(), earlier + len(events))


def _laid_out(state: State) -> Iterator[e.Event]:
    """Events that fold to this state, and say nothing of how it came about."""
    yield e.Started(state.box)
    in_zones = {thing.id for thing, _ in state.places()}
    for thing in state.things.values():
        if thing.id not in in_zones:
            yield from _created(state, thing, None)
    for index, effect in enumerate(state.in_force):
        yield e.LastingBegan(index, effect)
    if state.result:
        yield e.Ended(state.result)


def _created(state: State, thing: Thing, place: Place | None) -> Iterator[e.Event]:
    yield e.Created(evolve(thing, zones=Frozen()), place)
    for name in thing.zones:
        for held in state.zone(thing, name):
            yield from _created(state, held, Place(thing.id, name))
