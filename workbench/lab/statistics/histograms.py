"""How a number is spread over the games, in constant memory."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from attrs import define, evolve, field

_MOST_BINS = 40


class Bin(NamedTuple):
    """The games with one ending whose value is from `start` up to the start of the next bin."""

    start: int
    ending: str


@define
class Histogram:
    """Counts of whole numbers, by ending. The bins double in `width` as needed, so that there are never many."""

    width: int = 1
    lowest: int | None = None
    highest: int | None = None
    counts: Counter[Bin] = field(factory=Counter)

    def add(self, value: int, ending: str, times: int = 1) -> None:
        if self.lowest is None or value < self.lowest:
            self.lowest = value
        if self.highest is None or value > self.highest:
            self.highest = value
        while self.highest // self.width - self.lowest // self.width >= _MOST_BINS:
            self._widen()
        self.counts[self._bin(value, ending)] += times

    def with_endings(self, rename: Callable[[str], str]) -> "Histogram":
        counts: Counter[Bin] = Counter()
        for (start, ending), count in self.counts.items():
            counts[Bin(start, rename(ending))] += count
        return evolve(self, counts=counts)

    def totals(self) -> dict[int, int]:
        """The games in each bin, whatever their ending, by the bin's start and in order."""
        totals: Counter[int] = Counter()
        for bin_, count in sorted(self.counts.items()):
            totals[bin_.start] += count
        return dict(totals)

    def _widen(self) -> None:
        narrow_counts = self.counts
        self.width *= 2
        self.counts = Counter()
        for narrow, count in narrow_counts.items():
            self.counts[self._bin(narrow.start, narrow.ending)] += count

    def _bin(self, value: int, ending: str) -> Bin:
        return Bin(value - value % self.width, ending)
