"""Which files a game may read, and a record of those that it did.

Scripts may come from anybody, so one reads only its own folder and the bundled games. All reading goes through a
`Files`, which keeps what it has read. That copy is what lets a game be sent to a worker process or stored in a save,
and what lets an editor check text that has not been saved.
"""

import hashlib
from pathlib import Path, PurePosixPath
from posixpath import normpath

from attrs import define, evolve, field

from rulebender.dsl.diagnostics import Diagnostic, RulesError
from rulebender.dsl.reading.bundled import (
    archived_files,
    bundled_games,
    release_holding,
    released_game,
    released_games,
)
from rulebender.dsl.reading.disk import read_input
from rulebender.dsl.reading.encodings import Decoded, read_text
from rulebender.dsl.reading.finding import find_game
from rulebender.dsl.source import Source, Span

_DIGEST_LENGTH = 16


def _todays_games() -> dict[str, str]:
    return {name: path.as_posix() for name, path in bundled_games().items()}


@define
class Files:
    """Every file behind one game, by absolute path. What `contents` holds already is not read from disk.

    `games` has the entry file of each bundled game that a script may import by name. The files are `carried` if they
    came out of a saved game, and so are on no disk.
    """

    entry: str
    contents: dict[str, bytes] = field(factory=dict, repr=False)
    games: dict[str, str] = field(factory=_todays_games)
    carried: bool = False

    def __attrs_post_init__(self) -> None:
        release = release_holding(self.entry)
        if release and not self.bundled_name:
            self.games = self.games | {f"{name}@{release}": path for name, path in released_games(release).items()}

    @classmethod
    def of(cls, game: str | Path) -> "Files":
        return cls(find_game(game).as_posix())

    @property
    def bundled_name(self) -> str | None:
        return next((name for name, path in self.games.items() if path == self.entry), None)

    def with_text(self, path: str, text: str) -> "Files":
        return evolve(self, contents={**self.contents, path: text.encode("utf-8", "replace")})

    # ------------------------------------------------------------ reading

    def read(self, path: str, where: Span | None = None) -> bytes:
        if path not in self.contents:
            release = release_holding(path)
            if release and path in archived_files(release):
                self.contents[path] = archived_files(release)[path]
            else:
                self.contents[path] = read_input(Path(path), where)
        return self.contents[path]

    def source(self, path: str, where: Span | None = None) -> Source:
        return self.decoded(path, where).source

    def decoded(self, path: str, where: Span | None = None) -> Decoded:
        return read_text(path, self.name(path), self.read(path, where))

    def game(self, name: str) -> str | None:
        """The entry file of the bundled game that a script imports by this name."""
        if name not in self.games and (released := released_game(name)):
            self.games = self.games | {name: released}
        return self.games.get(name)

    def beside(self, where: Span, relative: str) -> str:
        """The path that a script means, which must lie in its own game's folder."""
        script = PurePosixPath(where.source.path)
        path = normpath(script.parent / relative.replace("\\", "/"))
        if not self._is_within(path, self.folder_of(str(script)) or script.parent):
            problem = f"`{relative}` is outside the game's folder"
            raise RulesError([Diagnostic(where, problem, "a script reads only its own folder and the bundled games")])
        return path

    def _is_within(self, path: str, folder: PurePosixPath) -> bool:
        if not PurePosixPath(path).is_relative_to(folder):
            return False
        if path in self.contents:
            return True
        try:  # a link may lead out of the folder
            return Path(path).resolve().is_relative_to(Path(folder).resolve())
        except (OSError, ValueError, RuntimeError):
            return False

    # ------------------------------------------------------------ naming

    def folder_of(self, path: str) -> PurePosixPath | None:
        """The folder of the game that a file belongs to."""
        for entry in (*self.games.values(), self.entry):
            folder = entry.rpartition("/")[0]
            if path.startswith(f"{folder}/"):
                return PurePosixPath(entry).parent
        return None

    def name(self, path: str) -> str:
        """A path from its game's folder, which says nothing of this machine."""
        folder = self.folder_of(path)
        if folder:
            return str(PurePosixPath(path).relative_to(folder))
        return PurePosixPath(path).name

    def digest(self) -> str:
        """A hash of the files read and of their names. The entry file and the folder may be called anything."""
        parts = []
        for path, content in self.contents.items():
            name = "" if path == self.entry else self.name(path)
            parts.append(name.encode("utf-8", "replace") + b"\0" + content)
        return _digest(parts)

    def digest_without_names(self) -> str:
        """The hash that saved games of version 1 have."""
        return _digest(list(self.contents.values()))


def _digest(parts: list[bytes]) -> str:
    hashes = sorted(hashlib.sha256(part).digest() for part in parts)
    return hashlib.sha256(b"".join(hashes)).hexdigest()[:_DIGEST_LENGTH]
