"""What a seat notices of an option: its line of the menu, and the things and numbers that it names.

A card is noticed by its name, and also by its kind and what is printed on it. The latter carry over to new cards.
"""

from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.learning import learning_map as p
from rulebender.interpreter.runtime.learning.features import (
    face_as_known,
    is_cell,
    kind_of,
    notice,
    notice_fields,
    notice_value,
    outline_of,
    seen_from,
    whose,
)
from rulebender.interpreter.runtime.learning.table_features import notice_contents
from rulebender.interpreter.runtime.lookups import is_player
from rulebender.interpreter.runtime.primitives import data, each, learnt, options, table


def notice_option(record: int, seat: int) -> None:
    branch = options[record + m.BRANCH] >> m.BRANCH_SHIFT
    notice(p.LINE, branch, 0, 0, 1)
    sorts = learnt[learnt[p.BRANCHES] + branch]
    for position in range(learnt[sorts]):
        gap = branch * p.MOST_ARGUMENTS + position
        sort = learnt[sorts + 1 + position]
        value = options[record + m.ARGUMENTS + position]
        if sort != p.THING:
            notice_value(p.ARGUMENT, gap, 0, value, sort, seat)
        elif is_player(value):
            notice_value(p.ARGUMENT, gap, 0, value, sort, seat)
            notice_fields(p.ITS_FIELD, gap, value, seat)
        elif value:
            notice_named_thing(gap, value, seat)


def notice_named_thing(gap: int, thing: int, seat: int) -> None:
    """`gap` stands for the line, and the place in it that the thing or the design fills."""
    face = face_as_known(thing, seat)
    if face and is_cell(face):
        notice_named_cell(gap, thing, seat)
        return
    notice(p.CARD, gap, face, 0, 1)
    within = table[thing + m.ZONE] if thing > 0 else 0
    player = table[table[within + m.HOLDER] + m.OWNER] or (thing > 0 and table[thing + m.OWNER])
    notice(p.PLACE + whose(player, seat), gap, table[within + m.FIELD], kind_of(face) if face else 0, 1)
    if not face:
        return
    for trait in each(learnt, outline_of(face) + p.TRAITS):
        value = data[face + learnt[trait + p.TRAIT_SLOT]]
        if value:
            notice_value(p.PRINTED, gap, trait, value, learnt[trait + p.TRAIT_SORT], seat)
    if thing > 0:
        notice_fields(p.ITS_FIELD, gap, thing, seat)
        notice_contents(p.HOLDS, gap, 0, thing, seat)


def notice_named_cell(gap: int, cell: int, seat: int) -> None:
    notice(p.CARD + seen_from(seat), gap, table[cell], 0, 1)
    notice_fields(p.ITS_FIELD + seen_from(seat), gap, cell, seat)
    notice_contents(p.HOLDS, gap, 0, cell, seat)
    for neighbour in each(data, data[table[cell] + m.NEIGHBOURS]):
        notice_contents(p.HOLDS, gap, 1, neighbour, seat)
