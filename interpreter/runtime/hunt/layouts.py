"""Notes each different layout of a small table, so that a maze or a puzzle is gone through even where no number grows.

A layout is where the things lie, and what their fields hold. Numbers are blurred, or a turn counter would make every
position new. It is noted twice: with each number as only 0 or more, and with the small ones told apart.
"""

from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.hunt import hunt_map as h
from rulebender.interpreter.runtime.hunt.marks import mark_for, offer_value
from rulebender.interpreter.runtime.primitives import data, each, job, marks, mix, table


def note_layouts() -> None:
    if len(table) > h.LARGEST_SMALL_TABLE or job[h.LAYOUTS_NOTED] >= h.MOST_LAYOUTS:
        return
    note_layout(layout_hash(1))
    if job[h.LAYOUTS_NOTED] < h.MOST_LAYOUTS >> 1:
        note_layout(layout_hash(h.LARGEST_SMALL_NUMBER))


def note_layout(hashed: int) -> None:
    mark = mark_for(h.LAYOUT, 0, hashed)
    if mark and not marks[mark + h.STANDING]:
        job[h.LAYOUTS_NOTED] += 1
    # New layouts are too common to keep a try going.
    news = job[h.NEWS]
    offer_value(mark, 0)
    job[h.NEWS] = news


def layout_hash(largest: int) -> int:
    """A sum, so that it is the same whichever copy of a card lies where."""
    hashed = 0
    for family in each(data, data[m.FAMILIES]):
        thing = table[family + m.OLDEST]
        while thing:
            hashed += thing_hash(thing, largest) >> 16
            thing = table[thing + m.SIBLING]
    return hashed


def thing_hash(thing: int, largest: int) -> int:
    job[h.WORK] += 2 + data[data[table[thing] + m.VARS]]
    hashed = mix(table[thing], table[thing + m.ZONE])
    for field in each(data, data[table[thing] + m.VARS]):
        word = table[thing + data[field + m.SLOT]]
        if data[field + m.IS_LIST]:
            word = table[word]  # its length
        if data[field + m.HOLDS] == m.PLAIN and (word < 0 or word > largest):
            word = largest
        hashed = mix(hashed, word)
    return hashed
