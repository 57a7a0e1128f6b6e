"""The text of every bundled and example card. After changing a card, refresh them and read what changed:

python tests/cards/test_snapshots.py && git diff tests/cards/snapshots
"""

import re
from pathlib import Path

import pytest

from rulebender.dsl.checking.checker import check
from rulebender.dsl.reading.bundled import bundled_games
from rulebender.dsl.settings import settle
from rulebender.dsl.wording import text_warnings
from rulebender.workbench.cards.selection import select

SNAPSHOTS = Path(__file__).parent / "snapshots"
EXAMPLES = Path(__file__).parents[2] / "examples" / "cards"
GAMES = {**bundled_games(), **{f"examples-{path.stem}": path for path in sorted(EXAMPLES.glob("*.rules"))}}
GAMES["millrace"] = EXAMPLES.parent / "originals" / "millrace" / "millrace.rules"


def snapshot(name):
    """An example's snapshot has only its own cards."""
    program = check(GAMES[name], tests=False)
    settings = settle(program, {})
    assert [str(warning) for warning in text_warnings(program, settings, program.designs.values())] == []
    folder = Path(program.files.entry).parent
    cards = [card for card in select(program, settings) if Path(card.design.span.source.path).is_relative_to(folder)]
    lines = [f"{card.face.name}: {line}" for card in cards for line in texts(card.face)]
    reminders = {f"{icon}: {text}" for card in cards for icon, text in card.face.reminders.items()}
    return "\n".join([*lines, *sorted(reminders)]) + "\n"


def texts(face):
    return [*face.text, *(f"{part.name}: {line}" for part in face.parts for line in texts(part))]


@pytest.mark.parametrize("name", GAMES)
def test_cards_read_as_they_did(name):
    text = snapshot(name)
    assert not re.findall(r"[_{}\[\]=<>*]|\w\(|\w\.\w|\b(?:self|none|true|false|foe)\b", text)
    assert text == (SNAPSHOTS / f"{name}.txt").read_text(encoding="utf-8"), __doc__


if __name__ == "__main__":
    for game in GAMES:
        (SNAPSHOTS / f"{game}.txt").write_text(snapshot(game), encoding="utf-8", newline="\n")
