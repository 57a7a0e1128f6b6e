"""Says in the script's terms why, and where, a run failed."""

from collections import Counter
from enum import Enum, auto

from attrs import frozen

from rulebender.dsl.diagnostics import Diagnostic
from rulebender.dsl.parsing.prelude import prelude
from rulebender.interpreter.core_language import Array
from rulebender.interpreter.decoding.raw_events import hooks_fired_in
from rulebender.interpreter.execution.position import Crashed, Position
from rulebender.interpreter.history.words import say
from rulebender.interpreter.lowering.catalog import Site, SiteRole
from rulebender.interpreter.runtime import memory_map as m

_EVENTS_OF_A_LOOP = 2_000
_TURNS_OF_A_LOOP = 2


class Trouble(Enum):
    """What sort of failure it is."""

    ENDLESS_LOOP = auto()
    TOO_LARGE = auto()  # a limit on the game's size, which may be met on any line
    ONE_LINE = auto()


_TROUBLES = {
    m.ENDLESS: Trouble.ENDLESS_LOOP,
    m.TOO_DEEP: Trouble.ENDLESS_LOOP,
    m.TOO_MANY_THINGS: Trouble.TOO_LARGE,
    m.LISTS_TOO_LONG: Trouble.TOO_LARGE,
    m.TOO_MANY_OPTIONS: Trouble.TOO_LARGE,
    m.TOO_MUCH_TO_RECALL: Trouble.TOO_LARGE,
}


@frozen
class Diagnosis:
    """`stack` runs from the innermost routine outwards. `invariant` names the one that broke, if one did."""

    diagnostic: Diagnostic
    stack: list[Site]
    invariant: str | None
    trouble: Trouble


def diagnose(crash: Crashed) -> Diagnosis:
    position = crash.position
    reader = position.settled.reader
    failure = reader.catalog.failures[crash.failed.failure]
    stack = [reader.catalog.sites[site] for site in reversed(crash.failed.sites)]
    trouble = _TROUBLES.get(crash.failed.failure, Trouble.ONE_LINE)
    if trouble is Trouble.ENDLESS_LOOP:
        stack[1:1] = _looping_hooks(position, stack)
    message = failure.message
    if failure.worded and position.memory[Array.WORDS]:  # a run that records nothing has only the text as written
        message = say(reader.words(iter(position.memory[Array.WORDS])))
    if failure.out_of_range and (bounds := reader.settings.bounds(failure.out_of_range)):
        low, high = bounds
        message += f" {low}..{high}"
    in_scripts = (site.span for site in stack if site.span.source is not prelude())
    span = failure.span or next(in_scripts, None)
    invariant = failure.invariant.name if failure.invariant else None
    return Diagnosis(Diagnostic(span, message), stack, invariant, trouble)


def _looping_hooks(position: Position, stack: list[Site]) -> list[Site]:
    """A trigger that was held until its cause had returned is part of the loop, but not of the stack."""
    hooks = position.settled.reader.catalog.hooks
    lately = hooks_fired_in(position.journal.raw[-_EVENTS_OF_A_LOOP:])
    fired = Counter(hooks.at(number).routine for number in lately)
    on_the_stack = {site.routine for site in stack}
    looping = [hook for hook, times in fired.items() if times > _TURNS_OF_A_LOOP and hook not in on_the_stack]
    return [Site(hook.span, hook, SiteRole.HOOK) for hook in looping]
