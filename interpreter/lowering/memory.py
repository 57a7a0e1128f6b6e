"""Shorthand for the expressions that read a game's memory. runtime/memory_map.py has the offsets."""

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


def spending(steps: c.Expr) -> c.Block:
    """Takes steps from the budget, and fails if that leaves less than none."""
    fuel = register(m.FUEL)
    spend = c.assign(fuel, c.subtract(fuel, steps))
    check = c.If(c.less(fuel, 0), (c.Do(c.Fail(m.ENDLESS)),))
    return spend, check
