"""The players whose odds are worked out. Each picks at random among all its options, or among those that it prefers."""

from collections.abc import Sequence

from attrs import frozen

from rulebender.dsl.program import Routine, tree as t
from rulebender.dsl.program.strategies import BuiltInPlayer, Handover, Strategy


@frozen
class Follower:
    """A seat that follows a strategy. `orders` has the strategy's number and its arguments."""

    strategy: Strategy
    orders: tuple[int, ...]

    @property
    def breaks_ties_at_random(self) -> bool:
        return self.strategy.last_resort.player is BuiltInPlayer.RANDOM


Seating = Sequence[Follower | None]  # with None for a random player
PlayersCode = tuple[Routine | t.Expression, ...]


class NeedsAGuess(Exception):
    """A strategy asks about something that its seat may not know."""

    def __init__(self, follower: Follower) -> None:
        self.strategy = follower.strategy


class NeedsABot(Exception):
    """A strategy leaves a choice to a bot."""

    def __init__(self, follower: Follower) -> None:
        self.strategy = follower.strategy


def code_of(seating: Seating) -> PlayersCode:
    """All that the players may work out when they are asked."""
    code: list[Routine | t.Expression] = []
    waiting = [follower.strategy for follower in seating if follower]
    while waiting:
        strategy = waiting.pop()
        code += (case.routine for preference in strategy.preferences for case in preference.cases)
        if isinstance(strategy.otherwise, Handover):
            code += strategy.otherwise.arguments
            waiting.append(strategy.otherwise.strategy)
    return tuple(code)
