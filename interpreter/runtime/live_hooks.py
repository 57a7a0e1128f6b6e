"""Which hooks are live. `hooks` has three words for each: its point, its record in `data`, and its `this`.

A hook's `this` is its card, or the record of its lasting block. Each block also has an entry of its own, at point 0.
"""

from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.library import face_of, in_play, spend
from rulebender.interpreter.runtime.mentions import holder_id, reference, zone_number
from rulebender.interpreter.runtime.primitives import (
    RECORDING,
    data,
    dispatch,
    emit_words,
    fail,
    hooks,
    lists,
    push,
    table,
    truncate,
    words,
)


def hook_up(own: int, this: int) -> None:
    for at in range(own + 1, own + 1 + data[own]):
        point = data[data[at] + m.POINT]
        push(hooks, point, data[at], this)
        table[m.LIVE + point] += 1


def unhook(this: int) -> None:
    spend(len(hooks) >> 3)
    kept = 0
    for at in range(0, len(hooks), 3):
        if hooks[at + 2] == this:
            table[m.LIVE + hooks[at]] -= 1
        else:
            hooks[kept] = hooks[at]
            hooks[kept + 1] = hooks[at + 1]
            hooks[kept + 2] = hooks[at + 2]
            kept += 3
    truncate(hooks, kept)


def candidates(point: int, arguments: int, about: int) -> None:
    """Pushes each hook at a point, and its `this`, on `lists`.

    `about` is a mask of the arguments that some hook calls `self`: those bring their hooks even when out of play.
    """
    if table[m.LIVE + point]:
        spend(len(hooks) >> 3)
        at = 0
        while at < len(hooks):
            if hooks[at] == point:
                push(lists, hooks[at + 1], hooks[at + 2])
            at += 3
    index = 0
    while about:
        thing = lists[arguments + index] if about & 1 else 0
        index += 1
        about >>= 1
        if thing and not is_hooked_up(thing):
            own = data[face_of(thing) + m.OWN_HOOKS]
            for each in range(own + 1, own + 1 + data[own]):
                if data[data[each] + m.POINT] == point and data[data[each] + m.ABOUT] == index:
                    push(lists, data[each], thing)


def is_hooked_up(thing: int) -> int:
    """Whether it is in play, or is a player, a cell or the game."""
    return thing > 0 and (in_play(thing) if table[thing + m.ZONE] else table[thing + m.ID] != 0)


def source_of(hook: int, this: int) -> int:
    return table[this + m.SOURCE] if data[hook + m.LASTING] else this


def begin_block(record: int) -> None:
    """The caller has just pushed the block's record on the table."""
    if len(table) > m.TABLE_LIMIT:
        fail(m.TOO_MANY_THINGS)
    source = table[record + m.SOURCE]
    known = table[source + m.KNOWN] if source > 0 else data[m.EVERYONE]
    face_number = data[face_of(source) + m.NUMBER]
    table[record + m.ALIVE] = m.IN_FORCE | known << m.KNOWN_SHIFT | face_number << m.SOURCE_FACE_SHIFT
    push(hooks, 0, 0, record)
    table[m.LIVE] += 1
    hook_up(data[table[record + m.BLOCK] + m.BLOCK_HOOKS], record)
    if RECORDING:
        announce_block(m.LASTING_BEGAN, record)


def announce_block(event: int, record: int) -> None:
    """Emits the block's place among those in force, and all that its record holds: two words for each local."""
    if not is_told(record):
        return
    start = len(words)
    block = table[record + m.BLOCK]
    keeps = data[block + m.KEEPS]
    for index in range(data[keeps]):
        kept = table[record + m.CAPTURES + index]
        if data[keeps + 1 + index] == m.WHOLE_ZONE:
            push(words, holder_id(kept), zone_number(kept))
        elif data[keeps + 1 + index] == m.THING:
            push(words, reference(kept), 0)
        else:
            push(words, kept, 0)
    source = table[record + m.SOURCE]
    emit_words(start, event, told_before(record), block, table[record + m.ALIVE], reference(source))
    truncate(words, start)


def is_told(record: int) -> int:
    return table[record + m.ALIVE] and not table[record + m.ALIVE] & m.UNTOLD


def told_before(record: int) -> int:
    """How many older blocks are in force."""
    older = 0
    for at in range(0, len(hooks), 3):
        if hooks[at] == 0 and hooks[at + 2] < record and is_told(hooks[at + 2]):
            older += 1
    return older


def stop_block(record: int) -> None:
    if RECORDING:
        announce_block(m.LASTING_ENDED, record)
    table[record + m.ALIVE] = 0
    unhook(record)


def afterwards(record: int) -> None:
    dispatch("afterwards", data[table[record + m.BLOCK] + m.AFTERWARDS], record)


def end_block(record: int) -> None:
    if table[record + m.ALIVE]:
        stop_block(record)
        afterwards(record)


def end_blocks_mentioning(thing: int) -> None:
    if not table[m.LIVE]:
        return
    start = len(lists)
    candidates(0, 0, 0)
    for at in range(start + 1, len(lists), 2):
        slots = data[table[lists[at] + m.BLOCK] + m.MENTIONS]
        mentioned = 0
        for each in range(slots + 1, slots + 1 + data[slots]):
            if table[lists[at] + data[each]] == thing:
                table[lists[at] + data[each]] = 0
                mentioned = 1
        if mentioned:
            end_block(lists[at])
    truncate(lists, start)
