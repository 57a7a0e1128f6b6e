"""The probes of a program that is lowered for the guided hunt: what each of their marks stands for.

constructs/probing.py plants them, and runtime/hunt/ says what marks are.
"""

from collections.abc import Iterator

from attrs import define, field, frozen

from rulebender.dsl.program import Routine, tree as t
from rulebender.dsl.source import Span
from rulebender.interpreter.lowering.catalog import Site
from rulebender.interpreter.runtime.hunt import hunt_map as h


@frozen
class Comparison:
    """Of two numbers, as `high >= low + gap`, or with no `gap`, as `high == low`. `node` is what the script says."""

    node: t.Expression
    high: t.Expression
    low: t.Expression
    gap: int | None


@frozen
class Mark:
    """`hints` is the address of a list of faces. One side of a condition has the address of its `twin`."""

    sort: int
    hints: int
    twin: int = 0
    site: Site | None = None
    ending: str | None = None


@define
class Probes:
    marks: list[Mark] = field(factory=list)
    counters: int = 0
    # The address of the mark for its being true. The next is for its being false.
    comparisons: dict[int, Comparison] = field(factory=dict)
    hints: dict[Routine, int] = field(factory=dict)
    counted: set[Span] = field(factory=set)  # the conditions of queries whose items are counted

    @property
    def next_address(self) -> int:
        return h.FIRST_MARK + len(self.marks) * h.MARK_SIZE

    def by_address(self) -> Iterator[tuple[int, Mark]]:
        return zip(range(h.FIRST_MARK, self.next_address, h.MARK_SIZE), self.marks, strict=True)

    def add(self, *marks: Mark) -> int:
        """Gives the address of the first."""
        address = self.next_address
        self.marks += marks
        return address

    def add_sides(self, sort_if_true: int, sort_if_false: int, hints: int) -> int:
        true_side = self.next_address
        false_side = true_side + h.MARK_SIZE
        return self.add(Mark(sort_if_true, hints, twin=false_side), Mark(sort_if_false, hints, twin=true_side))

    def add_counter(self) -> int:
        """Gives its place in the job."""
        self.counters += 1
        return h.COUNTS + self.counters - 1
