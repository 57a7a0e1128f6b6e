"""The subset of Python that the runtime is written in."""

import pytest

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
