"""Shuffling a zone.

A shuffle sorts the things by a hash of each one's key. So adding a card to a deck, or swapping one, leaves the order of
the rest alone, and two variants on one seed are dealt nearly the same hands.
"""

from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.budget import spend_on_pass
from rulebender.interpreter.runtime.chance import draw
from rulebender.interpreter.runtime.choices import ask
from rulebender.interpreter.runtime.knowledge import rename
from rulebender.interpreter.runtime.mentions import start_labels, tell
from rulebender.interpreter.runtime.notes import follow_pointers, is_noting
from rulebender.interpreter.runtime.primitives import (
    RECORDING,
    building,
    data,
    labels,
    mix,
    options,
    push,
    registers,
    sort,
    table,
    truncate,
    uses,
    words,
)
from rulebender.interpreter.runtime.zones import link


def shuffle(within: int) -> None:
    if not table[within + m.SIZE]:
        return
    spend_on_pass(table[within + m.SIZE])
    if uses.shuffled_pointers and is_noting():
        follow_pointers(within)
    key = data[table[within + m.FIELD] + m.FIELD_KEY] ^ (table[table[within + m.HOLDER] + m.KEY] >> 1)
    salt = draw(key)

    # Only plain numbers can be sorted, so each thing's address takes the place of its hash's lowest bits.
    start = len(building)
    thing = table[within + m.FIRST]
    while thing:
        rank = mix(table[thing + m.KEY], salt) >> m.ADDRESS_BITS
        push(building, rank << m.ADDRESS_BITS | thing)
        thing = table[thing + m.NEXT]
    if registers[m.MANUAL_CHANCE]:
        pick_order(start, key)
    else:
        sort(building, start)

    table[within + m.FIRST] = 0
    table[within + m.LAST] = 0
    table[within + m.SIZE] = 0
    for at in range(start, len(building)):
        thing = building[at] & m.ADDRESS_MASK
        link(thing, within, 0)
        table[thing + m.PICKED] = 0
    truncate(building, start)
    rename(within, 0, 0)


def pick_order(start: int, key: int) -> None:
    """Has chance pick, one at a time, the order of the things on `building`."""
    width = m.ARGUMENTS + 1
    while start < len(building):
        offer_things(start)
        record = ask(m.CHANCE, key, width, 0)
        if record >= 0:
            # The others keep their order, so that the next options come as these did.
            at = start + record // width
            while at > start:
                building[at] = building[at - 1]
                at -= 1
            building[start] = options[record + m.ARGUMENTS]
            start += 1


def offer_things(start: int) -> None:
    truncate(options, 0)
    if RECORDING:
        start_labels()
        push(words, m.SHUFFLE_PROMPT)
    for at in range(start, len(building)):
        thing = building[at] & m.ADDRESS_MASK
        push(options, table[thing + m.KEY], m.SHUFFLE_BRANCH << m.BRANCH_SHIFT | 1, thing)
        if RECORDING:
            push(labels, len(words))
            push(words, m.THING_TEXT)
            tell(thing)
