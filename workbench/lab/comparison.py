"""What does this change do?"""

from collections.abc import Iterator, Mapping, Sequence

from attrs import asdict

from rulebender.dsl.checking.checker import check
from rulebender.dsl.reading.files import Files
from rulebender.interpreter.rules import Rules, load
from rulebender.workbench.lab.arms import Arm, GameLike, Players, QuestionError, game_name, spell_all
from rulebender.workbench.lab.findings import Findings, Intervals, Provenance, Table, plural
from rulebender.workbench.lab.pairs import Contrast, Pair, contrast, is_real, measure_named, measures_of
from rulebender.workbench.lab.runner import Runner, seeds_of
from rulebender.workbench.lab.tallies import FIRST_PLAYER
from rulebender.workbench.testing.scenarios import Scenarios

_COLUMNS = ("measure", "before", "after", "change", "real")


def compare(
    game: GameLike,
    variant: GameLike | None = None,
    *,
    params: Mapping[str, object] | None = None,
    games: int = 2000,
    players: Players = "random",
    seed: int = 0,
    seat: int = 0,
    measure: str | None = None,
    scenarios: bool = True,
    runner: Runner | None = None,
) -> Findings:
    """A game against a `variant`, or against itself with other `params`, or both, with `games` games of each.

    A variant that is given by its path takes the game's settings.
    """
    base = Arm.of(game, players)
    changed = base.rules if variant is None else variant
    changed = changed if isinstance(changed, Rules) else load(changed, base.rules.changed)
    other = Arm.of(changed.with_params(params or {}), players)
    main = measure_named(measure, base, seat)
    if main not in measures_of(other, seat):
        raise QuestionError(f"the variant has no `{main.name}`", "measure")
    shared = [
        found for found in measures_of(base, seat) if found in measures_of(other, seat) or found.source == "ending"
    ]
    shared += [found for found in measures_of(other, seat) if found.source == "ending"]
    measures = list(dict.fromkeys([main, *(found for found in shared if found.name != FIRST_PLAYER)]))
    with (runner or Runner()).session() as session:
        before, after = contrast(session, [base, other], [[], measures], seeds_of(seed, games))
        broken = _broken(base.rules, other.rules) if scenarios and not session.interrupted else None
    main = main.worded(session)
    pairs = [pair for pair in after.pairs if pair.measure == main or _worth_showing(pair, after.pairs[0])]
    changes = [pair.change(1 if pair.measure == main else len(measures) - 1) for pair in pairs]
    rows = [
        (
            pair.measure.label,
            pair.level(pair.before),
            pair.level(pair.after),
            change,
            "yes" if is_real(change) else "no",
        )
        for pair, change in zip(pairs, changes, strict=True)
    ]
    rates = [row for row, pair in zip(rows, pairs, strict=True) if pair.measure.is_rate]
    note = f"Changes in rates are in points. Apart from the {main.label}, intervals allow for there being many."
    tables = [
        Table("Differences", _COLUMNS, rows, note=note),
        Table("Changes in rates", _COLUMNS, rates, Intervals("change", 0), shown="chart"),
        Table("Scenarios that the change breaks", ("scenario", "failure"), list((broken or {}).items())),
    ]
    what = _difference(base.rules, other.rules)
    facts = {
        "games": after.games,
        "variant": asdict(Provenance.of(other, seed, session)),
        "measure": main.name,
        "change": changes[0],
        "real": is_real(changes[0]),
        "games_altered": after.altered,
        "differences": {
            pair.measure.name: {"before": row[1], "after": row[2], "change": row[3], "real": is_real(row[3])}
            for pair, row in zip(pairs, rows, strict=True)
        },
        "broken_scenarios": broken,
        "unfinished": before.unfinished + after.unfinished,
        "errors": before.errors + after.errors,
    }
    also = [row[0] for row in rows[1:] if row[4] == "yes"]
    return Findings(
        f"What does {what} do to {base.rules.title}?",
        [*_answer(what, after, also), *_about_scenarios(broken)],
        tables,
        facts,
        Provenance.of(base, seed, session, f"against {game_name(other.rules)} (rules {other.digest})" * bool(variant)),
        [
            *(f"The change is known to break the game: {reason}." for reason in other.rules.unsound),
            *before.cautions("Before"),
            *after.cautions("After"),
        ],
        [
            (f"a seed that lowers the {main.label}, {when}", arm.replay(example))
            for when, arm in (("before", base), ("after", other))
            if (example := pairs[0].example) is not None
        ],
    )


def _worth_showing(pair: Pair, main: Pair) -> bool:
    """Not what never happens, nor an ending or a payoff that only repeats the win rate."""
    counts = [(each.before, each.after, each.differences) for each in (pair, main)]
    if pair.measure.source == "ending" and counts[0] == counts[1]:
        return False
    if pair.measure.name == "payoff" and pair.measure.source == "built in":
        return max(pair.before.squares, pair.after.squares) > pair.before.games
    return bool(pair.before.squares or pair.after.squares)


def _difference(base: Rules, other: Rules) -> str:
    settings = {name: value for name, value in other.changed.items() if base.params.get(name) != value}
    settings |= {
        name: other.params[name] for name in base.changed if name in other.params and name not in other.changed
    }
    parts = [game_name(other) if other.name != base.name else "", spell_all(settings)]
    return " with ".join(filter(None, parts)) or "no change"


def _answer(what: str, after: Contrast, also: Sequence[str]) -> Iterator[str]:
    pair, games = after.pairs[0], plural(after.games, "pair")
    change, label = pair.change(), pair.measure.label
    if not after.games:
        yield "No games were played."
    elif not after.altered:
        yield f"No difference: with {what}, all {games} of games came out the same."
    else:
        moved = f"from {pair.level(pair.before).short} to {pair.level(pair.after).short}"
        size = f"{change.short}{' points' * pair.measure.is_rate} {change.interval}"
        found = "The difference is real" if is_real(change) else "The difference may be only luck"
        yield f"{found}: with {what}, the {label} goes {moved}, a change of {size} in {games} of games."
        yield f"{'Other real' if is_real(change) else 'Real'} changes: {', '.join(also) or 'none found'}."


def _about_scenarios(broken: Mapping[str, str] | None) -> list[str]:
    return [] if broken is None else [f"It breaks {plural(len(broken), 'scenario') if broken else 'no scenario'}."]


def _broken(base: Rules, other: Rules) -> dict[str, str]:
    """The scenarios that pass before and fail after, with the first line of each failure."""
    if (base.digest, base.changed) == (other.digest, other.changed):
        return {}
    failing = _failures(other, None)
    already = _failures(base, list(failing)) if failing else {}
    return {name: failure for name, failure in failing.items() if name not in already}


def _failures(rules: Rules, names: Sequence[str] | None) -> dict[str, str]:
    files = rules.program.files
    program = check(Files(files.entry, dict(files.contents), files.games))
    tests = [test for name, test in program.tests.items() if names is None or name in names]
    if not tests:
        return {}
    scenarios = Scenarios(program, tests, dict(rules.changed))
    outcomes = map(scenarios.run, tests)
    return {outcome.test.name: _gist(outcome.failure) for outcome in outcomes if outcome.failure}


def _gist(failure: str) -> str:
    """The file's name and line, and the message."""
    place, found, message = failure.partition("\n")[0].partition(": error: ")
    name = place.replace("\\", "/").rpartition("/")[2].rpartition(":")[0]
    return f"{name}: {message}" if found else place
