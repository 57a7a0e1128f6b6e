"""Who knows which thing is which.

Each thing has a mask of the seats that know its face. That alone would leak, because events name things by id: a seat
that once saw card 17 could follow it through a shuffle. So all the things of a zone take new ids when it is shuffled,
and also when one of them that was picked unseen leaves it, or stays while another leaves.

Those who see into a zone know all that it holds, but for the things that were put there `unseen`. Such a thing stays
so until it is moved again, or shown to all of them at once.
"""

from rulebender.dsl import limits
from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.blurring import blur_facts
from rulebender.interpreter.runtime.budget import spend_on_pass, spend_on_scan
from rulebender.interpreter.runtime.builtin_functions import zone
from rulebender.interpreter.runtime.lookups import is_player
from rulebender.interpreter.runtime.mentions import holder_id, zone_number
from rulebender.interpreter.runtime.primitives import (
    RECORDING,
    data,
    each,
    emit,
    emit_words,
    push,
    registers,
    table,
    truncate,
    uses,
    words,
)


def is_known_to(thing: int, seat: int) -> int:
    """A design has no secrets, and nor has `none`."""
    if thing <= 0:
        return 1
    return table[thing + m.KNOWN] >> seat & 1


def show(thing: int, seats: int) -> None:
    if thing <= 0:
        return
    if table[thing + m.ZONE] and table[thing + m.PICKED]:
        table[thing + m.PICKED] |= seats
    if uses.unseen:
        turn_up(thing, seats)
    if table[thing + m.ID] and table[thing + m.KNOWN] & seats != seats:
        table[thing + m.KNOWN] |= seats
        if RECORDING:
            emit(m.SHOWN, table[thing + m.ID], table[thing + m.KNOWN])


def turn_up(thing: int, seats: int) -> None:
    """If it lies unseen, and these seats are all who see into its zone."""
    within = table[thing + m.ZONE]
    viewers = table[within + m.VIEWERS]
    if uses.secret_teams and data[table[within + m.FIELD] + m.SEEN_BY] == m.ITS_TEAM:
        viewers = data[m.EVERYONE]  # or its turning up would tell who is on the team
    if within and table[thing + m.UNSEEN] and viewers | seats == seats:
        table[thing + m.UNSEEN] = 0
        table[thing + m.KNOWN] |= seats
        if RECORDING:
            emit(m.SHOWN, table[thing + m.ID], table[thing + m.KNOWN] + m.LIES_UNSEEN)


def lay(thing: int, within: int, unseen: int) -> None:
    """Notes how a thing lies in the zone that it is put in. Nobody sees into a hidden zone, so there it is all one."""
    is_hidden = data[table[within + m.FIELD] + m.SEEN_BY] == m.NOBODY
    table[thing + m.UNSEEN] = m.LIES_UNSEEN if unseen and not is_hidden else 0


def known_as_told(thing: int) -> int:
    """The seats that know a thing, as the event of its coming to a zone has them."""
    return table[thing + m.KNOWN] + table[thing + m.UNSEEN]


def note_unseen_transfer(thing: int, within: int) -> None:
    """A thing has come into a holder's zones, or has left them. Whoever does not know it no longer knows them all."""
    holder = table[within + m.HOLDER]
    if is_player(holder):
        table[holder + m.UNTRACKED] |= data[m.EVERYONE] ^ table[thing + m.KNOWN]


def note_unseen_stray(thing: int, owner: int) -> None:
    """A thing is made outside its owner's zones. Whoever does not know it cannot tell it from one made inside."""
    if owner:
        table[owner + m.UNTRACKED] |= data[m.EVERYONE] ^ table[thing + m.KNOWN]


def tracked_holder(thing: int, seat: int) -> int:
    """The player in whose zone a thing lies or last lay, if the seat has seen all that player gain and lose; or 0."""
    holder = table[(table[thing + m.ZONE] or table[thing + m.LAST_ZONE]) + m.HOLDER]
    if is_player(holder) and not table[holder + m.UNTRACKED] >> seat & 1:
        return holder
    return 0


def hand_over(thing: int) -> None:
    """After its owner has changed: who sees into its private zones changes too."""
    owner = table[thing + m.OWNER]
    viewers = 1 << table[owner + m.SEAT] if owner else 0
    for field in each(data, data[table[thing] + m.ZONES]):
        if data[field + m.SEEN_BY] == m.ITS_OWNER:
            table[thing + data[field + m.SLOT] + m.VIEWERS] = viewers
        if uses.wider_secrets and is_wider_secret(field):
            table[thing + data[field + m.SLOT] + m.VIEWERS] = viewers_of(thing, data[field + m.SEEN_BY])


def is_wider_secret(field: int) -> int:
    """Whether it is `private to team` or `hidden from owner`."""
    return data[field + m.SEEN_BY] == m.ITS_TEAM or data[field + m.SEEN_BY] == m.THE_OTHERS


def viewers_of(thing: int, seen_by: int) -> int:
    """The seats that see such a zone or field of a thing."""
    owner = table[thing + m.OWNER]
    own = 1 << table[owner + m.SEAT] if owner else 0
    if seen_by == m.THE_OTHERS:
        return data[m.EVERYONE] - own
    return own | table[owner + m.TEAMMATES]


def note_pick(thing: int, pickers: int) -> int:
    """Marks a thing that was picked from a zone which not everybody sees, so that its next move gives nothing away.

    Says whether it did. `pickers` is a mask of the seats that know which thing was picked.
    """
    if registers[m.UNWATCHED]:
        return 0
    within = zone(thing)
    if not within or table[within + m.VIEWERS] == data[m.EVERYONE]:
        return 0
    if uses.wider_secrets and data[table[within + m.FIELD] + m.SEEN_BY] == m.THE_OTHERS:
        return 0  # such a hand is held up for all to see, so they see which place is picked
    table[thing + m.PICKED] = m.WAS_PICKED | pickers | registers[m.DECISIONS] << m.PICKED_AT_SHIFT
    if not registers[m.FACTLESS]:
        table[within + m.MAY_HOLD_PICKS] = 1
    return 1


def hide_among_picks(thing: int, within: int) -> None:
    """Before a thing leaves a zone. To see which things leave would tell which was picked to stay.

    So while one of those is there, any other leaves as if it had been picked by the same seats. If somebody else knew
    the things, that goes on until the next decision, or they could tell the picked one by where it stopped.
    """
    if not data[m.LOOKS_BACK]:
        return
    now = registers[m.DECISIONS] + 1
    pickers = data[m.EVERYONE]
    if table[within + m.MAY_HOLD_PICKS] >> m.PICKED_AT_SHIFT == now:
        pickers &= table[within + m.MAY_HOLD_PICKS]
    knowers = 0
    if table[within + m.SIZE] > limits.LONG_PASS:
        spend_on_scan(table[within + m.SIZE])
    other = table[within + m.FIRST]
    while other:
        knowers |= table[other + m.KNOWN]
        if table[other + m.PICKED]:
            pickers &= table[other + m.PICKED]
        other = table[other + m.NEXT]

    outsiders = data[m.EVERYONE] - (pickers | table[within + m.VIEWERS])
    if not outsiders:
        table[within + m.MAY_HOLD_PICKS] = 0
        return
    if knowers & outsiders:
        table[within + m.MAY_HOLD_PICKS] = pickers | now << m.PICKED_AT_SHIFT
    if not table[thing + m.PICKED]:
        table[thing + m.PICKED] = m.WAS_PICKED | pickers


def rename(within: int, picked: int, keeping: int) -> None:
    """Gives a zone's things new ids, the `picked` one first, so that none can be followed by its id or position.

    Only the zone's viewers, and the seats in `keeping`, go on knowing what they knew. For a shuffle, `picked` is 0.
    """
    if registers[m.UNWATCHED]:
        return
    spend_on_pass(table[within + m.SIZE] >> 2)
    viewers = table[within + m.VIEWERS]
    if uses.facts and not registers[m.FACTLESS]:
        followers = (viewers | table[picked + m.PICKED]) & data[m.EVERYONE] if picked else 0
        blur_facts(within, followers, keeping)
    first_id = table[m.LAST_ID] + 1
    last_id = first_id if picked else first_id - 1
    if RECORDING:
        start = len(words)  # the event lists the old ids, in the order of the new
        if picked:
            push(words, table[picked + m.ID])
    thing = table[within + m.FIRST]
    while thing:
        seeing = onlookers(thing, viewers, picked) if uses.unseen else viewers
        table[thing + m.KNOWN] = table[thing + m.KNOWN] & keeping | seeing
        if not picked or not table[thing + m.MIXED]:
            table[thing + m.MIXED] = first_id
        if thing == picked:
            table[thing + m.ID] = first_id
        else:
            if RECORDING:
                push(words, table[thing + m.ID])
            last_id += 1
            table[thing + m.ID] = last_id
        thing = table[thing + m.NEXT]
    if RECORDING:
        emit_words(start, m.SHUFFLED, holder_id(within), zone_number(within), first_id, keeping, viewers, picked)
        truncate(words, start)
    table[m.LAST_ID] = last_id


def onlookers(thing: int, viewers: int, picked: int) -> int:
    """Those of a zone's viewers who know a thing after `rename`.

    They learn nothing of one that lies unseen, and lose it in a shuffle. In a pick they see which is taken.
    """
    if not table[thing + m.UNSEEN]:
        return viewers
    return table[thing + m.KNOWN] & viewers if picked else 0
