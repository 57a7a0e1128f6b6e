"""How a thing's numbers came to be.

A seat's explanation is made from its view and its log, and from the values that read no secret. The designer's is made
from the referee's table, and quotes the script.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice

from rulebender.dsl.source import Span
from rulebender.interpreter.errors import GameError
from rulebender.interpreter.game import Game, Modifier
from rulebender.interpreter.history import events as e
from rulebender.interpreter.history.state import HIDDEN, RESULT_FIELDS, Face, Ref, State, Thing, Value, values_in
from rulebender.interpreter.history.words import key_in_words
from rulebender.workbench.session.hearsay import fields_as_told
from rulebender.workbench.session.script_values import Evaluator, ValueCall
from rulebender.workbench.table.artwork import Artwork, Json, page_words
from rulebender.workbench.table.script_lines import card_name, in_scripts, quoted, quoted_span

_MOST_CHANGES = 12
_ADDRESSES = ("seat", "column", "row")


class NumberExplainer:
    """With no seat, it is for the designer."""

    def __init__(self, artwork: Artwork, game: Game, seat: int | None) -> None:
        self._finder = artwork.values
        self._game = game
        self._seat = seat
        self._evaluator = Evaluator(game, seat)
        self._events = game.events if seat is None else game.log(seat)
        self.state = game.state if seat is None else game.view(seat)

    def explain(self, thing: Thing, part: Face | None = None) -> list[Json]:
        """Each value about a thing with its modifiers, each field with its latest changes, and what is merely printed.

        With `part`, they are those of a design printed within the thing.
        """
        face = part or thing.face
        printed = face.printed if face else {}
        calls = {call.name: call for call in self._calls(thing, part)}
        found = [self._value(call, printed.get(name)) for name, call in calls.items()]
        if not part:
            found += self._fields(thing)
        for name, number in printed.items():
            if face and type(number) is int and name not in calls and self._is_told(name):
                step = {"role": "printed", "name": str(number), **self._at(self._game.rules.design(face.number).span)}
                found.append(self._number(name, face.shown_as.get(name, str(number)), [step]))
        if self._seat is None:
            return found
        return [number for number in found if not _is_blank(number, face)]

    def _is_told(self, name: str) -> bool:
        """A player is not troubled with what the script keeps off the table."""
        return self._seat is None or (self.state.box.is_shown(name) and name not in RESULT_FIELDS)

    def _number(self, name: str, text: str, steps: list[Json]) -> Json:
        return {"name": name, "label": self.state.box.label(name), "text": text, "steps": steps}

    def _at(self, span: Span) -> Json:
        return quoted_span(self._game.rules, span) if self._seat is None else {}

    # ------------------------------------------------------------ values

    def _calls(self, thing: Thing, part: Face | None) -> Iterator[ValueCall]:
        if not part:
            yield from self._finder.plain(thing) if self._seat is None else self._finder.shown(thing)
        yield from self._finder.behind_print(thing, _controller(self.state, thing), part.number if part else None)

    def _value(self, call: ValueCall, printed: object) -> Json:
        result = self._evaluator.result(call)
        steps: list[Json] = []
        if type(printed) is int:
            steps.append({"role": "printed", "name": str(printed)})
        if self._seat is None:
            arguments = ", ".join(page_words(argument, self.state) for argument in call.arguments)
            steps.append({"role": "value", "name": f"{call.name}({arguments})", **self._at(call.routine.span)})
        if result == HIDDEN:
            steps.append({"role": "secret", "name": "It may depend on something that you cannot see."})
        else:
            steps += [self._modifier(modifier, call.name) for modifier in self._modifiers(call)]
        if not steps:
            steps.append({"role": "rules", "name": "It is worked out from the table, and no card changes it."})
        return self._number(call.name, page_words(result, self.state), steps)

    def _modifiers(self, call: ValueCall) -> Sequence[Modifier]:
        try:
            return self._game.explain(call.name, *call.arguments)
        except GameError:
            return ()

    def _modifier(self, modifier: Modifier, explained: str) -> Json:
        name = f"{modifier.operation} {page_words(modifier.amount, self.state)}"
        if modifier.value != explained:  # it changes a value that the explained one reads
            name += f" ({self.state.box.label(modifier.value)})"
        source = modifier.source
        step: Json = {"role": "modifier", "name": name, "source": card_name(source)}
        if self._seat is None:
            return step | quoted(self._game.rules, modifier.file, modifier.line)
        if source and not source.known >> self._seat & 1:
            step["source"] = None
        return step

    # ------------------------------------------------------------ fields

    def _fields(self, thing: Thing) -> Iterator[Json]:
        fields = thing.fields if self._seat is None else fields_as_told(thing, self.state)
        for name, value in fields.items():
            if self._is_told(name):
                latest = islice(_changes(self._events, thing.id, name), _MOST_CHANGES)
                steps = [self._change(change) for change in latest]
                yield self._number(name, page_words(value, self.state), steps[::-1])

    def _change(self, change: e.Changed | e.Appended) -> Json:
        links = in_scripts(change.cause)
        cards = [link.source for link in links]
        if change.cause:
            cards.append(change.cause.card)
        step: Json = {
            "role": "change",
            "name": _what_changed(change, self.state),
            "source": next(filter(None, map(card_name, cards)), None),
            "when": " › ".join(change.phases),
        }
        if links:
            step |= quoted(self._game.rules, links[0].file, links[0].line)
        return step


def _is_blank(number: Json, face: Face | None) -> bool:
    """A card leaves out a printed 0, and the numbers that the engine prints on players and cells are for scripts."""
    if not face or number["name"] not in face.printed:
        return False
    return number["name"] in _ADDRESSES or (face.printed[number["name"]] == 0 and number["text"] == "0")


def _what_changed(change: e.Changed | e.Appended, state: State) -> str:
    verb, value = ("to", change.value) if isinstance(change, e.Changed) else ("by adding", change.items)
    words = [_as_it_is_now(single, state) for single in values_in(value)]
    whose = "" if change.key is None else f" for {key_in_words(change.key, state)}"
    return f"{verb} {', '.join(words) or 'nothing'}{whose}"


def _as_it_is_now(value: Value, state: State) -> str:
    is_gone = isinstance(value, Ref) and value.id not in state.things
    return "a thing since shuffled or destroyed" if is_gone else page_words(value, state)


def _changes(events: Sequence[e.Event], id_: int, name: str) -> Iterator[e.Changed | e.Appended]:
    """Latest first. The referee follows the thing back through the shuffles that gave it new ids, and a seat cannot."""
    for event in reversed(events):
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
