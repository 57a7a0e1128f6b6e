"""Notices that a game ends by going round the same few decisions, as it does in a combination that pays each time.

The last straw of such a game says nothing of what is wrong, so its story has to show the cycle.
"""

from collections.abc import Sequence

from attrs import frozen

from rulebender.interpreter.decisions import Option
from rulebender.interpreter.tracing import Step
from rulebender.workbench.testing.stories.scenes import MOST_DECISIONS

_LEAST_TURNS = 3
_MOST_DECISIONS_AFTER = 3


@frozen
class Cycle:
    """The game went round these `labels` so many `times` or more, and then had a few decisions `after` that."""

    labels: tuple[str, ...]
    times: int
    after: int

    def decisions_of(self, turns: int) -> int:
        """From the beginning of the last so many turns to the end of the game."""
        return turns * len(self.labels) + self.after

    def __str__(self) -> str:
        return f"The whole game goes round these decisions at least {self.times} times: {'; '.join(self.labels)}."


def last_cycle(choices: Sequence[Step]) -> Cycle | None:
    """Passing again and again is none. Nor is a run so short that it may be chance."""
    options = [_taken(step) for step in choices]
    keys = [option.key[:-1] for option in options]
    for after in range(_MOST_DECISIONS_AFTER + 1):
        end = len(keys) - after
        for length in range(1, min(MOST_DECISIONS, end // _LEAST_TURNS) + 1):
            turn = slice(end - length, end)
            times = 1
            while (start := end - (times + 1) * length) >= 0 and keys[start : start + length] == keys[turn]:
                times += 1
            if times >= _LEAST_TURNS and times * length > MOST_DECISIONS and not all(map(_is_a_pass, choices[turn])):
                return Cycle(tuple(option.label for option in options[turn]), times, after)
    return None


def _taken(step: Step) -> Option:
    assert step.before.decision
    return step.before.decision.options[step.index]


def _is_a_pass(step: Step) -> bool:
    assert step.before.decision
    return step.index == len(step.before.decision.options) - 1
