"""The limits on steps and on numbers. Lowered code has the same two checks, written out in place."""

from rulebender.dsl import limits
from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.primitives import fail, registers


def spend(steps: int) -> None:
    registers[m.FUEL] -= steps
    if registers[m.FUEL] < 0:
        fail(m.ENDLESS)


def within_limit(number: int) -> int:
    if number >= -limits.NUMBER and number <= limits.NUMBER:
        return number
    return fail(m.OVERFLOW)
