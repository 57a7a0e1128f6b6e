"""Notes what leaves play, for the triggers that may have to look back at it.

A departure is noted only while somebody may ask: during an effect that has `after` hooks and was given a thing, inside
`at once`, and while triggers wait or resolve. When all of those are over, the notes are dropped. Each note has the
thing's own record. It has the whole table too if the lowering found that a value may be asked of such a thing.

The hooks of what has left keep their places in `hooks`, and so their age, as *traces*. A trace has `-1 - departure`
where its point was, so that only looking_back.py finds it. Each departure also leaves a trace of no hook at the end,
which tells the hooks that were there from those that came later.
"""

from rulebender.dsl import limits
from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.budget import spend_on_scan
from rulebender.interpreter.runtime.builtin_functions import controller
from rulebender.interpreter.runtime.primitives import (
    copy,
    data,
    departures,
    each,
    hooks,
    push,
    registers,
    table,
    triggers,
    truncate,
)


def is_watched() -> int:
    """Whether a trigger might look back at what leaves play now."""
    return (registers[m.WATCHING] or len(triggers)) and data[m.LOOKS_BACK]


def note_departure(thing: int) -> None:
    """The thing is about to leave play. Its hooks stop being live."""
    departure = len(departures)
    face = table[thing]
    held_since = registers[m.HELD_SINCE] if registers[m.HELD] else departure
    push(departures, 0, thing, 0, 0, held_since, controller(thing), place_in_zone(thing), 0)
    copy(departures, table, thing, data[face + m.RECORD_SIZE])
    for _ in range(data[face + m.RECORD_SIZE]):
        push(departures, 0)

    # The controller of a thing that another holds depends on where that one was, which only the table tells.
    holder = table[table[thing + m.ZONE] + m.HOLDER]
    if data[face + m.LOOKED_BACK_AT] or table[holder + m.ZONE]:
        keep_table(departure)
    departures[departure + m.DEPARTURE_SIZE] = len(departures) - departure

    leave_traces(thing, thing, departure)
    leave_traces_of_blocks(thing, departure)
    push(hooks, -1 - departure, 0, 0)


def place_in_zone(thing: int) -> int:
    """As `position`, but the script pays steps only in a very large zone."""
    place = 0
    while thing:
        place += 1
        thing = table[thing + m.PREVIOUS]
    if place > limits.LONG_PASS:
        spend_on_scan(place)
    return place


def keep_table(departure: int) -> None:
    """Most copies are never read, so having no room for one is an error only if it is."""
    if len(departures) + len(table) > limits.REMEMBERED_WORDS:
        departures[departure + m.TABLE_THEN] = m.NO_ROOM_FOR_TABLE
        return
    departures[departure + m.TABLE_THEN] = len(departures)
    push(departures, len(table), len(hooks))
    copy(departures, table, 0, len(table))
    copy(departures, hooks, 0, len(hooks))


def leave_traces(this: int, heir: int, departure: int) -> None:
    """Turns the live hooks of a thing or a block into traces, whose `this` is `heir`."""
    for entry in range(0, len(hooks), m.ENTRY_SIZE):
        point = hooks[entry + m.ENTRY_POINT]
        if hooks[entry + m.ENTRY_THIS] == this and point > m.BLOCKS_POINT:
            table[m.LIVE + point] -= 1
            hooks[entry + m.ENTRY_POINT] = -1 - departure
            hooks[entry + m.ENTRY_THIS] = heir


def leave_traces_of_blocks(thing: int, departure: int) -> None:
    """The blocks that mention the thing are about to forget it, and end. Their triggers get copies that do not."""
    for entry in range(0, len(hooks), m.ENTRY_SIZE):
        record = hooks[entry + m.ENTRY_THIS]
        if hooks[entry + m.ENTRY_POINT] == m.BLOCKS_POINT and may_trigger(record) and mentions(record, thing):
            heir = copy_of_block(record)
            leave_traces(record, heir, departure)


def may_trigger(record: int) -> int:
    for hook in each(data, data[table[record + m.BLOCK] + m.BLOCK_HOOKS]):
        if data[hook + m.TRIGGERED]:
            return 1
    return 0


def mentions(record: int, thing: int) -> int:
    for slot in each(data, data[description_of(record) + m.MENTIONS]):
        if table[record + slot] == thing:
            return 1
    return 0


def description_of(record: int) -> int:
    """Of a block, or of the copy of one."""
    if table[record + m.BLOCK] < 0:
        return -table[record + m.BLOCK]
    return table[record + m.BLOCK]


def copy_of_block(record: int) -> int:
    """It is in no event and has no `afterwards`. It keeps the locals, but not the thing whose leaving ends it."""
    block = table[record + m.BLOCK]
    heir = len(table)
    for at in range(record, record + m.CAPTURES + data[data[block + m.KEEPS]]):
        push(table, table[at])
    table[heir + m.BLOCK] = -block
    table[heir + m.ALIVE] = m.IN_FORCE | m.UNTOLD
    table[len(table) - 1] = 0
    return heir


def note_return(thing: int) -> None:
    """The thing has entered play. If it had left, the triggers that have waited since then must miss it."""
    departure = last_departure(thing)
    if departure == m.NO_DEPARTURE:
        return
    departures[departure + m.RETURNED] = 1
    record = 0
    while record < len(triggers):
        if not triggers[record + m.DONE] and triggers[record + m.SINCE] <= departure:
            give_stand_in(record, departure)
        record += triggers[record + m.TRIGGER_SIZE]


def last_departure(thing: int) -> int:
    """The one from which the thing has not come back, or NO_DEPARTURE."""
    departure = 0
    while departure < len(departures):
        if is_still_out(departure, thing):
            return departure
        departure += departures[departure + m.DEPARTURE_SIZE]
    return m.NO_DEPARTURE


def kept_in_place_of(thing: int, block: int) -> int:
    """What a block keeps of a thing that has left: a stand-in if a trigger of its own may yet read that, or `none`."""
    record = 0
    while record < len(triggers) and not (triggers[record + m.THIS] == block and triggers[record + m.TRIGGER_HOOK]):
        record += triggers[record + m.TRIGGER_SIZE]
    if record == len(triggers):
        return 0
    departure = last_departure(thing)
    if departure == m.NO_DEPARTURE:
        return 0
    return stand_in(departure)


def is_still_out(departure: int, thing: int) -> int:
    """Whether this is a departure of the thing, from which it has not come back."""
    return departures[departure + m.LEAVER] == thing and not departures[departure + m.RETURNED]


def give_stand_in(record: int, departure: int) -> None:
    """Puts a stand-in wherever a trigger has the thing that left."""
    thing = departures[departure + m.LEAVER]
    hook = triggers[record + m.TRIGGER_HOOK]
    this = triggers[record + m.THIS]
    if data[hook + m.LASTING]:
        for slot in each(data, data[description_of(this) + m.MENTIONS]):
            if table[this + slot] == thing and not is_in_force(this):
                made = stand_in(departure)
                table[this + slot] = made
    elif this == thing:
        triggers[record + m.THIS] = stand_in(departure)
    at = record + m.TRIGGER_ARGUMENTS
    for sort_of_value in each(data, data[hook + m.TAKES]):
        if sort_of_value == m.THING and triggers[at] == thing:
            triggers[at] = stand_in(departure)
        at += 1


def is_in_force(record: int) -> int:
    """A block that is still in force began after the thing had left, and so means the new one."""
    return table[record + m.ALIVE] and table[record + m.BLOCK] > 0


def stand_in(departure: int) -> int:
    """A record with the face of the thing that left. Like a destroyed thing, it has no id and lies nowhere."""
    if not departures[departure + m.STAND_IN]:
        was = departure + m.LAST_RECORD
        face = departures[was + m.FACE]
        made = len(table)
        copy(table, data, data[face + m.TEMPLATE], data[face + m.RECORD_SIZE])
        table[made + m.FACE] = face
        table[made + m.OWNER] = departures[was + m.OWNER]
        table[made + m.KNOWN] = departures[was + m.KNOWN]
        table[made + m.KEY] = departures[was + m.KEY]
        table[made + m.SIBLING] = m.IS_STAND_IN
        departures[departure + m.STAND_IN] = made
    return departures[departure + m.STAND_IN]


def drop_departures() -> None:
    """If nobody can ask about them any longer, drops the notes and the traces."""
    if registers[m.WATCHING] or len(triggers):
        return
    truncate(departures, 0)
    kept = 0
    for entry in range(0, len(hooks), m.ENTRY_SIZE):
        if hooks[entry + m.ENTRY_POINT] >= 0:
            hooks[kept + m.ENTRY_POINT] = hooks[entry + m.ENTRY_POINT]
            hooks[kept + m.ENTRY_HOOK] = hooks[entry + m.ENTRY_HOOK]
            hooks[kept + m.ENTRY_THIS] = hooks[entry + m.ENTRY_THIS]
            kept += m.ENTRY_SIZE
    truncate(hooks, kept)
