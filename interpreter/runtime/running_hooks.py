"""Running hooks on the spot: `before` and `instead of`, and those that time lasting blocks.

lowering/functions/hook_wrappers.py gives the order of all that happens around an effect. It calls the functions here,
and those of triggers.py and modifiers.py, with the same first three arguments:

- `point` is the number of the hook point.
- `arguments` is where the effect's arguments lie in `lists`. The caller truncates that array afterwards.
- `about` is a mask of the arguments that some hook at the point calls `self`.
"""

from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.choices import ask, seat_of
from rulebender.interpreter.runtime.lasting_blocks import afterwards, put_off_afterwards, run_afterwards, stop_block
from rulebender.interpreter.runtime.live_hooks import applies, candidates, is_live, source_of
from rulebender.interpreter.runtime.lookups import face_of
from rulebender.interpreter.runtime.mentions import announce, start_labels, tell
from rulebender.interpreter.runtime.notes import untagged
from rulebender.interpreter.runtime.primitives import (
    RECORDING,
    data,
    dispatch,
    each,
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
    uses,
    words,
)


def run_inline(point: int, arguments: int, about: int) -> None:
    """Runs each hook that applies, oldest first. One that becomes live meanwhile has missed its turn."""
    start = len(lists)
    candidates(point, arguments, about)
    if uses.face_down_hooks:
        guesses = registers[m.GUESS_COUNT]
    for pair in range(start, len(lists), m.PAIR_SIZE):
        hook = lists[pair + m.PAIR_HOOK]
        this = lists[pair + m.PAIR_THIS]
        is_due = is_live(hook, this)
        if uses.face_down_hooks and guesses != registers[m.GUESS_COUNT]:
            is_due = is_due and not is_of_a_true_face(hook, this)
        if is_due and applies(hook, this, arguments):
            fire(hook, this, arguments, 0)


def is_of_a_true_face(hook: int, this: int) -> int:
    """Whether a hook that was listed before a guess belongs to a card which the guess has dealt again."""
    guesser = registers[m.GUESSER]
    return not data[hook + m.LASTING] and this > 0 and table[this + m.KNOWN] & guesser != guesser


def run_timers(point: int, arguments: int, about: int) -> None:
    """As `run_inline`, for the hooks that time lasting blocks. Which of them apply is settled before any acts."""
    start = len(lists)
    candidates(point, arguments, about)
    stopped = len(lists)
    for pair in range(start, stopped, m.PAIR_SIZE):
        if data[m.LOOKS_BACK] and not applies(lists[pair + m.PAIR_HOOK], lists[pair + m.PAIR_THIS], arguments):
            lists[pair + m.PAIR_HOOK] = 0
    for pair in range(start, stopped, m.PAIR_SIZE):
        hook = lists[pair + m.PAIR_HOOK]
        record = lists[pair + m.PAIR_THIS]
        if hook and table[record + m.ALIVE] and (data[m.LOOKS_BACK] or applies(hook, record, arguments)):
            run_hook(hook, record, arguments, 0)
            if not table[record + m.ALIVE]:
                put_off_afterwards(record, 0)
    run_afterwards(stopped)


def fire(hook: int, this: int, arguments: int, applied: int) -> int:
    """Runs a hook, and ends its block if that is a `once`."""
    if data[hook + m.ONCE] and table[this + m.ALIVE]:
        stop_block(this)
    result = run_hook(hook, this, arguments, applied)
    if data[hook + m.ONCE]:
        afterwards(this)
    return result


def run_hook(hook: int, this: int, arguments: int, applied: int) -> int:
    if RECORDING:
        announce(m.FIRED, data[hook + m.HOOK_NUMBER], source_of(hook, this))
    return dispatch("bodies", data[hook + m.BODY], this, arguments, applied)


def replacement(point: int, arguments: int, about: int, applied: int, subject: int) -> int:
    """The next `instead of` hook for this run of an effect, as a candidate in `lists`; or 0 if there is none.

    Each replacement applies once to a run. Those that have had their turn are a chain of candidates that starts at
    `applied`, with each one's note leading to the one before. So the result is also that chain, made one longer.
    """
    start = len(lists)
    candidates(point, arguments, about)
    first = len(lists)
    for pair in range(start, first, m.PAIR_SIZE):
        hook = lists[pair + m.PAIR_HOOK]
        this = lists[pair + m.PAIR_THIS]
        earlier = applied
        while earlier and not is_candidate(earlier, hook, this):
            earlier = lists[earlier + m.CANDIDATE_NOTE]
        if not earlier and applies(hook, this, arguments):
            push(lists, applied, hook, this)
    if len(lists) == first:
        return 0
    if len(lists) == first + m.CANDIDATE_SIZE:
        return first
    chooser = script("replacement_chooser", subject)
    if not chooser:
        return first
    return choose_hook(chooser, first, m.REPLACEMENT_PROMPT)


def is_candidate(candidate: int, hook: int, this: int) -> int:
    return lists[candidate + m.CANDIDATE_HOOK] == hook and lists[candidate + m.CANDIDATE_THIS] == this


def choose_hook(chooser: int, first: int, prompt: int) -> int:
    """Asks a player for one of the candidates that lie in `lists` from `first` to its end."""
    record = m.AGAIN
    while record == m.AGAIN:
        offer_hooks(first, prompt)
        record = ask(seat_of(chooser), prompt, m.ARGUMENTS + 2, 0)
    index = options[record + m.ARGUMENTS + 1]
    return first + index * m.CANDIDATE_SIZE


def offer_hooks(first: int, prompt: int) -> None:
    """The arguments of each option are the hook's card, and its index among the candidates."""
    truncate(options, 0)
    if RECORDING:
        start_labels()
        push(words, prompt)
    for candidate in range(first, len(lists), m.CANDIDATE_SIZE):
        hook = lists[candidate + m.CANDIDATE_HOOK]
        this = lists[candidate + m.CANDIDATE_THIS]
        source = source_of(hook, this)
        offset = candidate - first
        key = mix(data[face_of(source) + m.FACE_KEY], offset)
        push(options, key, m.HOOK_BRANCH << m.BRANCH_SHIFT | 1, source, offset // m.CANDIDATE_SIZE)
        if RECORDING:
            push(labels, len(words))
            push(words, m.HOOK_TEXT)
            tell(source)
            push(words, data[hook + m.HOOK_NAME], data[hook + m.HOOK_NUMBER])
            if prompt == m.TRIGGER_PROMPT:
                tell_arguments(hook, lists[candidate + m.CANDIDATE_NOTE] + m.TRIGGER_ARGUMENTS)


def tell_arguments(hook: int, at: int) -> None:
    """A second text, after a trigger's label and number. It is shown only to tell apart triggers that read the same."""
    push(words, data[hook + m.ARGUMENTS_TEXT])
    for sort_of_value in each(data, data[hook + m.TAKES]):
        if sort_of_value == m.THING:
            tell(triggers[at])
        elif sort_of_value != m.UNSHOWN:
            push(words, untagged(triggers[at]))
        at += 1
