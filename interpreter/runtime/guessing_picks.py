"""The part of a guess that forgets which card was picked in secret, while that card still lies where it was.

A local that holds such a card has a tag, and reworking.py picks again. But an option of a menu has none, nor has the
argument of an effect with hooks, and the words that name the card cannot all be found. So its record changes places,
face and all, with one of its zone that is drawn by lot. The table looks the same, and those words name another card.
"""

from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.dealing import hook_up_afresh
from rulebender.interpreter.runtime.primitives import building, data, each, mix, push, registers, sort, table, truncate
from rulebender.interpreter.runtime.zones import link, unlink


def guess_picks(seat: int) -> None:
    """They are taken in the order in which they were picked, which everybody saw."""
    start = len(building)
    for family in each(data, data[m.FAMILIES]):
        thing = table[family + m.OLDEST]
        while thing:
            picked = table[thing + m.PICKED]
            if table[thing + m.ZONE] and picked & m.UNTAGGED and not picked >> seat & 1:
                push(building, picked >> m.PICKED_AT_SHIFT << m.ADDRESS_BITS | thing)
            elif table[thing + m.ZONE]:
                table[thing + m.PICKED] = 0
            thing = table[thing + m.SIBLING]
    sort(building, start)
    for at in range(start, len(building)):
        thing = building[at] & m.ADDRESS_MASK
        other = drawn_in_place_of(thing, start, at)
        if other != thing and can_change_places(thing) and can_change_places(other):
            change_places(thing, other)
    truncate(building, start)


def drawn_in_place_of(thing: int, first_pick: int, this_pick: int) -> int:
    salt = mix(registers[m.SEED], building[this_pick] >> m.ADDRESS_BITS)
    chosen = thing
    lowest = m.HUGE
    other = table[table[thing + m.ZONE] + m.FIRST]
    while other:
        is_free = data[table[other] + m.FAMILY] == data[table[thing] + m.FAMILY]
        for at in range(first_pick, this_pick):
            is_free &= building[at] & m.ADDRESS_MASK != other
        if is_free and mix(salt, table[other + m.ID]) < lowest:
            chosen = other
            lowest = mix(salt, table[other + m.ID])
        other = table[other + m.NEXT]
    return chosen


def can_change_places(thing: int) -> int:
    """Not if it holds anything, or a field points at it: those would have to change too."""
    face = table[thing]
    for field in each(data, data[face + m.ZONES]):
        if table[thing + data[field + m.SLOT] + m.SIZE]:
            return 0
    for field in each(data, data[face + m.POINTERS]):
        other = table[data[field + m.FIELD_FAMILY] + m.OLDEST]
        while other:
            if table[other + data[field + m.SLOT]] == thing:
                return 0
            other = table[other + m.SIBLING]
    return 1


def change_places(one: int, other: int) -> None:
    within = table[one + m.ZONE]
    after_one = table[one + m.NEXT]
    after_other = table[other + m.NEXT]
    if after_other != one:
        unlink(one, within)
        link(one, within, after_other)
    if after_one != other:
        unlink(other, within)
        link(other, within, after_one)

    for slot in range(data[table[one] + m.RECORD_SIZE]):
        if slot != m.NEXT and slot != m.PREVIOUS and slot != m.PICKED and slot != m.SIBLING:
            word = table[one + slot]
            table[one + slot] = table[other + slot]
            table[other + slot] = word
    for field in each(data, data[table[one] + m.ZONES]):
        table[one + data[field + m.SLOT] + m.HOLDER] = one
        table[other + data[field + m.SLOT] + m.HOLDER] = other
    hook_up_afresh(one)
    hook_up_afresh(other)
