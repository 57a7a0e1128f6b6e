"""Players, by the names that a command line gives them."""

import re
from typing import Protocol

from attrs import frozen

from rulebender.dsl import limits
from rulebender.dsl.diagnostics import RulesError, did_you_mean, either
from rulebender.interpreter.game import Game
from rulebender.interpreter.rules import Rules
from rulebender.interpreter.search import AtRandom, Greedy, Strategy, Trained, TreeSearch, decide
from rulebender.interpreter.strategies import Scripted
from rulebender.workbench.bots.custom import CustomPlayer
from rulebender.workbench.bots.trained import names_a_trained_player, trained_player

STRATEGIES: dict[str, Strategy] = {"random": AtRandom(), "greedy": Greedy(), "mcts": TreeSearch(), "bot": TreeSearch()}
MOST_ITERATIONS = limits.ITERATIONS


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


def player_named(name: str, seed: int = 0, engine: str | None = None, *, rules: Rules | None = None) -> Player:
    """`random`, `greedy`, `mcts`, `mcts:2000`, `bot`, `file.json`, `mcts:file.json`, `file.py:Class`, or a strategy.

    A strategy needs its `rules`. Raises `RulesError`.
    """
    if names_a_trained_player(name):
        return Bot(_trained(name), seed, engine)
    word, *numbers = (part.strip() for part in name.split(":"))
    if rules and word in rules.program.strategies:
        strategy = Scripted(word, tuple(_argument(name, digits) for digits in numbers))
        strategy.strategy_in(rules)
        return Bot(strategy, seed, engine)
    before, colon, after = (part.strip() for part in name.rpartition(":"))
    if before.lower().endswith(".py"):
        return CustomPlayer(file=before, name=after, seed=seed)
    if after.lower().endswith(".py"):
        raise RulesError(f"say which class of {name} is the player, as in `{name}:MyPlayer`")
    if not colon:
        if after.lower() not in STRATEGIES:
            raise _no_such_player(name, after, rules)
        return Bot(STRATEGIES[after.lower()], seed, engine)
    if before.lower() != "mcts":
        raise _no_such_player(name, word, rules)
    return Bot(TreeSearch(_iterations(name, after)), seed, engine)


def _no_such_player(name: str, word: str, rules: Rules | None) -> RulesError:
    scripted = list(rules.program.strategies) if rules else []
    known = either([*scripted, "random", "greedy", "mcts", "mcts:2000", "bot", "file.json", "file.py:Class"], "and")
    hint = did_you_mean(word.lower(), [*STRATEGIES, *scripted]) or f"there are {known}"
    return RulesError(f"there is no player named `{name}`; {hint}")


def _trained(name: str) -> Trained:
    """`file.json`, `mcts:file.json` or `mcts:2000:file.json`. The file's path may have colons too."""
    searching = re.fullmatch(r"mcts\s*:(?:\s*(\d+)\s*:)?(.*)", name.strip(), re.IGNORECASE)
    if not searching:
        return Trained(trained_player(name.strip()))
    digits, file = searching.groups()
    return Trained(trained_player(file.strip()), TreeSearch(_iterations(name, digits) if digits else None))


def _argument(name: str, digits: str) -> int:
    if not re.fullmatch(r"-?[0-9]{1,9}", digits):
        raise RulesError(f"in `{name}`, each colon must be followed by a whole number of at most nine digits")
    return int(digits)


def _iterations(name: str, digits: str) -> int:
    is_number = digits.isdecimal() and len(digits) < 10  # `int` refuses a very long one
    if not is_number or not 1 <= int(digits) <= MOST_ITERATIONS:
        raise RulesError(f"`{name}` needs a number of iterations from 1 to {MOST_ITERATIONS}, as in `mcts:2000`")
    return int(digits)
