"""The built-in functions that need code of their own, each under the name that scripts call it by.

dsl/program/builtins.py has their types and their help. Those that go through a list, such as `sum`, are not here: the
lowering fuses them into their query.
"""

from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.budget import spend_on_pass, spend_on_scan
from rulebender.interpreter.runtime.list_functions import built
from rulebender.interpreter.runtime.primitives import building, data, each, fail, lists, push, sort, table, truncate


def reversed(items: int) -> int:
    count = lists[items]
    spend_on_scan(count)
    start = len(building)
    for from_end in range(count):
        push(building, lists[items + count - from_end])
    return built(start)


def distinct(items: int) -> int:
    if lists[items] > m.LONGEST_SEARCHED:
        return distinct_by_sorting(items)
    start = len(building)
    for item in each(lists, items):
        spend_on_scan(len(building) - start + 1)
        at = start
        while at < len(building) and building[at] != item:
            at += 1
        if at == len(building):
            push(building, item)
    return built(start)


def distinct_by_sorting(items: int) -> int:
    """Each item is sorted with its place below it, which brings its first place to the front of its copies."""
    count = lists[items]
    spend_on_pass(count)
    start = len(building)
    for place in range(1, count + 1):
        push(building, lists[items + place] * (m.OFFSET_MASK + 1) + place)
    sort(building, start)
    end = start
    last_place = 0
    for at in range(start, start + count):
        place = building[at] & m.OFFSET_MASK
        if not last_place or lists[items + place] != lists[items + last_place]:
            building[end] = place
            end += 1
        last_place = place
    truncate(building, end)
    sort(building, start)
    for at in range(start, end):
        building[at] = lists[items + building[at]]
    return built(start)


def abs(number: int) -> int:
    if number < 0:
        return -number
    return number


def zone(thing: int) -> int:
    if thing > 0:
        return table[thing + m.ZONE]
    return 0


def holder(thing: int) -> int:
    if thing > 0:
        return table[table[thing + m.ZONE] + m.HOLDER]
    return 0


def next(player: int) -> int:
    return table[player + m.NEXT]


def controller(thing: int) -> int:
    """The player who has it, however deep inside other things, or else its owner."""
    if thing <= 0:
        return 0
    outermost = thing
    depth = 0
    while table[outermost + m.ZONE]:
        outermost = table[table[outermost + m.ZONE] + m.HOLDER]
        depth += 1
    if depth > m.USUAL_DEPTH:
        spend_on_pass(depth)
    if table[outermost + m.OWNER] == outermost:  # only a player is its own owner
        return outermost
    return table[thing + m.OWNER]


def position(thing: int) -> int:
    place = 0
    if zone(thing):
        while thing:
            place += 1
            thing = table[thing + m.PREVIOUS]
    spend_on_scan(place)
    return place


def distance(one: int, other: int) -> int:
    if not one or not other:
        fail(m.NO_CELL)
    face = table[one]
    other_face = table[other]
    if data[face + m.GRID] != data[other_face + m.GRID]:
        fail(m.TWO_GRIDS)
    across = data[face + m.COLUMN] - data[other_face + m.COLUMN]
    down = data[face + m.ROW] - data[other_face + m.ROW]
    across = abs(across)
    down = abs(down)
    if data[face + m.DIAGONAL]:
        return across if across > down else down
    return across + down


def adjacent(one: int, other: int) -> int:
    if not one or not other or data[table[one] + m.GRID] != data[table[other] + m.GRID]:
        return 0
    return distance(one, other) == 1
