"""The pytest plugin: each `test` block of a script is an item, and so is the hunt of each game.

pytest loads this in every project, and it must have no effect on one that has no scripts. So the rest of Rulebender is
imported only when a `.rules` file is met, and the settings are read only once a file has proved to be a script.
"""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from rulebender.dsl.program.steps import Test
    from rulebender.workbench.testing.laws import Law
    from rulebender.workbench.testing.script_index import ScriptIndex
    from rulebender.workbench.testing.suites import Suite

_INDEX: pytest.StashKey[ScriptIndex] = pytest.StashKey()
_SUITES: pytest.StashKey[dict[Path, Suite]] = pytest.StashKey()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("rules_examples", "How many games to play of each .rules game, hunting for broken laws", default="0")
    parser.addini("rules_skip", "Free laws that .rules games are not held to, such as `secrets`", type="args")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> RulesFile | None:
    if file_path.suffix == ".rules" and _index(parent.config).is_script(file_path.resolve()):
        return RulesFile.from_parent(parent, path=file_path)
    return None


def _index(config: pytest.Config) -> ScriptIndex:
    from rulebender.workbench.testing.script_index import ScriptIndex

    if _INDEX not in config.stash:
        config.stash[_INDEX] = ScriptIndex(config.rootpath)
    return config.stash[_INDEX]


# ---------------------------------------------------------------- settings


def _examples(config: pytest.Config) -> int:
    text = str(_setting(config, "rules_examples"))
    if not re.fullmatch("[0-9]{1,9}", text):
        raise _wrong_setting()
    return int(text)


def _memory(config: pytest.Config) -> Path | None:
    """Where the failing examples of properties are kept: in pytest's own cache, unless that is turned off."""
    cache = getattr(config, "cache", None)
    try:
        return cache.mkdir("rulebender") if cache else None
    except OSError:
        return None


def _laws(config: pytest.Config) -> list[Law]:
    from rulebender.workbench.testing.laws import FREE_LAWS, free_laws_except

    skipped = _setting(config, "rules_skip")
    if isinstance(skipped, str):
        skipped = skipped.split()
    if not isinstance(skipped, list) or not all(str(name) in FREE_LAWS for name in skipped):
        raise _wrong_setting()
    return free_laws_except(skipped)


def _setting(config: pytest.Config, name: str) -> object:
    """In its own TOML tables, pytest 9 refuses all but the one type that an option is declared with.

    Both `50` and `"50"` should do, and not every pytest can be told so. What it refuses is read from the file.
    """
    try:
        return config.getini(name)
    except (TypeError, ValueError, pytest.UsageError):
        return _toml_table(config.inipath).get(name)


def _toml_table(path: Path | None) -> dict[str, object]:
    import tomllib

    if not path or path.suffix != ".toml":
        return {}
    document = tomllib.loads(path.read_text(encoding="utf-8"))
    table: dict[str, object] = document.get("tool", {}).get("pytest") or document.get("pytest", {})
    return table


def _wrong_setting() -> Exception:
    from rulebender.dsl.diagnostics import either
    from rulebender.workbench.testing.laws import FREE_LAWS

    message = f"`rules_examples` is a number of games, and `rules_skip` lists {either(FREE_LAWS)}"
    return pytest.Collector.CollectError(message)


# ---------------------------------------------------------------- what is collected


class RulesFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        from rulebender.dsl.diagnostics import RulesError

        try:
            yield from self._items(_examples(self.config), _laws(self.config))
        except RulesError as error:
            raise self.CollectError(str(error)) from None

    def _items(self, examples: int, laws: list[Law]) -> Iterator[pytest.Item]:
        index = _index(self.config)
        path = self.path.resolve()
        if index.has_tests(path):
            suite = self._suite(index.entry_for(path), laws)
            for test in suite.tests_in(path):
                yield ScenarioItem.from_parent(self, name=test.name, suite=suite, test=test)
        if examples and index.entry_for(path) == path:
            suite = self._suite(path, laws)
            if suite.program.main:
                yield PropertiesItem.from_parent(self, name="properties", suite=suite, examples=examples)

    def _suite(self, entry: Path, laws: list[Law]) -> Suite:
        """The files of one game share a suite, so that the game is compiled once."""
        from rulebender.workbench.testing.property_search import Search
        from rulebender.workbench.testing.suites import Suite

        suites = self.config.stash.setdefault(_SUITES, {})
        if entry not in suites:
            suites[entry] = Suite(entry, laws, Search(examples=_examples(self.config), folder=_memory(self.config)))
        return suites[entry]


class _Item(pytest.Item):
    @property
    def funcargs(self) -> dict[str, object]:
        """No fixtures. Some other plugins fail on an item that does not say so."""
        return {}


class ScenarioItem(_Item):
    def __init__(self, *, suite: Suite, test: Test, **keywords: Any) -> None:
        super().__init__(**keywords)
        self.suite = suite
        self.test = test

    def runtest(self) -> None:
        outcome = self.suite.scenarios.run(self.test)
        if outcome.failure:
            pytest.fail(outcome.failure, pytrace=False)
        for span in outcome.tried.unreached if outcome.tried else ():
            warnings.warn_explicit("no example came to this line", UserWarning, str(self.path), span.line)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.test.span.line - 1, self.name


class PropertiesItem(_Item):
    def __init__(self, *, suite: Suite, examples: int, **keywords: Any) -> None:
        super().__init__(**keywords)
        self.suite = suite
        self.examples = examples

    def runtest(self) -> None:
        if failure := self.suite.hunt(self.examples):
            pytest.fail(failure, pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name
