"""A change to a card's code must change its text, or else have the card flagged.

Every mutant is taken to change what its card does. A card with a written `text` is flagged by `print` when its stamp
differs from the one last printed, so for such a card it is the stamp that must change.
"""

import random
from functools import cache
from pathlib import Path

import pytest

from rulebender.dsl.checking.checker import check
from rulebender.dsl.reading.bundled import bundled_games
from rulebender.dsl.settings import settle
from rulebender.dsl.wording.card_text import wording
from rulebender.dsl.wording.number_check import with_parts
from rulebender.workbench.cards.written_texts import written_texts

from .text_mutants import mutants_of

EXAMPLES = Path(__file__).parents[2] / "examples"
GAMES = [
    *bundled_games(),
    *sorted(EXAMPLES.glob("cards/*.rules")),
    EXAMPLES / "originals" / "millrace" / "millrace.rules",
    EXAMPLES / "originals" / "wreckers.rules",
]
SAMPLE = 200


@cache
def trials():
    """Each mutant with its card. A card that two games share is tried in the first."""
    found = []
    places = set()
    for game in GAMES:
        program = check(game, tests=False)
        settings = settle(program, {})
        for design in with_parts(program.designs.values(), settings):
            place = (design.span.source.path, design.span.start) if design.name else design.kind.name
            has_text = design.name or written_texts(design, program, settings)
            if has_text and place not in places:
                places.add(place)
                found += [(mutant, design, program, settings) for mutant in mutants_of(design, program)]
    return found


def claims(design, program, settings):
    worded = wording(design, program, settings)
    return worded.text, bool(worded.doubts), written_texts(design, program, settings).get(design)


def survivors(trials):
    found = []
    for mutant, design, program, settings in trials:
        before = claims(design, program, settings)
        with mutant.planted():
            if claims(design, program, settings) == before:
                found.append(f"{settings.name(design)}: {mutant.description}")
    return found


def test_a_sample_of_mutants_change_their_text_or_are_flagged():
    assert survivors(random.Random(19).sample(trials(), SAMPLE)) == []


@pytest.mark.slow
def test_all_mutants_change_their_text_or_are_flagged():
    print(f"{len(trials())} mutants")
    assert len(trials()) > 1000
    assert survivors(trials()) == []
