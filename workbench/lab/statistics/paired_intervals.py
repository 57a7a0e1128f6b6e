"""Intervals for the difference between two configurations that were played on the same seeds.

For a rate, a seed whose two games agree says nothing about which is better. The evidence is in the seeds that were
gained and those that were lost, and after a small change there may be only a handful. Tango's score interval stays
honest with so few, and even with none. For a mean, the interval is Student's, on each seed's difference.

Of twenty 95% intervals, one is expected to miss by luck, so an experiment that tries twenty cards would "find" one.
Each function here is told how many `comparisons` are being made, and widens its interval by Bonferroni's bound, so that
all of them hold together 95% of the time.

SciPy is imported by the functions that use it, since it belongs to an extra.
"""

import math

from rulebender.workbench.lab.statistics.intervals import CONFIDENCE, Estimate, Ratio, Unit

_TOLERANCE = 1e-12


def is_real(change: Estimate) -> bool:
    """Whether the interval of a change lies wholly on one side of 0."""
    return change.low > 0 or change.high < 0


def change_in_rate(gained: int, lost: int, games: int, comparisons: int) -> Estimate:
    if not games:
        return Estimate(math.nan, -1.0, 1.0, 0, Unit.POINTS)
    low, high = tango(gained, lost, games, critical(comparisons))
    return Estimate((gained - lost) / games, low, high, games, Unit.POINTS)


def change_in_mean(differences: Ratio, comparisons: int) -> Estimate:
    from scipy.special import stdtrit

    games = differences.games
    mean = differences.mean().value
    if games < 2:
        return Estimate(mean, -math.inf, math.inf, games, Unit.CHANGE)
    critical_t = float(stdtrit(games - 1, _quantile(comparisons)))
    reach = critical_t * math.sqrt(differences.variance)
    return Estimate(mean, mean - reach, mean + reach, games, Unit.CHANGE)


def critical(comparisons: int) -> float:
    """How many standard errors each of so many intervals must reach, for all of them to hold at once."""
    from scipy.special import ndtri

    return float(ndtri(_quantile(comparisons)))


def _quantile(comparisons: int) -> float:
    """The chance of a miss is shared among the comparisons, and between the two ends of each."""
    return 1 - (1 - CONFIDENCE) / (2 * max(1, comparisons))


def tango(gained: int, lost: int, games: int, z: float) -> tuple[float, float]:
    """Tango's score interval for a difference of paired rates. It excludes 0 just when McNemar's test rejects."""
    low = -_tango_upper_end(lost, gained, games, z)
    high = _tango_upper_end(gained, lost, games, z)
    return low, high


def _tango_upper_end(gained: int, lost: int, games: int, z: float) -> float:
    """The true difference at which the one that was seen would fall `z` standard errors short."""
    from scipy.optimize import brentq

    def slack(difference: float) -> float:
        # The likeliest chance of losing a seed, given that difference, is the root of a quadratic.
        linear = -gained - lost + (2 * games - gained + lost) * difference
        discriminant = linear**2 + 8 * games * lost * difference * (1 - difference)
        chance_of_loss = (math.sqrt(max(0, discriminant)) - linear) / (4 * games)
        variance = games * (2 * chance_of_loss + difference * (1 - difference))
        return gained - lost - games * difference + z * math.sqrt(max(0, variance))

    if gained == games:
        return 1.0
    seen = (gained - lost) / games
    return float(brentq(slack, seen + _TOLERANCE, 1.0, xtol=_TOLERANCE))
