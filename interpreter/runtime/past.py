"""Copies of the table and of the live hooks, which `old(...)` reads in an invariant.

A copy is the two sizes, the table, and the hooks. That of the last check lies in `last`, and the others in `past`. The
register THEN says which copy is being read.
lowering/old_values.py turns every read in an `old` into a call of one of the last three functions here.
"""

from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.primitives import copy, hooks, last, past, push, registers, table, truncate


def remember() -> int:
    """Puts a copy of the present on `past`, and says where."""
    start = len(past)
    push(past, len(table), len(hooks))
    copy(past, table, 0, len(table))
    copy(past, hooks, 0, len(hooks))
    return start


def recall_last_check() -> None:
    """Points `old` at the last check. At the first, that is the present."""
    if not len(last):
        note_check()
    registers[m.THEN] = m.AT_LAST_CHECK


def note_check() -> None:
    """Notes the present for the next check."""
    truncate(last, 0)
    push(last, len(table), len(hooks))
    copy(last, table, 0, len(table))
    copy(last, hooks, 0, len(hooks))


def word_then(at: int) -> int:
    if registers[m.THEN] == m.AT_LAST_CHECK:
        return last[at]
    return past[registers[m.THEN] + at]


def table_then(at: int) -> int:
    """A thing that did not exist yet reads as it is now."""
    if at < word_then(m.OLD_TABLE_SIZE):
        return word_then(m.OLD_TABLE + at)
    return table[at]


def hooks_then(at: int) -> int:
    return word_then(m.OLD_TABLE + word_then(m.OLD_TABLE_SIZE) + at)


def hook_count_then() -> int:
    return word_then(m.OLD_HOOKS_SIZE)
