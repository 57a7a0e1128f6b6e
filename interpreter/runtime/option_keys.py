"""What a seat can tell of an option, as a hash. The search takes options with one key to be the same move.

The option's record must have been copied to `saved`, since `options` is overwritten as soon as the game goes on.
"""

from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.primitives import data, each, mix, registers, saved, table, uses


def option_key(record: int, seat: int) -> int:
    """For an option of the present decision, as the seat that is asked sees it."""
    return key_for_seat(record, registers[m.WIDTH], seat, 1)


def key_for_seat(record: int, width: int, seat: int, is_asked: int) -> int:
    """Only the seat that is asked can tell unknown things apart, as it can point at them."""
    things = saved[record + m.BRANCH] & m.THINGS_MASK
    key = mix(saved[record + m.BRANCH], 0)
    for at in range(record + m.ARGUMENTS, record + width):
        argument = saved[at]
        if things & 1 and argument > 0 and table[argument + m.ZONE]:
            if table[argument + m.KNOWN] >> seat & 1:
                argument = likeness(argument)
            elif is_asked:
                argument = table[argument + m.ID]
            else:
                argument = 0
        key = mix(key, argument)
        things >>= 1
    return key


def likeness(thing: int) -> int:
    """The same for two copies of a card when it makes no difference which is taken."""
    within = table[thing + m.ZONE]
    face = table[thing]
    key = mix(face << m.ADDRESS_BITS | within, table[thing + m.OWNER])
    if uses.unseen and table[thing + m.UNSEEN]:  # who else knows it may differ
        key = mix(key, table[thing + m.ID])
    for field in each(data, data[face + m.VARS]):
        if uses.stored_lists and data[field + m.IS_LIST] and data[field + m.SEEN_BY] == m.ALL:
            key = mix(key, m.HUGE)  # which marks where the list starts
            for item in each(table, table[thing + data[field + m.SLOT]]):
                key = mix(key, item)
        elif data[field + m.SEEN_BY] == m.ALL:
            key = mix(key, table[thing + data[field + m.SLOT]])
        else:
            key = mix(key, table[thing + m.ID])  # a secret may differ
    if position_matters(within):
        while thing:
            key += 1
            thing = table[thing + m.PREVIOUS]
    return key


def position_matters(within: int) -> int:
    """It does in play, in an `ordered` zone, and in one that nobody sees into, such as a deck."""
    return table[within + m.IN_PLAY] or data[table[within + m.FIELD] + m.ORDERED] or not table[within + m.VIEWERS]
