"""How the scripts around a file import one another, found without checking them."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath
from posixpath import normpath

from attrs import define, field

from rulebender.dsl import limits
from rulebender.dsl.diagnostics import RulesError
from rulebender.dsl.program import Program
from rulebender.dsl.reading.disk import read_file
from rulebender.dsl.source import decode

_IMPORT = re.compile(r'^import[ \t]*"([^"\n]+\.rules)"', re.MULTILINE)
_GAME = re.compile(r'^(replace +)?game[ \t]*"', re.MULTILINE)
_FOLDERS_UP = 4


@define
class Family:
    """Paths are absolute, with forward slashes. `unsaved` is an editor's text, which wins over the disk's."""

    unsaved: Mapping[str, str] = field(factory=dict)
    _read: dict[str, str] = field(factory=dict, init=False)

    def game_of(self, path: str) -> str:
        """The file to check in order to check this one: the nearest that imports it, and the largest of those."""
        if not _GAME.search(self._text(path)):
            for folder in PurePosixPath(path).parents[:_FOLDERS_UP]:
                reach = {script: self._imports(script) for script in _scripts(folder) if script != path}
                if importers := [script for script in reach if path in reach[script]]:
                    games = [script for script in importers if _GAME.search(self._text(script))]
                    return max(games or importers, key=lambda script: len(reach[script]))
        return path

    def words_elsewhere(self, program: Program) -> set[str]:
        """The words of other games in the same folder that share files with this one, and may use what it does not."""
        own = {source.path for source in program.sources}
        families = (self._imports(script) for script in _scripts(PurePosixPath(program.files.entry).parent))
        others = {path for family in families if family & own for path in family - own}
        text = "\n".join(re.sub(r"#.*", "", self._text(path)) for path in others)
        return {*re.findall(r"\w+", text), *re.findall(r'"([^"\n]*)"', text)}

    def _imports(self, entry: str) -> set[str]:
        """A script and all that it imports from its own folder."""
        folder, found, waiting = PurePosixPath(entry).parent, {entry}, [entry]
        while waiting and len(found) < limits.FILES:
            script = waiting.pop()
            for name in _IMPORT.findall(self._text(script)):
                path = normpath(PurePosixPath(script).parent / name.replace("\\\\", "/").replace("\\", "/"))
                if path not in found and PurePosixPath(path).is_relative_to(folder):
                    found.add(path)
                    waiting.append(path)
        return found

    def _text(self, path: str) -> str:
        if path not in self._read:
            try:
                self._read[path] = self.unsaved[path] if path in self.unsaved else decode(read_file(Path(path)))
            except RulesError:
                self._read[path] = ""
        return self._read[path]


def _scripts(folder: PurePosixPath) -> Iterator[str]:
    try:
        names = sorted(name for name in os.listdir(folder) if name.endswith(".rules"))
    except (OSError, ValueError):
        names = []
    return (str(folder / name) for name in names[: limits.FILES])
