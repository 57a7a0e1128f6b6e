"""The events that the engine emits, as tuples of numbers, and a few quick ways to read them.

The first number says what sort of event it is. event_decoder.py shows what follows each, and turns them into the
classes of history/events.py. That is slow beside playing, so what is asked at every step is answered here instead.
"""

from collections.abc import Iterable, Iterator

from rulebender.interpreter.engines.python_engine import RawEvent
from rulebender.interpreter.runtime import memory_map as m

# These say which code is running. A game that waits and resumes repeats some, and one that plays straight on does not.
_WHEREABOUTS = (m.AT, m.ENTER, m.LEAVE)


def answers_in(raws: Iterable[RawEvent]) -> Iterator[int]:
    for raw in raws:
        match raw:
            case (m.CHOSE, _seat, index, *_):
                yield index


def hooks_fired_in(raws: Iterable[RawEvent]) -> Iterator[int]:
    for raw in raws:
        match raw:
            case (m.FIRED, hook, *_):
                yield hook


def sites_in(raws: Iterable[RawEvent]) -> Iterator[int]:
    for raw in raws:
        match raw:
            case (m.AT, site):
                yield site


def sort_of(raw: RawEvent) -> int:
    return raw[0]


def happenings_in(raws: Iterable[RawEvent]) -> list[RawEvent]:
    return [raw for raw in raws if sort_of(raw) not in _WHEREABOUTS]
