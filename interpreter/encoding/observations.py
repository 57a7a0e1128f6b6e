"""A seat's view as a vector of fixed length.

For speed it is read straight from the engine's memory, under the rules of `history/views.py`: a face counts only if
the seat knows it, and a secret field only if it is the seat's own.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from operator import itemgetter

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from rulebender.dsl.program import Enum, Field, Kind, ZoneOf
from rulebender.interpreter.decoding.box import changing_fields
from rulebender.interpreter.encoding.pieces import Pieces
from rulebender.interpreter.runtime import memory_map as m

Vector = NDArray[np.float32]
_Writer = Callable[[list[int], dict[int, float]], None]
_ENGINE_FIELDS = ("ending", "payoff")


@frozen
class _Detail:
    """A `var` or a zone of the things in a zone, and where it goes among one thing's features."""

    field: Field
    slot: int
    offset: int
    having: dict[int, int]


class Observer:
    """The features of one seat. Every seat has the same `names`, in which players are counted from itself."""

    def __init__(self, pieces: Pieces, seat: int, depth: int) -> None:
        self.pieces, self.seat, self.depth = pieces, seat, depth
        self.layout = pieces.reader.plan.layout
        self.names: list[str] = []
        self._numbers: list[tuple[int, int]] = []  # a feature, and the address that it copies
        self._flags: list[tuple[int, int, int]] = []  # a feature, an address, and the word there that sets it
        self._writers: list[_Writer] = []
        seats = range(pieces.seats)
        own = self._add([f"seat is {each}" for each in seats]) + seat
        self._asked = self._add([f"asked is {pieces.side_name(side)}" for side in seats])
        self._lay_out()
        self._blank = np.zeros(len(self.names), np.float32)
        self._blank[own] = 1
        addresses = list(dict.fromkeys(entry[1] for entry in (*self._numbers, *self._flags)))
        where = {address: place for place, address in enumerate(addresses)}
        self._gather = itemgetter(*addresses, 0, 0)
        self._number_to, self._number_from = _columns([(to, where[at]) for to, at in self._numbers], 2)
        self._flag_to, self._flag_from, self._flag_word = _columns([(to, where[at], w) for to, at, w in self._flags], 3)

    def observe(self, table: list[int], asked: int | None) -> Vector:
        vector = self._blank.copy()
        words = np.array(self._gather(table), np.int64)
        if self._numbers:
            vector[self._number_to] = words[self._number_from]
        if self._flags:
            vector[self._flag_to] = words[self._flag_from] == self._flag_word
        if asked is not None:
            vector[self._asked + (asked - self.seat) % self.pieces.seats] = 1
        if self._writers:
            found: dict[int, float] = {}
            for write in self._writers:
                write(table, found)
            vector[list(found)] = list(found.values())
        return vector

    def _add(self, names: Sequence[str]) -> int:
        self.names += names
        return len(self.names) - len(names)

    def _lay_out(self) -> None:
        pieces, kinds = self.pieces, self.pieces.reader.program.kinds
        self._holder("game", kinds["Game"], self.layout.game, own=False)
        for side in range(pieces.seats):
            address = pieces.players[(self.seat + side) % pieces.seats]
            self._holder(pieces.side_name(side), kinds["Player"], address, own=side == 0)
        table = pieces.empty_table
        for grid, first in self.layout.grids.items():
            for index in range(grid.columns * grid.rows):
                address = first + index * self.layout.record_size[grid.kind.root]
                name = pieces.name(pieces.data[table[address] + m.NUMBER])
                self._holder(f"{grid.name} {name}", grid.kind, address, own=False)

    def _holder(self, name: str, kind: Kind, address: int, *, own: bool) -> None:
        for field in _changing(kind):
            at, label = address + self.layout.slots[field], f"{name}.{field.name}"
            if isinstance(field.type, ZoneOf):
                self._zone(label, field, field.type.item, at, by_side=kind.name != "Player")
            elif _is_seen(field, own=own):
                self._var(label, field, at)

    def _var(self, label: str, field: Field, at: int) -> None:
        pieces, type_ = self.pieces, field.type
        if isinstance(type_, Enum):
            for member in type_.members.values():
                self._flags.append((self._add([f"{label} is {member.name}"]), at, member.number))
        elif isinstance(type_, Kind) and type_.name == "Player":
            for side in range(pieces.seats):
                player = pieces.players[(self.seat + side) % pieces.seats]
                self._flags.append((self._add([f"{label} is {pieces.side_name(side)}"]), at, player))
        elif isinstance(type_, Kind):
            places = pieces.of_kind(type_)
            first = self._add([f"{label} is {pieces.name(number)}" for number in places])

            def write(table: list[int], found: dict[int, float]) -> None:
                if (place := places.get(self._face(table, table[at]))) is not None:
                    found[first + place] = 1

            self._writers.append(write)
        else:
            self._numbers.append((self._add([label]), at))

    def _zone(self, label: str, zone: Field, kind: Kind, at: int, *, by_side: bool) -> None:
        pieces, places = self.pieces, self.pieces.of_kind(kind)
        self._numbers.append((self._add([f"{label} size"]), at + m.SIZE))
        sides = [f" of {pieces.side_name(side)}" for side in range(pieces.seats)] if by_side else [""]
        counts = self._add([f"{label} has {pieces.name(number)}{side}" for side in sides for number in places])
        last = self._add([f"{label} last design"])
        details, parts = self._details(kind) if zone.in_play or zone.ordered else ([], ["design"])
        depth = self.depth if zone.ordered or details else 1
        listed = self._add([f"{label}[{place + 1}] {part}" for place in range(depth) for part in parts])

        def write(table: list[int], found: dict[int, float]) -> None:
            thing, position = table[at + m.FIRST], 0
            while thing:
                face = self._face(table, thing)
                if (place := places.get(face)) is not None:
                    count = counts + place + (pieces.side(table, thing, self.seat) * len(places) if by_side else 0)
                    found[count] = found.get(count, 0) + 1
                    if position < depth:
                        found[start := listed + position * len(parts)] = place + 1
                        for detail in details:
                            if face in detail.having:
                                self._write_detail(table, thing, detail, start + detail.offset, found)
                    if not table[thing + m.NEXT]:
                        found[last] = place + 1
                thing, position = table[thing + m.NEXT], position + 1

        self._writers.append(write)

    def _details(self, kind: Kind) -> tuple[list[_Detail], list[str]]:
        """Things of a kind may have fields of their own, and zones, whose contents are counted."""
        pieces, details, names = self.pieces, [], ["design"]
        fields = (field for number in pieces.of_kind(kind) for field in _changing(pieces.designs[number].kind))
        for field in dict.fromkeys(fields):
            details.append(_Detail(field, self.layout.slots[field], len(names), pieces.of_kind(field.kind)))
            if isinstance(field.type, ZoneOf):
                names += [f"{field.name} size"]
                names += [f"{field.name} has {pieces.name(number)}" for number in pieces.of_kind(field.type.item)]
            else:
                names += [f"{field.kind.card}: {field.name}" if field.kind.card else field.name]
        return details, names

    def _write_detail(self, table: list[int], thing: int, detail: _Detail, to: int, found: dict[int, float]) -> None:
        pieces, field, word = self.pieces, detail.field, table[thing + detail.slot]
        if isinstance(field.type, ZoneOf):
            found[to], places = table[thing + detail.slot + m.SIZE], pieces.of_kind(field.type.item)
            while word:
                if (place := places.get(self._face(table, word))) is not None:
                    found[to + 1 + place] = found.get(to + 1 + place, 0) + 1
                word = table[word + m.NEXT]
        elif _is_seen(field, own=table[thing + m.OWNER] == pieces.players[self.seat]):
            if not isinstance(field.type, Kind):
                found[to] = word
            elif field.type.name == "Player":
                found[to] = (pieces.seat_of[word] - self.seat) % pieces.seats + 1 if word > 0 else 0
            else:
                found[to] = pieces.of_kind(field.type).get(self._face(table, word), -1) + 1

    def _face(self, table: list[int], thing: int) -> int:
        """The number of a thing's face, or of a design; -1 for `none` and for what the seat does not know."""
        if thing > 0:
            return self.pieces.data[table[thing] + m.NUMBER] if table[thing + m.KNOWN] >> self.seat & 1 else -1
        return self.pieces.data[m.NUMBER - thing] if thing else -1


def _is_seen(field: Field, *, own: bool) -> bool:
    return field.seen_by == "all" or (field.seen_by == "owner" and own)


def _changing(kind: Kind) -> list[Field]:
    return [field for field in changing_fields(kind) if field.name not in _ENGINE_FIELDS]


def _columns(rows: Sequence[tuple[int, ...]], count: int) -> list[NDArray[np.int64]]:
    return [np.array([row[column] for row in rows], np.int64) for column in range(count)]
