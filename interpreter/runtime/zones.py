"""Moving things between zones, and what leaving play does to them.

A zone is a doubly linked list through the records of its things, so that it needs no capacity. Below,
`forwards` and `backwards` are the addresses of the two links that lead to a thing: a neighbour's, or the zone's own.
"""

from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.budget import spend_on_pass
from rulebender.interpreter.runtime.departures import is_watched, note_departure, note_return
from rulebender.interpreter.runtime.facts import lapse
from rulebender.interpreter.runtime.knowledge import hide_among_picks, known_as_told, lay, note_unseen_transfer, rename
from rulebender.interpreter.runtime.lasting_blocks import end_blocks_mentioning
from rulebender.interpreter.runtime.live_hooks import hook_up, unhook
from rulebender.interpreter.runtime.lookups import face_of, is_of_kinds, thing_at
from rulebender.interpreter.runtime.mentions import holder_id, reference, zone_number
from rulebender.interpreter.runtime.primitives import (
    RECORDING,
    data,
    departures,
    each,
    emit,
    fail,
    registers,
    table,
    uses,
)
from rulebender.interpreter.runtime.stored_lists import drop_from_lists, reset_list


def link(thing: int, within: int, following: int) -> None:
    """Puts a thing in front of another, or with 0, at the end."""
    previous = table[following + m.PREVIOUS] if following else table[within + m.LAST]
    forwards = previous + m.NEXT if previous else within + m.FIRST
    backwards = following + m.PREVIOUS if following else within + m.LAST
    table[thing + m.ZONE] = within
    table[thing + m.PREVIOUS] = previous
    table[thing + m.NEXT] = following
    table[forwards] = thing
    table[backwards] = thing
    table[within + m.SIZE] += 1


def unlink(thing: int, within: int) -> None:
    previous = table[thing + m.PREVIOUS]
    following = table[thing + m.NEXT]
    forwards = previous + m.NEXT if previous else within + m.FIRST
    backwards = following + m.PREVIOUS if following else within + m.LAST
    table[forwards] = following
    table[backwards] = previous
    table[within + m.SIZE] -= 1


def admit(thing: int, within: int) -> None:
    """Fails unless the zone holds such things. A zone that was passed about may be narrower than its type says."""
    kind = data[face_of(thing) + m.KIND]
    field = table[within + m.FIELD]
    if thing and within and not is_of_kinds(kind, field):
        fail(m.WRONG_KIND)


def origin_of(thing: int) -> int:
    """The zone to take a thing from, or 0 if it is `none` or has been destroyed. Designs and fixtures have none."""
    if thing < 0:
        return fail(m.IMMOVABLE)
    return table[thing + m.ZONE] or (table[thing + m.ID] and fail(m.IMMOVABLE))


def move(thing: int, within: int, place: int, unseen: int) -> None:
    """Moves a thing to a place in a zone, from 1, or with 0, to the end."""
    origin = origin_of(thing)
    if not origin:
        return
    if not within:
        fail(m.NO_ZONE)
    if not holder_id(within):  # its holder has been destroyed
        return
    outer = within
    depth = 0
    while outer:
        outer_holder = table[outer + m.HOLDER]
        if outer_holder == thing:
            fail(m.INSIDE_ITSELF)
        outer = table[outer_holder + m.ZONE]
        depth += 1
    if depth > m.USUAL_DEPTH:
        spend_on_pass(depth)

    entering = table[within + m.IN_PLAY] - table[origin + m.IN_PLAY]  # or -1 for leaving
    is_noted = uses.triggers and entering < 0 and is_watched()
    if uses.triggers and is_noted:
        note_departure(thing)

    viewers = table[within + m.VIEWERS]
    if uses.unseen:
        viewers = 0 if unseen else viewers
    if not registers[m.UNWATCHED] and (table[origin + m.MAY_HOLD_PICKS] or table[thing + m.PICKED]):
        cover_tracks(thing, origin, viewers)

    unlink(thing, origin)
    following = thing_at(within, place) if place else 0
    link(thing, within, following)
    if not registers[m.UNWATCHED]:
        table[thing + m.KNOWN] |= viewers
        if table[thing + m.KNOWN] != data[m.EVERYONE] and table[origin + m.HOLDER] != table[within + m.HOLDER]:
            note_unseen_transfer(thing, origin)
            note_unseen_transfer(thing, within)
    if uses.unseen:
        lay(thing, within, unseen)
    if RECORDING:
        emit(
            m.MOVED,
            table[thing + m.ID],
            holder_id(origin),
            zone_number(origin),
            holder_id(within),
            zone_number(within),
            place if following else 0,
            known_as_told(thing) if uses.unseen else table[thing + m.KNOWN],
        )

    if entering > 0:
        hook_up(data[table[thing] + m.OWN_HOOKS], thing)
        if uses.triggers and len(departures):
            note_return(thing)
    elif entering:
        if not is_noted and data[data[table[thing] + m.OWN_HOOKS]]:
            unhook(thing)
        forget(thing)


def cover_tracks(thing: int, origin: int, viewers: int) -> None:
    """Before a thing leaves a zone in which something was picked unseen. `viewers` see it where it is going."""
    if table[origin + m.MAY_HOLD_PICKS]:
        hide_among_picks(thing, origin)
    if table[thing + m.PICKED]:
        # Whoever learns which thing it was can still tell those apart that stay behind.
        keeping = data[m.EVERYONE]
        if viewers != keeping:
            keeping &= table[thing + m.PICKED]
        rename(origin, thing, keeping)
        table[thing + m.PICKED] = 0


def forget(thing: int) -> None:
    """Makes a thing that has left play a stranger to the game: it is as new, and nothing refers to it."""
    face = table[thing]
    template = data[face + m.TEMPLATE]
    for field in each(data, data[face + m.VARS]):
        reset(thing, field, data[template + data[field + m.SLOT]])
    clear_pointers(thing)
    end_blocks_mentioning(thing)


def reset(thing: int, field: int, value: int) -> None:
    """Changes a `var` on the engine's own account, which its event says."""
    if uses.stored_lists and data[field + m.IS_LIST]:
        reset_list(thing, field, value)
        return
    if uses.facts:
        lapse(thing, data[field + m.TOPIC])
    at = thing + data[field + m.SLOT]
    if table[at] == value:
        return
    table[at] = value
    if RECORDING:
        told = reference(value) if data[field + m.HOLDS] == m.THING else value
        emit(m.CHANGED, table[thing + m.ID], data[field + m.FIELD_NUMBER], told, 1)


def clear_pointers(thing: int) -> None:
    """Sets to `none` every `var` that holds the thing, and takes it out of every stored list."""
    if uses.stored_lists:
        drop_from_lists(thing)
    for field in each(data, data[table[thing] + m.POINTERS]):
        slot = data[field + m.SLOT]
        looked_at = 0
        other = table[data[field + m.FIELD_FAMILY] + m.OLDEST]
        while other:
            if table[other + slot] == thing:
                kind = data[table[other] + m.KIND]
                if is_of_kinds(kind, field):  # another card may use the slot for a field of its own
                    reset(other, field, 0)
            other = table[other + m.SIBLING]
            looked_at += 1
        spend_on_pass(looked_at >> 2)
