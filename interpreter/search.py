"""The ways in which the engine can pick a seat's answer by itself, and one such pick.

The searches run inside the engine (runtime/search.py), on worlds guessed from what the seat knows.
"""

from typing import assert_never

from attrs import frozen

from rulebender.dsl.diagnostics import RulesError
from rulebender.interpreter.core_language import mix
from rulebender.interpreter.engines.machines import DECIDE, chosen_engine, machine_for
from rulebender.interpreter.execution import jobs
from rulebender.interpreter.execution.position import PLAY
from rulebender.interpreter.game import Game
from rulebender.interpreter.rules import Rules
from rulebender.interpreter.runtime import memory_map as m

_USUAL_ITERATIONS = 200
_USUAL_ITERATIONS_WITHOUT_SCORE = 3000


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


Strategy = AtRandom | Greedy | TreeSearch


def decide(game: Game, strategy: Strategy, seed: int, engine: str | None) -> int:
    """The index of the option that the strategy takes. `engine` is `python`, `native`, or None for the best."""
    decision = game.decision
    if isinstance(strategy, AtRandom) or not decision or decision.player is None or len(decision.options) == 1:
        return game.random_option()
    if game._position.waiting_in != PLAY:
        raise RulesError("a bot can only play a game that began at its start, not a single effect")
    return jobs.search(game._position, _budget(strategy, game.rules), seed, chosen_engine(engine))


def prepare_search(rules: Rules, engine: str | None) -> None:
    """Builds the machine code now, which may take seconds, and not in the first `decide`."""
    machine_for(rules._settled.compiled, chosen_engine(engine), DECIDE)


def seed_for_decision(seed: int, game: Game) -> int:
    """Another seed at each decision, so that a player with one seed does not always guess alike."""
    return mix(seed, game.decisions)


def _budget(strategy: Strategy, rules: Rules) -> int:
    """A strategy as the engine is told it."""
    match strategy:
        case AtRandom():
            return jobs.AT_RANDOM
        case Greedy():
            return m.GREEDY
        case TreeSearch(iterations):
            usual = _USUAL_ITERATIONS if rules._settled.compiled.has_score else _USUAL_ITERATIONS_WITHOUT_SCORE
            return iterations or usual
        case _:
            assert_never(strategy)
