"""Changes an earlier shuffle so that other cards are to hand now, and all else is as it was.

A combination needs its last card in a position that took long to reach, and by then the deck's order is settled. So
that card changes places, in the shuffle that they shared, with one that has lain unused in a hand ever since. The
edited answers are then played from the start, so the game is as legal as any, even if it comes out differently.
"""

from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.hunt import hunt_map as h
from rulebender.interpreter.runtime.hunt.players import is_in_focus
from rulebender.interpreter.runtime.hunt.steps import roll
from rulebender.interpreter.runtime.hunt.trails import hash_of_key
from rulebender.interpreter.runtime.primitives import data, each, job, table, trails


def swap_in_cards() -> int:
    """Edits the trail in hand, which the game in hand then no longer fits. It says whether it changed anything."""
    swaps = 0
    for at in range(h.FOCUS, h.FOCUS + h.FOCUS_SIZE):
        wanted = undealt_copy(job[at]) if job[at] else 0
        if wanted:
            swaps += swap_answers(wanted, card_to_give_up(wanted))
    if roll(2):
        for family in each(data, data[m.FAMILIES]):
            swaps += renew_hands(table[family + m.OLDEST])
    return swaps


def renew_hands(thing: int) -> int:
    """Swaps about half of the cards in hands, from this one on, each for a stranger to that hand."""
    swaps = 0
    while thing:
        if table[thing + m.ZONE] and table[thing + m.MIXED] and is_in_a_hand(thing) and roll(2):
            other = undealt_stranger(thing)
            swaps += swap_answers(thing, other) if other and not is_in_focus(table[thing]) else 0
        thing = table[thing + m.SIBLING]
    return swaps


def undealt_stranger(held: int) -> int:
    """One of the same shuffle, drawn by lot from those of which the hand has no copy; or 0."""
    job[h.WORK] += table[m.THING_COUNT]
    found = 0
    count = 0
    thing = table[data[table[held] + m.FAMILY] + m.OLDEST]
    while thing:
        is_spare = table[thing + m.MIXED] == table[held + m.MIXED] and is_undealt(thing)
        if is_spare and not is_in_focus(table[thing]) and not has_copy(table[held + m.ZONE], table[thing]):
            count += 1
            found = thing if roll(count) == 0 else found
        thing = table[thing + m.SIBLING]
    return found


def has_copy(within: int, face: int) -> int:
    """As `holds_design`, but the game pays no steps for it."""
    thing = table[within + m.FIRST]
    while thing and table[thing] != face:
        thing = table[thing + m.NEXT]
    return thing != 0


def undealt_copy(face: int) -> int:
    """One that lies where nobody sees it, drawn by lot; or 0."""
    found = 0
    count = 0
    thing = table[data[face + m.FAMILY] + m.OLDEST]
    while thing:
        if table[thing] == face and table[thing + m.MIXED] and is_undealt(thing):
            count += 1
            found = thing if roll(count) == 0 else found
        thing = table[thing + m.SIBLING]
    return found


def is_undealt(thing: int) -> int:
    return table[thing + m.ZONE] and not table[table[thing + m.ZONE] + m.VIEWERS]


def card_to_give_up(wanted: int) -> int:
    """One of the same shuffle that lies in a hand, drawn by lot; or else the next to be dealt."""
    found = table[table[wanted + m.ZONE] + m.FIRST]
    count = 0
    thing = table[data[table[wanted] + m.FAMILY] + m.OLDEST]
    while thing:
        is_held = table[thing + m.MIXED] == table[wanted + m.MIXED] and is_in_a_hand(thing)
        if is_held and not is_in_focus(table[thing]):
            count += 1
            found = thing if roll(count) == 0 else found
        thing = table[thing + m.SIBLING]
    return found


def is_in_a_hand(thing: int) -> int:
    viewers = table[table[thing + m.ZONE] + m.VIEWERS]
    return viewers and (viewers != data[m.EVERYONE] or data[m.SEATS] == 1)


def swap_answers(one: int, other: int) -> int:
    first = last_dealing_of(one)
    second = last_dealing_of(other)
    if not first or not second or first == second:
        return 0
    word = trails[first]
    trails[first] = trails[second]
    trails[second] = word
    return 1


def last_dealing_of(thing: int) -> int:
    """Where the trail in hand has chance's last pick of it, or 0."""
    wanted = hash_of_key(table[thing + m.KEY])
    at = len(trails)
    while at > job[h.TRAIL] + h.ANSWERS:
        at -= 1
        if trails[at] >> h.CHANCE_SHIFT and trails[at] >> h.OPTION_SHIFT & h.OPTION_MASK == wanted:
            return at
    return 0
