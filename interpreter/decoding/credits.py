"""Follows the work of modifiers from the line that reads a value to the lines that use the number.

`let bonus = power(hero)` may be far from the `log` line or the change that shows the result. So a line's credits are
those of the values that it reads, and those of the number locals that it uses. A `let` passes its line's credits to its
local, and a call passes them to the callee's number parameters.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from attrs import evolve, frozen

from rulebender.dsl.program import INT, Local, Routine, tree as t
from rulebender.dsl.source import Span
from rulebender.interpreter.history.events import Credit

Credits = tuple[Credit, ...]


@frozen
class NumberUse:
    """The number locals that one statement reads, and the one that it sets."""

    reads: tuple[Local, ...] = ()
    sets: Local | None = None


def number_uses(routine: Routine) -> dict[Span, NumberUse]:
    """By the place of each statement. One that holds a block counts as reading nothing."""
    uses = {}
    for node in t.walk(routine.body):
        if isinstance(node, t.Statement) and not t.blocks_in(node):
            reads = [inner.local for inner in t.walk(node) if isinstance(inner, t.Get) and inner.type is INT]
            uses[node.span] = NumberUse(tuple(reads), _local_set_by(node))
    return uses


def _local_set_by(statement: t.Node) -> Local | None:
    match statement:
        case t.Let(local=local) | t.Assign(target=t.Get(local=local)) if local.type is INT:
            return local
    return None


@frozen
class Flow:
    """The credits within one call: of its locals, and of the line that it has reached."""

    of_locals: Mapping[Local, Credits] = {}
    of_line: Credits = ()
    sets: Local | None = None
    caller: Flow | None = None

    @property
    def is_empty(self) -> bool:
        return not self.of_locals and not self.of_line

    def called(self, routine: Routine) -> Flow:
        numbers = [local for local in routine.parameters if local.type is INT] if self.of_line else []
        return Flow(dict.fromkeys(numbers, self.of_line), caller=self)

    def at(self, use: NumberUse) -> Flow:
        """As the next line begins."""
        of_locals = {**self.of_locals, self.sets: self.of_line} if self.sets else self.of_locals
        of_line = _distinct(credit for local in use.reads for credit in of_locals.get(local, ()))
        return Flow(of_locals, of_line, use.sets, self.caller)

    def crediting(self, credit: Credit) -> Flow:
        return evolve(self, of_line=_distinct([*self.of_line, credit]))


def _distinct(credits_: Iterable[Credit]) -> Credits:
    """A value that is read twice has the same modifiers twice."""
    return tuple(dict.fromkeys(credits_))
