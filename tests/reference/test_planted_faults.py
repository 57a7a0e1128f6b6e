"""The comparison with the reference notices when the engine is wrong."""

from functools import cache

import pytest

from .comparison import on_python
from .constructs import CONSTRUCTS
from .planting import ALL_FAULTS, planted
from .samples import LONG_SAMPLE_SIZE, LONG_SAMPLES, Trial, drawn, quick_sample
from .shrinking import shrunk

# The first fault of each of these is sought in every run of the tests.
ALWAYS_SOUGHT = ("AtOnce", "hook before", "hook modify", "operator range")


@cache
def sample(number):
    return [Trial(case) for case in drawn(number, LONG_SAMPLE_SIZE)]


def shown_by(fault, trials):
    """One of the trials that agrees without the fault and not with it. Those that run its construct most come first."""
    relevant = [trial for trial in trials if trial.ran[fault.construct]]
    relevant.sort(key=lambda trial: -trial.ran[fault.construct])
    with planted(fault):
        found = next((trial for trial in relevant if trial.difference(on_python)), None)
    return found if found and not found.difference(on_python) else None


def name_of(fault):
    return f"{fault.construct} in {fault.file}".replace(" ", "-")


def test_every_construct_has_a_fault():
    assert {fault.construct for fault in ALL_FAULTS} == set(CONSTRUCTS)


def test_every_fault_can_still_be_planted():
    lost = [fault for fault in ALL_FAULTS if fault.source.count(fault.old) != 1]
    assert not lost, "mend these in faults.py"


@pytest.mark.parametrize("construct", ALWAYS_SOUGHT)
def test_the_quick_sample_catches_a_fault(construct):
    fault = next(fault for fault in ALL_FAULTS if fault.construct == construct)
    assert shown_by(fault, quick_sample())


@pytest.mark.slow
@pytest.mark.parametrize("fault", ALL_FAULTS, ids=name_of)
def test_the_thousands_catch_every_fault(fault):
    assert any(shown_by(fault, sample(number)) for number in LONG_SAMPLES)


def test_a_script_is_cut_down_to_the_lines_that_matter():
    script = quick_sample()[0].case.script
    assert shrunk(script, lambda text: "zone grave" in text and "game" in text).count("\n") <= 3
