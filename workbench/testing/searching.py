"""One search of a game under one choice of settings, as `test` and `find` both make it. It has three stages.

1. A walk through every position. If it gets everywhere, nothing is left to hunt for, and what it did not find is
   impossible. Most games are far too large, and it gives up.
2. A few short hunts in which each game's luck follows from a seed, so that what they find can be played again from it.
   A hunt can get stuck with the wrong examples of what is rare, and several find a combination sooner than one does.
3. A long hunt that answers for chance too, and so can give any position new luck. It climbs where a short one cannot,
   and goes on from the last search's.
"""

from collections.abc import Iterator, Sequence

from rulebender.interpreter.hunts import Hunter, Lead, Probed, Reach, Walked
from rulebender.interpreter.rules import Rules

# Of the effort.
_SHARE_OF_THE_WALK = 0.15
_SHARE_OF_A_SHORT_HUNT = 0.1
_SHORT_HUNTS = 4


class Search:
    """`effort` is in seconds, roughly. With `must_end`, a game that random players cannot finish is a failure."""

    def __init__(self, probed: Probed, rules: Rules, seed: int, effort: float, *, must_end: bool = False) -> None:
        self.rules = rules
        self.hunters: list[Hunter] = []
        self.last_hunter: Hunter | None = None  # that of the third stage
        self._probed = probed
        self._seed = seed
        self._work = probed.work_in(effort)
        self._must_end = must_end

    def run(self, remembered: Sequence[Sequence[int]] = ()) -> Iterator[tuple[Hunter, Lead] | None]:
        """Gives each new failure, and `None` now and then. `remembered` are the `trails` of an earlier search."""
        walker = self._new_hunter(dictates=True)
        yield from _new_failures(walker, walker.walk(int(self._work * _SHARE_OF_THE_WALK)))
        if self.is_exhaustive:
            return
        for _ in range(_SHORT_HUNTS):
            seeded = self._new_hunter(dictates=False)
            yield from _new_failures(seeded, seeded.hunt(int(self._work * _SHARE_OF_A_SHORT_HUNT)))
        left = max(self._work - self.work, self._work // 3)  # shortening its failures may have taken much
        hunter = self.last_hunter = self._new_hunter(dictates=True)
        hunter.recall(remembered)
        yield from _new_failures(hunter, hunter.hunt(left))

    def _new_hunter(self, *, dictates: bool) -> Hunter:
        seed = (_SHORT_HUNTS + 2) * self._seed + len(self.hunters)
        self.hunters.append(Hunter(self._probed, self.rules, seed, dictates=dictates, must_end=self._must_end))
        return self.hunters[-1]

    @property
    def is_exhaustive(self) -> bool:
        """Whether every position that legal play can reach has been met. A game that fails goes no further."""
        return self.hunters[0].walked is Walked.EVERYWHERE

    @property
    def positions(self) -> int:
        """How many different ones the walk met."""
        return self.hunters[0].positions

    @property
    def work(self) -> int:
        return sum(hunter.work for hunter in self.hunters)

    @property
    def share_done(self) -> float:
        return min(1, self.work / max(1, self._work))

    @property
    def tries(self) -> int:
        return sum(hunter.tries for hunter in self.hunters)

    @property
    def cut_off(self) -> int:
        """How many tries were too large for the hunt."""
        return sum(hunter.cut_off for hunter in self.hunters[1:])

    def reach(self) -> Reach:
        reach = Reach()
        for hunter in self.hunters:
            reach.add(hunter.reach())
        return reach


def _new_failures(hunter: Hunter, working: Iterator[None]) -> Iterator[tuple[Hunter, Lead] | None]:
    told = 0
    for _ in working:
        failures = hunter.failures()
        yield from ((hunter, lead) for lead in failures[told:])
        told = len(failures)
        yield None
