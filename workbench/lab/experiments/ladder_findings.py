"""The matches of a ladder, put into a ranking, sentences and tables."""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence

from attrs import evolve

from rulebender.dsl.diagnostics import plural
from rulebender.workbench.lab.results.tables import GridChart, IntervalChart, Shown, Table
from rulebender.workbench.lab.statistics.intervals import Estimate, Unit
from rulebender.workbench.lab.statistics.matches import EVEN, Match
from rulebender.workbench.lab.statistics.scoring import is_played_for_a_score


class Ranking:
    """`levels` has each player's figure, the best first, and `results` has each pairing from both sides."""

    def __init__(self, matches: Sequence[Match]) -> None:
        self.matches = matches
        self.is_together = any(match.is_together for match in matches)
        self.has_stakes = any(match.has_stakes for match in matches)
        self.even = 0 if self.has_stakes else EVEN
        self.results: dict[tuple[str, str], Estimate] = {}
        levels: dict[str, Estimate] = {}
        for match in matches:
            result = match.lead() if self.has_stakes else match.share()
            self.results[match.challenger, match.defender] = result
            self.results[match.defender, match.challenger] = _mirrored(result, self.even)
            if self.is_together:
                levels |= {match.defender: match.level(match.theirs), match.challenger: match.level(match.own)}
        levels = levels or _mean_results(self.results)
        self.levels = dict(sorted(levels.items(), key=lambda item: -item[1].value))

    def between(self, one: str, other: str) -> Match | None:
        return next((match for match in self.matches if {match.challenger, match.defender} == {one, other}), None)

    def beats(self, one: str, other: str, comparisons: int = 1) -> bool:
        match = self.between(one, other)
        if not match:
            return False
        return match.is_won(comparisons) if match.challenger == one else match.is_lost(comparisons)

    def games(self) -> int:
        return sum(match.games for match in self.matches) // self._times_counted()

    def mishaps(self) -> tuple[int, int]:
        """The games that failed, and those that were unfinished."""
        errors = sum(match.errors for match in self.matches)
        unfinished = sum(match.unfinished for match in self.matches)
        return errors // self._times_counted(), unfinished // self._times_counted()

    def _times_counted(self) -> int:
        return len(self.levels) - 1 if self.is_together else 1

    def tables(self) -> Iterator[Table]:
        if self.is_together:
            column = "mean score" if is_played_for_a_score(self.matches[0].base.rules) else "win rate"
            chart = IntervalChart(column)
            note = "Each player fills every seat, and all play the same seeds."
        else:
            column = "lead in payoff" if self.has_stakes else "score"
            chart = IntervalChart(column, self.even, mark_name="an even result")
            note = "Each figure is the mean of a player's results against each of the others."
        if not self.is_together and not self.has_stakes:
            note += " A score is how often it finishes ahead of a rival, with a tie as a half."
        rows = [(name, level.games, level, self._beaten_by(name)) for name, level in self.levels.items()]
        yield Table("The ladder", ("player", "games", column, "clearly beats"), rows, chart, note)

        if not self.is_together:
            pairs = [pair for pair in itertools.permutations(self.levels, 2) if pair in self.results]
            cells = [(*pair, self.results[pair]) for pair in pairs]
            grid = GridChart(column, self.even, "an even result")
            yield Table("Head to head", ("player", "against", column), cells, grid, shown=Shown.IN_REPORT)

    def _beaten_by(self, name: str) -> str:
        return ", ".join(other for other in self.levels if self.beats(name, other, len(self.matches)))


def _mirrored(result: Estimate, even: float) -> Estimate:
    return evolve(result, value=2 * even - result.value, low=2 * even - result.high, high=2 * even - result.low)


def _mean_results(results: Mapping[tuple[str, str], Estimate]) -> dict[str, Estimate]:
    """The reaches of independent intervals add as squares, on each side."""
    means = {}
    for name in dict.fromkeys(player for player, _ in results):
        own = [result for (player, _), result in results.items() if player == name]
        mean = sum(result.value for result in own) / len(own)
        down = math.hypot(*(result.value - result.low for result in own)) / len(own)
        up = math.hypot(*(result.high - result.value for result in own)) / len(own)
        means[name] = Estimate(mean, mean - down, mean + up, sum(result.games for result in own), own[0].unit)
    return means


def answer_of(ranking: Ranking, searches: Sequence[str]) -> Iterator[str]:
    """`searches` are the players that differ only in their budget, the deepest last."""
    best, second, *_ = order = list(ranking.levels)
    lowest = "random" if "random" in order[1:] else order[-1]
    pairings = len(ranking.matches)
    evidence = _evidence(ranking, best, lowest)
    if ranking.beats(best, lowest, pairings):
        yield f"Skill matters: {evidence}."
    else:
        yield f"Could not tell that skill matters, as `{best}` does not clearly beat `{lowest}`: {evidence}."
    if ranking.beats(best, second, pairings):
        yield f"`{best}` is the strongest of the {plural(len(order), 'player')}, and clearly beats `{second}`."
    else:
        yield f"`{best}` did best of the {plural(len(order), 'player')}, but does not clearly beat `{second}`."
    if len(searches) > 1 and ranking.beats(searches[-1], searches[-2], pairings):
        yield f"`{searches[-1]}` clearly beats `{searches[-2]}`, so a deeper search may do better still."


def _evidence(ranking: Ranking, one: str, other: str) -> str:
    if ranking.is_together:
        levels = ranking.levels
        what = "win rate" if levels[one].unit is Unit.RATE else "mean score"
        return f"the {what} is {levels[one]} with `{one}`, and {levels[other]} with `{other}`"
    result = ranking.results.get((one, other))
    if not result:
        return "they have not met yet"
    games = plural(result.games, "game")
    if ranking.has_stakes:
        return f"in {games}, `{one}` leads `{other}` by a payoff of {result}"
    return f"in {games}, `{one}` scores {result} against `{other}`, where 50% is even"
