"""Sorts the zones and the lists whose order never matters, so that five dice have 252 positions and not 7,776.

The records stay where they are, and what is in them changes places. So it is done only where nothing points at them.
"""

from collections.abc import Collection
from typing import Any, NamedTuple

from rulebender.interpreter.core_language import Array
from rulebender.interpreter.exact.dealer import Card, Dealer
from rulebender.interpreter.exact.records import FIRST_FACE, Records
from rulebender.interpreter.exact.unknowns import Memory, Roll, Word
from rulebender.interpreter.runtime import memory_map as m


class Batch(NamedTuple):
    """Things of one family that may change places, oldest first."""

    things: list[int]
    record_size: int


class Sorter:
    """`zones` has the descriptions of the zones whose order is idle, and `families` those whose ages are.

    `cells` are the words of the game and of the players that have such lists of numbers.
    """

    def __init__(self, dealer: Dealer, zones: Collection[int], families: Collection[int], cells: list[int]) -> None:
        self._cells = cells
        self._dealer = dealer
        self._zones = zones
        self.families = families

    def batches(self, memory: Memory) -> list[Batch]:
        table = memory[Array.TABLE]
        records = Records(table, self._dealer.data)
        found = []
        pointers = None
        for family in self.families:
            by_zone: dict[int, list[int]] = {}
            for thing in records.of_family(family):
                if table[table[thing + m.ZONE] + m.FIELD] in self._zones:
                    by_zone.setdefault(table[thing + m.ZONE], []).append(thing)
            if sum(map(len, by_zone.values())) < 2:
                continue
            if pointers is None:
                pointers = records.pointers(memory, table_may_point=self._dealer.features.pointers)
            things: list[int] = []
            for zone, lying in by_zone.items():
                if len(lying) == table[zone + m.SIZE] and pointers.isdisjoint(lying):
                    things += lying
            if things:
                size = self._dealer.data[records.some_face(things[0]) + m.RECORD_SIZE]
                found.append(Batch(sorted(things), size))
        return found

    def sort(self, memory: Memory, batches: list[Batch]) -> None:
        table = memory[Array.TABLE]
        for batch in batches:
            self._sort(table, batch)
        for cell in self._cells:
            if table[cell] and table[table[cell] + m.ROOM]:  # a starting list has no room, and is shared
                items = slice(table[cell] + 1, table[cell] + 1 + table[table[cell]])
                table[items] = sorted(table[items], key=_rank)

    def _sort(self, table: list[Word], batch: Batch) -> None:
        records = Records(table, self._dealer.data)
        contents = []
        for thing in batch.things:
            table[thing + FIRST_FACE] = records.some_face(thing)
            face = self._dealer.lumped(table[thing + m.FACE])
            header = [table[thing + m.ZONE], face, table[thing + m.OWNER], table[thing + m.KNOWN]]
            contents.append([*header, *table[thing + m.HEADER : thing + batch.record_size]])
        contents.sort(key=lambda words: list(map(_rank, words)))

        for zone, *_ in contents:
            table[zone + m.LAST] = 0
        for thing, (zone, face, owner, known, *fields) in zip(batch.things, contents, strict=True):
            above = table[zone + m.LAST]
            table[above + m.NEXT if above else zone + m.FIRST] = table[zone + m.LAST] = thing
            table[thing + m.FACE] = face
            table[thing + m.OWNER] = owner
            table[thing + m.KNOWN] = known
            table[thing + m.ZONE] = zone
            table[thing + m.PREVIOUS] = above
            table[thing + m.NEXT] = 0
            table[thing + m.HEADER : thing + batch.record_size] = fields


def _rank(word: Word) -> tuple[int, Any]:
    if isinstance(word, Roll):
        return 1, word.faces
    if isinstance(word, Card):
        return 2, (word.mask, word.pool.counts if word.pool else ())
    return 0, word
