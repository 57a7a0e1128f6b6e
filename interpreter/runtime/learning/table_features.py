"""What a seat notices of the table.

Nothing here may depend on what the seat does not know. Of the things that it cannot see, it counts only how many of
each face a player has. Those are the counts that dealing.py keeps in every guess.
"""

from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.knowledge import is_known_to, tracked_holder
from rulebender.interpreter.runtime.learning import learning_map as p
from rulebender.interpreter.runtime.learning.features import is_cell, kind_of, notice, notice_fields, seen_from, whose
from rulebender.interpreter.runtime.learning.totals import add_to_totals, notice_leads, notice_totals
from rulebender.interpreter.runtime.primitives import data, each, options, registers, table, thoughts


def notice_table(seat: int) -> None:
    notice(p.ALWAYS, 0, 0, 0, 1)
    notice(p.ALWAYS + seen_from(seat), 0, 0, 0, 1)
    for record in range(0, len(options), registers[m.WIDTH]):
        notice(p.ON_OFFER, options[record + m.BRANCH] >> m.BRANCH_SHIFT, 0, 0, 1)
    for family in each(data, data[m.FAMILIES]):
        thing = table[family + m.OLDEST]
        while thing:
            if table[thing + m.ID] and not table[thing + m.ZONE]:
                notice_fixture(thing, seat)
            else:
                count = 1
                while is_like_the_next(thing):
                    thing = table[thing + m.SIBLING]
                    count += 1
                notice_things(thing, count, seat)
                thoughts[p.WORK] += count >> 2
            thoughts[p.WORK] += 1
            thing = table[thing + m.SIBLING]
    notice_totals(seat)
    notice_leads(seat)


def notice_fixture(fixture: int, seat: int) -> None:
    """The game, a player or a cell."""
    if is_cell(table[fixture]):
        notice_fields(p.FIELD_OF + seen_from(seat), table[fixture], fixture, seat)
        return
    player = whose(table[fixture + m.OWNER], seat)
    notice_fields(p.FIELD_IN + player, 0, fixture, seat)
    for field in each(data, data[table[fixture] + m.ZONES]):
        size = table[fixture + data[field + m.SLOT] + m.SIZE]
        if size:
            notice(p.ZONE_SIZE + player, field, 0, 0, size)


def is_like_the_next(thing: int) -> int:
    """Whether the next of its family has the same features. A pile of copies is noticed all at once, to save time."""
    other = table[thing + m.SIBLING]
    within = table[thing + m.ZONE]
    if not other or table[other] != table[thing] or table[other + m.ZONE] != within or not within:
        return 0
    if table[other + m.KNOWN] != table[thing + m.KNOWN] or table[other + m.OWNER] != table[thing + m.OWNER]:
        return 0
    if data[data[table[thing] + m.VARS]] or is_on_a_cell(thing):
        return 0
    zone = table[within + m.FIELD]
    return not place_in(thing, zone) and not place_in(other, zone)


def is_on_a_cell(thing: int) -> int:
    holder = table[table[thing + m.ZONE] + m.HOLDER]
    return not table[holder + m.ZONE] and is_cell(table[holder])


def notice_things(thing: int, count: int, seat: int) -> None:
    """So many like this one. One that was destroyed unseen still counts, or the seat could tell which face had gone."""
    within = table[thing + m.ZONE]
    is_known = is_known_to(thing, seat)
    if is_known and not within:
        return
    face = table[thing]
    possessor = tracked_holder(thing, seat) or table[thing + m.OWNER]
    notice(p.HAS + whose(possessor, seat), face, 0, 0, count)
    if possessor:
        add_to_totals(face, count, table[possessor + m.SEAT])
    if not is_known:
        return
    holder = table[within + m.HOLDER]
    player = whose(table[holder + m.OWNER] or table[thing + m.OWNER], seat)
    zone = table[within + m.FIELD]
    if is_on_a_cell(thing):
        notice_on_cell(thing, holder, player, seat)
    else:
        notice(p.LIES + player, face, zone, place_in(thing, zone), count)
    if data[data[face + m.VARS]]:
        notice_fields(p.FIELD_IN + player, zone, thing, seat)
        if table[within + m.IN_PLAY]:
            notice_fields(p.FIELD_OF + player, face, thing, seat)


def place_in(thing: int, zone: int) -> int:
    """From 1, if the zone is ordered and the thing is among its first few; or else 0."""
    if not data[zone + m.ORDERED]:
        return 0
    for place in range(1, p.FIRST_PLACES + 1):
        thing = table[thing + m.PREVIOUS]
        if not thing:
            return place
    return 0


def notice_on_cell(thing: int, cell: int, player: int, seat: int) -> None:
    """Where it stands, what is marked there, and who is near."""
    face = table[thing]
    notice(p.STANDS + player + seen_from(seat), face, table[cell], 0, 1)
    notice_fields(p.UNDERFOOT + player + seen_from(seat), face, cell, seat)
    head = p.NEAR + player
    notice_contents(head, kind_of(face), 0, cell, seat)
    for neighbour in each(data, data[table[cell] + m.NEIGHBOURS]):
        notice_contents(head, kind_of(face), 1, neighbour, seat)


def notice_contents(head: int, subject: int, steps: int, holder: int, seat: int) -> None:
    """The known things in a holder's zones, by whose they are and by kind."""
    for field in each(data, data[table[holder] + m.ZONES]):
        thing = table[holder + data[field + m.SLOT] + m.FIRST]
        while thing:
            if is_known_to(thing, seat):
                notice(head, subject, kind_of(table[thing]), whose(table[thing + m.OWNER], seat) + steps, 1)
            thoughts[p.WORK] += 1
            thing = table[thing + m.NEXT]
