"""Writes saved games, and sees to it that one game's save never takes the place of another's."""

import json
from collections.abc import Iterator, Mapping
from itertools import count
from pathlib import Path
from typing import Any

from rulebender.dsl.diagnostics import RulesError
from rulebender.dsl.reading.disk import reason_of
from rulebender.interpreter.game import Game
from rulebender.interpreter.output import Output, check_output, looks_like_a_save, write_output
from rulebender.interpreter.saves.carried_scripts import scripts_as_json
from rulebender.interpreter.saves.event_json import Encoder
from rulebender.interpreter.saves.reading import read_header
from rulebender.interpreter.saves.saved_game import SavedGame


def save(game: Game, path: str | Path, notes: Mapping[str, Any] | None = None) -> None:
    """Writes the whole file or none of it. `notes` go in the header, for whoever opens it.

    If the file holds another game, that one is first renamed to `NAME.kept-1.jsonl`, or the next free number.
    """
    text = save_text(game, notes)
    check_output(path, Output.SAVE)
    if _holds_another_game(Path(path), game):
        _set_aside(Path(path))
    write_output(path, text, Output.SAVE)


def check_save_path(game: Game, path: str | Path) -> None:
    """Raises `RulesError` unless the file is free for this game. A command asks this, as its user can pick another."""
    check_output(path, Output.SAVE)
    if _holds_another_game(Path(path), game):
        raise RulesError(f"`{path}` holds another saved game: choose another name")


def replace_save(game: Game, path: str | Path, notes: Mapping[str, Any]) -> None:
    """For a file that the caller looks after: one that has passed `check_save_path`, or that it named itself."""
    write_output(path, save_text(game, notes), Output.SAVE)


def _holds_another_game(path: Path, game: Game) -> bool:
    """Saves are of the same game if they have the same deal: the game's name, the seed and the settings.

    The scripts may have been edited in between, so a param that only one side has does not count.
    """
    if not looks_like_a_save(path):
        return False
    try:
        header = read_header(path)
    except RulesError:
        return True
    params = game.rules.params
    same_settings = all(params.get(name, value) == value for name, value in header.params.items())
    return not (header.is_named_like(game.rules) and header.seed == game.seed and same_settings)


def _set_aside(path: Path) -> None:
    path = path.resolve()
    names = (path.with_name(f"{path.stem}.kept-{number}{path.suffix}") for number in count(1))
    try:
        path.rename(next(name for name in names if not name.exists()))
    except OSError as error:
        raise RulesError(f"`{path}` holds another game, which cannot be set aside: {reason_of(error)}") from None


def save_text(game: Game, notes: Mapping[str, Any] | None = None) -> str:
    """What the file holds."""
    return "".join(f"{line}\n" for line in _lines(SavedGame.of(game, notes)))


def _lines(saved: SavedGame) -> Iterator[str]:
    assert saved.scripts
    header = {
        "format": "rulebender",
        "version": saved.version,
        "game": saved.game,
        "rules": saved.digest,
        "params": saved.params,
        "seed": saved.seed,
        "manual_chance": saved.manual_chance,
        "events": len(saved.events),
        "notes": saved.notes,
        "scripts": scripts_as_json(saved.scripts),
    }
    # In ASCII, so that the scripts come back byte for byte whatever re-encodes or normalises the file.
    yield json.dumps(header)
    encoder = Encoder()
    for event in saved.events:
        yield json.dumps(encoder.event(event), ensure_ascii=False)
