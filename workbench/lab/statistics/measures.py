"""What an experiment can measure: the numbers that `--measure` names, and how each is read off a game."""

from enum import Enum, auto
from typing import assert_never

from attrs import evolve, field, frozen

from rulebender.dsl.diagnostics import did_you_mean, either
from rulebender.dsl.program import BOOL, INT, Program
from rulebender.workbench.bots import Record
from rulebender.workbench.lab.errors import QuestionError
from rulebender.workbench.lab.runs.configurations import Configuration
from rulebender.workbench.lab.runs.runner import Session
from rulebender.workbench.lab.statistics.intervals import Estimate, Ratio
from rulebender.workbench.lab.statistics.metrics import FIRST_PLAYER, ending_words, members_of, metric_words, number_in
from rulebender.workbench.lab.statistics.outcomes import Outcome, verdict_of
from rulebender.workbench.lab.statistics.scoring import is_played_for_a_score

GAME_LENGTH = "game length in decisions"
SCORE = "final score"


class Quantity(Enum):
    WINS = auto()
    FIRST_PLAYER_WINS = auto()
    DRAWS = auto()
    UNFINISHED = auto()
    FAILURES = auto()
    PAYOFF = auto()
    DECISIONS = auto()
    ENDING = auto()
    METRIC = auto()
    MEMBER = auto()  # that an enum's metric has one value, named as `metric=member`


@frozen
class Measure:
    """A number to read off each game. `name` is what the user types, and `label` is how a sentence refers to it."""

    quantity: Quantity
    name: str
    label: str = field(eq=False)
    is_rate: bool
    seat: int = 0

    def read(self, record: Record) -> int | None:
        """A rate of results or endings counts every game. Other numbers are missing from a game that failed."""
        match self.quantity:
            case Quantity.WINS:
                return int(self.seat in verdict_of(record).winners)
            case Quantity.FIRST_PLAYER_WINS:
                return int(record.metrics.get(FIRST_PLAYER) in verdict_of(record).winners)
            case Quantity.DRAWS:
                return int(verdict_of(record).outcome is Outcome.DRAWN)
            case Quantity.UNFINISHED:
                return int(verdict_of(record).outcome is Outcome.UNFINISHED)
            case Quantity.FAILURES:
                return int(verdict_of(record).outcome is Outcome.FAILED)
            case Quantity.PAYOFF:
                return record.payoffs[self.seat] if record.finished else None
            case Quantity.DECISIONS:
                return record.decisions if record.error is None else None
            case Quantity.ENDING:
                return int(record.ending == self.name)
            case Quantity.METRIC:
                return number_in(record, self.name)
            case Quantity.MEMBER:
                metric, _, member = self.name.partition("=")
                return int(record.metrics[metric] == member) if record.error is None else None
            case _:
                assert_never(self.quantity)

    def estimate(self, readings: Ratio) -> Estimate:
        return readings.rate() if self.is_rate else readings.mean()

    def worded_for(self, session: Session) -> "Measure":
        """The same measure with its final label. Only play shows whether one seat's win is everybody's."""
        if self.quantity is Quantity.WINS and session.is_co_operative:
            return evolve(self, label="players' win rate")
        return self


def win_rate(config: Configuration, seat: int) -> Measure:
    if not 0 <= seat < config.seats:
        raise QuestionError(f"there is no seat {seat}: they run from 0 to {config.seats - 1}", "seat")
    return Measure(Quantity.WINS, "wins", f"win rate of Player {seat + 1}", is_rate=True, seat=seat)


def success(config: Configuration, seat: int) -> Measure:
    """What the seat is playing for: its win rate, or in a game that all play together for a score, that score."""
    wins = win_rate(config, seat)
    return _payoff(config, seat) if is_played_for_a_score(config.rules) else wins


def _payoff(config: Configuration, seat: int) -> Measure:
    label = "mean score" if is_played_for_a_score(config.rules) else f"mean payoff of Player {seat + 1}"
    return Measure(Quantity.PAYOFF, "payoff", label, is_rate=False, seat=seat)


def measures_of(config: Configuration, seat: int) -> list[Measure]:
    """All that can be measured: the built-in measures, then the endings, then the script's metrics."""
    program = config.rules.program
    metrics = program.metrics
    measures = [win_rate(config, seat)]
    if FIRST_PLAYER in metrics:
        label = "win rate of whoever goes first"
        measures.append(Measure(Quantity.FIRST_PLAYER_WINS, "first_wins", label, is_rate=True))
    measures += [
        Measure(Quantity.DRAWS, "draws", "draw rate", is_rate=True),
        Measure(Quantity.UNFINISHED, "unfinished", "rate of unfinished games", is_rate=True),
        Measure(Quantity.FAILURES, "errors", "rate of failed games", is_rate=True),
        _payoff(config, seat),
        Measure(Quantity.DECISIONS, "decisions", GAME_LENGTH, is_rate=False),
    ]
    for name in config.endings:
        label = f'rate of the ending "{ending_words(program, name)}"'
        measures.append(Measure(Quantity.ENDING, name, label, is_rate=True))
    for name in metrics:
        measures += _measures_of_metric(program, name)
    return measures


def _measures_of_metric(program: Program, name: str) -> list[Measure]:
    metric = program.metrics[name]
    words = metric_words(program, name)
    if metric.result is BOOL:
        return [Measure(Quantity.METRIC, name, f'rate of "{words}"', is_rate=True)]
    if metric.result is INT:
        return [Measure(Quantity.METRIC, name, f'mean of "{words}"', is_rate=False)]
    return [
        Measure(Quantity.MEMBER, f"{name}={member}", f'rate of "{words}: {member}"', is_rate=True)
        for member in members_of(metric)
    ]


def measure_named(name: str | None, config: Configuration, seat: int) -> Measure:
    """Without a name, it is the seat's `success`. A script's own name wins over a built-in one."""
    if name is None:
        return success(config, seat)
    known = {measure.name: measure for measure in measures_of(config, seat)}
    if name not in known:
        members = [other for other in known if other.startswith(f"{name}=")]
        if members:
            raise QuestionError(f"say which value of `{name}` to count, as in `{members[0]}`", "measure")
        hint = did_you_mean(name, known) or f"there are {either(known, 'and')}"
        raise QuestionError(f"there is no measure named `{name}`; {hint}", "measure")
    return known[name]
