"""One way of playing a game: its scripts, settings and players. An experiment plays several on the same seeds."""

from __future__ import annotations

import zlib
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path

from attrs import evolve, field, frozen

from rulebender.dsl.diagnostics import RulesError
from rulebender.dsl.program import BOOL, Enum, Param, show
from rulebender.dsl.reading.files import Files
from rulebender.interpreter.commands import play_command
from rulebender.interpreter.rules import Rules, Setting, load, load_files
from rulebender.workbench.bots import player_named
from rulebender.workbench.lab.swaps import Swap, swapped

GameLike = Rules | str | Path
Players = str | Sequence[str]


class QuestionError(RulesError):
    """The experiment that was asked for makes no sense. `option` is the argument at fault."""

    def __init__(self, message: str, option: str = "") -> None:
        super().__init__(message)
        self.message, self.option = message, option


@frozen
class Arm:
    """It carries the scripts, so a worker needs none of the files, and builds each arm only once.

    One with a `shift` plays seeds that much higher, and so shares no luck with the others.
    """

    files: Files = field(eq=False, repr=False)
    digest: str
    settings: tuple[tuple[str, Setting], ...]
    players: tuple[str, ...]
    swap: Swap | None = None
    shift: int = 0

    @classmethod
    def of(cls, game: GameLike, players: Players) -> Arm:
        rules = game if isinstance(game, Rules) else load(game)
        rules.need_game()
        names = [name.strip() for name in (players.split(",") if isinstance(players, str) else players)]
        fewest, most = rules.program.seats
        if len(names) not in (1, rules.seats) and fewest <= len(names) <= most and "player_count" not in rules.changed:
            rules = rules.with_params({"player_count": len(names)})
        if len(names) not in (1, rules.seats):
            raise QuestionError(f"name one player for every seat, or {rules.seats}, not {len(names)}", "players")
        for name in names:
            try:
                player_named(name, 0)
            except RulesError as error:
                raise QuestionError(str(error).removeprefix("error: "), "players") from None
        seated = tuple(names if len(names) > 1 else names * rules.seats)
        return cls(rules.program.files, rules.digest, tuple(rules.changed.items()), seated)

    @property
    def rules(self) -> Rules:
        return _build(self)

    def with_params(self, params: Mapping[str, object]) -> Arm:
        """Raises `RulesError` if the settings are not legal."""
        rules = self.rules.with_params(params)
        if rules.seats != len(self.players) and len(set(self.players)) > 1:
            raise QuestionError("the number of seats changes, so name one player for all of them", "players")
        return evolve(self, settings=tuple(rules.changed.items()), players=(self.players * rules.seats)[: rules.seats])

    def replay(self, seed: int, check: bool = False) -> str:
        """The command that shows one of its games."""
        return play_command(self.rules, seed, players=self.players, check=check)


@lru_cache(maxsize=512)
def _build(arm: Arm) -> Rules:
    rules = load_files(arm.files, dict(arm.settings))
    return swapped(rules, arm.swap) if arm.swap else rules


def game_name(rules: Rules) -> str:
    """As it would be typed here."""
    path = Path(rules.name)
    return path.relative_to(Path.cwd()).as_posix() if path.is_relative_to(Path.cwd()) else rules.name


def spell(value: object) -> str:
    """A setting as it is typed. A list of cards that came from no file gets a mark, to tell it from another."""
    if isinstance(value, tuple):
        return getattr(value, "path", None) or f"{len(value)} cards #{zlib.crc32(ascii(value).encode()) % 0x10000:04x}"
    return str(value).lower() if isinstance(value, bool) else str(value)


def spell_all(settings: Mapping[str, object]) -> str:
    return ", ".join(f"{name}={spell(value)}" for name, value in settings.items())


def choices_of(param: Param) -> list[Setting]:
    """Every value that a param can have, or nothing if it is a number without bounds."""
    if param.type is BOOL:
        return [False, True]
    if param.choices:
        return [choice if isinstance(choice, int) else show(choice) for choice in param.choices]
    if isinstance(param.type, Enum):
        return list(param.type.members)
    return list(range(param.bounds[0], param.bounds[1] + 1)) if param.bounds else []


def seat_params(rules: Rules) -> list[str]:
    """The params that give each seat its deck or side: the first that are named like `deck_1`, `deck_2`, ..."""
    for name, param in rules.program.params.items():
        family = [f"{name.removesuffix('_1')}_{seat + 1}" for seat in range(rules.seats)]
        if not isinstance(param.default, int) and all(member in rules.program.params for member in family):
            return family
    return []
