"""`after` hooks, which are queued as triggers and then resolved one at a time.

Whether a hook triggers is settled when its effect ends. The trigger keeps its own copy of the arguments, and resolves
even if its card has left play by then. If anything has just left play, watchers.py says which hooks are asked.

The engine has no view on the order. It asks the script's `trigger_rank` and `trigger_chooser`, and it resolves each
trigger through the effect `resolve_trigger`, which a script may hook like any other.
"""

from rulebender.dsl import limits
from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.budget import spend, spend_on_pass
from rulebender.interpreter.runtime.departures import drop_departures
from rulebender.interpreter.runtime.lasting_blocks import afterwards, stop_block
from rulebender.interpreter.runtime.live_hooks import applies, candidates, is_live, source_of
from rulebender.interpreter.runtime.looking_back import come_back, departure_of, recall, stood_for
from rulebender.interpreter.runtime.primitives import (
    copy,
    data,
    departures,
    fail,
    lists,
    push,
    registers,
    script,
    table,
    triggers,
    truncate,
    uses,
)
from rulebender.interpreter.runtime.running_hooks import choose_hook, run_hook
from rulebender.interpreter.runtime.watchers import departure_of_an_argument, list_watchers


def trigger(point: int, arguments: int, about: int, argument_count: int) -> None:
    """Queues each hook that applies, when nothing has just left play."""
    start = len(lists)
    candidates(point, arguments, about)
    for pair in range(start, len(lists), m.PAIR_SIZE):
        hook = lists[pair + m.PAIR_HOOK]
        this = lists[pair + m.PAIR_THIS]
        if is_live(hook, this) and applies(hook, this, arguments):
            push(triggers, m.TRIGGER_ARGUMENTS + argument_count, 0, hook, this, 0, 0, m.NO_DEPARTURE)
            copy(triggers, lists, arguments, argument_count)
            if data[hook + m.ONCE]:
                stop_block(this)
    if len(triggers) > limits.LIST_WORDS:
        fail(m.LISTS_TOO_LONG)


def trigger_looking_back(
    point: int, arguments: int, about: int, argument_count: int, things: int, began: int, is_phase: int
) -> None:
    """As `trigger`. `things` is a mask of the arguments that can leave play, and `began` the effect's first departure.

    A hook's condition looks back as its block will, so each gets its record before it is asked.
    """
    left = departure_of_an_argument(arguments, things, began)
    now = len(departures)
    held_since = registers[m.HELD_SINCE] if registers[m.HELD] else now
    since = began if left != m.NO_DEPARTURE and began < held_since else held_since
    watched_since = since
    together_until = now
    if is_phase:
        left = m.NO_DEPARTURE
        watched_since = held_since
        together_until = 0

    outer = registers[m.TRIGGER]
    start = len(lists)
    list_watchers(point, arguments, about, things, watched_since, left)
    for pair in range(start, len(lists), m.PAIR_SIZE):
        hook = lists[pair + m.PAIR_HOOK]
        this = lists[pair + m.PAIR_THIS]
        record = len(triggers)
        push(triggers, m.TRIGGER_ARGUMENTS + argument_count, 0, hook, this, since, together_until, left)
        copy(triggers, lists, arguments, argument_count)
        registers[m.TRIGGER] = record
        is_spent = data[hook + m.LASTING] and not table[this + m.ALIVE]
        if is_spent or not applies(hook, this, arguments):
            truncate(triggers, record)
        elif data[hook + m.ONCE]:
            stop_block(this)
    registers[m.TRIGGER] = outer
    if len(triggers) > limits.LIST_WORDS:
        fail(m.LISTS_TOO_LONG)


def resolve_triggers(start: int) -> None:
    """Resolves those from `start` on. Whatever they trigger in turn is resolved above them on the stack."""
    outer = registers[m.TRIGGER]
    record = start
    is_alone = start + triggers[start + m.TRIGGER_SIZE] == len(triggers)
    if not is_alone or triggers[start + m.DONE]:  # a lone trigger needs no ranking
        record = next_trigger(start, start)
    while record != m.NO_TRIGGER:
        triggers[record + m.DONE] = 1
        registers[m.TRIGGER] = record
        script("resolve_trigger", trigger_source(record))
        if data[triggers[record + m.TRIGGER_HOOK] + m.ONCE]:
            afterwards(triggers[record + m.THIS])
        record = next_trigger(start, record)
    registers[m.TRIGGER] = outer
    truncate(triggers, start)
    if len(departures):
        drop_departures()


def trigger_source(record: int) -> int:
    return source_of(triggers[record + m.TRIGGER_HOOK], triggers[record + m.THIS])


def next_trigger(start: int, latest: int) -> int:
    """Of those from `start` on, or NO_TRIGGER. If they go in order, none before the `latest` is left."""
    if uses.trigger_order:
        return first_in_rank(start)
    while latest < len(triggers):
        spend(1)
        if not triggers[latest + m.DONE]:
            return latest
        latest += triggers[latest + m.TRIGGER_SIZE]
    return m.NO_TRIGGER


def first_in_rank(record: int) -> int:
    """Of the unresolved triggers from `record` on, the oldest of the lowest rank; or NO_TRIGGER.

    If that one has a chooser, the chooser picks among all those of its rank that are theirs to order.
    """
    first = len(lists)
    lowest = m.HUGE
    chooser = 0
    looked_at = 0
    while record < len(triggers):
        looked_at += 1
        if not triggers[record + m.DONE]:
            source = trigger_source(record)
            present = m.NO_DEPARTURE
            if len(departures) and not data[triggers[record + m.TRIGGER_HOOK] + m.LASTING]:
                registers[m.TRIGGER] = record
                present = recall_if_kept(source)
                source = source if present == m.NO_DEPARTURE else stood_for(source)
            rank = script("trigger_rank", source)
            is_in_the_running = 0
            if rank < lowest:
                truncate(lists, first)
                lowest = rank
                chooser = script("trigger_chooser", source)
                is_in_the_running = 1
            elif rank == lowest and chooser:
                is_in_the_running = script("trigger_chooser", source) == chooser
            if present != m.NO_DEPARTURE:
                come_back(present)
            if is_in_the_running:
                push(lists, record, triggers[record + m.TRIGGER_HOOK], triggers[record + m.THIS])
        record += triggers[record + m.TRIGGER_SIZE]
    spend_on_pass(looked_at)

    if len(lists) == first:
        return m.NO_TRIGGER
    chosen = first
    if len(lists) > first + m.CANDIDATE_SIZE:
        chosen = choose_hook(chooser, first, m.TRIGGER_PROMPT)
    record = lists[chosen + m.CANDIDATE_NOTE]
    truncate(lists, first)
    return record


def recall_if_kept(source: int) -> int:
    """The table is kept whenever a script has a say in the order of triggers."""
    departure = departure_of(source)
    if departure == m.NO_DEPARTURE or not departures[departure + m.TABLE_THEN]:
        return m.NO_DEPARTURE
    return recall(departure)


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
