"""What was worked out from a game's files. It is kept with a copy of them, and is good while they are the same.

Only what comes of scripts without errors may be kept. A file that is looked for and not found is always an error, so
nothing that is kept depends on a file's absence.
"""

import marshal
import os
from pathlib import Path
from typing import NamedTuple

from rulebender.dsl.cache import installation
from rulebender.dsl.diagnostics import RulesError
from rulebender.dsl.reading.bundled import release_holding
from rulebender.dsl.reading.disk import note_input, read_file
from rulebender.dsl.reading.files import Files


class Kept(NamedTuple):
    """`contents` and `games` are those of the `Files`. `places` says where each path led, through any links."""

    contents: dict[str, bytes]
    places: dict[str, str]
    games: dict[str, str]
    result: bytes


class GameEntry:
    """The place in the cache of one result, which `purpose` names. Make it before anything has read from `files`."""

    def __init__(self, files: Files, *purpose: object) -> None:
        self._files = files
        self._key = installation.key_of(files.entry, files.games, purpose)
        # Text that was handed over, as by an editor or a save, has not been held to the rules on what may be read.
        self._is_from_disk = not files.contents and not files.carried

    def recall(self) -> bytes | None:
        """If it finds the result, `files` is left just as if the work had been done."""
        kept = self.peek()
        if not kept:
            return None
        self.accept(kept)
        return kept.result

    def peek(self) -> Kept | None:
        """What is kept, if the files are still the same. Nothing is changed until it is accepted."""
        content = installation.find(self._key)
        if content is None or self._files.carried:
            return None
        kept = Kept(*marshal.loads(content))
        is_good = all(self._is_unchanged(path, kept.contents[path], kept.places[path]) for path in kept.contents)
        return kept if is_good else None

    def accept(self, kept: Kept) -> None:
        for path, content in kept.contents.items():
            if path not in self._files.contents and not release_holding(path):
                note_input(Path(path))
            self._files.contents[path] = content
        self._files.games = kept.games

    @property
    def can_keep(self) -> bool:
        return self._is_from_disk and installation.is_on()

    def keep(self, result: bytes) -> None:
        if self.can_keep:
            contents = self._files.contents
            places = {path: os.path.realpath(path) for path in contents}
            installation.keep({self._key: marshal.dumps((contents, places, self._files.games, result))})

    def _is_unchanged(self, path: str, content: bytes, place: str) -> bool:
        if path in self._files.contents:
            return self._files.contents[path] == content
        if release_holding(path):
            return True  # the archives are part of the installation
        try:
            # A link that leads somewhere new may lead out of the game's folder.
            return os.path.realpath(path) == place and read_file(Path(path)) == content
        except RulesError:
            return False
