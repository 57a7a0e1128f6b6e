"""Trained players, from the files that `rulebender train` writes."""

from functools import lru_cache
from pathlib import Path

from rulebender.dsl.diagnostics import RulesError
from rulebender.dsl.reading.disk import note_input
from rulebender.interpreter.trained.player import TrainedPlayer
from rulebender.interpreter.trained.player_files import read_player


def names_a_trained_player(name: str) -> bool:
    return name.strip().lower().endswith(".json")


def trained_player(file: str) -> TrainedPlayer:
    path = Path(file).expanduser().resolve()
    if not path.is_file():
        raise RulesError(f"there is no file {file}; `rulebender train GAME --out {file}` makes a trained player")
    note_input(path)
    return _read(path, path.stat().st_mtime_ns)


@lru_cache(maxsize=16)
def _read(path: Path, _modified: int) -> TrainedPlayer:
    """The time of the last change is a part of the cache's key, so that a player who is trained anew is read again."""
    return read_player(path)
