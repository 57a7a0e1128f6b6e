"""A trained player as JSON. docs/training.md describes the format. It is checked as it is read."""

import json
from array import array
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from rulebender.dsl import limits
from rulebender.dsl.diagnostics import RulesError
from rulebender.interpreter.runtime.learning import learning_map as p
from rulebender.interpreter.trained.player import Feature, Sort, TrainedPlayer

FORMAT = "rulebender player"
VERSION = 1


class _Damaged(Exception):
    pass


def player_text(player: TrainedPlayer, training: Mapping[str, Any]) -> str:
    """Each row has a line. `training` says how the player was made, and is never read back."""
    header = {
        "format": FORMAT,
        "version": VERSION,
        "game": player.game,
        "training": training,
        "payoff_scale": player.payoff_scale,
    }
    values = [player.row(row) for row in range(p.VALUE_ROWS, p.FIRST_FEATURE_ROW)]
    features = [
        feature._asdict() | {"weights": player.row(row)}
        for row, feature in enumerate(player.features, p.FIRST_FEATURE_ROW)
    ]
    entries = [f"{_compact(key)}:{_compact(value)}" for key, value in header.items()]
    for key, rows in (("values", values), ("features", features)):
        entries.append(f'"{key}":[\n' + ",\n".join(map(_compact, rows)) + "\n]")
    return "{\n" + ",\n".join(entries) + "\n}\n"


def _compact(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def read_player(path: Path) -> TrainedPlayer:
    """Raises `RulesError`."""
    try:
        found = json.loads(path.read_bytes())
    except OSError as error:
        raise RulesError(f"the player {path} cannot be read: {error.strerror}") from None
    except json.JSONDecodeError as error:
        raise RulesError(f"{path} is not a trained player: its JSON is broken at line {error.lineno}") from None
    except (ValueError, RecursionError):
        raise RulesError(f"{path} is not a trained player: it is not JSON") from None
    if not isinstance(found, dict) or found.get("format") != FORMAT:
        raise RulesError(f"{path} is not a trained player; `rulebender train` makes one")
    if found.get("version") != VERSION:
        version = _compact(found.get("version"))[:20]
        raise RulesError(f"{path} is a player of format {version}, and this Rulebender reads only format {VERSION}")
    try:
        return _player_in(found)
    except _Damaged as damage:
        raise RulesError(f"the player {path} is damaged: {damage}") from None


def _player_in(found: dict[str, Any]) -> TrainedPlayer:
    values = _part(found, "values", list)
    entries = _part(found, "features", list)
    if len(values) != limits.PLAYERS:
        raise _Damaged(f"`values` must have {limits.PLAYERS} rows")
    if p.FIRST_FEATURE_ROW + len(entries) > p.MOST_ROWS:
        raise _Damaged("it has too many features")
    weights = array("q", [0] * p.ROW)
    for row in values:
        weights.extend(_row(row))
    features = []
    for number, entry in enumerate(entries, 1):
        try:
            features.append(_feature(entry))
            weights.extend(_row(entry.get("weights")))
        except _Damaged as damage:
            raise _Damaged(f"in feature {number}, {damage}") from None
    payoff_scale = _number(found, "payoff_scale", 1, limits.NUMBER)
    return TrainedPlayer(_part(found, "game", str), payoff_scale, tuple(features), weights)


def _feature(entry: object) -> Feature:
    if not isinstance(entry, dict):
        raise _Damaged("there must be an object")
    sort = _part(entry, "sort", str)
    if sort not in list(Sort):
        raise _Damaged("the `sort` is unknown")
    terms = _part(entry, "terms", list)
    if not all(isinstance(term, str) or _is_within(term, 2 * limits.NUMBER) for term in terms):
        raise _Damaged("`terms` must be texts and whole numbers")
    whose = _number(entry, "whose", 0, limits.PLAYERS)
    seat = _number(entry, "seat", 0, limits.PLAYERS)
    return Feature(Sort(sort), whose, seat, tuple(terms))


def _row(row: object) -> list[int]:
    if not isinstance(row, list) or len(row) != p.ROW or set(map(type, row)) != {int}:
        raise _Damaged(f"a row of weights must be {p.ROW} whole numbers")
    if max(max(row), -min(row)) > p.MOST_WEIGHT:
        raise _Damaged(f"a weight must be within {p.MOST_WEIGHT:,} of zero")
    return row


def _is_within(number: object, size: int) -> bool:
    return isinstance(number, int) and abs(number) <= size


def _number(found: dict[str, Any], key: str, low: int, high: int) -> int:
    number: int = _part(found, key, int)
    if not low <= number <= high:
        raise _Damaged(f"`{key}` must be from {low} to {high:,}")
    return number


def _part(found: dict[str, Any], key: str, type_: type) -> Any:
    if not isinstance(found.get(key), type_):
        raise _Damaged(f"`{key}` is missing, or of the wrong type")
    return found[key]
