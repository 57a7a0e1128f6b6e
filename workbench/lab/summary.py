"""A simulation's tally, put into sentences and tables."""

from collections.abc import Iterator

from rulebender.dsl.program import BOOL
from rulebender.workbench.lab.estimates import Estimate
from rulebender.workbench.lab.findings import Cell, Findings, Grid, Intervals, Provenance, Table, plural
from rulebender.workbench.lab.tallies import FIRST_PLAYER, Tally, endings_of, side_names

_APART = {"draws": "draws", "losses": "everybody loses", "unfinished": "unfinished", "errors": "failed"}


def summarise(tally: Tally, provenance: Provenance, seconds: float, check: bool) -> Findings:
    rules = tally.arms[0].rules
    seats = range(rules.seats)
    means = {"decisions": tally.means["decisions",].mean()}
    metrics = {name: _metric(tally, name) for name in rules.program.metrics}
    facts = {
        "games": tally.games,
        "wins": [tally.rates["seat", seat].total for seat in seats],
        **{name: tally.rates[name,].total for name in _APART},
        "endings": {name: tally.endings[name] for name in endings_of(tally.arms[0]) if tally.endings[name]},
        "decisions": tally.decisions,
        "play_seconds": seconds,
        "win_rates": [tally.rates["seat", seat].rate() for seat in seats],
        "draw_rate": tally.rates["draws",].rate(),
        "payoffs": [tally.means["payoff", seat].mean() for seat in seats],
        "by_turn_order": list(_group(tally, "order").values()),
        "by_deck": _group(tally, "side"),
        "by_deck_without_draws": _group(tally, "side, decided"),
        "by_player": _group(tally, "player"),
        "matchups": [{"deck": one, "against": other, "win_rate": rate} for one, other, rate in _matchups(tally)],
        "length": means["decisions"],
        "metrics": metrics,
        "odd_games": {
            title: {"seed": record.seed, "decisions": record.decisions, "command": arm.replay(record.seed, check)}
            for title, (_, arm, record) in tally.odd.items()
        },
        "failures": [{"seed": record.seed, "error": record.error} for _, record in tally.failures.values()],
    }
    tables = [_wins(tally), *_sides(tally), _endings(tally), _numbers(tally, metrics)]
    return Findings(
        f"Who wins {rules.title}?",
        list(_answer(tally)),
        [table for table in tables if table.rows],
        facts,
        provenance,
        list(_warnings(tally)),
        [
            (f"{title} ({plural(record.decisions, 'decision')})", arm.replay(record.seed, check))
            for title, (_, arm, record) in sorted(tally.odd.items())
        ],
        {name: histogram for name, histogram in tally.histograms.items() if name != FIRST_PLAYER},
    )


def _metric(tally: Tally, name: str) -> Estimate:
    ratio = tally.means["metric", name]
    return ratio.rate() if tally.arms[0].rules.program.metrics[name].result is BOOL else ratio.mean()


def _group(tally: Tally, group: str) -> dict[str | int, Estimate]:
    return {key[1]: tally.rates[key].rate() for key in sorted(key for key in tally.rates if key[0] == group)}


def _matchups(tally: Tally) -> list[tuple[str | int, str | int, Estimate]]:
    keys = sorted(key for key in tally.rates if key[0] == "matchup" and key[1] != key[2])
    return [(key[1], key[2], tally.rates[key].rate()) for key in keys]


def _together(tally: Tally) -> bool:
    """Whether the players won and lost as one."""
    return not tally.rivalry and bool(tally.rates["seat", 0].total or tally.rates["losses",].total)


def _seat(tally: Tally, seat: int) -> str:
    sides = {name for arm in tally.arms for name in side_names(arm)[seat : seat + 1]}
    return f"Player {seat + 1}" + (f" ({sides.pop()})" if len(sides) == 1 else "")


def _answer(tally: Tally) -> Iterator[str]:
    if not tally.games:
        yield "No games were played."
        return
    seats, games = _group(tally, "seat"), plural(tally.games, "game")
    sides, players = _group(tally, "side"), _group(tally, "player")
    if _together(tally):
        yield f"In {games}, the {'players win' if len(seats) > 1 else 'player wins'} {seats[0]}."
    elif len({tuple(side_names(arm)) for arm in tally.arms}) > 1:
        ranked = sorted(sides.items(), key=lambda side: -side[1].value)
        yield f"In {games}, " + ", ".join(f"{name} wins {rate}" for name, rate in ranked) + "."
    elif len({arm.players for arm in tally.arms}) > 1:
        yield f"In {games}, " + ", ".join(f"{name} wins {rate}" for name, rate in players.items()) + "."
    else:
        yield f"In {games}, " + ", ".join(f"{_seat(tally, int(s))} wins {rate}" for s, rate in seats.items()) + "."
    if (decided := tally.rates["decided",].rate()).games and len(seats) > 1:
        even = 1 / len(seats)
        found = "no clear edge" if not decided.excludes(even) else "an edge" if decided.low > even else "a handicap"
        yield (
            f"Whoever goes first wins {tally.rates['order', 0].rate()}, which is {decided} of the games with one "
            f"winner: going first is {found}."
        )
    draws, unfinished, failed = (tally.rates[name,].total for name in ("draws", "unfinished", "errors"))
    yield f"Draws {draws / tally.games:.1%}, unfinished {unfinished:,}, failed {failed:,}."
    if shared := tally.rates["shared",].total:
        yield f"In {plural(shared, 'game')} the win was shared, and counts for each of its winners."


def _wins(tally: Tally) -> Table:
    def row(label: str, *key: str | int) -> list[Cell]:
        return [label, tally.rates[key].total, tally.rates[key].rate()]

    seats = len(tally.arms[0].players)
    if _together(tally):
        rows = [row("everybody wins", "seat", 0)]
    else:
        rows = [row(f"{_seat(tally, seat)} wins", "seat", seat) for seat in range(seats)]
        for place in map(int, _group(tally, "order")):
            turn = ("first", "second", "third")[place] if place < 3 else f"{place + 1}th"
            rows.append(row(f"whoever goes {turn} wins", "order", place))
        if len({arm.players for arm in tally.arms}) > 1:
            rows += [row(f"{name} wins", "player", name) for name in _group(tally, "player")]
    rows += [row(label, name) for name, label in _APART.items() if name != "losses" or tally.rates[name,].total]
    return Table("Results", ("result", "games", "rate"), rows, Intervals("rate"))


def _sides(tally: Tally) -> Iterator[Table]:
    if len({tuple(side_names(arm)) for arm in tally.arms}) > 1:
        rows = [(name, rate.games, rate) for name, rate in _group(tally, "side").items()]
        headings = ("deck", "games", "win rate")
        even = sum(rate.value for _, _, rate in rows) / max(1, len(rows))
        note = f"A draw is nobody's win. Decks that were level would each win {even:.1%}."
        if tally.rates["draws",].total:
            fuller = [(*row, tally.rates["side, decided", row[0]].rate()) for row in rows]
            yield Table("By deck", (*headings, "without draws"), fuller, Intervals("win rate", even), note)
        else:
            yield Table("By deck", headings, rows, Intervals("win rate", even))
        if len(rows) > 2:
            columns = ("deck", "with" if _together(tally) else "against", "win rate")
            yield Table("Match-ups", columns, _matchups(tally), Grid("win rate", even))


def _endings(tally: Tally) -> Table:
    built_in, *declared = endings_of(tally.arms[0])
    names = [*declared, *[built_in] * bool(tally.endings[built_in])]
    rows = [(name, tally.endings[name], tally.rates["ending", name].rate()) for name in names]
    return Table("Endings", ("ending", "games", "rate"), rows, Intervals("rate"))


def _numbers(tally: Tally, metrics: dict[str, Estimate]) -> Table:
    rows: list[list[Cell]] = []
    for name, mean in {"game length in decisions": tally.means["decisions",].mean(), **metrics}.items():
        if name != FIRST_PLAYER and (spread := tally.histograms.get(name)):
            rows.append([name, mean, spread.lowest, spread.highest])
    if any(max(map(abs, record.payoffs)) > 1 for _, _, record in tally.odd.values()):
        seats = range(len(tally.arms[0].players))
        rows += [[f"payoff of Player {seat + 1}", tally.means["payoff", seat].mean(), None, None] for seat in seats]
    return Table("Length and metrics", ("measure", "mean", "least", "most"), rows)


def _warnings(tally: Tally) -> Iterator[str]:
    for reason in dict.fromkeys(reason for arm in tally.arms for reason in arm.rules.unsound):
        yield f"These settings are known to break the game: {reason}."
    if failed := tally.rates["errors",].total:
        yield f"{plural(failed, 'game')} failed. They count as games played, and as nobody's win."
    for _, record in list(tally.failures.values())[:3]:
        yield f"Seed {record.seed}: " + str(record.error).partition("\nTo see it again")[0]
