"""Players, by the names that a command line gives them."""

from typing import Protocol

from attrs import frozen

from rulebender.dsl.diagnostics import RulesError, did_you_mean
from rulebender.interpreter.game import Game
from rulebender.interpreter.search import AtRandom, Greedy, Strategy, TreeSearch, decide
from rulebender.workbench.bots.custom import CustomPlayer

STRATEGIES: dict[str, Strategy] = {"random": AtRandom(), "greedy": Greedy(), "mcts": TreeSearch(), "bot": TreeSearch()}
MOST_ITERATIONS = 250_000


class Player(Protocol):
    def choose(self, game: Game) -> int:
        """The index of an option of the decision that the game is waiting on."""


@frozen
class Bot:
    """Keeps nothing between decisions. The random one draws on the game's seed, so a seed is one game everywhere."""

    strategy: Strategy
    seed: int = 0
    engine: str | None = None

    def choose(self, game: Game) -> int:
        return decide(game, self.strategy, self.seed, self.engine)


def player_named(name: str, seed: int = 0, engine: str | None = None) -> Player:
    """`random`, `greedy`, `mcts`, `mcts:2000`, `bot` or `file.py:Class`. Raises `RulesError`."""
    kind, colon, detail = (part.strip() for part in name.rpartition(":"))
    if kind.lower().endswith(".py"):
        return CustomPlayer(kind, detail, seed)
    if name.strip().lower().endswith(".py"):
        raise RulesError(f"say which class of {name} is the player, as in `{name}:MyPlayer`")
    kind = (kind if colon else detail).lower()
    if kind not in STRATEGIES or (colon and kind != "mcts"):
        hint = did_you_mean(kind, STRATEGIES) or "there are random, greedy, mcts, mcts:2000, bot and file.py:Class"
        raise RulesError(f"there is no player named `{name}`; {hint}")
    if colon and not (detail.isdecimal() and len(detail) < 10 and 1 <= int(detail) <= MOST_ITERATIONS):
        raise RulesError(f"`{name}` needs a number of iterations from 1 to {MOST_ITERATIONS}, as in `mcts:2000`")
    return Bot(TreeSearch(int(detail)) if colon else STRATEGIES[kind], seed, engine)
