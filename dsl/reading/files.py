"""Which files a game may read, and a record of those that it did."""

import hashlib
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path, PurePosixPath
from posixpath import normpath

from attrs import define, field

from rulebender.dsl import limits
from rulebender.dsl.diagnostics import BUNDLED, Diagnostic, RulesError, did_you_mean, either
from rulebender.dsl.source import Source, Span, decode

_HEADER = re.compile(r'^(replace )?game\s+"', re.MULTILINE)


@cache
def bundled_games() -> Mapping[str, Path]:
    return {path.stem: path for path in sorted(BUNDLED.glob("*/*.rules")) if _is_game(path)}


def _is_game(path: Path) -> bool:
    return bool(_HEADER.search(decode(read_file(path))))


def read_file(path: Path, where: Span | None = None, limit: int = limits.FILE_BYTES) -> bytes:
    """A file's bytes, or a `RulesError` that says why not."""
    try:
        if path.is_file():
            with path.open("rb") as file:
                content = file.read(limit + 1)
            if len(content) <= limit:
                return content
            problem, hint = f"`{path}` is over the limit on file size, {limit:,} bytes", ""
        elif path.exists():
            problem, hint = f"`{path}` is not a file", ""
        else:
            beside = (other.name for other in path.parent.iterdir()) if path.parent.is_dir() else ()
            problem, hint = f"there is no file `{path}`", did_you_mean(path.name, beside)
    except (OSError, ValueError) as error:
        problem, hint = f"`{path}` cannot be read: {getattr(error, 'strerror', error)}", ""
    raise RulesError([Diagnostic(where, problem, hint)])


def find_game(game: str | Path) -> Path:
    """The entry file of a bundled name, a script's path or a game's folder."""
    if isinstance(game, str) and game in bundled_games():
        return bundled_games()[game]
    path = Path(game)
    if path.suffix.lower() in (".csv", ".tsv", ".xlsx"):
        hint = f'write a .rules file with the lines `import "GAME"` and `cards from "{path.name}"`, and name that'
        raise RulesError([Diagnostic(None, f"`{game}` is a spreadsheet, not a game", hint)])
    if path.suffix.lower() == ".jsonl":
        raise RulesError(
            [Diagnostic(None, f"`{game}` is a saved game", "open it with `replay`, or `play GAME --resume`")]
        )
    try:
        if path.is_dir():
            return _entry_of(path).resolve()
        if path.exists() or path.suffix or len(path.parts) > 1:
            return path.resolve()
    except (OSError, ValueError, RuntimeError) as error:
        raise RulesError(f"`{game}` cannot be read: {getattr(error, 'strerror', error)}") from None
    hint = did_you_mean(str(game), bundled_games()) or f"the bundled games are {either(bundled_games(), 'and')}"
    raise RulesError([Diagnostic(None, f"there is no game or file named `{game}`", hint)])


def _entry_of(folder: Path) -> Path:
    scripts = sorted(folder.glob("*.rules"))
    named = [script for script in scripts if script.stem == folder.resolve().name]
    games = named or [script for script in scripts if _is_game(script)] or scripts
    if not games:
        raise RulesError(f"the folder `{folder}` has no .rules file")
    if len(games) > 1:
        raise RulesError(f"the folder `{folder}` has several games: name {either(game.name for game in games)}")
    return games[0]


@define
class Files:
    """Every file behind one game, by absolute path.

    What `contents` holds already is not read from disk, so an editor can lay unsaved text over a game, and a copy of
    this object loads the same game on another machine.
    """

    entry: str
    contents: dict[str, bytes] = field(factory=dict, repr=False)
    games: dict[str, str] = field(factory=lambda: {name: path.as_posix() for name, path in bundled_games().items()})

    @classmethod
    def of(cls, game: str | Path) -> "Files":
        return cls(find_game(game).as_posix())

    @property
    def bundled_name(self) -> str | None:
        return next((name for name, path in self.games.items() if path == self.entry), None)

    def with_text(self, path: str, text: str) -> "Files":
        return Files(self.entry, {**self.contents, path: text.encode("utf-8", "replace")}, self.games)

    def read(self, path: str, where: Span | None = None) -> bytes:
        if path not in self.contents:
            self.contents[path] = read_file(Path(path), where)
        return self.contents[path]

    def source(self, path: str, where: Span | None = None) -> Source:
        return Source(path, self.name(path), decode(self.read(path, where)))

    def name(self, path: str) -> str:
        """A path from its game's folder, which says nothing of this machine."""
        folder = self._folder(path)
        return str(PurePosixPath(path).relative_to(folder)) if folder else PurePosixPath(path).name

    def beside(self, where: Span, relative: str) -> str:
        """The path that a script means, which must lie in its own game's folder."""
        script = PurePosixPath(where.source.path)
        path = normpath(script.parent / relative.replace("\\", "/"))
        folder = self._folder(str(script)) or script.parent
        try:
            inside = PurePosixPath(path).is_relative_to(folder) and (
                path in self.contents or Path(path).resolve().is_relative_to(Path(folder).resolve())
            )
        except (OSError, ValueError, RuntimeError):
            inside = False
        if not inside:
            problem = f"`{relative}` is outside the game's folder"
            raise RulesError([Diagnostic(where, problem, "a script reads only its own folder and the bundled games")])
        return path

    def _folder(self, path: str) -> PurePosixPath | None:
        folders = (PurePosixPath(entry).parent for entry in (*self.games.values(), self.entry))
        return next((folder for folder in folders if PurePosixPath(path).is_relative_to(folder)), None)

    def digest(self) -> str:
        """A hash of the files read, whatever their folder is called."""
        parts = sorted(hashlib.sha256(content).digest() for content in self.contents.values())
        return hashlib.sha256(b"".join(parts)).hexdigest()[:16]
