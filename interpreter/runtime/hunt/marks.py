"""Keeps the best that each mark has seen. A higher value is better, and for equal values, a cheaper trail."""

from rulebender.interpreter.runtime.hunt import hunt_map as h
from rulebender.interpreter.runtime.hunt.trails import trail_length
from rulebender.interpreter.runtime.primitives import job, marks, mix, push


def is_improvement(mark: int, value: int) -> int:
    return job[h.BASE] and job[h.BASE] + (value << h.COST_BITS) > marks[mark + h.STANDING]


def improve(mark: int, value: int) -> None:
    standing = job[h.BASE] + (value << h.COST_BITS)
    if standing >> h.COST_BITS > marks[mark + h.STANDING] >> h.COST_BITS:
        bring_forward(mark, value)
        job[h.NEWS] = 1
        job[h.AIM_BETTERED] |= mark == job[h.AIM]
    job[h.AIM_BETTERED] |= mark == job[h.SHORTENING]
    marks[mark + h.STANDING] = standing
    marks[mark + h.MARK_TRAIL] = job[h.TRAIL]
    marks[mark + h.LENGTH] = trail_length()
    job[h.KEPT] = trail_length() + 1
    if marks[mark + h.SORT] != h.MEETING and marks[mark + h.SORT] != h.FACE_MADE:
        marks[mark + h.CARD] = job[h.LAST_ACTOR]
        marks[mark + h.OTHER_CARD] = job[h.EARLIER_ACTOR]


def bring_forward(mark: int, value: int) -> None:
    """What took long to find is the more likely to lead further. What any game reaches at once seldom does."""
    if marks[mark + h.STANDING]:
        marks[mark + h.DUE] -= (job[h.WORK] >> 12) + (marks[mark + h.DUE] >> 2 if marks[mark + h.DUE] > 0 else 0)
    else:
        marks[mark + h.DUE] = -(job[h.WORK] >> 10)
    marks[mark + h.FRUITLESS] = 0
    marks[mark + h.PROMISE] = promise_of(mark, value)


def promise_of(mark: int, value: int) -> int:
    """There are few sorts of place and many pairs of cards, so a rare one of those says much more than one of these."""
    sort_of_mark = marks[mark + h.SORT]
    if sort_of_mark == h.CIRCUMSTANCE:
        return promise_of_circumstance(mark, value)
    doublings = 0
    while job[h.WORK] >> 20 + doublings:
        doublings += 1
    lateness = doublings * doublings
    if sort_of_mark == h.SORT_OF_PLACE:
        return 1 + 4 * lateness
    if sort_of_mark == h.MEETING:
        return 1 + (lateness >> 4)
    return 1 + (lateness >> 2)


def promise_of_circumstance(mark: int, value: int) -> int:
    """A number that has not moved may never do so. One that has is best if it is falling, and near to nothing."""
    if value == 0 or not marks[mark + h.STANDING]:
        return 1
    if value < 0 and value >= -h.FARTHEST:
        return 32
    return 4


def offer_value(mark: int, value: int) -> None:
    """The mark may be 0, if there was no room to make it."""
    if mark and is_improvement(mark, value):
        improve(mark, value)


def slot_for(key: int) -> int:
    """Where the hash table has the mark with this key, or would have."""
    slot = key & h.INDEX_SIZE - 1
    while slot == h.STATIC_END or (marks[slot] and marks[marks[slot] + h.KEY] != key):
        slot = (slot + 1) & h.INDEX_SIZE - 1
    return slot


def key_of_mark(sort_of_mark: int, detail: int, subject: int) -> int:
    return mix(subject, detail * h.SORTS + sort_of_mark)


def mark_for(sort_of_mark: int, detail: int, subject: int) -> int:
    """Finds or makes the mark for something that only play can name. It gives 0 if there is no room."""
    job[h.WORK] += 2
    key = key_of_mark(sort_of_mark, detail, subject)
    slot = slot_for(key)
    if not marks[slot] and len(marks) - marks[h.STATIC_END] < room_for(sort_of_mark):
        marks[slot] = len(marks)
        push(marks, 0, 0, 0, 0, 0, sort_of_mark, key, detail, 0, 0, 0, 0, 0)
    return marks[slot]


def room_for(sort_of_mark: int) -> int:
    if sort_of_mark == h.FAILED:
        return h.ROOM_FOR_FAILURES
    if sort_of_mark >= h.EXTREME or sort_of_mark == h.FACE_MADE:
        return h.ROOM_FOR_EXTREMES
    return h.ROOM_FOR_NEWS


def offer_extremes(sort_of_mark: int, detail: int, subject: int, value: int) -> None:
    """There is a mark for the highest value, and one for the lowest."""
    offer_value(mark_for(sort_of_mark, detail, subject << 1), value)
    offer_value(mark_for(sort_of_mark, detail, subject << 1 | 1), -value)
