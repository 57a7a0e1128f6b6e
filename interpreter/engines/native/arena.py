"""Where the core language's arrays lie in the one block of memory that machine code works in.

Each array has a fixed room, a power of two, so that an index can be confined to it by a mask. The system only backs
the pages that are touched. A game that outgrows its room is played by the Python engine instead.

All sizes and places here are in 64-bit words.
"""

from enum import IntEnum

from rulebender.interpreter.core_language import Array


class Header(IntEnum):
    """The words before the arrays. The first few, which are not named here, hold the size of each array."""

    STOP = len(Array)  # set by another thread, to end the run
    OUTCOME = STOP + 1
    SET_JUMP = STOP + 2  # the addresses of two functions of the C library
    LONG_JUMP = STOP + 3
    STACK_ROOM = STOP + 4  # how many bytes of stack the run may use
    STACK_LIMIT = STOP + 5  # the lowest address that this allows
    FAILURE = STOP + 6  # the number of the last, in a build that notes it
    JUMP_BUFFER = 48


class Outcome(IntEnum):
    """How a run came out."""

    FINE = 0
    FAILED = 1  # the rules did
    NO_ROOM = 2
    STOPPED = 3


_HEADER_SIZE = Header.JUMP_BUFFER + 128

# A constant this small is added to an index after the mask, where the processor does it for nothing. To make that safe,
# each array has this much unused room on both sides.
SLACK = 1024

# The odd gap keeps the arrays' first words, which are the busiest, in different sets of the processor's cache.
_GAP = 2 * SLACK + 88

ROOM = dict.fromkeys(Array, 1 << 20) | {
    Array.REGISTERS: 1 << 6,
    Array.WORDS: 1 << 6,
    Array.LABELS: 1 << 6,
    Array.TALLIES: 1 << 10,
    Array.DATA: 1 << 22,
    Array.TREE: 1 << 22,
    Array.MARKS: 1 << 22,
    Array.TRAILS: 1 << 23,
    Array.LEARNT: 1 << 23,
    Array.THOUGHTS: 1 << 22,
    Array.LESSONS: 1 << 21,
}


def _words_before(index: int) -> int:
    earlier = list(Array)[:index]
    return _HEADER_SIZE + SLACK + sum(ROOM[array] + _GAP for array in earlier)


START = {array: _words_before(array) for array in Array}
SIZE = _words_before(len(Array))
PLAIN_SIZE = _words_before(Array.MARKS)  # without the arrays of hunts and of trained players
