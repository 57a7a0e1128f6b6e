"""The odds of a small game, found by playing every way that it can go, with every shuffle dealt in full."""

from collections import defaultdict
from fractions import Fraction

from rulebender.interpreter.inspection import fingerprint
from rulebender.interpreter.odds import Odds
from rulebender.interpreter.strategies import Scripted, preferred


class TooLarge(Exception):
    pass


class Guessed(Exception):
    """The strategy went by a guess, so it has no exact odds."""


def brute_force(rules, players, limit):
    """Raises `GameError` if the rules can fail."""
    results = defaultdict(Fraction)
    metrics = {name: defaultdict(Fraction) for name in rules.program.metrics}
    length = 0
    reached = [(rules.start(0, manual_chance=True), Fraction(1))]
    while reached:
        merged = {}
        for game, chance in reached:
            if not game.decision:
                results[game.result] += chance
                length += chance * game.decisions
                for name, value in game.metrics.items():
                    metrics[name][value] += chance
                continue
            indexes = _candidates(game, players)
            limit -= len(indexes)
            if limit < 0:
                raise TooLarge
            for after in map(game.choose, indexes):
                position = fingerprint(after)
                _, earlier = merged.get(position, (None, 0))
                merged[position] = after, earlier + chance / len(indexes)
        reached = list(merged.values())
    return Odds(results, metrics, length)


def _candidates(game, players):
    decision = game.decision
    player = None if decision.player is None else players[decision.player]
    if not isinstance(player, Scripted) or len(decision.options) == 1:
        return range(len(decision.options))
    liked = preferred(game, player)
    if liked.took_a_guess:
        raise Guessed
    return liked.indexes
