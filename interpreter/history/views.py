"""What one seat may know: of the state, and of the events."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import takewhile

from attrs import evolve

from rulebender.interpreter.history import events as e
from rulebender.interpreter.history.fold import Table
from rulebender.interpreter.history.state import HIDDEN, Frozen, Ref, State, Thing


def view_of(state: State, seat: int) -> State:
    return evolve(state, things=Frozen({id_: _seen(thing, seat, state.things) for id_, thing in state.things.items()}))


def _seen(thing: Thing, seat: int, things: Mapping[int, Thing]) -> Thing:
    known, fields = thing.is_known_to(seat), {}
    for name, value in thing.fields.items():
        slot = thing.face.slots[name] if thing.face else None
        if slot and (known or slot.shared):
            secret = slot.seen_by == "nobody" or (slot.seen_by == "owner" and thing.owner != seat)
            untraceable = isinstance(value, Ref) and not (value.id in things and things[value.id].is_known_to(seat))
            fields[name] = HIDDEN if (secret and value is not None) or untraceable else value
    if known and fields == thing.fields:
        return thing
    return evolve(thing, face=thing.face if known else None, fields=Frozen(fields))


def words_for(words: e.Words, seat: int | None) -> e.Words:
    def word_for(word: e.Word) -> e.Word:
        if isinstance(word, e.Mention) and seat is not None and not word.known >> seat & 1:
            return evolve(word, id=0, name=None)
        return word

    return tuple(tuple(map(word_for, word)) if isinstance(word, tuple) else word_for(word) for word in words)


def log_of(events: Iterable[e.Event], seat: int) -> tuple[e.Event, ...]:
    """A game's events as one seat witnessed them. They fold to that seat's view."""
    witness = Witness(seat)
    return tuple(seen for event in events for seen in witness.see(event))


class Witness:
    """Follows the true table and the seat's own side by side, and tells the seat whatever keeps its own right."""

    def __init__(self, seat: int) -> None:
        self.seat, self.true, self.own = seat, Table(), Table()
        self._causes: dict[e.Cause, e.Cause | None] = {}

    def see(self, event: e.Event) -> list[e.Event]:
        self.true.apply(event)
        cause = event.cause and evolve(
            event.cause, name="", role="", file="", line=0, source=None, heading=(), parent=self._phases(event.cause)
        )
        told = []
        for seen in self._versions(event):
            told.append(evolve(seen, cause=cause))
            self.own.apply(seen)
        return told

    def _phases(self, cause: e.Cause) -> e.Cause | None:
        """Which effect or line is running can depend on a secret; which phase it is cannot."""
        for new in reversed(list(takewhile(lambda link: link not in self._causes, cause.chain()))):
            outer = self._causes[new.parent] if new.parent else None
            heading = words_for(new.heading, self.seat)
            self._causes[new] = e.Cause(new.name, "phase", heading=heading, parent=outer) if heading else outer
        return self._causes[cause]

    def _sight(self, id_: int) -> Thing:
        return _seen(self.true.things[id_], self.seat, self.true.things)

    def _catch_up(self, ids: Iterable[int]) -> Iterator[e.Event]:
        for id_ in sorted(ids):
            if (sight := self._sight(id_)) != self.own.things[id_]:
                yield e.Seen(sight)

    def _versions(self, event: e.Event) -> Iterator[e.Event]:
        seat = self.seat
        match event:
            case e.Created(thing, place):
                yield e.Created(self._sight(thing.id), place)
                yield from self._catch_up(() if event.cause else self.true.pointing)  # a guessed world's opening
            case e.Moved(thing=id_) | e.Shown(thing=id_):
                learnt = event.known >> seat & 1 and not self.own.things[id_].face
                yield from [e.Seen(evolve(self._sight(id_), known=self.own.things[id_].known))] if learnt else []
                yield event
                yield from self._catch_up(self.true.pointing if learnt else ())
            case e.Changed(id_, field):
                if field == "owner":
                    yield event
                    yield from self._catch_up([id_])
                elif field in (fields := self._sight(id_).fields):
                    # That a secret was reset would tell that it had been set.
                    needless = event.forgotten and fields[field] == self.own.things[id_].fields[field]
                    yield from [] if needless else [evolve(event, value=fields[field])]
            case e.Shuffled(place=place, picked=picked):
                yield e.Mixed(place, tuple(map(self._sight, self.true.contents(place))), picked)
                yield from self._catch_up(self.true.pointing)
            case e.Said(words):
                yield e.Said(words_for(words, seat))
            case e.Chose(seat=chooser) if chooser is not None:
                words = words_for(event.words, seat) if chooser == seat or not event.secret else ()
                yield evolve(event, index=event.index if chooser == seat else None, words=words)
            case e.Fired(source):
                yield from [event] if source.known >> seat & 1 else []
            case e.Started() | e.Removed() | e.Ended() | e.Began():
                yield event
