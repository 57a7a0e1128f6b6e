"""Building and searching lists. A list is an address in `lists`, where there is a count and then the items."""

from rulebender.dsl import limits
from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.budget import spend_on_scan
from rulebender.interpreter.runtime.chance import draw
from rulebender.interpreter.runtime.lookups import same_thing
from rulebender.interpreter.runtime.primitives import (
    building,
    copy,
    data,
    each,
    fail,
    lists,
    push,
    registers,
    sort,
    table,
    truncate,
)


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
    """Like `built`, but from pairs of a key and an item. The list is in order of key, and then as the pairs came.

    Only plain numbers can be sorted, so each pair is stood for by one: its key, above its offset.
    """
    pairs_end = len(building)
    for pair in range(start, pairs_end, 2):
        key = building[pair] + limits.NUMBER  # which is never negative
        push(building, key << m.OFFSET_BITS | pair - start)
    sort(building, pairs_end)
    for at in range(pairs_end, len(building)):
        pair = start + (building[at] & m.OFFSET_MASK)
        building[at] = building[pair + 1]
    made = built(pairs_end)
    truncate(building, start)
    return made


def contains(items: int, sought: int) -> int:
    spend_on_scan(lists[items])
    for item in each(lists, items):
        if item == sought:
            return 1
    return 0


def contains_thing(items: int, sought: int) -> int:
    """It is quicker to compare them all than to stop at a place that the processor cannot foresee."""
    spend_on_scan(lists[items])
    is_found = 0
    signs = 0
    for item in each(lists, items):
        is_found |= item == sought
        signs |= item ^ sought
    if is_found or signs >= 0:
        return is_found
    return contains_the_like(items, sought)


def contains_the_like(items: int, sought: int) -> int:
    """Where designs meet things."""
    for item in each(lists, items):
        if same_thing(item, sought):
            return 1
    return 0


def same_items(one: int, other: int, are_things: int) -> int:
    count = lists[one]
    spend_on_scan(count)
    if count != lists[other]:
        return 0
    for position in range(1, count + 1):
        mine = lists[one + position]
        theirs = lists[other + position]
        if mine != theirs and not (are_things and same_thing(mine, theirs)):
            return 0
    return 1


def strike(items: int, item: int) -> None:
    """Takes the first such item out of a list that has it, and that nothing else uses."""
    final = items + lists[items]
    at = items + 1
    while at < final and lists[at] != item:
        at += 1
    while at < final:
        lists[at] = lists[at + 1]
        at += 1
    lists[items] -= 1


def strike_picked(items: int, start: int, key: int, is_secret: int, are_things: int) -> None:
    """After a guess has made a new list for a pick of several. Those picked so far lie on `building` from `start` on.

    Any that the guesser did not see picked are picked again at random.
    """
    is_onlooker = registers[m.GUESSER] and registers[m.GUESSER] != 1 << registers[m.ASKED]
    for at in range(start, len(building)):
        is_unseen = is_secret or (are_things and is_out_of_sight(building[at]))
        if is_onlooker and is_unseen and lists[items]:
            building[at] = lists[items + 1 + draw(key) % lists[items]]
        if contains(items, building[at]):
            strike(items, building[at])


def is_out_of_sight(thing: int) -> int:
    return thing > 0 and table[thing + m.ZONE] and table[table[thing + m.ZONE] + m.VIEWERS] != data[m.EVERYONE]


def picked_at_random(items: int, wanted: int, may_stop: int, key: int) -> int:
    """A list of what a random player would pick from a list that nothing else uses."""
    start = len(building)
    while len(building) - start < wanted and lists[items]:
        index = draw(key) % (lists[items] + may_stop)
        if index == lists[items]:
            break
        push(building, lists[items + 1 + index])
        strike(items, lists[items + 1 + index])
    return built(start)
