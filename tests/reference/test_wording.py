"""`check` words every card, so no script that the language allows may trip the wording up."""

from contextlib import suppress

import pytest

from rulebender.dsl.diagnostics import RulesError
from rulebender.dsl.settings import settle
from rulebender.dsl.wording.card_text import wording

from .comparison import checked
from .samples import drawn


@pytest.mark.parametrize("count", [8, pytest.param(300, marks=pytest.mark.slow)])
def test_generated_cards_are_worded_or_flagged(count):
    texts = []
    for case in drawn(0, count):
        with suppress(RulesError):
            program = checked(case)
            settings = settle(program, {})
            texts += [wording(design, program, settings) for design in program.designs.values()]
    assert any(worded.text and "[…]" not in worded.text for worded in texts)
    for worded in texts:
        assert not set(worded.text) & set("_{}\0\x11\x12\x13\x14\x15")
        assert any(not doubt.awkward for doubt in worded.doubts) == ("[…]" in worded.text)
