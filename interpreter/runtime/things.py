"""Making things, and destroying them.

A record is never reused. That of a destroyed thing stays in the table, with no id and no zone, so a local that still
names it reads something harmless.
"""

from rulebender.dsl import limits
from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.bans import face_allowed
from rulebender.interpreter.runtime.budget import spend
from rulebender.interpreter.runtime.chance import tally
from rulebender.interpreter.runtime.departures import is_watched, note_departure
from rulebender.interpreter.runtime.knowledge import (
    hand_over,
    hide_among_picks,
    known_as_told,
    lay,
    note_unseen_stray,
    note_unseen_transfer,
    rename,
)
from rulebender.interpreter.runtime.lasting_blocks import end_blocks_mentioning
from rulebender.interpreter.runtime.live_hooks import hook_up, unhook
from rulebender.interpreter.runtime.lookups import face_of
from rulebender.interpreter.runtime.mentions import holder_id, zone_number
from rulebender.interpreter.runtime.primitives import (
    RECORDING,
    copy,
    data,
    each,
    emit,
    fail,
    mix,
    registers,
    table,
    uses,
)
from rulebender.interpreter.runtime.zones import clear_pointers, link, origin_of, unlink


def make(face: int, owner: int, key: int) -> int:
    """A new thing that lies nowhere and that everybody knows. For a player, who is its own owner, `key` is the seat."""
    thing = len(table)
    copy(table, data, data[face + m.TEMPLATE], data[face + m.RECORD_SIZE])
    table[m.LAST_ID] += 1
    table[thing] = face
    table[thing + m.ID] = table[m.LAST_ID]
    table[thing + m.OWNER] = owner
    table[thing + m.KEY] = key

    family = data[face + m.FAMILY]
    if table[family + m.OLDEST]:
        table[table[family + m.NEWEST] + m.SIBLING] = thing
    else:
        table[family + m.OLDEST] = thing
    table[family + m.NEWEST] = thing

    for field in each(data, data[face + m.ZONES]):
        own_zone = thing + data[field + m.SLOT]
        table[own_zone + m.HOLDER] = thing
        if owner and data[field + m.SEEN_BY] == m.ITS_OWNER:
            seat = key if owner == thing else table[owner + m.SEAT]
            table[own_zone + m.VIEWERS] = 1 << seat
    return thing


def make_fixture(face: int, seat: int) -> None:
    """Makes the game, a cell, or with a seat of 0 or more, a player."""
    if seat < 0:
        thing = make(face, 0, seat)
    else:
        thing = make(face, len(table), seat)
        table[thing + m.SEAT] = seat
        # The next player's record is the next to be made.
        table[thing + m.NEXT] = len(table) if seat + 1 < data[m.SEATS] else data[m.PLAYERS]
    if uses.wider_secrets:
        hand_over(thing)
    table[thing + m.KEY] = data[face + m.FACE_KEY]
    own_hooks = data[face + m.OWN_HOOKS]
    if data[own_hooks]:
        hook_up(own_hooks, thing)
    if RECORDING:
        emit(m.CREATED, table[thing + m.ID], data[face + m.NUMBER], seat, 0, 0, table[thing + m.KNOWN])


def create(design: int, within: int, owner: int, unseen: int) -> int:
    """Makes a thing at the end of a zone, from a design or as a copy of another thing's face."""
    if not design:
        return 0
    if not within:
        fail(m.NO_ZONE)
    if not holder_id(within):  # its holder has been destroyed
        return 0
    if design > 0 and is_fixture(design):
        fail(m.NOT_A_DESIGN)
    table[m.THING_COUNT] += 1
    if table[m.THING_COUNT] > limits.THINGS or len(table) > m.TABLE_LIMIT:
        fail(m.TOO_MANY_THINGS)

    # Its key stands for the owner, the name and the copy's number, whatever else the game holds.
    face = face_of(design)
    if data[m.BANNED_STAND_IN]:
        face = face_allowed(face, owner)
    key = data[face + m.FACE_KEY] ^ (table[owner + m.KEY] >> 1)
    earlier_copies = tally(key, 1)
    thing = make(face, owner, mix(key, earlier_copies))
    if uses.wider_secrets:
        hand_over(thing)
    table[thing + m.KNOWN] = table[within + m.VIEWERS]
    if uses.unseen:
        lay(thing, within, unseen)
        if unseen:
            table[thing + m.KNOWN] = 0
    if not registers[m.UNWATCHED] and owner != table[within + m.HOLDER]:  # which faces each owner has is no secret
        note_unseen_transfer(thing, within)
        note_unseen_stray(thing, owner)
    link(thing, within, 0)
    if table[within + m.IN_PLAY]:
        hook_up(data[face + m.OWN_HOOKS], thing)
    if RECORDING:
        seat = table[owner + m.SEAT] if owner else -1
        known = known_as_told(thing) if uses.unseen else table[thing + m.KNOWN]
        emit(m.CREATED, table[thing + m.ID], data[face + m.NUMBER], seat, holder_id(within), zone_number(within), known)
    return thing


def is_fixture(thing: int) -> int:
    """Whether it is the game, a cell or a player, which exist without lying in any zone."""
    return table[thing + m.ID] and not table[thing + m.ZONE]


def destroy(thing: int) -> None:
    """What it holds is destroyed first."""
    if not origin_of(thing):
        return
    for field in each(data, data[table[thing] + m.ZONES]):
        own_zone = thing + data[field + m.SLOT]
        while table[own_zone + m.FIRST]:
            spend(1)
            destroy(table[own_zone + m.FIRST])

    origin = table[thing + m.ZONE]
    if not origin:  # an `afterwards` block has destroyed it meanwhile
        return
    is_noted = table[origin + m.IN_PLAY] and is_watched()
    if is_noted:
        note_departure(thing)
    if table[origin + m.MAY_HOLD_PICKS]:
        hide_among_picks(thing, origin)
    if table[thing + m.PICKED]:
        rename(origin, thing, table[thing + m.PICKED] & data[m.EVERYONE])
    clear_pointers(thing)
    if RECORDING:
        emit(m.REMOVED, table[thing + m.ID], holder_id(origin), zone_number(origin))
    unlink(thing, origin)
    table[thing + m.LAST_ZONE] = origin
    table[thing + m.FORMER_ID] = table[thing + m.ID]
    table[thing + m.ZONE] = 0
    table[thing + m.ID] = 0
    if table[origin + m.IN_PLAY] and not is_noted:
        unhook(thing)
    end_blocks_mentioning(thing)
