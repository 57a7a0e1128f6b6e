"""Where the core language's arrays lie in the one block of memory that machine code works in.

Each array has a fixed room, a power of two, so that an index can be confined to it by a mask. The system only backs
the pages that are touched. A game that outgrows its room is played by the Python engine instead.
"""

from itertools import accumulate

from rulebender.interpreter.core_language import Array

# The header, in words. The size of each array comes first.
STOP, OUTCOME, SET_JUMP, LONG_JUMP = range(len(Array), len(Array) + 4)
JUMP_BUFFER = 32
_HEADER = JUMP_BUFFER + 128

FINE, FAILED, NO_ROOM, STOPPED = range(4)  # outcomes

# A constant this small is added to an index after the mask, where the processor does it for nothing.
SLACK = 1024

_BITS = {Array.REGISTERS: 6, Array.WORDS: 6, Array.LABELS: 6, Array.TALLIES: 10, Array.DATA: 22, Array.TREE: 22}
ROOM = {array: 1 << _BITS.get(array, 20) for array in Array}

# The odd gap keeps the arrays' first words, which are the busiest, in different sets of the processor's cache.
*_STARTS, WORDS = accumulate((ROOM[array] + 2 * SLACK + 88 for array in Array), initial=_HEADER + SLACK)
START = dict(zip(Array, _STARTS, strict=True))
