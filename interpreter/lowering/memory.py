"""Shorthand for the expressions that read a game's memory. runtime/memory_map.py has the offsets."""

from rulebender.dsl import limits
from rulebender.interpreter import core_language as c
from rulebender.interpreter.core_language import Array, Operator
from rulebender.interpreter.runtime import memory_map as m


def table(address: c.Expr, offset: c.Expr = 0) -> c.Load:
    return c.Load(Array.TABLE, c.add(address, offset))


def data(address: c.Expr, offset: c.Expr = 0) -> c.Load:
    return c.Load(Array.DATA, c.add(address, offset))


def lists(address: c.Expr, offset: c.Expr = 0) -> c.Load:
    return c.Load(Array.LISTS, c.add(address, offset))


def register(number: int) -> c.Load:
    return c.Load(Array.REGISTERS, number)


def seat_bit(seat: c.Expr) -> c.Expr:
    return c.Op(Operator.SHIFT_LEFT, 1, seat)


def seat_mask(player: c.Expr) -> c.Expr:
    """A mask of seats that has only this player's, or that is empty for `none`."""
    return c.Cond(player, seat_bit(table(player, m.SEAT)), 0)


def steps_of_pass(items: c.Expr) -> c.Expr:
    """As `spend_on_pass` in the runtime. `items` is used more than once."""
    return _tapered(items, limits.LONG_PASS, limits.LONG_PASS_SHIFT)


def steps_of_scan(items: c.Expr) -> c.Expr:
    return _tapered(items, limits.LONG_SCAN, limits.LONG_SCAN_SHIFT)


def _tapered(items: c.Expr, in_full: int, shift: int) -> c.Expr:
    if isinstance(items, int):
        return min(items, in_full + (items - in_full >> shift))
    rest = c.Op(Operator.SHIFT_RIGHT, c.subtract(items, in_full), shift)
    return c.Cond(c.greater(items, in_full), c.add(rest, in_full), items)


def spending(steps: c.Expr) -> c.Block:
    """Takes steps from the budget, and fails if that leaves less than none."""
    fuel = register(m.FUEL)
    spend = c.assign(fuel, c.subtract(fuel, steps))
    check = c.If(c.less(fuel, 0), (c.Do(c.Fail(m.ENDLESS)),))
    return spend, check
