"""The record of what a paragraph has said of its script, and of what it could not say.

The wording does not have to notice that it has left something out. It notes each node as it puts it into words, and
`audit` then goes through the script for any that was never noted. So a number, a test or a card's name that falls
through a gap in the wording is reported, and never dropped in silence.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from attrs import define, evolve, field, frozen

from rulebender.dsl.program import BOOL, Local, Operator, Routine, tree as t
from rulebender.dsl.source import Span

# What stands on a card in the place of words that could not be found.
GAP = "[…]"
NAME_IT = "name this in a value with a `says`"
MOVE_IT = "move these lines into an effect with a `says`"

# These mean nothing apart from their operands.
_STRUCTURE = (Operator.CONTENTS, Operator.AND, Operator.NOT, Operator.LIST, Operator.RANGE)


@frozen
class Doubt:
    """A place whose words may mislead, or else are true but `awkward`. `mend` would help, as would a written `text`."""

    span: Span
    why: str
    mend: str = ""
    awkward: bool = False


def needs_says(span: Span, routine: Routine) -> Doubt:
    return Doubt(span, f"`{routine.name}` has no `says`", f"give `{routine.name}` a `says`")


@define
class Ledger:
    doubts: list[Doubt] = field(factory=list)
    awkward: list[Doubt] = field(factory=list)
    # The routines whose `says` was taken at its word.
    quoted: set[Routine] = field(factory=set)
    # The definition that is said in the place of each call of a value without a `says`.
    opened: dict[t.Node, t.Expression] = field(factory=dict)

    _noted: set[t.Node] = field(factory=set)
    _covered: set[t.Node] = field(factory=set)
    _rewritten: dict[t.Node, tuple[t.Node, ...]] = field(factory=dict)
    _spelling: t.Call | None = None
    # Each effect that was spelt out, and the card's own call that led to it.
    _spelt_out: dict[Routine, t.Call] = field(factory=dict)

    def mend_with_a_value(self) -> None:
        """The paragraph is a modifier, which cannot call an effect."""
        for doubts in (self.doubts, self.awkward):
            doubts[:] = [evolve(doubt, mend=doubt.mend.replace(MOVE_IT, NAME_IT)) for doubt in doubts]

    def note(self, *nodes: t.Node) -> None:
        """These are being put into words. Their parts have still to be."""
        self._noted.update(nodes)

    def cover(self, *nodes: t.Node | None) -> None:
        """These are accounted for with all their parts: an idiom says them, or they make no difference."""
        for node in filter(None, nodes):
            self._covered.add(node)
            if isinstance(node, t.Apply) and node.name in _STRUCTURE:  # it may have been put together for the wording
                self.cover(*node.arguments)

    def say_as(self, node: t.Node, *others: t.Node) -> None:
        """Other code that does the same is being worded in its place, and so must be accounted for instead."""
        self._rewritten[node] = others

    def doubt(self, doubt: Doubt) -> None:
        """Within an effect that is being spelt out, the cure for any doubt is that effect's `says`."""
        if call := self._spelling:
            doubt = evolve(needs_says(call.span, call.routine), awkward=doubt.awkward)
        (self.awkward if doubt.awkward else self.doubts).append(doubt)

    @contextmanager
    def spelling_out(self, call: t.Call) -> Iterator[None]:
        outer = self._spelling
        self._spelling = outer or call
        self._spelt_out.setdefault(call.routine, self._spelling)
        yield
        self._spelling = outer

    def audit(self, routine: Routine) -> None:
        """Doubts whatever in a routine, or in those spelt out for it, the words do not account for."""
        if self.doubts:
            return  # what has been given up on is bound to be unsaid
        for node in self._unsaid(routine):
            self.doubt(Doubt(node.span, "no words were found for this"))
        for spelt_out, call in self._spelt_out.items():
            if any(self._unsaid(spelt_out)):
                self.doubt(needs_says(call.span, spelt_out))

    def _unsaid(self, routine: Routine) -> Iterator[t.Node]:
        definitions: dict[Local, t.Expression] = {}  # a plain `let` matters only if its name is used
        seen: set[t.Node] = set()
        waiting = t.parts_of(routine)[::-1]
        while waiting:
            node = waiting.pop()
            if node in self._covered or node in seen or isinstance(node, t.Text):
                continue
            seen.add(node)
            if node in self.opened:
                waiting.append(self.opened[node])
            elif node in self._rewritten:
                waiting += reversed(self._rewritten[node])
            elif isinstance(node, t.Let) and not t.has_effects(node):
                definitions[node.local] = node.value
            elif isinstance(node, t.Get) and node.local in definitions:
                waiting.append(definitions[node.local])
            elif node in self._noted or _is_structure(node):
                waiting += reversed(t.parts_of(node))
            else:
                yield node


def _is_structure(node: t.Node) -> bool:
    if isinstance(node, t.Apply):
        return node.name in _STRUCTURE
    if isinstance(node, t.IsKind):
        return node.type is not BOOL  # an `as`
    return isinstance(node, t.Get | t.Let | t.Query)
