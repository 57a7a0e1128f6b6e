"""Lists of features. A list is made at the end of `thoughts`, and has each row once, with how much there is of it."""

from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.knowledge import is_known_to, is_wider_secret, viewers_of
from rulebender.interpreter.runtime.learning import learning_map as p
from rulebender.interpreter.runtime.lookups import face_of, is_player
from rulebender.interpreter.runtime.primitives import data, each, learnt, lessons, mix, push, table, thoughts, uses
from rulebender.interpreter.runtime.search_tree import logarithm


def notice(head: int, first: int, second: int, third: int, amount: int) -> None:
    """Adds to the amount of a feature. One that the player has no row for makes no difference to it."""
    player = thoughts[p.PLAYER]
    key = mix(head << 32 | first, second << 32 | third & 0xFFFFFFFF) | 1
    index = learnt[player + p.INDEX]
    slot = key >> 1 & learnt[player + p.INDEX_MASK]
    while learnt[index + 2 * slot] and learnt[index + 2 * slot] != key:
        slot = slot + 1 & learnt[player + p.INDEX_MASK]
    row = learnt[index + 2 * slot + 1]
    if row:
        if not thoughts[p.PLACES + row]:
            thoughts[p.PLACES + row] = len(thoughts)
            push(thoughts, row, 0)
        thoughts[thoughts[p.PLACES + row] + p.AMOUNT] += amount
    elif not learnt[index + 2 * slot] and len(lessons) < thoughts[p.END_OF_ALLOWANCE]:
        push(lessons, head, first, second, third)


def close_features(start: int) -> None:
    """Ends a list. Amounts become logarithms, as the step from 1 to 2 matters more than that from 20 to 21."""
    for feature in range(start, len(thoughts), p.FEATURE_SIZE):
        thoughts[p.PLACES + thoughts[feature]] = 0
        amount = thoughts[feature + p.AMOUNT]
        thoughts[feature + p.AMOUNT] = p.ONE_AMOUNT if amount == 1 else dampened(amount)
    thoughts[p.WORK] += len(thoughts) - start


def dampened(amount: int) -> int:
    """The logarithm, to base 2, of one more than the amount's size."""
    size = logarithm(1 + (amount if amount > 0 else -amount)) * p.ONE_AMOUNT // (m.UNIT * 693 // 1000)
    return size if amount > 0 else -size


def rounded(number: int) -> int:
    size = number if number > 0 else -number
    bits = 0
    while size >> bits > p.EXACT_NUMBERS:
        bits += 1
    size = size >> bits << bits
    return size if number > 0 else -size


def whose(player: int, seat: int) -> int:
    """The part of a feature's head that names a player, by how far round the table they sit."""
    if not player:
        return 0
    if table[player + m.SEAT] < seat:
        return table[player + m.SEAT] - seat + data[m.SEATS] + 1 << p.WHOSE_SHIFT
    return table[player + m.SEAT] - seat + 1 << p.WHOSE_SHIFT


def seen_from(seat: int) -> int:
    """The part of the head of a feature about a grid, whose two ends mean different things to different seats."""
    return seat + 1 << p.SEAT_SHIFT


def outline_of(face: int) -> int:
    return learnt[learnt[p.KINDS] + data[face + m.KIND]]


def kind_of(face: int) -> int:
    return learnt[outline_of(face) + p.NAMED_KIND]


def is_cell(face: int) -> int:
    return learnt[outline_of(face) + p.IS_CELL]


def face_as_known(thing: int, seat: int) -> int:
    return face_of(thing) if is_known_to(thing, seat) else 0


def notice_fields(head: int, subject: int, thing: int, seat: int) -> None:
    """The `var` fields of a thing that the seat knows."""
    for field in each(data, data[table[thing] + m.VARS]):
        value = table[thing + data[field + m.SLOT]]
        if value and (data[field + m.SEEN_BY] == m.ALL or sees_secret(thing, field, seat)):
            holds = data[field + m.HOLDS]
            sort = p.NUMBER if holds == m.PLAIN else p.WORD if holds == m.MEMBER else p.THING
            if uses.stored_lists and data[field + m.IS_LIST]:
                notice_items(head, subject, field, value, sort, seat)
            else:
                notice_value(head, subject, field, value, sort, seat)


def sees_secret(thing: int, field: int, seat: int) -> int:
    seen_by = data[field + m.SEEN_BY]
    if is_wider_secret(field):
        return viewers_of(thing, seen_by) >> seat & 1
    if seen_by == m.ITS_OWNER:
        return table[thing + m.OWNER] and table[table[thing + m.OWNER] + m.SEAT] == seat
    return seen_by == m.ONE_SEAT + seat


def notice_items(head: int, subject: int, field: int, items: int, sort: int, seat: int) -> None:
    count = table[items] if table[items] < p.MOST_ITEMS else p.MOST_ITEMS
    for at in range(items + 1, items + 1 + count):
        notice_value(head, subject, field, table[at], sort, seat)


def notice_value(head: int, subject: int, field: int, value: int, sort: int, seat: int) -> None:
    """A number is noticed twice: by its size, which carries over to other numbers, and as itself."""
    if sort == p.NUMBER:
        notice(head + p.HOW_MUCH, subject, field, 0, value)
        notice(head + p.WHICH, subject, field, rounded(value), 1)
    elif sort == p.WORD:
        notice(head + p.WHICH, subject, field, value, 1)
    elif sort == p.THING and value:
        which = -whose(value, seat) if is_player(value) else face_as_known(value, seat)
        notice(head + p.WHICH_THING, subject, field, which, 1)
