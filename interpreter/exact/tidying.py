"""Blanks the memory that can no longer matter, so that it does not keep two positions apart.

That is some registers, and the lists that nothing points at any more. machine.py puts a `MARK` and the list's room in
front of each list, so that it can be found. A number that merely looks like its address keeps a list, at no harm.
"""

from collections.abc import Iterable, Iterator

from rulebender.dsl import limits
from rulebender.interpreter.core_language import Array
from rulebender.interpreter.exact.unknowns import Memory, Word
from rulebender.interpreter.runtime import memory_map as m

MARK = 1 << 70  # no word of a game's is as large
_AFTER_MARK = 2  # from a mark to the address of its list

# Lists and created things start this far into their arrays, so that few numbers look like their addresses.
FIRST_LIST = 128
FIRST_THING = 512

_SET_AFRESH = (m.ANSWER, m.ASKED_KEY, m.ASKED_IN_SECRET, m.DECISIONS)
_MAY_POINT_AT_LISTS = (Array.FRAMES, Array.BUILDING, Array.OPTIONS, Array.TRIGGERS, Array.DEPARTURES)


def tidy(memory: Memory, has_stored_lists: bool) -> None:
    registers = memory[Array.REGISTERS]
    for register in _SET_AFRESH:
        registers[register] = 0
    registers[m.FUEL] = limits.STEPS
    if not memory[Array.OPTIONS]:
        registers[m.WIDTH] = 0
    if len(memory[Array.LISTS]) > FIRST_LIST:
        _tidy_stack(memory)
    if has_stored_lists:
        _tidy_table(memory)


def _tidy_stack(memory: Memory) -> None:
    lists = memory[Array.LISTS]
    pointers = _numbers_in(memory[array] for array in _MAY_POINT_AT_LISTS) | _numbers_in([lists[FIRST_LIST:]])
    for address in _marked(lists, FIRST_LIST):
        room = lists[address + m.ROOM]
        end = address + 1 + room
        if pointers.isdisjoint(range(address, end)):
            lists[address:end] = [0] * (1 + room)


def _tidy_table(memory: Memory) -> None:
    """A list in a field has room to spare, and then as much again for notes that only guesses need."""
    table = memory[Array.TABLE]
    addresses = list(_marked(table, 0))
    if not addresses:
        return
    pointers = _numbers_in(memory)
    for address in addresses:
        room = table[address + m.ROOM]
        is_in_use = not pointers.isdisjoint(range(address, address + 1 + room))
        start = address + 1 + table[address] if is_in_use else address
        end = address + 1 + 2 * room
        table[start:end] = [0] * (end - start)


def _marked(words: list[Word], start: int) -> Iterator[int]:
    return (at + _AFTER_MARK for at in range(start, len(words)) if type(words[at]) is int and words[at] == MARK)


def _numbers_in(arrays: Iterable[list[Word]]) -> set[int]:
    return {word for words in arrays for word in words if type(word) is int}
