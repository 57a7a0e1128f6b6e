"""Reads a saved game of any version. A save may come from anybody, so all of it is checked before it is used."""

import json
from pathlib import Path
from typing import Any

from attrs import evolve, frozen

from rulebender.dsl.diagnostics import Diagnostic, RulesError
from rulebender.dsl.reading.disk import read_file
from rulebender.dsl.source import Source, Span, decode
from rulebender.interpreter.history import events as e
from rulebender.interpreter.history.narration import Narrator
from rulebender.interpreter.history.state import GAME_ID
from rulebender.interpreter.history.views import Witness
from rulebender.interpreter.history.words import describe
from rulebender.interpreter.output import SAVE_MARK
from rulebender.interpreter.saves.carried_scripts import scripts_from_json
from rulebender.interpreter.saves.event_json import Decoder
from rulebender.interpreter.saves.saved_game import VERSION, SavedGame

SAVE_BYTES = 100_000_000
_LONGEST_REASON = 200
_HEADER_TYPES = {
    "game": str,
    "rules": str,
    "params": dict,
    "seed": int,
    "manual_chance": bool,
    "events": int,
    "notes": dict,
}
# A damaged event can go wrong in any of these ways when it is decoded, folded or told.
_DAMAGE = (ValueError, LookupError, TypeError, AttributeError, RecursionError, OverflowError)


@frozen
class _Header:
    without_events: SavedGame
    event_count: int


def read_save(path: str | Path) -> SavedGame:
    """Raises `RulesError`, with the line at fault, for anything but a whole saved game."""
    lines = _lines(Path(path))
    header = _header(lines[0], Path(path))
    return evolve(header.without_events, events=_events(lines, header.event_count))


def read_header(path: Path) -> SavedGame:
    """The saved game without its events, which take long to check."""
    return _header(_lines(path)[0], path).without_events


def _lines(path: Path) -> list[Span]:
    """Those that are not blank. An empty file has one, which is empty."""
    text = decode(read_file(path, limit=SAVE_BYTES))
    source = Source(path.absolute().as_posix(), path.name, text)
    lines = []
    start = 0
    for line in text.split("\n"):
        if line.strip():
            lines.append(Span(source, start, start + len(line)))
        start += len(line) + 1
    return lines or [Span(source, 0, 0)]


def _refusal(line: Span, problem: str, hint: str = "") -> RulesError:
    return RulesError([Diagnostic(line, problem, hint)])


def _header(line: Span, path: Path) -> _Header:
    header = _header_json(line)
    version = header.get("version")
    if type(version) is not int or not 1 <= version <= VERSION:
        problem = f"this game was saved in format {version}, and this Rulebender reads formats 1 to {VERSION}"
        raise _refusal(line, problem, "a newer Rulebender may open it")
    for key, type_ in _HEADER_TYPES.items():
        if not isinstance(header.get(key), type_):
            raise _refusal(line, f"the header's `{key}` is missing or damaged")
    try:
        scripts = None if version == 1 else scripts_from_json(header.get("scripts"), path)
    except ValueError:
        raise _refusal(line, "the header's `scripts` is missing or damaged") from None
    params = {name: tuple(value) if isinstance(value, list) else value for name, value in header["params"].items()}
    saved = SavedGame(
        game=header["game"],
        digest=header["rules"],
        params=params,
        seed=header["seed"],
        manual_chance=header["manual_chance"],
        events=(),
        notes=header["notes"],
        version=version,
        scripts=scripts,
    )
    return _Header(saved, header["events"])


def _header_json(line: Span) -> dict[str, Any]:
    try:
        header = json.loads(line.text)
    except (ValueError, RecursionError):
        header = None
    if isinstance(header, dict) and header.get("format") == "rulebender":
        return header
    if line.text.startswith("{" + SAVE_MARK):
        raise _refusal(line, "the saved game is cut short in its header")
    raise _refusal(line, "this is not a saved game")


def _events(lines: list[Span], expected: int) -> tuple[e.Event, ...]:
    """Each event is told and witnessed as it is read, so that none can fail later, when it is shown."""
    decoder = Decoder()
    narrator = Narrator(trace=True)
    witness = Witness(0)
    events: list[e.Event] = []
    for line in lines[1:]:
        try:
            event = decoder.event(json.loads(line.text))
            if isinstance(event, e.Started) == bool(events) or isinstance(event, e.Seen | e.Mixed):
                raise ValueError("it is out of place")
            narrator.hear(event)
            witness.see(event)
            if isinstance(event, e.LastingChanged):
                describe(event.effect, narrator.table.live_things)
        except _DAMAGE as error:
            if line is lines[-1] and isinstance(error, json.JSONDecodeError):
                raise _refusal(line, "the saved game is cut short in the middle of this line") from None
            raise _refusal(line, "this event is damaged", _reason(error)) from None
        events.append(event)
    if len(events) != expected or not events:
        state = "is cut short" if len(events) < expected else "has been added to"
        raise _refusal(
            lines[-1], f"the saved game {state}: it has {len(events)} events, and its header says {expected}"
        )
    players = narrator.table.box.players
    if not players or not {GAME_ID, *players} <= narrator.table.things.keys():
        raise _refusal(lines[1], "this event is damaged", "its players are not on the table")
    return tuple(events)


def _reason(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return "it is not JSON"
    if type(error) is ValueError:
        return str(error)[:_LONGEST_REASON]
    return "it does not fit the events before it"
