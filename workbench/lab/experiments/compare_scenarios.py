"""Which of a game's scenarios does a change break?"""

from collections.abc import Collection

from rulebender.dsl.checking.checker import check
from rulebender.dsl.reading.files import Files
from rulebender.interpreter.rules import Rules
from rulebender.workbench.testing.scenarios import Scenarios


def broken_scenarios(base: Rules, changed: Rules) -> dict[str, str]:
    """The scenarios that pass before the change and fail after it, each with the gist of its failure."""
    if base.digest == changed.digest and base.changed == changed.changed:
        return {}
    failing = _failures(changed)
    if not failing:
        return {}
    failed_already = _failures(base, only=failing)
    return {name: failure for name, failure in failing.items() if name not in failed_already}


def _failures(rules: Rules, only: Collection[str] | None = None) -> dict[str, str]:
    # Rules are loaded without their tests, so the scripts are checked again with them.
    files = rules.program.files
    program = check(Files(files.entry, dict(files.contents), files.games))
    tests = [test for name, test in program.tests.items() if only is None or name in only]
    if not tests:
        return {}
    scenarios = Scenarios(program, tests, dict(rules.changed))
    failures = {}
    for test in tests:
        outcome = scenarios.run(test)
        if outcome.failure:
            failures[test.name] = _gist(outcome.failure)
    return failures


def _gist(failure: str) -> str:
    """From `folder/file:line:column: error: message` and the lines that follow it, `file:line: message`."""
    headline, _, _details = failure.partition("\n")
    place, is_located, message = headline.partition(": error: ")
    if not is_located:
        return headline
    _folder, _, place = place.replace("\\", "/").rpartition("/")
    file_and_line, _, _column = place.rpartition(":")
    return f"{file_and_line}: {message}"
