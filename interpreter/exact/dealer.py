"""Answers what a run asks about shuffled cards.

A shuffle leaves the things where they lie, and makes their faces unknown: each is a `Card` of a `Pool`. A face is an
address in the data, so the run adds an offset to it and reads the data there. What it reads is a `Trait`, which is an
unknown too. Only when that is compared, or used as a number, must the card be looked at, and then no more closely than
the question needs.

While the script overlooks order, the dealer asks instead how many of each lump a whole zone has. Once that is known,
any order will do for the moment, and the true one stays unknown.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence

from rulebender.interpreter.core_language import Array
from rulebender.interpreter.exact import pools
from rulebender.interpreter.exact.lumps import Lumps
from rulebender.interpreter.exact.pools import Counts
from rulebender.interpreter.exact.records import Features, Records
from rulebender.interpreter.exact.unknowns import Case, Comparison, Memory, Undecided, Unknown, Word


class Pool:
    """pools.py says what it is. Its cards join it as they are made."""

    __slots__ = ("cards", "counts")

    def __init__(self, counts: Counts) -> None:
        self.counts = counts
        self.cards: list[Card] = []

    def __reduce__(self) -> tuple[type, tuple[Counts]]:
        return Pool, (self.counts,)


class Card(Unknown):
    """The face of a thing, which is in one of the lumps in `mask`. Once that is a single lump, it has no `pool`."""

    __slots__ = ("dealer", "mask", "pool")

    def __init__(self, dealer: Dealer, pool: Pool | None, mask: int) -> None:
        self.dealer = dealer
        self.pool = pool
        self.mask = mask
        if pool:
            pool.cards.append(self)

    def __reduce__(self) -> tuple[type, tuple[Dealer, Pool | None, int]]:
        return Card, (self.dealer, self.pool, self.mask)

    def number(self) -> int:
        return self.dealer.look(self, self.dealer.mask_of(self), "face", lambda face: face)

    def compares(self, comparison: Comparison, other: int) -> bool:
        mask = self.dealer.mask_of(self)
        return bool(self.dealer.look(self, mask, (comparison, other), lambda face: comparison(face, other)))

    def __bool__(self) -> bool:
        return True

    def __add__(self, offset: int) -> _Address:
        return _Address(self, offset)

    __radd__ = __add__

    def __index__(self) -> int:
        return self.dealer.read(self, 0)


class _Address:
    """Of a word of a card's face."""

    __slots__ = ("card", "offset")

    def __init__(self, card: Card, offset: int) -> None:
        self.card = card
        self.offset = offset

    def __add__(self, offset: int) -> _Address:
        return _Address(self.card, self.offset + offset)

    def __index__(self) -> int:
        return self.card.dealer.read(self.card, self.offset)


class Trait(Unknown):
    """A word of a card's face. It lasts only for one run."""

    __slots__ = ("card", "mask", "offset")

    def __init__(self, card: Card, mask: int, offset: int) -> None:
        self.card = card
        self.mask = mask
        self.offset = offset

    def number(self) -> int:
        dealer = self.card.dealer
        return dealer.look(self.card, self.mask, self.offset, lambda face: dealer.data[face + self.offset])

    def compares(self, comparison: Comparison, other: int) -> bool:
        dealer = self.card.dealer

        def holds(face: int) -> bool:
            return comparison(dealer.data[face + self.offset], other)

        return bool(dealer.look(self.card, self.mask, (self.offset, comparison, other), holds))


class Dealer:
    """`data` is the game's, with one more word at its end, through which a trait is handed to the run."""

    def __init__(self, faces: Sequence[int], data: list[int], features: Features) -> None:
        self.features = features
        self.data: list[Word] = [*data, 0]
        self.lumps = Lumps(faces, data)
        self.begin_run([])

    def __reduce__(self) -> tuple[type, tuple[()]]:
        """It is not part of a position, and whoever unpacks one puts it back."""
        return Dealer, ()

    def begin_run(self, memory: Memory) -> None:
        self.has_made_traits = False
        self._memory = memory
        self._depth = 0
        self._may_overlook = False
        self._singled_out: list[Counter[int]] = []  # the faces in each list, by `id`
        self._for_now: dict[int, int] = {}  # a lump for each card, by its `id`, while order is overlooked

    # ------------------------------------------------------------ looking at one card

    def mask_of(self, card: Card) -> int:
        """The lumps that the card may be of. While order is overlooked, that is just one."""
        if self._may_overlook and card.pool and id(card) not in self._for_now:
            self._arrange(card, card.pool)
        return self._for_now.get(id(card), card.mask)

    def read(self, card: Card, offset: int) -> int:
        """An address in the data that has this word of the card's face."""
        self.has_made_traits = True
        self.data[-1] = Trait(card, self.mask_of(card), offset)
        return len(self.data) - 1

    def look(self, card: Card, mask: int, question: Hashable, answer: Callable[[int], int]) -> int:
        masks = self.lumps.sorted_by(mask, question, answer)
        if len(masks) == 1:
            return next(iter(masks))
        assert card.pool
        raise Undecided(list(self._narrowings(card, card.pool, masks.values())))

    def _narrowings(self, card: Card, pool: Pool, masks: Iterable[int]) -> Iterator[Case]:
        for mask in masks:
            new_masks = [mask if other is card else other.mask for other in pool.cards]
            if weight := pools.orders(pool.counts, new_masks):
                yield Case(weight, self._replacing(pool.cards, pool.counts, new_masks))

    # ------------------------------------------------------------ looking at several, in any order

    @property
    def is_overlooking_order(self) -> bool:
        return self._may_overlook

    def begin_overlooking_order(self) -> None:
        """A table that is kept for looking back has the same cards at other places, so none may be rearranged then."""
        self._depth += 1
        if self._depth == 1:
            self._may_overlook = not self._memory[Array.DEPARTURES] and not self._memory[Array.PAST]

    def end_overlooking_order(self) -> None:
        self._depth -= 1
        if not self._depth:
            self._may_overlook = False
            self._singled_out.clear()
            self._for_now.clear()

    def single_out(self, thing: int) -> None:
        self._single_out([thing])

    def single_out_list(self, items: int) -> None:
        lists = self._memory[Array.LISTS]
        self._single_out(lists[items + 1 : items + 1 + lists[items]])

    def _single_out(self, things: list[int]) -> None:
        """Inner code gets its things from the outer, for which they have been allowed for already."""
        if self._depth > 1:
            return
        if 0 in things:  # to read a field of `none` fails, and the order might decide whether that happens
            self._may_overlook = False
        table = self._memory[Array.TABLE]
        faces = (table[thing] for thing in things if thing > 0)
        self._singled_out.append(Counter(map(id, faces)))

    def _arrange(self, card: Card, pool: Pool) -> None:
        """Lays the pool's cards out in some order, if the script cannot tell any of their places from this one."""
        records = Records(self._memory[Array.TABLE], self.data)
        things = records.things_by_face()

        def likeness(card: Card) -> Hashable:
            return card.mask, records.likeness(things[id(card)]), *(faces[id(card)] for faces in self._singled_out)

        own = likeness(card)
        alike = [other for other in pool.cards if likeness(other) == own]
        if len(alike) < len(pool.cards):
            raise self.parting(pool, alike)
        lumps = (1 << number for number, count in enumerate(pool.counts) for _ in range(count))
        self._for_now.update(zip(map(id, pool.cards), lumps, strict=True))

    def parting(self, pool: Pool, some: Sequence[Card]) -> Undecided:
        """Asks how many of each lump these cards have, which have one mask. They then make a pool of their own."""
        mask = some[0].mask
        chosen = set(map(id, some))
        others = [card for card in pool.cards if id(card) not in chosen]
        other_masks = [card.mask for card in others]

        def cases() -> Iterator[Case]:
            for hand in pools.hands(pool.counts, mask, len(some)):
                left = pools.without(pool.counts, hand)
                if weight := pools.ways_to_take(pool.counts, hand) * pools.orders(left, other_masks):
                    changes = self._replacing(some, hand, [mask] * len(some))
                    yield Case(weight, changes | self._replacing(others, left, other_masks))

        return Undecided(cases(), pools.count_of_hands(pool.counts, mask, len(some)))

    # ------------------------------------------------------------ making cards

    def faces_for(self, counts: Counts, masks: list[int]) -> list[Word]:
        """A word for each of some places that share some cards. It is a plain number if the face is certain."""
        assert sum(counts) == len(masks)
        counts, masks = pools.narrowed(counts, masks)
        pool = Pool(counts)
        return [Card(self, pool, mask) if mask.bit_count() > 1 else self._of_lump(mask) for mask in masks]

    def lumped(self, face: Word) -> Word:
        """The face, with all forgotten that tells it from the others of its lump."""
        return face if isinstance(face, Card) else self._of_lump(self.lumps.masks[face])

    def _of_lump(self, mask: int) -> Word:
        return self.lumps.only_face(mask) or Card(self, None, mask)

    def _replacing(self, cards: Sequence[Card], counts: Counts, masks: list[int]) -> dict[int, Word]:
        return dict(zip(map(id, cards), self.faces_for(counts, masks), strict=True))
