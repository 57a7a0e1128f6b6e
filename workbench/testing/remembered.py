"""Failures are kept as saved games, to be replayed by people and tried first by the next hunt."""

import hashlib
import json
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

from attrs import frozen

from rulebender.dsl.diagnostics import RulesError
from rulebender.interpreter.output import write_output
from rulebender.interpreter.rules import Rules
from rulebender.interpreter.saves import replace_save
from rulebender.workbench.testing.faults import Fault
from rulebender.workbench.testing.shrinking import Move, moves_of, positions_of, varied
from rulebender.workbench.testing.strategies import sound_variant


@frozen
class Remembered:
    rules: Rules
    seed: int
    moves: tuple[Move, ...]
    key: tuple[str, ...]


def _slug(text: str) -> str:
    return "-".join(re.findall("[a-z0-9]+", text.lower())[:5])[:40] or "game"


def _prefix(rules: Rules) -> str:
    return _slug(PurePosixPath(rules.name).stem)


def remember(fault: Fault, base: Rules, folder: Path) -> Path:
    """One file for each hole, so finding it again replaces it. Raises `RulesError` if it cannot be written."""
    try:
        if not folder.exists():
            folder.mkdir(parents=True)
            write_output(folder / ".gitignore", "*\n")
    except OSError as error:
        raise RulesError(f"`{folder}` cannot be made: {error.strerror}") from None
    mark = hashlib.sha256(repr(fault.key).encode()).hexdigest()[:4]
    path = folder / f"{_prefix(base)}.{_slug(fault.name if fault.law == 'invariant' else fault.law)}-{mark}.jsonl"
    moves = [(move.question, move.key) for move in moves_of(fault.game, positions_of(fault.game))]
    replace_save(
        fault.game,
        path,
        {"failure": fault.message, "key": fault.key, "drawn": varied(fault.game.rules, base), "moves": moves},
    )
    return path


def recall(base: Rules, folder: Path, fixed: Collection[str]) -> Iterator[Remembered]:
    """Each under today's settings, with those that were drawn for it. What no longer fits or reads is passed over."""
    for path in sorted(folder.glob(f"{_prefix(base)}.*.jsonl")):
        with suppress(OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
            with path.open(encoding="utf-8-sig") as file:
                header = json.loads(file.readline())
            drawn = {name: value for name, value in header["notes"]["drawn"].items() if name not in fixed}
            moves = tuple(Move(question, (key[0], *key[1:])) for question, key in header["notes"]["moves"])
            if rules := sound_variant(base, drawn):
                yield Remembered(rules, int(header["seed"]), moves, tuple(header["notes"]["key"]))
