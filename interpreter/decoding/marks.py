"""Reads what a hunt has reached, in the script's own terms. runtime/hunt/hunt_map.py has the layout."""

from collections.abc import Iterator, Sequence

from attrs import define, field, frozen

from rulebender.dsl.program import Design, Field, Invariant, tree as t
from rulebender.interpreter.core_language import Array
from rulebender.interpreter.engines.machines import Machine
from rulebender.interpreter.lowering.catalog import Site
from rulebender.interpreter.lowering.plan import Plan
from rulebender.interpreter.lowering.probes import Comparison
from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.hunt import hunt_map as h


@frozen
class Lead:
    """Something that a hunt has a line to. For a failure, `invariant` is the one that broke, if one did."""

    mark: int
    invariant: Invariant | None = None
    is_in_invariant: bool = False
    never_ends: bool = False


@frozen
class Line:
    """A legal game, as `Rules.replay` takes it. `decisions` of its answers are the players'."""

    seed: int
    answers: tuple[int, ...]
    manual_chance: bool
    decisions: int


@frozen
class Approach:
    """The nearest that a comparison came to changing: it `held` or not, and was `distance` steps from the opposite.

    It compares `high` with `low`. If it is `strict`, it needs the first to be above the second, and not only level.
    One that asks for equality has no `values`.
    """

    node: t.Expression
    high: t.Expression
    low: t.Expression
    strict: bool
    held: bool
    distance: int
    values: tuple[int, int] | None
    lead: Lead


@define
class Reach:
    """What some play has reached. `designs` were made, `fields` were changed, and of the cards, `pairs` have met."""

    sites: set[Site] = field(factory=set)
    endings: set[str] = field(factory=set)
    designs: set[Design] = field(factory=set)
    fields: set[Field] = field(factory=set)
    pairs: set[frozenset[Design]] = field(factory=set)
    lost_count: bool = False  # whether more pairs met than there was room to note

    def add(self, other: "Reach") -> None:
        self.sites |= other.sites
        self.endings |= other.endings
        self.designs |= other.designs
        self.fields |= other.fields
        self.pairs |= other.pairs
        self.lost_count |= other.lost_count


class MarkReader:
    def __init__(self, plan: Plan, data: Sequence[int], machine: Machine) -> None:
        assert plan.probes
        self._probes = plan.probes
        self._catalog = plan.catalog
        self._data = data
        self._machine = machine

    @property
    def _marks(self) -> Sequence[int]:
        return self._machine.words(Array.MARKS)

    def _reached(self, first: int) -> Iterator[int]:
        marks = self._marks
        return (mark for mark in range(first, len(marks), h.MARK_SIZE) if marks[mark + h.STANDING])

    def failures(self) -> list[Lead]:
        marks = self._marks
        leads = []
        for mark in self._reached(self._probes.next_address):
            if marks[mark + h.SORT] == h.FAILED:
                number = marks[mark + h.DETAIL]
                invariant = self._catalog.failures[number].invariant if number >= 0 else None
                leads.append(Lead(mark, invariant, bool(marks[mark + h.IS_IN_INVARIANT]), number == h.NEVER_ENDS))
        return leads

    def reach(self) -> Reach:
        marks = self._marks
        reach = Reach(lost_count=len(marks) - self._probes.next_address >= h.ROOM_FOR_NEWS)
        for address, planted in self._probes.by_address():
            if marks[address + h.STANDING] and planted.site:
                reach.sites.add(planted.site)
            if marks[address + h.STANDING] and planted.ending:
                reach.endings.add(planted.ending)
        for mark in self._reached(self._probes.next_address):
            detail = marks[mark + h.DETAIL]
            match marks[mark + h.SORT]:
                case h.FACE_MADE:
                    reach.designs.add(self._design(mark + h.CARD))
                case h.MEETING:
                    reach.pairs.add(frozenset((self._design(mark + h.CARD), self._design(mark + h.OTHER_CARD))))
                case h.SETTING | h.EXTREME if detail >= 0:
                    reach.fields.add(self._catalog.fields.at(detail & m.FIELD_MASK))
        return reach

    def _design(self, word: int) -> Design:
        return self._catalog.designs.at(self._data[self._marks[word] + m.NUMBER])

    def approaches(self) -> list[Approach]:
        marks = self._marks
        found = []
        for true_side, comparison in self._probes.comparisons.items():
            reached = [side for side in (true_side, true_side + h.MARK_SIZE) if marks[side + h.STANDING]]
            if len(reached) == 1:
                found.append(self._approach(comparison, reached[0], held=reached[0] == true_side))
        return found

    def _approach(self, comparison: Comparison, side: int, *, held: bool) -> Approach:
        marks = self._marks
        distance = h.ZERO - (marks[side + h.STANDING] >> h.COST_BITS)
        values = None
        if comparison.gap is not None:
            high = marks[side + h.DETAIL]
            slack = distance if held else -distance
            values = high, high - comparison.gap - slack
        steps = distance + 1 if held else distance
        strict = bool(comparison.gap)
        return Approach(comparison.node, comparison.high, comparison.low, strict, held, steps, values, Lead(side))

    def line_to(self, lead: Lead) -> Line:
        trails = self._machine.words(Array.TRAILS)
        trail = self._marks[lead.mark + h.MARK_TRAIL]
        words = self._answers(trail, self._marks[lead.mark + h.LENGTH])
        decisions = sum(1 for word in words if not word >> h.CHANCE_SHIFT)
        answers = tuple(word & h.INDEX_MASK for word in words)
        # If chance was never asked, the same answers make the same game under any seed.
        return Line(trails[trail + h.SEED], answers, decisions < len(words), decisions)

    def _answers(self, trail: int, length: int) -> list[int]:
        start = trail + h.ANSWERS
        return list(self._machine.words(Array.TRAILS)[start : start + length])

    def trails(self, most_answers: int) -> list[list[int]]:
        """Those of invariants and conditions come first, and then those that took longest to find."""
        marks = self._marks

        def usefulness(mark: int) -> tuple[int, int]:
            is_open = marks[mark + h.SORT] in (h.NEAR_SIDE, h.NEAR_BREAKING) and not marks[marks[mark + h.TWIN]]
            return marks[mark + h.SORT] if is_open else 0, marks[mark + h.MARK_TRAIL]

        wanted = [mark for mark in self._reached(h.FIRST_MARK) if marks[mark + h.MARK_TRAIL]]
        lengths: dict[int, int] = {}
        for mark in sorted(wanted, key=usefulness, reverse=True):
            trail = marks[mark + h.MARK_TRAIL]
            lengths[trail] = max(lengths.get(trail, 0), marks[mark + h.LENGTH])
        kept = []
        for trail, length in lengths.items():
            if 0 < length <= most_answers:
                most_answers -= length
                kept.append(self._answers(trail, length))
        return kept
