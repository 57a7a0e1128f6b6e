"""What a simulation counts as its games go by. Nothing here grows with their number."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache

from attrs import define, field

from rulebender.interpreter.history.state import Result
from rulebender.workbench.bots import Record
from rulebender.workbench.lab.arms import Arm, seat_params, spell
from rulebender.workbench.lab.estimates import Histogram, Ratio

FIRST_PLAYER, MARGIN = "first_player", "margin"
_MOST_FAILURES = 10
Key = tuple[str | int, ...]
Outcome = tuple[str, tuple[int, ...], str, int | None]  # how it ended, the winners, the ending, who went first


@lru_cache(maxsize=1024)
def _judge(payoffs: tuple[int, ...]) -> tuple[str, tuple[int, ...]]:
    result = Result("", payoffs)
    return "won" if result.winners else "draws" if result.is_draw else "losses", result.winners


def verdict(record: Record) -> tuple[str, tuple[int, ...]]:
    """One of "won", "draws", "losses" (for everybody), "unfinished" and "errors"; and the winners."""
    if record.error is not None:
        return "errors", ()
    return _judge(record.payoffs) if record.finished else ("unfinished", ())


def side_names(arm: Arm) -> list[str]:
    """Each seat's deck or side, if the game has such params."""
    params = arm.rules.params
    return [spell(params[name]) for name in seat_params(arm.rules)]


@define
class Tally:
    """`rates` and `means` are keyed by what they measure, such as `("seat", 0)`. `odd` games have a score."""

    arms: Sequence[Arm]
    games: int = 0
    decisions: int = 0
    rivalry: bool = False
    rates: defaultdict[Key, Ratio] = field(factory=lambda: defaultdict(Ratio))
    means: defaultdict[Key, Ratio] = field(factory=lambda: defaultdict(Ratio))
    endings: Counter[str] = field(factory=Counter)
    histograms: defaultdict[str, Histogram] = field(factory=lambda: defaultdict(Histogram))
    odd: dict[str, tuple[tuple[int, ...], Arm, Record]] = field(factory=dict)
    failures: dict[str, tuple[Arm, Record]] = field(factory=dict)

    def add(self, rows: Sequence[tuple[Record, ...]]) -> None:
        self.games += len(rows) * len(self.arms)
        self.decisions += sum(record.decisions for row in rows for record in row)
        for shift in dict.fromkeys(arm.shift for arm in self.arms):
            places = [at for at, arm in enumerate(self.arms) if arm.shift == shift]
            seeds = [[row[at] for at in places] for row in rows]
            ends = Counter(tuple((*verdict(r), r.ending, r.metrics.get(FIRST_PLAYER)) for r in seed) for seed in seeds)
            for outcomes, times in ends.items():
                self._add_outcomes(outcomes, [self.arms[at] for at in places], times)
            self._add_numbers(seeds)
        self._note_odd_games(rows)

    def _add_outcomes(self, outcomes: Sequence[Outcome], arms: Sequence[Arm], times: int) -> None:
        hits: Counter[Key] = Counter()
        tries: Counter[Key] = Counter()

        def count(hit: bool, *key: str | int) -> None:
            hits[key] += hit
            tries[key] += 1

        for (how, winners, ending, first), arm in zip(outcomes, arms, strict=True):
            seats, names = len(arm.players), side_names(arm)
            self.rivalry |= 0 < len(winners) < seats
            if ending:
                self.endings[ending] += times
            for name in ("draws", "losses", "unfinished", "errors"):
                count(how == name, name)
            count(1 < len(winners) < seats, "shared")
            for name in endings_of(arm):
                count(ending == name, "ending", name)
            for seat, player in enumerate(arm.players):
                count(seat in winners, "seat", seat)
                count(seat in winners, "player", player)
                if names:
                    count(seat in winners, "side", names[seat])
                if names and winners:
                    count(seat in winners, "side, decided", names[seat])
                if len(names) == 2:
                    count(seat in winners, "matchup", names[seat], names[1 - seat])
                if first is not None:
                    count(seat in winners, "order", (seat - first) % seats)
            if len(winners) == 1 and first is not None:
                count(winners[0] == first, "decided")
        for key, games in tries.items():
            self.rates[key].add(hits[key], games, times)

    def _add_numbers(self, rows: Sequence[Sequence[Record]]) -> None:
        """A game that failed has no metrics, and its length says nothing of the rules."""
        sound = [[record for record in row if record.error is None] for row in rows]
        seats = range(len(self.arms[0].players))
        for seat in seats:
            self._add_mean(("payoff", seat), [[r.payoffs[seat] for r in row if r.finished] for row in sound])
        for name in (None, *self.arms[0].rules.program.metrics):
            values = [[(r.metrics[name] if name else r.decisions, r.ending) for r in row] for row in sound]
            self._add_mean(("metric", name) if name else ("decisions",), [[v for v, _ in row] for row in values])
            for (value, ending), times in Counter(pair for row in values for pair in row).items():
                self.histograms[name or "game length in decisions"].add(int(value), ending or "unfinished", times)
                self.means["metric by ending", name or "", ending].add(value, 1, times)

    def _add_mean(self, key: Key, rows: Sequence[Sequence[int]]) -> None:
        for (total, games), times in Counter((sum(row), len(row)) for row in rows).items():
            self.means[key].add(total, games, times)

    def _note_odd_games(self, rows: Sequence[tuple[Record, ...]]) -> None:
        for row in rows:
            for arm, record in zip(self.arms, row, strict=True):
                if record.error is not None:
                    self._offer("failed", (), arm, record)
                    if len(self.failures) < _MOST_FAILURES:
                        self.failures.setdefault(record.error.partition("\n")[0], (arm, record))
                elif not record.finished:
                    self._offer("unfinished", (), arm, record)
                else:
                    self._offer("longest", (record.decisions,), arm, record)
                    self._offer("shortest", (-record.decisions,), arm, record)
                    if gap := max(record.payoffs) - min(record.payoffs):
                        score = (gap, abs(record.metrics.get(MARGIN, 0)), -record.decisions)
                        self._offer("most lopsided", score, arm, record)

    def _offer(self, title: str, score: tuple[int, ...], arm: Arm, record: Record) -> None:
        if title not in self.odd or score > self.odd[title][0]:
            self.odd[title] = score, arm, record


def endings_of(arm: Arm) -> list[str]:
    return list(arm.rules.program.enums["Ending"].members)
