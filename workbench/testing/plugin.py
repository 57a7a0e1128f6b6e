"""The pytest plugin: each `test` block in a `.rules` file is an item.

pytest loads this in every project, so it imports the rest of Rulebender only when it meets such a file.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from rulebender.dsl.program import Test
    from rulebender.workbench.testing.suites import Suite, Suites

_SUITES: pytest.StashKey[Suites] = pytest.StashKey()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("rules_examples", "How many games to play of each .rules game, hunting for broken laws", default="0")
    parser.addini("rules_skip", "Free laws that .rules games are not held to, such as `secrets`", type="args")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> RulesFile | None:
    return RulesFile.from_parent(parent, path=file_path) if file_path.suffix == ".rules" else None


class RulesFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        from rulebender.dsl.diagnostics import RulesError, either
        from rulebender.workbench.testing import suites as finding
        from rulebender.workbench.testing.laws import LAWS

        examples, skipped = str(self.config.getini("rules_examples")), self.config.getini("rules_skip")
        if not re.fullmatch("[0-9]{1,9}", examples) or not set(skipped) <= set(LAWS):
            raise self.CollectError(f"`rules_examples` is a number of games, and `rules_skip` lists {either(LAWS)}")
        laws = [law for law in LAWS if law not in skipped]
        suites = self.config.stash.setdefault(_SUITES, finding.Suites(self.config.rootpath, laws))
        try:
            for suite, test in suites.tests_in(self.path):
                yield ScenarioItem.from_parent(self, name=test.name, suite=suite, test=test)
            if int(examples) and (game := suites.game_at(self.path)):
                yield PropertiesItem.from_parent(self, name="properties", suite=game, examples=int(examples))
        except RulesError as error:
            raise self.CollectError(str(error)) from None


class _Item(pytest.Item):
    @property
    def funcargs(self) -> dict[str, object]:
        """No fixtures. Some other plugins fail on an item that does not say so."""
        return {}


class ScenarioItem(_Item):
    def __init__(self, *, suite: Suite, test: Test, **keywords: Any) -> None:
        super().__init__(**keywords)
        self.suite, self.test = suite, test

    def runtest(self) -> None:
        if failure := self.suite.scenarios.run(self.test).failure:
            pytest.fail(failure, pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.test.span.line - 1, self.name


class PropertiesItem(_Item):
    def __init__(self, *, suite: Suite, examples: int, **keywords: Any) -> None:
        super().__init__(**keywords)
        self.suite, self.examples = suite, examples

    def runtest(self) -> None:
        if failure := self.suite.hunt(self.examples):
            pytest.fail(failure, pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name
