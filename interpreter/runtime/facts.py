"""What the seats have been told about things that they cannot see.

A *topic* is something that facts can be about: a thing's face, or one value of a secret field. Its *possibilities* are
the faces of the family, or the values of the field, numbered from 0. For each of its topics, a thing's record has
sets of the possibilities that have been ruled out, as bits in a few words each. There is a set for each *hearer*:
first the COMMON one, of what everybody has been told together, and then one for each seat, of what it knows besides.

The true possibility is never ruled out, so the true table always obeys every fact. A guess relies on that.
"""

from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.primitives import (
    RECORDING,
    building,
    data,
    each,
    emit_words,
    push,
    registers,
    table,
    truncate,
    uses,
    words,
)

# ---------------------------------------------------------------- reading


def set_of(thing: int, topic: int, hearer: int) -> int:
    """Its address."""
    return thing + data[topic + m.SETS] + (hearer - m.COMMON) * data[topic + m.SET_SIZE]


def ruled_out_word(thing: int, topic: int, hearer: int, word: int) -> int:
    """A word of all that a hearer can rule out, the common facts included."""
    common = table[thing + data[topic + m.SETS] + word]
    return common | table[set_of(thing, topic, hearer) + word]


def is_ruled_out(thing: int, topic: int, seat: int, possibility: int) -> int:
    word = ruled_out_word(thing, topic, seat, possibility // m.SET_BITS)
    return word >> possibility % m.SET_BITS & 1


def has_facts(thing: int, topic: int, seat: int) -> int:
    for word in range(data[topic + m.SET_SIZE]):
        if ruled_out_word(thing, topic, seat, word):
            return 1
    return 0


# ---------------------------------------------------------------- telling


def can_be_told(thing: int, topic: int) -> int:
    """Not if the game keeps no facts, nor of a thing that is gone, nor of a face that all know."""
    if registers[m.FACTLESS] or thing <= 0 or not table[thing + m.ID] or table[thing + m.SIBLING] == m.IS_STAND_IN:
        return 0
    if uses.secret_teams:  # whether all know a face is then a secret too
        return 1
    return data[topic + m.TOPIC_FIELD] or table[thing + m.KNOWN] != data[m.EVERYONE]


def begin_set(topic: int) -> int:
    """Puts an empty set on `building`, and gives its address."""
    start = len(building)
    for _ in range(data[topic + m.SET_SIZE]):
        push(building, 0)
    return start


def rule_out(start: int, possibility: int) -> None:
    building[start + possibility // m.SET_BITS] |= 1 << possibility % m.SET_BITS


def tell_fact(thing: int, topic: int, seats: int, start: int) -> None:
    """Tells some seats that the possibilities in the set on `building` are ruled out, and takes that set off."""
    if seats == data[m.EVERYONE]:
        add_fact(thing, topic, m.COMMON, start)
    else:
        for seat in range(data[m.SEATS]):
            if seats >> seat & 1:
                add_fact(thing, topic, seat, start)
    truncate(building, start)


def add_fact(thing: int, topic: int, hearer: int, start: int) -> None:
    own = set_of(thing, topic, hearer)
    for word in range(data[topic + m.SET_SIZE]):
        table[own + word] |= building[start + word]
    if RECORDING:
        announce_set(m.FACT_TOLD, thing, topic, hearer, start)


def tell_pick(thing: int, seats: int) -> None:
    """To hear a fact about a thing that was picked unseen is to learn which it is."""
    if table[thing + m.ZONE] and table[thing + m.PICKED]:
        table[thing + m.PICKED] |= seats


def announce_set(event: int, thing: int, topic: int, hearer: int, start: int) -> None:
    first = len(words)
    for word in range(data[topic + m.SET_SIZE]):
        push(words, building[start + word])
    emit_words(first, event, table[thing + m.ID], topic, hearer)
    truncate(words, first)


# ---------------------------------------------------------------- forgetting


def revise_set(thing: int, topic: int, hearer: int, start: int) -> None:
    """Makes a hearer's set the one on `building`."""
    own = set_of(thing, topic, hearer)
    differs = 0
    for word in range(data[topic + m.SET_SIZE]):
        differs |= table[own + word] != building[start + word]
        table[own + word] = building[start + word]
    if RECORDING and differs:
        announce_set(m.FACT_REVISED, thing, topic, hearer, start)


def lapse(thing: int, topic: int) -> None:
    """A field has been set, so what was known of its old value no longer holds."""
    if topic and table[thing + m.ID]:
        nothing = begin_set(topic)
        for hearer in range(m.COMMON, data[m.SEATS]):
            revise_set(thing, topic, hearer, nothing)
        truncate(building, nothing)


def forget_others_facts(thing: int, seat: int) -> None:
    """For a guess. What the other seats have been told in private is a secret like any other."""
    for topic in each(data, data[table[thing] + m.TOPICS]):
        for hearer in range(data[m.SEATS]):
            for word in range(data[topic + m.SET_SIZE] if hearer != seat else 0):
                table[set_of(thing, topic, hearer) + word] = 0
