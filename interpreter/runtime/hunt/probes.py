"""What a program that is lowered for the hunt calls, to say what it is doing. None of this changes the game.

A condition has two marks, side by side: one for being true, and one for being false. While only one side has been
seen, its value says how near the condition has come to the other.
"""

from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.builtin_functions import controller
from rulebender.interpreter.runtime.hunt import hunt_map as h
from rulebender.interpreter.runtime.hunt.marks import improve, is_improvement, mark_for, offer_extremes, offer_value
from rulebender.interpreter.runtime.hunt.meetings import note_actor
from rulebender.interpreter.runtime.lookups import face_of
from rulebender.interpreter.runtime.primitives import data, each, job, marks, mix, registers, table


def note_line(mark: int) -> None:
    job[h.WORK] += 1
    job[h.SITE] = mark
    if job[h.BASE] > marks[mark + h.STANDING]:
        improve(mark, 0)


def note_run(mark: int, counter: int) -> None:
    """Of a block. How often it has run tells how far a game has got, even where no field does."""
    if not job[h.GLANCING]:
        job[counter] += 1
        offer_value(mark, job[counter])


def note_amount(mark: int, amount: int) -> int:
    """The mark is for the highest, and the next one for the lowest."""
    job[h.WORK] += 1
    offer_value(mark, amount)
    offer_value(mark + h.MARK_SIZE, -amount)
    return amount


def note_modified(routine: int, subject: int, number: int) -> None:
    """Of a value that modifiers have changed. `subject` is the first thing that it is about, if there is one."""
    if job[h.BASE]:
        offer_extremes(h.EXTREME, h.OF_A_VALUE, mix(routine, face_of(subject)) >> 1, number)


# ---------------------------------------------------------------- conditions


def note_truth(mark: int, word: int) -> int:
    """Also for a thing, whose false side is `none`."""
    job[h.WORK] += 1
    side = mark if word else mark + h.MARK_SIZE
    if job[h.BASE] > marks[side + h.STANDING]:
        improve(side, 0)
    return word


def note_at_least(mark: int, high: int, low: int, gap: int) -> int:
    """Whether `high >= low + gap`."""
    slack = high - low - gap
    if slack >= 0:
        note_side(mark, slack, high)
        return 1
    note_side(mark + h.MARK_SIZE, -slack, high)
    return 0


def note_nearness(mark: int, shortfall: int) -> None:
    """For one item of a query. Several items that nearly meet its condition are better than one that does."""
    if shortfall < h.FARTHEST:
        job[h.NEARNESS] += h.FARTHEST - shortfall if shortfall > 0 else h.FARTHEST
        offer_value(mark, job[h.NEARNESS])


def note_equality(mark: int, one: int, other: int) -> int:
    if one == other:
        return note_truth(mark, 1)
    note_side(mark + h.MARK_SIZE, one - other if one > other else other - one, one)
    return 0


def note_side(side: int, distance: int, detail: int) -> None:
    job[h.WORK] += 1
    if marks[marks[side + h.TWIN] + h.STANDING] and marks[side + h.STANDING]:
        return
    if is_improvement(side, -distance):
        improve(side, -distance)
        marks[side + h.DETAIL] = detail


def begin_invariant() -> int:
    """Says whether to check it."""
    job[h.IN_INVARIANT] = not job[h.REPLAYING]
    return job[h.IN_INVARIANT]


def end_invariant(fuel_before: int) -> None:
    job[h.IN_INVARIANT] = 0
    job[h.WORK] += fuel_before - registers[m.FUEL] >> 2


# ---------------------------------------------------------------- the table


def note_number(field_number: int, thing: int, number: int) -> None:
    if job[h.BASE]:
        offer_extremes(h.EXTREME, field_number, table[thing], number)


def note_setting(field_number: int, thing: int, word: int) -> None:
    """For a field that holds no number. A thing is given as its face."""
    if job[h.BASE]:
        offer_value(mark_for(h.SETTING, field_number, mix(table[thing], word)), 0)


def note_leaving(thing: int) -> None:
    """Before it is moved or destroyed."""
    if job[h.BASE] and thing > 0 and table[thing + m.ZONE]:
        origin = table[thing + m.ZONE]
        lowest = mark_for(h.EXTREME, zone_field(origin), table[table[origin + m.HOLDER]] << 1 | 1)
        offer_value(lowest, 1 - table[origin + m.SIZE])


def note_arrival(thing: int) -> None:
    """After it is moved or made."""
    if thing <= 0 or not table[thing + m.ZONE]:
        return
    within = table[thing + m.ZONE]
    if table[within + m.IN_PLAY]:
        note_actor(thing)
    if job[h.BASE]:
        holder_face = table[table[within + m.HOLDER]]
        offer_value(mark_for(h.EXTREME, zone_field(within), holder_face << 1), table[within + m.SIZE])
        note_place(thing)


def note_place(thing: int) -> None:
    """A place is another if its holder lies elsewhere, or if it is not under the owner's control."""
    within = table[thing + m.ZONE]
    zone_holder = table[within + m.HOLDER]
    is_foreign = controller(thing) != table[thing + m.OWNER]
    outer_field = table[table[zone_holder + m.ZONE] + m.FIELD]
    where = mix(outer_field, is_foreign) if outer_field else mix(table[zone_holder], is_foreign)
    offer_value(mark_for(h.PLACE, zone_field(within), mix(table[thing], where)), 0)
    offer_value(mark_for(h.SORT_OF_PLACE, zone_field(within), where), 0)
    for field in each(data, data[table[thing] + m.ZONES]):
        carried = table[thing + data[field + m.SLOT] + m.FIRST]
        while carried:
            note_place(carried)
            carried = table[carried + m.NEXT]


def note_making(thing: int) -> None:
    if job[h.BASE] and thing:
        face = face_of(thing)
        mark = mark_for(h.FACE_MADE, 0, face)
        if mark and not marks[mark + h.STANDING]:
            marks[mark + h.CARD] = face
            list_face(face)
        offer_value(mark, 0)
    note_arrival(thing)


def list_face(face: int) -> None:
    if marks[h.FACES] < h.MOST_FACES:
        marks[h.FACES] += 1
        marks[h.FACES + marks[h.FACES]] = face


def zone_field(within: int) -> int:
    return data[table[within + m.FIELD] + m.FIELD_NUMBER]
