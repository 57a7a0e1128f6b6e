"""The examples of the language's manual make one game, whose `test` blocks prove what the pages say."""

import re
from pathlib import Path

import rulebender
from rulebender.dsl.checking.checker import check
from rulebender.workbench.testing.scenarios import Scenarios

DOCS = Path(__file__).parent.parent / "docs"


def test_the_reference_is_a_game_that_passes_its_tests_and_plays(script):
    page = (DOCS / "language.md").read_text(encoding="utf-8")
    path = script("\n".join(re.findall(r"```rules\n(.*?)```", page, re.DOTALL)))
    scenarios = Scenarios(check(path))
    assert scenarios.tests
    assert [outcome.failure for outcome in map(scenarios.run, scenarios.tests) if outcome.failure] == []
    rules = rulebender.load(path)
    assert all(rules.start(seed, check=True).play_out().result for seed in range(10))
