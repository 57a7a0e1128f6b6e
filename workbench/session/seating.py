"""Who sits in each seat of a game that people take part in."""

import re
from collections.abc import Sequence

from rulebender.dsl.diagnostics import RulesError
from rulebender.interpreter.errors import GameError
from rulebender.interpreter.game import Game
from rulebender.interpreter.history.state import Box
from rulebender.interpreter.rules import Rules
from rulebender.interpreter.saves import SavedGame
from rulebender.workbench.bots import Player, player_named
from rulebender.workbench.bots.trained import names_a_trained_player

HUMAN = "human"
BOT = "bot"
_GUESSES = 100
_BUILT_IN_PLAYER = re.compile(r"human|bot|random|greedy|mcts(:[0-9]{1,5})?")
_STRATEGY = re.compile(r"(\w+)(:-?[0-9]{1,9})*")


class BadPlayers(Exception):
    """The list of players does not suit the game."""


def names_in(typed: str) -> list[str]:
    """The players of a list such as `Human, mcts:500`."""
    names = [name.strip() for name in typed.split(",")]
    return [HUMAN if name.lower() == HUMAN else name for name in names]


def saved_names(saved: SavedGame, rules: Rules) -> list[str]:
    """Who played a saved game, if it says. It may come from anyone, so it cannot seat a Python file."""
    names = saved.notes.get("players")
    if not isinstance(names, list):
        return []
    return [name if _is_safe(name, rules) else BOT for name in map(str, names)]


def _is_safe(name: str, rules: Rules) -> bool:
    scripted = _STRATEGY.fullmatch(name)
    if scripted and scripted[1] in rules.program.strategies:
        return name.count(":") <= len(rules.program.strategies[scripted[1]].defaults)
    return bool(_BUILT_IN_PLAYER.fullmatch(name))


def has_private_things(box: Box) -> bool:
    """Whether one seat may know what another does not, so that a shared screen must be handed over."""
    slots = (slot for face in box.faces for slot in face.slots.values())
    return any(slot.is_for_some or slot.holds_unseen for slot in slots)


class Seating:
    """There is a name for each seat. Raises `BadPlayers`, or `RulesError` if a player's own Python file is at fault."""

    def __init__(self, names: Sequence[str], rules: Rules | None = None) -> None:
        self.names = tuple(names)
        self._bots: dict[tuple[int, int], Player] = {}
        for name in set(names) - {HUMAN}:
            _check(name, rules)

    def name(self, seat: int) -> str:
        """An edit to the scripts may add seats to a game in progress. People take those."""
        return self.names[seat] if seat < len(self.names) else HUMAN

    def is_human(self, seat: int) -> bool:
        return self.name(seat) == HUMAN

    def humans(self, game: Game) -> list[int]:
        return [seat for seat in range(game.rules.seats) if self.is_human(seat)]

    def must_pretend(self, game: Game) -> bool:
        """Whether the question is a quiet one, and some other person would notice if it were answered at once."""
        decision = game.decision
        if not decision or not decision.is_quiet:
            return False
        return any(seat != decision.player for seat in self.humans(game))

    def is_plainly_forced(self, game: Game) -> bool:
        """Whether there is only one option, and the other people can tell as much without seeing any secret.

        Otherwise, to skip the player would give something away, such as that they hold only one card of a suit.
        """
        decision = game.decision
        if not decision or len(decision.distinct) > 1 or decision.is_quiet:
            return False
        others = [seat for seat in self.humans(game) if seat != decision.player]
        return all(_looks_forced(game, seat, seed) for seed in range(_GUESSES) for seat in others)

    def bot(self, seat: int, game: Game) -> Player:
        """It has the game's seed, so that a seed gives the same game here as in `play_games`."""
        seed = game.seed or 0
        if (seat, seed) not in self._bots:
            self._bots[seat, seed] = player_named(self.name(seat), seed, rules=game.rules)
        return self._bots[seat, seed]


def _looks_forced(game: Game, seat: int, seed: int) -> bool:
    """In one world that the seat cannot tell from the true one."""
    try:
        decision = game.guess(seat, seed).decision
    except GameError:
        return False
    return decision is not None and len(decision.distinct) == 1


def _check(name: str, rules: Rules | None) -> None:
    try:
        player_named(name, rules=rules)
    except RulesError as error:
        if ".py" in name or names_a_trained_player(name):
            raise
        raise BadPlayers(f"{error.diagnostics[0].message} (a person is `{HUMAN}`)") from None
