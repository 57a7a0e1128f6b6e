"""Rates and means with their intervals, gathered in constant memory.

A plain simulation must start at once and work without SciPy, so these use the standard library alone. The tests hold
them to SciPy's answers.
"""

import math
from collections import Counter
from statistics import NormalDist
from typing import Literal

from attrs import define, field, frozen

CONFIDENCE = 0.95
Z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)
_MOST_BINS = 40


@frozen
class Estimate:
    """A value and its interval, from `games` games. A "rate" is from 0 to 1, and "points" a difference of two rates."""

    value: float
    low: float
    high: float
    games: int
    unit: Literal["rate", "points", "number", "change"] = "rate"

    @property
    def margin(self) -> float:
        return (self.high - self.low) / 2

    def excludes(self, value: float) -> bool:
        return not self.low <= value <= self.high

    def spell(self, number: float) -> str:
        if not math.isfinite(number):
            return "?"
        places = 1 if self.unit in ("rate", "points") or abs(self.value) >= 100 else 2
        shown = round(number * 100 if self.unit in ("rate", "points") else number, places) + 0.0
        return f"{shown:{'+' if self.unit in ('points', 'change') else ''},.{places}f}"

    @property
    def short(self) -> str:
        return self.spell(self.value) + "%" * (self.unit == "rate")

    @property
    def interval(self) -> str:
        return f"({self.spell(self.low)} to {self.spell(self.high)})"

    def __str__(self) -> str:
        return f"{self.short} {self.interval}"


def student(freedom: int) -> float:
    """The two-sided critical value of Student's t: exact for 1 and 2 degrees of freedom, and then Fisher's series."""
    if freedom < 1:
        return math.inf
    if freedom == 1:
        return math.tan(math.pi * CONFIDENCE / 2)
    if freedom == 2:
        return CONFIDENCE * math.sqrt(2 / (1 - CONFIDENCE**2))
    terms = (
        Z,
        (Z**3 + Z) / 4,
        (5 * Z**5 + 16 * Z**3 + 3 * Z) / 96,
        (3 * Z**7 + 19 * Z**5 + 17 * Z**3 - 15 * Z) / 384,
        (79 * Z**9 + 776 * Z**7 + 1482 * Z**5 - 1920 * Z**3 - 945 * Z) / 92160,
    )
    return sum(term / freedom**power for power, term in enumerate(terms))


def wilson(hits: int, games: int, *, worth: float | None = None, z: float = Z) -> Estimate:
    """Wilson's interval. Games that are not independent are `worth` some other number that are."""
    if not games:
        return Estimate(math.nan, 0.0, 1.0, 0)
    rate, size = hits / games, worth or games
    centre = (rate + z * z / (2 * size)) / (1 + z * z / size)
    reach = z * math.sqrt(rate * (1 - rate) / size + z * z / (4 * size * size)) / (1 + z * z / size)
    return Estimate(rate, centre - reach if hits else 0.0, centre + reach if hits < games else 1.0, games)


@define
class Ratio:
    """A total over a count of games. Games on one seed share their luck, so the seed is the unit of the interval."""

    seeds: int = 0
    total: int = 0
    games: int = 0
    squares: int = 0
    _games_squared: int = 0
    _products: int = 0

    def add(self, total: int, games: int = 1, times: int = 1) -> None:
        """One seed's games, or those of several seeds that came out alike."""
        if games:
            self.seeds += times
            self.total += total * times
            self.games += games * times
            self.squares += total * total * times
            self._games_squared += games * games * times
            self._products += total * games * times

    @property
    def variance(self) -> float:
        """Of the ratio. It is worked in whole numbers, so that large values lose nothing to rounding."""
        if self.seeds < 2:
            return math.inf
        total, games = self.total, self.games
        spread = self.squares * games**2 - 2 * self._products * total * games + self._games_squared * total**2
        return spread * self.seeds / ((self.seeds - 1) * games**4)

    def rate(self) -> Estimate:
        if self.games == self.seeds or not 0 < self.variance < math.inf:
            return wilson(self.total, self.games, worth=self.seeds)
        rate = self.total / self.games
        return wilson(self.total, self.games, worth=rate * (1 - rate) / self.variance, z=student(self.seeds - 1))

    def mean(self) -> Estimate:
        mean = self.total / self.games if self.games else math.nan
        reach = student(self.seeds - 1) * math.sqrt(self.variance) if self.seeds > 1 else math.inf
        return Estimate(mean, mean - reach, mean + reach, self.games, "number")


@define
class Histogram:
    """Counts of whole numbers, by group. Bins double in `width` as they are needed, so that there are never many."""

    width: int = 1
    lowest: int | None = None
    highest: int | None = None
    counts: Counter[tuple[int, str]] = field(factory=Counter)

    def add(self, value: int, group: str, times: int = 1) -> None:
        self.lowest = value if self.lowest is None else min(self.lowest, value)
        self.highest = value if self.highest is None else max(self.highest, value)
        while self.highest // self.width - self.lowest // self.width >= _MOST_BINS:
            self.width, narrow, self.counts = self.width * 2, self.counts, Counter()
            for (start, name), count in narrow.items():
                self.counts[start - start % self.width, name] += count
        self.counts[value - value % self.width, group] += times
