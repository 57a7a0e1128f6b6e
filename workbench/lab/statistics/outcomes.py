"""How a game came out."""

from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from rulebender.interpreter.history.state import Result
from rulebender.workbench.bots import Record


class Outcome(StrEnum):
    """Each value is the JSON key under which such games are counted."""

    WON = "wins"
    DRAWN = "draws"
    LOST_BY_ALL = "losses"
    UNFINISHED = "unfinished"
    FAILED = "errors"


class Verdict(NamedTuple):
    outcome: Outcome
    winners: tuple[int, ...] = ()


def verdict_of(record: Record) -> Verdict:
    if record.error is not None:
        return Verdict(Outcome.FAILED)
    if not record.finished:
        return Verdict(Outcome.UNFINISHED)
    return _verdict_of_payoffs(record.payoffs)


@lru_cache(maxsize=1024)
def _verdict_of_payoffs(payoffs: tuple[int, ...]) -> Verdict:
    result = Result("", payoffs)
    if result.winners:
        return Verdict(Outcome.WON, result.winners)
    if result.is_draw:
        return Verdict(Outcome.DRAWN)
    return Verdict(Outcome.LOST_BY_ALL)


def error_headline(record: Record) -> str:
    """The first line of a failed game's error, which has its place and its message."""
    headline, _, _rest = str(record.error).partition("\n")
    return headline
