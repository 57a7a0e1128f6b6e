"""The subset of Python that the runtime is written in."""

import pytest

from rulebender.interpreter import core_language as c
from rulebender.interpreter.runtime import translate


def test_two_functions_of_the_runtime_cannot_share_a_name(script):
    modules = [script("def link(): return 1", "builtin_functions.py"), script("def link(): return 2", "zones.py")]
    with pytest.raises(NameError, match=r"zones\.py:1: .* `link` is defined at builtin_functions\.py:1 too"):
        translate.read_definitions(modules)


@pytest.mark.parametrize("name", ["sort", "mix", "len", "table"])
def test_a_function_of_the_runtime_cannot_be_named_like_a_primitive(script, name):
    with pytest.raises(NameError, match=f"`{name}` is a primitive"):
        translate.read_definitions([script(f"def {name}(): return 1", "builtin_functions.py")])


def test_every_function_of_the_runtime_is_in_the_language():
    assert all(translate.function(name).body for name in translate.function_names())


def test_a_function_that_only_picks_a_result_costs_no_call():
    assert translate.call("abs", "n") == c.Cond(c.less("n", 0), c.subtract(0, "n"), "n")


def test_an_argument_that_takes_work_is_worked_out_once():
    assert translate.call("abs", c.add("n", 1)) == c.Call("_abs", (c.add("n", 1),))


def test_a_call_that_may_wait_is_a_statement_of_its_own():
    """Otherwise it would not be resumed. Only a hook's guard and amount, and values, are sure not to wait."""
    functions = {translate.core_name(name): translate.function(name) for name in translate.function_names()}
    waiters = {"bodies", "afterwards", "resolve_trigger"}
    waiters |= {name for name, function in functions.items() if c.Suspend() in c.nodes(function.body)}
    while more := {name for name, function in functions.items() if waiters & set(function.callees)} - waiters:
        waiters |= more
    for name, function in functions.items():
        nodes = list(c.nodes(function.body))
        whole = [node.value for node in nodes if isinstance(node, c.Set | c.Do | c.Return)]
        calls = [node for node in nodes if getattr(node, "function", getattr(node, "table", None)) in waiters]
        assert all(any(call is value for value in whole) for call in calls), name
