"""The exact chance of each way that a game can end. exact/__init__.py says how that is worked out."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from math import lcm
from typing import NamedTuple

from rulebender.dsl.diagnostics import RulesError
from rulebender.interpreter.errors import GameError
from rulebender.interpreter.exact.budget import Budget, OutOfSteps
from rulebender.interpreter.exact.graph import Endless, Graph, TooManyWays
from rulebender.interpreter.exact.machine import Machine
from rulebender.interpreter.exact.seating import Follower, NeedsABot, NeedsAGuess, Seating
from rulebender.interpreter.exact.shuffling import Shuffle
from rulebender.interpreter.exact.steps import End, StartOverForAMetric, Stepper
from rulebender.interpreter.exact.unknowns import StartOver
from rulebender.interpreter.execution.crashes import diagnose
from rulebender.interpreter.execution.position import Crashed
from rulebender.interpreter.game import metric_value
from rulebender.interpreter.history.state import Result
from rulebender.interpreter.rules import Rules
from rulebender.interpreter.search import AtRandom
from rulebender.interpreter.strategies import Scripted

_MOST_DIGITS = 4_000  # Python refuses to print a much longer number
_GAMES_IN_SEARCH_OF_A_FAILURE = 100
_SHARE_TO_BLAME = 50
_SHARE_FOR_SEPARATE_WALKS = 4  # they may take about one part in so many of the steps


class Odds(NamedTuple):
    """The chance of each result and of each value of each metric, and the mean number of decisions."""

    results: Mapping[Result, Fraction]
    metrics: Mapping[str, Mapping[int | str, Fraction]]
    length: Fraction


class GaveUp(RulesError):
    """The odds cannot be worked out. `message` says why, and what may help."""

    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.message = message


def odds_of(rules: Rules, players: Sequence[Scripted | AtRandom], limit: int) -> Odds:
    """With a player for each seat. Raises `GaveUp` after `limit` steps, and `GameError` if the rules can fail."""
    rules.need_game()
    walker = _Walker(rules, [_follower(rules, player) for player in players], limit)
    try:
        return walker.odds()
    except Crashed as crash:
        raise _error(rules, crash) from None
    except OutOfSteps as too_many:
        raise GaveUp(f"this game is too large for exact odds: {walker.why(too_many)}") from None
    except Endless:
        raise GaveUp("this game has no exact odds: it can come to a position from which it never ends") from None
    except NeedsAGuess as guess:
        raise GaveUp(
            f"the strategy `{guess.strategy.name}` has no exact odds, as it guesses at what its seat may not know. "
            "Have it ask only about open zones and its own hand"
        ) from None
    except NeedsABot as bot:
        raise GaveUp(
            f"the strategy `{bot.strategy.name}` has no exact odds, as it leaves some choices to "
            f"`{bot.strategy.last_resort.player}`. Leave them to `random` instead"
        ) from None


def _follower(rules: Rules, player: Scripted | AtRandom) -> Follower | None:
    if isinstance(player, AtRandom):
        return None
    return Follower(player.strategy_in(rules), tuple(player.orders(rules)))


class _Walker:
    def __init__(self, rules: Rules, seating: Seating, limit: int) -> None:
        self._rules = rules
        self._limit = limit
        self._budget = Budget(limit)
        self._machine = Machine(rules.program, rules.settings, seating, self._budget)

    def odds(self) -> Odds:
        """Where each metric tells other cards apart, a walk for each is far smaller than one for all."""
        names = list(self._rules.program.metrics)
        try:
            return self._walk(names)
        except StartOverForAMetric:
            metrics: dict[str, Mapping[int | str, Fraction]] = {}
            for name in names:
                self._machine.forget_guesses()
                odds = self._walk([name])
                metrics.update(odds.metrics)
            return odds._replace(metrics=metrics)

    def _walk(self, names: Sequence[str]) -> Odds:
        metrics = self._rules.program.metrics
        stepper = Stepper(self._machine, [self._machine.settled.compiled.entry(metrics[name]) for name in names])
        while True:
            before = self._budget.left
            try:
                return self._summed(names, *Graph(stepper.start(), stepper.step, self._budget).chances())
            except StartOverForAMetric:
                cost_of_separate_walks = (before - self._budget.left) * len(names)
                if len(names) > 1 and cost_of_separate_walks * _SHARE_FOR_SEPARATE_WALKS < self._budget.left:
                    raise
            except StartOver:
                pass

    def _summed(self, names: Sequence[str], ends: Mapping[End, Fraction], length: Fraction) -> Odds:
        assert sum(ends.values()) == 1
        if lcm(length.denominator, *(chance.denominator for chance in ends.values())) > 10**_MOST_DIGITS:
            raise GaveUp(f"this game is too large for exact odds: its fractions have over {_MOST_DIGITS:,} digits")
        results: dict[Result, Fraction] = defaultdict(Fraction)
        words: dict[str, dict[int, Fraction]] = {name: defaultdict(Fraction) for name in names}
        for end, chance in ends.items():
            results[end.result] += chance
            for name, word in zip(names, end.metrics, strict=True):
                words[name][word] += chance
        routines = self._rules.program.metrics
        metrics = {
            name: {metric_value(routines[name], word): chance for word, chance in sorted(chances.items())}
            for name, chances in words.items()
        }
        return Odds(dict(results), metrics, length)

    def why(self, too_many: OutOfSteps) -> str:
        step = too_many.step if isinstance(too_many, TooManyWays) else None
        # A step is to blame only if it would be large even as the first.
        if not step or step.size * _SHARE_TO_BLAME < self._limit:
            return (
                f"it was given up after {self._limit:,} steps. "
                "Ask a smaller question: end the game sooner, or look at fewer cards and dice"
            )
        if isinstance(step.cause, Shuffle):
            return self._why_followed(step.cause)
        return (
            f"some cards that it counts can be of {step.size:,} different makeups. "
            "Ask about a field or a few names at a time, or about fewer cards"
        )

    def _why_followed(self, shuffle: Shuffle) -> str:
        start = f"a shuffle of `{self._machine.name_of_zone(shuffle.field)}` must follow {len(shuffle.followed)} cards"
        if self._machine.hopes.by_age.intersection(shuffle.followed):
            return f"{start} one by one, as `every` or `the` finds them by their age. Go through their zone instead"
        return (
            f"{start} one by one, as a local or a field holds them, or their owners or `var` fields differ. "
            "Shuffle before naming them or changing them"
        )


def _error(rules: Rules, crash: Crashed) -> GameError:
    """The walk has no seed to replay, so a game that fails in the same way is given instead, if one is soon found."""
    error = GameError(diagnose(crash), None)
    for seed in range(_GAMES_IN_SEARCH_OF_A_FAILURE):
        try:
            _ = rules.start(seed).play_out().metrics
        except GameError as played:
            return played
    return error
