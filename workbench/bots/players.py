"""Players, by the names that a command line gives them."""

from typing import Protocol

from attrs import frozen

from rulebender.dsl.diagnostics import RulesError, did_you_mean
from rulebender.interpreter.core import mix
from rulebender.interpreter.game import Game
from rulebender.workbench.bots.custom import CustomPlayer

NAMES = ("random", "greedy", "mcts", "bot")


class Player(Protocol):
    def choose(self, game: Game) -> int:
        """The index of an option of the decision that the game is waiting on."""


@frozen
class RandomPlayer:
    """Its luck follows from the game's seed, so that a seed is the same game wherever it is played."""

    def choose(self, game: Game) -> int:
        return game.random_option()


@frozen
class GreedyPlayer:
    seed: int

    def choose(self, game: Game) -> int:
        if not game.decision or game.decision.player is None:
            return game.random_option()
        return game.random_option(mix(self.seed, game.decisions))


def player_named(name: str, seed: int = 0) -> Player:
    """`random`, `greedy`, `mcts`, `mcts:2000`, `bot` or `file.py:Class`. Raises `RulesError`."""
    kind, colon, detail = name.strip().rpartition(":")
    if kind.lower().endswith(".py"):
        return CustomPlayer(kind, detail, seed)
    kind = (kind if colon else detail).lower()
    if kind not in NAMES or (colon and (kind != "mcts" or not detail.isdecimal())):
        hint = did_you_mean(kind, NAMES) or "there are random, greedy, mcts, mcts:2000, bot and file.py:Class"
        raise RulesError(f"there is no player named `{name}`; {hint}")
    return RandomPlayer() if kind == "random" else GreedyPlayer(seed)
