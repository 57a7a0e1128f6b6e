"""The search of `tune`: which settings to try, when there are too many to try them all.

Optuna's TPE sampler picks the points, since it copes with noise, and with params that are not numbers. It is helped in
two ways:

- It starts at the middle and at both ends of the ranges. A target that is out of reach is usually nearest at an end.
- It is told only the size of each miss, so it cannot know that the target lies between two trials. On every other turn,
  it is given the point halfway between the closest two that lie on either side, as in a bisection.

Every trial plays the same seeds, so that luck moves them together and their order means more. The sampler is seeded
too, so the whole search follows from the experiment's seed, and can be resumed by running it again.
"""

import itertools
from collections.abc import Sequence

import optuna

from rulebender.dsl.diagnostics import RulesError
from rulebender.interpreter.rules import Setting
from rulebender.workbench.lab.errors import QuestionError
from rulebender.workbench.lab.experiments.tune_trials import Trial, TrialPlayer
from rulebender.workbench.lab.param_ranges import SettledRanges, count_combinations
from rulebender.workbench.lab.params import is_number
from rulebender.workbench.lab.runs.configurations import Configuration

# A setting, as the index of its value in each param's range.
_Point = tuple[int, ...]

_TURNS_FOR_A_TRIAL = 6  # a turn is wasted if its point was tried before, or is illegal
_MOST_RECENT = 30  # of the trials on each side of the target, among which a pair is sought
_STARTING_SHARES = (0.5, 0, 1)  # of the way along every range


class Search:
    def __init__(self, base: Configuration, ranges: SettledRanges, target: float, player: TrialPlayer) -> None:
        self._base = base
        self._ranges = ranges
        self._target = target
        self._player = player
        self._visited: set[_Point] = set()
        self._trials: dict[_Point, Trial] = {}  # of the points that could be played

    def run(self, most_trials: int, seed: int) -> list[Trial]:
        """The trials, in the order of play. Settings that are illegal or unsound are left out."""
        if count_combinations(self._ranges) <= most_trials:
            self._try_every_point()
        else:
            self._sample(most_trials, seed)
        if not self._trials and not self._player.session.interrupted:
            raise QuestionError("every setting tried is illegal, is known to break the game, or fails", "vary")
        return list(self._trials.values())

    def _try_every_point(self) -> None:
        indexes = [range(len(values)) for values in self._ranges.values()]
        for point in itertools.product(*indexes):
            self._visit(point)

    def _sample(self, most_trials: int, seed: int) -> None:
        study = self._new_study(seed)
        for turn in range(_TURNS_FOR_A_TRIAL * most_trials):
            if self._player.session.interrupted or len(self._trials) >= most_trials:
                break
            if turn % 2 == 1:
                self._suggest_a_midpoint(study)
            asked = study.ask()
            point = tuple(_pick_index(asked, name, values) for name, values in self._ranges.items())
            self._visit(point)
            if point in self._trials:
                study.tell(asked, self._trials[point].miss(self._target))
            else:
                study.tell(asked, state=optuna.trial.TrialState.PRUNED)

    def _new_study(self, seed: int) -> optuna.Study:
        optuna.logging.set_verbosity(optuna.logging.WARNING)
        study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=seed % 2**32))
        for share in _STARTING_SHARES:
            study.enqueue_trial({name: int(share * (len(values) - 1)) for name, values in self._ranges.items()})
        return study

    # ------------------------------------------------------------ trying a point

    def _visit(self, point: _Point) -> None:
        if point in self._visited:
            return
        self._visited.add(point)
        settings = {name: self._ranges[name][index] for name, index in zip(self._ranges, point, strict=True)}
        try:
            config = self._base.with_params(settings)
        except RulesError:
            return
        is_newly_unsound = not set(config.rules.unsound) <= set(self._base.rules.unsound)
        if is_newly_unsound or self._player.measure.seat >= config.seats:
            return
        trial = self._player.play(settings, config)
        if trial.level.games:
            self._trials[point] = trial

    # ------------------------------------------------------------ closing in

    def _suggest_a_midpoint(self, study: optuna.Study) -> None:
        below = [point for point, trial in self._trials.items() if not trial.is_above(self._target)]
        above = [point for point, trial in self._trials.items() if trial.is_above(self._target)]
        pairs = itertools.product(below[-_MOST_RECENT:], above[-_MOST_RECENT:])
        for low, high in sorted(pairs, key=lambda pair: self._distance(*pair)):
            midpoint = self._midpoint(low, high)
            if midpoint not in self._visited:
                study.enqueue_trial(dict(zip(self._ranges, midpoint, strict=True)))
                return

    def _distance(self, one: _Point, other: _Point) -> float:
        """Each range counts for the same, however many values it has."""
        axes = zip(self._ranges.values(), one, other, strict=True)
        return sum(abs(start - end) / len(values) for values, start, end in axes)

    def _midpoint(self, one: _Point, other: _Point) -> _Point:
        """Nothing lies between two values that are not numbers, so there the first point's is kept."""
        indexes = []
        for values, start, end in zip(self._ranges.values(), one, other, strict=True):
            indexes.append((start + end) // 2 if is_number(values[0]) else start)
        return tuple(indexes)


def _pick_index(asked: optuna.Trial, name: str, values: Sequence[Setting]) -> int:
    if all(map(is_number, values)):
        return asked.suggest_int(name, 0, len(values) - 1)
    return asked.suggest_categorical(name, list(range(len(values))))
