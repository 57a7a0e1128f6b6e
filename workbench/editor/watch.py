"""Waiting for a game's files to change. A game has few files, so polling costs nothing and works on every disk."""

import os
import time
from collections.abc import Iterable
from pathlib import Path

from rulebender.dsl.diagnostics import RulesError
from rulebender.dsl.reading.disk import read_file
from rulebender.dsl.reading.files import Files

_PAUSE = 0.25


def wait_for_change(files: Files, others: Iterable[str] = ()) -> None:
    """Return when a file differs from what was read. Folders are watched too, in case a missing file turns up."""
    paths = {files.entry, *files.contents, *others}
    folders = {os.path.dirname(path) for path in paths}
    folders |= {inner.path for folder in folders if os.path.isdir(folder) for inner in _folders_in(folder)}
    before = _stamps(paths, folders)
    # Something may have been saved while the game was being checked.
    if all(_content(path) == content for path, content in files.contents.items()):
        while _stamps(paths, folders) == before:
            time.sleep(_PAUSE)
    time.sleep(_PAUSE / 2)  # editors save in more than one step


def _folders_in(folder: str) -> list[os.DirEntry[str]]:
    try:
        return [entry for entry in os.scandir(folder) if entry.is_dir() and entry.name[0] != "."][:100]
    except OSError:
        return []


def _content(path: str) -> bytes | None:
    try:
        return read_file(Path(path))
    except RulesError:
        return None


def _stamps(paths: set[str], folders: set[str]) -> dict[str, object]:
    stamps: dict[str, object] = {}
    for path in paths | folders:
        try:
            if path in folders:
                stamps[path] = {name for name in os.listdir(path) if name.endswith((".rules", ".csv", ".xlsx", ".txt"))}
            else:
                stamps[path] = (status := os.stat(path)).st_mtime_ns, status.st_size
        except (OSError, ValueError):
            stamps[path] = None
    return stamps
