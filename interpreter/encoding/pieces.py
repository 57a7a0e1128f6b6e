"""Which designs a game has of each kind, and how its things are told apart by an agent.

Designs go by the numbers of their faces. A *side* is a seat counted from the observer's, whose own is 0, so that what
an agent learns in one seat holds in the others.

In the engine's memory, a *word* that stands for a thing is the address of its record in the table. One that stands for
a design is minus the address of its face in the data, and `none` is 0.
"""

from functools import cache
from itertools import product
from typing import NamedTuple

from rulebender.dsl.program import Enum, Field, Kind, SeenBy
from rulebender.interpreter.decoding.box import changing_fields
from rulebender.interpreter.execution.position import Position
from rulebender.interpreter.history.state import RESULT_FIELDS
from rulebender.interpreter.lowering.keyed_fields import all_keys
from rulebender.interpreter.runtime import memory_map as m

NO_FACE = -1

# The features that are not 0, by their indexes.
Sparse = dict[int, float]


class FieldPart(NamedTuple):
    """One value of a field: its name, such as `holds[seat +1]`, and where it lies in a record.

    It is `always_seen` if the observer sees it whoever owns the thing.
    """

    name: str
    slot: int
    always_seen: bool


class Pieces:
    def __init__(self, empty_table: Position) -> None:
        self.empty_table = empty_table.table
        self.reader = empty_table.settled.reader
        self.layout = self.reader.plan.layout
        self.data = self.reader.data
        self.designs = list(self.reader.catalog.designs)
        self.players = self.reader.players
        self.seats = len(self.players)
        self.seat_of = {address: seat for seat, address in enumerate(self.players)}
        self.of_kind = cache(self._of_kind)

    def _of_kind(self, kind: Kind) -> dict[int, int]:
        """For the face of each design of a kind, its place among those."""
        faces = (face for face, design in enumerate(self.designs) if design.kind.is_a(kind))
        return {face: place for place, face in enumerate(faces)}

    def name(self, face: int) -> str:
        return self.reader.name(face)

    def names_of_kind(self, kind: Kind) -> list[str]:
        """In the order of `of_kind`."""
        return [self.name(face) for face in self.of_kind(kind)]

    def side_names(self) -> list[str]:
        return ["self", *(f"seat +{side}" for side in range(1, self.seats))]

    def player_at(self, side: int, seat: int) -> int:
        return self.players[(seat + side) % self.seats]

    def side_of_player(self, player: int, seat: int) -> int:
        return (self.seat_of[player] - seat) % self.seats

    def side_of_owner(self, table: list[int], thing: int, seat: int) -> int:
        """A thing that nobody owns counts as the observer's."""
        return (self.seat_of.get(table[thing + m.OWNER], seat) - seat) % self.seats

    def sees_wider_secret(self, table: list[int], thing: int, field: Field, seat: int) -> bool:
        """Whether a thing's field is `hidden from owner` or `private to team`, and the seat sees it."""
        owner = table[thing + m.OWNER]
        is_own = owner == self.players[seat]
        if field.seen_by is SeenBy.TEAM:
            return is_own or bool(table[owner + m.TEAMMATES] >> seat & 1)
        return field.seen_by is SeenBy.OTHERS and not is_own

    def parts_of(self, field: Field, seat: int) -> list[FieldPart]:
        """A field without keys has one. Players go by their sides, so every seat has the same names."""
        slots = {keys: slot for slot, keys in enumerate(all_keys(self.reader.program, field), self.layout.slots[field])}
        parts = []
        for chosen in product(*(self._keys_by_name(key, seat).items() for key in field.keys)):
            brackets = f"[{', '.join(name for name, _ in chosen)}]" if chosen else ""
            keys = tuple(key for _, key in chosen)
            is_own = field.private_key is not None and keys[field.private_key] == seat
            parts.append(FieldPart(field.name + brackets, slots[keys], is_own or field.seen_by is SeenBy.ALL))
        return parts

    def _keys_by_name(self, key: Kind | Enum, seat: int) -> dict[str, int | str]:
        if isinstance(key, Enum):
            return {name: name for name in key.members}
        return {name: (seat + side) % self.seats for side, name in enumerate(self.side_names())}

    def place_of(self, table: list[int], word: int, kind: Kind, seat: int) -> int:
        """The side of a player, or the design of any other thing, counted from 1. It is 0 for none or unknown."""
        if is_player(kind):
            return self.side_of_player(word, seat) + 1 if word > 0 else 0
        place = self.of_kind(kind).get(self.known_face(table, word, seat))
        return 0 if place is None else place + 1

    def true_face(self, table: list[int], thing: int) -> int:
        return self.data[table[thing + m.FACE] + m.NUMBER]

    def known_face(self, table: list[int], word: int, seat: int) -> int:
        """The face of a thing or of a design. It is `NO_FACE` for `none`, and for what the seat does not know."""
        if word > 0:
            if table[word + m.KNOWN] >> seat & 1:
                return self.data[table[word + m.FACE] + m.NUMBER]
            return NO_FACE
        if word < 0:
            return self.data[-word + m.NUMBER]
        return NO_FACE


def is_player(kind: Kind) -> bool:
    return kind.name == "Player"


def observed_fields(kind: Kind) -> list[Field]:
    """The zones and `var` fields that may have features. An agent is told the result as its reward."""
    return [field for field in changing_fields(kind) if field.name not in RESULT_FIELDS]


def is_seen_by_owner(field: Field) -> bool:
    """Whether it is a secret that the owner of the thing knows."""
    return field.seen_by is SeenBy.OWNER and field.private_key is None
