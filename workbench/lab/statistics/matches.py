"""One player against another, in a way that is fair in any sort of game.

Between rivals, the challenger takes each seat in turn on every seed, and the defender takes all the others. Decks and
turn order stay with the seats, so they favour neither. The challenger's payoff is then set against each rival's. In a
game that is played together or alone, each of the two fills every seat, and their payoffs on one seed are compared.

Either way, the challenger's `share` is how often it came out ahead, with a tie as a half, and is 50% between equals.
Where payoffs are more than a win or a loss, it is their size that players care about, so the mean `lead` is used.
"""

import math
from collections import Counter
from collections.abc import Sequence
from contextlib import closing

from attrs import define, evolve, field

from rulebender.dsl.diagnostics import plural
from rulebender.workbench.lab.runs.configurations import Configuration
from rulebender.workbench.lab.runs.runner import Session
from rulebender.workbench.lab.runs.ways import Way
from rulebender.workbench.lab.statistics.intervals import Estimate, Ratio, Unit
from rulebender.workbench.lab.statistics.scoring import is_played_for_a_score, is_played_together

EVEN = 0.5
FEWEST_SEEDS = 6  # with fewer, even winning every game shows nothing
_SOUND_SHARE = 0.6
_SOUND_LEAD = 0.2  # of a typical gap between payoffs. Where all are wins and losses, it is the same as that share.


@define
class Match:
    """`own` and `theirs` are the two players' payoffs, or in a game that is won or lost together, their wins."""

    base: Configuration
    challenger: str
    defender: str
    games: int = 0
    unfinished: int = 0
    errors: int = 0
    own: Ratio = field(factory=Ratio)
    theirs: Ratio = field(factory=Ratio)
    _half_points: Ratio = field(factory=Ratio)
    _leads: Ratio = field(factory=Ratio)
    _gaps: Ratio = field(factory=Ratio)
    _ties: int = 0
    _has_stakes: bool = False

    @property
    def is_together(self) -> bool:
        return is_played_together(self.base.rules)

    @property
    def configs(self) -> list[Configuration]:
        """The ways in which each seed is played."""
        if self.is_together:
            return [self.base.with_players([self.challenger]), self.base.with_players([self.defender])]
        seats = range(self.base.seats)
        seatings = [[self.challenger if seat == taken else self.defender for seat in seats] for taken in seats]
        return [self.base.with_players(seating) for seating in seatings]

    def play(self, session: Session, seeds: range) -> None:
        with closing(session.play(self.configs, seeds)) as lots:
            for ways in lots:
                self.add(ways)

    def add(self, ways: Sequence[Way]) -> None:
        """A way has a record for each of the `configs`. Between rivals, a game that did not finish is a tie."""
        by_payoffs: Counter[tuple[tuple[int, ...], ...]] = Counter()
        for row, times in ways:
            self.games += times * len(row)
            self.errors += times * sum(record.error is not None for record in row)
            self.unfinished += times * sum(not record.finished and record.error is None for record in row)
            by_payoffs[tuple(record.payoffs for record in row)] += times
        for payoffs, times in by_payoffs.items():
            self._add_seed(self._pairs(payoffs), times)

    def _pairs(self, games: Sequence[Sequence[int]]) -> list[tuple[int, int]]:
        """The challenger's payoff beside the defender's, as often as one seed's games compare them."""
        if self.is_together:
            own, theirs = games[0][0], games[1][0]
            return [(own, theirs)] if is_played_for_a_score(self.base.rules) else [(int(own > 0), int(theirs > 0))]
        pairs = []
        for taken, payoffs in enumerate(games):
            pairs += [(payoffs[taken], payoff) for seat, payoff in enumerate(payoffs) if seat != taken]
        return pairs

    def _add_seed(self, pairs: Sequence[tuple[int, int]], times: int) -> None:
        leads = [own - theirs for own, theirs in pairs]
        ahead = sum(lead > 0 for lead in leads)
        ties = leads.count(0)
        self._half_points.add(2 * ahead + ties, 2 * len(pairs), times)
        self._ties += ties * times
        self._leads.add(sum(leads), len(pairs), times)
        self._gaps.add(sum(lead * lead for lead in leads), len(pairs), times)
        self.own.add(sum(own for own, _ in pairs), len(pairs), times)
        self.theirs.add(sum(theirs for _, theirs in pairs), len(pairs), times)
        if any(abs(payoff) > 1 for pair in pairs for payoff in pair):
            self._has_stakes = True

    # ------------------------------------------------------------ how it came out

    @property
    def has_stakes(self) -> bool:
        return self._has_stakes

    def share(self, comparisons: int = 1) -> Estimate:
        return evolve(self._half_points.rate(comparisons), games=self.games)

    def lead(self, comparisons: int = 1) -> Estimate:
        lead = evolve(self._leads.mean(comparisons), games=self.games, unit=Unit.CHANGE)
        if self._leads.seeds < FEWEST_SEEDS:
            return evolve(lead, low=-math.inf, high=math.inf)
        return lead

    def level(self, payoffs: Ratio) -> Estimate:
        """Of `own` or `theirs`, in a game that is played together: the mean score, or else the win rate."""
        return payoffs.mean() if is_played_for_a_score(self.base.rules) else payoffs.rate()

    def is_won(self, comparisons: int = 1) -> bool:
        """Whether the challenger is clearly the better."""
        return self.lead(comparisons).low > 0 if self.has_stakes else self.share(comparisons).low > EVEN

    def is_lost(self, comparisons: int = 1) -> bool:
        return self.lead(comparisons).high < 0 if self.has_stakes else self.share(comparisons).high < EVEN

    def is_won_soundly(self, comparisons: int = 1) -> bool:
        """Whether it is also the better by enough to matter."""
        if not self.is_won(comparisons):
            return False
        if self.has_stakes:
            return self.lead().value >= self._sound_lead()
        untied = self._leads.games - self._ties
        ahead = (self._half_points.total - self._ties) / 2
        return ahead >= _SOUND_SHARE * untied

    def rules_out_a_sound_win(self) -> bool:
        return self.lead().high < self._sound_lead() if self.has_stakes else self.share().high < _SOUND_SHARE

    def _sound_lead(self) -> float:
        return _SOUND_LEAD * math.sqrt(self._gaps.mean().value)

    def __str__(self) -> str:
        if self.is_together:
            what = "the mean score" if is_played_for_a_score(self.base.rules) else "the win rate"
            return (
                f"{what} is {self.level(self.own)} with `{self.challenger}` and {self.level(self.theirs)} with "
                f"`{self.defender}`, in {plural(self.own.games, 'game')} each"
            )
        games = f"in {plural(self.games, 'game')} with the seats swapped"
        if self.has_stakes:
            return f"{games}, `{self.challenger}` leads `{self.defender}` by a payoff of {self.lead()}"
        return f"{games}, `{self.challenger}` scores {self.share()} against `{self.defender}`, where 50% is even"

    def facts(self) -> dict[str, object]:
        players = {"player": self.challenger, "against": self.defender}
        return {**players, "games": self.games, "share": self.share(), "lead": self.lead()}
