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
from rulebender.workbench.table.branches import Outline
from rulebender.workbench.table.host import Host
from rulebender.workbench.table.table_files import TableFiles, default_path
from rulebender.workbench.table.table_notes import TableNotes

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
        saved = _in_progress(rules, files, wishes, loaded, report)
        if loaded and wishes.load:
            _open_loaded(host, wishes, wishes.load, loaded, saved)
        elif saved:
            _resume(host, saved)
        else:
            host.begin(wishes.seed)
    except BaseException:
        files.close()
        raise
    return host


def _resume(host: Host, saved: SavedGame) -> None:
    made = sum(chose.seat is not None for chose in choices_in(saved.events))
    host.report(f"Going on with the game in progress, after {plural(made, 'decision')}. --new starts afresh.")
    host.resume(saved)


def _open_loaded(host: Host, wishes: Wishes, path: Path, loaded: SavedGame, in_progress: SavedGame | None) -> None:
    """The table may have been opened on this file before, and have a game in progress that came of it."""
    if not in_progress:
        host.open(loaded, path)
    elif _is_left_behind(loaded, in_progress) and not wishes.save:
        kept = host.files.branch(host.branches.keep_file(host.files.path, in_progress))
        news = f"This is {path.name} again. The game that was last on this table is kept in {kept.name}."
        host.report(news)
        host.open(loaded, path)
        host.announce(news)
    else:
        _resume(host, in_progress)
        if Outline.of(in_progress).answers != Outline.of(loaded).answers or in_progress.seed != loaded.seed:
            host.announce(f"This goes on from where you stopped. To open {path.name} afresh, add --new.")


def _is_left_behind(loaded: SavedGame, in_progress: SavedGame) -> bool:
    """Whether the table has gone on to another deal, or to a line in which a saved failure is not to be seen."""
    if in_progress.seed != loaded.seed:
        return True
    return "failure" in loaded.notes and not Outline.of(in_progress).follows(Outline.of(loaded))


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
