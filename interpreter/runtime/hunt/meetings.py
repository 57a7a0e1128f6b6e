"""Which cards have met.

A card *acts* when its code runs, when a player picks an option that names it, and when it comes into a zone in play.
It then meets the cards that are in play, those that act in the same step, and the last few that were picked.
"""

from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.hunt import hunt_map as h
from rulebender.interpreter.runtime.hunt.marks import key_of_mark, mark_for, offer_value, slot_for
from rulebender.interpreter.runtime.lookups import in_play
from rulebender.interpreter.runtime.primitives import data, each, job, marks, table


def note_actor(thing: int) -> None:
    """Players, cells and the game lie in no zone, and are no cards."""
    if job[h.GLANCING] or thing <= 0 or not table[thing + m.ZONE]:
        return
    face = table[thing]
    if face != job[h.LAST_ACTOR]:
        job[h.EARLIER_ACTOR] = job[h.LAST_ACTOR]
        job[h.LAST_ACTOR] = face
    for actor in each(job, h.ACTORS):
        if actor == face:
            return
    if job[h.ACTORS] < h.MOST_ACTORS:
        job[h.ACTORS] += 1
        job[h.ACTORS + job[h.ACTORS]] = face


def note_pick_of(thing: int) -> None:
    if thing <= 0 or not table[thing + m.ZONE]:
        return
    note_actor(thing)
    face = table[thing]
    newer = face
    for at in range(h.LATELY_PICKED, h.LATELY_PICKED + h.MOST_LATELY_PICKED):
        older = job[at]
        job[at] = newer
        newer = older
        if older == face:
            return


def note_meetings() -> None:
    """At the end of a step."""
    for actor in each(job, h.ACTORS):
        meet_actors(actor)
    for at in range(h.LATELY_PICKED, h.LATELY_PICKED + h.MOST_LATELY_PICKED):
        if job[at]:
            meet_actors(job[at])
    for family in each(data, data[m.FAMILIES]):
        thing = table[family + m.OLDEST]
        while thing:
            job[h.WORK] += 1
            if in_play(thing):
                meet_actors(table[thing])
            thing = table[thing + m.SIBLING]


def meet_actors(face: int) -> None:
    for actor in each(job, h.ACTORS):
        if actor != face:
            mark = mark_for(h.MEETING, 0, pair_of(actor, face))
            if mark and not marks[mark + h.STANDING]:
                marks[mark + h.CARD] = actor
                marks[mark + h.OTHER_CARD] = face
                offer_value(mark, 0)


def pair_of(face: int, other: int) -> int:
    if face < other:
        return face << 31 | other
    return other << 31 | face


def have_met(face: int, other: int) -> int:
    key = key_of_mark(h.MEETING, 0, pair_of(face, other))
    return marks[slot_for(key)] != 0
