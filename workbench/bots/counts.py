"""Games between named players, counted by how they came out. It is `play_games` without a record for each game."""

from collections.abc import Sequence

from attrs import frozen

from rulebender.interpreter.batches import chosen_engine
from rulebender.interpreter.rules import Rules
from rulebender.interpreter.summaries import (
    ERROR,
    FAILED,
    Count,
    Series,
    Summary,
    count_summaries,
    list_summaries,
    summary_of,
)
from rulebender.workbench.bots.runs import record_by_stepping, strategies_of


@frozen
class Fixture:
    """Some seeds, and who plays them."""

    rules: Rules
    players: Sequence[str]
    seeds: range


def count_games(
    fixtures: Sequence[Fixture], groups: Sequence[Sequence[int]], *, engine: str, check: bool, one_by_one: bool = False
) -> list[list[Count]]:
    """For each group of fixtures, the ways in which their seeds came out together, in the order of first sight.

    With `one_by_one`, each seed is a way of its own. A game that failed is played again to learn why, unless it ran
    `OUT_OF_STEPS`, which is slow to do again.
    """
    engine = chosen_engine(engine)
    series = [Series(each.rules, strategies_of(each.rules, each.players), each.seeds) for each in fixtures]
    if one_by_one or not all(map(_is_left_to_the_engine, series)):
        columns = [_listed(fixture, own, engine, check) for fixture, own in zip(fixtures, series, strict=True)]
        counted = [_each_once([columns[column] for column in group]) for group in groups]
    else:
        counted = count_summaries(series, groups, engine=engine, check=check)

    failures = _Failures(fixtures, engine, check)
    for group, counts in zip(groups, counted, strict=True):
        failures.explain(group, counts)
    return counted


def _is_left_to_the_engine(series: Series) -> bool:
    return len(series.strategies) == series.rules.seats


def _listed(fixture: Fixture, series: Series, engine: str, check: bool) -> list[Summary]:
    if _is_left_to_the_engine(series):
        return list_summaries(series, engine=engine, check=check)
    return [_stepped(fixture, seed, engine, check) for seed in fixture.seeds]


def _stepped(fixture: Fixture, seed: int, engine: str, check: bool) -> Summary:
    return summary_of(record_by_stepping(fixture.rules, fixture.players, seed, check, engine))


def _each_once(columns: Sequence[Sequence[Summary]]) -> list[Count]:
    return [(index, 1, summaries) for index, summaries in enumerate(zip(*columns, strict=True))]


class _Failures:
    """Plays each failed game again only once, though it may be in several groups."""

    def __init__(self, fixtures: Sequence[Fixture], engine: str, check: bool) -> None:
        self._fixtures = fixtures
        self._engine = engine
        self._check = check
        self._explained: dict[tuple[int, int], Summary] = {}

    def explain(self, group: Sequence[int], counts: list[Count]) -> None:
        for place, column in enumerate(group):
            for at, (index, times, summaries) in enumerate(counts):
                if summaries[place][ERROR] == FAILED:
                    explained = (*summaries[:place], self._summary(column, index), *summaries[place + 1 :])
                    counts[at] = (index, times, explained)

    def _summary(self, column: int, index: int) -> Summary:
        if (column, index) not in self._explained:
            fixture = self._fixtures[column]
            self._explained[column, index] = _stepped(fixture, fixture.seeds[index], self._engine, self._check)
        return self._explained[column, index]
