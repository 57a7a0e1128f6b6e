"""The part of a guess that deals the faces which a seat does not know, and draws the secret fields afresh.

Things stay where they lie, because a waiting game's locals point at them. What changes is their faces: those that the
seat does not know are dealt again, within groups of things that look alike from behind. Each group's faces are sorted
before they are dealt, so that the result depends on which faces the group has, and not on where each truly was.
A thing that was destroyed unseen is dealt too, or the seat could tell which faces have gone.
"""

from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.facts import forget_others_facts
from rulebender.interpreter.runtime.guessing_facts import allowed_value, obey_facts
from rulebender.interpreter.runtime.guessing_lists import guess_items
from rulebender.interpreter.runtime.knowledge import is_wider_secret, tracked_holder, viewers_of
from rulebender.interpreter.runtime.live_hooks import hook_up, unhook
from rulebender.interpreter.runtime.lookups import in_play
from rulebender.interpreter.runtime.primitives import (
    building,
    data,
    lists,
    mix,
    push,
    registers,
    sort,
    table,
    truncate,
    uses,
)


def deal_unknown(seat: int) -> int:
    """Says whether any thing has been picked unseen.

    Unknown things swap faces with those of the same back. Where backs have been shuffled together, their order is a
    secret too: it is forgotten before that deal, and drawn afresh after it.
    """
    start = len(lists)
    several_backs = 0
    is_any_picked = 0
    families = data[m.FAMILIES]
    for at in range(families + 1, families + 1 + data[families]):
        first = len(lists)
        thing = table[data[at]]
        while thing:
            if table[thing + m.ZONE]:  # its old key follows from its true face, or from which copy it is
                table[thing + m.KEY] = table[thing + m.ID] << 24 | table[thing + m.ID]
                is_any_picked |= table[thing + m.PICKED]
            if uses.facts:
                forget_others_facts(thing, seat)
            if not table[thing + m.KNOWN] >> seat & 1:
                push(lists, 0, thing)
                several_backs |= data[table[thing] + m.BACK] != data[table[lists[first + 1]] + m.BACK]
            elif uses.secret_fields and table[thing + m.ID]:
                guess_fields(thing, seat, 0)
            thing = table[thing + m.SIBLING]
    if several_backs:
        deal_all(start, seat, 1, 0)
    deal_all(start, seat, 0, registers[m.SEED])
    if several_backs:
        deal_all(start, seat, 1, registers[m.RANDOM_SEED])
    if uses.facts:
        mend_each_pool(start, seat)

    in_order = len(building)
    for at in range(start + 1, len(lists), 2):
        thing = lists[at]
        guess_fields(thing, seat, 1)
        if uses.face_down_hooks and in_play(thing):
            push(building, table[thing + m.ID] << m.ADDRESS_BITS | thing)
    if uses.face_down_hooks:
        sort(building, in_order)
        for at in range(in_order, len(building)):
            hook_up_afresh(building[at] & m.ADDRESS_MASK)
        truncate(building, in_order)
    truncate(lists, start)
    return is_any_picked


def hook_up_afresh(thing: int) -> None:
    """After its face has changed."""
    if in_play(thing):
        unhook(thing)
        hook_up(data[table[thing] + m.OWN_HOOKS], thing)


def last_id_of(thing: int) -> int:
    return table[thing + m.ID] or table[thing + m.FORMER_ID]


def deal_all(start: int, seat: int, by_shuffle: int, salt: int) -> None:
    """`lists` has a pair for each unknown thing: room for its group, and the thing."""
    for at in range(start, len(lists), 2):
        thing = lists[at + 1]
        face = table[thing]
        alike = -table[thing + m.MIXED] if by_shuffle and table[thing + m.MIXED] else data[face + m.BACK]
        lists[at] = group_of(thing, seat, alike)
    for at in range(start, len(lists), 2):
        if lists[at]:
            deal_again(at, salt)


def group_of(thing: int, seat: int, alike: int) -> int:
    """A hash, never 0, of its family, its owner and holder, the kind that its zone holds, and one thing more."""
    within = table[thing + m.ZONE] or table[thing + m.LAST_ZONE]
    holds = data[table[within + m.FIELD] + m.FIRST_KIND]
    whose = tracked_holder(thing, seat) << m.ADDRESS_BITS | table[thing + m.OWNER]
    return mix(alike << 24 ^ data[table[thing] + m.FAMILY], whose << 12 ^ holds) | 1


def mend_each_pool(start: int, seat: int) -> None:
    """A pool has all the things among which `deal_all` may have moved a face, whatever their backs."""
    end = len(lists)
    for at in range(start, end, 2):
        thing = lists[at + 1]
        lists[at] = group_of(thing, seat, 0) if data[table[thing] + m.FACE_TOPIC] else 0
    for first in range(start, end, 2):
        group = lists[first]
        if group:
            push(lists, 0)
            for at in range(first, end, 2):
                if lists[at] == group:
                    push(lists, last_id_of(lists[at + 1]) << m.ADDRESS_BITS | lists[at + 1])
                    lists[end] += 1
                    lists[at] = 0
            sort(lists, end + 1)
            for at in range(end + 1, len(lists)):
                lists[at] &= m.ADDRESS_MASK
            obey_facts(end, seat)
            truncate(lists, end)


def deal_again(first: int, salt: int) -> None:
    """Deals the faces of one group: sorted, which forgets which was where, and then at random unless `salt` is 0."""
    group = lists[first]
    things = len(building)
    for at in range(first, len(lists), 2):
        if lists[at] == group:
            push(building, last_id_of(lists[at + 1]) << m.ADDRESS_BITS | lists[at + 1])
            lists[at] = 0
    sort(building, things)  # by id
    faces = len(building)
    for at in range(things, faces):
        face = table[building[at] & m.ADDRESS_MASK]
        push(building, data[face + m.BACK] << 32 | face)
    sort(building, faces)
    for index in range(faces - things):  # each thing draws one of the faces that are left
        thing = building[things + index] & m.ADDRESS_MASK
        other = faces + index + (mix(salt, last_id_of(thing)) % (faces - things - index) if salt else 0)
        table[thing] = building[other] & 0xFFFFFFFF
        building[other] = building[faces + index]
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
        if uses.wider_secrets and is_wider_secret(field):
            secret = not viewers_of(thing, data[field + m.SEEN_BY]) >> seat & 1
        if uses.private_keys:
            secret |= data[field + m.SEEN_BY] >= m.ONE_SEAT and data[field + m.SEEN_BY] != m.ONE_SEAT + seat
        if uses.stored_lists and secret and data[field + m.IS_LIST]:
            guess_items(thing, field)
        elif secret and (table[thing + slot] or data[field + m.HOLDS] != m.MEMBER):
            drawn = mix(mix(registers[m.SEED], table[thing + m.ID]), slot)
            if uses.facts and data[field + m.TOPIC]:
                drawn = allowed_value(thing, field, seat, drawn)
            table[thing + slot] = data[field + m.LOWEST] + drawn % data[field + m.GUESSES]
