"""Draws how one try is played. It keeps to that throughout, and so reaches tables that even play almost never does."""

from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.hunt import hunt_map as h
from rulebender.interpreter.runtime.hunt.meetings import have_met
from rulebender.interpreter.runtime.hunt.steps import roll
from rulebender.interpreter.runtime.primitives import data, job, marks, trails


def draw_temperament(aim: int) -> None:
    """`aim` is the mark that the try begins from, or 0. What led there may well lead further."""
    job[h.MODEL] = 0
    job[h.FREE_ANSWERS] = 0
    if aim and not roll(3):
        inherit_temperament(marks[aim + h.MARK_TRAIL])
    else:
        draw_new_temperament(aim)


def inherit_temperament(trail: int) -> None:
    for offset in range(h.TEMPERAMENT_SIZE):
        job[h.MANNER + offset] = trails[trail + h.TEMPERAMENT + offset]
    job[h.FONDNESS] = job[h.FONDNESS] or 1  # a trail of the walk has no temperament
    if marks[h.FACES] and roll(2):
        job[h.FOCUS + roll(h.FOCUS_SIZE)] = any_face()


def draw_new_temperament(aim: int) -> None:
    draw_manners()
    job[h.FONDNESS] = 1
    if marks[h.FACES] and roll(3):
        job[h.FONDNESS] = 4 << 2 * roll(3)
        draw_focus(aim)


def favour_what_was_dealt() -> None:
    draw_manners()
    job[h.MODEL] = 0
    job[h.FONDNESS] = 64
    for offset in range(h.FOCUS_SIZE):
        job[h.FOCUS + offset] = job[h.DEALT + offset]


def draw_manners() -> None:
    job[h.MANNER] = drawn_manner()
    job[h.LUCK] = drawn_luck()
    job[h.TASTE] = roll(m.HUGE >> 8)
    job[h.NOISE] = 0 if roll(2) else 4 << roll(6)
    job[h.FAVOURITE] = h.EACH_THEIR_OWN if roll(2) else roll(data[m.SEATS])
    job[h.SPITE] = 1 if roll(4) else -1


def play_evenly() -> None:
    job[h.NOISE] = 256
    job[h.MANNER] = h.EVENLY
    job[h.FONDNESS] = 1
    job[h.MODEL] = 0


def drawn_manner() -> int:
    """A greedy player costs as much as many others, and without a `score`, sees only what wins at once."""
    lot = roll(32)
    if lot < 8:
        return h.EVENLY
    if lot < 18:
        return h.BY_FORM
    if lot < 27:
        return h.BY_SUBJECT
    if lot < 28:
        return h.FIRST_OPTION
    if lot < 29:
        return h.LAST_OPTION
    return h.GREEDILY if job[h.HAS_SCORE] or lot == 31 else h.BY_SUBJECT


def drawn_luck() -> int:
    lot = roll(8)
    if lot == 0:
        return h.FIRST_OPTION
    if lot == 1:
        return h.LAST_OPTION
    if lot == 2:
        return h.BY_SUBJECT
    return h.GREEDILY if lot < 6 and job[h.MANNER] == h.GREEDILY else h.EVENLY


def draw_focus(aim: int) -> None:
    """Some cards to deal early and to play often: those that bear on the aim, or else two that have yet to meet."""
    for at in range(h.FOCUS, h.FOCUS + h.FOCUS_SIZE):
        job[at] = any_face()
    if not aim:
        for _ in range(16):
            if job[h.FOCUS] == job[h.FOCUS + 1] or have_met(job[h.FOCUS], job[h.FOCUS + 1]):
                job[h.FOCUS] = any_face()
                job[h.FOCUS + 1] = any_face()
        return
    if roll(2):
        job[h.FOCUS] = marks[aim + h.CARD]
        job[h.FOCUS + 1] = marks[aim + h.OTHER_CARD]
    hints = marks[(marks[aim + h.DETAIL] if marks[aim + h.SORT] == h.CIRCUMSTANCE else aim) + h.HINTS]
    if data[hints]:
        first = roll(data[hints])
        for place in range(1 + roll(h.FOCUS_SIZE)):
            job[h.FOCUS + h.FOCUS_SIZE - 1 - place] = data[hints + 1 + (first + place) % data[hints]]


def any_face() -> int:
    return marks[h.FACES + 1 + roll(marks[h.FACES])]
