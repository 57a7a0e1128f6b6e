"""Copies of a game's memory, and calls into a game that is waiting. For the search and for batches of games."""

from rulebender.dsl import limits
from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.primitives import (
    building,
    copy,
    data,
    frames,
    hooks,
    last,
    lists,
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
    """Puts the memory on `saved`, the sizes first, and says where."""
    start = len(saved)
    push(saved, len(table), len(lists), len(building), len(frames), len(options), len(hooks), len(triggers))
    push(saved, len(past), len(last))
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
    return start


def restore(start: int) -> None:
    at = start + 9
    truncate(registers, 0)
    copy(registers, saved, at, m.REGISTER_COUNT)
    truncate(tallies, 0)
    copy(tallies, saved, at + m.REGISTER_COUNT, m.TALLY_SLOTS)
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
    truncate(last, 0)
    copy(last, saved, at + len(past), saved[start + 8])


def answer(index: int) -> None:
    registers[m.ANSWER] = index
    script("play")


def is_waiting() -> int:
    return registers[m.STATUS] == m.WAITING and registers[m.DECISIONS] < registers[m.DECISION_LIMIT]


def leave_game() -> None:
    """Lets a value be worked out. The game cannot be played on afterwards."""
    registers[m.UNWINDING] = 0
    registers[m.FUEL] = limits.STEPS


def player_at(seat: int) -> int:
    return data[m.PLAYERS] + seat * data[m.PLAYER_SIZE]
