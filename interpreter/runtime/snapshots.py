"""Copies of a game's memory, and calls into a game that is waiting. For the search and for batches of games.

A copy on `saved` is the sizes of the arrays that can grow, then the registers and the tallies, and then those arrays.
The words and labels are left out, since nothing is recorded here. Of the notes it has only the size, since a search
leaves those of the true game as they are.
"""

from rulebender.dsl import limits
from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.primitives import (
    building,
    copy,
    departures,
    frames,
    hooks,
    last,
    lists,
    notes,
    options,
    past,
    push,
    registers,
    saved,
    script,
    table,
    tallies,
    triggers,
    truncate,
)


def save() -> int:
    """Puts the memory on `saved`, and says where."""
    start = len(saved)
    push(saved, len(table), len(lists), len(building), len(frames), len(options))
    push(saved, len(hooks), len(triggers), len(past), len(last), len(departures), len(notes))
    copy(saved, registers, 0, m.REGISTER_COUNT)
    copy(saved, tallies, 0, m.TALLY_SLOTS)
    copy(saved, table, 0, len(table))
    copy(saved, lists, 0, len(lists))
    copy(saved, building, 0, len(building))
    copy(saved, frames, 0, len(frames))
    copy(saved, options, 0, len(options))
    copy(saved, hooks, 0, len(hooks))
    copy(saved, triggers, 0, len(triggers))
    copy(saved, past, 0, len(past))
    copy(saved, last, 0, len(last))
    if len(departures):
        copy(saved, departures, 0, len(departures))
    return start


def restore(start: int) -> None:
    truncate(tallies, 0)
    copy(tallies, saved, start + m.SIZES_IN_A_COPY + m.REGISTER_COUNT, m.TALLY_SLOTS)
    restore_all_but_tallies(start)


def restore_all_but_tallies(start: int) -> None:
    """An array cannot be passed to a function, so each is written out, in the order of `save`."""
    at = start + m.SIZES_IN_A_COPY
    truncate(notes, saved[start + 10])

    truncate(registers, 0)
    copy(registers, saved, at, m.REGISTER_COUNT)
    at += m.REGISTER_COUNT + m.TALLY_SLOTS

    truncate(table, 0)
    copy(table, saved, at, saved[start])
    at += len(table)

    truncate(lists, 0)
    copy(lists, saved, at, saved[start + 1])
    at += len(lists)

    truncate(building, 0)
    copy(building, saved, at, saved[start + 2])
    at += len(building)

    truncate(frames, 0)
    copy(frames, saved, at, saved[start + 3])
    at += len(frames)

    truncate(options, 0)
    copy(options, saved, at, saved[start + 4])
    at += len(options)

    truncate(hooks, 0)
    copy(hooks, saved, at, saved[start + 5])
    at += len(hooks)

    truncate(triggers, 0)
    copy(triggers, saved, at, saved[start + 6])
    at += len(triggers)

    truncate(past, 0)
    copy(past, saved, at, saved[start + 7])
    at += len(past)

    truncate(last, 0)
    copy(last, saved, at, saved[start + 8])

    truncate(departures, 0)
    if saved[start + 9]:
        copy(departures, saved, at + len(last), saved[start + 9])


def answer(index: int) -> None:
    """Plays on until the game waits again, or ends."""
    registers[m.ANSWER] = index
    script("play")


def is_waiting() -> int:
    """Whether the game waits for an answer, and has not reached its limit of decisions."""
    return registers[m.STATUS] == m.WAITING and registers[m.DECISIONS] < registers[m.DECISION_LIMIT]


def leave_game() -> None:
    """Lets a value be worked out. The game cannot be played on until UNWINDING is set again."""
    registers[m.UNWINDING] = 0
    registers[m.FUEL] = limits.STEPS
