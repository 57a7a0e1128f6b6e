"""The size of a thread's stack changes no result. Whole games have a process of their own, in case they crash."""

import subprocess
import sys

import pytest

from rulebender.interpreter import core_language as c
from rulebender.interpreter.core_language import Array
from rulebender.interpreter.engines.native import stack
from rulebender.interpreter.engines.native.engine import NativeEngine, NativeMachine, NoRoom
from rulebender.interpreter.engines.native.functions import Assumptions

pytest.importorskip("llvmlite")

PLAY = """
import sys, threading, rulebender
from concurrent.futures import ThreadPoolExecutor
path, size, engine = sys.argv[1:]
rules = rulebender.load(path)
threading.stack_size(int(size))
(record,) = ThreadPoolExecutor().submit(rulebender.play_games, rules, ["random"], [0], engine=engine).result()
print(record.error or record.metrics["result"])
"""
SIZES = [2 << 20, pytest.param(256 << 10, marks=pytest.mark.skipif(sys.platform != "linux", reason="size unknown"))]


def hungry(name, rest):
    """A value whose locals are all still needed after it has worked out `rest`."""
    lines = [f"value {name}(n: int) gives int:", "if n == 0: return 0"]
    lines += [f"let a{k} = total / (n + {k})" for k in range(150)]
    lines += [f"var result = {rest}"]
    lines += [f"result += a{k}" for k in range(150)]
    return "\n    ".join([*lines, "return result + 1"])


def outcome(script, values, call, size, engine="native"):
    path = script(f'var total = 0\nmetric result = total\n{values}\ngame "Deep" for 1 player: total = {call}\n')
    done = subprocess.run([sys.executable, "-c", PLAY, path, str(size), engine], capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.slow
@pytest.mark.parametrize("size", SIZES)
def test_endless_recursion_with_many_locals_is_the_usual_error(script, size):
    assert "calls are nested over the limit" in outcome(script, hungry("deep", "deep(n + 1)"), "deep(1)", size)


@pytest.mark.parametrize("size", SIZES)
def test_recursion_within_the_limit_gives_its_result(script, size):
    assert outcome(script, hungry("deep", "deep(n - 1)"), "deep(1990)", size) == "1990\n"


def test_a_long_chain_of_calls_that_never_recurs_is_checked_too(monkeypatch):
    def link(rest):
        fetch = [c.Set(f"a{k}", c.Load(Array.JOB, k)) for k in range(150)]
        use = [c.Store(Array.JOB, k, c.add(f"a{k}", 1)) for k in range(150)]
        return c.Function((), (*fetch, c.Set("depth", rest), *use, c.Return(c.add("depth", 1))))

    functions = {f"link{k}": link(c.Call(f"link{k + 1}", ())) for k in range(30)} | {"link30": link(0)}
    machine = NativeMachine(NativeEngine(c.Program(functions, {}), ("link0",), Assumptions({}, resumes=False)))
    assert machine.run("link0") == 31
    monkeypatch.setattr(stack, "room", lambda: 8_000)
    with pytest.raises(NoRoom):
        machine.run("link0")


def test_the_python_engine_takes_no_stack_for_the_first_call_of_a_function(script):
    values = "".join(f"value link{k}(n: int) gives int = link{k + 1}(n) + 1\n" for k in range(2000))
    values += "value link2000(n: int) gives int = 0"
    assert outcome(script, values, "link0(1)", 512 << 10, engine="python") == "2000\n"
