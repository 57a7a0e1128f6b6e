"""One way of playing a game: its scripts, its settings and its players.

An experiment plays several configurations on the same seeds, as a clinical trial has several arms. A configuration is
plain data that carries the scripts' text. So it can be sent to a worker that has none of the files, and two that would
play the same games are equal, which lets an experiment play those only once.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path

from attrs import evolve, field, frozen

from rulebender.dsl.diagnostics import RulesError
from rulebender.dsl.reading.files import Files
from rulebender.dsl.secrets import secrets_of
from rulebender.interpreter.commands import play_command
from rulebender.interpreter.rules import Rules, Setting, load, load_files
from rulebender.workbench.bots import player_named
from rulebender.workbench.lab.errors import QuestionError
from rulebender.workbench.lab.params import seat_params, spell_setting
from rulebender.workbench.lab.runs.card_swaps import Ban, Swap, swapped

GameLike = Rules | str | Path
Players = str | Sequence[str]


@frozen
class Configuration:
    """`players` has a name for each seat.

    With a `seed_shift`, it plays seeds that are so much higher, and so shares no luck with the other configurations.
    """

    files: Files = field(eq=False, repr=False)
    digest: str
    settings: tuple[tuple[str, Setting], ...]
    players: tuple[str, ...]
    swap: Swap | Ban | None = None
    seed_shift: int = 0

    @classmethod
    def of(cls, game: GameLike, players: Players) -> Configuration:
        """One player's name seats that player everywhere. Several names set the number of seats, if that is open."""
        rules = game if isinstance(game, Rules) else load(game)
        rules.need_game()
        names = player_names(players)
        if len(names) not in (1, rules.seats):
            rules = _with_seats(rules, len(names))
        for name in names:
            _check_player(name, rules)
        return cls(rules.program.files, rules.digest, tuple(rules.changed.items()), _seated(names, rules.seats))

    @property
    def rules(self) -> Rules:
        return _build(self, self.files.entry)

    @property
    def seats(self) -> int:
        return len(self.players)

    @property
    def endings(self) -> list[str]:
        """The names of the game's endings. The first is built in, and the script declares the rest."""
        return list(self.rules.program.enums["Ending"].members)

    @property
    def decks(self) -> tuple[str, ...]:
        """The name of each seat's deck or side. It is empty if the game has no such params."""
        rules = self.rules
        return tuple(spell_setting(rules.params[name]) for name in seat_params(rules))

    def unfair_guesses(self) -> list[str]:
        """A sentence for each place where its bots do not play as a person in their seat could."""
        if set(self.players) == {"random"}:
            return []
        flaws = secrets_of(self.rules.program).flaws_in_order()
        return [f"The bots' results may be wrong. At {flaw.span}, {flaw.message}." for flaw in flaws]

    def with_params(self, params: Mapping[str, object]) -> Configuration:
        """Raises `RulesError` if the settings are not legal."""
        rules = self.rules.with_params(params)
        if rules.seats != self.seats and len(set(self.players)) > 1:
            raise QuestionError("the number of seats changes, so name one player for all of them", "players")
        return evolve(self, settings=tuple(rules.changed.items()), players=_seated(self.players, rules.seats))

    def with_players(self, players: Sequence[str]) -> Configuration:
        """The names are repeated, or cut short, to fill the seats."""
        return evolve(self, players=_seated(players, self.seats))

    def replay_command(self, seed: int, *, check: bool) -> str:
        """The command that shows one of its games. A game that broke an invariant fails again only with `check`."""
        assert self.swap is None, "no command line can swap a card"
        return play_command(self.rules, seed, players=self.players, check=check)


@lru_cache(maxsize=512)
def _build(config: Configuration, _entry: str) -> Rules:
    """Copies of a game are equal wherever they lie. The path is in the cache's key so that each keeps its own name."""
    rules = load_files(config.files, dict(config.settings))
    if config.swap:
        return swapped(rules, config.swap)
    return rules


def player_names(players: Players) -> list[str]:
    if isinstance(players, str):
        players = players.split(",")
    return [name.strip() for name in players]


def _with_seats(rules: Rules, count: int) -> Rules:
    fewest, most = rules.program.seats
    if not fewest <= count <= most or "player_count" in rules.changed:
        raise QuestionError(f"name one player for every seat, or {rules.seats}, not {count}", "players")
    return rules.with_params({"player_count": count})


def _check_player(name: str, rules: Rules) -> None:
    try:
        player_named(name, rules=rules)
    except RulesError as error:
        raise QuestionError(str(error).removeprefix("error: "), "players") from None


def _seated(names: Sequence[str], seats: int) -> tuple[str, ...]:
    return tuple(names[seat % len(names)] for seat in range(seats))
