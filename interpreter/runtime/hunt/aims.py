"""Chooses the mark to play on from.

A game has thousands of marks, and most of them lead nowhere. So they are sorted into pools, and each pool has its
share of the work: a few invariants are never drowned by many pairs of cards. Within a pool the marks take turns, and
one that has just been bettered goes to the front.
"""

from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.hunt import hunt_map as h
from rulebender.interpreter.runtime.primitives import job, marks


def pool_of(mark: int) -> int:
    sort_of_mark = marks[mark + h.SORT]
    if sort_of_mark == h.LAYOUT:
        return h.LAYOUTS
    if sort_of_mark < h.EXTREME:
        return h.NOVELTIES
    if sort_of_mark == h.EXTREME:
        return h.EXTREMES
    if sort_of_mark == h.CIRCUMSTANCE:
        return h.CIRCUMSTANCES
    if sort_of_mark == h.SCORE:
        return h.CONDITIONS
    if sort_of_mark == h.FAILED:
        return h.FROM_THE_START
    if marks[marks[mark + h.TWIN] + h.STANDING]:
        return h.NOVELTIES
    if sort_of_mark == h.NEAR_EDGE:
        return h.EDGES
    return h.GOALS if sort_of_mark == h.NEAR_BREAKING else h.CONDITIONS


def share_of(pool: int) -> int:
    if pool == h.CIRCUMSTANCES:
        return 6
    if pool == h.GOALS or pool == h.NOVELTIES:
        return 5
    if pool == h.LAYOUTS or pool == h.FROM_THE_START:
        return 2
    return 4


def next_aim() -> int:
    """A mark, or 0 to play a new game. A pool that has no marks gives its turn away."""
    pool = h.FROM_THE_START
    for other in range(h.POOLS):
        if job[h.POOL_DUES + other] < job[h.POOL_DUES + pool]:
            pool = other
    job[h.POOL] = pool
    job[h.AIM_BEGAN] = job[h.WORK]
    if pool == h.FROM_THE_START:
        return 0
    job[h.WORK] += (len(marks) - h.FIRST_MARK) // h.MARK_SIZE >> 1
    aim = 0
    earliest = m.HUGE
    for mark in range(h.FIRST_MARK, len(marks), h.MARK_SIZE):
        if marks[mark + h.DUE] < earliest and marks[mark + h.MARK_TRAIL] and pool_of(mark) == pool:
            aim = mark
            earliest = marks[mark + h.DUE]
    if aim:
        marks[aim + h.FRUITLESS] += 1
        loosen(aim)
    else:
        job[h.POOL_DUES + pool] += job[h.WORK] >> 6
    return aim


def loosen(mark: int) -> None:
    """Its trail may be a dead end. So now and then any other that does as well may take its place, however long."""
    if marks[mark + h.FRUITLESS] & 3 == 0:
        marks[mark + h.STANDING] -= marks[mark + h.STANDING] & h.COST_MASK


def charge_aim() -> None:
    """For the work that has been done since it was chosen."""
    work = job[h.WORK] - job[h.AIM_BEGAN]
    job[h.AIM_BEGAN] = job[h.WORK]
    aim = job[h.AIM]
    pool_charge = 3 * work if aim and is_played_out(aim) else work
    job[h.POOL_DUES + job[h.POOL]] += pool_charge // share_of(job[h.POOL])
    if aim:
        marks[aim + h.DUE] += work * dullness_of(aim) // marks[aim + h.PROMISE]
    job[h.AIM] = 0


def dullness_of(mark: int) -> int:
    if marks[mark + h.SORT] == h.SIDE:
        return 8  # nothing tells whether such a condition is getting nearer
    if marks[mark + h.SORT] != h.CIRCUMSTANCE:
        return 1
    # About the square root of how often its block has run.
    root = 1
    while root * root < marks[marks[mark + h.DETAIL] + h.RUNS]:
        root *= 2
    return root


def is_played_out(mark: int) -> int:
    """A pool that has nothing better to offer than such a mark gives up some of its share."""
    return marks[mark + h.FRUITLESS] > 16 * marks[mark + h.PROMISE]
