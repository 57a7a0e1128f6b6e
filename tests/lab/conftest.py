from pathlib import Path

import pytest

import rulebender

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(autouse=True)
def journals(tmp_path, monkeypatch):
    """The folder of interrupted runs, which no test shares with another or with the user."""
    monkeypatch.setattr("rulebender.workbench.lab.runs.journal.cache_folder", lambda: tmp_path / "cache")
    return tmp_path / "cache" / "runs"


@pytest.fixture(scope="session")
def duel_path():
    return ROOT / "tests" / "lab" / "games" / "duel.rules"


@pytest.fixture(scope="session")
def duel(duel_path):
    return rulebender.load(duel_path)


@pytest.fixture(scope="session")
def example():
    return lambda name, **params: rulebender.load(ROOT / "examples" / f"{name}.rules", params)


@pytest.fixture(scope="session")
def market(duel_path):
    return rulebender.load(duel_path.with_name("market.rules"))


@pytest.fixture(scope="session")
def climb(duel_path):
    return rulebender.load(duel_path.with_name("climb.rules"), {"player_count": 2})


@pytest.fixture(scope="session")
def patience(duel_path):
    return rulebender.load(duel_path.with_name("patience.rules"))


@pytest.fixture
def script(tmp_path):
    """Loads the rules in some text."""

    def load(text):
        (tmp_path / "game.rules").write_text(text, encoding="utf-8")
        return rulebender.load(tmp_path / "game.rules")

    return load
