"""How a trigger reads a thing that has left play. departures.py takes the notes that are read here.

The trigger is the one in the register TRIGGER. A field is read from the thing's note. Anything else may depend on the
whole table, so that is *recalled*: the present is put aside, the code runs on the table as it was, and the present is
put back. Such code is pure, so it needs no twin for the purpose, as the code of `old(...)` does.
"""

from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.budget import spend_on_pass
from rulebender.interpreter.runtime.builtin_functions import controller, position, zone
from rulebender.interpreter.runtime.departures import is_still_out
from rulebender.interpreter.runtime.lookups import in_play
from rulebender.interpreter.runtime.past import remember
from rulebender.interpreter.runtime.primitives import (
    building,
    copy,
    data,
    departures,
    each,
    fail,
    hooks,
    past,
    push,
    registers,
    table,
    triggers,
    truncate,
)
from rulebender.interpreter.runtime.zones import link, unlink


def departure_of(thing: int) -> int:
    """The departure at which the trigger sees this thing, or NO_DEPARTURE if it sees the thing as it is."""
    if len(departures) and thing > 0 and registers[m.TRIGGER] != m.NO_TRIGGER:
        return find_departure(thing)
    return m.NO_DEPARTURE


def find_departure(thing: int) -> int:
    departure = triggers[registers[m.TRIGGER] + m.SINCE]
    while departure < len(departures):
        if is_still_out(departure, thing) or departures[departure + m.STAND_IN] == thing:
            return departure
        departure += departures[departure + m.DEPARTURE_SIZE]
    return m.NO_DEPARTURE


def is_stand_in(thing: int) -> int:
    return thing > 0 and table[thing + m.SIBLING] == m.IS_STAND_IN


def stood_for(thing: int) -> int:
    """For a stand-in, the thing that left, which is what a recalled table has. Any other thing is itself."""
    departure = departure_of(thing)
    if departure == m.NO_DEPARTURE:
        return thing
    return departures[departure + m.LEAVER]


# ---------------------------------------------------------------- from the thing's own note


def field_departure(thing: int, slot: int) -> int:
    """As `departure_of`, but a field that a trigger has set since is seen as it is."""
    departure = departure_of(thing)
    if departure != m.NO_DEPARTURE and departures[mark_of(departure, slot)] and not is_stand_in(thing):
        return m.NO_DEPARTURE
    return departure


def mark_of(departure: int, slot: int) -> int:
    """The marks follow the record, a word for each of its words."""
    return departure + m.LAST_RECORD + data[departures[departure + m.LAST_RECORD + m.FACE] + m.RECORD_SIZE] + slot


def note_assignment(thing: int, slot: int) -> None:
    departure = departure_of(thing)
    if departure != m.NO_DEPARTURE and not is_stand_in(thing):
        departures[mark_of(departure, slot)] = 1


def field_then(thing: int, slot: int) -> int:
    departure = field_departure(thing, slot)
    if departure == m.NO_DEPARTURE:
        return table[thing + slot]
    return departures[departure + m.LAST_RECORD + slot]


def zone_then(thing: int) -> int:
    departure = departure_of(thing)
    if departure == m.NO_DEPARTURE:
        return zone(thing)
    return departures[departure + m.LAST_RECORD + m.ZONE]


def holder_then(thing: int) -> int:
    within = zone_then(thing)
    return table[within + m.HOLDER]


def controller_then(thing: int) -> int:
    departure = departure_of(thing)
    if departure == m.NO_DEPARTURE:
        return controller(thing)
    if departures[departure + m.TABLE_THEN] <= 0 or first_companion(departure) == departure:
        return departures[departure + m.WAS_CONTROLLER]
    present = recall(departure)
    player = controller(departures[departure + m.LEAVER])
    come_back(present)
    return player


def position_then(thing: int) -> int:
    departure = departure_of(thing)
    if departure == m.NO_DEPARTURE:
        return position(thing)
    present = recall(departure)
    place = position(departures[departure + m.LEAVER])
    come_back(present)
    return place


# ---------------------------------------------------------------- from the whole table


def recall(departure: int) -> int:
    """Makes the table and the hooks those of just before a departure. It gives what `come_back` needs."""
    if departure == m.NO_DEPARTURE:
        return m.NO_DEPARTURE
    return recall_table(departure)


def recall_table(departure: int) -> int:
    then = departures[departure + m.TABLE_THEN]
    if then <= 0:
        fail(m.TOO_MUCH_TO_RECALL)
    present = remember()
    if not registers[m.SET_ASIDE]:
        registers[m.SET_ASIDE] = present + 1
    size_now = len(table)
    size_then = departures[then + m.OLD_TABLE_SIZE]
    truncate(table, 0)
    copy(table, departures, then + m.OLD_TABLE, size_then)
    copy(table, past, present + m.OLD_TABLE + size_then, size_now - size_then)  # what is newer reads as it is
    truncate(hooks, 0)
    copy(hooks, departures, then + m.OLD_TABLE + size_then, departures[then + m.OLD_HOOKS_SIZE])
    put_back_companions(departure)
    return present


def come_back(present: int) -> None:
    if present != m.NO_DEPARTURE:
        restore_present(present)


def restore_present(present: int) -> None:
    size = past[present + m.OLD_TABLE_SIZE]
    truncate(table, 0)
    copy(table, past, present + m.OLD_TABLE, size)
    truncate(hooks, 0)
    copy(hooks, past, present + m.OLD_TABLE + size, past[present + m.OLD_HOOKS_SIZE])
    truncate(past, present)
    if registers[m.SET_ASIDE] == present + 1:
        registers[m.SET_ASIDE] = 0


def first_companion(departure: int) -> int:
    """The first of the departures that count as one with this: those of its `at once`, or of the trigger's effect."""
    record = registers[m.TRIGGER]
    earliest = departures[departure + m.HELD_FROM]
    if departure < triggers[record + m.TOGETHER_UNTIL] and triggers[record + m.SINCE] < earliest:
        return triggers[record + m.SINCE]
    return earliest


def put_back_companions(departure: int) -> None:
    """Newest first, so that each finds its zone as it left it."""
    start = len(building)
    companion = first_companion(departure)
    while companion < departure:
        push(building, companion)
        companion += departures[companion + m.DEPARTURE_SIZE]
    while len(building) > start:
        companion = building[len(building) - 1]
        truncate(building, len(building) - 1)
        if not in_play(departures[companion + m.LEAVER]):
            put_back(companion)


def put_back(departure: int) -> None:
    thing = departures[departure + m.LEAVER]
    was = departure + m.LAST_RECORD
    within = departures[was + m.ZONE]
    if is_inside(within, thing):
        return
    if table[thing + m.ZONE]:
        unlink(thing, table[thing + m.ZONE])
    following = table[within + m.FIRST]
    for _ in range(1, departures[departure + m.WAS_POSITION]):
        following = table[following + m.NEXT]
    link(thing, within, following)
    table[thing + m.ID] = departures[was + m.ID]
    put_back_fields(thing, was)

    for entry in range(0, len(hooks), m.ENTRY_SIZE):
        if hooks[entry + m.ENTRY_POINT] == -1 - departure and hooks[entry + m.ENTRY_THIS] == thing:
            point = data[hooks[entry + m.ENTRY_HOOK] + m.POINT]
            hooks[entry + m.ENTRY_POINT] = point
            table[m.LIVE + point] += 1


def put_back_fields(thing: int, was: int) -> None:
    for field in each(data, data[table[thing] + m.VARS]):
        slot = data[field + m.SLOT]
        table[thing + slot] = departures[was + slot]


def is_inside(within: int, thing: int) -> int:
    """Whether a zone is the thing's own, or that of something which it holds."""
    depth = 0
    while within and table[within + m.HOLDER] != thing:
        within = table[table[within + m.HOLDER] + m.ZONE]
        depth += 1
    if depth > m.USUAL_DEPTH:
        spend_on_pass(depth)
    return within != 0
