"""A game's scenarios and its hunt, as the pytest plugin runs them."""

from collections.abc import Collection
from functools import cached_property
from pathlib import Path

from rulebender.dsl.checking.checker import check
from rulebender.dsl.program.steps import Test
from rulebender.dsl.source import printable
from rulebender.interpreter.rules import load_files
from rulebender.workbench.testing.laws import Law
from rulebender.workbench.testing.property_search import Search
from rulebender.workbench.testing.scenarios import Scenarios


class Suite:
    """One entry file, which is checked at once, raising `RulesError`. Nothing is lowered until a test runs."""

    def __init__(self, entry: Path, laws: Collection[Law], search: Search) -> None:
        self.program = check(entry)
        self.laws = laws
        self.search = search

    def tests_in(self, path: Path) -> list[Test]:
        """That file's own tests, and not those that it imports."""
        return [test for test in self.program.tests.values() if Path(test.span.source.path) == path]

    @cached_property
    def scenarios(self) -> Scenarios:
        return Scenarios(self.program, laws=self.laws, search=self.search)

    def hunt(self, examples: int) -> str:
        """The report of a failure, or nothing."""
        # These import Hypothesis, which is slow to load, and which scenarios do not need.
        from rulebender.workbench.testing.failure_report import find_lines
        from rulebender.workbench.testing.hunting import Hunt

        hunt = Hunt(load_files(self.program.files), self.laws)
        hunt.explore(examples, seed=0)
        lines: list[str] = []
        for find in hunt.finds.values():
            lines += find_lines(find, saved=None)
        return printable("\n".join(lines))
