"""Counts the ways that shuffled cards can lie.

A *pool* is some places that share some cards, in an order that nobody has looked at. Its `counts` say how many cards of
each lump it has. Each place has a mask of the lumps that its card may still be of, which is narrowed as the script
looks. Every order of the cards that obeys the masks is as likely as the next, so a chance is a ratio of such counts.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from math import comb, factorial, prod

Counts = tuple[int, ...]
Demand = tuple[int, int]  # a mask, and how many places have it


def lumps_in(counts: Counts) -> int:
    return sum(1 << number for number, count in enumerate(counts) if count)


def orders(counts: Counts, masks: Iterable[int]) -> int:
    """In how many ways the cards, with copies told apart, can fill as many places with these masks."""
    return _orders(counts, tuple(Counter(masks).items()))


def hands(counts: Counts, mask: int, size: int) -> Iterator[Counts]:
    """Every way to take so many cards from the lumps in the mask, as how many are taken of each."""
    offered = _within(counts, mask)
    return _hands(offered, size, sum(offered))


def count_of_hands(counts: Counts, mask: int, size: int) -> int:
    """How many `hands` gives, without going through them."""
    by_size = [1] + [0] * size
    for count in filter(None, _within(counts, mask)):
        by_size = [sum(by_size[max(0, total - count) : total + 1]) for total in range(size + 1)]
    return by_size[size]


def ways_to_take(counts: Counts, taken: Counts) -> int:
    return prod(map(comb, counts, taken))


def without(counts: Counts, taken: Counts) -> Counts:
    return tuple(count - fewer for count, fewer in zip(counts, taken, strict=True))


def narrowed(counts: Counts, masks: list[int]) -> tuple[Counts, list[int]]:
    """Takes out each card whose place can only have one lump, and then that lump from the masks if it was the last."""
    left = list(counts)
    masks = list(masks)
    open_places = list(range(len(masks)))
    while True:
        there = lumps_in(tuple(left))
        for place in open_places:
            masks[place] &= there
        settled = [place for place in open_places if masks[place].bit_count() == 1]
        if not settled:
            return tuple(left), masks
        for place in settled:
            left[masks[place].bit_length() - 1] -= 1
        open_places = [place for place in open_places if masks[place].bit_count() > 1]


def _within(counts: Counts, mask: int) -> Counts:
    return tuple(count if mask >> number & 1 else 0 for number, count in enumerate(counts))


def _hands(counts: Counts, size: int, total: int) -> Iterator[Counts]:
    if not counts:
        if not size:
            yield ()
        return
    first, rest = counts[0], counts[1:]
    for taken in range(max(0, size - (total - first)), min(first, size) + 1):
        for others in _hands(rest, size - taken, total - first):
            yield (taken, *others)


@lru_cache(maxsize=1 << 16)
def _orders(counts: Counts, demands: tuple[Demand, ...]) -> int:
    there = lumps_in(counts)
    choosy = [(mask, size) for mask, size in demands if there & ~mask]
    if not choosy:
        return factorial(sum(counts))
    choosy.sort(key=lambda demand: demand[1])
    counts, ((mask, size), *others) = _coarsened(counts, choosy)
    rest = tuple(others)
    ways = (ways_to_take(counts, hand) * _orders(without(counts, hand), rest) for hand in hands(counts, mask, size))
    return factorial(size) * sum(ways)


def _coarsened(counts: Counts, demands: list[Demand]) -> tuple[Counts, list[Demand]]:
    """The same problem, with the lumps that no mask tells apart taken as one."""
    merged: Counter[tuple[int, ...]] = Counter()
    for number, count in enumerate(counts):
        merged[tuple(mask >> number & 1 for mask, _ in demands)] += count
    coarse = []
    for index, (_, size) in enumerate(demands):
        coarse.append((sum(fits[index] << number for number, fits in enumerate(merged)), size))
    return tuple(merged.values()), coarse
