"""Plants probes in a checked program's code.

The engine can say which statements ran. A probe is a call of a one-line value, so planted inside an expression it
says whether that part was ever worked out. Planting changes the program: use one that was checked for the purpose.
"""

from collections.abc import Callable

import attrs

from rulebender.dsl.program import BOOL, Operator, Role, Routine, tree as t
from rulebender.dsl.source import Span


def probe(span: Span, name: str, answer: t.Expression | None = None) -> t.Call:
    """A condition, which is true unless it has another `answer`. Its `routine` is covered once it is worked out."""
    body = (t.Return(span, answer or t.Const(span, BOOL, True)),)
    return t.Call(span, BOOL, Routine(name, span, Role.VALUE, result=BOOL, body=body), ())


def condition(span: Span, operator: Operator, *operands: t.Expression) -> t.Apply:
    return t.Apply(span, BOOL, operator, operands)


def inner_routines(block: t.Lasting) -> list[Routine]:
    """The code that a script wrote in a lasting block."""
    routines = [hook.routine for hook in block.hooks]
    if block.afterwards:
        routines.append(block.afterwards)
    return routines


def rewrite(
    routine: Routine, change: Callable[[t.Node], t.Node], may_enter: Callable[[t.Node], bool] = lambda _: True
) -> None:
    """Passes each node of a routine through `change`, innermost first, leaving out those that it may not enter.

    The nodes are changed in place, frozen though they are, because other parts of the program refer to them.
    """

    def rewritten(part: object) -> object:
        if isinstance(part, tuple):
            return tuple(map(rewritten, part))
        if not isinstance(part, t.Node) or not may_enter(part):
            return part
        if isinstance(part, t.Lasting):
            for inner in inner_routines(part):
                rewrite(inner, change, may_enter)
        elif not isinstance(part, t.Const):  # whose value may be a tuple, but holds no nodes
            rewrite_attributes(part, *attrs.fields_dict(type(part)))
        return change(part)

    def rewrite_attributes(owner: object, *names: str) -> None:
        for name in names:
            object.__setattr__(owner, name, rewritten(getattr(owner, name)))

    rewrite_attributes(routine, "guard", "body")
