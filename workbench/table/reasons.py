"""Why an event happened, and how a number came to be. These read the referee's table, so only the designer may ask."""

from __future__ import annotations

from collections.abc import Iterator

from rulebender.dsl.parsing.imports import prelude
from rulebender.interpreter.errors import GameError
from rulebender.interpreter.game import Game
from rulebender.interpreter.history import events as e
from rulebender.interpreter.history.state import Ref, State, Thing
from rulebender.workbench.table.figures import Reckoner, Sum, Sums
from rulebender.workbench.table.scene import Json, words

_MOST_CHANGES = 12
_LONGEST_LINE = 240


def why(game: Game, event: int) -> list[Json]:
    """The routines that were under way, innermost first, each with the line that it had reached."""
    cause = game.events[event].cause
    return [_step(game, step) for step in (cause.chain() if cause else ()) if step.file]


def _step(game: Game, cause: e.Cause) -> Json:
    source = cause.source.name if cause.source and cause.source.kind != "Game" else None
    name = e.say(cause.heading) or (game.rules.title if cause.role == "game" else cause.name)
    role = "ability" if cause.role == "on" else cause.role
    return {"role": role, "name": name, "source": source, **_quoted(game, cause.file, cause.line)}


def _quoted(game: Game, file: str, line: int) -> Json:
    sources = (source for source in (*game.rules.program.sources, prelude()) if source.name == file)
    code = next((source.line(line) for source in sources), "")
    return {"place": f"{file}:{line}", "code": code.strip()[:_LONGEST_LINE]}


def numbers(game: Game, sums: Sums, id_: int, part: int | None = None) -> list[Json]:
    """Each value about a thing with its modifiers, each field with its latest changes, and what is merely printed.

    With `part`, they are those of a design printed within the thing.
    """
    state = game.state
    thing = state.things[id_]
    assert thing.face
    behind = list(sums.behind_print(state, thing, _controller(state, thing), part))
    values = {found.name: found for found in [*(sums.plain(thing) if part is None else ()), *behind]}
    face = thing.face if part is None else state.box.faces[part]
    found = [_value(game, value, face.printed.get(name)) for name, value in values.items()]
    if part is None:
        found += [_field(game, thing, name) for name in thing.fields]
    for name, printed in face.printed.items():
        if type(printed) is int and name not in values:
            span = sums.rules.design(face.number).span
            step = {"role": "printed", "name": str(printed), **_quoted(game, span.source.name, span.line)}
            found.append({"name": name, "label": state.box.label(name), "text": str(printed), "steps": [step]})
    return found


def _value(game: Game, found: Sum, printed: object) -> Json:
    state, span = game.state, found.routine.span
    call = f"{found.name}({', '.join(words(argument, state) for argument in found.arguments)})"
    steps = [{"role": "value", "name": call, **_quoted(game, span.source.name, span.line)}]
    if type(printed) is int:
        steps.insert(0, {"role": "printed", "name": str(printed)})
    try:
        modifiers = game.explain(found.name, *found.arguments)
    except GameError:
        modifiers = ()
    for modifier in modifiers:
        within = "" if modifier.value == found.name else f" ({state.box.label(modifier.value)})"
        steps.append(
            {
                "role": "modifier",
                "name": f"{modifier.operation} {words(modifier.amount, state)}{within}",
                "source": modifier.source.name if modifier.source and modifier.source.kind != "Game" else None,
                **_quoted(game, modifier.file, modifier.line),
            }
        )
    text = words(Reckoner(game, None).result(found), state)
    return {"name": found.name, "label": state.box.label(found.name), "text": text, "steps": steps}


def _field(game: Game, thing: Thing, name: str) -> Json:
    state, steps = game.state, []
    for change in _changes(game, thing.id, name):
        chain = [cause for cause in (change.cause.chain() if change.cause else ()) if cause.file]
        cards = (cause.source.name for cause in chain if cause.source and cause.source.kind != "Game")
        gone = isinstance(change.value, Ref) and change.value.id not in state.things
        now = "a thing since shuffled or destroyed" if gone else words(change.value, state)
        step = {"role": "change", "name": f"to {now}", "source": next(cards, None), "when": " › ".join(change.phases)}
        steps.append(step | (_quoted(game, chain[0].file, chain[0].line) if chain else {}))
        if len(steps) == _MOST_CHANGES:
            break
    text = words(thing.fields[name], state)
    return {"name": name, "label": state.box.label(name), "text": text, "steps": steps[::-1]}


def _changes(game: Game, id_: int, name: str) -> Iterator[e.Changed]:
    """Latest first, following the thing back through the shuffles that gave it new ids."""
    for event in reversed(game.events):
        match event:
            case e.Changed(thing, field) if (thing, field) == (id_, name):
                yield event
            case e.Shuffled(order=order, first_id=first) if 0 <= id_ - first < len(order):
                id_ = order[id_ - first]


def _controller(state: State, thing: Thing) -> Thing | None:
    holders = {held.id: place.holder for held, place in state.places()}
    id_ = thing.id
    while id_ in holders:
        id_ = holders[id_]
    if id_ in state.box.players:
        return state.things[id_]
    return None if thing.owner is None else state.players[thing.owner]
