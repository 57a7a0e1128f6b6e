"""The features of the list in one `var` field.

In order, they are its size, how many it has of each player, member or design, and its last few items, the latest first.
A number is given as it is. Any other item is its place among those that are counted, from 1, so that 0 means none or
unknown. Of a secret list, the observer has only the size.
"""

from rulebender.dsl.program import Enum, Kind, Type
from rulebender.interpreter.decoding.reader import items_at
from rulebender.interpreter.encoding.pieces import Pieces, Sparse, is_player


class ListFeatures:
    """For one seat. Each of the `names` follows that of the field."""

    def __init__(self, pieces: Pieces, seat: int, item_type: Type, depth: int) -> None:
        self._pieces = pieces
        self._seat = seat
        self._type = item_type
        self._depth = depth
        self._counted = self._counted_names()
        self.names = ["size", *(f"has {name}" for name in self._counted)]
        self.names += [f"item {back + 1} from the end" for back in range(depth)]

    def _counted_names(self) -> list[str]:
        match self._type:
            case Enum(members=members):
                return list(members)
            case Kind() as kind:
                return self._pieces.side_names() if is_player(kind) else self._pieces.names_of_kind(kind)
        return []

    def write(self, table: list[int], at: int, first: int, found: Sparse, *, is_seen: bool) -> None:
        """`at` is the field's address, and `first` the index in the vector of the first of the names."""
        items = items_at(table, table[at])
        found[first] = len(items)
        if not is_seen:
            return
        if isinstance(self._type, Kind):
            items = [self._pieces.place_of(table, item, self._type, self._seat) for item in items]
        if self._counted:
            for place in filter(None, items):
                found[first + place] = found.get(first + place, 0) + 1
        latest = items[::-1][: self._depth]
        found.update(enumerate(latest, first + 1 + len(self._counted)))
