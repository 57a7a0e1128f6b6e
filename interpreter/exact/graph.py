"""Goes through all the positions of a game, and adds up their chances."""

from collections import defaultdict
from collections.abc import Callable
from fractions import Fraction

from rulebender.interpreter.exact.budget import Budget, OutOfSteps
from rulebender.interpreter.exact.steps import End, Step

_BYTES_IN_A_STEP = 600  # a large position takes longer, and more room, so it counts as several steps
_SUMS_IN_A_STEP = 4
_BITS_IN_A_SUM = 400  # likewise, one of long fractions counts as several
_DECISIONS = -1  # a mock position, which is "reached" once at each decision


class TooManyWays(OutOfSteps):
    """One step would take all that is left of the budget."""

    def __init__(self, step: Step) -> None:
        self.step = step


class Endless(Exception):
    """The game can come to a position from which it never ends."""


class Graph:
    """Positions are numbered as they are found, from 0."""

    def __init__(self, start: bytes, step_from: Callable[[bytes], Step], budget: Budget) -> None:
        self._budget = budget
        self._ends: dict[int, End] = {}
        self._decisions: set[int] = set()
        self._ways: list[dict[int, int]] = []  # from each position, the weight of each that can follow it
        self._explore(start, step_from)

    def _explore(self, start: bytes, step_from: Callable[[bytes], Step]) -> None:
        numbers: dict[bytes | End, int] = {start: 0}
        positions: list[bytes | End] = [start]
        for number, position in enumerate(positions):  # the list grows as positions are found
            ways: dict[int, int] = {}
            self._ways.append(ways)
            if isinstance(position, End):
                self._ends[number] = position
                continue
            step = step_from(position)
            cost = 1 + len(position) // _BYTES_IN_A_STEP
            if step.size * cost > self._budget.left:
                raise TooManyWays(step)
            if step.is_decision:
                self._decisions.add(number)
            for weight, following in step.ways:
                self._budget.spend(cost)
                found = numbers.setdefault(following, len(positions))
                if found == len(positions):
                    positions.append(following)
                ways[found] = ways.get(found, 0) + weight

    def chances(self) -> tuple[dict[End, Fraction], Fraction]:
        """The chance of each end, and the mean number of decisions."""
        reached: dict[int, Fraction] = defaultdict(Fraction, {0: Fraction(1)})
        in_or_after_loops = self._flow(reached)
        if in_or_after_loops:
            self._flow_through_loops(reached, in_or_after_loops)
        return {end: reached[number] for number, end in self._ends.items()}, reached[_DECISIONS]

    def _flow(self, reached: dict[int, Fraction]) -> list[int]:
        """Hands each position's chance on, once all of it has come in. It gives the positions where that never was."""
        awaited = [0] * len(self._ways)
        for ways in self._ways:
            for following in ways:
                awaited[following] += 1
        ready = [] if awaited[0] else [0]
        while ready:
            number = ready.pop()
            ways = self._ways[number]
            if not ways:
                continue
            chance = reached.pop(number)
            if number in self._decisions:
                reached[_DECISIONS] += chance
            total = sum(ways.values())
            for following, weight in ways.items():
                share = chance if weight == total else Fraction(chance.numerator * weight, chance.denominator * total)
                reached[following] = reached[following] + share if following in reached else share
                awaited[following] -= 1
                if not awaited[following]:
                    ready.append(following)
        return [number for number, count in enumerate(awaited) if count and self._ways[number]]

    def _flow_through_loops(self, reached: dict[int, Fraction], numbers: list[int]) -> None:
        """Takes the positions out one by one, and has whatever led to each lead straight to where that led."""
        onward = {number: self._shares(number) for number in numbers}
        leading_to: dict[int, set[int]] = defaultdict(set)
        for number, shares in onward.items():
            for following in shares:
                leading_to[following].add(number)

        for number in reversed(numbers):
            shares = onward.pop(number)
            leaving = 1 - shares.pop(number, Fraction(0))
            if not leaving:
                raise Endless
            sources = [source for source in leading_to.pop(number, ()) if source in onward]
            sums = sum(1 + share.denominator.bit_length() // _BITS_IN_A_SUM for share in shares.values())
            self._budget.spend(sums * (len(sources) + 1) // _SUMS_IN_A_STEP)
            for chances in (reached, *(onward[source] for source in sources)):
                if through := chances.pop(number, Fraction(0)) / leaving:
                    for following, share in shares.items():
                        chances[following] = chances.get(following, 0) + through * share
            for following in shares:
                leading_to[following].update(sources)

    def _shares(self, number: int) -> dict[int, Fraction]:
        total = sum(self._ways[number].values())
        shares = {following: Fraction(weight, total) for following, weight in self._ways[number].items()}
        if number in self._decisions:
            shares[_DECISIONS] = Fraction(1)
        return shares
