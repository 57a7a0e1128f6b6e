"""With no extra installed, the package can be looked at, and a function that needs one says which."""

import subprocess
import sys

WITHOUT_EXTRAS = """
import sys

for module in '''altair dask distributed gymnasium numpy openpyxl optuna pandas pettingzoo pygls scipy starlette typst
        uvicorn vl_convert'''.split():
    sys.modules[module] = None  # which makes importing it fail

import rulebender
"""


def printed_by(program, *arguments):
    command = [sys.executable, "-P", "-c", WITHOUT_EXTRAS + program, *arguments]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_every_name_can_be_looked_at():
    program = """
import inspect
from rulebender import *

assert [name for name, _ in inspect.getmembers(rulebender)] == dir(rulebender) == sorted(rulebender.__all__)
assert "target" in inspect.signature(tune).parameters
help(rulebender)
"""
    printed = printed_by(program)
    assert "Searches `vary` for the settings" in printed
    assert "this needs" not in printed


def test_a_call_says_which_extra_to_install(duel_path):
    program = """
game = sys.argv[1]
found = rulebender.simulate(game, games=3)
for call in (
    lambda: rulebender.compare(game, params={"hand_size": 6}),
    lambda: rulebender.sweep(game),
    lambda: rulebender.impact(game),
    lambda: rulebender.tune(game, {"hand_size": None}, 0.5),
    found.to_pandas,
    found.to_svg,
    lambda: rulebender.pettingzoo_env(game),
):
    try:
        call()
    except rulebender.RulesError as error:
        print(error)
"""
    needs = [
        *[("scipy", "lab")] * 3,
        ("scipy, optuna", "lab"),
        ("pandas", "lab"),
        ("altair, vl_convert", "lab"),
        ("numpy, pettingzoo", "learn"),
    ]
    assert printed_by(program, duel_path).splitlines() == [
        f'error: this needs {modules}: in the Rulebender folder, run `python -m pip install ".[{extra}]"`'
        for modules, extra in needs
    ]
