"""The name of each construct of the language, and which of them a game has run."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import get_args

from rulebender.dsl.program import (
    OPERATIONS,
    Assignment,
    CallMode,
    ChoiceForm,
    ListOf,
    Operator,
    Outcome,
    Primitive,
    Ranking,
    Timing,
    Until,
    tree as t,
)

from .definition.hooks import Watcher

_TAGS = {
    "operator": [operator for operator in Operator if operator is not Operator.OLD],  # only invariants have `old`
    "function": Primitive,
    "call": CallMode,
    "pick": ChoiceForm,
    "ranking": [ranking for ranking in Ranking if ranking],
    "assignment": Assignment,
    "outcome": [outcome for outcome in Outcome if outcome],
    "hook": [timing for timing in Timing if timing not in (Timing.STARTS, Timing.ENDS)],
    "modifier": OPERATIONS,
    "until": [until for until in Until if until],
}
_OTHERS = (
    "hook about self",
    "hook of a rule",
    "offer from a zone",
    "offer of an item",
    "forbid unless forced",
    "from now on",
    "once used",
    "afterwards",
    "nested at once",
    "ordering hooks",
    "leaving play",
    "looking back",
    "leaving together",
    "watching after leaving",
    "a missed card",
    "switching abilities",
    "keyed field",
    "list in a field",
    "list in a block",
    "bounded field",
    "an error",
)
# The first two are told apart by their tags. The others are counted as hooks.
_NOT_BY_CLASS = (t.Apply, t.Choice, t.Offer, t.Forbid)

CONSTRUCTS = (
    *(node.__name__ for node in (*get_args(t.Statement), *get_args(t.Expression)) if node not in _NOT_BY_CLASS),
    *(f"{sort} {tag}" for sort, tags in _TAGS.items() for tag in tags),
    *_OTHERS,
)


def counted(noted: Mapping[object, int]) -> Counter[str]:
    """How often each construct ran, from what the reference noted."""
    counts: Counter[str] = Counter()
    for what, times in noted.items():
        counts.update({name: times for name in _names(what) if name in CONSTRUCTS})
    return counts


def _names(what: object) -> Iterator[str]:
    yield what if isinstance(what, str) else type(what).__name__
    match what:
        case Ranking():
            yield f"ranking {what}"
        case Watcher():
            yield from _names_of_a_hook(what)
        case t.Apply():
            yield f"{'operator' if isinstance(what.name, Operator) else 'function'} {what.name}"
        case t.Call():
            yield f"call {what.how}"
        case t.Choice():
            yield f"pick {what.form}"
        case t.End():
            yield f"outcome {what.outcome}"
        case t.Lasting():
            yield f"until {what.until}" if what.until or what.once else "from now on"
            if any(isinstance(local.type, ListOf) for local in what.captures):
                yield "list in a block"
        case t.Assign():
            yield f"assignment {what.operator}"
            if isinstance(what.target, t.Read):
                field = what.target.field
                sorts = {"keyed field": field.keys, "bounded field": field.bounds}
                sorts["list in a field"] = isinstance(field.type, ListOf)
                yield from (name for name, is_so in sorts.items() if is_so)


def _names_of_a_hook(watcher: Watcher) -> Iterator[str]:
    hook = watcher.hook
    yield f"hook {hook.timing}"
    yield f"modifier {hook.operation}"
    if hook.about:
        yield "hook about self"
    if hook.roams:
        yield "offer from a zone"
    if not watcher.card and not watcher.block:
        yield "hook of a rule"
    match hook.routine.body:
        case (t.Offer(is_new=False),):
            yield "offer of an item"
        case (t.Forbid(unless_forced=True),):
            yield "forbid unless forced"
