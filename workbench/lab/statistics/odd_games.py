"""The games of a simulation that are worth watching: the extremes, and those that went wrong."""

from enum import StrEnum

from attrs import define, field, frozen

from rulebender.workbench.bots import Record
from rulebender.workbench.lab.runs.configurations import Configuration
from rulebender.workbench.lab.statistics.metrics import MARGIN, number_in
from rulebender.workbench.lab.statistics.outcomes import error_headline

_MOST_FAILURES = 10


class Oddity(StrEnum):
    FAILED = "failed"
    UNFINISHED = "unfinished"
    LONGEST = "longest"
    SHORTEST = "shortest"
    MOST_LOPSIDED = "most lopsided"


@frozen
class OddGame:
    """A game with a higher `score` is odder. Of two that tie, the earlier is kept."""

    config: Configuration
    record: Record
    score: tuple[int, ...]


@define
class OddGames:
    """`failures` has the first game to fail with each message, for the first few messages."""

    oddest: dict[Oddity, OddGame] = field(factory=dict)
    failures: dict[str, Record] = field(factory=dict)

    def consider(self, config: Configuration, record: Record) -> None:
        if record.error is not None:
            self._offer(Oddity.FAILED, config, record)
            if len(self.failures) < _MOST_FAILURES:
                self.failures.setdefault(error_headline(record), record)
            return
        if not record.finished:
            self._offer(Oddity.UNFINISHED, config, record)
            return
        self._offer(Oddity.LONGEST, config, record, record.decisions)
        self._offer(Oddity.SHORTEST, config, record, -record.decisions)
        payoff_gap = max(record.payoffs) - min(record.payoffs)
        if payoff_gap:
            margin = abs(number_in(record, MARGIN) or 0)
            self._offer(Oddity.MOST_LOPSIDED, config, record, payoff_gap, margin, -record.decisions)

    def _offer(self, oddity: Oddity, config: Configuration, record: Record, *score: int) -> None:
        holder = self.oddest.get(oddity)
        if holder is None or score > holder.score:
            self.oddest[oddity] = OddGame(config, record, score)
