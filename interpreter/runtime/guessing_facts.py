"""The part of a guess that makes a deal obey the facts which the seat has been told.

dealing.py has dealt the faces with no regard to facts. This mends that deal in two steps:

1. Each thing whose face is ruled out takes another's, which takes a third's, and so on until one can take the spare
   face. That is an augmenting path in a matching of things to faces. The true table is such a matching, so there is
   always a path, and a search by breadth finds it. Paths that leave each shuffle the backs that it had come first.
2. Mending favours some deals. So faces are then swapped at random, in a way that would leave every deal that obeys the
   facts equally likely (Metropolis). A few rounds of that come close enough.

Both steps see only the ids, the facts and the deal that they start from, and so nothing that the seat does not know.
The things that may swap faces are a *pool*: a list on `lists`, in the order of their ids.
"""

from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.facts import has_facts, is_ruled_out
from rulebender.interpreter.runtime.primitives import building, data, each, lists, mix, push, registers, table, truncate


def obey_facts(pool: int, seat: int) -> None:
    topic = data[table[lists[pool + 1]] + m.FACE_TOPIC]
    constrained = len(lists)
    push(lists, 0)
    for thing in each(lists, pool):
        if has_facts(thing, topic, seat):
            push(lists, thing)
            lists[constrained] += 1

    salt = mix(registers[m.SEED], m.SALT_OF_FACTS)
    for attempt in range(m.TRIES_AT_BACKS):
        if mend_keeping_backs(constrained, pool, seat, mix(salt, attempt + 1)):
            break
    for thing in each(lists, constrained):
        # On an old table with some faces settled, there may be no path at all. The thing then stays as it is.
        if not may_have(thing, table[thing], seat):
            mend_face(thing, pool, seat, m.ANY_FACE, salt)
    for _ in range(m.ROUNDS_OF_SWAPS):
        for thing in each(lists, constrained):
            salt = mix(salt, 0)
            try_a_swap(thing, pool, seat, salt)
    truncate(lists, constrained)


def may_have(thing: int, face: int, seat: int) -> int:
    return not is_ruled_out(thing, data[face + m.FACE_TOPIC], seat, data[face + m.POSSIBILITY])


def is_within_reach(thing: int, other: int, reach: int) -> int:
    """The two narrower reaches keep how many of each back were in each shuffle, which the seat may know."""
    if reach == m.SAME_BACK:
        return data[table[thing] + m.BACK] == data[table[other] + m.BACK]
    if reach == m.SAME_SHUFFLE:
        return table[thing + m.MIXED] and table[thing + m.MIXED] == table[other + m.MIXED]
    return 1


def mend_keeping_backs(constrained: int, pool: int, seat: int, salt: int) -> int:
    """Says whether that mended every thing, as it does where all backs are alike. If not, it is worth another try."""
    is_mended = 1
    for thing in each(lists, constrained):
        for reach in range(m.ANY_FACE):
            if not may_have(thing, table[thing], seat):
                salt = mix(salt, 0)
                mend_face(thing, pool, seat, reach, salt)
        if not may_have(thing, table[thing], seat):
            is_mended = 0
            take_another_back(thing, pool, mix(salt, 1))
    return is_mended


def take_another_back(thing: int, pool: int, salt: int) -> None:
    """From a thing that it was shuffled with, whether or not the faces fit."""
    chosen = thing
    lowest = m.HUGE
    for at in range(lists[pool]):
        other = lists[pool + 1 + at]
        differs = is_within_reach(thing, other, m.SAME_SHUFFLE) and not is_within_reach(thing, other, m.SAME_BACK)
        if differs and mix(salt, at) < lowest:
            chosen = other
            lowest = mix(salt, at)
    swap_faces(thing, chosen)


def swap_faces(thing: int, other: int) -> None:
    face = table[other]
    table[other] = table[thing]
    table[thing] = face


def mend_face(misfit: int, pool: int, seat: int, reach: int, salt: int) -> None:
    """`building` has a mark for each thing of the pool, and then a queue: a thing, and the entry that wants it."""
    size = lists[pool]
    marks = len(building)
    for other in each(lists, pool):
        push(building, other == misfit or not is_within_reach(misfit, other, reach))
    first = len(building)
    push(building, misfit, 0)

    entry = first
    while entry < len(building):
        for step in range(size):
            index = (salt % size + step) % size
            other = lists[pool + 1 + index]
            if not building[marks + index] and may_have(building[entry], table[other], seat):
                building[marks + index] = 1
                push(building, other, entry)
                if may_have(other, table[misfit], seat) or not may_have(other, table[other], seat):
                    pass_faces_along(len(building) - 2, first)
                    truncate(building, marks)
                    return
        entry += 2
    truncate(building, marks)


def pass_faces_along(entry: int, first: int) -> None:
    """Each thing on the path gives its face to the one that wants it, and the last takes that of the first."""
    spare = table[building[first]]
    while entry != first:
        thing = building[entry]
        given = table[thing]
        table[thing] = spare
        spare = given
        entry = building[entry + 1]
    table[building[first]] = spare


def try_a_swap(thing: int, pool: int, seat: int, salt: int) -> None:
    """With one whose face it may have. There are as many of those after any swap, so the way back is just as likely."""
    size = lists[pool]
    for attempt in range(size):
        other = lists[pool + 1 + mix(salt, attempt + 1) % size]
        if may_have(thing, table[other], seat):
            looks_alike = is_within_reach(thing, other, m.SAME_BACK) or is_within_reach(thing, other, m.SAME_SHUFFLE)
            if looks_alike and may_have(other, table[thing], seat):
                swap_faces(thing, other)
            return


def allowed_value(thing: int, field: int, seat: int, drawn: int) -> int:
    """One of a secret field's values that the seat cannot rule out, as a number from 0."""
    topic = data[field + m.TOPIC]
    start = len(building)
    for possibility in range(data[field + m.GUESSES]):
        if not is_ruled_out(thing, topic, seat, possibility):
            push(building, possibility)
    value = building[start + drawn % (len(building) - start)]
    truncate(building, start)
    return value
