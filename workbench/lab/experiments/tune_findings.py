"""How the trials of `tune` came out, put into a verdict, sentences and tables."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import assert_never

from attrs import frozen

from rulebender.dsl.diagnostics import plural
from rulebender.dsl.program import BOOL
from rulebender.workbench.lab.experiments.tune_trials import Goal, Trial
from rulebender.workbench.lab.params import holds_now
from rulebender.workbench.lab.results.findings import Findings
from rulebender.workbench.lab.results.provenance import Provenance
from rulebender.workbench.lab.results.tables import Cell, IntervalChart, Shown, Table
from rulebender.workbench.lab.runs.configurations import Configuration
from rulebender.workbench.lab.statistics.histograms import Histogram
from rulebender.workbench.lab.statistics.intervals import Ratio
from rulebender.workbench.lab.statistics.measures import GAME_LENGTH, Measure
from rulebender.workbench.lab.statistics.metrics import FIRST_PLAYER, ending_words, metric_words
from rulebender.workbench.lab.statistics.outcomes import Outcome


class _Verdict(StrEnum):
    REACHED = "reached"
    UNDECIDED = "undecided"  # the games were too few to tell whether some setting is near enough
    MISSED = "missed"  # settings were found on both sides of the target, and none on it
    OUT_OF_REACH = "out of reach"
    UNCONFIRMED = "unconfirmed"  # the run was interrupted before any finalist was played


@frozen
class Tuning:
    """`searched` and `finalists` each have the nearest first. `seconded` has the finalists under the second bot."""

    base: Configuration
    measure: Measure
    goal: Goal
    searched: Sequence[Trial]
    finalists: Sequence[Trial]
    seconded: Sequence[Trial]

    @property
    def spelt_target(self) -> str:
        return f"{self.goal.target * 100:g}%" if self.measure.is_rate else f"{self.goal.target:g}"

    @property
    def spelt_goal(self) -> str:
        """Such as "within 2.5 points of 40%"."""
        tolerance = f"{self.goal.tolerance:g}"
        if self.measure.is_rate:
            points = f"{self.goal.tolerance * 100:g}"
            tolerance = "1 point" if points == "1" else f"{points} points"
        return f"within {tolerance} of {self.spelt_target}"

    @property
    def verdict(self) -> _Verdict:
        if not self.finalists:
            return _Verdict.UNCONFIRMED
        if self.winner.fits(self.goal):
            return _Verdict.REACHED
        if not self.winner.misses(self.goal):
            return _Verdict.UNDECIDED
        confirmed = [trial.config for trial in self.finalists]
        also_ran = [trial for trial in self.searched if trial.config not in confirmed]
        sides = {trial.is_above(self.goal.target) for trial in [*self.finalists, *also_ran]}
        return _Verdict.MISSED if len(sides) > 1 else _Verdict.OUT_OF_REACH

    @property
    def winner(self) -> Trial:
        """The nearest finalist that fits the goal, or else that may do so, or else the nearest of all."""
        return min(self.finalists, key=lambda trial: (not trial.fits(self.goal), trial.misses(self.goal)))

    @property
    def second_opinion(self) -> Trial | None:
        """The winner under the second bot, if that clearly misses the goal and clearly differs from the first."""
        if not self.finalists:
            return None
        first = self.winner.level
        second = next(trial for trial in self.seconded if trial.settings == self.winner.settings)
        differs = second.level.high < first.low or second.level.low > first.high
        return second if differs and second.misses(self.goal) else None

    def all_trials(self) -> list[Trial]:
        return [*self.searched, *self.finalists, *self.seconded]

    def count(self, outcome: Outcome) -> int:
        return sum(trial.tally.count(outcome) for trial in self.all_trials())


def findings_of(tuning: Tuning, size: int, second_players: Sequence[str], provenance: Provenance) -> Findings:
    """`size` is the number of settings that could have been tried."""
    return Findings(
        question=f"Which settings of {provenance.title} bring the {tuning.measure.label} to {tuning.spelt_target}?",
        answer=list(_answer(tuning, size)),
        tables=list(_tables(tuning)),
        facts=_facts(tuning, second_players),
        provenance=provenance,
        warnings=list(_warnings(tuning)),
        histograms=_histograms(tuning),
    )


def _facts(tuning: Tuning, second_players: Sequence[str]) -> dict[str, object]:
    best = [
        {"params": trial.settings, "value": trial.level, "also": second.level, "endings": trial.tally.ending_counts}
        for trial, second in zip(tuning.finalists, tuning.seconded, strict=True)
    ]
    return {
        "target": tuning.goal.target,
        "tolerance": tuning.goal.tolerance,
        "depends_on_skill": tuning.second_opinion is not None,
        "measure": tuning.measure.name,
        "verdict": tuning.verdict.value,
        "also": second_players,
        "best": best,
        "trials": [{"params": trial.settings, "value": trial.level} for trial in tuning.searched],
        "unfinished": tuning.count(Outcome.UNFINISHED),
        "errors": tuning.count(Outcome.FAILED),
    }


def _answer(tuning: Tuning, size: int) -> Iterator[str]:
    verdict = tuning.verdict
    if verdict is _Verdict.UNCONFIRMED:
        yield "No setting was confirmed on fresh seeds, so there is no answer yet."
        return
    winner = tuning.winner
    goal = tuning.spelt_goal
    result = f"the {tuning.measure.label} is {winner.level} in {plural(winner.level.games, 'fresh game')}"
    nearest = f"The nearest is {winner.name}: {result}."
    match verdict:
        case _Verdict.REACHED:
            yield f"With {winner.name}, {result}, which is {goal}."
        case _Verdict.UNDECIDED:
            yield f"Not reached: no setting is shown to be {goal}. {nearest}"
            yield "It may be near enough. To tell, play more games with --confirm, or allow more with --tolerance."
        case _Verdict.MISSED:
            yield f"Not reached: no setting tried is {goal}, though some lie on each side. {nearest}"
        case _Verdict.OUT_OF_REACH:
            side = "above" if winner.is_above(tuning.goal.target) else "below"
            yield f"{tuning.spelt_target} is out of reach: every setting tried is {side} it, and none is {goal}."
            yield nearest
        case _:
            assert_never(verdict)
    second = tuning.second_opinion
    if second:
        yield f"Take care: that depends on who plays. With {_players(second)} playing, it is {second.level}."
    yield f"The search tried {len(tuning.searched):,} of {plural(size, 'setting')}, with {_players(winner)} playing."


def _warnings(tuning: Tuning) -> Iterator[str]:
    unfinished = tuning.count(Outcome.UNFINISHED)
    failed = tuning.count(Outcome.FAILED)
    if unfinished or failed:
        yield f"In all, {unfinished:,} games were unfinished and {failed:,} failed."
    for trial in tuning.all_trials():
        first_failure = next(iter(trial.tally.odd_games.failures.values()), None)
        if first_failure:
            yield str(first_failure.error)
            return


def _histograms(tuning: Tuning) -> dict[str, Histogram]:
    """The nearest setting's endings, laid out by the first metric, or else by the game's length."""
    if not tuning.finalists:
        return {}
    histograms = tuning.winner.tally.histograms()
    labels = sorted(histograms, key=lambda label: label == GAME_LENGTH)
    return {label: histograms[label] for label in labels[:1]}


def _tables(tuning: Tuning) -> Iterator[Table]:
    if tuning.finalists:
        yield _finalists_table(tuning)
        yield _endings_table(tuning.finalists)
        yield _metrics_table(tuning.winner)
    yield _search_table(tuning)


def _finalists_table(tuning: Tuning) -> Table:
    columns = ("setting", "games", "confirmed", f"with {_players(tuning.seconded[0])}")
    rows = [
        (trial.name, trial.level.games, trial.level, second.level)
        for trial, second in zip(tuning.finalists, tuning.seconded, strict=True)
    ]
    note = f"Played by {_players(tuning.finalists[0])} on fresh seeds; those intervals all hold at once."
    chart = IntervalChart("confirmed", tuning.goal.target, mark_name="the target")
    return Table("The nearest settings", columns, rows, chart, note, current=_current(tuning.finalists, tuning))


def _endings_table(finalists: Sequence[Trial]) -> Table:
    endings = _endings_seen(finalists)
    rows: list[list[Cell]] = []
    for trial in finalists:
        rates = [trial.tally.endings[ending].rate() for ending in endings]
        rows.append([trial.name, *rates])
    return Table("How their games end", ("setting", *_in_words(finalists[0], endings)), rows)


def _metrics_table(nearest: Trial) -> Table:
    endings = _endings_seen([nearest])
    rows: list[list[Cell]] = []
    program = nearest.config.rules.program
    for name, spread in nearest.tally.metrics.items():
        if name != FIRST_PLAYER:
            estimate = Ratio.rate if program.metrics[name].result is BOOL else Ratio.mean
            rows.append([metric_words(program, name), *(estimate(spread.by_ending[ending]) for ending in endings)])
    return Table("Mean metrics of the nearest, by ending", ("metric", *_in_words(nearest, endings)), rows)


def _search_table(tuning: Tuning) -> Table:
    highest_first = sorted(tuning.searched, key=lambda trial: -trial.level.value)
    rows = [(trial.name, trial.level.games, trial.level) for trial in highest_first]
    note = "These figures chose the candidates, so the best of them tend to look better than they are."
    chart = IntervalChart("rough", tuning.goal.target, mark_name="the target")
    return Table(
        "The search", ("setting", "games", "rough"), rows, chart, note, Shown.IN_REPORT, _current(highest_first, tuning)
    )


def _endings_seen(trials: Sequence[Trial]) -> list[str]:
    """In the order in which the script declares them."""
    seen: set[str] = set()
    for trial in trials:
        seen.update(trial.tally.ending_counts)
    return [ending for ending in trials[0].config.endings if ending in seen]


def _in_words(trial: Trial, endings: Sequence[str]) -> list[str]:
    return [ending_words(trial.config.rules.program, ending) for ending in endings]


def _current(trials: Sequence[Trial], tuning: Tuning) -> int | None:
    return next((index for index, trial in enumerate(trials) if holds_now(tuning.base.rules, trial.settings)), None)


def _players(trial: Trial) -> str:
    players = trial.config.players
    return players[0] if len(set(players)) == 1 else ",".join(players)
