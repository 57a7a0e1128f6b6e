"""One line of play, with the game as it stood at each decision."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from attrs import frozen

from rulebender.interpreter.errors import GameError
from rulebender.interpreter.game import Game
from rulebender.interpreter.history import events as e
from rulebender.interpreter.rules import Rules


@frozen
class Timeline:
    """`games[n]` is the game after n of the players' decisions. If the rules failed, the last is as far as they got."""

    games: tuple[Game, ...]
    failure: GameError | None = None

    @classmethod
    def start(cls, rules: Rules, seed: int | None, *, manual_chance: bool = False, check: bool = False) -> Timeline:
        return cls(())._then(lambda: rules.start(seed, manual_chance=manual_chance, check=check))

    @property
    def game(self) -> Game:
        return self.games[-1]

    @property
    def end(self) -> int:
        return len(self.games) - 1

    @property
    def choices(self) -> list[e.Chose]:
        return choices_in(self.game.events)

    def until(self, position: int) -> Timeline:
        return self if position >= self.end else Timeline(self.games[: position + 1])

    def choose(self, index: int) -> Timeline:
        """A game that waits for chance is no position of its own, so what follows it takes its place."""
        earlier = self.games[:-1] if self._waits_for_chance else self.games
        return Timeline(earlier)._then(lambda: self.game.choose(index))

    def settled(self) -> Timeline:
        """After whatever chance has to decide, in a game whose chance was dictated until now."""
        line = self
        while line._waits_for_chance:
            line = line.choose(line.game.random_option())
        return line

    def follow(self, choices: Sequence[e.Chose]) -> tuple[Timeline, int]:
        """After as many of these answers as are on offer, and how many that was."""
        line = self
        for taken, chose in enumerate(choices):
            decision = line.game.decision
            found = decision.find(chose.words) if decision and decision.player == chose.seat else []
            if not found:
                return line, taken
            line = line.choose(chose.index if chose.index is not None and chose.index in found else found[0])
        return line, len(choices)

    @property
    def _waits_for_chance(self) -> bool:
        return bool(self.game.decision and self.game.decision.player is None)

    def _then(self, step: Callable[[], Game]) -> Timeline:
        try:
            return Timeline((*self.games, step()))
        except GameError as error:
            if not error.game:
                raise
            return Timeline((*self.games, error.game), error)


def choices_in(events: Sequence[e.Event]) -> list[e.Chose]:
    return [event for event in events if isinstance(event, e.Chose)]
