"""Which designs a game has of each kind, and how its things are told apart by an agent."""

from functools import cache

from rulebender.dsl.program import Kind
from rulebender.interpreter.execution.position import Position
from rulebender.interpreter.runtime import memory_map as m


class Pieces:
    """Designs go by the numbers of their faces. A *side* is a seat counted from the observer's, whose own is 0."""

    def __init__(self, empty_table: Position) -> None:
        self.empty_table = empty_table.table
        self.reader = empty_table.settled.reader
        self.data = self.reader.data
        self.designs = list(self.reader.catalog.designs)
        self.players = self.reader.players
        self.seats = len(self.players)
        self.seat_of = {address: seat for seat, address in enumerate(self.players)}
        self.of_kind = cache(self._of_kind)

    def _of_kind(self, kind: Kind) -> dict[int, int]:
        """Each design's place among those of a kind."""
        numbers = (number for number, design in enumerate(self.designs) if design.kind.is_a(kind))
        return {number: place for place, number in enumerate(numbers)}

    def name(self, number: int) -> str:
        return self.reader.name(number)

    def side_name(self, side: int) -> str:
        return f"seat +{side}" if side else "self"

    def side(self, table: list[int], thing: int, seat: int) -> int:
        """A thing that nobody owns counts as the observer's."""
        return (self.seat_of.get(table[thing + m.OWNER], seat) - seat) % self.seats
