"""Events, told in words. It needs no scripts, and tells a seat's log just as it tells the referee's.

Moves and changes are described automatically. An effect with a `log` line of its own has said what matters, so its
moves and changes are left out, unless a trace is asked for. But if the reader sees a card for the first time, and no
`log` line goes on to name it, that is told all the same. reasons.py adds which cards are behind a line.
"""

import re
from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from attrs import frozen

from rulebender.dsl.diagnostics import either
from rulebender.dsl.program import SeenBy, Timing
from rulebender.interpreter.history import events as e
from rulebender.interpreter.history.endings import Ending
from rulebender.interpreter.history.fold import Table
from rulebender.interpreter.history.lessons import can_join, lesson
from rulebender.interpreter.history.reasons import card_behind, with_reasons
from rulebender.interpreter.history.state import (
    GAME_ID,
    HIDDEN,
    RESULT_FIELDS,
    Hidden,
    Place,
    Thing,
    Value,
    values_in,
)
from rulebender.interpreter.history.words import (
    capitalised,
    describe,
    field_in_words,
    in_words,
    label_for,
    player_name,
    tallied,
    zone_in_words,
)

UNSETTLED_LINES = 2
_MOST_NAMED = 6
_MOST_LEARNT = 20
_PLURAL_LABEL = re.compile("[^su]s$")


class Style(StrEnum):
    """What a line tells."""

    PHASE = "phase"
    SAY = "say"
    CHANGE = "change"
    CHOICE = "choice"
    HOOK = "hook"
    END = "end"


@frozen
class Line:
    """`depth` counts the phases around the line, and `event` is the index of the last event that it tells."""

    text: str
    style: Style
    depth: int
    event: int


def narrate(events: Iterable[e.Event], *, trace: bool = False) -> list[Line]:
    """With `trace`, also the changes that a script's own `log` speaks for, and those that its style hides."""
    narrator = Narrator(trace=trace)
    for event in events:
        narrator.hear(event)
    return narrator.lines


def _tells_of(line: e.Said, choice: e.Chose) -> bool:
    """A script that tells what came of a choice, or names what was chosen, has told the choice."""
    if choice.idle:
        return False
    if not line.after_choice:
        return True
    if things := e.mentions(choice.words):
        return {thing.id for thing in things} <= {thing.id for thing in e.mentions(line.words)}
    return all(word in line.words for word in choice.words if word != "")


class _Fate(NamedTuple):
    """What befalls a thing. Things that meet the same fate one after another are told in one line."""

    key: object
    of_one: str
    of_several: str


class Narrator:
    """Some events are told together, so the last `UNSETTLED_LINES` of `lines` may be rewritten by later events.

    `left_out` has the lines that were dropped as saying no more than the others. A test may still look for them.
    """

    def __init__(self, *, trace: bool = False) -> None:
        self.trace = trace
        self.table = Table()
        self.lines: list[Line] = []
        self.left_out: list[str] = []
        self._events: list[e.Event] = []
        self._last_fate: _Fate | None = None
        self._sharing_it: list[e.Mention] = []
        self._last_told: e.Event | None = None
        self._facts_told: list[e.Told] = []  # those of the last line that told any
        self._just_seen = 0  # the id of a thing whose face the last event gave
        # While the last line is told only because the reader learns something: the event of the line before it.
        self._before_aside: list[e.Event | None] = []

    @property
    def _heard(self) -> int:
        """The index of the latest event."""
        return len(self._events) - 1

    def hear(self, event: e.Event) -> None:
        self._events.append(event)
        match event:
            case e.Began():
                self._add(event, Style.PHASE, event.phases[-1])
            case e.Said():
                self._said(event)
            case e.Ended():
                self._ended(event)
            case e.Fired():
                self._fired(event)
            case e.Chose():
                self._chose(event)
            case e.Told():
                self._told(event)
            case _ if self.trace or not (event.cause and event.cause.tells):
                self._table_changed(event)
            case e.Moved() | e.Shown() if self._teaches(event):
                self._aside(event)
        self._just_seen = event.thing.id if isinstance(event, e.Seen) else 0
        self.table.apply(event)

    def _add(self, event: e.Event, style: Style, text: str) -> None:
        depth = len(e.headings(event.cause))
        text = capitalised(text)
        if style is Style.PHASE:
            depth -= 1  # a heading stands outside its own phase
        elif style is not Style.HOOK:
            text = with_reasons(text, event, self.table.box)
            self._drop_bare_trigger(text)
        self.lines.append(Line(text, style, depth, self._heard))
        self._last_fate = None
        self._last_told = event
        self._before_aside = []

    def _drop_bare_trigger(self, next_line: str) -> None:
        """That a card triggers goes without saying if the next line says what it does."""
        match self._last_told:
            case e.Fired(source, timing) if timing != Timing.INSTEAD and not self.trace:
                if next_line.startswith(f"{source.name}: "):
                    self.left_out.append(self._take_back())

    def _take_back(self) -> str:
        self._last_told = None
        self._last_fate = None
        return self.lines.pop().text

    def _teaches(self, event: e.Moved | e.Shown) -> bool:
        """Whether somebody comes to know a card by it, and the reader can be told which."""
        if isinstance(event, e.Shown):
            return self.table.things[event.thing].face is not None
        return event.thing == self._just_seen

    def _aside(self, event: e.Moved | e.Shown) -> None:
        """Tells an event for now, until it turns out whether a `log` line names its card."""
        earlier_line = self._last_told
        before = self._before_aside
        count = len(self.lines)
        self._table_changed(event)
        if self._last_told is not event:
            return
        if len(self._sharing_it) > 1:  # it has joined the last line
            self._before_aside = before
        elif before or len(self.lines) == count:  # it follows another aside, or has taken a bare trigger's place
            self._before_aside = [None]
        else:
            self._before_aside = [earlier_line]

    def _said(self, event: e.Said) -> None:
        named = {mention.id for mention in e.mentions(event.words)}
        if self._before_aside and all(thing.id in named for thing in self._sharing_it):
            self._take_back()
            (self._last_told,) = self._before_aside
            self._before_aside = []
        if not self.trace and isinstance(self._last_told, e.Chose) and _tells_of(event, self._last_told):
            self._take_back()
        if text := e.say(event.words):
            self._add(event, Style.SAY, text)

    def _told(self, event: e.Told) -> None:
        """A `log` line is read by all, so it cannot speak for a fact that only some are told."""
        is_spoken_for = event.cause and event.cause.tells and event.fact.seat is None and not self.trace
        if is_spoken_for or not event.fact.ruled_out:
            return
        state = self.table.live_things
        follows_on = self._facts_told and self._last_told is self._facts_told[-1]
        if follows_on and can_join(self._facts_told, event, state):
            self._take_back()
            self._facts_told.append(event)
        else:
            self._facts_told = [event]
        self._add(event, Style.CHANGE, lesson(self._facts_told, state))

    def _ended(self, event: e.Ended) -> None:
        ending = Ending.of(self._events)
        if not self.trace:
            for _ in ending.told:  # they become part of the last line
                self._take_back()
        self.lines.append(Line(str(ending), Style.END, 0, self._heard))
        self._last_told = event

    def _fired(self, event: e.Fired) -> None:
        if event.timing == Timing.OFFER or (not self.trace and event.source.kind in ("Game", "Player")):
            return  # an option that a hook offered has been told as a choice
        who = "A rule" if event.source.kind == "Game" else event.source.name
        effect = self.table.box.label(event.effect)
        if event.timing == Timing.INSTEAD:
            self._add(event, Style.HOOK, f"{who} replaces {effect}.")
        elif self.trace:
            self._add(event, Style.HOOK, f"{who} triggers {event.timing} {effect}.")
        else:
            self._add(event, Style.HOOK, f"{who} triggers.")

    def _chose(self, event: e.Chose) -> None:
        if not self.trace and not (event.is_left_to_narrator and event.words):
            return
        who = "Chance" if event.seat is None else player_name(event.seat)
        text = f"{who} chooses: {e.say(event.words)}." if event.words else f"{who} chooses in secret."
        if event.declines and not self.trace:
            self.left_out.append(text)
        else:
            self._add(event, Style.CHOICE, text)

    def _table_changed(self, event: e.Event) -> None:
        things = self.table.things
        match event:
            case e.Created(thing, Place() as place) if self._is_shown(place):
                where = self._zone(place) + self._manner(place, unseen=thing.unseen)
                self._befalls(event, thing, _Fate((place, where), f"is put in {where}", f"are put in {where}"))
            case e.Moved(id_, unseen=unseen) if self._is_turned(event):
                self._turned(event, things[id_], face_down=unseen)
            case e.Moved(id_, origin, place, unseen=unseen) if self._is_worth_telling(origin, place):
                route = self._route(origin, place) + self._manner(place, unseen=unseen)
                self._befalls(event, things[id_], _Fate((origin, place, unseen), f"goes {route}", f"go {route}"))
            case e.Shown(id_, known, turned_up=True) if known == things[id_].known or self._is_everyone(known):
                self._turned(event, things[id_], face_down=False)
            case e.Shown(id_, known):
                whom = self._players(known & ~things[id_].known)
                self._befalls(event, things[id_], _Fate(whom, f"is shown to {whom}", f"are shown to {whom}"))
            case e.Removed(id_, place) if self._is_shown(place):
                self._befalls(event, things[id_], _Fate(None, "leaves the game", "leave the game"))
            case e.Shuffled(place=place, picked=False) | e.Mixed(place=place, picked=False) if self._is_shown(place):
                self._add(event, Style.CHANGE, f"{self._zone(place)} is shuffled.")
            case e.Changed() if self.trace or self._is_news(event):
                self._add(event, Style.CHANGE, self._change(event))
            case e.Appended() if self.trace or self.table.box.is_logged(event.field):
                self._add(event, Style.CHANGE, self._addition(event))
            case e.LastingBegan(effect=effect) if self.trace:
                self._add(event, Style.CHANGE, f"Now in force, from {describe(effect, self.table.live_things)}")
            case e.LastingEnded(index) if self.trace:
                self._add(event, Style.CHANGE, f"The lasting effect of {self.table.in_force[index].name} ends.")

    def _is_news(self, event: e.Changed) -> bool:
        if event.forgotten or event.field in RESULT_FIELDS or not self.table.box.is_logged(event.field):
            return False
        thing = self.table.things[event.thing]
        if HIDDEN in values_in(event.value) or event.field not in thing.fields:
            return True
        return thing.value_at(event.field, event.key) != event.value

    def _change(self, event: e.Changed) -> str:
        state = self.table.live_things
        label = state.box.label(event.field)
        if isinstance(event.value, bool) and event.thing != GAME_ID:
            now = "now" if event.value else "no longer"
            return f"{state.things[event.thing].name} is {now} {label_for(event.field, event.key, state)}."
        subject = field_in_words(event.thing, event.field, state, event.key)
        verb = "are" if _PLURAL_LABEL.search(label) else "is"
        if isinstance(event.value, Hidden):
            return f"{subject} {verb} set in secret."
        if isinstance(event.value, tuple):
            return f"{subject} {verb} now {self._items(event.value) or 'empty'}."
        return f"{subject} {verb} now {in_words(event.value, state)}."

    def _addition(self, event: e.Appended) -> str:
        verb = "is" if len(event.items) == 1 else "are"
        listed = field_in_words(event.thing, event.field, self.table.live_things, event.key)
        return f"{self._items(event.items)} {verb} added to {listed}."

    def _items(self, items: tuple[Value, ...]) -> str:
        if len(items) > _MOST_NAMED:
            return f"{len(items)} items"
        names = [in_words(item, self.table.live_things) for item in items if item != HIDDEN]
        if secrets := len(items) - len(names):
            names.append("a secret item" if secrets == 1 else f"{secrets} secret items")
        return either(names, "and")

    def _befalls(self, event: e.Event, thing: Thing, fate: _Fate) -> None:
        fate = fate._replace(key=(fate.key, card_behind(event)))
        if self._last_fate and self._last_fate.key == fate.key:
            self._take_back()
        else:
            self._sharing_it = []
        name = thing.face.name if thing.face else None
        self._sharing_it.append(e.Mention(thing.id, name, thing.kind, thing.known))
        count = len(self._sharing_it)
        is_only_mention = event.cause and event.cause.tells and count <= _MOST_LEARNT
        if is_only_mention and isinstance(event, e.Moved) and not self._is_ordered(event.place):
            names = tallied(self._sharing_it)
        elif is_only_mention or count <= _MOST_NAMED:
            names = e.say((tuple(self._sharing_it),))
        else:
            names = f"{count} cards"
        self._add(event, Style.CHANGE, f"{names} {fate.of_one if count == 1 else fate.of_several}.")
        self._last_fate = fate

    def _is_turned(self, event: e.Moved) -> bool:
        """Whether it stays in a zone that is on show, and comes to lie the other way up."""
        stays = event.origin == event.place and self._is_shown(event.place)
        return stays and event.unseen != self.table.things[event.thing].unseen

    def _turned(self, event: e.Event, thing: Thing, *, face_down: bool) -> None:
        way = "face down" if face_down else "face up"
        self._befalls(event, thing, _Fate(way, f"is turned {way}", f"are turned {way}"))

    def _manner(self, place: Place, *, unseen: bool) -> str:
        """All that lies in a private zone is face down to most players, so "face down" would not tell them apart."""
        if not unseen:
            return ""
        face = self.table.things[place.holder].face
        return ", face down" if face and face.slots[place.zone].seen_by == SeenBy.ALL else ", unseen"

    def _is_everyone(self, seats: int) -> bool:
        return seats.bit_count() == len(self.table.box.players)

    def _is_worth_telling(self, origin: Place, place: Place) -> bool:
        """A move within a zone matters only where the order does."""
        if origin == place and not self._is_ordered(place) and not self.trace:
            return False
        return self._is_shown(place) or self._is_shown(origin)

    def _is_ordered(self, place: Place) -> bool:
        face = self.table.things[place.holder].face
        return face is not None and face.slots[place.zone].ordered

    def _is_shown(self, place: Place) -> bool:
        return self.trace or self.table.box.is_logged(place.zone)

    def _route(self, origin: Place, place: Place) -> str:
        if origin == place:
            return f"within {self._zone(place)}"
        return f"from {self._zone(origin)} to {self._zone(place)}"

    def _zone(self, place: Place) -> str:
        return zone_in_words(place, self.table.live_things)

    def _players(self, mask: int) -> str:
        seats = range(len(self.table.box.players))
        return either([player_name(seat) for seat in seats if mask >> seat & 1], "and")
