"""Telling a game that is played together for a score from one that is won or lost.

Everybody "wins" a game that gives them all 1 point out of 25, so a win rate would say nothing true about it.
"""

from collections.abc import Iterator
from functools import lru_cache

from rulebender.dsl.program import Program, tree as t
from rulebender.interpreter.rules import Rules
from rulebender.workbench.bots import play_games

_TRIAL_GAMES = 20


@lru_cache(maxsize=16)
def is_played_for_a_score(rules: Rules) -> bool:
    """Whether the script sets the payoffs itself, and a few games show them to be the same for every seat.

    A script that also names winners is taken to be won or lost, unless some payoff is beyond 1 either way.
    """
    if not _sets_payoffs(rules.program):
        return False
    largest = 0
    for payoffs in _trial_payoffs(rules):
        if len(set(payoffs)) > 1:
            return False
        largest = max(largest, abs(payoffs[0]))
    return largest > 1 or not _names_winners(rules.program)


@lru_cache(maxsize=16)
def is_played_together(rules: Rules) -> bool:
    """Whether a few games show no seat doing better than another, and are not all merely drawn."""
    seen = set()
    for payoffs in _trial_payoffs(rules):
        if len(set(payoffs)) > 1:
            return False
        seen.add(payoffs[0])
    return rules.seats == 1 or any(seen) or is_played_for_a_score(rules)


def _trial_payoffs(rules: Rules) -> Iterator[tuple[int, ...]]:
    """The Python engine plays so few sooner than machine code is built."""
    for seed in range(_TRIAL_GAMES):
        (record,) = play_games(rules, ["random"], [seed], engine="python")
        yield record.payoffs
        if not record.finished and not record.ending and not record.error:
            return  # it went on for ever, which is too slow to do again


def _sets_payoffs(program: Program) -> bool:
    payoff = program.kinds["Player"].fields["payoff"]
    targets = [node.target for node in t.walk(tuple(program.all_routines())) if isinstance(node, t.Assign)]
    return any(isinstance(target, t.Read) and target.field is payoff for target in targets)


def _names_winners(program: Program) -> bool:
    return any(isinstance(node, t.End) and node.players for node in t.walk(tuple(program.all_routines())))
