"""The arrays of the core language. Apart from a function's variables, they are all the memory that there is."""

from enum import IntEnum


class Array(IntEnum):
    """runtime/primitives.py says what each holds, and runtime/memory_map.py how it is laid out."""

    # The memory of a game, in the order in which a `Game` keeps it.
    TABLE = 0
    REGISTERS = 1
    LISTS = 2
    BUILDING = 3
    FRAMES = 4
    OPTIONS = 5
    HOOKS = 6
    TRIGGERS = 7
    TALLIES = 8
    PAST = 9
    LAST = 10
    DEPARTURES = 11
    NOTES = 12
    WORDS = 13
    LABELS = 14

    # What is settled before play. It is never written.
    DATA = 15

    # The working space of bots, of batches of games and of hunts.
    SAVED = 16
    TREE = 17
    JOB = 18
    ROWS = 19
    MARKS = 20
    TRAILS = 21

    # That of trained players.
    LEARNT = 22
    THOUGHTS = 23
    LESSONS = 24
