"""The limits on steps and on numbers. Lowered code has the same two checks, written out in place."""

from rulebender.dsl import limits
from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.primitives import fail, registers


def spend(steps: int) -> None:
    registers[m.FUEL] -= steps
    if registers[m.FUEL] < 0:
        fail(m.ENDLESS)


def spend_on_pass(items: int) -> None:
    """A pass through a list always ends, so a long one costs less for each item."""
    if items > limits.LONG_PASS:
        items = limits.LONG_PASS + (items - limits.LONG_PASS >> limits.LONG_PASS_SHIFT)
    spend(items)


def spend_on_scan(items: int) -> None:
    """For a pass that only compares, copies or follows links."""
    if items > limits.LONG_SCAN:
        items = limits.LONG_SCAN + (items - limits.LONG_SCAN >> limits.LONG_SCAN_SHIFT)
    spend(items)


def within_limit(number: int) -> int:
    if number >= -limits.NUMBER and number <= limits.NUMBER:
        return number
    return fail(m.OVERFLOW)
