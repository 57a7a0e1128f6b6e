"""The language is tested in the language: scenarios in the scripts here, and expected errors as comments."""

import re
from pathlib import Path

import pytest

from rulebender.dsl.checking.checker import check, examine
from rulebender.dsl.reading.files import Files
from rulebender.workbench.testing.scenarios import Scenarios

HERE = Path(__file__).parent


def failures(path):
    scenarios = Scenarios(check(path))
    assert scenarios.tests
    return [
        f"{outcome.test.name}\n{outcome.failure}" for outcome in map(scenarios.run, scenarios.tests) if outcome.failure
    ]


@pytest.mark.parametrize(
    "name",
    [
        *("expressions", "choices", "facts", "fields", "lists", "hooks"),
        *("pitfalls", "operands", "looking_back", "options", "checks", "properties"),
    ],
)
def test_scenarios(name):
    found = failures(HERE / f"{name}.rules")
    assert not found, "\n\n".join(found)


@pytest.mark.parametrize("path", sorted(HERE.glob("errors/*.rules")), ids=lambda path: path.stem)
def test_each_error_is_reported_on_its_line(path):
    lines = enumerate(path.read_text(encoding="utf-8").splitlines(), 1)
    wanted = {number: match[1] for number, line in lines if (match := re.search("  # error: (.*)", line))}
    found = examine(Files.of(path))[1].in_order()
    wrong = [str(error) for error in found if wanted.get(error.span.line, "\0") not in f"{error.message} {error.hint}"]
    assert not wrong, "\n".join(wrong)
    assert [error.span.line for error in found] == list(wanted)


def test_a_failed_expectation_shows_both_values_and_the_log(script):
    (report,) = failures(
        script('var n = 0\nvalue two = 2\ntest "t":\n    n = 1\n    log "Hello"\n    expect n == two\n')
    )
    assert "`n` is 1; `two` is 2" in report and "Hello" in report


def test_a_failed_expectation_does_not_spell_out_none(script):
    (report,) = failures(script('test "t":\n    expect players[1] is none\n'))
    assert '`players[1]` is "Player 1"' in report and "`none` is" not in report
