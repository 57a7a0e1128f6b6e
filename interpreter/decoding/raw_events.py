"""The events that the engine emits, as tuples of numbers, and a few quick ways to read them.

The first number says what sort of event it is. event_decoder.py shows what follows each, and turns them into the
classes of history/events.py. That is slow beside playing, so what is asked at every step is answered here instead.
"""

from collections.abc import Container, Iterable

from rulebender.interpreter.engines.python_engine import RawEvent
from rulebender.interpreter.runtime import memory_map as m

_SORT = 0  # where in a raw event

# These say which code is running. A game that waits and resumes repeats some, and one that plays straight on does not.
_WHEREABOUTS = (m.AT, m.ENTER, m.LEAVE)


def answers_in(raws: Iterable[RawEvent]) -> list[int]:
    return [index for _chose, _seat, index, *_ in of_sorts(raws, (m.CHOSE,))]


def hooks_fired_in(raws: Iterable[RawEvent]) -> list[int]:
    return [hook for _fired, hook, *_ in of_sorts(raws, (m.FIRED,))]


def sites_in(raws: Iterable[RawEvent]) -> list[int]:
    return [site for _at, site in of_sorts(raws, (m.AT,))]


def of_sorts(raws: Iterable[RawEvent], sorts: Container[int]) -> list[RawEvent]:
    return [raw for raw in raws if raw[_SORT] in sorts]


def happenings_in(raws: Iterable[RawEvent]) -> list[RawEvent]:
    return [raw for raw in raws if raw[_SORT] not in _WHEREABOUTS]
