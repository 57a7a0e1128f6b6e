"""Finding things, and comparing them. Wherever a thing is wanted, a design or `none` may come too."""

from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.budget import spend_on_scan
from rulebender.interpreter.runtime.primitives import data, table


def face_of(thing: int) -> int:
    if thing < 0:
        return -thing
    return table[thing]


def in_play(thing: int) -> int:
    if thing > 0:
        return table[table[thing + m.ZONE] + m.IN_PLAY]
    return 0


def is_player(thing: int) -> int:
    """Only a player is its own owner."""
    return thing > 0 and table[thing + m.OWNER] == thing


def is_of_kinds(kind: int, field: int) -> int:
    """Whether a kind is one that a zone holds, or one that has a `var`."""
    return kind >= data[field + m.FIRST_KIND] and kind <= data[field + m.LAST_KIND]


def same_thing(one: int, other: int) -> int:
    """A design counts as the same as each thing made from it. The signs differ if just one of the two is a design."""
    return one == other or (one ^ other < 0 and same_face(one, other))


def same_face(one: int, other: int) -> int:
    """It is seldom reached, and has two statements so that it is not written out wherever `same_thing` is."""
    face = face_of(one)
    return face == face_of(other)


def lies_in(thing: int, within: int) -> int:
    """A thing that lies nowhere has the zone 0, but is not in the zone `none`."""
    if thing >= 0:
        return table[thing + m.ZONE] == (within or -1)
    return holds_design(within, thing)


def holds_design(within: int, design: int) -> int:
    spend_on_scan(table[within + m.SIZE])
    face = -design
    thing = table[within + m.FIRST]
    while thing and table[thing] != face:
        thing = table[thing + m.NEXT]
    return thing != 0


def thing_at(within: int, place: int) -> int:
    """The thing at a place in a zone, from 1, or `none`."""
    if place < 1 or place > table[within + m.SIZE]:
        return 0
    spend_on_scan(place)
    thing = table[within + m.FIRST]
    for _ in range(1, place):
        thing = table[thing + m.NEXT]
    return thing


def oldest(face: int) -> int:
    """The first thing that was made with this face and has not been destroyed, or `none`."""
    thing = table[data[face + m.FAMILY] + m.OLDEST]
    passed = 0
    while thing and (table[thing] != face or not table[thing + m.ID]):
        passed += 1
        thing = table[thing + m.SIBLING]
    spend_on_scan(passed)
    return thing


def player_at(seat: int) -> int:
    return data[m.PLAYERS] + seat * data[m.PLAYER_SIZE]
