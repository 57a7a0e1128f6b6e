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
    before, colon, after = (part.strip() for part in name.rpartition(":"))
    if before.lower().endswith(".py"):
        return CustomPlayer(file=before, name=after, seed=seed)
    if after.lower().endswith(".py"):
        raise RulesError(f"say which class of {name} is the player, as in `{name}:MyPlayer`")
    if not colon:
        if after.lower() not in STRATEGIES:
            raise _no_such_player(name, after)
        return Bot(STRATEGIES[after.lower()], seed, engine)
    if before.lower() != "mcts":
        raise _no_such_player(name, before)
    return Bot(TreeSearch(_iterations(name, after)), seed, engine)


def _no_such_player(name: str, word: str) -> RulesError:
    hint = did_you_mean(word.lower(), STRATEGIES) or "there are random, greedy, mcts, mcts:2000, bot and file.py:Class"
    return RulesError(f"there is no player named `{name}`; {hint}")


def _iterations(name: str, digits: str) -> int:
    is_number = digits.isdecimal() and len(digits) < 10  # `int` refuses a very long one
    if not is_number or not 1 <= int(digits) <= MOST_ITERATIONS:
        raise RulesError(f"`{name}` needs a number of iterations from 1 to {MOST_ITERATIONS}, as in `mcts:2000`")
    return int(digits)
