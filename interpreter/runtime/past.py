"""Copies of the table and of the live hooks, which `old(...)` reads in an invariant.

A copy lies in `past`: the two sizes, the table, and the hooks. The register THEN says which copy is being read.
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
    """Points `old` at the last check, and notes the present for the next. The caller truncates `past` afterwards."""
    if not len(last):
        note_present()
    registers[m.THEN] = len(past)
    copy(past, last, 0, len(last))
    note_present()


def note_present() -> None:
    truncate(last, 0)
    push(last, len(table), len(hooks))
    copy(last, table, 0, len(table))
    copy(last, hooks, 0, len(hooks))


def table_then(at: int) -> int:
    """A thing that did not exist yet reads as it is now."""
    if at < past[registers[m.THEN] + m.OLD_TABLE_SIZE]:
        return past[registers[m.THEN] + m.OLD_TABLE + at]
    return table[at]


def hooks_then(at: int) -> int:
    return past[registers[m.THEN] + m.OLD_TABLE + past[registers[m.THEN] + m.OLD_TABLE_SIZE] + at]


def hook_count_then() -> int:
    return past[registers[m.THEN] + m.OLD_HOOKS_SIZE]
