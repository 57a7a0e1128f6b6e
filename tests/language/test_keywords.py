"""The language only grows: a word that a script could use as a name stays free, even if the grammar takes it up."""

import pytest

from rulebender.dsl.checking.checker import check
from rulebender.workbench.editor.completion import keywords

# These have never been free in every place. Do not add to them: see "Add a statement" in CONTRIBUTING.md.
RESERVED = """
    answer at bottom break chance create destroy do during end ending every expect expire fail false for
    forever from if let log none not once original players random repeat return show shuffle the top true
    until var while
"""


@pytest.mark.parametrize("word", [word for word in keywords() if word not in RESERVED.split()])
def test_a_keyword_can_be_a_name(script, word):
    as_a_field = check(script(f"var {word} = 0\neffect change:\n    {word} = 1\n    {word} += {word}\n"))
    assert word in as_a_field.kinds["Game"].fields
    as_an_effect = check(script(f"effect {word}(n: int): do nothing\neffect call:\n    {word}(1)\n"))
    assert word in as_an_effect.routines
