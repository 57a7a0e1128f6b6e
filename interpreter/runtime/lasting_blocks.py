"""The start and the end of lasting blocks. lowering/constructs/lasting_blocks.py makes their records."""

from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.departures import kept_in_place_of
from rulebender.interpreter.runtime.live_hooks import candidates, hook_up, unhook
from rulebender.interpreter.runtime.lookups import face_of
from rulebender.interpreter.runtime.mentions import holder_id, push_items, reference, zone_number
from rulebender.interpreter.runtime.notes import untagged
from rulebender.interpreter.runtime.primitives import (
    RECORDING,
    data,
    dispatch,
    each,
    emit_words,
    fail,
    hooks,
    lists,
    push,
    registers,
    table,
    triggers,
    truncate,
    uses,
    words,
)


def begin_block(record: int) -> None:
    """The caller has just pushed the block's record on the table."""
    if len(table) > m.TABLE_LIMIT:
        fail(m.TOO_MANY_THINGS)
    source = table[record + m.SOURCE]
    known = table[source + m.KNOWN] if source > 0 else data[m.EVERYONE]
    face_number = data[face_of(source) + m.NUMBER]
    table[record + m.ALIVE] = m.IN_FORCE | known << m.KNOWN_SHIFT | face_number << m.SOURCE_FACE_SHIFT
    push(hooks, m.BLOCKS_POINT, 0, record)
    table[m.LIVE + m.BLOCKS_POINT] += 1
    hook_up(data[table[record + m.BLOCK] + m.BLOCK_HOOKS], record)
    if RECORDING:
        announce_block(m.LASTING_BEGAN, record)


def end_block(record: int) -> None:
    if table[record + m.ALIVE]:
        stop_block(record)
        afterwards(record)


def stop_block(record: int) -> None:
    """The first half of ending it. A `once` block's hook runs between the two, and so cannot set itself off again."""
    if RECORDING:
        announce_block(m.LASTING_ENDED, record)
    table[record + m.ALIVE] = 0
    unhook(record)


def afterwards(record: int) -> None:
    block = table[record + m.BLOCK]
    if block > 0:
        dispatch("afterwards", data[block + m.AFTERWARDS], record)


def end_blocks_mentioning(thing: int) -> None:
    """Each forgets the thing first."""
    if not table[m.LIVE + m.BLOCKS_POINT]:
        return
    start = len(lists)
    candidates(m.BLOCKS_POINT, 0, 0)
    ended = len(lists)
    for pair in range(start, ended, m.PAIR_SIZE):
        record = lists[pair + m.PAIR_THIS]
        mentioned = 0
        for slot in each(data, data[table[record + m.BLOCK] + m.MENTIONS]):
            if table[record + slot] == thing:
                kept = kept_in_place_of(thing, record)
                table[record + slot] = kept
                mentioned = 1
        if mentioned and table[record + m.ALIVE]:
            stop_block(record)
            put_off_afterwards(record, registers[m.HELD])
    run_afterwards(ended)
    truncate(lists, start)


def put_off_afterwards(record: int, is_held: int) -> None:
    """Blocks that end together all stop before any `afterwards` runs. Those wait on `lists`, or among the triggers."""
    if not data[table[record + m.BLOCK] + m.AFTERWARDS]:
        return
    if not data[m.LOOKS_BACK]:
        afterwards(record)
    elif is_held:
        push(triggers, m.TRIGGER_ARGUMENTS, 1, 0, record, 0, 0, m.NO_DEPARTURE)
    else:
        push(lists, record)


def run_afterwards(start: int) -> None:
    """Of the blocks that lie in `lists` from `start` on."""
    for at in range(start, len(lists)):
        afterwards(lists[at])


def run_held_afterwards(start: int) -> None:
    """Of the blocks that wait among the triggers from `start` on, now that their `at once` is over."""
    end = len(triggers)
    record = start
    while record < end:
        if not triggers[record + m.TRIGGER_HOOK]:
            afterwards(triggers[record + m.THIS])
        record += triggers[record + m.TRIGGER_SIZE]


def announce_block(event: int, record: int) -> None:
    """Emits the block's place among those in force, and all that its record holds: two words for each local.

    For a list, the first of those is its count, and the items follow them.
    """
    if not is_told(record):
        return
    start = len(words)
    block = table[record + m.BLOCK]
    slot = m.CAPTURES
    for sort_of_value in each(data, data[block + m.KEEPS]):
        kept = table[record + slot]
        slot += 1
        if sort_of_value == m.WHOLE_ZONE:
            push(words, holder_id(kept), zone_number(kept))
        elif sort_of_value == m.THING:
            push(words, reference(kept), 0)
        elif uses.stored_lists and sort_of_value >= m.PLAIN_LIST:
            push(words, table[kept], 0)
            push_items(kept, 0, sort_of_value == m.THING_LIST)
        else:
            push(words, untagged(kept), 0)
    source = table[record + m.SOURCE]
    emit_words(start, event, told_before(record), block, table[record + m.ALIVE], reference(source))
    truncate(words, start)


def is_told(record: int) -> int:
    return table[record + m.ALIVE] and not table[record + m.ALIVE] & m.UNTOLD


def told_before(record: int) -> int:
    """How many older blocks are in force."""
    older = 0
    for entry in range(0, len(hooks), m.ENTRY_SIZE):
        other = hooks[entry + m.ENTRY_THIS]
        if hooks[entry + m.ENTRY_POINT] == m.BLOCKS_POINT and other < record and is_told(other):
            older += 1
    return older
