"""What becomes of facts when a zone's things take new ids: in a shuffle, or as one that was picked unseen leaves.

Facts lie in a thing's record, so they would show where it had gone. Of the things that a hearer loses track of, it
therefore keeps only what holds of them all. facts.py says what topics, sets and hearers are.
"""

from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.facts import revise_set, ruled_out_word
from rulebender.interpreter.runtime.primitives import building, data, each, lists, push, sort, table, truncate


def blur_facts(within: int, followers: int, keeping: int) -> None:
    """Before the ids change. The `followers` keep track of every thing, and those `keeping` of the ones they know."""
    if followers == data[m.EVERYONE]:
        return
    for topic in each(data, data[m.ALL_TOPICS]):
        if not share_all_facts(within, topic):
            blur_topic(within, topic, followers, keeping)


def share_all_facts(within: int, topic: int) -> int:
    """Whether the things have the same common facts, and no others. That is usual, and then nothing is lost."""
    size = data[topic + m.SET_SIZE]
    first = 0
    thing = table[within + m.FIRST]
    while thing:
        if data[table[thing] + m.FAMILY] == data[topic + m.TOPIC_FAMILY]:
            sets = thing + data[topic + m.SETS]
            first = first or sets
            for word in range(size * (data[m.SEATS] + 1)):
                if table[sets + word] != (table[first + word] if word < size else 0):
                    return 0
        thing = table[thing + m.NEXT]
    return 1


def blur_topic(within: int, topic: int, followers: int, keeping: int) -> None:
    things = list_by_id(within, data[topic + m.TOPIC_FAMILY])
    common = shared_set(things, topic, m.COMMON, followers, keeping)
    for seat in range(data[m.SEATS]):
        own = shared_set(things, topic, seat, followers, keeping)
        for thing in each(lists, things):
            kept_by_all = common if loses_track(thing, m.COMMON, followers, keeping) else m.AS_IT_IS
            kept_by_seat = own if loses_track(thing, seat, followers, keeping) else m.AS_IT_IS
            revise_own_set(thing, topic, seat, kept_by_seat, kept_by_all)
        truncate(building, own)
    for thing in each(lists, things):
        if loses_track(thing, m.COMMON, followers, keeping):
            revise_set(thing, topic, m.COMMON, common)
    truncate(building, common)
    truncate(lists, things)


def list_by_id(within: int, family: int) -> int:
    """A zone's things of one family. In any other order, their events could give a shuffle away."""
    things = len(lists)
    push(lists, 0)
    thing = table[within + m.FIRST]
    while thing:
        if data[table[thing] + m.FAMILY] == family:
            push(lists, table[thing + m.ID] << m.ADDRESS_BITS | thing)
            lists[things] += 1
        thing = table[thing + m.NEXT]
    sort(lists, things + 1)
    for at in range(things + 1, len(lists)):
        lists[at] &= m.ADDRESS_MASK
    return things


def seats_of(hearer: int) -> int:
    if hearer == m.COMMON:
        return data[m.EVERYONE]
    return 1 << hearer


def loses_track(thing: int, hearer: int, followers: int, keeping: int) -> int:
    seats = seats_of(hearer)
    return (followers | table[thing + m.KNOWN] & keeping) & seats != seats


def shared_set(things: int, topic: int, hearer: int, followers: int, keeping: int) -> int:
    """Puts on `building` what a hearer can rule out for all the things that it loses track of, and gives its address.

    A known face rules out every other. That can keep a fact alive, but it starts none.
    """
    start = len(building)
    seats = seats_of(hearer)
    for word in range(data[topic + m.SET_SIZE]):
        of_all = m.FULL_WORD
        of_some = 0
        for thing in each(lists, things):
            if loses_track(thing, hearer, followers, keeping):
                ruled_out = ruled_out_word(thing, topic, hearer, word)
                of_some |= ruled_out
                if not data[topic + m.TOPIC_FIELD] and table[thing + m.KNOWN] & seats == seats:
                    ruled_out = all_but(data[table[thing] + m.POSSIBILITY], word)
                of_all &= ruled_out
        push(building, of_all & of_some)
    return start


def all_but(possibility: int, word: int) -> int:
    """A word of the set that has every other possibility."""
    if possibility // m.SET_BITS != word:
        return m.FULL_WORD
    return m.FULL_WORD ^ 1 << possibility % m.SET_BITS


def revise_own_set(thing: int, topic: int, seat: int, kept_by_seat: int, kept_by_all: int) -> None:
    """It becomes what the seat keeps, less what all keep. Each of those is a set on `building`, or AS_IT_IS."""
    start = len(building)
    for word in range(data[topic + m.SET_SIZE]):
        by_seat = kept_word(thing, topic, seat, kept_by_seat, word)
        by_all = kept_word(thing, topic, m.COMMON, kept_by_all, word)
        push(building, by_seat & (m.FULL_WORD ^ by_all))
    revise_set(thing, topic, seat, start)
    truncate(building, start)


def kept_word(thing: int, topic: int, hearer: int, kept: int, word: int) -> int:
    if kept == m.AS_IT_IS:
        return ruled_out_word(thing, topic, hearer, word)
    return building[kept + word]
