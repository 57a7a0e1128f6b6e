"""The state of a game. Nothing here ever changes: each step gives a new table, so an old one can be looked back at."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from attrs import evolve, field, frozen

from rulebender.dsl.program import Design, Field, Local, Member, Param, Routine, tree as t


@frozen
class Thing:
    """A card, cell or player, or the game. They are numbered in the order in which they were made."""

    number: int


@frozen
class Zone:
    holder: Thing
    field: Field


Value = int | str | Member | Design | Thing | Zone | tuple["Value", ...] | None
Slot = tuple[Field, tuple[Value, ...]]  # a `var` field, with its keys if it has any
GAME = Thing(0)


@frozen
class Record:
    """All about one thing. `entered` is the time at which it last entered play, or else was made."""

    design: Design
    entered: int
    fields: Mapping[Slot, Value] = field(factory=dict)  # those that have been set
    owner: Thing | None = None
    zone: Zone | None = None
    known_to: frozenset[Thing] = frozenset()
    ruled_out: frozenset[tuple[Thing, Slot | None, Value]] = frozenset()  # by whom, of a field or the face, and what
    exists: bool = True


@frozen(eq=False)
class Block:
    """One run of a lasting block's statement. `source` is the thing whose code began it."""

    node: t.Lasting
    source: Thing | Design
    began: int
    awaited: Thing | None


@frozen
class Table:
    """`kept` has the locals of every block that has ever begun, since its triggers may outlast it."""

    things: Mapping[Thing, Record] = field(factory=dict)
    zones: Mapping[Zone, tuple[Thing, ...]] = field(factory=dict)
    in_force: tuple[Block, ...] = ()
    kept: Mapping[Block, Mapping[Local, Value]] = field(factory=dict)
    under_way: tuple[Routine, ...] = ()

    def existing(self) -> Iterator[Thing]:
        """Oldest first."""
        return (thing for thing, record in self.things.items() if record.exists)

    def design(self, thing: Thing | Design) -> Design:
        return thing if isinstance(thing, Design) else self.things[thing].design

    def contents(self, zone: Zone | None) -> tuple[Thing, ...]:
        return self.zones.get(zone, ())

    def zone(self, thing: Value) -> Zone | None:
        return self.things[thing].zone if isinstance(thing, Thing) else None

    def holder(self, thing: Value) -> Thing | None:
        zone = self.zone(thing)
        return zone.holder if zone else None

    def position(self, thing: Value) -> int:
        zone = self.zone(thing)
        return self.contents(zone).index(thing) + 1 if zone else 0

    def is_in_play(self, thing: Value) -> bool:
        zone = self.zone(thing)
        return zone is not None and zone.field.in_play

    def holders(self, thing: Thing | None) -> Iterator[Thing]:
        """The thing, its holder, its holder's holder, and so on."""
        while thing:
            yield thing
            thing = self.holder(thing)

    def player_who_has(self, thing: Thing) -> Thing | None:
        return next((holder for holder in self.holders(thing) if self.design(holder).kind.name == "Player"), None)

    def controller(self, thing: Value) -> Thing | None:
        if not isinstance(thing, Thing):
            return None
        return self.player_who_has(thing) or self.things[thing].owner

    def value(self, thing: Thing, slot: Slot) -> Value:
        record = self.things[thing]
        if slot[0].name == "owner":
            return record.owner
        return record.fields.get(slot, constant(record.design.value(slot[0])))

    def keeps(self, block: Block, thing: Thing) -> bool:
        return thing in self.kept[block].values()

    def with_record(self, thing: Thing, record: Record) -> Table:
        return evolve(self, things={**self.things, thing: record})

    def changed(self, thing: Thing, **changes: object) -> Table:
        return self.with_record(thing, evolve(self.things[thing], **changes))

    def with_value(self, thing: Thing, slot: Slot, value: Value) -> Table:
        if slot[0].name == "owner":
            return self.changed(thing, owner=value)
        return self.changed(thing, fields={**self.things[thing].fields, slot: value})

    def with_kept(self, block: Block, values: Mapping[Local, Value]) -> Table:
        return evolve(self, kept={**self.kept, block: {**self.kept.get(block, {}), **values}})

    def with_contents(self, zone: Zone, things: tuple[Thing, ...]) -> Table:
        return evolve(self, zones={**self.zones, zone: things})

    def lifted(self, thing: Thing) -> Table:
        """With the thing in no zone."""
        zone = self.zone(thing)
        if not zone:
            return self
        others = tuple(other for other in self.contents(zone) if other != thing)
        return self.with_contents(zone, others).changed(thing, zone=None)

    def placed(self, thing: Thing, zone: Zone, position: int | None) -> Table:
        """With the thing at a position from 1. With no position, or one past the end, it is at the bottom."""
        table = self.lifted(thing)
        others = table.contents(zone)
        above = len(others) if position is None else position - 1
        return table.with_contents(zone, (*others[:above], thing, *others[above:])).changed(thing, zone=zone)

    def without_pointers_to(self, thing: Thing) -> Table:
        """A field that held it holds `none`. It drops out of the lists in fields, and of those that blocks keep."""
        table = self
        for other, record in self.things.items():
            for slot, value in record.fields.items():
                table = table.with_value(other, slot, None if value == thing else _dropped(value, thing))
        for block in self.in_force:
            table = table.with_kept(block, {local: _dropped(value, thing) for local, value in self.kept[block].items()})
        return table

    def without_the_gone(self, value: Value) -> Value:
        """No field holds a thing that does not exist."""
        if isinstance(value, tuple):
            return tuple(item for item in value if item is None or self.without_the_gone(item) is not None)
        return None if isinstance(value, Thing) and not self.things[value].exists else value


def _dropped(value: Value, thing: Thing) -> Value:
    return tuple(item for item in value if item != thing) if isinstance(value, tuple) else value


def constant(value: object) -> Value:
    return value.default if isinstance(value, Param) else value
