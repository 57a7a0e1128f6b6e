"""From a command line's wishes to a table with a game on it."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from pathlib import Path

from attrs import frozen

from rulebender.dsl.diagnostics import Diagnostic, RulesError, Severity
from rulebender.dsl.reading.bundled import bundled_games
from rulebender.interpreter.rules import Rules
from rulebender.interpreter.saves import SavedGame, read_save
from rulebender.workbench.bots import player_named
from rulebender.workbench.table.host import HUMAN, Host
from rulebender.workbench.table.shelf import Shelf, default_path


class BadPlayers(Exception):
    """The list of players does not suit the game."""


@frozen
class Wishes:
    players: str | None = None
    seed: int | None = None
    load: Path | None = None
    save: Path | None = None
    new: bool = False
    check: bool = False
    pace: float = 0.0


def is_save(game: str) -> bool:
    return game.lower().endswith((".jsonl", ".json"))


def game_of(path: Path) -> str:
    """A save names its game, which is bundled, or else lies here, beside the save, or in a folder above that."""
    name = Path(read_save(path).game).name
    if name in bundled_games():
        return name
    for folder in (Path.cwd(), *path.resolve().parents):
        if os.path.isfile(folder / name):
            return str(folder / name)
    raise RulesError(f"`{path}` is a game of `{name}`, which is not here: run `rulebender serve GAME --load {path}`")


def has_display() -> bool:
    """Without one, Python would open a text browser over the links."""
    return sys.platform != "linux" or bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))


def open_table(rules: Rules, wishes: Wishes, report: Callable[[str], None] = lambda text: None) -> Host:
    loaded = read_save(wishes.load) if wishes.load else None
    seats = rules.with_params(loaded.params).seats if loaded else rules.seats
    players = _seating(wishes.players or (HUMAN if loaded or seats == 1 else f"{HUMAN},bot"), seats)
    origin = loaded and (loaded.seed, loaded.params, len(loaded.events), wishes.load and wishes.load.resolve())
    shelf = Shelf(wishes.save or default_path(rules, rules.changed, wishes.seed, origin))
    try:
        host = Host(rules, players, shelf, pace=wishes.pace, check=wishes.check, report=report)
        if saved := _in_progress(rules, shelf, wishes, loaded, report) or loaded:
            host.open(saved)
        else:
            host.begin(wishes.seed)
    except BaseException:
        shelf.close()
        raise
    return host


def _in_progress(
    rules: Rules, shelf: Shelf, wishes: Wishes, loaded: SavedGame | None, report: Callable[[str], None]
) -> SavedGame | None:
    """A file that somebody named is never replaced unless it is a saved game, and then a copy is kept."""
    if not shelf.path.exists():
        return None
    if wishes.new and not wishes.save:
        report(f"The earlier game is kept in {shelf.set_file_aside()}")
        return None
    try:
        saved = read_save(shelf.path)
    except RulesError as error:
        advice = Diagnostic(
            None, f"to leave it be, give {'another --save' if wishes.save else '--new'}", "", Severity.NOTE
        )
        raise RulesError([*error.diagnostics, advice]) from None
    if wishes.new:
        report(f"The earlier game is kept in {shelf.set_file_aside()}")
        return None
    if wishes.save and not _is_as_wished(saved, rules, wishes, loaded):
        raise RulesError(f"`{shelf.path}` holds another game, seed or settings: give another --save, or --new")
    made = sum(getattr(event, "seat", None) is not None for event in saved.events)
    report(f"Going on with the game in progress, after {made} decision{'s' * (made != 1)}. --new starts afresh.")
    return saved


def _is_as_wished(saved: SavedGame, rules: Rules, wishes: Wishes, loaded: SavedGame | None) -> bool:
    """A table's own file may have been dealt again since, with another seed."""
    seed = loaded.seed if loaded else wishes.seed
    return (
        saved.game == Path(rules.name).name
        and all(saved.params.get(name) == value for name, value in rules.changed.items())
        and (seed in (None, saved.seed) or bool(wishes.save and _was_dealt_again(saved)))
    )


def _was_dealt_again(saved: SavedGame) -> bool:
    kept = saved.notes.get("table")
    return isinstance(kept, dict) and kept.get("dealt_again") is True


def _seating(given: str, seats: int) -> list[str]:
    names = [HUMAN if name.strip().lower() == HUMAN else name.strip() for name in given.split(",")]
    if len(names) > seats:
        raise BadPlayers(f"the game has {seats} seat{'s' * (seats > 1)}, and this names {len(names)} players")
    for name in set(names) - {HUMAN}:
        try:
            player_named(name)
        except RulesError as error:
            raise BadPlayers(f"{str(error).removeprefix('error: ')} (a person is `{HUMAN}`)") from None
    return names + names[-1:] * (seats - len(names))
