"""The values that one argument of an option can take, each with a fixed place along an axis."""

from abc import ABC, abstractmethod

from rulebender.dsl.program import BOOL, INT, Enum, Kind, Operator, Primitive, Type, tree as t
from rulebender.interpreter.encoding.bounds import bounds_of
from rulebender.interpreter.encoding.pieces import NO_FACE, Pieces, is_player

# The place of a value that an axis has no place for.
STRAY = -1


class Axis(ABC):
    """An axis is `closed` if no value can be a stray, and `fixed` if a place does not depend on the table."""

    size: int
    closed = True
    fixed = True

    @abstractmethod
    def place(self, word: int, table: list[int], seat: int) -> int:
        """Where an argument goes, for the seat that is asked. It may be `STRAY`."""

    @abstractmethod
    def name(self, place: int) -> str:
        """What a place stands for."""


def axis_for(type_: Type, source: t.Expr | None, pieces: Pieces, numbers: range) -> Axis:
    """`source` is the list that the argument is drawn from. `numbers` serve where that does not bound a number."""
    if isinstance(type_, Kind):
        if is_player(type_):
            return _Players(pieces, closed=_never_holds_none(source))
        if type_.root.name == "Cell":
            return _Cells(pieces, type_, closed=_never_holds_none(source))
        return _Things(pieces, type_)
    if isinstance(type_, Enum):
        return _Named(["none", *type_.members])
    if type_ is BOOL:
        return _Named(["false", "true"])
    if type_ is not INT:
        return _Numbers(range(0), closed=False)  # every value is a stray
    if bounds := bounds_of(source, pieces.reader.settings):
        return _Numbers(range(bounds.low, bounds.high + 1), closed=True)
    return _Numbers(numbers, closed=False)


def _never_holds_none(source: t.Expr | None) -> bool:
    """Whether that is certain of a list of cells or players."""
    match source:
        case t.Query(items=items, result=None):
            return _never_holds_none(items)
        case t.Cells() | t.Apply(name=Operator.PLAYERS | Primitive.NEIGHBOURS) | t.Every(printed=False):
            return True
    return False


class _Named(Axis):
    """Values that the engine numbers from 0 already."""

    def __init__(self, names: list[str]) -> None:
        self.size = len(names)
        self._names = names

    def place(self, word: int, table: list[int], seat: int) -> int:
        return int(word)

    def name(self, place: int) -> str:
        return self._names[place]


class _Numbers(Axis):
    def __init__(self, numbers: range, closed: bool) -> None:
        self.size = len(numbers)
        self.closed = closed
        self._numbers = numbers

    def place(self, word: int, table: list[int], seat: int) -> int:
        return self._numbers.index(word) if word in self._numbers else STRAY

    def name(self, place: int) -> str:
        return str(self._numbers[place])


class _Players(Axis):
    """A place for each side."""

    def __init__(self, pieces: Pieces, closed: bool) -> None:
        self.size = pieces.seats
        self.closed = closed
        self._pieces = pieces

    def place(self, word: int, table: list[int], seat: int) -> int:
        return self._pieces.side_of_player(word, seat) if word > 0 else STRAY

    def name(self, place: int) -> str:
        return self._pieces.side_names()[place]


class _Cells(Axis):
    """Each cell has a face of its own, which everybody knows."""

    def __init__(self, pieces: Pieces, kind: Kind, closed: bool) -> None:
        self._pieces = pieces
        self._places = pieces.of_kind(kind)
        self._names = pieces.names_of_kind(kind)
        self.size = len(self._places)
        self.closed = closed

    def place(self, word: int, table: list[int], seat: int) -> int:
        return self._places[self._pieces.true_face(table, word)] if word > 0 else STRAY

    def name(self, place: int) -> str:
        return self._names[place]


class _Things(Axis):
    """For each owner's side, a place for each design and then one for a thing whose face the seat does not know.

    A design that is offered as such goes with the seat's own things.
    """

    closed = False
    fixed = False

    def __init__(self, pieces: Pieces, kind: Kind) -> None:
        self._pieces = pieces
        self._places = pieces.of_kind(kind)
        self._names = [*pieces.names_of_kind(kind), "face-down"]
        self._face_down = len(self._places)
        self._places_a_side = len(self._names)
        self.size = self._places_a_side * pieces.seats

    def place(self, word: int, table: list[int], seat: int) -> int:
        face = self._pieces.known_face(table, word, seat)
        if word <= 0:
            return self._places.get(face, STRAY)
        design = self._face_down if face == NO_FACE else self._places.get(face)
        if design is None:
            return STRAY
        return self._pieces.side_of_owner(table, word, seat) * self._places_a_side + design

    def name(self, place: int) -> str:
        side, design = divmod(place, self._places_a_side)
        if side == 0:
            return self._names[design]
        return f"{self._names[design]} of {self._pieces.side_names()[side]}"
