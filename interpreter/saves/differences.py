"""Compares a saved game's events with those of playing it again, and says where they first part."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import attrs

from rulebender.dsl.diagnostics import plural
from rulebender.interpreter.history import events as e
from rulebender.interpreter.history.narration import narrate
from rulebender.interpreter.history.state import Face, Fact, Keyed, Lasting, Printed
from rulebender.interpreter.timeline import Timeline, choices_in

_LONGEST_RUN = 1_000  # of events that one line of the log is expected to tell


def first_difference(saved: Sequence[e.Event], now: Sequence[e.Event], line: Timeline, taken: int) -> str | None:
    """`now` are the events of the `line`, which took so many of the saved answers."""
    for index, (then, event) in enumerate(zip(saved, now, strict=False)):
        if likeness(then) != likeness(event):
            answers = len(choices_in(now[:index]))
            where = f" ({event.cause.file}:{event.cause.line})" if event.cause else ""
            had = _told(saved, index)
            return f"after {answers} decisions, the save has {had}, and the rules now give {_told(now, index)}{where}"
    choices = choices_in(saved)
    decisions = line.game.decisions
    if line.failure and (taken < len(choices) or len(now) < len(saved)):
        return f"after {decisions} decisions, the rules fail"
    if taken < len(choices):
        return f'after {decisions} decisions, the answer "{e.say(choices[taken].words)}" is not on offer'
    if len(now) > len(saved):
        return f"at the end, the rules go on with {_told(now, len(saved))}"
    if len(now) < len(saved):
        return f"at the end, the save goes on with {_told(saved, len(now))}"
    return None


def _told(events: Sequence[e.Event], index: int) -> str:
    event = events[index]
    if isinstance(event, e.Started):
        return plural(len(event.box.players), "player")
    lines = narrate(events[: index + 1], trace=True)
    if not lines or lines[-1].event != index:
        return f"the event {type(event).__name__}"
    # The line may go on to tell the events after it too, such as the rest of a deal.
    whole = next(line for line in narrate(events[: index + _LONGEST_RUN], trace=True) if line.event >= index)
    return f'"{whole.text}"'


def likeness(value: Any) -> object:
    """What must be the same for an event to count as happening again.

    That leaves out what a harmless edit changes: a card's text, the name of a local, the place of an option in a menu.
    """
    match value:
        case Face() | Printed():
            return value.name
        case Fact(field=""):  # it has the numbers of faces, which a new card would change
            return Fact, value.seat
        case Lasting():
            return value.name, Counter(map(likeness, value.kept.values()))
        case e.Started():
            return len(value.box.players)
        case e.Began():
            return value.phases[-1:]
        case e.Chose():
            return value.seat, likeness(value.words)
        case Keyed():
            return frozenset((key, likeness(part)) for key, part in value.items())
        case tuple():
            return tuple(map(likeness, value))
    if not attrs.has(type(value)):
        return value
    compared = [field.name for field in attrs.fields(type(value)) if field.eq]
    return type(value), *(likeness(getattr(value, name)) for name in compared)
