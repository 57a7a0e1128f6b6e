"""What one seat may know: of the state, and of the events.

`view_of` is the one definition of what a seat sees. A seat's log is derived from it, and not written beside it: a
`Witness` folds the true events and the seat's own side by side, and adds an event to the seat's whenever the two would
otherwise part. So a log always folds to the view, and can hold nothing that the view hides.
"""

from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from typing import cast

from attrs import evolve

from rulebender.dsl.program import TEAM, Role, SeenBy
from rulebender.interpreter.history import events as e
from rulebender.interpreter.history.fold import Table
from rulebender.interpreter.history.state import (
    HIDDEN,
    FieldValue,
    Frozen,
    Kept,
    Key,
    Keyed,
    Lasting,
    Place,
    Ref,
    Slot,
    State,
    Thing,
    Value,
    key_parts,
    refers_elsewhere,
    values_in,
)
from rulebender.interpreter.history.teams import are_teammates, has_secret_teams, known_only_to
from rulebender.interpreter.history.words import words_for

Things = Mapping[int, Thing]

_ALL = SeenBy.ALL.value


def view_of(state: State, seat: int, earlier: tuple[State, State] | None = None) -> State:
    """`earlier` is some other state and the seat's view of it, from which what has not changed is taken."""
    unchanged = _unchanged_sights(state, *earlier) if earlier else {}
    things = {id_: unchanged.get(id_) or _seen_thing(thing, seat, state.things) for id_, thing in state.things.items()}
    in_force = _seen_effects(state.in_force, seat, state.things)
    view = evolve(state, things=Frozen(things), in_force=tuple(in_force))
    return known_only_to(seat, view) if has_secret_teams(state.box) else view


def _unchanged_sights(state: State, old_state: State, old_view: State) -> dict[int, Thing]:
    """How a thing is seen depends on others only through teams, and the things that it points at."""
    if TEAM in state.players[0].fields:
        return {}
    old_things = old_state.things
    return {
        id_: old_view.things[id_]
        for id_, thing in state.things.items()
        if old_things.get(id_) is thing and not (thing.fields and any(map(refers_elsewhere, thing.fields.values())))
    }


def log_of(events: Iterable[e.Event], seat: int) -> tuple[e.Event, ...]:
    """A game's events as one seat witnessed them. They fold to that seat's view."""
    witness = Witness(seat)
    log: list[e.Event] = []
    for event in events:
        log += witness.see(event)
    return tuple(log)


def _seen_thing(thing: Thing, seat: int, things: Things) -> Thing:
    if thing.facts:
        thing = evolve(thing, facts=tuple(fact for fact in thing.facts if fact.seat in (None, seat)))
    fields: dict[str, FieldValue] = {}
    for name, value in thing.fields.items():
        if _shows(thing, name, seat):
            if isinstance(value, Keyed):
                fields[name] = Keyed({key: _seen_part(thing, name, key, seat, things) for key in value})
            else:
                fields[name] = _seen_part(thing, name, None, seat, things)

    if not thing.is_known_to(seat):
        return thing.with_fields(Frozen(fields), face=None)
    if fields == thing.fields:
        return thing
    return thing.with_fields(Frozen(fields), face=thing.face)


def _shows(thing: Thing, name: str, seat: int) -> bool:
    """Whether a field is in the seat's view at all, if only as `HIDDEN`."""
    return thing.face is not None and bool(thing.known >> seat & 1 or thing.face.slots[name].shared)


def _seen_part(thing: Thing, name: str, key: Key | None, seat: int, things: Things) -> Value | tuple[Value, ...]:
    """The value of a field that shows, or of one of its keys."""
    assert thing.face
    slot = thing.face.slots[name]
    value = cast("Value | tuple[Value, ...]", thing.value_at(name, key))
    is_open = slot.seen_by == _ALL and slot.private_key is None
    if is_open and not isinstance(value, (Ref, tuple)):
        return value
    return _seen(value, _may_read(slot, thing, seat, key, things), seat, things)


def _seen(value: Value | tuple[Value, ...], may_read: bool, seat: int, things: Things) -> Value | tuple[Value, ...]:
    if isinstance(value, tuple):
        return tuple(_seen_single(item, may_read, seat, things) for item in value)
    return _seen_single(value, may_read, seat, things)


def _seen_single(value: Value, may_read: bool, seat: int, things: Things) -> Value:
    # That a secret field is still `none` can be seen: nothing has been put face down.
    is_secret = value is not None and not may_read
    return HIDDEN if is_secret or _points_at_unknown(value, seat, things) else value


def _may_read(slot: Slot, thing: Thing, seat: int, key: Key | None, things: Things) -> bool:
    if key is not None and slot.private_key is not None:
        return key_parts(key)[slot.private_key] == seat
    if slot.seen_by == SeenBy.OWNER:
        return thing.owner == seat
    if slot.seen_by == SeenBy.OTHERS:
        return thing.owner != seat
    if slot.seen_by == SeenBy.TEAM:
        return are_teammates(things, thing.owner, seat)
    return slot.seen_by != SeenBy.NOBODY


def _points_at_unknown(value: Kept, seat: int, things: Things) -> bool:
    """Showing such a value would let the seat follow a thing through a shuffle."""
    match value:
        case Ref(id_) | Place(id_, _):
            return id_ not in things or not things[id_].is_known_to(seat)
    return False


def sees_effect(effect: Lasting, seat: int, things: Things) -> bool:
    """A seat knows of an effect if it knew the source when the effect began, or knows the source now."""
    if effect.secret:
        return False
    if effect.known >> seat & 1:
        return True
    return isinstance(effect.source, Ref) and not _points_at_unknown(effect.source, seat, things)


def _seen_effects(in_force: Iterable[Lasting], seat: int, things: Things) -> list[Lasting]:
    seen = []
    for effect in in_force:
        if sees_effect(effect, seat, things):
            kept = {name: _seen_kept(value, seat, things) for name, value in effect.kept.items()}
            seen.append(evolve(effect, kept=Frozen(kept)))
    return seen


def _seen_kept(value: Kept, seat: int, things: Things) -> Kept:
    if isinstance(value, Place):
        return HIDDEN if _points_at_unknown(value, seat, things) else value
    return _seen(value, True, seat, things)


def _is_secret_change(event: e.Event) -> bool:
    return isinstance(event, e.Changed) and HIDDEN in values_in(event.value)


def _without_credits(cause: e.Cause | None) -> e.Cause | None:
    return evolve(cause, credits=()) if cause else None


class Witness:
    """Turns each true event into what one seat witnesses of it, which may be nothing, or several events."""

    def __init__(self, seat: int) -> None:
        self.seat = seat
        self.true = Table()
        self.own = Table()
        self._phases_of: dict[e.Cause, e.Cause | None] = {}
        self._last_cause: e.Cause | None = None
        self._last_cause_as_seen: e.Cause | None = None
        self._has_secret_teams = False
        self._missed_choice = False  # whether a line is part of a secret option would tell which was taken

    def copy(self) -> "Witness":
        """One that can go on without changing this one. They share only what is true of every line of play."""
        other = copy(self)
        other.true = self.true.copy()
        other.own = self.own.copy()
        return other

    def see(self, event: e.Event) -> list[e.Event]:
        self.true.apply(event)
        if isinstance(event, e.Started):
            self._has_secret_teams = has_secret_teams(event.box)
        if event.cause is not self._last_cause:
            self._last_cause = event.cause
            self._last_cause_as_seen = self._seen_cause(event.cause)
        cause = self._last_cause_as_seen
        told = []
        # Each version is applied before the next is made, as that depends on what the seat has been told so far.
        for seen in self._versions(event):
            if not self._would_give_a_team_away(seen):
                told.append(seen.with_cause(_without_credits(cause) if _is_secret_change(seen) else cause))
            self.own.apply(seen)
        if self._has_secret_teams:
            return [known_only_to(self.seat, seen) for seen in told]
        return told

    def _would_give_a_team_away(self, event: e.Event) -> bool:
        """A card is shown only to those who have not seen it, so even that it is shown to somebody else says much."""
        if not self._has_secret_teams or not isinstance(event, e.Shown) or event.turned_up:
            return False
        learners = event.known & ~self.own.things[event.thing].known
        return not learners >> self.seat & 1

    def _seen_cause(self, cause: e.Cause | None) -> e.Cause | None:
        """Which effect or line is running can depend on a secret; which phase it is cannot.

        A card is named only to a seat that knows it.
        """
        if cause is None:
            return None
        return e.Cause(
            "",
            "",
            tells=cause.tells,
            will_tell=cause.will_tell,
            parent=self._phases(cause),
            card=cause.card if cause.card and self._knows(cause.card) else None,
            credits=tuple(evolve(credit, file="", line=0) for credit in cause.credits if self._knows(credit.card)),
        )

    def _knows(self, card: e.Mention) -> bool:
        return bool(card.known >> self.seat & 1)

    def _phases(self, cause: e.Cause) -> e.Cause | None:
        unmet = []
        inner: e.Cause | None = cause
        while inner and inner not in self._phases_of:
            unmet.append(inner)
            inner = inner.parent
        for link in reversed(unmet):
            outer = self._phases_of[link.parent] if link.parent else None
            if link.heading:
                heading = words_for(link.heading, self.seat)
                self._phases_of[link] = e.Cause(link.name, Role.PHASE.value, heading=heading, parent=outer)
            else:
                self._phases_of[link] = outer
        return self._phases_of[cause]

    def _versions(self, event: e.Event) -> Iterator[e.Event]:
        match event:
            case e.Created(thing, place):
                yield e.Created(self._sight(thing.id), place)
                if not event.cause:  # a guessed world is laid out with fields that point at things still to come
                    yield from self._catch_up(self.true.pointing)
            case e.Moved() | e.Shown():
                yield from self._perhaps_learnt(event)
            case e.Changed():
                yield from self._changed(event)
            case e.Appended():
                yield from self._appended(event)
            case e.Shuffled(place=place, picked=picked):
                things = tuple(map(self._sight, self.true.contents(place)))
                yield e.Mixed(place, things, picked)
                yield from self._catch_up(self.true.pointing)
            case e.Told(fact=fact) | e.Revised(fact=fact) if fact.seat in (None, self.seat):
                yield event
            case e.Said(words, after_choice):
                yield e.Said(words_for(words, self.seat), after_choice or self._missed_choice)
            case e.Chose(seat=int()) if event.seat == self.seat or not event.unnoticed:
                if event.is_left_to_narrator and not event.unnoticed and (event.secret or not event.declines):
                    self._missed_choice = event.secret and event.seat != self.seat
                yield self._chose(event)
            case e.Fired(source) if source.known >> self.seat & 1:
                yield event
            case e.Started() | e.Removed() | e.Ended() | e.Began():
                yield event
        if self.true.in_force or self.own.in_force:
            yield from self._catch_up_on_effects()

    def _perhaps_learnt(self, event: e.Moved | e.Shown) -> Iterator[e.Event]:
        before = self.own.things[event.thing]
        if before.face or not event.known >> self.seat & 1:
            yield event
            return
        # The face comes first, so that the log can name the thing as it tells the event.
        yield e.Seen(evolve(self._sight(event.thing), known=before.known, unseen=before.unseen))
        yield event
        yield from self._catch_up(self.true.pointing)

    def _changed(self, event: e.Changed) -> Iterator[e.Event]:
        if event.field == "owner":
            yield event
            yield from self._catch_up([event.thing])
            return
        thing = self.true.things[event.thing]
        if not _shows(thing, event.field, self.seat):
            return
        value = _seen_part(thing, event.field, event.key, self.seat, self.true.things)
        # That a secret was reset would tell that it had been set.
        if event.forgotten and value == self.own.things[event.thing].value_at(event.field, event.key):
            return
        yield event if value is event.value else evolve(event, value=value)
        if event.field == TEAM:
            yield from self._catch_up(self.true.things)

    def _appended(self, event: e.Appended) -> Iterator[e.Event]:
        thing = self.true.things[event.thing]
        if thing.face and event.field in self.own.things[event.thing].fields:
            may_read = _may_read(thing.face.slots[event.field], thing, self.seat, event.key, self.true.things)
            items = tuple(_seen_single(item, may_read, self.seat, self.true.things) for item in event.items)
            yield evolve(event, items=items)

    def _chose(self, event: e.Chose) -> e.Chose:
        words = words_for(event.words, self.seat)
        if event.of_a_hook and words[0] != event.words[0]:
            words = words[:1]  # the name of a hook would tell what the card is
        if event.seat == self.seat:
            return evolve(event, words=words)
        if event.secret:
            return evolve(event, index=None, words=(), idle=False, declines=False, of_a_hook=False)
        return evolve(event, index=None, words=words)

    def _sight(self, id_: int) -> Thing:
        return _seen_thing(self.true.things[id_], self.seat, self.true.things)

    def _catch_up(self, ids: Iterable[int]) -> Iterator[e.Event]:
        for id_ in sorted(ids):
            sight = self._sight(id_)
            if sight != self.own.things[id_]:
                yield e.Seen(sight)

    def _catch_up_on_effects(self) -> Iterator[e.Event]:
        """The indexes count only the effects that the seat sees, so that they give away none of the others."""
        wanted = _seen_effects(self.true.in_force, self.seat, self.true.things)
        own = self.own.in_force
        index = 0
        while own != wanted:
            if own[index : index + 1] == wanted[index : index + 1]:
                index += 1
            elif len(own) > len(wanted):
                yield e.LastingEnded(index)
            elif len(own) < len(wanted):
                yield e.LastingBegan(index, wanted[index])
            else:
                yield e.LastingChanged(index, wanted[index])
