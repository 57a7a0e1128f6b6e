"""The ways in which the engine can pick a seat's answer by itself, and one such pick.

The searches run inside the engine (runtime/search.py), on worlds guessed from what the seat knows.
"""

from typing import assert_never

from attrs import frozen

from rulebender.dsl.diagnostics import RulesError
from rulebender.dsl.program.strategies import BuiltInPlayer
from rulebender.interpreter.core_language import mix
from rulebender.interpreter.engines.machines import DECIDE, chosen_engine, machine_for
from rulebender.interpreter.execution import jobs
from rulebender.interpreter.execution.position import PLAY
from rulebender.interpreter.game import Game
from rulebender.interpreter.rules import Rules
from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.strategies import Scripted, by_lot, preferred, with_only
from rulebender.interpreter.trained.player import TrainedPlayer

_USUAL_ITERATIONS = 200
_USUAL_ITERATIONS_WITHOUT_SCORE = 3000
_USUAL_GUIDED_ITERATIONS = 200
_DECISIONS_WORTH_A_GUIDED_ITERATION = 40  # it makes only a few, but thinks about each


@frozen
class AtRandom:
    """Any option. It draws on the game's seed, so that a seed gives one game everywhere."""


@frozen
class Greedy:
    """The option that leaves the best score."""


@frozen
class TreeSearch:
    """Monte Carlo tree search. Without `iterations`, it takes as many as suit the game."""

    iterations: int | None = None


@frozen
class Trained:
    """A trained player, alone or as the guide of a search."""

    player: TrainedPlayer
    search: TreeSearch | None = None


Strategy = AtRandom | Greedy | TreeSearch | Scripted | Trained


def decide(game: Game, strategy: Strategy, seed: int, engine: str | None) -> int:
    """The index of the option that the strategy takes. `engine` is `python`, `native`, or None for the best."""
    decision = game.decision
    if isinstance(strategy, AtRandom) or not decision or decision.player is None or len(decision.options) == 1:
        return game.random_option()
    position = game._position
    if isinstance(strategy, Scripted):
        indexes = preferred(game, strategy).indexes
        if len(indexes) == 1 or not searches(strategy, game.rules):
            return by_lot(game, indexes)
        position = with_only(game, indexes)
    if position.waiting_in != PLAY:
        raise RulesError("a bot can only play a game that began at its start, not a single effect")
    return jobs.search(position, _seat(strategy, game.rules), seed, chosen_engine(engine))


def searches(strategy: Strategy, rules: Rules) -> bool:
    """Whether it may look ahead in guessed worlds."""
    return _budget(strategy, rules) != jobs.AT_RANDOM


def prepare_search(rules: Rules, strategy: Strategy, engine: str | None) -> None:
    """Builds the machine code now, which may take seconds, and not in the first `decide`."""
    machine_for(rules._settled.compiled, chosen_engine(engine), DECIDE, trained_players=isinstance(strategy, Trained))


def decisions_searched(strategy: Strategy, rules: Rules, decisions_left: float) -> float:
    """Roughly how many decisions a tree search makes in its guessed worlds, to settle on one move. Others make 0."""
    budget = _budget(strategy, rules)
    if budget in (jobs.AT_RANDOM, m.GREEDY, m.UNAIDED):
        return 0
    if isinstance(strategy, Trained):
        return budget * _DECISIONS_WORTH_A_GUIDED_ITERATION
    return budget * min(jobs.horizon(rules._settled), decisions_left)


def seed_for_decision(seed: int, game: Game) -> int:
    """Another seed at each decision, so that a player with one seed does not always guess alike."""
    return mix(seed, game.decisions)


def _seat(strategy: Strategy, rules: Rules) -> jobs.Seat:
    """A strategy as the engine is told it."""
    orders = strategy.orders(rules) if isinstance(strategy, Scripted) else []
    player = strategy.player if isinstance(strategy, Trained) else None
    return jobs.Seat(_budget(strategy, rules), tuple(orders), player)


def _last_resort(strategy: Scripted, rules: Rules) -> Strategy:
    last_resort = strategy.strategy_in(rules).last_resort
    match last_resort.player:
        case BuiltInPlayer.RANDOM:
            return AtRandom()
        case BuiltInPlayer.GREEDY:
            return Greedy()
        case BuiltInPlayer.MCTS:
            return TreeSearch(last_resort.iterations)
        case _:
            assert_never(last_resort.player)


def _budget(strategy: Strategy, rules: Rules) -> int:
    match strategy:
        case Scripted():
            return _budget(_last_resort(strategy, rules), rules)
        case AtRandom():
            return jobs.AT_RANDOM
        case Greedy():
            return m.GREEDY
        case TreeSearch(iterations):
            usual = _USUAL_ITERATIONS if rules._settled.compiled.has_score else _USUAL_ITERATIONS_WITHOUT_SCORE
            return iterations or usual
        case Trained(search=search):
            if not search:
                return m.UNAIDED
            return search.iterations or _USUAL_GUIDED_ITERATIONS
        case _:
            assert_never(strategy)
