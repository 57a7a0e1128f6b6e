from pathlib import Path

import pytest

import rulebender

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(autouse=True)
def journals(tmp_path, monkeypatch):
    """The folder of interrupted runs, which no test shares with another or with the user."""
    monkeypatch.setattr("rulebender.workbench.lab.runs.journal.user_cache_path", lambda *_, **__: tmp_path / "cache")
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
