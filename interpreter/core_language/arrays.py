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
    WORDS = 12
    LABELS = 13

    # What is settled before play. It is never written.
    DATA = 14

    # The working space of bots and of batches of games.
    SAVED = 15
    TREE = 16
    JOB = 17
    ROWS = 18
