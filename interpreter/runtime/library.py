"""Lists, and the meaning of each built-in function. A list is an address in `lists`."""

from rulebender.dsl import limits
from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.primitives import (
    building,
    copy,
    data,
    fail,
    hooks,
    last,
    lists,
    past,
    push,
    registers,
    sort,
    table,
    truncate,
)


def spend(steps: int) -> None:
    registers[m.FUEL] -= steps
    if registers[m.FUEL] < 0:
        fail(m.ENDLESS)


def built(start: int) -> int:
    """The list of what has been pushed on `building` since it had this size."""
    made = len(lists)
    count = len(building) - start
    if made + count > limits.LIST_WORDS:
        fail(m.LISTS_TOO_LONG)
    push(lists, count)
    copy(lists, building, start, count)
    truncate(building, start)
    return made


def ordered(start: int) -> int:
    """Like `built`, from pairs of a key and an item, by key and then as they came."""
    pairs = len(building)
    for at in range(start, pairs, 2):
        push(building, (building[at] + limits.NUMBER) << 24 | at - start)
    sort(building, pairs)
    for at in range(pairs, len(building)):
        building[at] = building[start + (building[at] & 0xFFFFFF) + 1]
    made = built(pairs)
    truncate(building, start)
    return made


def contains(items: int, item: int) -> int:
    spend(lists[items])
    for at in range(items + 1, items + 1 + lists[items]):
        if lists[at] == item:
            return 1
    return 0


def same_thing(one: int, other: int) -> int:
    """A design counts as the same as each thing made from it."""
    return one == other or (one ^ other < 0 and same_face(one, other))


def same_face(one: int, other: int) -> int:
    face = face_of(one)
    return face == face_of(other)


def contains_thing(items: int, thing: int) -> int:
    spend(lists[items])
    for at in range(items + 1, items + 1 + lists[items]):
        item = lists[at]
        if same_thing(item, thing):
            return 1
    return 0


def holds_design(within: int, design: int) -> int:
    spend(table[within + m.SIZE])
    thing = table[within + m.FIRST]
    while thing and table[thing] != -design:
        thing = table[thing + m.NEXT]
    return thing != 0


def lies_in(thing: int, within: int) -> int:
    return table[thing + m.ZONE] == (within or -1) if thing >= 0 else holds_design(within, thing)


def same_items(one: int, other: int, things: int) -> int:
    spend(lists[one])
    for at in range(lists[one] + 1):
        if lists[one + at] != lists[other + at] and not (
            things and at and same_thing(lists[one + at], lists[other + at])
        ):
            return 0
    return 1


def strike(items: int, item: int) -> None:
    """Takes the first such item out of a list that nothing else uses."""
    found = 0
    for at in range(items + 1, items + lists[items]):
        found = found or lists[at] == item
        lists[at] = lists[at + 1] if found else lists[at]
    lists[items] -= 1


def reversed(items: int) -> int:
    spend(lists[items])
    start = len(building)
    for index in range(lists[items]):
        push(building, lists[items + lists[items] - index])
    return built(start)


def distinct(items: int) -> int:
    start = len(building)
    for at in range(items + 1, items + 1 + lists[items]):
        spend(len(building) - start + 1)
        seen = start
        while seen < len(building) and building[seen] != lists[at]:
            seen += 1
        if seen == len(building):
            push(building, lists[at])
    return built(start)


def abs(number: int) -> int:
    return -number if number < 0 else number


def face_of(thing: int) -> int:
    return -thing if thing < 0 else table[thing]


def zone(thing: int) -> int:
    return table[thing + m.ZONE] if thing > 0 else 0


def holder(thing: int) -> int:
    return table[table[thing + m.ZONE] + m.HOLDER] if thing > 0 else 0


def in_play(thing: int) -> int:
    return table[table[thing + m.ZONE] + m.IN_PLAY] if thing > 0 else 0


def next(player: int) -> int:
    return table[player + m.NEXT]


def controller(thing: int) -> int:
    if thing <= 0:
        return 0
    outer = thing
    while table[outer + m.ZONE]:
        outer = table[table[outer + m.ZONE] + m.HOLDER]
    return outer if table[outer + m.OWNER] == outer else table[thing + m.OWNER]


def position(thing: int) -> int:
    place = 0
    if zone(thing):
        while thing:
            place += 1
            thing = table[thing + m.PREVIOUS]
    spend(place)
    return place


def thing_at(within: int, place: int) -> int:
    if place < 1 or place > table[within + m.SIZE]:
        return 0
    spend(place)
    thing = table[within + m.FIRST]
    for _ in range(1, place):
        thing = table[thing + m.NEXT]
    return thing


def oldest(face: int) -> int:
    thing = table[data[face + m.FAMILY]]
    while thing and (table[thing] != face or not table[thing + m.ID]):
        spend(1)
        thing = table[thing + m.SIBLING]
    return thing


def distance(one: int, other: int) -> int:
    if not one or not other:
        fail(m.NO_CELL)
    across = data[table[one] + m.COLUMN] - data[table[other] + m.COLUMN]
    down = data[table[one] + m.ROW] - data[table[other] + m.ROW]
    across = abs(across)
    down = abs(down)
    if data[table[one] + m.DIAGONAL]:
        return across if across > down else down
    return across + down


def adjacent(one: int, other: int) -> int:
    return one != 0 and other != 0 and distance(one, other) == 1


def remember() -> int:
    """Puts a copy of the table and the live hooks on `past`, and says where."""
    start = len(past)
    push(past, len(table), len(hooks))
    copy(past, table, 0, len(table))
    copy(past, hooks, 0, len(hooks))
    return start


def recall_last_check() -> None:
    """Points `old` at the last check, and notes the present for the next. The caller truncates `past` afterwards."""
    now = remember()
    registers[m.THEN] = len(past) if len(last) else now
    size = len(past) - now
    copy(past, last, 0, len(last))
    truncate(last, 0)
    copy(last, past, now, size)


def table_then(at: int) -> int:
    """A thing that did not exist yet reads as it is now."""
    return past[registers[m.THEN] + 2 + at] if at < past[registers[m.THEN]] else table[at]


def hooks_then(at: int) -> int:
    return past[registers[m.THEN] + 2 + past[registers[m.THEN]] + at]


def hook_count_then() -> int:
    return past[registers[m.THEN] + 1]
