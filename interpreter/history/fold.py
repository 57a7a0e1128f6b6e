"""From events to the state, with no scripts and no engine."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import cast

from attrs import evolve

from rulebender.interpreter.history import events as e
from rulebender.interpreter.history.state import (
    Box,
    Fact,
    FieldValue,
    Frozen,
    Kept,
    Key,
    Keyed,
    Lasting,
    Place,
    Ref,
    Result,
    State,
    Thing,
    Value,
    each_once,
    in_order,
    values_in,
    with_each,
)


def fold(events: Iterable[e.Event]) -> State:
    """The state after a game's events, or a seat's view after its log."""
    table = Table()
    for event in events:
        table.apply(event)
    return table.state()


class Table:
    """A state on its way through the events.

    `pointing` has the ids of the things with a `Ref` in a field. A shuffle gives things new ids, and only those
    need mending afterwards.
    """

    box: Box

    def __init__(self) -> None:
        self.things: dict[int, Thing] = {}
        self.pointing: set[int] = set()
        self.in_force: list[Lasting] = []
        self.result: Result | None = None

    def copy(self) -> "Table":
        other = Table()
        if hasattr(self, "box"):
            other.box = self.box
        other.things = self.things.copy()
        other.pointing = self.pointing.copy()
        other.in_force = self.in_force.copy()
        other.result = self.result
        return other

    def state(self) -> State:
        return State(self.box, Frozen(self.things), self.result, tuple(self.in_force))

    @cached_property
    def live_things(self) -> State:
        """For naming things without the cost of a copy: a state whose `things` follow the events, and no more."""
        return State(self.box, cast(Frozen[int, Thing], self.things))

    def contents(self, place: Place) -> tuple[int, ...]:
        return self.things[place.holder].zones.get(place.zone, ())

    def apply(self, event: e.Event) -> None:
        match event:
            case e.Moved():
                self._move(event)
            case e.Changed():
                self._change(event)
            case e.Said() | e.Chose() | e.Began():
                pass  # as common as those two, and so not left to fall through all the rest
            case e.Started():
                self.box = event.box
            case e.Created():
                self._create(event)
            case e.Appended():
                self._append(event)
            case e.Shown(id_, known, turned_up):
                thing = self.things[id_]
                self.things[id_] = evolve(thing, known=known, unseen=thing.unseen and not turned_up)
            case e.Told(id_, fact):
                self._put_fact(self.things[id_], fact, keeps_earlier=True)
            case e.Revised(id_, fact):
                self._put_fact(self.things[id_], fact, keeps_earlier=False)
            case e.Shuffled():
                self._shuffle(event)
            case e.Mixed(place, things):
                self._replace(place, things)
            case e.Seen(thing):
                self._put(thing)
            case e.Removed(id_, place):
                self._take(id_, place)
                self._drop(id_)
                self._repoint_effects({id_: None})
            case e.LastingBegan(index, effect):
                self.in_force.insert(index, effect)
            case e.LastingChanged(index, effect):
                self.in_force[index] = effect
            case e.LastingEnded(index):
                del self.in_force[index]
            case e.Ended(result):
                self.result = result

    def _create(self, event: e.Created) -> None:
        self._put(event.thing)
        if event.place:
            self._fill(event.place, (*self.contents(event.place), event.thing.id))

    def _move(self, event: e.Moved) -> None:
        self._take(event.thing, event.origin)
        held = self.contents(event.place)
        index = event.position - 1 if event.position else len(held)
        self._fill(event.place, (*held[:index], event.thing, *held[index:]))
        self.things[event.thing] = self.things[event.thing].known_as(event.thing, event.known, event.unseen)

    def _change(self, event: e.Changed) -> None:
        thing = self.things[event.thing]
        if event.field != "owner":
            self._store(thing, event.field, event.key, event.value)
            self._note_pointers(thing.id, event.value)
        elif isinstance(event.value, Ref):
            player = self.things[event.value.id]
            self._put(evolve(thing, owner=player.owner))
        else:
            self._put(evolve(thing, owner=None))

    def _append(self, event: e.Appended) -> None:
        thing = self.things[event.thing]
        items = thing.value_at(event.field, event.key)
        if not isinstance(items, tuple):
            raise ValueError(f"`{event.field}` is not a list")
        self._store(thing, event.field, event.key, items + event.items)
        self._note_pointers(thing.id, event.items)

    def _note_pointers(self, id_: int, value: FieldValue) -> None:
        if _points(value):
            self.pointing.add(id_)

    def _store(self, thing: Thing, name: str, key: Key | None, value: Value | tuple[Value, ...]) -> None:
        fields = dict(thing.fields)
        if key is None:
            fields[name] = value
        else:
            values = fields[name]
            if not isinstance(values, Keyed) or key not in values:
                raise ValueError(f"`{name}` has no such key")
            fields[name] = Keyed({**values, key: value})
        self.things[thing.id] = thing.with_fields(Frozen(fields), face=thing.face)

    def _put_fact(self, thing: Thing, fact: Fact, *, keeps_earlier: bool) -> None:
        facts = {(known.seat, known.topic): known for known in thing.facts}
        earlier = facts.pop((fact.seat, fact.topic), None)
        if earlier and keeps_earlier:
            fact = evolve(fact, ruled_out=each_once(earlier.ruled_out + fact.ruled_out))
        if fact.ruled_out:
            facts[fact.seat, fact.topic] = fact
        self.things[thing.id] = evolve(thing, facts=in_order(facts.values()))

    def _shuffle(self, event: e.Shuffled) -> None:
        new_ids = {old: event.first_id + index for index, old in enumerate(event.order)}
        renamed = []
        for old in event.order:
            thing = self.things[old]
            onlookers = event.viewers
            if thing.unseen:
                onlookers &= thing.known if event.picked else 0
            known = thing.known & event.keeping | onlookers
            renamed.append(thing.known_as(new_ids[old], known, thing.unseen))
        self._replace(event.place, renamed)
        self._repoint_fields(new_ids)
        self._repoint_effects(new_ids)

    def _put(self, thing: Thing) -> None:
        self.things[thing.id] = thing
        if any(map(_points, thing.fields.values())):
            self.pointing.add(thing.id)

    def _drop(self, id_: int) -> None:
        del self.things[id_]
        self.pointing.discard(id_)

    def _fill(self, place: Place, ids: tuple[int, ...]) -> None:
        holder = self.things[place.holder]
        zones = {**holder.zones, place.zone: ids}
        if not ids:
            del zones[place.zone]
        self.things[place.holder] = holder.with_zones(Frozen(zones))

    def _take(self, id_: int, place: Place) -> None:
        held = self.contents(place)
        index = held.index(id_)
        self._fill(place, held[:index] + held[index + 1 :])

    def _replace(self, place: Place, things: Sequence[Thing]) -> None:
        for id_ in self.contents(place):
            self._drop(id_)
        for thing in things:
            self._put(thing)
        self._fill(place, tuple(thing.id for thing in things))

    def _repoint_fields(self, new_ids: Mapping[int, int]) -> None:
        def renamed(value: Value) -> Value:
            return Ref(new_ids[value.id]) if isinstance(value, Ref) and value.id in new_ids else value

        for id_ in self.pointing:
            thing = self.things[id_]
            fields = {name: with_each(value, renamed) for name, value in thing.fields.items()}
            if fields != thing.fields:
                self.things[id_] = evolve(thing, fields=Frozen(fields))

    def _repoint_effects(self, new_ids: Mapping[int, int | None]) -> None:
        """A thing whose new id is None has left the game."""
        for index, effect in enumerate(self.in_force):
            kept = {name: _repointed(value, new_ids) for name, value in effect.kept.items()}
            self.in_force[index] = evolve(effect, kept=Frozen(kept))


def _points(value: FieldValue) -> bool:
    if isinstance(value, tuple | Keyed):
        return any(isinstance(single, Ref) for single in values_in(value))
    return isinstance(value, Ref)


def _repointed(value: Kept, new_ids: Mapping[int, int | None]) -> Kept:
    match value:
        case tuple():  # a thing has dropped out of it before it leaves the game
            return tuple(Ref(new_ids.get(item.id) or item.id) if isinstance(item, Ref) else item for item in value)
        case Ref(old) if old in new_ids:
            new = new_ids[old]
            return None if new is None else Ref(new)
        case Place(old, zone) if old in new_ids:
            new = new_ids[old]
            return None if new is None else Place(new, zone)
    return value
