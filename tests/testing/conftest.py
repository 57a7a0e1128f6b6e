import json
import textwrap
from pathlib import Path

import pytest
from typer.testing import CliRunner

from rulebender.workbench.cli import build


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs `rulebender test` in a folder of its own, with few games unless told otherwise."""
    monkeypatch.chdir(tmp_path)
    return lambda *words: CliRunner().invoke(build(), ["test", "--examples", "20", "--shrink", "1", *map(str, words)])


@pytest.fixture
def report(run):
    """The same, giving the JSON."""

    def parsed(*words):
        result = run(*words, "--json")
        assert result.stdout, result.exception or result.stderr
        found = json.loads(result.stdout)
        assert result.exit_code == int(not found["passed"])
        return found

    return parsed


@pytest.fixture
def market(script):
    """Writes the game of market.rules with some script added, and gives its path."""
    text = Path(__file__).with_name("market.rules").read_text(encoding="utf-8")
    return lambda added="": script(f"{text}\n{textwrap.dedent(added)}\n")
