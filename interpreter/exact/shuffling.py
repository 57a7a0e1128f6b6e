"""Shuffles a zone without settling its order.

Things that nothing points at, and that differ only in their faces, stay where they lie, and their faces are made
unknown. Any other is *followed*: it keeps its face, and each place that it can go to is a case of its own.

An address is a number like any other, so a number that merely looks like one has a thing followed too. That costs
time, and never makes the answer wrong.
"""

from collections import Counter
from collections.abc import Hashable, Iterator
from itertools import pairwise, permutations
from math import perm

from attrs import define, field

from rulebender.interpreter.core_language import Array
from rulebender.interpreter.exact.dealer import Card, Dealer
from rulebender.interpreter.exact.lumps import numbers_in
from rulebender.interpreter.exact.records import FIRST_FACE, Records
from rulebender.interpreter.exact.unknowns import Comparison, Memory, StartOver, Unknown, Word
from rulebender.interpreter.runtime import memory_map as m


@define
class Hopes:
    """What shuffles must follow after all, as earlier runs have shown."""

    by_age: set[int] = field(factory=set)  # the things that the script finds by their age
    zones_in_lists: set[int] = field(factory=set)  # the descriptions of those whose things it takes from old lists

    def __reduce__(self) -> tuple[type, tuple[()]]:
        """It is not part of a position, and whoever unpacks one puts it back."""
        return Hopes, ()


class Lost(Unknown):
    """In a list, a thing that has been shuffled since. Often the list is only counted, and then it does not matter."""

    __slots__ = ("hopes", "zone")

    def __init__(self, hopes: Hopes, zone: int) -> None:
        self.hopes = hopes
        self.zone = zone

    def __reduce__(self) -> tuple[type, tuple[Hopes, int]]:
        return Lost, (self.hopes, self.zone)

    def number(self) -> int:
        self.hopes.zones_in_lists.add(self.zone)
        raise StartOver

    def compares(self, comparison: Comparison, other: int) -> bool:
        return comparison(1 if other <= 0 else self.number(), other)


class Shuffle:
    """Making one may raise `Undecided`."""

    def __init__(self, memory: Memory, dealer: Dealer, hopes: Hopes) -> None:
        self._hopes = hopes
        self._memory = memory
        self._dealer = dealer
        self._table = memory[Array.TABLE]
        self._records = Records(self._table, dealer.data)
        (self.zone,) = memory[Array.OPTIONS]
        self.field: int = self._table[self.zone + m.FIELD]
        things = sorted(self._records.in_zone(self.zone))
        self._mixed = self._most_alike(self._not_pointed_at([thing for thing in things if thing not in hopes.by_age]))
        self.followed = sorted(set(things).difference(self._mixed))
        self._part_from_other_zones()

    @property
    def count(self) -> int:
        return perm(len(self._mixed) + len(self.followed), len(self.followed))

    def outcomes(self) -> Iterator[Memory]:
        """They are equally likely."""
        mixed = self._with_faces_unknown()
        lists = self._lists_without_mixed_things()
        for places in permutations(range(len(self._mixed) + len(self.followed)), len(self.followed)):
            order = list(self._mixed)
            for place, thing in sorted(zip(places, self.followed, strict=True)):
                order.insert(place, thing)
            memory = list(map(list.copy, self._memory))
            memory[Array.TABLE] = self._laid_out(list(mixed), order)
            memory[Array.LISTS] = list(lists)
            memory[Array.OPTIONS].clear()
            yield memory

    def _not_pointed_at(self, things: list[int]) -> list[int]:
        overlooked = None if self.field in self._hopes.zones_in_lists else Array.LISTS
        pointers = self._records.pointers(
            self._memory, table_may_point=self._dealer.features.pointers, but_for=overlooked
        )
        return [thing for thing in things if pointers.isdisjoint((thing, *self._records.zones_of(thing)))]

    def _lists_without_mixed_things(self) -> list[Word]:
        mixed = {address for thing in self._mixed for address in (thing, *self._records.zones_of(thing))}
        lists = self._memory[Array.LISTS]
        return [Lost(self._hopes, self.field) if type(word) is int and word in mixed else word for word in lists]

    def _most_alike(self, things: list[int]) -> list[int]:
        groups: dict[Hashable, list[int]] = {}
        for thing in things:
            groups.setdefault(self._records.likeness(thing), []).append(thing)
        return max(groups.values(), key=len, default=[])

    def _cards(self) -> list[Card]:
        return [face for thing in self._mixed if isinstance(face := self._table[thing], Card)]

    def _part_from_other_zones(self) -> None:
        """Pools can be joined only whole, so it must first be settled what the cards that stay out have taken."""
        cards = self._cards()
        mixed = set(map(id, cards))
        for pool in {id(card.pool): card.pool for card in cards if card.pool}.values():
            if outside := [card for card in pool.cards if id(card) not in mixed]:
                raise self._dealer.parting(pool, [card for card in outside if card.mask == outside[0].mask])

    def _with_faces_unknown(self) -> list[Word]:
        table = list(self._table)
        if len(self._mixed) < 2:
            return table
        counts = self._counts()
        anything = (1 << len(counts)) - 1
        faces = self._dealer.faces_for(counts, [anything] * len(self._mixed))
        for thing, face in zip(self._mixed, faces, strict=True):
            table[thing + FIRST_FACE] = self._records.some_face(thing)
            table[thing + m.FACE] = face
        return table

    def _counts(self) -> tuple[int, ...]:
        lumps = self._dealer.lumps
        counts: Counter[int] = Counter()
        for thing in self._mixed:
            face = self._table[thing]
            if not isinstance(face, Card):
                counts.update(numbers_in(lumps.masks[face]))
            elif not face.pool:
                counts.update(numbers_in(face.mask))
            elif face is face.pool.cards[0]:
                counts.update(dict(enumerate(face.pool.counts)))
        return tuple(counts[number] for number in range(len(lumps.faces)))

    def _laid_out(self, table: list[Word], order: list[int]) -> list[Word]:
        if not order:
            return table
        table[self.zone + m.FIRST] = order[0]
        table[self.zone + m.LAST] = order[-1]
        table[order[0] + m.PREVIOUS] = table[order[-1] + m.NEXT] = 0
        for above, below in pairwise(order):
            table[above + m.NEXT] = below
            table[below + m.PREVIOUS] = above
        for thing in order:
            is_unseen = self._dealer.features.unseen_things and table[thing + m.UNSEEN]
            table[thing + m.KNOWN] = 0 if is_unseen else table[self.zone + m.VIEWERS]
        return table
