"""Walks a checked program's code, and plants probes in it.

The engine can say which statements ran. A probe is a call of a one-line value, so planted inside an expression it
says whether that part was ever worked out. Planting changes the program: use one that was checked for the purpose.
"""

from collections.abc import Callable, Iterable

import attrs

from rulebender.dsl.parsing.imports import prelude
from rulebender.dsl.program import BOOL, Hook, Program, Role, Routine, tree as t
from rulebender.dsl.source import Span


def hooks_of(program: Program) -> list[Hook]:
    return [*program.hooks, *(hook for kind in program.all_kinds() for hook in kind.hooks)]


def entry_points(program: Program) -> list[Routine]:
    """The code that runs with no call by name: the game, hooks, `on` blocks, and replaced parts of the prelude."""
    filled = (routine for kind in program.all_kinds() for routine in kind.implementations.values())
    steering = (routine for routine in program.routines.values() if _first_version(routine).span.source is prelude())
    return [*filter(None, [program.main]), *(hook.routine for hook in hooks_of(program)), *filled, *steering]


def _first_version(routine: Routine) -> Routine:
    return _first_version(routine.replaces) if routine.replaces else routine


def reached_from(routines: Iterable[Routine]) -> list[Routine]:
    """These and all that they call, without the prelude's."""
    found = list(dict.fromkeys(routines))
    seen = set(found)
    for routine in found:
        for node in t.walk(routine):
            if isinstance(node, t.Call) and node.routine not in seen:
                seen.add(node.routine)
                found.append(node.routine)
    return [routine for routine in found if routine.span.source is not prelude()]


def probe(span: Span, name: str, answer: t.Expression | None = None) -> t.Call:
    """A condition, true unless it has another `answer`."""
    body = (t.Return(span, answer or t.Const(span, BOOL, True)),)
    return t.Call(span, BOOL, Routine(name, span, Role.VALUE, result=BOOL, body=body), ())


def rewrite(code: object, change: Callable[[t.Node], t.Node], enter: Callable[[t.Node], bool] = lambda _: True) -> None:
    """Passes each node of a routine through `change`, innermost first, leaving out those that it may not `enter`."""

    def changed(part: object) -> object:
        if isinstance(part, tuple):
            return tuple(map(changed, part))
        if isinstance(part, t.Node) and enter(part):
            rewrite(part, change, enter)
            return change(part)
        return part

    match code:
        case Routine():
            code.guard, code.body = changed((code.guard, code.body))  # type: ignore[misc]
        case t.Lasting():
            for routine in (*(hook.routine for hook in code.hooks), code.afterwards):
                rewrite(routine, change, enter)
        case t.Node() if not isinstance(code, t.Const):
            for name in attrs.fields_dict(type(code)):
                object.__setattr__(code, name, changed(getattr(code, name)))
