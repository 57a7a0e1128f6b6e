"""A script's strategy as a player, and what it makes of one decision. runtime/strategies.py does the work."""

from contextlib import suppress

from attrs import evolve, frozen

from rulebender.dsl.diagnostics import RulesError, did_you_mean, plural
from rulebender.dsl.program import Param
from rulebender.dsl.program.strategies import Strategy
from rulebender.interpreter.core_language import Array
from rulebender.interpreter.execution.position import Crashed, Position
from rulebender.interpreter.game import Game
from rulebender.interpreter.rules import Rules
from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.translate import core_name


@frozen
class Scripted:
    """The strategy of this name. It goes by its name, so that it can play a game's variants too."""

    name: str
    arguments: tuple[int, ...] = ()

    def strategy_in(self, rules: Rules) -> Strategy:
        """Raises `RulesError` if the rules have none that fits."""
        strategies = rules.program.strategies
        if self.name not in strategies:
            hint = did_you_mean(self.name, strategies)
            raise RulesError(f"{rules.title} has no strategy named `{self.name}`; {hint}".rstrip("; "))
        strategy = strategies[self.name]
        if len(self.arguments) > len(strategy.defaults):
            most = plural(len(strategy.defaults), "number")
            raise RulesError(f"the strategy `{self.name}` takes {most}, not {len(self.arguments)}")
        return strategy

    def orders(self, rules: Rules) -> list[int]:
        """As the engine is told it: the strategy's number, and all its arguments."""
        orders = [*self.arguments]
        for default in self.strategy_in(rules).defaults[len(self.arguments) :]:
            value = rules.settings.params[default] if isinstance(default, Param) else default
            assert isinstance(value, int)
            orders.append(value)
        return [list(rules.program.strategies).index(self.name), *orders]


@frozen
class Preferred:
    """The indexes of the options that a strategy likes best. If it `took_a_guess`, another seed may give others."""

    indexes: tuple[int, ...]
    took_a_guess: bool


def preferred(game: Game, player: Scripted) -> Preferred:
    """For a game that is waiting for a player. Raises `GameError` if the strategy's own code fails."""
    if not game.decision or game.decision.player is None:
        raise ValueError("the game is not waiting for a player")
    orders = player.orders(game.rules)
    position, start = game._run(core_name("preferred_options"), orders, 0)
    took_a_guess = start == m.NEEDS_A_GUESS
    if took_a_guess:
        position, start = _in_a_guess(game, orders)
    width = position.registers[m.WIDTH]
    return Preferred(tuple(record // width for record in position.memory[Array.BUILDING][start:]), took_a_guess)


def _in_a_guess(game: Game, orders: list[int]) -> tuple[Position, int]:
    entry = core_name("preferred_in_a_guess")
    for attempt in range(1, m.ATTEMPTS_AT_A_GUESS):
        with suppress(Crashed):  # a world that the rules cannot reach
            return game._position.run(entry, orders, attempt)
    return game._run(entry, orders, m.ATTEMPTS_AT_A_GUESS)


def by_lot(game: Game, indexes: tuple[int, ...]) -> int:
    """The one that a strategy takes of several that it likes as well."""
    luck = game._run(core_name("luck_of_strategy")).result
    return indexes[luck % len(indexes)]


def with_only(game: Game, indexes: tuple[int, ...]) -> Position:
    """The position for a search that is to try no other options."""
    position = game._position
    options = list(position.memory[Array.OPTIONS])
    kept = set(indexes)
    for index, record in enumerate(range(0, len(options), position.registers[m.WIDTH])):
        if index not in kept:
            options[record + m.OPTION_KEY] = m.RULED_OUT
    memory = list(position.memory)
    memory[Array.OPTIONS] = options
    return evolve(position, memory=memory)
