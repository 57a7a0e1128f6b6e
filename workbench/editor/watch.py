"""Waiting for a game's files to change. A game has few files, so polling costs nothing and works on every disk."""

import os
import time
from collections.abc import Iterable
from pathlib import Path

from rulebender.dsl.diagnostics import RulesError
from rulebender.dsl.reading.bundled import release_holding
from rulebender.dsl.reading.disk import read_file, stamp_of
from rulebender.dsl.reading.files import Files

WATCHED_SUFFIXES = (".rules", ".csv", ".tsv", ".xlsx", ".txt")
_PAUSE = 0.25
_MOST_FOLDERS = 100


def wait_for_change(files: Files, others: Iterable[str] = ()) -> None:
    """Returns when a file differs from what was read. Folders are watched too, in case a missing file turns up."""
    paths = {files.entry, *files.contents, *others}
    folders = {os.path.dirname(path) for path in paths}
    for folder in list(folders):
        folders.update(_folders_in(folder))

    def look() -> list[object]:
        return [*map(stamp_of, paths), *map(_names_in, folders)]

    before = look()
    if not _changed_while_it_was_checked(files):
        while look() == before:
            time.sleep(_PAUSE)
    time.sleep(_PAUSE / 2)  # editors save in more than one step


def _changed_while_it_was_checked(files: Files) -> bool:
    on_disk = [path for path in files.contents if not release_holding(path)]
    try:
        return any(read_file(Path(path)) != files.contents[path] for path in on_disk)
    except RulesError:
        return True


def _folders_in(folder: str) -> list[str]:
    try:
        inner = [entry.path for entry in os.scandir(folder) if entry.is_dir() and not entry.name.startswith(".")]
    except (OSError, ValueError):
        return []
    return inner[:_MOST_FOLDERS]


def _names_in(folder: str) -> set[str] | None:
    try:
        return {name for name in os.listdir(folder) if name.endswith(WATCHED_SUFFIXES)}
    except (OSError, ValueError):
        return None
