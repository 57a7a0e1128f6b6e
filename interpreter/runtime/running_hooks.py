"""Running hooks. An effect's or value's `arguments` are on `lists`, which the caller truncates afterwards."""

from rulebender.dsl import limits
from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.choices import ask, seat_of
from rulebender.interpreter.runtime.library import face_of, spend
from rulebender.interpreter.runtime.live_hooks import afterwards, candidates, is_hooked_up, source_of, stop_block
from rulebender.interpreter.runtime.mentions import announce, start_labels, tell
from rulebender.interpreter.runtime.primitives import (
    RECORDING,
    copy,
    data,
    dispatch,
    emit_words,
    fail,
    labels,
    lists,
    mix,
    options,
    push,
    registers,
    script,
    table,
    triggers,
    truncate,
    words,
)


def applies(hook: int, this: int, arguments: int) -> int:
    return dispatch("guards", data[hook + m.GUARD], this, arguments)


def is_live(hook: int, this: int) -> int:
    return table[this + m.ALIVE] if data[hook + m.LASTING] else data[hook + m.ABOUT] or is_hooked_up(this)


def run_hook(hook: int, this: int, arguments: int, applied: int) -> int:
    if RECORDING:
        announce(m.FIRED, data[hook + m.HOOK_NUMBER], source_of(hook, this))
    return dispatch("bodies", data[hook + m.BODY], this, arguments, applied)


def fire(hook: int, this: int, arguments: int, applied: int) -> int:
    if data[hook + m.ONCE] and table[this + m.ALIVE]:
        stop_block(this)
    result = run_hook(hook, this, arguments, applied)
    if data[hook + m.ONCE]:
        afterwards(this)
    return result


def run_inline(point: int, arguments: int, about: int) -> None:
    start = len(lists)
    candidates(point, arguments, about)
    for at in range(start, len(lists), 2):
        hook = lists[at]
        this = lists[at + 1]
        if is_live(hook, this) and applies(hook, this, arguments):
            fire(hook, this, arguments, 0)


def modified(point: int, arguments: int, about: int, value: int) -> int:
    """Within one operation the order makes no difference, so a single pass can gather them all."""
    start = len(lists)
    candidates(point, arguments, about)
    added = 0
    factor = 1
    taken = 0
    floor = -(1 << 62)
    ceiling = 1 << 62
    for at in range(start, len(lists), 2):
        hook = lists[at]
        this = lists[at + 1]
        if applies(hook, this, arguments):
            amount = dispatch("amounts", data[hook + m.BODY], this, arguments)
            operation = data[hook + m.OPERATION]
            if operation == m.ADD:
                added = within_limit(added + amount)
            elif operation == m.SUBTRACT:
                taken = within_limit(taken + amount)
            elif operation == m.SET_TO:
                value = amount
            elif operation == m.MULTIPLY:
                factor = within_limit(factor * amount)
            elif operation == m.AT_LEAST:
                floor = amount if amount > floor else floor
            else:
                ceiling = amount if amount < ceiling else ceiling
            if RECORDING:
                explain(hook, this, amount)
    value = (value + added) * factor - taken
    value = floor if value < floor else value
    return within_limit(ceiling if value > ceiling else value)


def within_limit(number: int) -> int:
    return number if number >= -limits.NUMBER and number <= limits.NUMBER else fail(m.OVERFLOW)


def explain(hook: int, this: int, amount: int) -> None:
    if registers[m.EXPLAINING]:
        start = len(words)
        tell(source_of(hook, this))
        emit_words(start, m.MODIFIED, data[hook + m.HOOK_NUMBER], amount)
        truncate(words, start)


def replacement(point: int, arguments: int, about: int, applied: int, subject: int) -> int:
    """The next `instead of` hook for this occurrence, as a new link in the chain of those `applied`; or 0."""
    start = len(lists)
    candidates(point, arguments, about)
    links = len(lists)
    for at in range(start, links, 2):
        hook = lists[at]
        this = lists[at + 1]
        link = applied
        while link and (lists[link + 1] != hook or lists[link + 2] != this):
            link = lists[link]
        if not link and applies(hook, this, arguments):
            push(lists, applied, hook, this)
    if len(lists) <= links + 3:
        return links if len(lists) > links else 0
    chooser = script("replacement_chooser", subject)
    if not chooser:
        return links
    return choose_hook(chooser, links, m.REPLACEMENT_PROMPT)


def choose_hook(chooser: int, start: int, prompt: int) -> int:
    """Asks for one of the triples on `lists` from `start`, each of which ends in a hook and its `this`."""
    record = m.AGAIN
    while record == m.AGAIN:
        truncate(options, 0)
        if RECORDING:
            start_labels()
            push(words, prompt)
        for at in range(start, len(lists), 3):
            source = source_of(lists[at + 1], lists[at + 2])
            key = mix(data[face_of(source) + m.FACE_KEY], at - start)
            push(options, key, m.HOOK_BRANCH << m.BRANCH_SHIFT | 1, source, (at - start) // 3)
            if RECORDING:
                push(labels, len(words))
                push(words, m.HOOK_TEXT)
                tell(source)
                push(words, data[lists[at + 1] + m.HOOK_NAME])
        record = ask(seat_of(chooser), prompt, m.ARGUMENTS + 2, 0)
    return start + 3 * options[record + m.ARGUMENTS + 1]


def trigger(point: int, arguments: int, about: int, count: int) -> None:
    start = len(lists)
    candidates(point, arguments, about)
    for at in range(start, len(lists), 2):
        hook = lists[at]
        this = lists[at + 1]
        if is_live(hook, this) and applies(hook, this, arguments):
            push(triggers, m.TRIGGER_ARGUMENTS + count, 0, hook, this)
            copy(triggers, lists, arguments, count)
            if data[hook + m.ONCE]:
                stop_block(this)
    if len(triggers) > limits.LIST_WORDS:
        fail(m.LISTS_TOO_LONG)


def resolve_triggers(start: int) -> None:
    """Resolves those from `start` on. Whatever they trigger in turn is resolved above them on the stack."""
    outer = registers[m.TRIGGER]
    record = start
    if start + triggers[start + m.TRIGGER_SIZE] < len(triggers):
        record = next_trigger(start)
    while record >= 0:
        triggers[record + m.DONE] = 1
        registers[m.TRIGGER] = record
        script("resolve_trigger", trigger_source(record))
        if data[triggers[record + m.TRIGGER_HOOK] + m.ONCE]:
            afterwards(triggers[record + m.THIS])
        record = next_trigger(start)
    registers[m.TRIGGER] = outer
    truncate(triggers, start)


def trigger_source(record: int) -> int:
    return source_of(triggers[record + m.TRIGGER_HOOK], triggers[record + m.THIS])


def next_trigger(record: int) -> int:
    """The oldest of the lowest rank, unless a player chooses among those of that rank that are theirs to order."""
    start = len(lists)
    lowest = 1 << 62
    chooser = 0
    while record < len(triggers):
        spend(1)
        if not triggers[record + m.DONE]:
            source = trigger_source(record)
            rank = script("trigger_rank", source)
            if rank < lowest:
                truncate(lists, start)
                lowest = rank
                chooser = script("trigger_chooser", source)
            if rank == lowest and (len(lists) == start or (chooser and script("trigger_chooser", source) == chooser)):
                push(lists, record, triggers[record + m.TRIGGER_HOOK], triggers[record + m.THIS])
        record += triggers[record + m.TRIGGER_SIZE]
    chosen = start
    if len(lists) > start + 3:
        chosen = choose_hook(chooser, start, m.TRIGGER_PROMPT)
    record = lists[chosen] if len(lists) > start else -1
    truncate(lists, start)
    return record


def run_trigger() -> None:
    """What the effect `resolve_trigger` does. With no trigger under way, it does nothing."""
    record = registers[m.TRIGGER]
    if record >= 0:
        start = len(lists)
        copy(lists, triggers, record + m.TRIGGER_ARGUMENTS, triggers[record + m.TRIGGER_SIZE] - m.TRIGGER_ARGUMENTS)
        run_hook(triggers[record + m.TRIGGER_HOOK], triggers[record + m.THIS], start, 0)
        truncate(lists, start)
