"""A game being played: its line of play, who plays it, and the file that it is saved in."""

import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from rulebender.dsl import limits
from rulebender.interpreter.errors import GameError
from rulebender.interpreter.game import Game
from rulebender.interpreter.saves import check_save_path, replace_save
from rulebender.interpreter.timeline import Timeline
from rulebender.workbench.bots import player_named
from rulebender.workbench.bots.players import Bot
from rulebender.workbench.session.seating import BOT, Seating

_HANDS_IMAGINED = 40


class Session:
    """`notes` go into each save, for whoever opens it again.

    A `save_path` that is given here is taken to be the caller's own. One that a user names goes through `save_as`.
    """

    def __init__(self, timeline: Timeline, seating: Seating, save_path: Path | None = None) -> None:
        self.timeline = timeline
        self.seating = seating
        self.save_path = save_path
        # A Python player goes by its file's name alone, so that a save says nothing of this machine.
        self.notes: dict[str, Any] = {"players": [os.path.basename(name) for name in seating.names]}
        self._saved: Game | None = None

    @property
    def game(self) -> Game:
        return self.timeline.game

    @property
    def is_over(self) -> bool:
        return not self.game.decision or self.game.decisions >= limits.DECISIONS

    # ------------------------------------------------------------ whose move it is

    def person_asked(self, game: Game) -> int | None:
        """The seat of the person who must answer there, if anybody must."""
        decision = game.decision
        if not decision or decision.player is None or not self.seating.is_human(decision.player):
            return None
        return decision.player if len(decision.distinct) > 1 or self.seating.must_pretend(game) else None

    def bot_asked(self, game: Game) -> int | None:
        seat = game.decision.player if game.decision else None
        if seat is None or self.seating.is_human(seat):
            return None
        return seat

    def automatic_answer(self, game: Game) -> int:
        """For a decision that needs no person: a bot's, chance's, or one that leaves no real choice."""
        assert game.decision
        if game.decision.player is None:
            return game.random_option()
        seat = self.bot_asked(game)
        if seat is None:
            return 0
        bot = self.seating.bot(seat, game)
        if isinstance(bot, Bot) and len(game.decision.distinct) == 1 and self.seating.must_pretend(game):
            self._pretend_to_think(bot, game)
        return bot.choose(game)

    def _pretend_to_think(self, bot: Bot, game: Game) -> None:
        """A bot with no reaction takes as long as one with, by thinking about a hand that it might have had."""
        onlooker = self.seating.humans(game)[0]
        for seed in range(_HANDS_IMAGINED):
            with suppress(GameError):
                world = game.guess(onlooker, seed)
                if world.decision and len(world.decision.distinct) > 1:
                    bot.choose(world)
                    return

    def hint(self) -> int:
        return player_named(BOT, self.game.seed or 0).choose(self.game)

    # ------------------------------------------------------------ moving

    def choose(self, index: int) -> None:
        """Raises `IllegalAnswer` or `GameError`, and then stays where it was."""
        line = self.timeline.choose(index)
        if line.failure:
            raise line.failure
        if not self.seating.humans(line.game):
            line = Timeline((line.game,))  # nobody can undo, and a long game's positions take much memory
        self.timeline = line

    def last_real_choice(self, seat: int | None = None) -> int | None:
        """The latest earlier position in which a person had a real choice: the one in this seat, or else any."""
        for position in reversed(range(self.timeline.end)):
            asked = self.person_asked(self.timeline.games[position])
            if asked is not None and seat in (None, asked):
                return position
        return None

    def undo(self) -> bool:
        position = self.last_real_choice()
        if position is not None:
            self.timeline = self.timeline.until(position)
        return position is not None

    def save_and_go_to(self, timeline: Timeline, notes: Mapping[str, Any]) -> None:
        """These are added to its notes. If it cannot be saved, the session stays where it was."""
        self.notes |= notes
        self._write(timeline.game, self.save_path)
        self.timeline = timeline

    # ------------------------------------------------------------ saving

    def save(self) -> None:
        """Brings the file up to date, if there is one."""
        if self._saved is not self.game:
            self._write(self.game, self.save_path)

    def save_as(self, path: Path) -> None:
        """Raises `RulesError` if the file is not free for this game. Otherwise later saves go there too."""
        if path != self.save_path:
            check_save_path(self.game, path)
        self._write(self.game, path)
        self.save_path = path

    def _write(self, game: Game, path: Path | None) -> None:
        if path:
            replace_save(game, path, self.notes)
            self._saved = game
