"""Saved games: JSON Lines, with a header and then the events. docs/architecture.md describes the format."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import Any

from attrs import frozen

from rulebender.dsl.diagnostics import Diagnostic, RulesError
from rulebender.dsl.program import Deck
from rulebender.dsl.reading.files import read_file
from rulebender.dsl.source import Source, Span, decode
from rulebender.interpreter.errors import GameError
from rulebender.interpreter.game import Game
from rulebender.interpreter.history import events as e
from rulebender.interpreter.history.narration import Narrator, narrate
from rulebender.interpreter.history.views import Witness
from rulebender.interpreter.output import write_atomically
from rulebender.interpreter.rules import Rules, Setting
from rulebender.interpreter.saves.event_json import Decoder, Encoder, likeness

VERSION = 1
SAVE_BYTES = 100_000_000


@frozen
class SavedGame:
    """The referee's copy. Its events replay with no scripts. `game` is a bundled name, or the entry file's name."""

    game: str
    digest: str
    params: Mapping[str, Setting]
    seed: int
    manual_chance: bool
    events: tuple[e.Event, ...]
    notes: Mapping[str, Any]

    def resume(self, rules: Rules, *, check: bool = False) -> Game:
        """The game under these rules and the saved params. Raises `RulesError`, naming the first thing that differs."""
        game, difference = self.follow(rules, check=check)
        if difference:
            raise RulesError(f"the rules have changed since this game was saved: {difference}")
        return game

    def follow(self, rules: Rules, *, check: bool = False, strict: bool = True) -> tuple[Game, str | None]:
        """The game as far as it still fits these rules, and if that is not to its end, why.

        Unless `strict`, it fits for as long as the saved answers are on offer, whatever else happens.
        """
        for name, value in self.params.items():
            param = rules.program.params.get(name)
            if (
                param
                and isinstance(param.default, Deck)
                and isinstance(value, str)
                and value not in rules.program.decks
            ):
                raise RulesError(f"the saved game's `{name}` is `{value}`, and there is no deck of that name")
        game = rules.with_params(self.params).start(self.seed, manual_chance=self.manual_chance, check=check)
        games, difference = [game], None
        for chose in (event for event in self.events if isinstance(event, e.Chose)):
            found = game.decision.find(chose.words) if game.decision and game.decision.player == chose.seat else []
            if not found:
                difference = f'after {game.decisions} decisions, the answer "{e.say(chose.words)}" is not on offer'
                break
            try:
                games.append(game := game.choose(chose.index if chose.index in found else found[0]))
            except GameError:
                if strict:
                    raise
                return game, f"after {game.decisions} decisions, the rules fail"
        now = game.events
        for index, (then, event) in enumerate(zip(self.events, now, strict=False) if strict else ()):
            if likeness(then) != likeness(event):
                answers = sum(isinstance(earlier, e.Chose) for earlier in now[:index])
                where = f" ({event.cause.file}:{event.cause.line})" if event.cause else ""
                return games[max(0, answers - 1)], (
                    f"after {answers} decisions, the save has {_told(self.events, index)}, "
                    f"and the rules now give {_told(now, index)}{where}"
                )
        if strict and not difference and len(now) != len(self.events):
            longer, whose = (now, "the rules go") if len(now) > len(self.events) else (self.events, "the save goes")
            difference = f"at the end, {whose} on with {_told(longer, min(len(now), len(self.events)))}"
        return game, difference


def _told(events: tuple[e.Event, ...], index: int) -> str:
    lines = narrate(events[: index + 1], trace=True)
    return f'"{lines[-1].text}"' if lines and lines[-1].event == index else f"the event {type(events[index]).__name__}"


def save(game: Game, path: str | Path, notes: Mapping[str, Any] | None = None) -> None:
    """Writes the whole file or none of it. `notes` go in the header, for whoever opens it."""
    write_atomically(path, "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in _lines(game, notes or {})))


def _lines(game: Game, notes: Mapping[str, Any]) -> Iterator[object]:
    if game.seed is None:
        raise ValueError("a guessed world has no seed, so it cannot be saved")
    rules, events = game.rules, game.events
    yield {
        "format": "rulebender",
        "version": VERSION,
        "game": PurePosixPath(rules.name).name,
        "rules": rules.digest,
        "params": rules.params,
        "seed": game.seed,
        "manual_chance": game.manual_chance,
        "events": len(events),
        "notes": notes,
    }
    yield from map(Encoder().event, events)


def read_save(path: str | Path) -> SavedGame:
    """Raises `RulesError`, with the line at fault, for anything but a whole saved game."""
    text = decode(read_file(Path(path), limit=SAVE_BYTES))
    source = Source(Path(path).absolute().as_posix(), Path(path).name, text)
    lines, start = [], 0
    for line in text.split("\n"):
        lines += [Span(source, start, start + len(line))] if line.strip() else []
        start += len(line) + 1
    header = _header(lines[0] if lines else Span(source, 0, 0))
    decoder, narrator, events = Decoder(), Narrator(trace=True), []
    witness = Witness(0)
    for span in lines[1:]:
        try:
            events.append(event := decoder.event(json.loads(span.text)))
            if isinstance(event, e.Started) != (len(events) == 1) or isinstance(event, e.Seen | e.Mixed):
                raise ValueError("it is out of place")
            narrator.hear(event)
            witness.see(event)
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError, OverflowError) as error:
            cut = span is lines[-1] and isinstance(error, json.JSONDecodeError)
            problem = "the saved game is cut short in the middle of this line" if cut else "this event is damaged"
            raise RulesError([Diagnostic(span, problem, "" if cut else _reason(error))]) from None
    if len(events) != header["events"] or not events:
        state = "is cut short" if len(events) < header["events"] else "has been added to"
        problem = f"the saved game {state}: it has {len(events)} events, and its header says {header['events']}"
        raise RulesError([Diagnostic(lines[-1], problem)])
    if not {1, *narrator.table.box.players} <= set(narrator.table.things) or not narrator.table.box.players:
        raise RulesError([Diagnostic(lines[1], "this event is damaged", "its players are not on the table")])
    params = {name: tuple(value) if isinstance(value, list) else value for name, value in header["params"].items()}
    return SavedGame(
        header["game"], header["rules"], params, header["seed"], header["manual_chance"], tuple(events), header["notes"]
    )


def _reason(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return "it is not JSON"
    return str(error)[:200] if type(error) is ValueError else "it does not fit the events before it"


def _header(span: Span) -> dict[str, Any]:
    try:
        header = json.loads(span.text)
    except (ValueError, RecursionError):
        header = None
    if not isinstance(header, dict) or header.get("format") != "rulebender":
        cut = span.text.startswith('{"format": "rulebender"')
        raise RulesError(
            [Diagnostic(span, "the saved game is cut short in its header" if cut else "this is not a saved game")]
        )
    if header.get("version") != VERSION:
        problem = f"this game was saved in format {header.get('version')}, and this Rulebender reads format {VERSION}"
        raise RulesError([Diagnostic(span, problem, "a newer Rulebender may open it")])
    types = {
        "game": str,
        "rules": str,
        "params": dict,
        "seed": int,
        "manual_chance": bool,
        "events": int,
        "notes": dict,
    }
    for key, type_ in types.items():
        if not isinstance(header.get(key), type_):
            raise RulesError([Diagnostic(span, f"the header's `{key}` is missing or damaged")])
    return header
