"""Roughly what games cost to play. It is counted, not timed, so that what depends on it is the same on any machine.

One unit of work is one decision of a random player, in machine code.
"""

from collections.abc import Sequence

from rulebender.interpreter.rules import Rules
from rulebender.interpreter.search import AtRandom, decisions_searched
from rulebender.workbench.bots import player_named
from rulebender.workbench.bots.players import Bot
from rulebender.workbench.lab.statistics.scoring import is_played_together

_OF_A_QUICK_MOVE = 30  # such as greedy's, which tries each option once
_OF_A_CAREFUL_MOVE = 6  # in the search of a team, which does not play on at random
OF_A_MOVE_IN_PYTHON = 400


def work_of_a_game(rules: Rules, players: Sequence[str], length: float) -> float:
    """Of a game that lasts `length` decisions, which the players share evenly."""
    return length * sum(work_of_a_move(rules, name, length) for name in players) / len(players)


def work_of_a_move(rules: Rules, name: str, length: float) -> float:
    player = player_named(name, rules=rules)
    if not isinstance(player, Bot):
        return OF_A_MOVE_IN_PYTHON
    if isinstance(player.strategy, AtRandom):
        return 1
    searched = decisions_searched(player.strategy, rules, length / 2)
    if searched and is_played_together(rules):
        searched *= _OF_A_CAREFUL_MOVE
    return _OF_A_QUICK_MOVE + searched
