"""What Hypothesis draws for `rulebender test` follows from the seed alone."""

import importlib
import sys
from pathlib import Path

import pytest
from hypothesis import Phase, Verbosity, given, settings, strategies as st

import rulebender
from rulebender.workbench.testing.drawn_recipes import drawn_recipes

RULES = rulebender.load(Path(__file__).with_name("market.rules"))


def drawn():
    return list(drawn_recipes(RULES, ["all"], seed=3, count=50))


@pytest.fixture
def import_constants(tmp_path_factory, monkeypatch):
    """Hypothesis passes over folders that are named like tests, and over numbers under 100."""
    folder = tmp_path_factory.mktemp("project")
    constants = [*range(100, 200), *(b"%04d" % number for number in range(100))]
    (folder / "many_constants.py").write_text(f"CONSTANTS = {constants}", encoding="utf-8")
    monkeypatch.syspath_prepend(folder)
    yield lambda: importlib.import_module("many_constants")
    del sys.modules["many_constants"]


def test_a_module_full_of_constants_changes_nothing_but_other_peoples_tests(import_constants):
    before = drawn()
    constants = import_constants().CONSTANTS
    assert drawn() == before

    seen = set()

    @settings(max_examples=30)
    @given(st.lists(st.binary(min_size=4, max_size=4), min_size=20, max_size=20))
    def draw(values):
        seen.update(values)

    draw()
    assert seen & set(constants)


def test_a_profile_changes_nothing(capsys):
    before = drawn()
    default = settings.get_profile("default")
    odd = settings(max_examples=1, derandomize=True, phases=[Phase.explicit], verbosity=Verbosity.debug)
    settings.register_profile("default", odd)
    settings.load_profile("default")
    try:
        assert drawn() == before
    finally:
        settings.load_profile("seeded")
        settings.register_profile("default", default)
    assert not capsys.readouterr().out
