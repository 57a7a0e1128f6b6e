"""Exact odds, as fractions. interpreter/odds.py works them out, and this puts them in words and tables."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction

from rulebender.dsl.program import BOOL, Program
from rulebender.interpreter.odds import GaveUp, Odds, odds_of
from rulebender.interpreter.records import Record
from rulebender.interpreter.rules import Rules
from rulebender.interpreter.search import AtRandom
from rulebender.interpreter.strategies import Scripted
from rulebender.workbench.bots.players import Bot, player_named
from rulebender.workbench.lab.errors import QuestionError
from rulebender.workbench.lab.results.findings import Findings
from rulebender.workbench.lab.results.provenance import Provenance
from rulebender.workbench.lab.results.tables import Table
from rulebender.workbench.lab.runs.configurations import Configuration, GameLike, Players
from rulebender.workbench.lab.statistics.measures import GAME_LENGTH
from rulebender.workbench.lab.statistics.outcomes import Outcome, verdict_of

_MOST_STEPS = 500_000
_OUTCOMES_WITHOUT_A_WINNER = {
    Outcome.DRAWN: "draws",
    Outcome.LOST_BY_ALL: "everybody loses",
    Outcome.UNFINISHED: "unfinished",
}

Spread = Mapping[int | str, Fraction]  # the chance of each value of a metric


class _Chances:
    """The chance of each thing that can be said of a game's end, and the means of its payoffs and its length."""

    def __init__(self, odds: Odds, seats: int) -> None:
        self.wins = [Fraction(0)] * seats
        self.payoffs = [Fraction(0)] * seats
        self.length = odds.length
        self.metrics = odds.metrics
        self.outcomes: dict[Outcome, Fraction] = defaultdict(Fraction)
        endings: dict[str, Fraction] = defaultdict(Fraction)
        for result, chance in odds.results.items():
            verdict = verdict_of(Record(0, result.ending, 0, result.payoffs, finished=result.finished))
            self.outcomes[verdict.outcome] += chance
            for seat in verdict.winners:
                self.wins[seat] += chance
            for seat, payoff in enumerate(result.payoffs):
                self.payoffs[seat] += chance * payoff
            endings[result.ending] += chance
        self.endings = dict(sorted(endings.items()))

    def varying_metrics(self) -> dict[str, Spread]:
        return {name: spread for name, spread in self.metrics.items() if len(spread) > 1}


def exact(game: GameLike, *, players: Players = "random", limit: int = _MOST_STEPS) -> Findings:
    """The chance of each winner, ending and value of a metric, as fractions. The players are `random` or strategies.

    It gives up, with an error, on a game that takes more than `limit` steps to work out.
    """
    config = Configuration.of(game, players)
    rules = config.rules
    seated = [_player_named(name, rules) for name in config.players]
    try:
        chances = _Chances(odds_of(rules, seated, limit), rules.seats)
    except GaveUp as gave_up:
        raise QuestionError(f"{gave_up.message}. See docs/exact-odds.md, or leave out --exact", "exact") from None
    return Findings(
        question=f"What are the exact chances in {rules.title}?",
        answer=[_answer(chances, config.players, rules.program)],
        tables=[_chances_table(chances), _means_table(chances)],
        facts={
            "wins": chances.wins,
            **{outcome.value: chances.outcomes[outcome] for outcome in _OUTCOMES_WITHOUT_A_WINNER},
            "endings": chances.endings,
            "payoffs": chances.payoffs,
            "length": chances.length,
            "metrics": chances.metrics,
        },
        provenance=Provenance.of_rules(config),
    )


def _player_named(name: str, rules: Rules) -> Scripted | AtRandom:
    player = player_named(name, rules=rules)
    if isinstance(player, Bot) and isinstance(player.strategy, Scripted | AtRandom):
        return player.strategy
    raise QuestionError(f"`{name}` has no exact odds: seat `random`, or a strategy of the script's", "players")


# ---------------------------------------------------------------- the findings


def _answer(chances: _Chances, players: Sequence[str], program: Program) -> str:
    clauses = []
    if any(chances.wins):
        for seat, chance in enumerate(chances.wins):
            clauses.append(f"Player {seat + 1} wins {chance} ({float(chance):.1%})")
    for name, values in chances.varying_metrics().items():
        if program.metrics[name].result is BOOL:
            clauses.append(f"{name} has the chance {values[1]} ({float(values[1]) * 100:.4g}%)")
        elif (mean := _mean(values)) is not None:
            clauses.append(f"the mean {name} is {mean} ({float(mean):.3f})")
        else:
            likeliest = max(values, key=values.__getitem__)
            clauses.append(f"the likeliest {name} is {likeliest} ({float(values[likeliest]):.1%})")
    who = "random players" if set(players) == {"random"} else " and ".join(players)
    return f"Exactly, with {who}: {', '.join(clauses) or 'nobody wins'}."


def _chances_table(chances: _Chances) -> Table:
    events = {f"Player {seat + 1} wins": chance for seat, chance in enumerate(chances.wins)}
    for outcome, label in _OUTCOMES_WITHOUT_A_WINNER.items():
        if chances.outcomes[outcome]:
            events[label] = chances.outcomes[outcome]
    for name, chance in chances.endings.items():
        events[f"ending {name}"] = chance
    for name, values in chances.varying_metrics().items():
        for value, chance in values.items():
            events[f"{name} = {value}"] = chance
    return Table("Chances", ("event", "chance", "about"), _rows(events))


def _means_table(chances: _Chances) -> Table:
    means = {f"payoff of Player {seat + 1}": payoff for seat, payoff in enumerate(chances.payoffs)}
    means[GAME_LENGTH] = chances.length
    for name, values in chances.metrics.items():
        if (mean := _mean(values)) is not None:
            means[name] = mean
    return Table("Means", ("measure", "mean", "about"), _rows(means))


def _mean(spread: Spread) -> Fraction | None:
    """The members of an enum have none."""
    if any(isinstance(value, str) for value in spread):
        return None
    return sum((int(value) * chance for value, chance in spread.items()), Fraction(0))


def _rows(fractions: Mapping[str, Fraction]) -> list[tuple[str, Fraction, str]]:
    return [(name, fraction, f"{float(fraction):.6f}") for name, fraction in fractions.items()]
