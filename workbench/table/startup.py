"""From a command line's wishes to a table with a game on it: a new one, one in progress, or one that was loaded."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path

from attrs import frozen

from rulebender.dsl.diagnostics import Diagnostic, RulesError, Severity, plural
from rulebender.dsl.reading.bundled import bundled_games
from rulebender.interpreter.rules import Rules, load
from rulebender.interpreter.saves import Reopened, SavedGame, read_save, reopen
from rulebender.interpreter.timeline import choices_in
from rulebender.workbench.session.seating import BOT, HUMAN, BadPlayers, Seating, names_in
from rulebender.workbench.table.host import Host, TableNotes
from rulebender.workbench.table.table_files import TableFiles, default_path

Report = Callable[[str], None]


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


def rules_of_save(path: Path) -> Reopened:
    """For a save that is opened by itself. Its script on disk is preferred, as edits to that reach the table."""
    saved = read_save(path)
    script = None if saved.game in bundled_games() else _script_nearby(Path(saved.game).name, path)
    if not script:
        if not saved.own_scripts():
            advice = f"run `rulebender serve GAME --load {path}`"
            raise RulesError(f"`{path}` is a game of `{saved.game}`, which is not here: {advice}")
        return reopen(saved)
    try:
        return reopen(saved, load(script))
    except RulesError:  # the script is broken, has changed, or only has the same name
        if not saved.own_scripts():
            return Reopened(load(script))  # the table follows it as far as it fits
        return Reopened(saved.own_rules(), f"`{script}` does not give this game, so it goes on under its own scripts.")


def _script_nearby(name: str, save: Path) -> Path | None:
    """Here, beside the save, or in a folder above that."""
    for folder in (Path.cwd(), *save.resolve().parents):
        if os.path.isfile(folder / name):
            return folder / name
    return None


def open_table(rules: Rules, wishes: Wishes, report: Report = lambda text: None) -> Host:
    """Raises `BadPlayers` or `RulesError`."""
    loaded = read_save(wishes.load) if wishes.load else None
    seating = _seating(rules, wishes, loaded)
    files = TableFiles(wishes.save or _default_path(rules, wishes, loaded))
    try:
        host = Host(rules, seating, files, pace=wishes.pace, check=wishes.check, report=report)
        saved = _in_progress(rules, files, wishes, loaded, report) or loaded
        if saved:
            host.open(saved)
        else:
            host.begin(wishes.seed)
    except BaseException:
        files.close()
        raise
    return host


def _seating(rules: Rules, wishes: Wishes, loaded: SavedGame | None) -> Seating:
    """The last name fills the remaining seats. A loaded game is there to be looked at, so no bot plays on in it."""
    seats = rules.seats
    if loaded and "player_count" in loaded.params:
        seats = rules.with_params({"player_count": loaded.params["player_count"]}).seats
    if wishes.players:
        names = names_in(wishes.players)
    elif loaded or seats == 1:
        names = [HUMAN]
    else:
        names = [HUMAN, BOT]
    if len(names) > seats:
        raise BadPlayers(f"the game has {plural(seats, 'seat')}, and this names {len(names)} players")
    return Seating(names + names[-1:] * (seats - len(names)), rules)


def _default_path(rules: Rules, wishes: Wishes, loaded: SavedGame | None) -> Path:
    origin = None
    if loaded and wishes.load:
        origin = (loaded.seed, loaded.params, len(loaded.events), wishes.load.resolve())
    return default_path(rules, rules.changed, wishes.seed, origin)


def _in_progress(
    rules: Rules, files: TableFiles, wishes: Wishes, loaded: SavedGame | None, report: Report
) -> SavedGame | None:
    """The game to go on with, if the table's file has one."""
    if not files.path.exists():
        return None
    if wishes.new:
        if wishes.save:
            _read(files, wishes)  # a file that somebody named is moved only if it is a saved game
        report(f"The earlier game is kept in {files.set_aside()}")
        return None
    saved = _read(files, wishes)
    if wishes.save and not _is_as_wished(saved, rules, loaded.seed if loaded else wishes.seed):
        raise RulesError(f"`{files.path}` holds another game, seed or settings: give another --save, or --new")
    made = sum(chose.seat is not None for chose in choices_in(saved.events))
    report(f"Going on with the game in progress, after {plural(made, 'decision')}. --new starts afresh.")
    return saved


def _read(files: TableFiles, wishes: Wishes) -> SavedGame:
    try:
        return read_save(files.path)
    except RulesError as error:
        option = "another --save" if wishes.save else "--new"
        advice = Diagnostic(None, f"to leave it be, give {option}", "", Severity.NOTE)
        raise RulesError([*error.diagnostics, advice]) from None


def _is_as_wished(saved: SavedGame, rules: Rules, seed: int | None) -> bool:
    """A table's own file may have been dealt again since, with another seed."""
    notes = TableNotes.of(saved)
    same_seed = seed in (None, saved.seed) or (notes is not None and notes.dealt_again)
    same_settings = all(saved.params.get(name) == value for name, value in rules.changed.items())
    return saved.is_named_like(rules) and same_settings and same_seed
