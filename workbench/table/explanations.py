"""Why an event happened, and how a number came to be. These read the referee's table, so only the designer may ask."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from rulebender.dsl.parsing.prelude import prelude
from rulebender.dsl.program import Role
from rulebender.dsl.source import Span
from rulebender.interpreter.errors import GameError
from rulebender.interpreter.game import Game, Modifier
from rulebender.interpreter.history import events as e
from rulebender.interpreter.history.state import Ref, State, Thing, Value, values_in
from rulebender.interpreter.history.words import key_in_words
from rulebender.workbench.session.script_values import Evaluator, ValueCall, ValueFinder
from rulebender.workbench.table.artwork import Json, page_words

_MOST_CHANGES = 12
_LONGEST_LINE = 240


def why(game: Game, event: int) -> list[Json]:
    """The routines that were under way, innermost first, each with the line that it had reached."""
    return [_routine_step(game, link) for link in _in_scripts(game.events[event].cause)]


def numbers(game: Game, finder: ValueFinder, id_: int, part: int | None = None) -> list[Json]:
    """Each value about a thing with its modifiers, each field with its latest changes, and what is merely printed.

    With `part`, they are those of a design printed within the thing.
    """
    state = game.state
    thing = state.things[id_]
    assert thing.face
    face = thing.face if part is None else state.box.faces[part]
    calls = finder.plain(thing) if part is None else []
    calls += finder.behind_print(thing, _controller(state, thing), part)
    by_name = {call.name: call for call in calls}
    found = [_value(game, call, face.printed.get(name)) for name, call in by_name.items()]
    if part is None:
        found += [_field(game, thing, name) for name in thing.fields]
    for name, printed in face.printed.items():
        if type(printed) is int and name not in by_name:
            step = {"role": "printed", "name": str(printed), **_quoted_span(game, game.rules.design(face.number).span)}
            found.append(_number(state, name, str(printed), [step]))
    return found


def _number(state: State, name: str, text: str, steps: list[Json]) -> Json:
    return {"name": name, "label": state.box.label(name), "text": text, "steps": steps}


def _in_scripts(cause: e.Cause | None) -> list[e.Cause]:
    """The links of a cause, innermost first, but for those of the prelude."""
    return [link for link in cause.chain() if link.file] if cause else []


def _card_name(source: e.Mention | None) -> str | None:
    return source.name if source and source.kind != "Game" else None


def _routine_step(game: Game, cause: e.Cause) -> Json:
    name = game.rules.title if cause.role == Role.GAME else cause.name
    return {
        "role": Role.ABILITY if cause.role == Role.ON else cause.role,
        "name": e.say(cause.heading) or name,
        "source": _card_name(cause.source),
        **_quoted(game, cause.file, cause.line),
    }


def _quoted(game: Game, file: str, line: int) -> Json:
    sources = (source for source in (*game.rules.program.sources, prelude()) if source.name == file)
    code = next((source.line(line) for source in sources), "")
    return {"place": f"{file}:{line}", "code": code.strip()[:_LONGEST_LINE]}


def _quoted_span(game: Game, span: Span) -> Json:
    return _quoted(game, span.source.name, span.line)


def _value(game: Game, call: ValueCall, printed: object) -> Json:
    state = game.state
    steps: list[Json] = []
    if type(printed) is int:
        steps.append({"role": "printed", "name": str(printed)})
    arguments = ", ".join(page_words(argument, state) for argument in call.arguments)
    steps.append({"role": "value", "name": f"{call.name}({arguments})", **_quoted_span(game, call.routine.span)})
    try:
        modifiers = game.explain(call.name, *call.arguments)
    except GameError:
        modifiers = ()
    steps += [_modifier_step(game, modifier, call.name) for modifier in modifiers]
    return _number(state, call.name, page_words(Evaluator(game, None).result(call), state), steps)


def _modifier_step(game: Game, modifier: Modifier, explained: str) -> Json:
    name = f"{modifier.operation} {page_words(modifier.amount, game.state)}"
    if modifier.value != explained:  # it changes a value that the explained one reads
        name += f" ({game.state.box.label(modifier.value)})"
    quoted = _quoted(game, modifier.file, modifier.line)
    return {"role": "modifier", "name": name, "source": _card_name(modifier.source), **quoted}


def _field(game: Game, thing: Thing, name: str) -> Json:
    latest = islice(_changes(game, thing.id, name), _MOST_CHANGES)
    steps = [_change_step(game, change) for change in latest]
    return _number(game.state, name, page_words(thing.fields[name], game.state), steps[::-1])


def _change_step(game: Game, change: e.Changed | e.Appended) -> Json:
    links = _in_scripts(change.cause)
    cards = filter(None, (_card_name(link.source) for link in links))
    name = _what_changed(change, game.state)
    step: Json = {"role": "change", "name": name, "source": next(cards, None), "when": " › ".join(change.phases)}
    if links:
        step |= _quoted(game, links[0].file, links[0].line)
    return step


def _what_changed(change: e.Changed | e.Appended, state: State) -> str:
    verb, value = ("to", change.value) if isinstance(change, e.Changed) else ("by adding", change.items)
    words = [_as_it_is_now(single, state) for single in values_in(value)]
    whose = "" if change.key is None else f" for {key_in_words(change.key, state)}"
    return f"{verb} {', '.join(words) or 'nothing'}{whose}"


def _as_it_is_now(value: Value, state: State) -> str:
    is_gone = isinstance(value, Ref) and value.id not in state.things
    return "a thing since shuffled or destroyed" if is_gone else page_words(value, state)


def _changes(game: Game, id_: int, name: str) -> Iterator[e.Changed | e.Appended]:
    """Latest first, following the thing back through the shuffles that gave it new ids."""
    for event in reversed(game.events):
        match event:
            case e.Changed(thing, field) | e.Appended(thing, field) if thing == id_ and field == name:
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
