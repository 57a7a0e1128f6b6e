"""How a game ended, in words: why, who won, and with what score.

A payoff is what bots play for, and need not be the score that people count. So a script may tell the score itself,
with `log` lines between setting the payoffs and `end with`. Those lines then take the place of the payoffs.
"""

from collections.abc import Sequence

from attrs import frozen

from rulebender.dsl.diagnostics import either
from rulebender.interpreter.history import events as e
from rulebender.interpreter.history.state import Result
from rulebender.interpreter.history.words import capitalised, player_name, words_for


@frozen
class Ending:
    """`told` has the script's own lines about the score."""

    result: Result
    reason: str
    told: tuple[str, ...] = ()

    @classmethod
    def of(cls, events: Sequence[e.Event], seat: int | None = None) -> "Ending":
        """The last of the events is the end. The words are those that the seat may read."""
        ended = events[-1]
        assert isinstance(ended, e.Ended)
        told = (capitalised(e.say(words_for(line.words, seat))) for line in _score_lines(events))
        return cls(ended.result, _reason(ended), tuple(filter(None, told)))

    def __str__(self) -> str:
        return " ".join(filter(None, [self.reason, self.verdict(), self.score()]))

    def verdict(self, you: int | None = None) -> str:
        """Who has won. The seat `you` is spoken to."""
        result = self.result
        if not result.finished:
            return "The game is unfinished."
        if self._is_shared and self.told:
            return ""  # whether a score that all share is a win, a loss or a draw is for the script to say
        if result.is_draw:
            return "It is a draw."
        if self._is_shared:
            return self._shared_verdict(you)
        if you is None or you in result.winners:
            return _who_wins(result.winners, you)
        return f"You lose. {_who_wins(result.winners, you)}"

    def score(self) -> str:
        """Payoffs are given only where they say more than who won."""
        payoffs = self.result.payoffs
        if self.told:
            return " ".join(self.told)
        if not self.result.finished or set(payoffs) <= {1, 0, -1}:
            return ""
        if self._is_shared:
            return f"The payoff is {payoffs[0]}."
        each = [f"{payoff} for {player_name(seat)}" for seat, payoff in enumerate(payoffs)]
        return f"The payoffs are {either(each, 'and')}."

    @property
    def _is_shared(self) -> bool:
        return len(set(self.result.payoffs)) == 1

    def _shared_verdict(self, you: int | None) -> str:
        verb = "win" if self.result.winners else "lose"
        if len(self.result.payoffs) > 1:
            return f"The players {verb}." if you is None else f"You {verb} together."
        if you is not None:
            return f"You {verb}."
        return f"{player_name(0)} wins." if self.result.winners else "The game is lost."


def _reason(ended: e.Ended) -> str:
    reason = ended.says
    if not reason and ended.result.ending != "finished":
        reason = ended.result.ending.replace("_", " ")
    return capitalised(f"{reason.rstrip('.')}.") if reason else ""


def _score_lines(events: Sequence[e.Event]) -> list[e.Said]:
    """The `log` lines that come straight after the last change of a payoff, if the end comes straight after them."""
    lines: list[e.Said] = []
    for event in reversed(events):
        match event:
            case e.Said():
                lines.insert(0, event)
            case e.Changed(field="payoff"):
                return lines
            case e.Ended() | e.Changed(field="ending"):
                pass
            case _:
                break
    return []


def _who_wins(winners: Sequence[int], you: int | None) -> str:
    names = [player_name(seat) for seat in winners if seat != you]
    if you in winners:
        names.insert(0, "You")
    elif len(names) == 1:
        return f"{names[0]} wins."
    return f"{either(names, 'and')} win."
