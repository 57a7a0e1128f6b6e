"""`modify` hooks. A value is never stored, so its modifiers are applied afresh whenever it is read."""

from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.budget import within_limit
from rulebender.interpreter.runtime.live_hooks import applies, candidates, source_of
from rulebender.interpreter.runtime.mentions import tell
from rulebender.interpreter.runtime.primitives import (
    RECORDING,
    data,
    dispatch,
    emit_words,
    lists,
    registers,
    truncate,
    words,
)


def modified(point: int, arguments: int, about: int, value: int) -> int:
    """The operations apply in this order: set to, add, multiply by, subtract, at least, at most.

    Within one operation the order makes no difference, save that the newest `set to` wins. So a single pass from oldest
    to newest can gather them all.
    """
    start = len(lists)
    candidates(point, arguments, about)
    added = 0
    factor = 1
    subtracted = 0
    floor = -m.HUGE
    ceiling = m.HUGE
    for pair in range(start, len(lists), m.PAIR_SIZE):
        hook = lists[pair + m.PAIR_HOOK]
        this = lists[pair + m.PAIR_THIS]
        if applies(hook, this, arguments):
            amount = dispatch("amounts", data[hook + m.BODY], this, arguments)
            operation = data[hook + m.OPERATION]
            if operation == m.ADD:
                added = within_limit(added + amount)
            elif operation == m.SUBTRACT:
                subtracted = within_limit(subtracted + amount)
            elif operation == m.SET_TO:
                value = amount
            elif operation == m.MULTIPLY:
                factor = within_limit(factor * amount)
            elif operation == m.AT_LEAST and amount > floor:
                floor = amount
            elif operation == m.AT_MOST and amount < ceiling:
                ceiling = amount
            if RECORDING:
                explain(hook, this, amount)

    value = (value + added) * factor - subtracted
    if value < floor:
        value = floor
    if value > ceiling:
        value = ceiling
    return within_limit(value)


def explain(hook: int, this: int, amount: int) -> None:
    """Values are read all the time, so their modifiers are told only when somebody asks how one comes out."""
    if registers[m.EXPLAINING]:
        start = len(words)
        tell(source_of(hook, this))
        emit_words(start, m.MODIFIED, data[hook + m.HOOK_NUMBER], amount)
        truncate(words, start)
