"""A seat's view as a vector of fixed length.

Making a `State` at every step would take far longer than the step. So the vector is read straight from the engine's
memory, under the rules of history/views.py: a face counts only if the seat knows it, and a secret field only if it is
the seat's own. The tests hold the two readings together.

The game, the players and the cells of grids are always at the same addresses, so where each of their features comes
from is worked out once. There are three sorts:

- a *number* copies a word of memory;
- a *flag* is 1 if a word of memory has a given value;
- a *writer* is a function, for what must follow references: a zone's contents, or a field that points at a thing.

NumPy sets all the numbers at once, and all the flags. So a board game, which has nothing else, runs no Python for each
of its cells.
"""

from collections.abc import Callable, Iterable, Sequence
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rulebender.dsl.program import Enum, Field, Kind, ListOf, SeenBy, ZoneOf
from rulebender.interpreter.decoding.reader import contents as things_in
from rulebender.interpreter.encoding.fact_features import TopicFeatures, ZoneFacts, of_field
from rulebender.interpreter.encoding.list_features import ListFeatures
from rulebender.interpreter.encoding.pieces import Pieces, Sparse, is_player, is_seen_by_owner, observed_fields
from rulebender.interpreter.encoding.zone_features import ZoneFeatures
from rulebender.interpreter.runtime import memory_map as m

Vector = NDArray[np.float32]
_Writer = Callable[[list[int], Sparse], None]


class _Number(NamedTuple):
    feature: int
    address: int


class _Flag(NamedTuple):
    feature: int
    address: int
    word: int


class Observer:
    """The features of one seat. Every seat has the same `names`, in which players are counted from itself."""

    def __init__(self, pieces: Pieces, seat: int, depth: int) -> None:
        features = _Features(pieces, seat, depth)
        self.names = features.names
        self._seat = seat
        self._seats = pieces.seats
        self._first_asked = features.first_asked
        self._writers = features.writers
        self._blank = np.zeros(len(self.names), np.float32)
        self._blank[features.first_seat + seat] = 1

        # The words that the numbers and flags need are gathered in one call, and then go by their place in that.
        addresses = sorted({number.address for number in features.numbers} | {flag.address for flag in features.flags})
        place_of = {address: place for place, address in enumerate(addresses)}
        self._gather = itemgetter(*addresses, 0, 0)  # with fewer than two items, it would not give a tuple
        self._has_numbers = bool(features.numbers)
        self._number_features = _array(number.feature for number in features.numbers)
        self._number_places = _array(place_of[number.address] for number in features.numbers)
        self._has_flags = bool(features.flags)
        self._flag_features = _array(flag.feature for flag in features.flags)
        self._flag_places = _array(place_of[flag.address] for flag in features.flags)
        self._flag_words = _array(flag.word for flag in features.flags)

    def observe(self, table: list[int], asked: int | None) -> Vector:
        vector = self._blank.copy()
        words = np.array(self._gather(table), np.int64)
        if self._has_numbers:
            vector[self._number_features] = words[self._number_places]
        if self._has_flags:
            vector[self._flag_features] = words[self._flag_places] == self._flag_words
        if asked is not None:
            side = (asked - self._seat) % self._seats
            vector[self._first_asked + side] = 1
        if self._writers:
            found: Sparse = {}
            for write in self._writers:
                write(table, found)
            vector[list(found)] = list(found.values())
        return vector


def _array(numbers: Iterable[int]) -> NDArray[np.int64]:
    return np.array(list(numbers), np.int64)


class _Features:
    """Lays one seat's vector out: which seat it is, who is asked, and then the game, each player and each cell."""

    def __init__(self, pieces: Pieces, seat: int, depth: int) -> None:
        self._pieces = pieces
        self._seat = seat
        self._depth = depth
        self.names: list[str] = []
        self.numbers: list[_Number] = []
        self.flags: list[_Flag] = []
        self.writers: list[_Writer] = []
        self.first_seat = self._add([f"seat is {each}" for each in range(pieces.seats)])
        self.first_asked = self._add([f"asked is {side}" for side in pieces.side_names()])
        kinds = pieces.reader.program.kinds
        self._add_holder("game", kinds["Game"], pieces.layout.game)
        for side, name in enumerate(pieces.side_names()):
            self._add_holder(name, kinds["Player"], pieces.player_at(side, seat))
        self._add_cells()

    def _add(self, names: Sequence[str]) -> int:
        """The index of the first of these new features."""
        first = len(self.names)
        self.names += names
        return first

    def _add_cells(self) -> None:
        pieces = self._pieces
        for grid, first in pieces.layout.grids.items():
            record_size = pieces.layout.record_size[grid.kind.root]
            for index in range(grid.columns * grid.rows):
                cell = first + index * record_size
                name = pieces.name(pieces.true_face(pieces.empty_table, cell))
                self._add_holder(f"{grid.name} {name}", grid.kind, cell)

    def _add_holder(self, name: str, kind: Kind, address: int) -> None:
        is_observer = address == self._pieces.players[self._seat]
        for field in observed_fields(kind):
            for part in self._pieces.parts_of(field, self._seat):
                label = f"{name}.{part.name}"
                at = address + part.slot
                is_seen = part.always_seen or (is_observer and is_seen_by_owner(field))
                if isinstance(field.type, ZoneOf):
                    self._add_zone(label, field, at, holder=kind)
                elif field.seen_by in (SeenBy.TEAM, SeenBy.OTHERS):
                    self._add_wider_secret(label, field, address, at)
                elif isinstance(field.type, ListOf):
                    self._add_list(label, field.type, at, is_seen=is_seen)
                elif is_seen:
                    self._add_var(label, field, at)
                if field in self._pieces.layout.topics:
                    self._add_facts(of_field(self._pieces, self._seat, field, part, label), address)

    def _add_facts(self, features: TopicFeatures, holder: int) -> None:
        first = self._add(features.names)
        self.writers.append(lambda table, found: features.write(table, holder, first, found))

    def _add_wider_secret(self, label: str, field: Field, holder: int, at: int) -> None:
        """Whether the observer sees it can change in play, so that is a feature too. The rest are 0 while it cannot."""
        pieces = self._pieces
        seat = self._seat
        seen = self._add([f"{label} seen"])
        items = ListFeatures(pieces, seat, field.item_type, self._depth) if isinstance(field.type, ListOf) else None
        members = list(field.type.members.values()) if isinstance(field.type, Enum) else []
        if items:
            first = self._add([f"{label} {name}" for name in items.names])
        else:
            first = self._add([f"{label} is {member.name}" for member in members] or [label])

        def write(table: list[int], found: Sparse) -> None:
            is_seen = pieces.sees_wider_secret(table, holder, field, seat)
            found[seen] = int(is_seen)
            if items:
                items.write(table, at, first, found, is_seen=is_seen)
            elif is_seen and not members:
                found[first] = table[at]
            elif is_seen and table[at]:
                found[first + table[at] - 1] = 1

        self.writers.append(write)

    def _add_list(self, label: str, type_: ListOf, at: int, *, is_seen: bool) -> None:
        features = ListFeatures(self._pieces, self._seat, type_.item, self._depth)
        names = features.names if is_seen else features.names[:1]
        first = self._add([f"{label} {name}" for name in names])
        self.writers.append(lambda table, found: features.write(table, at, first, found, is_seen=is_seen))

    def _add_zone(self, label: str, zone: Field, at: int, holder: Kind) -> None:
        self.numbers.append(_Number(self._add([f"{label} size"]), at + m.SIZE))
        contents = ZoneFeatures(
            self._pieces, self._seat, holder, zone, at, label=label, first=len(self.names), depth=self._depth
        )
        self._add(contents.names)
        self.writers.append(contents.write)
        if zone.holds_unseen:
            self._add_count_of_unseen(label, at)
        facts = ZoneFacts(self._pieces, self._seat, zone, at, label=label, first=len(self.names), depth=self._depth)
        if facts.names:
            self._add(facts.names)
            self.writers.append(facts.write)

    def _add_count_of_unseen(self, label: str, at: int) -> None:
        feature = self._add([f"{label} unseen"])

        def write(table: list[int], found: Sparse) -> None:
            found[feature] = sum(1 for thing in things_in(table, at) if table[thing + m.UNSEEN])

        self.writers.append(write)

    def _add_var(self, label: str, field: Field, at: int) -> None:
        type_ = field.type
        if isinstance(type_, Enum):
            for member in type_.members.values():
                self._add_flag(f"{label} is {member.name}", at, member.number)
        elif isinstance(type_, Kind) and is_player(type_):
            for side, name in enumerate(self._pieces.side_names()):
                self._add_flag(f"{label} is {name}", at, self._pieces.player_at(side, self._seat))
        elif isinstance(type_, Kind):
            self._add_reference(label, type_, at)
        else:
            self.numbers.append(_Number(self._add([label]), at))

    def _add_flag(self, name: str, at: int, word: int) -> None:
        self.flags.append(_Flag(self._add([name]), at, word))

    def _add_reference(self, label: str, kind: Kind, at: int) -> None:
        """A feature for each design, which is 1 if the field points at a known thing of that design."""
        pieces = self._pieces
        seat = self._seat
        places = pieces.of_kind(kind)
        first = self._add([f"{label} is {design}" for design in pieces.names_of_kind(kind)])

        def write(table: list[int], found: Sparse) -> None:
            place = places.get(pieces.known_face(table, table[at], seat))
            if place is not None:
                found[first + place] = 1

        self.writers.append(write)
