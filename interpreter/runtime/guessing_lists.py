"""The part of a guess that is about the lists in fields and in lasting blocks.

A list that is altered here is first moved, and the true one is left where it was. So whoever puts a true record's words
back into a guessed world, as the search for leaks does, gets the true lists with them.
"""

from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.primitives import data, each, hooks, lists, mix, push, registers, table, truncate
from rulebender.interpreter.runtime.stored_lists import move_list, room_of


def guess_items(thing: int, field: int) -> None:
    """Draws a secret list's items afresh. Everybody sees how many there are, and which of them are `none`."""
    cell = thing + data[field + m.SLOT]
    count = table[table[cell]]
    if not count:
        return
    move_list(cell, count)
    items = table[cell]
    salt = mix(mix(registers[m.SEED], table[thing + m.ID]), data[field + m.SLOT])
    for at in range(1, count + 1):
        if table[items + at] or data[field + m.HOLDS] != m.MEMBER:
            table[items + at] = data[field + m.LOWEST] + mix(salt, at) % data[field + m.GUESSES]


def lose_track_of_listed(seat: int) -> None:
    """A guess leaves things where they lie, so a list would still say where its cards went in a shuffle.

    Each such card that the seat does not know gives way, in every list, to one that it might be for all the seat knows.
    `lists` has a pair for each so far: the true thing, and the one that takes its place.
    """
    pairs = len(lists)
    for family in each(data, data[m.FAMILIES]):
        thing = table[family + m.OLDEST]
        while thing:
            for field in each(data, data[table[thing] + m.VARS]):
                if table[thing + m.ID] and data[field + m.IS_LIST] and data[field + m.HOLDS] == m.THING:
                    lose_track(thing + data[field + m.SLOT], seat, pairs)
            thing = table[thing + m.SIBLING]
    for entry in range(0, len(hooks), m.ENTRY_SIZE):
        if hooks[entry + m.ENTRY_POINT] == m.BLOCKS_POINT:
            lose_track_in_block(hooks[entry + m.ENTRY_THIS], seat, pairs)
    truncate(lists, pairs)


def lose_track_in_block(record: int, seat: int, pairs: int) -> None:
    cell = record + m.CAPTURES
    for sort_of_value in each(data, data[table[record + m.BLOCK] + m.KEEPS]):
        if sort_of_value == m.THING_LIST:
            lose_track(cell, seat, pairs)
        cell += 1


def lose_track(cell: int, seat: int, pairs: int) -> None:
    true = table[cell]
    for at in range(1, table[true] + 1):
        item = table[true + at]
        id_then = table[true + room_of(true) + at]
        if item > 0 and is_lost(item, seat, id_then):
            if table[cell] == true:
                move_list(cell, table[true])
            other = look_alike(item, seat, id_then, pairs)
            table[table[cell] + at] = other


def is_lost(thing: int, seat: int, id_then: int) -> int:
    """Whether the seat does not know the thing, and it has taken a new id since this was the last one given out."""
    return table[thing + m.ID] > id_then and not table[thing + m.KNOWN] >> seat & 1


def look_alike(lost: int, seat: int, id_then: int, pairs: int) -> int:
    """One of the things of the same owner that were shuffled with it. Which of them it truly is plays no part."""
    for pair in range(pairs, len(lists), 2):
        if lists[pair] == lost:
            return lists[pair + 1]
    salt = mix(registers[m.SEED], len(lists) - pairs)
    chosen = lost
    lowest = m.HUGE
    thing = table[data[table[lost] + m.FAMILY] + m.OLDEST]
    while thing:
        is_alike = table[thing + m.MIXED] == table[lost + m.MIXED] and table[thing + m.OWNER] == table[lost + m.OWNER]
        hashed = mix(salt, table[thing + m.ID])
        if is_alike and hashed < lowest and is_lost(thing, seat, id_then) and not is_spoken_for(thing, pairs):
            chosen = thing
            lowest = hashed
        thing = table[thing + m.SIBLING]
    push(lists, lost, chosen)
    return chosen


def is_spoken_for(thing: int, pairs: int) -> int:
    at = pairs + 1
    while at < len(lists) and lists[at] != thing:
        at += 2
    return at < len(lists)
