"""One playing of a property: where its `any`s get their values, and what it notes for the search."""

from collections.abc import Callable

from attrs import define, field, frozen

from rulebender.dsl.program import steps as st
from rulebender.interpreter.decisions import Decision
from rulebender.interpreter.game import Game
from rulebender.interpreter.history.state import Value, values_in
from rulebender.interpreter.routines import Kept, Run
from rulebender.workbench.testing.property_margins import margins
from rulebender.workbench.testing.property_positions import Positions
from rulebender.workbench.testing.scenario_moment import Moment

# Given how many things there are to pick from, the place of one, from 0. Earlier places count as simpler.
Pick = Callable[[int], int]


class Discarded(Exception):
    """An `any` had nothing to pick from, so the example shows nothing."""


@frozen
class DrawnItem:
    """`heading` gave the list, in which the item is at `index`."""

    step: st.Binder
    heading: Run
    index: int
    kept: Kept

    @property
    def value(self) -> Value:
        values = values_in(self.heading.value(self.step.items.result))
        if not self.step.is_range:
            return values[self.index]
        low, _high = values
        assert isinstance(low, int)
        return low + self.index


@frozen
class DrawnPosition:
    """`place` is that of its pick among the example's `indexes`."""

    step: st.AnyPosition
    game: Game
    place: int


@frozen
class DrawnAnswer:
    step: st.AnyAnswer
    decision: Decision
    index: int


Drawn = DrawnItem | DrawnPosition | DrawnAnswer


@define
class Example:
    """`indexes` are all that was picked, and play it again. `margins` say how near each comparison came to failing."""

    source: Pick = lambda _: 0
    positions: Positions = field(factory=Positions)
    indexes: list[int] = field(factory=list)
    reached: set[st.Expect | st.Check] = field(factory=set)
    margins: dict[st.Holds, int] | None = None  # None unless they are wanted
    _picked: dict[tuple[int, int], int] = field(factory=dict)

    def pick(self, number: int, size: int) -> int:
        """The pick of this number. Reading ahead may have made it already, and the test must then get the same."""
        if not size:
            raise Discarded
        if (number, size) not in self._picked:
            self.indexes.append(self.source(size))
            self._picked[number, size] = self.indexes[-1]
        return self._picked[number, size]

    def note(self, step: st.Expect, moment: Moment) -> None:
        """That an expectation has held."""
        self.reached.add(step)
        if self.margins is not None:
            for comparison, margin in margins(moment, step.condition):
                self.margins[comparison] = min(margin, self.margins.get(comparison, margin))

    def item(self, number: int, binder: st.Binder, heading: Run) -> DrawnItem:
        if not binder.is_range:
            items = heading.kept_items()
            index = self.pick(number, len(items))
            return DrawnItem(binder, heading, index, items[index])
        low, high = values_in(heading.value(binder.items.result))
        assert isinstance(low, int) and isinstance(high, int)
        index = self.pick(number, max(0, high - low + 1))
        return DrawnItem(binder, heading, index, Kept(low + index))
