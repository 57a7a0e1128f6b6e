"""Finds the invariants that held only because nothing put them to the test.

An invariant can pass a thousand games and say nothing, in three ways. It may never have been checked. It may always
have had an excuse: `a or b`, and `all(b for ...)`, can hold without `b` ever being looked at. Or nothing that it reads
may ever have changed. To tell the second, each such `b`, which is a *claim* here, gets a probe.
"""

from collections.abc import Collection

from attrs import evolve

from rulebender.dsl.program import BOOL, Invariant, Operator, Primitive, Program, Routine, tree as t
from rulebender.dsl.source import Span
from rulebender.workbench.testing.probes import condition, probe
from rulebender.workbench.testing.reachable_code import IN_PLAY, fields_read

_LONGEST_EXCERPT = 80


class ProbedInvariant:
    """Making one plants the probes in the invariant's code."""

    def __init__(self, program: Program, invariant: Invariant) -> None:
        self.invariant = invariant
        self._program = program
        self._claims: list[Routine] = []
        (returned,) = invariant.routine.body
        assert isinstance(returned, t.Return) and returned.value
        invariant.routine.body = (t.Return(returned.span, self._probed(returned.value)),)

    def why_idle(self, routines_run: Collection[Routine], fields_changed: Collection[str]) -> str | None:
        """None if the invariant was put to the test."""
        if self.invariant.routine not in routines_run:
            return self._why_unchecked()
        for claim in self._claims:
            if claim not in routines_run:
                return f"no game got as far as `{excerpt(claim.span)}`"
        if self.invariant.target:
            return None  # it may be about the effect's arguments, which are no fields
        read = fields_read(self._program, self.invariant.routine.body)
        if read and IN_PLAY not in read and not any(name in fields_changed for name in read):
            return "nothing that it reads ever changed"
        return None

    def _why_unchecked(self) -> str:
        assuming = self.invariant.assuming
        reasons = []
        if assuming:
            reasons.append(f"its `assuming {assuming.span.text}` was false")
        if self.invariant.target or not assuming:
            reasons.append("its moment never came")
        return " or ".join(reasons)

    def _probed(self, node: t.Expression) -> t.Expression:
        match node:
            case t.Apply(name=Operator.OR, arguments=(*_, t.Apply(name=Operator.OLD))):
                return self._claim(node)  # "unless it was so already" is the excuse, though it comes last
            case t.Apply(name=Operator.OR, arguments=(*excuses, last)):
                return condition(node.span, Operator.OR, *excuses, self._probed(last))
            case t.Apply(name=Operator.AND):
                return condition(node.span, Operator.AND, *map(self._probed, node.arguments))
            case t.Apply(name=Primitive.ALL, arguments=(t.Query(result=t.Expr()) as query,)):
                return t.Apply(node.span, BOOL, Primitive.ALL, (self._probed(query),))
            case t.Query(result=result) if result:
                return evolve(node, result=self._probed(result))
        return self._claim(node) if node.type is BOOL else node

    def _claim(self, node: t.Expression) -> t.Expression:
        planted = probe(node.span, self.invariant.routine.name)
        self._claims.append(planted.routine)
        return condition(node.span, Operator.AND, planted, node)


def excerpt(span: Span) -> str:
    """The start of some code, to quote in a message."""
    text = span.text.partition("\n")[0].strip()
    if len(text) <= _LONGEST_EXCERPT:
        return text
    return text[: _LONGEST_EXCERPT - len("...")] + "..."
