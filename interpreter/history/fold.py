"""From events to the state, with no scripts and no engine."""

from collections.abc import Iterable, Mapping

from attrs import evolve

from rulebender.interpreter.history import events as e
from rulebender.interpreter.history.state import Box, Frozen, Place, Ref, Result, State, Thing


def fold(events: Iterable[e.Event]) -> State:
    """The state after a game's events, or a seat's view after its log."""
    table = Table()
    for event in events:
        table.apply(event)
    return table.state()


class Table:
    """A state on its way through the events. `pointing` has the things with a field that is a `Ref`."""

    box: Box

    def __init__(self) -> None:
        self.things: dict[int, Thing] = {}
        self.pointing: set[int] = set()
        self.result: Result | None = None

    def state(self) -> State:
        return State(self.box, Frozen(self.things), self.result)

    def apply(self, event: e.Event) -> None:
        things = self.things
        match event:
            case e.Started():
                self.box = event.box
            case e.Created(thing, place):
                self._put(thing)
                if place:
                    self._fill(place, (*self.contents(place), thing.id))
            case e.Moved(id_, origin, place, position, known):
                self._take(id_, origin)
                held = self.contents(place)
                index = position - 1 if position else len(held)
                self._fill(place, (*held[:index], id_, *held[index:]))
                things[id_] = evolve(things[id_], known=known)
            case e.Changed(id_, "owner", value):
                things[id_] = evolve(things[id_], owner=things[value.id].owner if isinstance(value, Ref) else None)
            case e.Changed(id_, field, value):
                self._put(evolve(things[id_], fields=Frozen({**things[id_].fields, field: value})))
            case e.Shown(id_, known):
                things[id_] = evolve(things[id_], known=known)
            case e.Shuffled(place, order, first_id, keeping, viewers):
                ids = {old: first_id + index for index, old in enumerate(order)}
                renamed = [
                    evolve(things[old], id=ids[old], known=things[old].known & keeping | viewers) for old in order
                ]
                self._replace(place, renamed)
                self._repoint(ids)
            case e.Mixed(place, mixed):
                self._replace(place, mixed)
            case e.Seen(thing):
                self._put(thing)
            case e.Removed(id_, place):
                self._take(id_, place)
                self._drop(id_)
            case e.Ended(result):
                self.result = result

    def contents(self, place: Place) -> tuple[int, ...]:
        return self.things[place.holder].zones.get(place.zone, ())

    def _put(self, thing: Thing) -> None:
        self.things[thing.id] = thing
        if any(isinstance(value, Ref) for value in thing.fields.values()):
            self.pointing.add(thing.id)

    def _drop(self, id_: int) -> None:
        del self.things[id_]
        self.pointing.discard(id_)

    def _fill(self, place: Place, ids: tuple[int, ...]) -> None:
        holder = self.things[place.holder]
        zones = {name: held for name, held in {**holder.zones, place.zone: ids}.items() if held}
        self.things[place.holder] = evolve(holder, zones=Frozen(zones))

    def _take(self, id_: int, place: Place) -> None:
        held = self.contents(place)
        index = held.index(id_)
        self._fill(place, held[:index] + held[index + 1 :])

    def _replace(self, place: Place, things: Iterable[Thing]) -> None:
        for id_ in self.contents(place):
            self._drop(id_)
        for thing in things:
            self._put(thing)
        self._fill(place, tuple(thing.id for thing in things))

    def _repoint(self, ids: Mapping[int, int]) -> None:
        for thing in (self.things[id_] for id_ in self.pointing):
            moved = {name: Ref(ids[v.id]) for name, v in thing.fields.items() if isinstance(v, Ref) and v.id in ids}
            if moved:
                self.things[thing.id] = evolve(thing, fields=Frozen({**thing.fields, **moved}))
