"""The text and flags of cards of other genres. After changing the wording, refresh them and read what changed:

python tests/cards/test_genre_text.py && git diff tests/cards/genres
"""

from pathlib import Path

import pytest

from rulebender.dsl.checking.checker import check
from rulebender.dsl.settings import settle
from rulebender.dsl.wording.card_text import wording

GAMES = sorted((Path(__file__).parent / "genres").glob("*.rules"))


def snapshot(path):
    program = check(path, tests=False)
    settings = settle(program, {})
    lines = []
    for name, design in program.designs.items():
        worded = wording(design, program, settings)
        lines += [f"{name}: {line}" for line in worded.text.splitlines()]
        lines += [f"{name} is flagged: {doubt.why}" for doubt in worded.doubts]
    return "\n".join(lines) + "\n"


@pytest.mark.parametrize("path", GAMES, ids=lambda path: path.stem)
def test_cards_read_as_they_did(path):
    assert snapshot(path) == path.with_suffix(".txt").read_text(encoding="utf-8"), __doc__


if __name__ == "__main__":
    for game in GAMES:
        game.with_suffix(".txt").write_text(snapshot(game), encoding="utf-8", newline="\n")
