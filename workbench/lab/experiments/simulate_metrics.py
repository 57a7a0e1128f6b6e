"""A simulation's metrics and the length of its games, put into figures and tables."""

from collections.abc import Iterator

from rulebender.dsl.program import BOOL, INT, Enum
from rulebender.workbench.lab.results.tables import Cell, IntervalChart, Table
from rulebender.workbench.lab.statistics.intervals import Estimate
from rulebender.workbench.lab.statistics.metrics import member_words, metric_words
from rulebender.workbench.lab.statistics.tally import Tally


def metric_figures(tally: Tally) -> dict[str, object]:
    return {**_metrics(tally), **_enum_metrics(tally)}


def metric_tables(tally: Tally) -> list[Table]:
    return [_numbers_table(tally), _truths_table(tally), *_enum_tables(tally)]


def _metrics(tally: Tally) -> dict[str, Estimate]:
    estimates = {}
    for name, metric in tally.configs[0].rules.program.metrics.items():
        if metric.result is BOOL:
            estimates[name] = tally.metrics[name].overall.rate()
        elif metric.result is INT:
            estimates[name] = tally.metrics[name].overall.mean()
    return estimates


def _enum_metrics(tally: Tally) -> dict[str, dict[str, Estimate]]:
    """The rate of each member. `none` is left out unless it was seen."""
    rates: dict[str, dict[str, Estimate]] = {}
    for (name, member), ratio in tally.members.items():
        if member != "none" or ratio.total:
            rates.setdefault(name, {})[member] = ratio.rate()
    return rates


def _numbers_table(tally: Tally) -> Table:
    rows: list[list[Cell]] = []
    for label, spread in tally.spreads().items():
        rows.append([label, spread.overall.mean(), spread.histogram.lowest, spread.histogram.highest])
    if _has_stakes(tally) and not tally.has_a_score:
        for seat in range(tally.configs[0].seats):
            rows.append([f"payoff of Player {seat + 1}", tally.payoffs[seat].mean(), None, None])
    return Table("Length and metrics", ("measure", "mean", "least", "most"), rows)


def _truths_table(tally: Tally) -> Table:
    program = tally.configs[0].rules.program
    rows = []
    for name, metric in program.metrics.items():
        if metric.result is BOOL:
            ratio = tally.metrics[name].overall
            rows.append((metric_words(program, name), ratio.total, ratio.rate()))
    return Table("Metrics that are true or false", ("metric", "games", "rate"), rows, IntervalChart("rate"))


def _enum_tables(tally: Tally) -> Iterator[Table]:
    program = tally.configs[0].rules.program
    for name, rates in _enum_metrics(tally).items():
        enum = program.metrics[name].result
        assert isinstance(enum, Enum)
        rows = [(member_words(enum, member), tally.members[name, member].total, rate) for member, rate in rates.items()]
        yield Table(f"Metric: {metric_words(program, name)}", ("value", "games", "rate"), rows, IntervalChart("rate"))


def _has_stakes(tally: Tally) -> bool:
    """Payoffs of 1, 0 and -1 say no more than the win rates do. Larger ones would show in the odd games."""
    return any(max(map(abs, game.record.payoffs)) > 1 for game in tally.odd_games.oddest.values())
