"""Which settings reach a target?

It has two stages. The search (tune_search.py) plays a few games at each of many settings. The best of many noisy trials
tends to look better than it is, so the search only names finalists. Those are played again, at greater length, on seeds
that the search never saw, and every figure in the answer comes from there.

A setting that suits one bot may not suit a better or a worse player. So the finalists are also played by a second bot,
whose figure is shown beside the first and does not affect the verdict.
"""

import math
from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import assert_never

from attrs import frozen

from rulebender.dsl.diagnostics import plural
from rulebender.workbench.extras import require
from rulebender.workbench.lab import defaults
from rulebender.workbench.lab.errors import QuestionError
from rulebender.workbench.lab.experiments.tune_trials import Trial, TrialPlayer
from rulebender.workbench.lab.param_ranges import Ranges, SettledRanges, count_combinations, settle_ranges
from rulebender.workbench.lab.params import is_number
from rulebender.workbench.lab.results.findings import Findings
from rulebender.workbench.lab.results.provenance import Provenance
from rulebender.workbench.lab.results.tables import Cell, IntervalChart, Shown, Table
from rulebender.workbench.lab.runs.configurations import Configuration, GameLike, Players
from rulebender.workbench.lab.runs.runner import Runner
from rulebender.workbench.lab.runs.seeds import MOST_GAMES, seeds_of
from rulebender.workbench.lab.statistics.histograms import Histogram
from rulebender.workbench.lab.statistics.intervals import Estimate, Unit
from rulebender.workbench.lab.statistics.measures import GAME_LENGTH, Measure, measure_named
from rulebender.workbench.lab.statistics.metrics import FIRST_PLAYER
from rulebender.workbench.lab.statistics.outcomes import Outcome

_FINALISTS = 3
_CONFIRMING_GAMES_FOR_EACH_SEARCHED = 4


class _Verdict(StrEnum):
    REACHED = "reached"
    MISSED = "missed"  # settings were found on both sides of the target, and none on it
    OUT_OF_REACH = "out of reach"
    UNCONFIRMED = "unconfirmed"  # the run was interrupted before any finalist was played


@frozen
class _Tuning:
    """`searched` and `finalists` each have the nearest first. `seconded` has the finalists under the second bot."""

    measure: Measure
    target: float
    searched: Sequence[Trial]
    finalists: Sequence[Trial]
    seconded: Sequence[Trial]

    @property
    def goal(self) -> str:
        """The target, as a sentence has it."""
        unit = Unit.RATE if self.measure.is_rate else Unit.NUMBER
        return Estimate(self.target, self.target, self.target, 0, unit).short

    @property
    def verdict(self) -> _Verdict:
        if not self.finalists:
            return _Verdict.UNCONFIRMED
        if any(trial.fits(self.target) for trial in self.finalists):
            return _Verdict.REACHED
        also_ran = self.searched[_FINALISTS:]
        sides = {trial.is_above(self.target) for trial in [*self.finalists, *also_ran]}
        return _Verdict.MISSED if len(sides) > 1 else _Verdict.OUT_OF_REACH

    @property
    def winner(self) -> Trial:
        """The nearest finalist that fits the target, or else the nearest of all."""
        fitting = [trial for trial in self.finalists if trial.fits(self.target)]
        return (fitting or self.finalists)[0]

    def all_trials(self) -> list[Trial]:
        return [*self.searched, *self.finalists, *self.seconded]

    def count(self, outcome: Outcome) -> int:
        return sum(trial.tally.count(outcome) for trial in self.all_trials())


def tune(
    game: GameLike,
    vary: Ranges,
    target: float,
    *,
    trials: int = defaults.TUNE_TRIALS,
    games: int = defaults.TUNE_GAMES,
    confirm: int | None = None,
    players: Players = defaults.TUNE_PLAYERS,
    also: Players | None = None,
    seed: int = defaults.SEED,
    seat: int = defaults.SEAT,
    measure: str | None = None,
    runner: Runner | None = None,
) -> Findings:
    """Searches `vary` for the settings that bring a measure, by default a win rate, nearest to `target`.

    Up to `trials` settings are played `games` times. The best three are then played `confirm` times, by default four
    times as often, by the `players` and by those in `also`: by default random ones, or greedy if the others are random.
    """
    require("lab", "scipy", "optuna")
    from rulebender.workbench.lab.experiments.tune_search import Search

    base = Configuration.of(game, players)
    measured = measure_named(measure, base, seat)
    ranges = _with_numbers_in_order(settle_ranges(base.rules, vary))
    second_players = _second_players(base, also)
    if not ranges or trials < 1:
        raise QuestionError("name at least one param to vary, and allow at least one trial", "vary")
    _check_target(measured, target)
    size = count_combinations(ranges)
    search_seeds = seeds_of(seed, games)
    fresh_seeds = seeds_of(seed, confirm or _CONFIRMING_GAMES_FOR_EACH_SEARCHED * games, skip=MOST_GAMES // 2)

    with (runner or Runner()).session() as session:
        session.plan(min(size, trials) * games + min(size, _FINALISTS) * 2 * len(fresh_seeds))
        searched = Search(base, ranges, target, TrialPlayer(session, measured, search_seeds)).run(trials, seed)
        # Of two that are equally near, the one that changes fewer params is the better.
        searched.sort(key=lambda trial: (trial.miss(target), len(trial.config.settings)))
        confirmer = TrialPlayer(session, measured, fresh_seeds, comparisons=_FINALISTS)
        finalists = _confirm(searched[:_FINALISTS], confirmer, target)
        seconder = TrialPlayer(session, measured, fresh_seeds)
        seconded = [seconder.play(trial.settings, trial.config.with_players(second_players)) for trial in finalists]

    tuning = _Tuning(measured.worded_for(session), target, searched, finalists, seconded)
    return Findings(
        question=f"Which settings of {base.rules.title} bring the {tuning.measure.label} to {tuning.goal}?",
        answer=list(_answer(tuning, size)),
        tables=list(_tables(tuning)),
        facts=_facts(tuning, second_players),
        provenance=Provenance.of(base, seed, session),
        warnings=list(_warnings(tuning)),
        histograms=_histograms(tuning),
    )


def _with_numbers_in_order(ranges: SettledRanges) -> SettledRanges:
    """The search takes neighbours in a range of numbers to be alike."""
    return {name: sorted(values) if all(map(is_number, values)) else values for name, values in ranges.items()}


def _second_players(base: Configuration, also: Players | None) -> tuple[str, ...]:
    if not also:
        also = "greedy" if set(base.players) == {"random"} else "random"
    return Configuration.of(base.rules, also).players


def _check_target(measure: Measure, target: float) -> None:
    if measure.is_rate and not 0 <= target <= 1:
        raise QuestionError(f"the {measure.label} cannot be {target * 100:g}", "target")
    if not math.isfinite(target):
        raise QuestionError(f"the {measure.label} cannot be {target:g}", "target")


def _confirm(candidates: Sequence[Trial], player: TrialPlayer, target: float) -> list[Trial]:
    replayed = [player.play(trial.settings, trial.config) for trial in candidates]
    measured = [trial for trial in replayed if trial.level.games]
    return sorted(measured, key=lambda trial: trial.miss(target))


# ---------------------------------------------------------------- the findings


def _facts(tuning: _Tuning, second_players: Sequence[str]) -> dict[str, object]:
    best = [
        {"params": trial.settings, "value": trial.level, "also": second.level, "endings": trial.tally.ending_counts}
        for trial, second in zip(tuning.finalists, tuning.seconded, strict=True)
    ]
    return {
        "target": tuning.target,
        "measure": tuning.measure.name,
        "verdict": tuning.verdict.value,
        "also": second_players,
        "best": best,
        "trials": [{"params": trial.settings, "value": trial.level} for trial in tuning.searched],
        "unfinished": tuning.count(Outcome.UNFINISHED),
        "errors": tuning.count(Outcome.FAILED),
    }


def _answer(tuning: _Tuning, size: int) -> Iterator[str]:
    verdict = tuning.verdict
    if verdict is _Verdict.UNCONFIRMED:
        yield "No setting was confirmed on fresh seeds, so there is no answer yet."
        return
    winner = tuning.winner
    goal = tuning.goal
    result = f"the {tuning.measure.label} is {winner.level} in {plural(winner.level.games, 'fresh game')}"
    nearest = f"The nearest is {winner.name}: {result}."
    match verdict:
        case _Verdict.REACHED:
            yield f"With {winner.name}, {result}, which fits the target of {goal}."
        case _Verdict.MISSED:
            yield f"No setting tried reaches {goal}, though some lie on each side. {nearest}"
        case _Verdict.OUT_OF_REACH:
            side = "above" if winner.is_above(tuning.target) else "below"
            yield f"{goal} is out of reach: every setting tried is {side} it. {nearest}"
        case _:
            assert_never(verdict)
    yield f"The search tried {len(tuning.searched):,} of {plural(size, 'setting')}, with {_players(winner)} playing."


def _warnings(tuning: _Tuning) -> Iterator[str]:
    unfinished = tuning.count(Outcome.UNFINISHED)
    failed = tuning.count(Outcome.FAILED)
    if unfinished or failed:
        yield f"In all, {unfinished:,} games were unfinished and {failed:,} failed."
    for trial in tuning.all_trials():
        first_failure = next(iter(trial.tally.odd_games.failures.values()), None)
        if first_failure:
            yield str(first_failure.error)
            return


def _histograms(tuning: _Tuning) -> dict[str, Histogram]:
    """The nearest setting's endings, laid out by the first metric, or else by the game's length."""
    if not tuning.finalists:
        return {}
    nearest = tuning.finalists[0]
    name = next(iter(_metric_names(nearest)), GAME_LENGTH)
    histogram = nearest.tally.histograms().get(name)
    return {name: histogram} if histogram else {}


def _tables(tuning: _Tuning) -> Iterator[Table]:
    if tuning.finalists:
        yield _finalists_table(tuning)
        yield _endings_table(tuning.finalists)
        yield _metrics_table(tuning.finalists[0])
    yield _search_table(tuning)


def _finalists_table(tuning: _Tuning) -> Table:
    columns = ("setting", "games", "confirmed", f"with {_players(tuning.seconded[0])}")
    rows = [
        (trial.name, trial.level.games, trial.level, second.level)
        for trial, second in zip(tuning.finalists, tuning.seconded, strict=True)
    ]
    note = f"Played by {_players(tuning.finalists[0])} on fresh seeds; those intervals hold for all three at once."
    return Table("The nearest settings", columns, rows, IntervalChart("confirmed", tuning.target), note)


def _endings_table(finalists: Sequence[Trial]) -> Table:
    endings = _endings_seen(finalists)
    rows: list[list[Cell]] = []
    for trial in finalists:
        rates = [trial.tally.endings[ending].rate() for ending in endings]
        rows.append([trial.name, *rates])
    return Table("How their games end", ("setting", *endings), rows)


def _metrics_table(nearest: Trial) -> Table:
    endings = _endings_seen([nearest])
    rows: list[list[Cell]] = []
    for name in _metric_names(nearest):
        means = [nearest.tally.metrics[name].by_ending[ending].mean() for ending in endings]
        rows.append([name, *means])
    return Table("Mean metrics of the nearest, by ending", ("metric", *endings), rows)


def _search_table(tuning: _Tuning) -> Table:
    highest_first = sorted(tuning.searched, key=lambda trial: -trial.level.value)
    rows = [(trial.name, trial.level.games, trial.level) for trial in highest_first]
    note = "These figures chose the candidates, so the best of them are flattered by luck."
    chart = IntervalChart("rough", tuning.target)
    return Table("The search", ("setting", "games", "rough"), rows, chart, note, Shown.IN_REPORT)


def _endings_seen(trials: Sequence[Trial]) -> list[str]:
    """In the order in which the script declares them."""
    seen: set[str] = set()
    for trial in trials:
        seen.update(trial.tally.ending_counts)
    return [ending for ending in trials[0].config.endings if ending in seen]


def _metric_names(trial: Trial) -> list[str]:
    return [name for name in trial.tally.metrics if name != FIRST_PLAYER]


def _players(trial: Trial) -> str:
    return ",".join(trial.config.players)
