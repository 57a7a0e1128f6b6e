"""Finds the game that a file's tests belong to. A file of tests seldom stands alone: some game imports it."""

import re
from collections.abc import Collection
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from rulebender.dsl.checking.checker import check
from rulebender.dsl.diagnostics import Problems, RulesError
from rulebender.dsl.parsing.imports import Loader
from rulebender.dsl.program import Test
from rulebender.dsl.reading.disk import read_file
from rulebender.dsl.reading.files import Files
from rulebender.dsl.source import decode, printable
from rulebender.interpreter.rules import load_files
from rulebender.workbench.testing.scenarios import Scenarios


class Suite:
    """One entry file. Nothing is lowered until a test runs."""

    def __init__(self, entry: Path, laws: Collection[str]) -> None:
        self.program, self.laws = check(entry), laws

    @cached_property
    def scenarios(self) -> Scenarios:
        return Scenarios(self.program, laws=self.laws)

    def hunt(self, examples: int) -> str:
        """The report of a failure, or nothing."""
        from rulebender.workbench.testing.hunting import Hunt
        from rulebender.workbench.testing.report import find_lines

        hunt = Hunt(load_files(self.program.files), self.laws)
        hunt.explore(examples, seed=0)
        return printable("\n".join(line for find in hunt.finds.values() for line in find_lines(find, None)))


class Suites:
    """Importers are looked for in a file's folder and those above it, up to `root`."""

    def __init__(self, root: Path, laws: Collection[str]) -> None:
        self.root, self.laws = root.resolve(), laws
        self._suites: dict[Path, Suite] = {}
        self._imports: dict[Path, set[Path]] = {}

    def tests_in(self, path: Path) -> list[tuple[Suite, Test]]:
        """The file's own tests, and not those that it imports."""
        path = path.resolve()
        if not re.search(r'^(replace\s+)?test\s*"', decode(read_file(path)), re.MULTILINE):
            return []
        suite = self._suite(self._entry_for(path))
        return [(suite, test) for test in suite.program.tests.values() if Path(test.span.source.path) == path]

    def game_at(self, path: Path) -> Suite | None:
        """The game that this file is the entry of, if it is."""
        path = path.resolve()
        return suite if self._entry_for(path) == path and (suite := self._suite(path)).program.main else None

    def _suite(self, entry: Path) -> Suite:
        if entry not in self._suites:
            self._suites[entry] = Suite(entry, self.laws)
        return self._suites[entry]

    def _entry_for(self, path: Path) -> Path:
        """The smallest whole that holds the file: a variant may change what the tests of its game expect."""
        folders = [folder for folder in path.parents if folder == path.parent or folder.is_relative_to(self.root)]
        scripts = (script.resolve() for folder in folders for script in sorted(folder.glob("*.rules")))
        holders = [path, *(script for script in scripts if script != path and path in self._imported_by(script))]
        games = [script for script in holders if any(map(_declares_game, self._imported_by(script)))]
        if games:
            return min(games, key=lambda game: len(self._imported_by(game).intersection(games)))
        return max(holders, key=lambda script: len(self._imported_by(script)))

    def _imported_by(self, script: Path) -> set[Path]:
        """Itself too."""
        if script not in self._imports:
            loader = Loader(Files.of(script), Problems(), tests=False)
            with suppress(RulesError):
                loader.load(loader.files.entry)
            self._imports[script] = set(map(Path, loader.sources))
        return self._imports[script]


def _declares_game(path: Path) -> bool:
    return bool(re.search(r'^(replace\s+)?game\s*"', decode(read_file(path)), re.MULTILINE))
