"""What the games of a course of training have been like."""

from collections import Counter
from collections.abc import Sequence

from attrs import define, field

from rulebender.dsl import limits
from rulebender.interpreter.practice import Share
from rulebender.interpreter.records import Record
from rulebender.interpreter.rules import Rules

# Work is counted in units that take about a nanosecond each on a processor of today.
_WORK_OF_THINKING = 17
_WORK_OF_A_STEP = 3
_WORK_OF_A_DECISION = 1_000
_WORK_OF_A_GAME = 5_000
_WORK_OF_A_FAILURE = 2 * limits.STEPS  # it may have been an endless loop, whose steps are not told

_RARE = 0.02  # payoffs that differ from the commonest less often than this are too rare to learn from
_MOST_OUTCOMES = 100  # that are told apart


@define
class Experience:
    games: int = 0
    decisions: int = 0
    work: int = 0
    failures: int = 0
    first_failure: Rules | None = None  # the settings that it was under
    lowest_payoff: int = 0
    payoff_scale: int = 1
    scores: tuple[int, int] = (limits.NUMBER, -limits.NUMBER)
    outcomes: Counter[tuple[int, ...]] = field(factory=Counter)

    def add(self, shares: Sequence[Share]) -> None:
        for share in shares:
            self._add_records(share.records)
            self.work += share.work * _WORK_OF_THINKING + share.steps * _WORK_OF_A_STEP
            self.work += share.failures * _WORK_OF_A_FAILURE
            self.failures += share.failures
            if share.failures and not self.first_failure:
                self.first_failure = share.rules
            self.scores = min(self.scores[0], share.scores[0]), max(self.scores[1], share.scores[1])

    def _add_records(self, records: Sequence[Record]) -> None:
        decisions = sum(record.decisions for record in records)
        self.games += len(records)
        self.decisions += decisions
        self.work += len(records) * _WORK_OF_A_GAME + decisions * _WORK_OF_A_DECISION
        outcomes = Counter(record.payoffs for record in records if record.finished)
        for payoffs in outcomes:
            self.lowest_payoff = min(self.lowest_payoff, *payoffs)
            self.payoff_scale = max(self.payoff_scale, *map(abs, payoffs))
        self.outcomes += outcomes
        if len(self.outcomes) > _MOST_OUTCOMES:
            self.outcomes = Counter(dict(self.outcomes.most_common(_MOST_OUTCOMES)))

    @property
    def payoffs_hardly_differ(self) -> bool:
        others = self.outcomes.total() - max(self.outcomes.values(), default=0)
        return others < _RARE * min(self.games, max(1, self.outcomes.total()))
