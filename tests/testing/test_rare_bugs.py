"""Each bug in benchmarks/rare_bugs can be reached by legal play, and random play misses it.

A bug's witness, in witnesses.json, is a seed and the answers that lead from the set-up to the failure.
The bugs in held_out/ have games and witnesses of their own. They are for measuring a search, not for tuning it.
"""

import json
from pathlib import Path

import pytest

import rulebender

FOLDER = Path(__file__).parents[2] / "benchmarks" / "rare_bugs"


def witnesses_in(folder):
    return json.loads((folder / "witnesses.json").read_text(encoding="utf-8"))


HELD_OUT = {f"held_out/{name}": witness for name, witness in witnesses_in(FOLDER / "held_out").items()}
WITNESSES = witnesses_in(FOLDER) | HELD_OUT


def load(name):
    return rulebender.load(FOLDER / f"{name}.rules")


@pytest.mark.parametrize("folder", [FOLDER, FOLDER / "held_out"], ids=lambda folder: folder.name)
def test_every_bug_has_a_witness(folder):
    assert {script.stem for script in folder.glob("*.rules")} == set(witnesses_in(folder))


@pytest.mark.slow
@pytest.mark.parametrize("name", WITNESSES)
def test_the_witness_reaches_the_bug(name):
    witness = WITNESSES[name]
    with pytest.raises(rulebender.GameError) as failure:
        load(name).replay(witness["seed"], witness["answers"], check=True)
    assert witness["reported"] in failure.value.message


@pytest.mark.slow
@pytest.mark.parametrize("name", WITNESSES)
def test_twenty_thousand_random_games_miss_the_bug(name):
    records = rulebender.play_games(load(name), ["random"], range(20_000), check=True)
    assert len(records) == 20_000
    assert [record.seed for record in records if record.error] == []
