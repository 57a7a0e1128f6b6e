"""The lists that `var` fields and lasting blocks hold. They lie in the table, so they are saved and copied with it.

A *cell* is the word of a record that has the address of such a list. The list is a count and the items, as on the stack
of lists, with ROOM in front. After the room for the items comes as much again, for the table's LAST_ID at the time when
each was put in. guessing_lists.py tells by those which things have been shuffled since.

A cell keeps its list for good, and writes over it. If the list is too small, the cell takes one of twice the room from
the end of the table. So a cell never takes more than a few times the room of its longest list, and nothing is ever
reused by another cell, which a copy of an earlier table could mistake for its own.

A cell starts with 0, the empty list, or with a starting list that all things of its kind share. Neither has any room,
so the first change makes a copy.
"""

from rulebender.dsl import limits
from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.budget import spend_on_scan
from rulebender.interpreter.runtime.lasting_blocks import announce_block
from rulebender.interpreter.runtime.list_functions import contains, contains_thing
from rulebender.interpreter.runtime.lookups import is_of_kinds
from rulebender.interpreter.runtime.mentions import push_items
from rulebender.interpreter.runtime.primitives import (
    RECORDING,
    data,
    departures,
    each,
    emit_words,
    fail,
    hooks,
    lists,
    push,
    table,
    truncate,
    words,
)


def room_of(items: int) -> int:
    if items:
        return table[items + m.ROOM]
    return 0


def move_list(cell: int, room: int) -> None:
    """Gives a cell a copy of its list, with this much room. The list that it had is left as it is."""
    old = table[cell]
    old_room = room_of(old)
    new = len(table) - m.ROOM
    push(table, room, table[old])
    for _ in range(room):
        push(table, 0, 0)
    for at in range(1, table[old] + 1):
        table[new + at] = table[old + at]
        table[new + room + at] = table[old + old_room + at]
    table[cell] = new


def make_room(cell: int, count: int) -> None:
    """Afterwards the cell's list can be written to, up to so many items."""
    if count <= room_of(table[cell]):
        return
    room = m.LEAST_ROOM
    while room < count:
        room *= 2
    if count > limits.LIST_WORDS or len(table) + 2 * room > m.TABLE_LIMIT:
        fail(m.LISTS_TOO_LONG)
    move_list(cell, room)


def empty_list(cell: int) -> None:
    if room_of(table[cell]):
        table[table[cell]] = 0
    else:
        table[cell] = 0


def set_list(cell: int, items: int, are_things: int) -> None:
    """`items` is a list on the stack, as it is for the next two functions."""
    empty_list(cell)
    append_to_list(cell, items, are_things)


def append_to_list(cell: int, items: int, are_things: int) -> None:
    """A local may still name a thing that has been destroyed, but the table must not, so that is left out."""
    spend_on_scan(lists[items])
    for item in each(lists, items):
        if not are_things or item <= 0 or table[item + m.ID]:
            make_room(cell, table[table[cell]] + 1)
            own = table[cell]
            table[own] += 1
            table[own + table[own]] = item
            table[own + table[own + m.ROOM] + table[own]] = table[m.LAST_ID]


def remove_from_list(cell: int, items: int, are_things: int) -> None:
    """Every copy goes, and a design takes with it each thing that was made from it."""
    make_room(cell, table[table[cell]])
    own = table[cell]
    spend_on_scan(table[own])
    kept = 0
    for at in range(1, table[own] + 1):
        is_unwanted = contains_thing(items, table[own + at]) if are_things else contains(items, table[own + at])
        if not is_unwanted:
            kept += 1
            shift_item(own, at, kept)
    table[own] = kept


def shift_item(own: int, old_place: int, new_place: int) -> None:
    ids = own + table[own + m.ROOM]
    table[own + new_place] = table[own + old_place]
    table[ids + new_place] = table[ids + old_place]


def announce_list(event: int, thing: int, field: int, skipped: int, is_reset: int) -> None:
    """Emits the items of a field's list, but for so many at its start."""
    start = len(words)
    push_items(table[thing + data[field + m.SLOT]], skipped, data[field + m.HOLDS] == m.THING)
    emit_words(start, event, table[thing + m.ID], data[field + m.FIELD_NUMBER], 0, is_reset)
    truncate(words, start)


# ---------------------------------------------------------------- leaving play


def reset_list(thing: int, field: int, starting: int) -> None:
    """While a trigger may look back at the thing's last record, the list that the record has must stay as it is."""
    cell = thing + data[field + m.SLOT]
    own = table[cell]
    if own == starting:
        return
    if len(departures) or not room_of(own) or table[starting] > room_of(own):
        table[cell] = starting
    else:
        for at in range(table[starting] + 1):
            table[own + at] = table[starting + at]
    if RECORDING:
        announce_list(m.CHANGED, thing, field, 0, 1)


def drop_from_lists(thing: int) -> None:
    """Takes the thing out of the lists of all fields, and of all the lasting blocks in force."""
    for field in each(data, data[table[thing] + m.POINTERS]):
        if data[field + m.IS_LIST]:
            drop_from_field(thing, field)
    for entry in range(0, len(hooks), m.ENTRY_SIZE):
        if hooks[entry + m.ENTRY_POINT] == m.BLOCKS_POINT:
            drop_from_block(thing, hooks[entry + m.ENTRY_THIS])


def drop_from_field(thing: int, field: int) -> None:
    other = table[data[field + m.FIELD_FAMILY] + m.OLDEST]
    looked_at = 0
    while other:
        looked_at += 1
        has_field = table[other + m.ID] and is_of_kinds(data[table[other] + m.KIND], field)
        dropped = has_field and drop_from_list(thing, table[other + data[field + m.SLOT]])
        if RECORDING and dropped:
            announce_list(m.CHANGED, other, field, 0, 1)
        other = table[other + m.SIBLING]
    spend_on_scan(looked_at >> 2)


def drop_from_block(thing: int, record: int) -> None:
    dropped = 0
    cell = record + m.CAPTURES
    for sort_of_value in each(data, data[table[record + m.BLOCK] + m.KEEPS]):
        if sort_of_value == m.THING_LIST:
            dropped |= drop_from_list(thing, table[cell])
        cell += 1
    if RECORDING and dropped:
        announce_block(m.LASTING_CHANGED, record)


def drop_from_list(thing: int, items: int) -> int:
    """Says whether the thing was there. A list that has no room has no things, only designs."""
    if not room_of(items):
        return 0
    count = table[items]
    spend_on_scan(count >> 2)
    kept = 0
    for at in range(1, count + 1):
        if table[items + at] != thing:
            kept += 1
            shift_item(items, at, kept)
    table[items] = kept
    return kept != count
