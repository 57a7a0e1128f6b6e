"""Rates and means with their 95% intervals, gathered in constant memory.

A rate has Wilson's score interval. The textbook "p plus or minus 1.96 standard errors" shrinks to nothing when no game
or every game is won, which is just when a designer most needs to know how little has been shown. A mean has Student's.

Both assume independent observations, and games on one seed are not independent: with the seats swapped, they share a
shuffle. So the seed is the unit. `Ratio` is told each seed's total and its number of games, and works out the variance
of the overall ratio from how much the seeds differ, as a survey does for a cluster sample. Where seeds have several
games, a rate's interval is Wilson's for the number of independent games that would have that same variance.

A plain simulation must start at once and work without SciPy, so this module uses the standard library alone. The tests
hold it to SciPy's answers.
"""

import math
from enum import StrEnum
from statistics import NormalDist
from typing import assert_never

from attrs import define, frozen

CONFIDENCE = 0.95
Z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)
_MOST_PLACES = 7


class Unit(StrEnum):
    RATE = "rate"  # from 0 to 1, and shown as a percentage
    POINTS = "points"  # a difference of two rates, shown in percentage points
    NUMBER = "number"
    CHANGE = "change"  # a difference of two numbers


@frozen
class Estimate:
    """A value and its interval, from so many games."""

    value: float
    low: float
    high: float
    games: int
    unit: Unit = Unit.RATE

    @property
    def margin(self) -> float:
        return (self.high - self.low) / 2

    def excludes(self, value: float) -> bool:
        return not self.low <= value <= self.high

    def spell(self, number: float) -> str:
        """A number in this estimate's unit, to the same decimal places as its value."""
        if not math.isfinite(number):
            return "?"
        match self.unit:
            case Unit.RATE:
                return _rounded(number * 100, self._places(100, usual=1))
            case Unit.POINTS:
                return _rounded(number * 100, self._places(100, usual=1), sign="+")
            case Unit.NUMBER:
                return _rounded(number, self._places(1, usual=2))
            case Unit.CHANGE:
                return _rounded(number, self._places(1, usual=2), sign="+")
            case _:
                assert_never(self.unit)

    def _places(self, scale: int, usual: int) -> int:
        """More than usual if the interval would look empty, or something rare would look like never or always."""
        sizes = [self.margin, abs(self.value)]
        if self.unit is Unit.RATE:
            sizes.append(1 - self.value)
        smallest = scale * min((size for size in sizes if size > 0), default=1)
        places = 1 if abs(self.value) >= 100 else usual
        while places < _MOST_PLACES and round(smallest, places) == 0:
            places += 1
        return places

    @property
    def short(self) -> str:
        """The value alone, as in "46.6%"."""
        if self.unit is Unit.RATE:
            return f"{self.spell(self.value)}%"
        return self.spell(self.value)

    @property
    def interval(self) -> str:
        if not math.isfinite(self.margin):
            return "(too few games for an interval)"
        if not self.margin:
            return "(never varied)"
        return f"({self.spell(self.low)} to {self.spell(self.high)})"

    def __str__(self) -> str:
        return f"{self.short} {self.interval}"


def _rounded(number: float, places: int, sign: str = "") -> str:
    return f"{number:{sign}z,.{places}f}"  # `z` shows -0.0 as 0.0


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


def _stretch(comparisons: int) -> float:
    """By Bonferroni's bound, the chance of a miss is shared among the comparisons."""
    if comparisons <= 1:
        return 1.0
    return NormalDist().inv_cdf(1 - (1 - CONFIDENCE) / (2 * comparisons)) / Z


def wilson(hits: int, games: int, *, worth: float | None = None, z: float = Z) -> Estimate:
    """Wilson's interval for a rate. Games that are not independent are `worth` some other number that are."""
    if not games:
        return Estimate(math.nan, 0.0, 1.0, 0)
    rate = hits / games
    size = worth or games
    scale = 1 + z * z / size
    centre = (rate + z * z / (2 * size)) / scale
    reach = z * math.sqrt(rate * (1 - rate) / size + z * z / (4 * size * size)) / scale
    # At the two ends, rounding would leave the rate itself just outside.
    low = centre - reach if hits > 0 else 0.0
    high = centre + reach if hits < games else 1.0
    return Estimate(rate, low, high, games)


@define
class Ratio:
    """A total over a count of games: wins for a rate, or any whole numbers for a mean.

    `squares` is the sum, over the seeds, of the square of each one's total.
    """

    seeds: int = 0
    total: int = 0
    games: int = 0
    squares: int = 0
    _games_squared: int = 0
    _products: int = 0

    def add(self, total: int, games: int = 1, times: int = 1) -> None:
        """Counts one seed's games. `times` is the number of seeds that came out just like it."""
        if not games:
            return
        self.seeds += times
        self.total += total * times
        self.games += games * times
        self.squares += total * total * times
        self._games_squared += games * games * times
        self._products += total * games * times

    @property
    def variance(self) -> float:
        """The variance of the ratio. It is worked in whole numbers, so that large values lose nothing to rounding."""
        if self.seeds < 2:
            return math.inf
        # The sum over the seeds of (their total - the ratio * their games) squared, multiplied by all games squared.
        spread = (
            self.squares * self.games**2
            - 2 * self._products * self.total * self.games
            + self._games_squared * self.total**2
        )
        return spread * self.seeds / ((self.seeds - 1) * self.games**4)

    def rate(self, comparisons: int = 1) -> Estimate:
        """The interval is widened so that so many `comparisons` hold at once, as is that of `mean`."""
        stretch = _stretch(comparisons)
        one_game_a_seed = self.games == self.seeds
        if one_game_a_seed or not 0 < self.variance < math.inf:
            return wilson(self.total, self.games, worth=self.seeds, z=Z * stretch)
        rate = self.total / self.games
        independent_games = rate * (1 - rate) / self.variance
        return wilson(self.total, self.games, worth=independent_games, z=student(self.seeds - 1) * stretch)

    def mean(self, comparisons: int = 1) -> Estimate:
        mean = self.total / self.games if self.games else math.nan
        reach = math.inf
        if self.seeds > 1:
            reach = student(self.seeds - 1) * _stretch(comparisons) * math.sqrt(self.variance)
        return Estimate(mean, mean - reach, mean + reach, self.games, Unit.NUMBER)
