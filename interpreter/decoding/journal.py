"""A game's past: the engine's raw events, kept as they come and decoded only when somebody asks."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from attrs import evolve

from rulebender.dsl.parsing.imports import prelude
from rulebender.interpreter.decoding.reader import Reader
from rulebender.interpreter.engines.python_engine import Memory, RawEvent
from rulebender.interpreter.history import events as e
from rulebender.interpreter.history.state import Frozen, Place, Result, Thing
from rulebender.interpreter.runtime import memory_map as m


class History:
    """One stretch of play, after all those of its `parent`. Games that fork share what they have in common.

    A history with no parent begins with its `opening` events, if it was given any, and under the given `cause`.
    """

    __slots__ = ("cause", "decoded", "opening", "parent", "raw")

    def __init__(
        self,
        parent: History | None,
        raw: Sequence[RawEvent],
        opening: Sequence[e.Event] = (),
        cause: e.Cause | None = None,
    ) -> None:
        self.parent, self.raw, self.opening, self.cause = parent, raw, opening, cause
        self.decoded: tuple[tuple[e.Event, ...], e.Cause | None] | None = None

    def stretches(self) -> list[History]:
        found: list[History] = [self]
        while parent := found[-1].parent:
            found.append(parent)
        return found[::-1]

    def all_raw(self) -> list[RawEvent]:
        return [raw for stretch in self.stretches() for raw in stretch.raw]

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        root = self.stretches()[0]
        return History, (None, self.all_raw(), tuple(root.opening), root.cause)

    def read(self, reader: Reader) -> tuple[tuple[e.Event, ...], e.Cause | None]:
        """All the events, and the routine that is under way after them."""
        stretches = self.stretches()
        events, cause = list(stretches[0].opening or [e.Started(reader.box)]), stretches[0].cause
        for stretch in stretches:
            if not stretch.decoded:
                decoder = _Decoder(reader, cause)
                stretch.decoded = tuple(event for raw in stretch.raw for event in decoder.decode(raw)), decoder.now()
            events += stretch.decoded[0]
            cause = stretch.decoded[1]
        return tuple(events), cause


class Opening(Sequence[e.Event]):
    """The events that lay out a table as it is, made only if they are read."""

    def __init__(self, reader: Reader, memory: Memory) -> None:
        self._reader, self._memory = reader, memory

    @cached_property
    def _events(self) -> list[e.Event]:
        state = self._reader.state(self._memory)

        def lay(thing: Thing, place: Place | None) -> Iterator[e.Event]:
            yield e.Created(evolve(thing, zones=Frozen()), place)
            for name in thing.zones:
                for held in state.zone(thing, name):
                    yield from lay(held, Place(thing.id, name))

        held = {thing.id for thing, _ in state.places()}
        laid = [event for thing in state.things.values() if thing.id not in held for event in lay(thing, None)]
        return [e.Started(state.box), *laid, *([e.Ended(state.result)] if state.result else [])]

    def __len__(self) -> int:
        return len(self._events)

    def __getitem__(self, index: Any) -> Any:
        return self._events[index]


class _Decoder:
    def __init__(self, reader: Reader, cause: e.Cause | None) -> None:
        self.reader, self.catalog, self.cause = reader, reader.catalog, cause
        self.site: int | None = None

    def now(self) -> e.Cause | None:
        if self.cause and self.site is not None:
            site, self.site = self.catalog.sites[self.site], None
            span, more = site.span, site.routine.last_log > site.span.start
            self.cause = evolve(self.cause, file=span.source.name, line=span.line, will_tell=more)
        return self.cause

    def place(self, holder: int, zone: int) -> Place:
        return Place(holder, self.catalog.fields.at(zone).name)

    def decode(self, raw: RawEvent) -> Iterator[e.Event]:
        reader = self.reader
        match raw:
            case (m.AT, site):
                self.site = site
            case (m.ENTER, number, *source):
                routine = self.catalog.routines.at(number)
                span, mention = routine.span, reader.mention(iter(source)) if source else None
                file = "" if span.source is prelude() else span.source.name
                self.cause = e.Cause(
                    routine.name, routine.role, file, span.line, mention, (), bool(routine.last_log), False, self.now()
                )
            case (m.LEAVE,):
                self.cause, self.site = self.cause and self.cause.parent, None
            case (m.BEGAN, *words):
                self.cause = self.cause and evolve(self.cause, heading=reader.words(iter(words)) or ("",))
                yield e.Began(cause=self.cause)
            case _:
                if event := self._event(raw, self.now()):
                    yield event

    def _event(self, raw: RawEvent, cause: e.Cause | None) -> e.Event | None:
        reader, catalog = self.reader, self.catalog
        match raw:
            case (m.MOVED, id_, origin, origin_zone, holder, zone, position, known):
                return e.Moved(
                    id_, self.place(origin, origin_zone), self.place(holder, zone), position, known, cause=cause
                )
            case (m.CHANGED, id_, number, word, forgotten) if id_:
                field = catalog.fields.at(number)
                return e.Changed(id_, field.name, reader.value(word, field.type), bool(forgotten), cause=cause)
            case (m.CREATED, id_, face, seat, holder, zone, known):
                place = self.place(holder, zone) if holder else None
                return e.Created(reader.new_thing(id_, face, seat, known), place, cause=cause)
            case (m.SHOWN, id_, known):
                return e.Shown(id_, known, cause=cause)
            case (m.SHUFFLED, holder, zone, first, keeping, viewers, picked, *order):
                return e.Shuffled(
                    self.place(holder, zone), tuple(order), first, keeping, viewers, bool(picked), cause=cause
                )
            case (m.REMOVED, id_, holder, zone):
                return e.Removed(id_, self.place(holder, zone), cause=cause)
            case (m.SAID, *words):
                return e.Said(reader.words(iter(words)), cause=cause)
            case (m.CHOSE, seat, index, secret, *words):
                return e.Chose(seat if seat >= 0 else None, index, reader.words(iter(words)), bool(secret), cause=cause)
            case (m.FIRED, number, *words) if (hook := catalog.hooks.at(number)).timing not in ("starts", "ends"):
                source = reader.mention(iter(words))
                return e.Fired(source, hook.timing, hook.target.name, cause=cause) if source else None
            case (m.ENDED, number, status, *payoffs):
                ending = reader.ending(number)
                return e.Ended(
                    Result(ending.name, tuple(map(int, payoffs)), status == m.OVER), ending.says, cause=cause
                )
        return None
