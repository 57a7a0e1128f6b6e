"""Both engines play generated programs just as the reference does."""

import ast
from collections import Counter
from pathlib import Path

import pytest

from .comparison import on_machine_code, on_python, on_unoptimised_machine_code
from .constructs import CONSTRUCTS
from .samples import LONG_SAMPLE_SIZE, LONG_SAMPLES, Trial, drawn, quick_sample

# Optimising a build takes several times as long as all the rest of a trial, so only one in so many is.
OPTIMISED_EVERY = 25


@pytest.fixture
def own_build_cache(tmp_path, monkeypatch):
    pytest.importorskip("llvmlite")
    monkeypatch.setenv("RULEBENDER_CACHE", str(tmp_path))


def assert_agree(trial, *engines):
    if trial.difference(*engines):
        pytest.fail(trial.report(*engines), pytrace=False)


def machine_code_for(index):
    return on_unoptimised_machine_code if index % OPTIMISED_EVERY else on_machine_code


def programs_that_ran(trials):
    """For each construct, how many."""
    return Counter(construct for trial in trials for construct in trial.ran)


def test_the_python_engine_agrees():
    for trial in quick_sample():
        assert_agree(trial, on_python)


def test_machine_code_agrees(own_build_cache):
    for index, trial in enumerate(quick_sample()[:8]):
        assert_agree(trial, machine_code_for(index))


def test_the_quick_sample_is_sound_and_wide():
    trials = quick_sample()
    assert sum(bool(trial.program) for trial in trials) >= 0.95 * len(trials)
    assert sum(trial.is_played_out for trial in trials) >= 0.6 * len(trials)
    assert len(programs_that_ran(trials)) >= 0.95 * len(CONSTRUCTS)


def test_a_sample_does_not_depend_on_the_modules_that_are_loaded(tmp_path, monkeypatch):
    """Hypothesis takes constants for its draws from any module that it finds outside the installed packages."""
    before = drawn(0, 10)
    constants = [*range(100, 900), *(bytes([number]) * number for number in range(1, 20))]
    (tmp_path / "many_constants.py").write_text(f"CONSTANTS = {constants}", encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    __import__("many_constants")
    assert drawn(0, 10) == before


def test_the_reference_shares_nothing_with_the_engine():
    allowed = {"rulebender.dsl": {"limits"}, "rulebender.dsl.program": None}
    analyses = {"menus", "log_lines"}
    for path in Path(__file__).with_name("definition").glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            assert not isinstance(node, ast.Import) or "rulebender" not in ast.unparse(node)
            if isinstance(node, ast.ImportFrom) and not node.level and node.module.startswith("rulebender"):
                names = {alias.name for alias in node.names}
                assert node.module in allowed and names <= (allowed[node.module] or names - analyses), path.name


@pytest.mark.slow
@pytest.mark.parametrize("number", LONG_SAMPLES)
def test_both_engines_agree_on_thousands(number, own_build_cache):
    """With `-rP`, each sample says how many of its programs ran each construct."""
    written = map(Trial, drawn(number, LONG_SAMPLE_SIZE + 10))
    trials = [trial for trial in written if trial.program][:LONG_SAMPLE_SIZE]
    assert len({trial.case.script for trial in trials}) == LONG_SAMPLE_SIZE
    engines = {trial: (on_python, machine_code_for(index)) for index, trial in enumerate(trials)}
    differing = [trial for trial in trials if trial.difference(*engines[trial])]
    if differing:
        first = differing[0]
        pytest.fail(f"{len(differing)} differ. The first is:\n{first.report(*engines[first])}", pytrace=False)

    ran = programs_that_ran(trials)
    played_out = sum(trial.is_played_out for trial in trials)
    print(f"played out: {played_out}")
    print(f"scenes: {sum(len(trial.scenes) for trial in trials)}")
    print(*(f"{construct}: {ran[construct]}" for construct in CONSTRUCTS), sep="\n")
    assert played_out >= 0.4 * LONG_SAMPLE_SIZE
    assert len(ran) >= len(CONSTRUCTS) - 1
