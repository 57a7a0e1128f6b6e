"""Events, told in words. It needs no scripts, and tells a seat's log just as it tells the referee's."""

import re
from collections.abc import Iterable

from attrs import frozen

from rulebender.dsl.diagnostics import either
from rulebender.interpreter.history import events as e
from rulebender.interpreter.history.fold import Table
from rulebender.interpreter.history.state import GAME_ID, Hidden, Place, Printed, Ref, Result, Thing, Value

_MOST_NAMED = 6


@frozen
class Line:
    """`style` is "phase", "say", "change", "choice", "hook" or "end". `depth` counts the phases around it, and `event`
    is the index of the last event that it tells."""

    text: str
    style: str
    depth: int
    event: int


def narrate(events: Iterable[e.Event], *, trace: bool = False) -> list[Line]:
    """With `trace`, also the changes that a script's own `log` speaks for, and those that its style hides."""
    narrator = Narrator(trace=trace)
    for event in events:
        narrator.hear(event)
    return narrator.lines


def outcome(result: Result) -> str:
    names = [f"Player {seat + 1}" for seat in result.winners]
    if not result.finished:
        return "The game is unfinished."
    if len(set(result.payoffs)) == 1 and len(result.payoffs) > 1 and not result.is_draw:
        return f"The players {'win' if names else 'lose'}."
    verdict = (
        f"{either(names, 'and')} win{'s' * (len(names) == 1)}"
        if names
        else "It is a draw"
        if result.is_draw
        else "The game is lost"
    )
    return verdict + (f" ({', '.join(map(str, result.payoffs))})." if set(result.payoffs) - {1, 0, -1} else ".")


class Narrator:
    """Some events are told together, so the last of `lines` may be rewritten by the next event."""

    def __init__(self, *, trace: bool = False) -> None:
        self.trace, self.table = trace, Table()
        self.lines: list[Line] = []
        self._heard = -1
        self._run: tuple[object, list[e.Mention]] = (None, [])

    def hear(self, event: e.Event) -> None:
        self._heard += 1
        told = self.trace or not (event.cause and event.cause.tells)
        match event:
            case e.Began():
                self._add(event, "phase", event.phases[-1], -1)
            case e.Said(words):
                # A script that tells what came of a choice has told the choice.
                if not self.trace and self.lines and self.lines[-1].style == "choice":
                    self.lines.pop()
                self._add(event, "say", e.say(words))
            case e.Ended(result, says):
                reason = says or ("" if result.ending == "finished" else result.ending.replace("_", " "))
                self.lines.append(
                    Line(_capital(f"{reason.rstrip('.')}{'. ' * bool(reason)}{outcome(result)}"), "end", 0, self._heard)
                )
            case e.Fired(source, timing, effect) if self.trace or source.kind not in ("Game", "Player"):
                what = self.table.box.label(effect)
                act = (
                    f"replaces {what}"
                    if timing == "instead"
                    else f"triggers {timing} {what}"
                    if self.trace
                    else "triggers"
                )
                self._add(event, "hook", f"{'A rule' if source.kind == 'Game' else source.name} {act}.")
            case e.Chose(seat, _, words) if self.trace or (
                words and seat is not None and not (event.cause and event.cause.will_tell)
            ):
                who = "Chance" if seat is None else f"Player {seat + 1}"
                self._add(event, "choice", f"{who} chooses{': ' + e.say(words) if words else ' in secret'}.")
            case e.Started():
                pass
            case _ if told:
                self._change(event)
        self.table.apply(event)

    def _add(self, event: e.Event, style: str, text: str, deeper: int = 0) -> None:
        depth = sum(bool(cause.heading) for cause in (event.cause.chain() if event.cause else ()))
        self.lines.append(Line(_capital(text), style, depth + deeper, self._heard))
        self._run = (None, [])

    def _change(self, event: e.Event) -> None:
        things, box = self.table.things, self.table.box
        match event:
            case e.Created(thing, Place() as place) if self._shown(place):
                self._several(event, ("created", place), thing, "is put", "are put", f"in {self._zone(place)}")
            case e.Moved(id_, origin, place) if self._worth_telling(origin, place):
                route = (
                    f"from {self._zone(origin)} to {self._zone(place)}"
                    if origin != place
                    else f"within {self._zone(place)}"
                )
                self._several(event, (origin, place), things[id_], "goes", "go", route)
            case e.Shown(id_, known):
                seats = [
                    f"Player {seat + 1}" for seat in range(len(box.players)) if (known & ~things[id_].known) >> seat & 1
                ]
                to = f"shown to {either(seats, 'and')}"
                self._several(event, to, things[id_], "is", "are", to)
            case e.Removed(id_, place) if self._shown(place):
                self._several(event, "removed", things[id_], "leaves", "leave", "the game")
            case e.Shuffled(place=place, picked=False) | e.Mixed(place=place, picked=False) if self._shown(place):
                self._add(event, "change", f"{self._zone(place)} is shuffled.")
            case e.Changed(id_, field, value, forgotten):
                plain = box.is_shown(field) and not forgotten and field not in ("ending", "payoff")
                if self.trace or (plain and (isinstance(value, Hidden) or things[id_].fields.get(field, ()) != value)):
                    self._add(event, "change", self._now(id_, field, value))

    def _now(self, id_: int, field: str, value: Value) -> str:
        label = self.table.box.label(field)
        if isinstance(value, bool) and id_ != GAME_ID:
            return f"{self.table.things[id_].name} is {'now' if value else 'no longer'} {label}."
        verb = "are" if re.search("[^su]s$", label) else "is"
        now = "set in secret" if isinstance(value, Hidden) else f"now {self._value(value)}"
        return f"{self._of(id_, field)} {verb} {now}."

    def _several(self, event: e.Event, key: object, thing: Thing, one: str, many: str, rest: str) -> None:
        earlier, run = self._run
        if earlier == key:
            self.lines.pop()
        else:
            run = []
        run.append(e.Mention(thing.id, thing.face.name if thing.face else None, thing.kind, thing.known))
        names = e.say((tuple(run),)) if len(run) <= _MOST_NAMED else f"{len(run)} cards"
        self._add(event, "change", f"{names} {one if len(run) == 1 else many} {rest}.")
        self._run = (key, run)

    def _worth_telling(self, origin: Place, place: Place) -> bool:
        face = self.table.things[place.holder].face
        matters = origin != place or self.trace or bool(face and face.slots[place.zone].ordered)
        return matters and (self._shown(place) or self._shown(origin))

    def _shown(self, place: Place) -> bool:
        return self.trace or self.table.box.is_shown(place.zone)

    def _zone(self, place: Place) -> str:
        holder = self.table.things[place.holder]
        return holder.name if holder.kind == "Cell" else self._of(place.holder, place.zone)

    def _of(self, id_: int, name: str) -> str:
        return (
            f"{'the' if id_ == GAME_ID else self.table.things[id_].name + chr(39) + 's'} {self.table.box.label(name)}"
        )

    def _value(self, value: Value) -> str:
        match value:
            case Ref(id_):
                return self.table.things[id_].name
            case Printed(name):
                return name
            case str():
                return self.table.box.label(value)
        return str(value).lower()


def _capital(text: str) -> str:
    """Names such as `a1` keep their case."""
    return text[:1].upper() + text[1:] if not text[1:2].isdigit() else text
