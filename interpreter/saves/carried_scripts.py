"""The scripts that a save carries: every file that its game read, the bundled games' included.

They are stored under names that say nothing of the machine. Read back, they have paths that run through the save as if
it were a folder. No such path can exist on a disk, so a save from a stranger reads nothing but itself.
"""

import base64
from pathlib import Path, PurePosixPath
from typing import Any

from rulebender.dsl import limits
from rulebender.dsl.reading.bundled import released_games
from rulebender.dsl.reading.files import Files
from rulebender.dsl.source import printable

_OWN_FOLDER = "game"


def scripts_as_json(files: Files) -> dict[str, Any]:
    games = {name: entry for name, entry in files.games.items() if entry in files.contents}
    folders = {PurePosixPath(files.entry).parent: _OWN_FOLDER}
    for name, entry in games.items():
        folders.setdefault(PurePosixPath(entry).parent, name)

    def stored_name(path: str) -> str:
        folder = next(folder for folder in folders if PurePosixPath(path).is_relative_to(folder))
        return f"{folders[folder]}/{PurePosixPath(path).relative_to(folder)}"

    return {
        "entry": stored_name(files.entry),
        "games": {name: stored_name(entry) for name, entry in games.items()},
        "files": {stored_name(path): _as_json(content) for path, content in files.contents.items()},
    }


def _as_json(content: bytes) -> str | dict[str, str]:
    try:
        return content.decode("utf-8")
    except UnicodeDecodeError:
        return {"base64": base64.b64encode(content).decode("ascii")}


def scripts_from_json(stored: object, save: Path) -> Files:
    """Raises `ValueError` for what `scripts_as_json` could not have written."""
    root = save.absolute().as_posix()
    match stored:
        case {"entry": entry, "games": dict(games), "files": dict(files)}:
            contents = {_path(root, name): _content(content) for name, content in files.items()}
            entries = {printable(name): _path(root, path) for name, path in games.items()}
            if {_path(root, entry), *entries.values()} <= contents.keys():
                return Files(_path(root, entry), contents, entries, carried=True)
    raise ValueError


def _path(root: str, name: object) -> str:
    if not isinstance(name, str):
        raise ValueError
    parts = name.split("/")
    if len(parts) < 2 or {"", ".", ".."}.intersection(parts) or "\\" in name:
        raise ValueError
    return f"{root}/{name}"


def _content(stored: object) -> bytes:
    match stored:
        case str(text):
            content = text.encode("utf-8")
        case {"base64": str(text)}:
            content = base64.b64decode(text, validate=True)
        case _:
            raise ValueError
    if len(content) > limits.FILE_BYTES:
        raise ValueError
    return content


def first_release(game: str) -> Files | None:
    """The scripts of a version 1 save, which carries none, if its game is a bundled one."""
    entry = released_games(1).get(game)
    return Files(entry) if entry else None


def over_earlier_games(today: Files, carried: Files | None) -> Files:
    """Today's scripts, but with the bundled games as a save had them: `carried`, or else those of release 1."""
    games = dict(carried.games if carried else released_games(1))
    contents = dict(carried.contents) if carried else {}
    name = today.bundled_name
    if name in games:
        return Files(games[name], contents, games, carried=True) if carried else Files(games[name])
    return Files(today.entry, contents, today.games | games, carried=True)
