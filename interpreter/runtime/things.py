"""Things and their zones. A zone is a doubly linked list, so that it needs no capacity."""

from rulebender.dsl import limits
from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.choices import ask, draw, tally
from rulebender.interpreter.runtime.library import face_of, spend, thing_at
from rulebender.interpreter.runtime.live_hooks import end_blocks_mentioning, hook_up, unhook
from rulebender.interpreter.runtime.mentions import holder_id, reference, start_labels, tell, zone_number
from rulebender.interpreter.runtime.primitives import (
    RECORDING,
    building,
    copy,
    data,
    emit,
    emit_words,
    fail,
    labels,
    mix,
    options,
    push,
    registers,
    sort,
    table,
    truncate,
    words,
)


def make(face: int, owner: int, key: int) -> int:
    """A new thing that lies nowhere and that everybody knows."""
    thing = len(table)
    copy(table, data, data[face + m.TEMPLATE], data[face + m.RECORD_SIZE])
    table[m.LAST_ID] += 1
    table[thing] = face
    table[thing + m.ID] = table[m.LAST_ID]
    table[thing + m.OWNER] = owner
    table[thing + m.KEY] = key
    family = data[face + m.FAMILY]
    table[table[family + 1] + m.SIBLING if table[family] else family] = thing
    table[family + 1] = thing
    zones = data[face + m.ZONES]
    for at in range(zones + 1, zones + 1 + data[zones]):
        table[thing + data[data[at] + m.SLOT] + m.HOLDER] = thing
        if owner and data[data[at] + m.SEEN_BY] == m.ITS_OWNER:
            table[thing + data[data[at] + m.SLOT] + m.VIEWERS] = 1 << (table[owner + m.SEAT] if owner != thing else key)
    return thing


def make_fixture(face: int, seat: int) -> None:
    """The game, a cell, or with a seat of 0 or more, a player."""
    thing = make(face, len(table) if seat >= 0 else 0, seat)
    table[thing + m.KEY] = data[face + m.FACE_KEY]
    if seat >= 0:
        table[thing + m.SEAT] = seat
        table[thing + m.NEXT] = len(table) if seat + 1 < data[m.SEATS] else data[m.PLAYERS]
    if data[data[face + m.OWN_HOOKS]]:
        hook_up(data[face + m.OWN_HOOKS], thing)
    if RECORDING:
        emit(m.CREATED, table[thing + m.ID], data[face + m.NUMBER], seat, 0, 0, table[thing + m.KNOWN])


def create(design: int, zone: int, owner: int) -> int:
    if not design:
        return 0
    if not zone:
        fail(m.NO_ZONE)
    if not holder_id(zone):
        return 0
    if design > 0 and table[design + m.ID] and not table[design + m.ZONE]:
        fail(m.NOT_A_DESIGN)
    table[m.THING_COUNT] += 1
    if table[m.THING_COUNT] > limits.THINGS or len(table) > m.TABLE_LIMIT:
        fail(m.TOO_MANY_THINGS)
    face = face_of(design)
    # The key stands for the owner, the name and the copy's number, whatever else the game holds.
    key = data[face + m.FACE_KEY] ^ (table[owner + m.KEY] >> 1)
    thing = make(face, owner, mix(key, tally(key, 1)))
    table[thing + m.KNOWN] = table[zone + m.VIEWERS]
    link(thing, zone, 0)
    if table[zone + m.IN_PLAY]:
        hook_up(data[face + m.OWN_HOOKS], thing)
    if RECORDING:
        seat = table[owner + m.SEAT] if owner else -1
        known = table[thing + m.KNOWN]
        emit(m.CREATED, table[thing + m.ID], data[face + m.NUMBER], seat, holder_id(zone), zone_number(zone), known)
    return thing


def admit(thing: int, zone: int) -> None:
    """For a zone that was passed about, whose own kind may be narrower than the script can tell."""
    kind = data[face_of(thing) + m.KIND]
    field = table[zone + m.FIELD]
    if thing and zone and (kind < data[field + m.FIRST_KIND] or kind > data[field + m.LAST_KIND]):
        fail(m.WRONG_KIND)


def link(thing: int, zone: int, following: int) -> None:
    previous = table[following + m.PREVIOUS] if following else table[zone + m.LAST]
    table[thing + m.ZONE] = zone
    table[thing + m.PREVIOUS] = previous
    table[thing + m.NEXT] = following
    table[previous + m.NEXT if previous else zone + m.FIRST] = thing
    table[following + m.PREVIOUS if following else zone + m.LAST] = thing
    table[zone + m.SIZE] += 1


def unlink(thing: int, zone: int) -> None:
    previous = table[thing + m.PREVIOUS]
    following = table[thing + m.NEXT]
    table[previous + m.NEXT if previous else zone + m.FIRST] = following
    table[following + m.PREVIOUS if following else zone + m.LAST] = previous
    table[zone + m.SIZE] -= 1


def origin_of(thing: int) -> int:
    """The zone to take a thing from, or 0 if it is `none` or has been destroyed."""
    return (
        (table[thing + m.ZONE] or (fail(m.IMMOVABLE) if table[thing + m.ID] else 0))
        if thing >= 0
        else fail(m.IMMOVABLE)
    )


def move(thing: int, zone: int, place: int) -> None:
    """To a place from 1, or with 0, to the end."""
    origin = origin_of(thing)
    if not origin:
        return
    outer = zone or fail(m.NO_ZONE)
    if not holder_id(zone):  # its holder has been destroyed
        return
    while outer:
        if table[outer + m.HOLDER] == thing:
            fail(m.INSIDE_ITSELF)
        outer = table[table[outer + m.HOLDER] + m.ZONE]
    if table[thing + m.PICKED]:
        everyone = data[m.EVERYONE]
        rename(origin, thing, everyone if table[zone + m.VIEWERS] == everyone else table[thing + m.PICKED] & everyone)
        table[thing + m.PICKED] = 0
    unlink(thing, origin)
    following = thing_at(zone, place) if place else 0
    link(thing, zone, following)
    table[thing + m.KNOWN] |= table[zone + m.VIEWERS]
    if RECORDING:
        emit(
            m.MOVED,
            table[thing + m.ID],
            holder_id(origin),
            zone_number(origin),
            holder_id(zone),
            zone_number(zone),
            place if following else 0,
            table[thing + m.KNOWN],
        )
    if table[origin + m.IN_PLAY] != table[zone + m.IN_PLAY]:
        if table[zone + m.IN_PLAY]:
            hook_up(data[table[thing] + m.OWN_HOOKS], thing)
        else:
            forget(thing)


def destroy(thing: int) -> None:
    if not origin_of(thing):
        return
    zones = data[table[thing] + m.ZONES]
    for at in range(zones + 1, zones + 1 + data[zones]):
        while table[thing + data[data[at] + m.SLOT] + m.FIRST]:
            spend(1)
            destroy(table[thing + data[data[at] + m.SLOT] + m.FIRST])
    origin = table[thing + m.ZONE]
    if origin:
        if table[thing + m.PICKED]:
            rename(origin, thing, table[thing + m.PICKED] & data[m.EVERYONE])
        clear_pointers(thing)
        if RECORDING:
            emit(m.REMOVED, table[thing + m.ID], holder_id(origin), zone_number(origin))
        unlink(thing, origin)
        table[thing + m.ZONE] = 0
        table[thing + m.ID] = 0
        unhook(thing)
        end_blocks_mentioning(thing)


def forget(thing: int) -> None:
    """Makes a thing that has left play a stranger to the game."""
    face = table[thing]
    if data[data[face + m.OWN_HOOKS]]:
        unhook(thing)
    fields = data[face + m.VARS]
    for at in range(fields + 1, fields + 1 + data[fields]):
        reset(thing, data[at], data[data[face + m.TEMPLATE] + data[data[at] + m.SLOT]])
    clear_pointers(thing)
    end_blocks_mentioning(thing)


def reset(thing: int, field: int, value: int) -> None:
    if table[thing + data[field + m.SLOT]] != value:
        table[thing + data[field + m.SLOT]] = value
        if RECORDING:
            told = reference(value) if data[field + m.HOLDS] == m.THING else value
            emit(m.CHANGED, table[thing + m.ID], data[field + m.FIELD_NUMBER], told, 1)


def clear_pointers(thing: int) -> None:
    fields = data[table[thing] + m.POINTERS]
    for at in range(fields + 1, fields + 1 + data[fields]):
        field = data[at]
        slot = data[field + m.SLOT]
        steps = 0
        other = table[data[field + m.FIELD_FAMILY]]
        while other:
            if table[other + slot] == thing:
                kind = data[table[other] + m.KIND]
                if kind >= data[field + m.FIRST_KIND] and kind <= data[field + m.LAST_KIND]:
                    reset(other, field, 0)
            other = table[other + m.SIBLING]
            steps += 1
        spend(steps >> 2)


def hand_over(thing: int) -> None:
    """After its owner has changed: who sees into its private zones changes too."""
    owner = table[thing + m.OWNER]
    zones = data[table[thing] + m.ZONES]
    for at in range(zones + 1, zones + 1 + data[zones]):
        if data[data[at] + m.SEEN_BY] == m.ITS_OWNER:
            table[thing + data[data[at] + m.SLOT] + m.VIEWERS] = 1 << table[owner + m.SEAT] if owner else 0


def show(thing: int, seats: int) -> None:
    if thing > 0 and table[thing + m.ZONE] and table[thing + m.PICKED]:
        table[thing + m.PICKED] |= seats
    if thing > 0 and table[thing + m.ID] and table[thing + m.KNOWN] & seats != seats:
        table[thing + m.KNOWN] |= seats
        if RECORDING:
            emit(m.SHOWN, table[thing + m.ID], table[thing + m.KNOWN])


def rename(zone: int, picked: int, keeping: int) -> None:
    """Gives a zone's things new ids, the `picked` one first, so that none can be followed by its id or position.

    Only the zone's viewers, and the seats in `keeping`, go on knowing what they knew.
    """
    spend(table[zone + m.SIZE] >> 2)
    viewers = table[zone + m.VIEWERS]
    serial = table[m.LAST_ID] + (picked != 0)
    if RECORDING:
        start = len(words)
        if picked:
            push(words, table[picked + m.ID])
    thing = table[zone + m.FIRST]
    while thing:
        table[thing + m.KNOWN] = table[thing + m.KNOWN] & keeping | viewers
        if not picked or not table[thing + m.MIXED]:
            table[thing + m.MIXED] = table[m.LAST_ID] + 1
        if thing == picked:
            table[thing + m.ID] = table[m.LAST_ID] + 1
        else:
            if RECORDING:
                push(words, table[thing + m.ID])
            serial += 1
            table[thing + m.ID] = serial
        thing = table[thing + m.NEXT]
    if RECORDING:
        emit_words(
            start, m.SHUFFLED, holder_id(zone), zone_number(zone), table[m.LAST_ID] + 1, keeping, viewers, picked
        )
        truncate(words, start)
    table[m.LAST_ID] = serial


def shuffle(zone: int) -> None:
    """Sorts by a hash of each thing's key, so that adding or swapping one card leaves the order of the rest alone."""
    if not table[zone + m.SIZE]:
        return
    spend(table[zone + m.SIZE])
    key = data[table[zone + m.FIELD] + m.FIELD_KEY] ^ table[table[zone + m.HOLDER] + m.KEY] >> 1
    salt = draw(key)
    start = len(building)
    thing = table[zone + m.FIRST]
    while thing:
        push(building, mix(table[thing + m.KEY], salt) >> 25 << 25 | thing)
        thing = table[thing + m.NEXT]
    if registers[m.MANUAL_CHANCE]:
        pick_order(start, key)
    else:
        sort(building, start)
    table[zone + m.FIRST] = 0
    table[zone + m.LAST] = 0
    table[zone + m.SIZE] = 0
    for at in range(start, len(building)):
        thing = building[at] & (1 << 25) - 1
        link(thing, zone, 0)
        table[thing + m.PICKED] = 0
    truncate(building, start)
    rename(zone, 0, 0)


def pick_order(start: int, key: int) -> None:
    """Has chance pick, one at a time, the order of the things on `building`."""
    while start < len(building):
        truncate(options, 0)
        if RECORDING:
            start_labels()
            push(words, m.SHUFFLE_PROMPT)
        for at in range(start, len(building)):
            thing = building[at] & (1 << 25) - 1
            push(options, table[thing + m.KEY], m.SHUFFLE_BRANCH << m.BRANCH_SHIFT | 1, thing)
            if RECORDING:
                push(labels, len(words))
                push(words, m.THING_TEXT)
                tell(thing)
        record = ask(m.CHANCE, key, m.ARGUMENTS + 1, 0)
        if record >= 0:
            at = start + record // (m.ARGUMENTS + 1)
            while at > start:
                building[at] = building[at - 1]
                at -= 1
            building[start] = options[record + m.ARGUMENTS]
            start += 1
