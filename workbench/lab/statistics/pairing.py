"""Differences between configurations that are played on the same seeds.

Most of what decides one game is luck, and a change to one card is small beside it. If two versions were played on
unrelated seeds, the noise of both would hide the difference between them. So every configuration plays every seed, and
each game is set against the base configuration's game of that seed. The luck that the two share cancels out. Simulation
texts call this "common random numbers".

It works because the engine draws the luck of each shuffle, roll and random choice separately, and not from one stream.
A change that adds a roll therefore leaves the other rolls as they were, and many pairs of games come out just the same.
docs/lab.md gives the saving in games. Pairing never biases a result: where two games drift apart, it only saves less.

A `Contrast` is one configuration against the base. It has a `PairedMeasure` for each thing that is measured, and
paired_intervals.py turns the counts in that into an interval.
"""

from collections.abc import Sequence
from contextlib import closing

from attrs import define, field

from rulebender.dsl.diagnostics import plural
from rulebender.workbench.bots import Record
from rulebender.workbench.lab.runs.batches import Schedule
from rulebender.workbench.lab.runs.configurations import Configuration
from rulebender.workbench.lab.runs.runner import Session
from rulebender.workbench.lab.statistics.intervals import Estimate, Ratio
from rulebender.workbench.lab.statistics.measures import Measure
from rulebender.workbench.lab.statistics.outcomes import Outcome, error_headline, verdict_of
from rulebender.workbench.lab.statistics.paired_intervals import change_in_mean, change_in_rate


@define
class PairedMeasure:
    """One measure, `before` in the base configuration and `after` in another.

    `rose` and `fell` count the seeds on which it did so, and `first_fall` is the first seed of the latter.
    """

    measure: Measure
    before: Ratio = field(factory=Ratio)
    after: Ratio = field(factory=Ratio)
    differences: Ratio = field(factory=Ratio)
    rose: int = 0
    fell: int = 0
    first_fall: int | None = None

    def add(self, base: Record, other: Record, times: int, measure: Measure | None = None) -> None:
        """So many seeds came out like this pair, which is the first of them.

        `measure` is read in place of its own, where the seat that matters differs from game to game.
        """
        before = (measure or self.measure).read(base)
        after = (measure or self.measure).read(other)
        if before is not None and after is not None:
            self.add_readings(before, after, base.seed, times)

    def add_readings(self, before: int, after: int, seed: int, times: int) -> None:
        self.before.add(before, times=times)
        self.after.add(after, times=times)
        self.differences.add(after - before, times=times)
        if after > before:
            self.rose += times
        elif after < before:
            self.fell += times
            if self.first_fall is None:
                self.first_fall = seed

    def level_before(self) -> Estimate:
        return self.measure.estimate(self.before)

    def level_after(self) -> Estimate:
        return self.measure.estimate(self.after)

    def change(self, comparisons: int = 1) -> Estimate:
        """After minus before, with an interval that allows for being one of several."""
        if self.measure.is_rate:
            return change_in_rate(self.rose, self.fell, self.differences.games, comparisons)
        return change_in_mean(self.differences, comparisons)


@define
class Contrast:
    """One configuration against the base.

    `altered` counts the seeds whose two records differ at all, and `upset` those whose outcome or winners differ.
    """

    config: Configuration
    measures: Sequence[PairedMeasure]
    games: int = 0
    altered: int = 0
    upset: int = 0
    unfinished: int = 0
    errors: int = 0
    first_failure: Record | None = None

    @classmethod
    def of(cls, config: Configuration, *measures: Measure) -> "Contrast":
        return cls(config, [PairedMeasure(measure) for measure in measures])

    @property
    def main(self) -> PairedMeasure:
        """The first measure, which is the one that the user asked about."""
        return self.measures[0]

    def add(self, base: Record, other: Record, times: int) -> None:
        self.count(base, other, times)
        for paired in self.measures:
            paired.add(base, other, times)

    def count(self, base: Record, other: Record, times: int) -> None:
        """Counts so many like pairs of games, but measures nothing."""
        verdict = verdict_of(other)
        self.games += times
        if other != base:
            self.altered += times
        if verdict != verdict_of(base):
            self.upset += times
        if verdict.outcome is Outcome.UNFINISHED:
            self.unfinished += times
        elif verdict.outcome is Outcome.FAILED:
            self.errors += times
            self.first_failure = self.first_failure or other

    def warnings(self, name: str) -> list[str]:
        """About any games that were unfinished or failed. `name` is what the reader knows this configuration as."""
        if not self.unfinished and not self.errors:
            return []
        warning = (
            f"{name}: of {plural(self.games, 'game')}, {self.unfinished:,} unfinished and {self.errors:,} failed, "
            "which count as nobody's win."
        )
        if self.first_failure:
            warning += f" Seed {self.first_failure.seed}: {error_headline(self.first_failure)}"
        return [warning]


def play_in_pairs(session: Session, seeds: range, base: Contrast, others: Sequence[Contrast]) -> None:
    """Plays the seeds, and counts their games into the contrasts. Equal configurations are played only once."""
    contrasts = [base, *others]
    configs = list(dict.fromkeys(contrast.config for contrast in contrasts))
    columns = [configs.index(contrast.config) for contrast in contrasts]
    session.plan(len(configs) * len(seeds))
    with closing(session.play_groups(against_the_first(configs), seeds)) as lots:
        for lot in lots:
            for contrast, column in zip(contrasts, columns, strict=True):
                for row, times in lot[column]:
                    contrast.add(row[0], row[-1], times)
    for contrast in contrasts:
        for paired in contrast.measures:
            paired.measure = paired.measure.worded_for(session)


def against_the_first(configs: Sequence[Configuration]) -> Schedule:
    """It has a group for each configuration, whose rows start with the first one's game and end with its own."""
    return Schedule(configs, [(0,), *((0, column) for column in range(1, len(configs)))])


def count_errors(contrasts: Sequence[Contrast]) -> int:
    """The games that failed. Contrasts with equal configurations saw the same games, and count once."""
    by_config = {contrast.config: contrast.errors for contrast in contrasts}
    return sum(by_config.values())
