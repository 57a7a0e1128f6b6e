"""The size of a thread's stack changes no result. Each case has a process of its own, in case it crashes."""

import subprocess
import sys

import pytest

pytest.importorskip("llvmlite")

PLAY = """
import sys, threading, rulebender
threading.stack_size(int(sys.argv[2]))
(record,) = rulebender.play_games(rulebender.load(sys.argv[1]), ["random"], [0], engine="native")
print(record.error or record.metrics["result"])
"""
STACKS = [2 << 20, pytest.param(256 << 10, marks=pytest.mark.skipif(sys.platform != "linux", reason="size unknown"))]


def hungry(name, rest, locals_=150):
    """A value whose locals are all still needed after it has worked out `rest`."""
    lines = [f"value {name}(n: int) gives int:", "if n == 0: return 0"]
    lines += [f"let a{k} = total / (n + {k})" for k in range(locals_)]
    lines += [f"var result = {rest}"]
    lines += [f"result += a{k}" for k in range(locals_)]
    return "\n    ".join([*lines, "return result + 1"])


def outcome(script, values, call, stack):
    path = script(f'var total = 0\nmetric result = total\n{values}\ngame "Deep" for 1 player: total = {call}\n')
    done = subprocess.run([sys.executable, "-c", PLAY, path, str(stack)], capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("stack", STACKS)
def test_endless_recursion_with_many_locals_is_the_usual_error(script, stack):
    assert "calls are nested over the limit" in outcome(script, hungry("deep", "deep(n + 1)"), "deep(1)", stack)


@pytest.mark.parametrize("stack", STACKS)
def test_recursion_within_the_limit_gives_its_result(script, stack):
    assert outcome(script, hungry("deep", "deep(n - 1)"), "deep(1990)", stack) == "1990\n"


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="size unknown")
def test_a_long_chain_of_calls_that_never_recurs_gives_its_result(script):
    values = [hungry(f"link{k}", f"link{k + 1}(n)") for k in range(120)]
    assert outcome(script, "\n".join([*values, "value link120(n: int) = 0"]), "link0(1)", 128 << 10) == "120\n"
