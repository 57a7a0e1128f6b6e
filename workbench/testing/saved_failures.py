"""Failures are kept as saved games, to be replayed by people and tried first by the next hunt.

The next hunt may be of edited rules, which the save's own events no longer fit. So the save's notes also hold the game
as a list of moves, which can be followed loosely, and only the save's first line is read back.
"""

import hashlib
import json
from collections.abc import Collection, Iterator
from pathlib import Path

from attrs import frozen

from rulebender.interpreter.game import Game
from rulebender.interpreter.rules import Rules
from rulebender.interpreter.saves import replace_save
from rulebender.workbench.testing.drawn_settings import settings_drawn, sound_variant
from rulebender.workbench.testing.faults import Fault
from rulebender.workbench.testing.kept_files import UNREADABLE, game_slug, make_folder, slug
from rulebender.workbench.testing.laws import Law
from rulebender.workbench.testing.moves import Move, moves_of, positions_of


@frozen
class SavedFailure:
    """`key` is that of the fault that the game showed."""

    rules: Rules
    seed: int
    moves: tuple[Move, ...]
    key: tuple[str, ...]
    manual_chance: bool


def save_failure(fault: Fault, base: Rules, folder: Path) -> Path:
    """One file for each hole, so finding it again replaces it. Raises `RulesError` if it cannot be written."""
    make_folder(folder)
    moves = moves_of(fault.game, positions_of(fault.game))
    notes = {
        "failure": fault.message,
        "key": fault.key,
        "drawn": settings_drawn(fault.game.rules, base),
        "moves": [(move.question, move.key) for move in moves],
    }
    path = folder / _file_name(fault, base)
    replace_save(fault.game, path, notes)
    return path


def save_finding(game: Game, question: str, folder: Path) -> Path:
    """The game that `find` gives. There is one file for each question. Raises `RulesError` if it cannot be written."""
    make_folder(folder)
    mark = hashlib.sha256(repr((question, game.rules.changed)).encode("utf-8", "replace")).hexdigest()[:4]
    path = folder / f"{game_slug(game.rules)}-found-{mark}.jsonl"
    replace_save(game, path, {})
    return path


def saved_failures(base: Rules, folder: Path, fixed: Collection[str]) -> Iterator[SavedFailure]:
    """Each under today's settings, with those that were drawn for it unless the user has `fixed` them.

    What no longer fits or reads is passed over.
    """
    for path in sorted(folder.glob(f"{game_slug(base)}.*.jsonl")):
        try:
            failure = _read(path, base, fixed)
        except UNREADABLE:
            continue
        if failure:
            yield failure


def _read(path: Path, base: Rules, fixed: Collection[str]) -> SavedFailure | None:
    with path.open(encoding="utf-8-sig") as file:
        header = json.loads(file.readline())
    notes = header["notes"]
    drawn = {name: value for name, value in notes["drawn"].items() if name not in fixed}
    moves = tuple(Move(question, (form, *rest)) for question, (form, *rest) in notes["moves"])
    rules = sound_variant(base, drawn)
    if not rules:
        return None
    return SavedFailure(rules, int(header["seed"]), moves, tuple(notes["key"]), bool(header.get("manual_chance")))


def _file_name(fault: Fault, base: Rules) -> str:
    """The words are for people. The hash keeps apart two holes whose words are the same."""
    subject = fault.name if fault.law is Law.INVARIANT else fault.law
    mark = hashlib.sha256(repr(fault.key).encode()).hexdigest()[:4]
    return f"{game_slug(base)}.{slug(subject)}-{mark}.jsonl"
