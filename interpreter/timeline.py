"""One line of play, with the game as it stood at each decision, and the one loop that replays recorded answers."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from attrs import frozen

from rulebender.interpreter.decisions import Decision
from rulebender.interpreter.errors import GameError
from rulebender.interpreter.game import Game
from rulebender.interpreter.history import events as e
from rulebender.interpreter.rules import Rules


@frozen(eq=False)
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
        if position >= self.end:
            return self
        return Timeline(self.games[: position + 1])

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
            index = _option_for(chose, line.game.decision)
            if index is None:
                return line, taken
            line = line.choose(index)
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


def choices_in(events: Iterable[e.Event]) -> list[e.Chose]:
    return [event for event in events if isinstance(event, e.Chose)]


def _option_for(chose: e.Chose, decision: Decision | None) -> int | None:
    """An answer is found by its words, so that it survives an edit that adds options or reorders them."""
    if not decision or decision.player != chose.seat:
        return None
    found = decision.find(chose.words)
    if chose.index in found:
        return chose.index
    return found[0] if found else None
