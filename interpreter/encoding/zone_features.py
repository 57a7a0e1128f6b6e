"""The features of what one zone holds.

In order, they are:

- how many known things of each design it has. A zone that is not a player's counts each owner's apart;
- the design of its last thing;
- a row for each of its first few things. A row starts with the thing's design, and in a zone that is ordered or in play
  it goes on with the thing's *details*: its `var` fields, and the contents of its own zones.

A feature that names a design holds its place among those of the zone's kind, counted from 1, so that 0 means none or
unknown. Most features are 0 at any time, so only the others are written, into a dict.
"""

from attrs import frozen

from rulebender.dsl.program import Field, Kind, ListOf, ZoneOf
from rulebender.interpreter.encoding.list_features import ListFeatures
from rulebender.interpreter.encoding.pieces import (
    FieldPart,
    Pieces,
    Sparse,
    is_player,
    is_seen_by_owner,
    observed_fields,
)
from rulebender.interpreter.runtime import memory_map as m


@frozen
class _Detail:
    """`column` is where one value of a field goes in a thing's row. Only things with these `faces` have it."""

    field: Field
    part: FieldPart
    column: int
    faces: dict[int, int]


class ZoneFeatures:
    """For one seat. `at` is the zone's address, and `first` the index in the vector of the first of its `names`."""

    def __init__(
        self, pieces: Pieces, seat: int, holder: Kind, zone: Field, at: int, *, label: str, first: int, depth: int
    ) -> None:
        assert isinstance(zone.type, ZoneOf)
        kind = zone.type.item
        self._pieces = pieces
        self._seat = seat
        self._at = at
        self._places = pieces.of_kind(kind)
        self._counts_by_side = not is_player(holder)
        self._columns = ["design"]
        self._details: list[_Detail] = []
        self._lists: dict[Field, ListFeatures] = {}
        if zone.in_play or zone.ordered:
            self._add_details(kind, depth)
        self._rows = depth if zone.ordered or self._details else 1

        self._first_count = first
        self.names = self._count_names(label, kind)
        self._last_design = first + len(self.names)
        self.names.append(f"{label} last design")
        self._first_row = first + len(self.names)
        for row in range(self._rows):
            self.names += [f"{label}[{row + 1}] {column}" for column in self._columns]

    def _count_names(self, label: str, kind: Kind) -> list[str]:
        counts = [f"{label} has {design}" for design in self._pieces.names_of_kind(kind)]
        if not self._counts_by_side:
            return counts
        names = []
        for side in self._pieces.side_names():
            names += [f"{count} of {side}" for count in counts]
        return names

    def _add_details(self, kind: Kind, depth: int) -> None:
        """A row has a place for every field that any design of the kind has."""
        pieces = self._pieces
        fields = []
        for face in pieces.of_kind(kind):
            fields += observed_fields(pieces.designs[face].kind)
        for field in dict.fromkeys(fields):
            if isinstance(field.type, ListOf):
                self._lists[field] = ListFeatures(pieces, self._seat, field.type.item, depth)
            for part in pieces.parts_of(field, self._seat):
                self._details.append(_Detail(field, part, column=len(self._columns), faces=pieces.of_kind(field.kind)))
                self._columns += self._column_names(field, part)

    def _column_names(self, field: Field, part: FieldPart) -> list[str]:
        name = f"{field.kind.card}: {part.name}" if field.kind.card else part.name
        if isinstance(field.type, ZoneOf):
            return [f"{name} size", *(f"{name} has {design}" for design in self._pieces.names_of_kind(field.type.item))]
        if field in self._lists:
            return [f"{name} {feature}" for feature in self._lists[field].names]
        return [name]

    # ------------------------------------------------------------ writing

    def write(self, table: list[int], found: Sparse) -> None:
        """This runs for every card of every zone at every step, so it reads memory itself, and calls little."""
        data = self._pieces.data
        places = self._places
        seat_bit = 1 << self._seat
        thing = table[self._at + m.FIRST]
        row = 0
        while thing:
            following = table[thing + m.NEXT]
            if table[thing + m.KNOWN] & seat_bit:
                face = data[table[thing + m.FACE] + m.NUMBER]
                place = places.get(face)
                if place is not None:
                    count = self._first_count + place
                    if self._counts_by_side:
                        count += self._pieces.side_of_owner(table, thing, self._seat) * len(places)
                    found[count] = found.get(count, 0) + 1
                    if row < self._rows:
                        self._write_row(table, thing, face, row, found)
                    if not following:
                        found[self._last_design] = place + 1
            thing = following
            row += 1

    def _write_row(self, table: list[int], thing: int, face: int, row: int, found: Sparse) -> None:
        start = self._first_row + row * len(self._columns)
        found[start] = self._places[face] + 1
        is_own = table[thing + m.OWNER] == self._pieces.players[self._seat]
        for detail in self._details:
            if face not in detail.faces:
                continue
            type_ = detail.field.type
            at = thing + detail.part.slot
            column = start + detail.column
            is_seen = detail.part.always_seen or (is_own and is_seen_by_owner(detail.field))
            is_seen = is_seen or self._pieces.sees_wider_secret(table, thing, detail.field, self._seat)
            if isinstance(type_, ZoneOf):
                self._write_inner_zone(table, at, type_.item, column, found)
            elif isinstance(type_, ListOf):
                self._lists[detail.field].write(table, at, column, found, is_seen=is_seen)
            elif is_seen and isinstance(type_, Kind):
                found[column] = self._pieces.place_of(table, table[at], type_, self._seat)
            elif is_seen:
                found[column] = table[at]

    def _write_inner_zone(self, table: list[int], at: int, kind: Kind, start: int, found: Sparse) -> None:
        """Its size, and then a count of each design."""
        found[start] = table[at + m.SIZE]
        thing = table[at + m.FIRST]
        while thing:
            place = self._pieces.of_kind(kind).get(self._pieces.known_face(table, thing, self._seat))
            if place is not None:
                count = start + 1 + place
                found[count] = found.get(count, 0) + 1
            thing = table[thing + m.NEXT]
