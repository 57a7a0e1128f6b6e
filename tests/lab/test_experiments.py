import runpy
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).resolve().parents[2] / "examples" / "experiments" / "experiments.py"


@pytest.mark.slow
def test_the_experiments_run(tmp_path, monkeypatch, capsys):
    names = ["decks", "co_op", "co_op_knobs", "amons_card"]
    monkeypatch.setattr(
        sys, "argv", ["", *names, "--games", "2", "--players", "random", "--out", str(tmp_path / "out")]
    )
    runpy.run_path(str(SCRIPT), run_name="__main__")
    assert capsys.readouterr().out.count("players random,random") == len(names)
    assert {path.name for path in (tmp_path / "out").iterdir()} == {f"{n}.{e}" for n in names for e in ("html", "svg")}
