"""Tells a fault in a few lines of the game's own words.

Even a shrunk game has a long log, and little of it bears on the fault. The *suspects* are the zones and fields that the
failing rule reads. The summary has the last lines that touched a suspect, the choices that led there, and the end of
the step that failed. It closes with how the suspects stand.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

from rulebender.dsl.program import FieldRole
from rulebender.interpreter.history import events as e
from rulebender.interpreter.history.fold import Table
from rulebender.interpreter.history.narration import Style, narrate
from rulebender.interpreter.history.state import Place, State, Thing
from rulebender.interpreter.history.words import field_in_words, in_words
from rulebender.workbench.testing.faults import Fault
from rulebender.workbench.testing.laws import Law
from rulebender.workbench.testing.moves import moves_of, positions_of
from rulebender.workbench.testing.reachable_code import IN_PLAY, fields_read

_MOST_LINES = 10
_MOST_OF_THE_LAST_STEP = 6
_LEAST_OF_THE_END = 3
_MOST_CHOICES = 8
_MOST_FACTS = 6
_LEAST_OF_A_LOOP = 4
_NEARBY_LINES = 4


def summary_of(fault: Fault) -> list[str]:
    """The headings of phases, and under them the lines that bear on the fault."""
    log = _Log(fault.game.events)
    suspects = _suspects(fault)
    bearing = sorted(_lines_bearing_on(fault, log, suspects))
    text = []
    if len(bearing) > _MOST_LINES:
        text.append("(Earlier lines are left out.)")
    kept = {*bearing[-_MOST_LINES:], *log.lines_of(_turning_points(fault))}
    text += log.quoted(sorted(kept))
    if fault.is_endless_loop:
        text.append("...and so on without end.")
    else:
        text += _facts(fault.game.state, suspects + _outlet(log.events, suspects))
    return text


def _suspects(fault: Fault) -> list[str]:
    program = fault.game.rules.program
    if fault.law is Law.INVARIANT:
        return fields_read(program, program.invariants[fault.name].routine.body)
    if fault.stack:
        return fields_read(program, fault.stack[0].routine)
    return []


class _Log:
    """A game's fullest log, which tells every change. Its lines go by their indexes.

    `spoken` are the lines that the ordinary log has too, without the headings. `last_answer` is the index of the event
    with which the last step began.
    """

    def __init__(self, events: Sequence[e.Event]) -> None:
        self.events = events
        self.lines = narrate(events, trace=True)
        self._events_told = [line.event for line in self.lines]
        self.last_answer = max((at for at, event in enumerate(events) if isinstance(event, e.Chose)), default=0)
        ordinary = {line.event for line in narrate(events)}
        self.spoken = [at for at in self.lines_of(ordinary) if self.lines[at].style is not Style.PHASE]
        self.earlier_steps = [at for at in self.spoken if self.lines[at].event < self.last_answer]
        self.last_step = [at for at in self.spoken if self.lines[at].event >= self.last_answer]

    def lines_of(self, events: Collection[int]) -> list[int]:
        return [at for at, line in enumerate(self.lines) if line.event in events]

    def lines_telling(self, event: int) -> list[int]:
        """Where a script tells a change in its own `log`, that line stands for it. The last step is told both ways."""
        own = bisect_left(self._events_told, event)
        if own == len(self.lines):
            return []
        scripted = self._scripted_line_near(own, self.events[event])
        if scripted is None:
            return [own]
        if event > self.last_answer:
            return [scripted, own]
        return [scripted]

    def _scripted_line_near(self, own: int, event: e.Event) -> int | None:
        nearby = range(max(0, own - _NEARBY_LINES), min(own + _NEARBY_LINES + 1, len(self.lines)))
        for at in sorted(nearby, key=lambda at: abs(at - own)):
            line = self.lines[at]
            if line.style is Style.SAY and _come_from_one_call(self.events[line.event], event):
                return at
        return None

    def quoted(self, chosen: Sequence[int]) -> Iterator[str]:
        """These lines under their headings. One that repeats is given once, with a count."""
        for heading, group in groupby(chosen, key=self._heading):
            indent = ""
            if heading:
                yield heading
                indent = "  "
            for text, repeats in groupby(self.lines[at].text for at in group):
                times = len(list(repeats))
                count = f" ({times} times)" if times > 1 else ""
                yield indent + text + count

    def _heading(self, at: int) -> str:
        return " > ".join(self.events[self.lines[at].event].phases)


def _come_from_one_call(one: e.Event, other: e.Event) -> bool:
    if not one.cause or not other.cause:
        return False
    return one.cause.name == other.cause.name and one.cause.parent == other.cause.parent


# ---------------------------------------------------------------- choosing lines


def _lines_bearing_on(fault: Fault, log: _Log, suspects: Collection[str]) -> set[int]:
    if fault.is_endless_loop:
        return {*log.earlier_steps, *_first_turns_of_the_loop(log)}
    ending = _ending(log)
    if not suspects:
        return {*log.earlier_steps, *ending}
    touching: set[int] = set()
    for event in _events_touching(log.events, suspects):
        touching.update(log.lines_telling(event))
    if any(log.lines[at].event > log.last_answer for at in touching):
        ending = ending[:1] + ending[-1:]  # the step's other lines would only bury the ones that count
    return touching.union(ending)


def _ending(log: _Log) -> list[int]:
    """The last step. A long one loses its middle, and a short one gains some lines from before it."""
    step = log.last_step
    if len(step) > _MOST_OF_THE_LAST_STEP:
        return [step[0], *step[-(_MOST_OF_THE_LAST_STEP - 1) :]]
    return log.spoken[-max(len(step), _LEAST_OF_THE_END) :]


def _first_turns_of_the_loop(log: _Log) -> list[int]:
    """The lines of an endless step, until they begin to repeat but for their numbers."""
    step = log.last_step
    seen = set()
    for count, at in enumerate(step):
        shape = re.sub("[0-9]", "", log.lines[at].text)
        if shape in seen and count >= _LEAST_OF_A_LOOP:
            return step[:count][-_MOST_OF_THE_LAST_STEP:]
        seen.add(shape)
    return step[:_MOST_OF_THE_LAST_STEP]


def _turning_points(fault: Fault) -> set[int]:
    """The events of a short game's real choices. Of a longer one, those that shrinking could not turn into a pass."""
    game = fault.game
    positions = positions_of(game)
    choices = [at for at, event in enumerate(game.events) if isinstance(event, e.Chose) and event.seat is not None]
    real = set()
    loud = set()
    for at, position, move in zip(choices, positions, moves_of(game, positions), strict=True):
        if position.decision and len(position.decision.distinct) > 1:
            real.add(at)
            if not move.quiet:
                loud.add(at)
    if len(real) <= _MOST_CHOICES:
        return real
    if len(loud) <= _MOST_CHOICES:
        return loud
    return set()


def _events_touching(events: Sequence[e.Event], suspects: Collection[str]) -> Iterator[int]:
    table = Table()
    for at, event in enumerate(events):
        if _touches(event, table, suspects):
            yield at
        table.apply(event)


def _touches(event: e.Event, table: Table, suspects: Collection[str]) -> bool:
    """`table` is as it was before the event."""
    match event:
        case e.Moved(origin=origin, place=place):
            if origin.zone in suspects or place.zone in suspects:
                return True
            return IN_PLAY in suspects and _is_in_play(table, origin) != _is_in_play(table, place)
        case e.Created(place=place) | e.Removed(place=place):
            return place is not None and place.zone in suspects
        case e.Appended(field=field):
            return field in suspects
        case e.Changed(id_, field, value, forgotten, key):
            return field in suspects and not forgotten and table.things[id_].value_at(field, key) != value
    return False


def _is_in_play(table: Table, place: Place) -> bool:
    face = table.things[place.holder].face
    return face is not None and face.slots[place.zone].in_play


# ---------------------------------------------------------------- how the suspects stand


def _outlet(events: Sequence[e.Event], suspects: Collection[str]) -> list[str]:
    """The zone, if any, that took the most from the suspects. It is where to look when they run short."""
    taken: Counter[str] = Counter()
    for event in events:
        if isinstance(event, e.Moved) and event.origin.zone in suspects and event.place.zone not in suspects:
            taken[event.place.zone] += 1
    return [zone for zone, _ in taken.most_common(1)]


def _facts(state: State, names: Sequence[str]) -> list[str]:
    """One line, or none if it would be empty or too long to help."""
    facts = []
    for name in names:
        for thing in state.things.values():
            if fact := _fact(state, thing, name):
                facts.append(fact)
    if not facts or len(facts) > _MOST_FACTS:
        return []
    return [f"At this point, {'; '.join(facts)}."]


def _fact(state: State, thing: Thing, name: str) -> str | None:
    """The game and the players are always told of. Any other thing is only if it is not as it was made."""
    slot = thing.face.slots.get(name) if thing.face else None
    if not slot:
        return None
    held = thing.zones.get(name, ())
    is_as_made = not held and thing.fields.get(name, slot.default) == slot.default
    if is_as_made and thing is not state.game and thing not in state.players:
        return None
    subject = field_in_words(thing.id, name, state)
    if slot.role == FieldRole.ZONE:
        return f"{subject}: {len(held) or 'empty'}"
    return f"{subject}: {in_words(thing.fields[name], state)}"
