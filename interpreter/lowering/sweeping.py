"""Frees the lists that a loop has made and dropped, where it cannot free them all because some outlive a turn."""

from collections.abc import Callable

from rulebender.interpreter import core_language as c
from rulebender.interpreter.core_language import Array
from rulebender.interpreter.lowering.memory import lists
from rulebender.interpreter.runtime.translate import call

_SPARE_WORDS = 10_000


def sweeping(variables: list[str], floor: c.Expr, new_variable: Callable[[], str]) -> c.Statement:
    """Ends a turn. Of all that lies above `floor` on the stack of lists, only the lists of the variables are in use.

    It waits until the waste is larger than they are, so it copies no more than the loop itself has written.
    """
    starts = [new_variable() for _ in variables]
    sweep: list[c.Statement] = []
    for variable, start in zip(variables, starts, strict=True):
        sweep.append(c.Set(start, c.Size(Array.BUILDING)))
        sweep.append(c.Copy(Array.BUILDING, Array.LISTS, c.add(variable, 1), lists(variable)))
    sweep.append(c.Truncate(Array.LISTS, floor))
    for variable, start in reversed(list(zip(variables, starts, strict=True))):
        sweep.append(c.Set(variable, call("built", start)))

    in_use: c.Expr = 0
    for variable in variables:
        in_use = c.add(in_use, lists(variable))
    allowed = c.add(c.multiply(in_use, 2), _SPARE_WORDS)
    return c.If(c.greater(c.subtract(c.Size(Array.LISTS), floor), allowed), tuple(sweep))
