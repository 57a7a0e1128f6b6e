"""Differences between arms that were played on the same seeds. The luck that two games share cancels out."""

import math
from collections.abc import Sequence
from contextlib import closing

from attrs import define, evolve, field, frozen
from scipy.optimize import brentq
from scipy.special import ndtri, stdtrit

from rulebender.dsl.diagnostics import did_you_mean, either
from rulebender.dsl.program import BOOL
from rulebender.workbench.bots import Record
from rulebender.workbench.lab.arms import Arm, QuestionError
from rulebender.workbench.lab.estimates import CONFIDENCE, Estimate, Ratio
from rulebender.workbench.lab.findings import plural
from rulebender.workbench.lab.runner import Session
from rulebender.workbench.lab.tallies import FIRST_PLAYER, endings_of, verdict

_COUNTED = {"draws": "draw rate", "unfinished": "rate of unfinished games", "errors": "rate of failed games"}


@frozen
class Measure:
    """A number to read off each game. `source` is "built in", "ending" or "metric"."""

    name: str
    source: str
    label: str = field(eq=False)
    is_rate: bool
    seat: int = 0

    def worded(self, session: Session) -> "Measure":
        """Only play shows whether one seat's win is everybody's."""
        together = session.co_operative and (self.name, self.source) == ("wins", "built in")
        return evolve(self, label="players' win rate") if together else self

    def read(self, record: Record) -> int | None:
        """A rate counts every game. Other numbers are missing from one that failed."""
        if self.source == "ending":
            return int(record.ending == self.name)
        if self.source == "metric":
            return record.metrics.get(self.name)
        how, winners = verdict(record)
        match self.name:
            case "wins":
                return int(self.seat in winners)
            case "first_wins":
                return int(record.metrics.get(FIRST_PLAYER) in winners)
            case "decisions":
                return None if how == "errors" else record.decisions
            case "payoff":
                return record.payoffs[self.seat] if record.finished else None
        return int(how == self.name)


def measures_of(arm: Arm, seat: int) -> list[Measure]:
    rules = arm.rules
    if not 0 <= seat < rules.seats:
        raise QuestionError(f"there is no seat {seat}: they run from 0 to {rules.seats - 1}", "seat")
    metrics = rules.program.metrics
    return [
        Measure("wins", "built in", f"win rate of Player {seat + 1}", True, seat),
        *[Measure("first_wins", "built in", "win rate of whoever goes first", True)] * (FIRST_PLAYER in metrics),
        *(Measure(name, "built in", label, True) for name, label in _COUNTED.items()),
        Measure("payoff", "built in", f"payoff of Player {seat + 1}", False, seat),
        Measure("decisions", "built in", "game length in decisions", False),
        *(Measure(name, "ending", f"rate of ending {name}", True) for name in endings_of(arm)),
        *(Measure(name, "metric", name, metric.result is BOOL) for name, metric in metrics.items()),
    ]


def measure_named(name: str | None, arm: Arm, seat: int) -> Measure:
    """A script's own name wins over a built-in one."""
    measures = measures_of(arm, seat)
    known = {measure.name: measure for measure in measures}
    if name is not None and name not in known:
        hint = did_you_mean(name, known) or f"there are {either(known, 'and')}"
        raise QuestionError(f"there is no measure named `{name}`; {hint}", "measure")
    return measures[0] if name is None else known[name]


def critical(comparisons: int) -> float:
    """The normal quantile at which so many intervals all hold at once, by Bonferroni's bound."""
    return float(ndtri(_level(comparisons)))


def _level(comparisons: int) -> float:
    return 1 - (1 - CONFIDENCE) / (2 * max(1, comparisons))


def tango(gained: int, lost: int, games: int, z: float) -> tuple[float, float]:
    """Tango's score interval for a difference of paired rates. It excludes 0 just when McNemar's test rejects."""

    def excess(delta: float, gained: int, lost: int) -> float:
        linear = -gained - lost + (2 * games - gained + lost) * delta
        share_lost = (math.sqrt(max(0, linear**2 + 8 * games * lost * delta * (1 - delta))) - linear) / (4 * games)
        variance = games * (2 * share_lost + delta * (1 - delta))
        return gained - lost - games * delta + z * math.sqrt(max(0, variance))

    def upper(gained: int, lost: int) -> float:
        start = (gained - lost) / games + 1e-12
        return 1.0 if gained == games else float(brentq(excess, start, 1.0, args=(gained, lost), xtol=1e-12))

    return -upper(lost, gained), upper(gained, lost)


@define
class Pair:
    """One measure in a base arm and another. `example` is the first seed on which it fell."""

    measure: Measure
    before: Ratio = field(factory=Ratio)
    after: Ratio = field(factory=Ratio)
    differences: Ratio = field(factory=Ratio)
    rose: int = 0
    fell: int = 0
    example: int | None = None

    def add(self, base: Record, other: Record) -> None:
        before, after = self.measure.read(base), self.measure.read(other)
        if before is None or after is None:
            return
        self.before.add(before)
        self.after.add(after)
        self.differences.add(after - before)
        self.rose += after > before
        self.fell += after < before
        if after < before and self.example is None:
            self.example = base.seed

    def level(self, side: Ratio) -> Estimate:
        return side.rate() if self.measure.is_rate else side.mean()

    def change(self, comparisons: int = 1) -> Estimate:
        """After minus before, with an interval that allows for being one of several."""
        games = self.differences.games
        mean = self.differences.total / games if games else math.nan
        if self.measure.is_rate:
            low, high = tango(self.rose, self.fell, games, critical(comparisons)) if games else (-1.0, 1.0)
            return Estimate(mean, low, high, games, "points")
        if games < 2:
            return Estimate(mean, -math.inf, math.inf, games, "change")
        reach = float(stdtrit(games - 1, _level(comparisons))) * math.sqrt(self.differences.variance)
        return Estimate(mean, mean - reach, mean + reach, games, "change")


def is_real(change: Estimate) -> bool:
    return change.low > 0 or change.high < 0


@define
class Contrast:
    """One arm against the base. `altered` counts the seeds whose game differed at all, and `upset` its winners."""

    arm: Arm
    pairs: Sequence[Pair]
    games: int = 0
    altered: int = 0
    upset: int = 0
    unfinished: int = 0
    errors: int = 0
    failure: Record | None = None

    def add(self, base: Record, other: Record) -> None:
        how = verdict(other)
        self.games += 1
        self.altered += base != other
        self.upset += verdict(base) != how
        self.unfinished += how[0] == "unfinished"
        self.errors += how[0] == "errors"
        self.failure = self.failure or (other if how[0] == "errors" else None)
        for pair in self.pairs:
            pair.add(base, other)

    def cautions(self, name: str) -> list[str]:
        if not self.unfinished and not self.errors:
            return []
        apart = f"{name}: of {plural(self.games, 'game')}, {self.unfinished:,} unfinished and {self.errors:,} failed"
        first = self.failure and str(self.failure.error).partition("\n")[0]
        return [
            f"{apart}, which count as nobody's win." + (f" Seed {self.failure.seed}: {first}" if self.failure else "")
        ]


def contrast(
    session: Session, arms: Sequence[Arm], measures: Sequence[Sequence[Measure]], seeds: range
) -> list[Contrast]:
    """Each arm, in its own measures, against the first. Arms that are the same are played only once."""
    distinct = list(dict.fromkeys(arms))
    places = [distinct.index(arm) for arm in arms]
    contrasts = [Contrast(arm, [Pair(measure) for measure in own]) for arm, own in zip(arms, measures, strict=True)]
    session.plan(len(distinct) * len(seeds))
    with closing(session.play(distinct, seeds)) as played:
        for rows in played:
            for row in rows:
                for place, found in zip(places, contrasts, strict=True):
                    found.add(row[0], row[place])
    for pair in (pair for found in contrasts for pair in found.pairs):
        pair.measure = pair.measure.worded(session)
    return contrasts
