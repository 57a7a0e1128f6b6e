"""A trial: one setting, played on some seeds to see how near it comes to the target of `tune`."""

from collections.abc import Mapping
from contextlib import closing

from attrs import frozen

from rulebender.interpreter.rules import Setting
from rulebender.workbench.lab.params import spell_settings
from rulebender.workbench.lab.runs.configurations import Configuration
from rulebender.workbench.lab.runs.runner import Session
from rulebender.workbench.lab.statistics.intervals import Estimate, Ratio
from rulebender.workbench.lab.statistics.measures import Measure
from rulebender.workbench.lab.statistics.tally import Tally


@frozen
class Goal:
    """A `target`, and how far from it a figure may be, either way."""

    target: float
    tolerance: float

    @property
    def lowest(self) -> float:
        return self.target - self.tolerance

    @property
    def highest(self) -> float:
        return self.target + self.tolerance

    def rules_out(self, level: Estimate) -> bool:
        return level.high < self.lowest or level.low > self.highest


@frozen
class Trial:
    """`level` is what the measure came to, from its `readings`."""

    settings: Mapping[str, Setting]
    config: Configuration
    level: Estimate
    tally: Tally
    readings: Ratio

    @property
    def name(self) -> str:
        return spell_settings(self.settings)

    def miss(self, target: float) -> float:
        return abs(self.level.value - target)

    def is_above(self, target: float) -> bool:
        return self.level.value > target

    def fits(self, goal: Goal) -> bool:
        """Whether the whole interval is near enough. So fewer games make it harder, and never easier."""
        return goal.lowest <= self.level.low and self.level.high <= goal.highest

    def misses(self, goal: Goal) -> bool:
        return goal.rules_out(self.level)


@frozen
class TrialPlayer:
    """Plays trials on one set of seeds. Their intervals are widened so that so many `comparisons` hold at once."""

    session: Session
    measure: Measure
    seeds: range
    comparisons: int = 1

    def play(self, settings: Mapping[str, Setting], config: Configuration) -> Trial:
        return self._play(settings, config, Tally([config]), Ratio(), self.seeds)

    def doubled(self, trial: Trial) -> Trial:
        """The trial, carried on for as many games again."""
        start = self.seeds.start + trial.tally.games
        seeds = range(start, start + trial.tally.games)
        self.session.plan(len(seeds))
        return self._play(trial.settings, trial.config, trial.tally, trial.readings, seeds)

    def _play(
        self, settings: Mapping[str, Setting], config: Configuration, tally: Tally, readings: Ratio, seeds: range
    ) -> Trial:
        with closing(self.session.play([config], seeds)) as lots:
            for ways in lots:
                tally.add([ways])
                for (record,), times in ways:
                    reading = self.measure.read(record)
                    if reading is not None:
                        readings.add(reading, times=times)
        level = readings.rate(self.comparisons) if self.measure.is_rate else readings.mean(self.comparisons)
        return Trial(settings, config, level, tally, readings)
