"""Notices when a game's files change on disk, and loads them again."""

import os
from collections.abc import Iterable, Mapping

from rulebender.dsl.diagnostics import RulesError
from rulebender.dsl.reading.disk import Stamp, stamp_of
from rulebender.dsl.reading.files import Files
from rulebender.interpreter.rules import Rules, load_files


class ScriptWatcher:
    def __init__(self, rules: Rules) -> None:
        self._entry = rules.program.files.entry
        self._loaded = _stamps(rules.program.files.contents)
        self._seen = self._loaded

    def has_seen_a_change(self) -> bool:
        """Only once they have stayed the same from one call to the next, since editors save in several steps."""
        before = self._seen
        self._seen = _stamps(self._loaded)
        return self._seen == before and self._seen != self._loaded

    def load(self, params: Mapping[str, object]) -> Rules:
        """Raises `RulesError`. Until that is put right the folders are watched too, as a missing file may appear."""
        files = Files(self._entry)
        before = _stamps(self._loaded)
        try:
            rules = load_files(files, params)
        except RulesError:
            paths = [*before, *files.contents]
            folders = [os.path.dirname(path) for path in paths if not os.path.isdir(path)]
            self._watch(paths + folders, before)
            raise
        self._watch(files.contents, before)
        return rules

    def _watch(self, paths: Iterable[str], before: Mapping[str, Stamp]) -> None:
        """Stamps from before the reading are kept, so that a save made meanwhile still counts as a change."""
        self._loaded = {path: before.get(path, stamp) for path, stamp in _stamps(paths).items()}


def _stamps(paths: Iterable[str]) -> dict[str, Stamp]:
    return {path: stamp_of(path) for path in paths}
