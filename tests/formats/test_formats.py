"""What users stored with each release must open in every later one. These files never change."""

from pathlib import Path

import pytest

import rulebender
from rulebender.dsl.checking.checker import check
from rulebender.workbench.testing.scenarios import Scenarios

versions = pytest.mark.parametrize(
    "folder", sorted(Path(__file__).parent.glob("version_*")), ids=lambda path: path.name
)


@versions
def test_the_save_tells_its_story_and_resumes(folder):
    saved = rulebender.read_save(folder / "skirmish.jsonl")
    story = (folder / "skirmish.txt").read_text(encoding="utf-8").splitlines()
    assert [line.text for line in rulebender.narrate(saved.events)] == story
    game = saved.resume(rulebender.load(folder / "skirmish.rules"))
    assert game.decisions == 14 and game.play_out().result


@versions
def test_the_script_passes_its_scenarios(folder):
    scenarios = Scenarios(check(folder / "skirmish.rules"))
    assert [scenarios.run(test).failure for test in scenarios.tests] == [None]
