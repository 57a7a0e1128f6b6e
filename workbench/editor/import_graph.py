"""How the scripts around a file import one another.

It reads only their `import` lines, so it is quick, and works on scripts that do not parse. That is how a file of cards,
which means nothing by itself, is checked as part of its game.
"""

import os
import re
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from posixpath import normpath

from attrs import define, field

from rulebender.dsl import limits
from rulebender.dsl.diagnostics import RulesError
from rulebender.dsl.reading.bundled import GAME_LINE
from rulebender.dsl.reading.disk import read_file
from rulebender.dsl.source import decode

_IMPORT = re.compile(r'^import[ \t]*"([^"\n]+\.rules)"', re.MULTILINE)
_FOLDERS_UP = 4


@define
class ImportGraph:
    """Paths are absolute, with forward slashes. `unsaved` is an editor's text, which wins over the disk's."""

    unsaved: Mapping[str, str] = field(factory=dict)
    _texts: dict[str, str] = field(factory=dict, init=False)

    def game_of(self, path: str) -> str:
        """The file to check in order to check this one: the nearest that imports it, and the largest of those."""
        if self._is_game(path):
            return path
        for folder in PurePosixPath(path).parents[:_FOLDERS_UP]:
            reach = {script: self._reach(script) for script in _scripts_in(folder) if script != path}
            importers = [script for script in reach if path in reach[script]]
            if importers:
                games = list(filter(self._is_game, importers))
                return max(games or importers, key=lambda script: len(reach[script]))
        return path

    def words_elsewhere(self, entry: str, own: set[str]) -> set[str]:
        """The words of the other games in a folder that share some of a game's `own` scripts, and may use more."""
        others: set[str] = set()
        for script in _scripts_in(PurePosixPath(entry).parent):
            reach = self._reach(script)
            if reach & own:
                others |= reach - own
        text = "\n".join(re.sub(r"#.*", "", self._text(path)) for path in others)
        names = re.findall(r"\w+", text)
        quoted = re.findall(r'"([^"\n]*)"', text)
        return {*names, *quoted}

    def _is_game(self, path: str) -> bool:
        return bool(GAME_LINE.search(self._text(path)))

    def _reach(self, entry: str) -> set[str]:
        """A script and all that it imports from its own folder."""
        folder = PurePosixPath(entry).parent
        found = {entry}
        waiting = [entry]
        while waiting and len(found) < limits.FILES:
            script = waiting.pop()
            for name in _IMPORT.findall(self._text(script)):
                relative = name.replace("\\\\", "/").replace("\\", "/")
                path = normpath(PurePosixPath(script).parent / relative)
                if path not in found and PurePosixPath(path).is_relative_to(folder):
                    found.add(path)
                    waiting.append(path)
        return found

    def _text(self, path: str) -> str:
        if path in self.unsaved:
            return self.unsaved[path]
        if path not in self._texts:
            try:
                self._texts[path] = decode(read_file(Path(path)))
            except RulesError:
                self._texts[path] = ""
        return self._texts[path]


def _scripts_in(folder: PurePosixPath) -> list[str]:
    try:
        names = sorted(name for name in os.listdir(folder) if name.endswith(".rules"))
    except (OSError, ValueError):
        return []
    return [str(folder / name) for name in names[: limits.FILES]]
