"""How near each invariant that compares numbers came to breaking."""

from collections.abc import Iterable, Iterator

from attrs import frozen

from rulebender.dsl.program import BOOL, Invariant, ListOf, Operator, Primitive, Program, tree as t
from rulebender.dsl.source import Span
from rulebender.interpreter.hunts import Approach


@frozen
class Margin:
    """The comparison at `span` would have broken the invariant, had it been off by more than `spare`.

    `sides` are its two numbers at that moment, in the order in which they are written. Those of a `!=` are not known.
    """

    invariant: Invariant
    span: Span
    spare: int
    sides: tuple[int, int] | None


def margins(program: Program, approaches: Iterable[Approach]) -> list[Margin]:
    """The closest call of each invariant that has one, the closest first."""
    by_demand: dict[tuple[Span, bool], list[Approach]] = {}
    for approach in approaches:
        is_equality_that_held = approach.held and not approach.values  # which has no degrees
        if not is_equality_that_held:
            by_demand.setdefault((approach.node.span, approach.held), []).append(approach)

    found = []
    for invariant in program.invariants.values():
        (returned,) = invariant.routine.body
        assert isinstance(returned, t.Return) and returned.value
        near = [approach for demand in _demands(returned.value, True) for approach in by_demand.get(demand, ())]
        if near:
            closest = min(near, key=lambda approach: approach.distance)
            found.append(Margin(invariant, closest.node.span, closest.distance - 1, _as_written(closest)))
    return sorted(found, key=lambda margin: margin.spare)


def _demands(node: t.Expression, wanted: bool) -> Iterator[tuple[Span, bool]]:
    """The parts that decide the whole whenever they are worked out, each with what it must come to."""
    match node:
        case t.Apply(name=Operator.NOT, arguments=(inner,)):
            yield from _demands(inner, not wanted)
        case t.Apply(name=Operator.AND | Operator.OR, arguments=parts):
            needs_all = wanted == (node.name is Operator.AND)
            for part in parts if needs_all else parts[-1:]:
                yield from _demands(part, wanted)
        case t.Apply(name=Operator.IF, arguments=(_, then, otherwise)):
            yield from _demands(then, wanted)
            yield from _demands(otherwise, wanted)
        case t.Apply(name=Primitive.ALL, arguments=(items,)) if wanted:
            yield from _demands(items, True)
        case t.Apply(name=Primitive.ANY, arguments=(items,)) if not wanted:
            yield from _demands(items, False)
        case t.Apply(name=Operator.LIST, arguments=items) if node.type == ListOf(BOOL):
            for item in items:
                yield from _demands(item, wanted)
        case t.Query(result=t.Expr() as result) if node.type == ListOf(BOOL):
            yield from _demands(result, wanted)
        case t.Query(where=t.Expr() as where) if not wanted:
            yield from _demands(where, False)
        case _:
            yield node.span, wanted


def _as_written(approach: Approach) -> tuple[int, int] | None:
    if not approach.values:
        return None
    high, low = approach.values
    if approach.high.span.start < approach.low.span.start:
        return high, low
    return low, high
