"""A game being played: who sits where, the moments that can be gone back to, and where it is saved."""

import os
import shlex
from collections.abc import Sequence
from pathlib import Path

from rulebender.dsl import limits
from rulebender.interpreter.game import Game
from rulebender.interpreter.saves import check_save_path, replace_save
from rulebender.workbench.bots import player_named

HUMAN = "human"


class Sitting:
    """`earlier` are the games in which a person was asked, and `save_to` is kept up to date."""

    def __init__(self, game: Game, players: Sequence[str], save_to: Path | None = None) -> None:
        self.game, self.players, self.save_to = game, players, save_to
        self.bots = {seat: player_named(name, game.seed or 0) for seat, name in enumerate(players) if name != HUMAN}
        self.humans = [seat for seat, name in enumerate(players) if name == HUMAN]
        self.earlier: list[Game] = []
        self.resumed_from: Path | None = None
        self._saved: Game | None = None

    @property
    def is_over(self) -> bool:
        return not self.game.decision or self.game.decisions >= limits.DECISIONS

    @property
    def asked(self) -> int | None:
        """The seat of the person who has a real choice to make, if the game is waiting for one."""
        decision = self.game.decision
        return decision.player if decision and decision.player in self.humans and len(decision.distinct) > 1 else None

    def choose(self, index: int) -> None:
        self.earlier += [self.game] * (self.asked is not None)
        self.game = self.game.choose(index)

    def step(self) -> None:
        """Take a decision that needs no person."""
        assert self.game.decision
        seat = self.game.decision.player
        self.choose(
            self.game.random_option() if seat is None else self.bots[seat].choose(self.game) if seat in self.bots else 0
        )

    def undo(self) -> bool:
        if undone := bool(self.earlier):
            self.game = self.earlier.pop()
        return undone

    def hint(self) -> int:
        return player_named("bot", self.game.seed or 0).choose(self.game)

    def save(self, path: Path | None = None) -> None:
        path = path or self.save_to
        if path and (path != self.save_to or self._saved is not self.game):
            if not self._saved or path != self.save_to:
                check_save_path(self.game, path)
            replace_save(self.game, path, {"players": [os.path.basename(name) for name in self.players]})
            self.save_to, self._saved = path, self.game

    def command(self) -> str | None:
        """A command line that goes on from here."""
        if self.save_to:
            file = str(self.save_to)
            return shlex.join(["rulebender", "play", self.game.rules.name, "--resume", file, "--save", file])
        again = self.game.command()
        return again and f"{again} --players {shlex.quote(','.join(self.players))}"
