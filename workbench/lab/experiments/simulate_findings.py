"""A simulation's tally, put into figures, sentences and tables."""

from collections.abc import Iterator, Mapping
from typing import TypeVar

from rulebender.dsl.diagnostics import plural
from rulebender.workbench.lab.experiments.simulate_metrics import metric_figures, metric_tables
from rulebender.workbench.lab.results.findings import NO_GAMES, Findings, Replay
from rulebender.workbench.lab.results.provenance import Provenance
from rulebender.workbench.lab.results.tables import GridChart, IntervalChart, Table
from rulebender.workbench.lab.runs.runner import Session
from rulebender.workbench.lab.statistics.intervals import Estimate, Ratio, wilson
from rulebender.workbench.lab.statistics.measures import SCORE
from rulebender.workbench.lab.statistics.metrics import ending_words
from rulebender.workbench.lab.statistics.odd_games import OddGame
from rulebender.workbench.lab.statistics.outcomes import Outcome
from rulebender.workbench.lab.statistics.tally import Matchup, Tally

_Key = TypeVar("_Key", int, str, Matchup)
_MOST_FAILURES_TOLD = 3
_FIRST_ORDINALS = ("first", "second", "third")


def findings_of(tally: Tally, provenance: Provenance, session: Session) -> Findings:
    tables = [_results_table(tally), *_deck_tables(tally), _endings_table(tally), *metric_tables(tally)]
    return Findings(
        question=f"What do players score in {provenance.title}?"
        if tally.has_a_score
        else f"Who wins {provenance.title}?",
        answer=list(_answer(tally)),
        tables=[table for table in tables if table.rows],
        facts=_facts(tally, session),
        provenance=provenance,
        warnings=list(_warnings(tally)),
        replays=list(_replays(tally, session)),
        histograms=tally.histograms(),
    )


# ---------------------------------------------------------------- reading the tally


def _rates(ratios: Mapping[_Key, Ratio]) -> dict[_Key, Estimate]:
    return {key: ratios[key].rate() for key in sorted(ratios)}


def _matchup_rates(tally: Tally) -> dict[Matchup, Estimate]:
    rates = _rates(tally.wins_by_matchup)
    return {matchup: rate for matchup, rate in rates.items() if matchup.deck != matchup.against}


def _seats(tally: Tally) -> range:
    return range(tally.configs[0].seats)


def _is_co_operative(tally: Tally) -> bool:
    """Whether the players won and lost as one."""
    if tally.has_rivals:
        return False
    return tally.count(Outcome.WON) > 0 or tally.count(Outcome.LOST_BY_ALL) > 0


def _decks_vary(tally: Tally) -> bool:
    return len({config.decks for config in tally.configs}) > 1


def _players_vary(tally: Tally) -> bool:
    return len({config.players for config in tally.configs}) > 1


def _seat_name(tally: Tally, seat: int) -> str:
    """It includes the seat's deck, if that was always the same."""
    decks = {config.decks[seat] for config in tally.configs if config.decks}
    if len(decks) == 1:
        return f"Player {seat + 1} ({decks.pop()})"
    return f"Player {seat + 1}"


def _command(game: OddGame, session: Session) -> str:
    return game.config.replay_command(game.record.seed, check=session.runner.check)


# ---------------------------------------------------------------- figures


def _facts(tally: Tally, session: Session) -> dict[str, object]:
    counts = tally.ending_counts
    matchups = [
        {"deck": matchup.deck, "against": matchup.against, "win_rate": rate}
        for matchup, rate in _matchup_rates(tally).items()
    ]
    odd_games = {
        oddity.value: {"seed": game.record.seed, "decisions": game.record.decisions, "command": _command(game, session)}
        for oddity, game in tally.odd_games.oddest.items()
    }
    return {
        "games": tally.games,
        "wins": [tally.wins_by_seat[seat].total for seat in _seats(tally)],
        "draws": tally.count(Outcome.DRAWN),
        "losses": tally.count(Outcome.LOST_BY_ALL),
        "unfinished": tally.count(Outcome.UNFINISHED),
        "errors": tally.count(Outcome.FAILED),
        "endings": {name: counts[name] for name in tally.configs[0].endings if counts[name]},
        "ending_rates": {name: tally.endings[name].rate() for name in tally.configs[0].endings},
        "decisions": tally.decisions,
        "play_seconds": session.seconds,
        "win_rates": [tally.wins_by_seat[seat].rate() for seat in _seats(tally)],
        "draw_rate": tally.outcomes[Outcome.DRAWN].rate(),
        "payoffs": [tally.payoffs[seat].mean() for seat in _seats(tally)],
        "score": tally.score.overall.mean() if tally.has_a_score else None,
        "by_turn_order": list(_rates(tally.wins_by_turn).values()),
        "by_deck": _rates(tally.wins_by_deck),
        "by_deck_without_draws": _rates(tally.wins_by_deck_without_draws),
        "by_player": _rates(tally.wins_by_player),
        "matchups": matchups,
        "length": tally.length.overall.mean(),
        "metrics": metric_figures(tally),
        "odd_games": odd_games,
        "failures": [{"seed": record.seed, "error": record.error} for record in tally.odd_games.failures.values()],
    }


# ---------------------------------------------------------------- sentences


def _answer(tally: Tally) -> Iterator[str]:
    if not tally.games:
        yield NO_GAMES
        return
    unfinished = tally.count(Outcome.UNFINISHED)
    failed = tally.count(Outcome.FAILED)
    if tally.has_a_score:
        yield from _about_the_score(tally)
        yield f"Unfinished {unfinished:,}, failed {failed:,}."
        return
    yield f"In {plural(tally.games, 'game')}, {_who_wins(tally)}."
    if tally.sole_wins_going_first.games and len(_seats(tally)) > 1:
        yield _about_going_first(tally)
    yield f"Draws {tally.outcomes[Outcome.DRAWN].rate().short}, unfinished {unfinished:,}, failed {failed:,}."
    if tally.shared_wins.total and tally.has_rivals:
        yield f"In {plural(tally.shared_wins.total, 'game')} the win was shared, and counts for each of its winners."


def _about_the_score(tally: Tally) -> Iterator[str]:
    mean = tally.score.overall.mean()
    spread = tally.score.histogram
    who_scores = "players score" if len(_seats(tally)) > 1 else "player scores"
    games = plural(mean.games, "finished game")
    if spread.lowest == spread.highest:
        yield f"In {games}, the {who_scores} {spread.lowest:,} every time."
    else:
        yield f"In {games}, the {who_scores} {mean} on average."
        yield f"The lowest score was {spread.lowest:,} and the highest {spread.highest:,}."


def _who_wins(tally: Tally) -> str:
    """It speaks of whatever stays the same from game to game: the decks, or else the players, or else the seats."""
    if _is_co_operative(tally):
        who_wins = "players win" if len(_seats(tally)) > 1 else "player wins"
        return f"the {who_wins} {tally.wins_by_seat[0].rate()}"
    if _decks_vary(tally):
        by_deck = _rates(tally.wins_by_deck)
        best_first = sorted(by_deck, key=lambda deck: -by_deck[deck].value)
        rates = {deck: by_deck[deck] for deck in best_first}
    elif _players_vary(tally):
        rates = _rates(tally.wins_by_player)
    else:
        rates = {_seat_name(tally, seat): tally.wins_by_seat[seat].rate() for seat in _seats(tally)}
    return ", ".join(f"{name} wins {rate}" for name, rate in rates.items())


def _about_going_first(tally: Tally) -> str:
    """It is judged on the games with one winner, as only there is a fair share known."""
    share = tally.sole_wins_going_first.rate()
    fair_share = 1 / len(_seats(tally))
    if not share.excludes(fair_share):
        worth = "no clear edge"
    elif share.low > fair_share:
        worth = "an edge"
    else:
        worth = "a handicap"
    return (
        f"Whoever goes first wins {tally.wins_by_turn[0].rate()}, which is {share} of the games with one winner: "
        f"going first is {worth}."
    )


def _warnings(tally: Tally) -> Iterator[str]:
    reasons: list[str] = []
    for config in tally.configs:
        reasons += config.rules.unsound
    for reason in dict.fromkeys(reasons):
        yield f"These settings are known to break the game: {reason}."
    failed = tally.count(Outcome.FAILED)
    if failed:
        yield f"{plural(failed, 'game')} failed. They count as games played, and as nobody's win."
    failures = list(tally.odd_games.failures.values())
    for record in failures[:_MOST_FAILURES_TOLD]:
        # The error's own command lists every answer. A shorter one is among the games to watch.
        message, _, _command = str(record.error).partition("\nTo see it again")
        yield f"Seed {record.seed}: {message}"


def _replays(tally: Tally, session: Session) -> Iterator[Replay]:
    for oddity in sorted(tally.odd_games.oddest):
        game = tally.odd_games.oddest[oddity]
        yield Replay(f"{oddity} ({plural(game.record.decisions, 'decision')})", _command(game, session))


# ---------------------------------------------------------------- tables


def _scores_table(tally: Tally) -> Table:
    histogram = tally.score.histogram
    sample = tally.score.overall
    rows = []
    for start, games in histogram.totals().items():
        label = f"{start:,}" if histogram.width == 1 else f"{start:,} to {start + histogram.width - 1:,}"
        rows.append((label, games, wilson(games, sample.games, worth=sample.seeds)))
    return Table("Scores", (SCORE, "games", "rate"), rows)


def _results_table(tally: Tally) -> Table:
    if tally.has_a_score:
        return _scores_table(tally)
    results = list(_wins(tally))
    results.append(("draws", tally.outcomes[Outcome.DRAWN]))
    if tally.count(Outcome.LOST_BY_ALL):
        results.append(("everybody loses", tally.outcomes[Outcome.LOST_BY_ALL]))
    results.append(("unfinished", tally.outcomes[Outcome.UNFINISHED]))
    results.append(("failed", tally.outcomes[Outcome.FAILED]))
    rows = [(label, ratio.total, ratio.rate()) for label, ratio in results]
    return Table("Results", ("result", "games", "rate"), rows, IntervalChart("rate"))


def _wins(tally: Tally) -> Iterator[tuple[str, Ratio]]:
    if _is_co_operative(tally):
        yield "everybody wins", tally.wins_by_seat[0]
        return
    for seat in _seats(tally):
        yield f"{_seat_name(tally, seat)} wins", tally.wins_by_seat[seat]
    for turn in sorted(tally.wins_by_turn):
        yield f"whoever goes {_ordinal(turn)} wins", tally.wins_by_turn[turn]
    if _players_vary(tally):
        for player in sorted(tally.wins_by_player):
            yield f"{player} wins", tally.wins_by_player[player]


def _ordinal(turn: int) -> str:
    if turn < len(_FIRST_ORDINALS):
        return _FIRST_ORDINALS[turn]
    return f"{turn + 1}th"


def _deck_tables(tally: Tally) -> Iterator[Table]:
    if not _decks_vary(tally):
        return
    if tally.has_a_score:
        rows = [(deck, ratio.games, ratio.mean()) for deck, ratio in sorted(tally.scores_by_deck.items())]
        yield Table("By deck", ("deck", "games", "mean score"), rows, IntervalChart("mean score"))
        return
    rates = _rates(tally.wins_by_deck)
    level = sum(rate.value for rate in rates.values()) / max(1, len(rates))
    yield _by_deck_table(tally, rates, level)
    if len(rates) > 2:
        columns = ("deck", "with" if _is_co_operative(tally) else "against", "win rate")
        pairs = [(matchup.deck, matchup.against, rate) for matchup, rate in _matchup_rates(tally).items()]
        yield Table("Match-ups", columns, pairs, GridChart("win rate", level, "the average"))


def _by_deck_table(tally: Tally, rates: Mapping[str, Estimate], level: float) -> Table:
    """`level` is what each deck would win if all were equally good."""
    chart = IntervalChart("win rate", level, mark_name="the average")
    if not tally.count(Outcome.DRAWN):
        rows = [(deck, rate.games, rate) for deck, rate in rates.items()]
        return Table("By deck", ("deck", "games", "win rate"), rows, chart)
    fuller_rows = []
    for deck, rate in rates.items():
        without_draws = tally.wins_by_deck_without_draws.get(deck, Ratio())
        fuller_rows.append((deck, rate.games, rate, without_draws.rate()))
    note = f"A draw is nobody's win. Decks that were level would each win {level:.1%}."
    return Table("By deck", ("deck", "games", "win rate", "without draws"), fuller_rows, chart, note)


def _endings_table(tally: Tally) -> Table:
    built_in, *names = tally.configs[0].endings
    if tally.ending_counts[built_in]:
        names.append(built_in)
    program = tally.configs[0].rules.program
    rows = [(ending_words(program, name), tally.ending_counts[name], tally.endings[name].rate()) for name in names]
    return Table("Endings", ("ending", "games", "rate"), rows, IntervalChart("rate"))
