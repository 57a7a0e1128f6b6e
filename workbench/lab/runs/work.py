"""Roughly what games cost to play. It is counted, not timed, so that what depends on it is the same on any machine.

One unit of work is one decision of a random player, in machine code.
"""

from collections.abc import Sequence

from rulebender.interpreter.rules import Rules
from rulebender.interpreter.search import AtRandom, TreeSearch, decisions_searched
from rulebender.workbench.bots import player_named
from rulebender.workbench.bots.players import Bot

_OF_A_QUICK_MOVE = 30  # such as greedy's, which tries each option once
OF_A_MOVE_IN_PYTHON = 400


def work_of_a_game(rules: Rules, players: Sequence[str], length: float) -> float:
    """Of a game that lasts `length` decisions, which the players share evenly."""
    return length * sum(work_of_a_move(rules, name, length) for name in players) / len(players)


def work_of_a_move(rules: Rules, name: str, length: float) -> float:
    player = player_named(name)
    if not isinstance(player, Bot):
        return OF_A_MOVE_IN_PYTHON
    if isinstance(player.strategy, AtRandom):
        return 1
    if isinstance(player.strategy, TreeSearch):
        return _OF_A_QUICK_MOVE + decisions_searched(player.strategy, rules, length / 2)
    return _OF_A_QUICK_MOVE


def declared_strategies(rules: Rules) -> list[str]:
    """The names of the players that the scripts declare."""
    return []
