"""What a simulation counts as its games go by. Nothing here grows with their number.

Every figure is a `Ratio`, which must be told about all the games of one seed together, because they share their luck
(see intervals.py). So the games are grouped by seed before they are counted.

A simple game is played faster than Python can update dozens of ratios. But seeds come out in only a few ways, so the
engine counts those that came out alike, and each way is added once, with its number.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from itertools import chain, repeat
from operator import attrgetter
from typing import Any, NamedTuple

from attrs import define, field

from rulebender.dsl.program import INT
from rulebender.dsl.recursion_limit import building_trees
from rulebender.workbench.bots import Record
from rulebender.workbench.lab.runs.batches import Schedule
from rulebender.workbench.lab.runs.configurations import Configuration
from rulebender.workbench.lab.runs.runner import Session
from rulebender.workbench.lab.runs.ways import Row, Way
from rulebender.workbench.lab.statistics.histograms import Histogram
from rulebender.workbench.lab.statistics.intervals import Ratio
from rulebender.workbench.lab.statistics.measures import GAME_LENGTH, SCORE
from rulebender.workbench.lab.statistics.metrics import FIRST_PLAYER, ending_words, members_of, metric_words, number_in
from rulebender.workbench.lab.statistics.odd_games import OddGames
from rulebender.workbench.lab.statistics.outcomes import Outcome, Verdict, verdict_of
from rulebender.workbench.lab.statistics.scoring import is_played_for_a_score


def _ratios() -> defaultdict[Any, Ratio]:
    return defaultdict(Ratio)


class Matchup(NamedTuple):
    deck: str
    against: str


class _Finish(NamedTuple):
    """All that the rates need to know about a game."""

    verdict: Verdict
    ending: str
    first_player: int | None


@define
class Spread:
    """One number, such as a metric, over all the games that did not fail."""

    overall: Ratio = field(factory=Ratio)
    by_ending: defaultdict[str, Ratio] = field(factory=_ratios)
    histogram: Histogram = field(factory=Histogram)


@define
class _SeedCount:
    """One ratio's share of the games of one seed."""

    ratio: Ratio
    hits: int = 0
    games: int = 0


class _SeedCounts:
    """Gathers what the games of one seed add to each rate."""

    def __init__(self) -> None:
        self._by_ratio: dict[int, _SeedCount] = {}

    def count(self, ratio: Ratio, is_hit: bool) -> None:
        count = self._by_ratio.setdefault(id(ratio), _SeedCount(ratio))
        count.games += 1
        if is_hit:
            count.hits += 1

    def add_to_ratios(self, times: int) -> None:
        for count in self._by_ratio.values():
            count.ratio.add(count.hits, count.games, times)


@define
class Tally:
    configs: Sequence[Configuration]
    games: int = 0
    decisions: int = 0
    has_rivals: bool = False  # some game was won by some of its players, and not by all

    outcomes: defaultdict[Outcome, Ratio] = field(factory=_ratios)
    endings: defaultdict[str, Ratio] = field(factory=_ratios)
    ending_counts: Counter[str] = field(factory=Counter)  # of those that were seen, in the order of first sight
    shared_wins: Ratio = field(factory=Ratio)  # with more than one winner

    wins_by_seat: defaultdict[int, Ratio] = field(factory=_ratios)
    decided_wins_by_seat: defaultdict[int, Ratio] = field(factory=_ratios)  # of the games that some won and some lost
    wins_by_turn: defaultdict[int, Ratio] = field(factory=_ratios)  # 0 is whoever went first
    wins_by_player: defaultdict[str, Ratio] = field(factory=_ratios)
    wins_by_deck: defaultdict[str, Ratio] = field(factory=_ratios)
    wins_by_deck_without_draws: defaultdict[str, Ratio] = field(factory=_ratios)
    wins_by_matchup: defaultdict[Matchup, Ratio] = field(factory=_ratios)
    sole_wins_going_first: Ratio = field(factory=Ratio)  # out of the games with one winner

    payoffs: defaultdict[int, Ratio] = field(factory=_ratios)
    score: Spread = field(factory=Spread)  # the payoff that all share, while there are no rivals
    scores_by_deck: defaultdict[str, Ratio] = field(factory=_ratios)  # likewise
    length: Spread = field(factory=Spread)
    metrics: defaultdict[str, Spread] = field(factory=partial(defaultdict, Spread))
    members: defaultdict[tuple[str, str], Ratio] = field(factory=_ratios)  # by an enum's metric, and its value

    odd_games: OddGames = field(factory=OddGames)

    def play(self, session: Session, seeds: range) -> None:
        with closing(session.play_groups(Schedule(self.configs, self._columns_that_share_seeds()), seeds)) as lots:
            for lot in lots:
                self.add(lot)

    def add_rows(self, rows: Sequence[Row]) -> None:
        """A row has a record for each configuration."""
        self.add([[Way(_pick(row, columns), 1) for row in rows] for columns in self._columns_that_share_seeds()])

    @building_trees()  # or the cycle collector would take as long as the adding
    def add(self, lot: Sequence[Sequence[Way]]) -> None:
        """It has the ways of each group of configurations that share their seeds."""
        groups = self._columns_that_share_seeds()
        self._add_rates(lot, groups)
        for columns, ways in zip(groups, lot, strict=True):
            self._add_numbers(ways)
            if not self.has_rivals:
                self._add_scores_by_deck(ways, columns)
        self._add_games(lot, groups)

    def _add_games(self, lot: Sequence[Sequence[Way]], groups: Sequence[Sequence[int]]) -> None:
        """In the order of play, since the earlier of two games that are equally odd is the one to watch."""
        games = []
        for columns, ways in zip(groups, lot, strict=True):
            shift = self.configs[columns[0]].seed_shift
            for row, times in ways:
                for column, record in zip(columns, row, strict=True):
                    self.games += times
                    self.decisions += record.decisions * times
                    games.append((record.seed - shift, column, record))
        for _, column, record in sorted(games):
            self.odd_games.consider(self.configs[column], record)

    def count(self, outcome: Outcome) -> int:
        return self.outcomes[outcome].total

    def spreads(self) -> dict[str, Spread]:
        """The games' length and each metric that is a number, by label. There are none until a game is played out."""
        if not self.length.overall.games:
            return {}
        program = self.configs[0].rules.program
        spreads = {GAME_LENGTH: self.length}
        for name, metric in program.metrics.items():
            if name != FIRST_PLAYER and metric.result is INT:
                spreads[metric_words(program, name)] = self.metrics[name]
        return spreads

    def histograms(self) -> dict[str, Histogram]:
        """By label, with the endings in words."""
        spreads = self.spreads()
        if self.has_a_score:
            spreads = {SCORE: self.score, **spreads}
        words = partial(ending_words, self.configs[0].rules.program)
        return {label: spread.histogram.with_endings(words) for label, spread in spreads.items()}

    @property
    def has_a_score(self) -> bool:
        """Whether the players have been playing together for a score, and not to win."""
        if self.has_rivals or not self.score.overall.games:
            return False
        return is_played_for_a_score(self.configs[0].rules)

    def _columns_that_share_seeds(self) -> list[list[int]]:
        by_shift = defaultdict(list)
        for column, config in enumerate(self.configs):
            by_shift[config.seed_shift].append(column)
        return list(by_shift.values())

    # ------------------------------------------------------------ rates

    def _add_rates(self, lot: Sequence[Sequence[Way]], groups: Sequence[Sequence[int]]) -> None:
        """In the order of play, so that the order of the keys does not depend on the batches."""
        alike: dict[tuple[int, tuple[_Finish, ...]], list[int]] = {}  # the first seed, and how many there were
        for group, ways in enumerate(lot):
            shift = self.configs[groups[group][0]].seed_shift
            for row, times in ways:
                alike.setdefault((group, tuple(map(_finish_of, row))), [row[0].seed - shift, 0])[1] += times
        for (group, finishes), (_, times) in sorted(alike.items(), key=lambda item: item[1][0]):
            configs = [self.configs[column] for column in groups[group]]
            counts = _SeedCounts()
            for finish, config in zip(finishes, configs, strict=True):
                self._count_finish(counts, finish, config)
                self._count_wins(counts, finish, config)
                if finish.ending:
                    self.ending_counts[finish.ending] += times
            counts.add_to_ratios(times)

    def _count_finish(self, counts: _SeedCounts, finish: _Finish, config: Configuration) -> None:
        winners = finish.verdict.winners
        if 0 < len(winners) < config.seats:
            self.has_rivals = True
        for outcome in Outcome:
            counts.count(self.outcomes[outcome], finish.verdict.outcome is outcome)
        for ending in config.endings:
            counts.count(self.endings[ending], finish.ending == ending)
        counts.count(self.shared_wins, len(winners) > 1)
        if len(winners) == 1 and finish.first_player is not None:
            counts.count(self.sole_wins_going_first, finish.first_player in winners)

    def _count_wins(self, counts: _SeedCounts, finish: _Finish, config: Configuration) -> None:
        winners = finish.verdict.winners
        decks = config.decks
        for seat, player in enumerate(config.players):
            has_won = seat in winners
            counts.count(self.wins_by_seat[seat], has_won)
            if 0 < len(winners) < config.seats:
                counts.count(self.decided_wins_by_seat[seat], has_won)
            counts.count(self.wins_by_player[player], has_won)
            if finish.first_player is not None:
                turn = (seat - finish.first_player) % config.seats
                counts.count(self.wins_by_turn[turn], has_won)
            if decks:
                counts.count(self.wins_by_deck[decks[seat]], has_won)
            if decks and winners:
                counts.count(self.wins_by_deck_without_draws[decks[seat]], has_won)
            if len(decks) == 2:
                counts.count(self.wins_by_matchup[Matchup(decks[seat], decks[1 - seat])], has_won)

    # ------------------------------------------------------------ means

    def _add_numbers(self, ways: Sequence[Way]) -> None:
        """A game that failed has no metrics, and its length says nothing about the rules."""
        sound = _Sample()
        finished = _Sample()
        for row, times in ways:
            sound.add_seed([record for record in row if record.error is None], times)
            finished.add_seed([record for record in row if record.finished], times)
        for seat in range(self.configs[0].seats):
            finished.add_to_mean(self.payoffs[seat], [record.payoffs[seat] for record in finished.records])
        if not self.has_rivals:
            finished.add_to_spread(self.score, [record.payoffs[0] for record in finished.records])
        sound.add_to_spread(self.length, [record.decisions for record in sound.records])
        for name, metric in self.configs[0].rules.program.metrics.items():
            values: list[Any] = [record.metrics[name] for record in sound.records]
            members = members_of(metric)
            if not members:
                sound.add_to_spread(self.metrics[name], values)
            for member in members:
                sound.add_to_mean(self.members[name, member], [value == member for value in values])

    def _add_scores_by_deck(self, ways: Sequence[Way], columns: Sequence[int]) -> None:
        places_by_deck = defaultdict(list)
        for place, column in enumerate(columns):
            for deck in set(self.configs[column].decks):
                places_by_deck[deck].append(place)
        for deck, places in places_by_deck.items():
            finished = _Sample()
            for row, times in ways:
                finished.add_seed([record for record in _pick(row, places) if record.finished], times)
            finished.add_to_mean(self.scores_by_deck[deck], [record.payoffs[0] for record in finished.records])


@define
class _Sample:
    """Some games in one list, and the slice of it that each seed has. Its methods take a value for each game."""

    records: list[Record] = field(factory=list)
    _slices: list[slice] = field(factory=list)
    _sizes: list[int] = field(factory=list)
    _times: list[int] = field(factory=list)

    def add_seed(self, records: Sequence[Record], times: int) -> None:
        """`times` is the number of seeds that came out just like it."""
        start = len(self.records)
        self.records += records
        self._slices.append(slice(start, len(self.records)))
        self._sizes.append(len(records))
        self._times.append(times)

    # These two leave the work for each seed to `Counter`, `map` and `zip`, which are several times as fast as a loop.

    def add_to_mean(self, ratio: Ratio, values: Sequence[int]) -> None:
        totals = map(sum, map(values.__getitem__, self._slices))
        for (total, games, times), count in Counter(zip(totals, self._sizes, self._times, strict=True)).items():
            ratio.add(total, games, times * count)

    def add_to_spread(self, spread: Spread, values: Sequence[int]) -> None:
        self.add_to_mean(spread.overall, values)
        endings = map(attrgetter("ending"), self.records)
        times_of_games = chain.from_iterable(map(repeat, self._times, self._sizes))
        for (value, ending, times), count in Counter(zip(values, endings, times_of_games, strict=True)).items():
            spread.histogram.add(int(value), ending or "unfinished", times * count)
            spread.by_ending[ending].add(value, times=times * count)


def _pick(row: Row, columns: Sequence[int]) -> Row:
    return tuple([row[column] for column in columns])


def _finish_of(record: Record) -> _Finish:
    return _Finish(verdict_of(record), record.ending, number_in(record, FIRST_PLAYER))
