"""When to stop a simulation that plays until its win rates are precise enough.

The size of a batch depends on the machine, and where a run stops must not. So it looks at the intervals after every
hundredth seed, which takes a record of each game. Most of those looks cannot succeed, however the games before them
come out, and those games are only counted.
"""

import bisect
import itertools
import math
from collections.abc import Iterator, Sequence

from attrs import frozen

from rulebender.workbench.lab.runs.runner import Session
from rulebender.workbench.lab.runs.ways import Row
from rulebender.workbench.lab.statistics.intervals import Ratio, Z
from rulebender.workbench.lab.statistics.tally import Tally

_SEEDS_BETWEEN_LOOKS = 100
_SEEDS_WORTH_COUNTING = 1000
_ROOM_FOR_ROUNDING = 1 + 1e-6


@frozen
class Precision:
    """The aim that every win rate of a tally be known to `within`, either way."""

    tally: Tally
    session: Session
    within: float
    most_games: int

    def plan(self) -> None:
        """Says how many games seem to be still needed. An interval narrows with the square root of their number."""
        games = self.tally.games
        needed = games * (widest_margin(self.tally) / self.within) ** 2 if games else (Z / self.within) ** 2 / 4
        self.session.plan(min(self.most_games, math.ceil(needed)) - games)

    def play_those_surely_needed(self, seeds: range) -> range:
        """Gives back the seeds that are left."""
        configs = self.tally.configs
        if len({config.seed_shift for config in configs}) < len(configs):
            return seeds  # games that share their luck may narrow an interval by any amount
        while not self.session.interrupted:
            count = self._surely_needed(len(seeds))
            if not count or count < min(_SEEDS_WORTH_COUNTING, self.tally.games / len(configs)):
                break
            self.tally.play(self.session, seeds[:count])
            seeds = seeds[count:]
            self.plan()
        return seeds

    def until_reached(self, batches: Iterator[Sequence[Row]]) -> Iterator[Sequence[Row]]:
        """The rows, until the tally to which the caller adds them is precise enough."""
        rows = itertools.chain.from_iterable(batches)
        while group := list(itertools.islice(rows, _SEEDS_BETWEEN_LOOKS)):
            yield group
            if widest_margin(self.tally) <= self.within:
                return
            self.plan()

    def _surely_needed(self, most_seeds: int) -> int:
        """A seat's interval narrows soonest if the rarer of its winning and its not winning never happens again."""
        seats = self.tally.wins_by_seat.values()
        rarer = max((min(wins.total, wins.games - wins.total) for wins in seats), default=0)

        def may_be_enough(seeds: int) -> bool:
            games = self.tally.games + seeds * len(self.tally.configs)
            return Ratio(seeds=games, total=rarer, games=games).rate().margin <= self.within * _ROOM_FOR_ROUNDING

        looks = range(_SEEDS_BETWEEN_LOOKS, most_seeds + 1, _SEEDS_BETWEEN_LOOKS)
        return _SEEDS_BETWEEN_LOOKS * bisect.bisect_left(looks, True, key=may_be_enough)


def widest_margin(tally: Tally) -> float:
    win_rates = [
        *tally.wins_by_seat.values(),
        *tally.wins_by_deck.values(),
        *tally.wins_by_turn.values(),
        *tally.wins_by_player.values(),
    ]
    return max((ratio.rate().margin for ratio in win_rates), default=0.5)
