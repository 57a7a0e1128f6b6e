"""Exact answers for small games, by following every way that chance and random players can go.

The game is started with chance as a decision like any other, whose options are equally likely. It is then walked one
decision at a time, with the chance of reaching each position as a fraction. Ways that lead to the very same position
are merged, so the work grows with the number of positions, and not with the far larger number of paths.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from fractions import Fraction
from typing import NamedTuple

from rulebender.dsl.diagnostics import plural
from rulebender.interpreter.game import Game
from rulebender.interpreter.inspection import fingerprint, memory_words
from rulebender.interpreter.records import Record, record_of
from rulebender.interpreter.rules import Rules
from rulebender.workbench.lab.errors import QuestionError
from rulebender.workbench.lab.results.findings import Findings
from rulebender.workbench.lab.results.provenance import Provenance
from rulebender.workbench.lab.results.tables import Table
from rulebender.workbench.lab.runs.configurations import Configuration, GameLike
from rulebender.workbench.lab.statistics.measures import GAME_LENGTH
from rulebender.workbench.lab.statistics.outcomes import Outcome, verdict_of

_MOST_WORDS_OF_MEMORY = 20_000_000  # in the positions that are waiting to be walked
_OUTCOMES_WITHOUT_A_WINNER = {
    Outcome.DRAWN: "draws",
    Outcome.LOST_BY_ALL: "everybody loses",
    Outcome.UNFINISHED: "unfinished",
}


class _Reached(NamedTuple):
    game: Game
    chance: Fraction


class _Chances:
    """The chance of each thing that can be said of a game's end, and the means of its payoffs and its length."""

    def __init__(self, rules: Rules) -> None:
        self.wins = [Fraction(0)] * rules.seats
        self.payoffs = [Fraction(0)] * rules.seats
        self.length = Fraction(0)
        self.outcomes: dict[Outcome, Fraction] = defaultdict(Fraction)
        self._endings: dict[str, Fraction] = defaultdict(Fraction)
        self._metrics: dict[str, dict[int, Fraction]] = {name: defaultdict(Fraction) for name in rules.program.metrics}

    def add(self, record: Record, chance: Fraction) -> None:
        verdict = verdict_of(record)
        self.outcomes[verdict.outcome] += chance
        for seat in verdict.winners:
            self.wins[seat] += chance
        for seat, payoff in enumerate(record.payoffs):
            self.payoffs[seat] += chance * payoff
        self.length += chance * record.decisions
        self._endings[record.ending] += chance
        for name, value in record.metrics.items():
            self._metrics[name][int(value)] += chance

    def endings(self) -> dict[str, Fraction]:
        return dict(sorted(self._endings.items()))

    def metrics(self) -> dict[str, dict[int, Fraction]]:
        """The chance of each value of each metric."""
        return {name: dict(sorted(values.items())) for name, values in self._metrics.items()}

    def varying_metrics(self) -> dict[str, dict[int, Fraction]]:
        return {name: values for name, values in self.metrics().items() if len(values) > 1}


def exact(game: GameLike, *, limit: int = 100_000) -> Findings:
    """The chance of each winner, ending and value of a metric, as fractions, when every player picks at random.

    It gives up, with an error, on a game that takes more than `limit` steps to walk.
    """
    config = Configuration.of(game, "random")
    rules = config.rules
    chances = _Chances(rules)
    for end in _ends(rules.start(0, manual_chance=True), limit):
        chances.add(record_of(end.game, seed=0), end.chance)
    return Findings(
        question=f"What are the exact chances in {rules.title}?",
        answer=[_answer(chances)],
        tables=[_chances_table(chances), _means_table(chances)],
        facts={
            "wins": chances.wins,
            **{outcome.value: chances.outcomes[outcome] for outcome in _OUTCOMES_WITHOUT_A_WINNER},
            "endings": chances.endings(),
            "payoffs": chances.payoffs,
            "length": chances.length,
            "metrics": chances.metrics(),
        },
        provenance=Provenance.of_rules(config),
    )


# ---------------------------------------------------------------- walking the game


def _ends(start: Game, limit: int) -> Iterator[_Reached]:
    """Each game that is over, with its chance. The same end may come more than once."""
    if not start.decision:
        yield _Reached(start, Fraction(1))
        return
    waiting = [_Reached(start, Fraction(1))]
    steps = 0
    while waiting:
        merged: dict[Hashable, _Reached] = {}
        for game, chance in waiting:
            assert game.decision
            share = chance / len(game.decision.options)
            for option in game.decision.options:
                if steps >= limit or len(merged) * memory_words(game) > _MOST_WORDS_OF_MEMORY:
                    raise _too_large(steps)
                steps += 1
                after = game.choose(option.index)
                if after.decision:
                    _merge(merged, after, share)
                else:
                    yield _Reached(after, share)
        waiting = list(merged.values())


def _merge(merged: dict[Hashable, _Reached], game: Game, chance: Fraction) -> None:
    position = fingerprint(game)
    if position in merged:
        chance += merged[position].chance
    merged[position] = _Reached(game, chance)


def _too_large(steps: int) -> QuestionError:
    message = (
        f"this game is too large to walk: it was given up after {plural(steps, 'step')}; "
        "simulate it, or ask a smaller question as docs/lab.md shows"
    )
    return QuestionError(message, "exact")


# ---------------------------------------------------------------- the findings


def _answer(chances: _Chances) -> str:
    clauses = []
    if any(chances.wins):
        for seat, chance in enumerate(chances.wins):
            clauses.append(f"Player {seat + 1} wins {chance} ({float(chance):.1%})")
    for name, values in chances.varying_metrics().items():
        mean = _mean(values)
        clauses.append(f"the mean {name} is {mean} ({float(mean):.3f})")
    return f"Exactly, with random players: {', '.join(clauses) or 'nobody wins'}."


def _chances_table(chances: _Chances) -> Table:
    events = {f"Player {seat + 1} wins": chance for seat, chance in enumerate(chances.wins)}
    for outcome, label in _OUTCOMES_WITHOUT_A_WINNER.items():
        if chances.outcomes[outcome]:
            events[label] = chances.outcomes[outcome]
    for name, chance in chances.endings().items():
        events[f"ending {name}"] = chance
    for name, values in chances.varying_metrics().items():
        for value, chance in values.items():
            events[f"{name} = {value}"] = chance
    return Table("Chances", ("event", "chance", "about"), _rows(events))


def _means_table(chances: _Chances) -> Table:
    means = {f"payoff of Player {seat + 1}": payoff for seat, payoff in enumerate(chances.payoffs)}
    means[GAME_LENGTH] = chances.length
    for name, values in chances.metrics().items():
        means[name] = _mean(values)
    return Table("Means", ("measure", "mean", "about"), _rows(means))


def _mean(chances: Mapping[int, Fraction]) -> Fraction:
    return sum((value * chance for value, chance in chances.items()), Fraction(0))


def _rows(fractions: Mapping[str, Fraction]) -> list[tuple[str, Fraction, str]]:
    return [(name, fraction, f"{float(fraction):.6f}") for name, fraction in fractions.items()]
