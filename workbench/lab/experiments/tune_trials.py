"""A trial: one setting, played on some seeds to see how near it comes to the target of `tune`."""

from collections.abc import Mapping
from contextlib import closing

from attrs import evolve, frozen

from rulebender.interpreter.rules import Setting
from rulebender.workbench.lab.params import spell_settings
from rulebender.workbench.lab.runs.configurations import Configuration
from rulebender.workbench.lab.runs.runner import Session
from rulebender.workbench.lab.statistics.intervals import Estimate, Ratio, wilson
from rulebender.workbench.lab.statistics.measures import Measure
from rulebender.workbench.lab.statistics.paired_intervals import critical
from rulebender.workbench.lab.statistics.tally import Tally


@frozen
class Trial:
    """`level` is what the measure came to."""

    settings: Mapping[str, Setting]
    config: Configuration
    level: Estimate
    tally: Tally

    @property
    def name(self) -> str:
        return spell_settings(self.settings)

    def miss(self, target: float) -> float:
        return abs(self.level.value - target)

    def is_above(self, target: float) -> bool:
        return self.level.value > target

    def fits(self, target: float) -> bool:
        return not self.level.excludes(target)


@frozen
class TrialPlayer:
    """Plays trials on one set of seeds. Their intervals are widened so that so many `comparisons` hold at once."""

    session: Session
    measure: Measure
    seeds: range
    comparisons: int = 1

    def play(self, settings: Mapping[str, Setting], config: Configuration) -> Trial:
        readings = Ratio()
        tally = Tally([config])
        with closing(self.session.play([config], self.seeds)) as batches:
            for rows in batches:
                tally.add(rows)
                for (record,) in rows:
                    reading = self.measure.read(record)
                    if reading is not None:
                        readings.add(reading)
        return Trial(settings, config, self._level(readings), tally)

    def _level(self, readings: Ratio) -> Estimate:
        z = critical(self.comparisons)
        if self.measure.is_rate:
            return wilson(readings.total, readings.games, z=z)
        mean = readings.mean()
        reach = mean.margin * z / critical(1)
        return evolve(mean, low=mean.value - reach, high=mean.value + reach)
