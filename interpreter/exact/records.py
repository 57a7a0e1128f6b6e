"""Finds the things in a table, and tells their own words from those that only link them up."""

from __future__ import annotations

import operator
from collections.abc import Hashable, Iterator
from functools import partial
from itertools import chain

from attrs import frozen

from rulebender.dsl.program import Field, FieldRole
from rulebender.interpreter.core_language import Array
from rulebender.interpreter.exact.unknowns import Memory, Unknown, Word
from rulebender.interpreter.lowering.layout import Layout
from rulebender.interpreter.lowering.order_blindness import holds_cards
from rulebender.interpreter.runtime import memory_map as m

# Where a thing that has been shuffled notes the face that it was made with. No other use is made of that word here.
FIRST_FACE = m.MIXED

_MAY_POINT = (Array.LISTS, Array.BUILDING, Array.FRAMES, Array.OPTIONS, Array.TRIGGERS, Array.PAST, Array.DEPARTURES)
_is_not_zero = partial(operator.is_not, 0)  # it only saves time, and asks nothing of an unknown


@frozen
class Features:
    """What a game's table may have. With `pointers`, that is a thing's address, other than as a link of its zone."""

    pointers: bool
    stored_lists: bool
    unseen_things: bool

    @classmethod
    def of(cls, layout: Layout) -> Features:
        fields = (field for kind in layout.kinds for field in kind.fields.values())
        pointers = bool(layout.blocks) or "triggers" in layout.features or any(map(_may_point, fields))
        return cls(pointers, "stored_lists" in layout.features, "unseen" in layout.features)


def _may_point(field: Field) -> bool:
    """What lies in a card's own zone points at that."""
    if field.role is FieldRole.ZONE:
        return holds_cards(field.kind)
    return field.role is FieldRole.VAR and holds_cards(field.type)


class Records:
    def __init__(self, table: list[Word], data: list[int]) -> None:
        self._table = table
        self._data = data

    def families(self) -> list[int]:
        return self._listed(self._data[m.FAMILIES])

    def of_family(self, family: int) -> Iterator[int]:
        """Oldest first, with those that have been destroyed."""
        return self._chain(self._table[family + m.OLDEST], m.SIBLING)

    def in_zone(self, zone: int) -> Iterator[int]:
        return self._chain(self._table[zone + m.FIRST], m.NEXT)

    def has_been_shuffled(self, thing: int) -> bool:
        """Players and cells, which lie in no zone, have another use for the word."""
        is_a_fixture = self._table[thing + m.ID] and not self._table[thing + m.ZONE]
        return bool(self._table[thing + FIRST_FACE]) and not is_a_fixture

    def some_face(self, thing: int) -> int:
        """A face of its family. That of a shuffled thing may be unknown."""
        face: int = self._table[thing + FIRST_FACE] if self.has_been_shuffled(thing) else self._table[thing]
        return face

    def zones_of(self, thing: int) -> list[int]:
        fields = self._listed(self._data[self.some_face(thing) + m.ZONES])
        return [thing + self._data[field + m.SLOT] for field in fields]

    def likeness(self, thing: int) -> Hashable:
        """Equal for two things that differ only in their faces and in their places within one zone."""
        table = self._table
        face = self.some_face(thing)
        words = table[thing : thing + self._data[face + m.RECORD_SIZE]]
        for zone in self.zones_of(thing):
            words[zone - thing + m.HOLDER] = 0
        own = [(id(word),) if isinstance(word, Unknown) else word for word in (words[m.OWNER], *words[m.HEADER :])]
        return self._data[face + m.FAMILY], words[m.ZONE], *own

    def things_by_face(self) -> dict[int, int]:
        """The thing that has each unknown face, by the `id` of that."""
        return {id(self._table[thing]): thing for family in self.families() for thing in self.of_family(family)}

    def pointers(self, memory: Memory, *, table_may_point: bool, but_for: Array | None = None) -> set[int]:
        """The numbers in memory that the script could use as things, and the things whose faces it has copies of.

        An address is a number like any other, so most of these only look like one.
        """
        hook_bearers = memory[Array.HOOKS][m.ENTRY_THIS :: m.ENTRY_SIZE]
        others = (memory[array] for array in _MAY_POINT if array is not but_for)
        in_the_table = self._without_links() if table_may_point else []
        words = list(filter(_is_not_zero, chain(in_the_table, hook_bearers, *others)))
        found = {word for word in words if type(word) is int}
        if copies := [word for word in words if isinstance(word, Unknown)]:
            things = self.things_by_face()
            found.update(things[id(word)] for word in copies if id(word) in things)
        return found

    def _without_links(self) -> list[Word]:
        """A copy of the table in which a thing's address is left only where the script could come upon it."""
        words = list(self._table)
        for family in self.families():
            words[family + m.OLDEST] = words[family + m.NEWEST] = 0
            for thing in self.of_family(family):
                words[thing : thing + m.HEADER] = [0] * m.HEADER
                words[thing + m.ZONE] = self._table[thing + m.ZONE]
                for zone in self.zones_of(thing):
                    words[zone : zone + m.ZONE_SIZE] = [0] * m.ZONE_SIZE
        return words

    def _chain(self, thing: int, link: int) -> Iterator[int]:
        while thing:
            yield thing
            thing = self._table[thing + link]

    def _listed(self, address: int) -> list[int]:
        return self._data[address + 1 : address + 1 + self._data[address]]
