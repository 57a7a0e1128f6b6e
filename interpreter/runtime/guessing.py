"""Turns a game into one that a seat cannot tell from it, using nothing that the seat does not know."""

from rulebender.interpreter.runtime import memory as m
from rulebender.interpreter.runtime.choices import sow
from rulebender.interpreter.runtime.library import in_play
from rulebender.interpreter.runtime.live import hook_up, unhook
from rulebender.interpreter.runtime.machine import (
    building,
    data,
    lists,
    mix,
    push,
    registers,
    sort,
    table,
    truncate,
)


def guess(seat: int, seed: int) -> None:
    """The caller then answers AGAIN, so that the options are those of the guessed world."""
    sow(seed)
    start = len(lists)
    families = data[m.FAMILIES]
    for at in range(families + 1, families + 1 + data[families]):
        thing = table[data[at]]
        while thing:
            if table[thing + m.ID] and not table[thing + m.KNOWN] >> seat & 1:
                push(lists, lookalikes(thing), thing)
            elif table[thing + m.ID]:
                guess_fields(thing, seat, 0)
            thing = table[thing + m.SIBLING]
    for at in range(start, len(lists), 2):
        if lists[at + 1]:
            deal_again(at, seat)
    truncate(lists, start)


def lookalikes(thing: int) -> int:
    """A hash of all that shows from the back, and of the kind that its zone holds."""
    face = table[thing]
    holds = data[table[table[thing + m.ZONE] + m.FIELD] + m.FIRST_KIND]
    return mix(data[face + m.BACK] << 24 ^ data[face + m.FAMILY], table[thing + m.OWNER] << 20 ^ holds)


def deal_again(first: int, seat: int) -> None:
    """Deals the faces of one set of lookalikes afresh. Sorting first forgets which was where."""
    group = lists[first]
    things = len(building)
    for at in range(first, len(lists), 2):
        if lists[at] == group:
            push(building, table[lists[at + 1] + m.ID] << 25 | lists[at + 1])
            lists[at + 1] = 0
    sort(building, things)
    faces = len(building)
    for at in range(things, faces):
        push(building, table[building[at] & (1 << 25) - 1])
    sort(building, faces)
    for index in range(faces - things):
        thing = building[things + index] & (1 << 25) - 1
        key = mix(registers[m.SEED], table[thing + m.ID])
        other = faces + index + key % (faces - things - index)
        face = building[other]
        building[other] = building[faces + index]
        table[thing] = face
        table[thing + m.KEY] = mix(key, 0)
        guess_fields(thing, seat, 1)
        if in_play(thing):
            unhook(thing)
            hook_up(data[face + m.OWN_HOOKS], thing)
    truncate(building, things)


def guess_fields(thing: int, seat: int, unknown: int) -> None:
    """Secret fields are drawn afresh. Those of an unknown thing start afresh, unless its whole family has them."""
    face = table[thing]
    fields = data[face + m.VARS]
    own = table[thing + m.OWNER] and table[table[thing + m.OWNER] + m.SEAT] == seat
    for at in range(fields + 1, fields + 1 + data[fields]):
        field = data[at]
        slot = data[field + m.SLOT]
        if unknown and not data[field + m.SHARED]:
            table[thing + slot] = data[data[face + m.TEMPLATE] + slot]
        secret = data[field + m.SEEN_BY] == m.NOBODY or (data[field + m.SEEN_BY] == m.ITS_OWNER and not own)
        if secret and (table[thing + slot] or data[field + m.HOLDS] != m.MEMBER):
            drawn = mix(mix(registers[m.SEED], table[thing + m.ID]), slot)
            table[thing + slot] = data[field + m.LOWEST] + drawn % data[field + m.GUESSES]
