"""Which `after` hooks watch an effect, when something has left play. docs/language/looking-back.md has the rule."""

from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.departures import mentions
from rulebender.interpreter.runtime.live_hooks import candidates
from rulebender.interpreter.runtime.primitives import data, departures, hooks, lists, push, table, truncate


def departure_of_an_argument(arguments: int, things: int, since: int) -> int:
    """Of the first argument that has left play since the effect began, or NO_DEPARTURE. `things` is a mask of them."""
    while things:
        departure = since
        while things & 1 and departure < len(departures):
            if departures[departure + m.LEAVER] == lists[arguments]:
                return departure
            departure += departures[departure + m.DEPARTURE_SIZE]
        things >>= 1
        arguments += 1
    return m.NO_DEPARTURE


def list_watchers(point: int, arguments: int, about: int, things: int, since: int, left: int) -> None:
    """As `candidates`, but with the hooks that have left since the departure `since`.

    Unless `left` is NO_DEPARTURE, the cards that came after that departure are left out.
    """
    start = len(lists)
    is_newer = 0
    for entry in range(0, len(hooks), m.ENTRY_SIZE):
        hook = hooks[entry + m.ENTRY_HOOK]
        this = hooks[entry + m.ENTRY_THIS]
        departure = -1 - hooks[entry + m.ENTRY_POINT]  # which is negative for a live hook
        if not hook:
            is_newer |= departure >= 0 and departure == left
        elif data[hook + m.POINT] == point:
            was_there = not is_newer or data[hook + m.LASTING] or data[hook + m.ABOUT]
            lingers = departure >= since and still_watches(hook, this, departure, arguments, things)
            if was_there and (departure < 0 or lingers):
                add_watcher(start, len(lists), hook, this)

    # What is left to add are the hooks that are about their own card, which `candidates` lists after the live ones.
    end = len(lists)
    candidates(point, arguments, about)
    for pair in range(end + table[m.LIVE + point] * m.PAIR_SIZE, len(lists), m.PAIR_SIZE):
        hook = lists[pair + m.PAIR_HOOK]
        this = lists[pair + m.PAIR_THIS]
        if not is_listed(start, end, hook, this):
            lists[end + m.PAIR_HOOK] = hook
            lists[end + m.PAIR_THIS] = this
            end += m.PAIR_SIZE
    truncate(lists, end)


def still_watches(hook: int, this: int, departure: int, arguments: int, things: int) -> int:
    """A block that is about the thing that left does not follow it into other effects."""
    thing = departures[departure + m.LEAVER]
    if not data[hook + m.LASTING] or not mentions(this, thing):
        return 1
    while things and not (things & 1 and lists[arguments] == thing):
        things >>= 1
        arguments += 1
    return things != 0


def add_watcher(start: int, end: int, hook: int, this: int) -> None:
    """A card that has left and come back has both a trace and a live hook, and watches once."""
    if not is_listed(start, end, hook, this):
        push(lists, hook, this)


def is_listed(start: int, end: int, hook: int, this: int) -> int:
    for pair in range(start, end, m.PAIR_SIZE):
        if lists[pair + m.PAIR_THIS] == this and lists[pair + m.PAIR_HOOK] == hook:
            return 1
    return 0
