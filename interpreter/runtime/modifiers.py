"""`modify` hooks. A value is never stored, so its modifiers are applied afresh whenever it is read."""

from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.budget import within_limit
from rulebender.interpreter.runtime.live_hooks import applies, candidates
from rulebender.interpreter.runtime.mentions import tell, tell_source_of_block
from rulebender.interpreter.runtime.primitives import (
    RECORDING,
    data,
    dispatch,
    each,
    emit_words,
    hooks,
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
        if RECORDING:
            registers[m.EXPLAINING] -= m.HUSHED  # what a condition reads is no part of the value
        does_apply = applies(hook, this, arguments)
        if RECORDING:
            registers[m.EXPLAINING] += m.HUSHED
        if does_apply:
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
                explain(hook, this, arguments, amount)

    value = (value + added) * factor - subtracted
    if value < floor:
        value = floor
    if value > ceiling:
        value = ceiling
    return within_limit(value)


def explain(hook: int, this: int, arguments: int, amount: int) -> None:
    """Values are read all the time, so their modifiers are told only where the number may be shown."""
    if registers[m.EXPLAINING] <= 0:
        return
    start = len(words)
    if data[hook + m.LASTING]:
        tell_source_of_block(this)
    else:
        tell(this)

    # That a modifier applies says something of the things that the value is about.
    for sort_of_value in each(data, data[hook + m.TAKES]):
        if sort_of_value == m.THING:
            tell(lists[arguments])
            words[start + m.MENTION_KNOWN] &= words[len(words) - m.MENTION_SIZE + m.MENTION_KNOWN]
        arguments += 1
    truncate(words, start + m.MENTION_SIZE)
    serial = copies_before(hook, this) if data[hook + m.LASTING] else 0
    emit_words(start, m.MODIFIED, data[hook + m.HOOK_NUMBER], amount, serial)
    truncate(words, start)


def copies_before(hook: int, block: int) -> int:
    """How many older blocks have the same hook, as when one card was played twice."""
    copies = 0
    for entry in range(0, len(hooks), m.ENTRY_SIZE):
        if hooks[entry + m.ENTRY_HOOK] == hook and hooks[entry + m.ENTRY_THIS] < block:
            copies += 1
    return copies
