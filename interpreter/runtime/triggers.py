"""`after` hooks, which are queued as triggers and then resolved one at a time.

Whether a hook triggers is settled when its effect ends. The trigger keeps its own copy of the arguments, and resolves
even if its card has left play by then.

The engine has no view on the order. It asks the script's `trigger_rank` and `trigger_chooser`, and it resolves each
trigger through the effect `resolve_trigger`, which a script may hook like any other.
"""

from rulebender.dsl import limits
from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.budget import spend
from rulebender.interpreter.runtime.lasting_blocks import afterwards, stop_block
from rulebender.interpreter.runtime.live_hooks import applies, candidates, is_live, source_of
from rulebender.interpreter.runtime.primitives import (
    copy,
    data,
    fail,
    lists,
    push,
    registers,
    script,
    triggers,
    truncate,
)
from rulebender.interpreter.runtime.running_hooks import choose_hook, run_hook


def trigger(point: int, arguments: int, about: int, argument_count: int) -> None:
    """Queues each hook that applies."""
    start = len(lists)
    candidates(point, arguments, about)
    for pair in range(start, len(lists), m.PAIR_SIZE):
        hook = lists[pair + m.PAIR_HOOK]
        this = lists[pair + m.PAIR_THIS]
        if is_live(hook, this) and applies(hook, this, arguments):
            push(triggers, m.TRIGGER_ARGUMENTS + argument_count, 0, hook, this)
            copy(triggers, lists, arguments, argument_count)
            if data[hook + m.ONCE]:
                stop_block(this)
    if len(triggers) > limits.LIST_WORDS:
        fail(m.LISTS_TOO_LONG)


def resolve_triggers(start: int) -> None:
    """Resolves those from `start` on. Whatever they trigger in turn is resolved above them on the stack."""
    outer = registers[m.TRIGGER]
    record = start
    if start + triggers[start + m.TRIGGER_SIZE] < len(triggers):  # a lone trigger needs no ranking
        record = next_trigger(start)
    while record != m.NO_TRIGGER:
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
    """Of the unresolved triggers from `record` on, the oldest of the lowest rank; or NO_TRIGGER.

    If that one has a chooser, the chooser picks among all those of its rank that are theirs to order.
    """
    first = len(lists)
    lowest = m.HUGE
    chooser = 0
    while record < len(triggers):
        spend(1)
        if not triggers[record + m.DONE]:
            source = trigger_source(record)
            rank = script("trigger_rank", source)
            is_in_the_running = 0
            if rank < lowest:
                truncate(lists, first)
                lowest = rank
                chooser = script("trigger_chooser", source)
                is_in_the_running = 1
            elif rank == lowest and chooser:
                is_in_the_running = script("trigger_chooser", source) == chooser
            if is_in_the_running:
                push(lists, record, triggers[record + m.TRIGGER_HOOK], triggers[record + m.THIS])
        record += triggers[record + m.TRIGGER_SIZE]

    if len(lists) == first:
        return m.NO_TRIGGER
    chosen = first
    if len(lists) > first + m.CANDIDATE_SIZE:
        chosen = choose_hook(chooser, first, m.TRIGGER_PROMPT)
    record = lists[chosen + m.CANDIDATE_NOTE]
    truncate(lists, first)
    return record


def run_trigger() -> None:
    """What the effect `resolve_trigger` does. With no trigger under way, it does nothing."""
    record = registers[m.TRIGGER]
    if record == m.NO_TRIGGER:
        return
    arguments = len(lists)
    argument_count = triggers[record + m.TRIGGER_SIZE] - m.TRIGGER_ARGUMENTS
    copy(lists, triggers, record + m.TRIGGER_ARGUMENTS, argument_count)
    run_hook(triggers[record + m.TRIGGER_HOOK], triggers[record + m.THIS], arguments, 0)
    truncate(lists, arguments)
