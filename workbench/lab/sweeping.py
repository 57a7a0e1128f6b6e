"""How does the game answer to a param, or to each ruling?"""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence

from attrs import frozen

from rulebender.dsl.diagnostics import RulesError
from rulebender.dsl.program import INT, Deck
from rulebender.interpreter.rules import Setting
from rulebender.workbench.lab.arms import (
    Arm,
    GameLike,
    Players,
    QuestionError,
    choices_of,
    seat_params,
    spell,
    spell_all,
)
from rulebender.workbench.lab.estimates import Estimate
from rulebender.workbench.lab.findings import Cell, Curve, Findings, Grid, Intervals, Provenance, Table, plural
from rulebender.workbench.lab.pairs import Contrast, Measure, contrast, is_real, measure_named
from rulebender.workbench.lab.ranges import Ranges, is_number, settle_ranges
from rulebender.workbench.lab.runner import Runner, seeds_of

_MOST_POINTS = 500


@frozen
class Point:
    settings: Mapping[str, Setting]
    played: Contrast
    level: Estimate
    change: Estimate

    def cells(self) -> list[Cell]:
        upset = self.played.upset / self.played.games if self.played.games else None
        return [self.level, self.change, "yes" if is_real(self.change) else "no", upset]


def sweep(
    game: GameLike,
    vary: Ranges | None = None,
    *,
    games: int = 1000,
    players: Players = "random",
    seed: int = 0,
    seat: int = 0,
    measure: str | None = None,
    runner: Runner | None = None,
) -> Findings:
    """Plays `games` games at each point of the grid `vary`, or without one, under each other reading of each ruling.

    Settings that the scripts call `unsound` are tried only if their values were spelt out.
    """
    base = Arm.of(game, players)
    measured = measure_named(measure, base, seat)
    ranges = settle_ranges(base, vary or {})
    tried, skipped = _arms(base, _grid(ranges) if vary else _rulings(base), seat, bool(vary and all(vary.values())))
    with (runner or Runner()).session() as session:
        arms = [base, *(arm for _, arm in tried)]
        first, *others = contrast(session, arms, [[measured]] * len(arms), seeds_of(seed, games))
    measured = measured.worded(session)
    comparisons = len(set(arms)) - 1
    points = [
        Point(settings, played, played.pairs[0].level(played.pairs[0].after), played.pairs[0].change(comparisons))
        for (settings, _), played in zip(tried, others, strict=True)
    ]
    if not vary:
        points.sort(
            key=lambda point: (
                -max(point.change.low, -point.change.high, 0),
                -abs(point.change.value),
                -point.played.upset,
            )
        )
    start = first.pairs[0].level(first.pairs[0].before)
    facts = {
        "games": first.games,
        "measure": measured.name,
        "base": start,
        "points": [
            {"params": point.settings, "value": point.level, "change": point.change, "real": is_real(point.change)}
            | {name: getattr(point.played, name) for name in ("altered", "upset", "unfinished", "errors")}
            for point in points
        ],
        "skipped": skipped,
        "errors": sum({played.arm: played.errors for played in (first, *others)}.values()),
    }
    warnings = [f"Left out {name}: {reason}." for name, reason in skipped.items()] + first.cautions("As it stands")
    for point in (point for point in points if point.played.arm != base):
        name = spell_all(point.settings)
        warnings += [f"{name} is known to break the game: {reason}." for reason in point.played.arm.rules.unsound]
        warnings += point.played.cautions(name)
    title = base.rules.title
    return Findings(
        f"How does {title} change with {' and '.join(ranges)}?" if vary else f"Which rulings matter in {title}?",
        list(_answer(points, measured, start, bool(vary))) if start.games else ["No games were played."],
        [_table(points, ranges, measured, start, base)],
        facts,
        Provenance.of(base, seed, session),
        warnings,
    )


def _grid(ranges: Mapping[str, Sequence[Setting]]) -> list[dict[str, Setting]]:
    if (size := math.prod(map(len, ranges.values()))) > _MOST_POINTS:
        raise QuestionError(f"the grid has {size:,} points, and the limit is {_MOST_POINTS}: try `tune`", "vary")
    return [dict(zip(ranges, values, strict=True)) for values in itertools.product(*ranges.values())]


def _rulings(base: Arm) -> list[dict[str, Setting]]:
    rules = base.rules
    found = [
        {name: value}
        for name, param in rules.program.params.items()
        if param.type is not INT and not isinstance(param.default, Deck) and name not in seat_params(rules)
        for value in choices_of(param)
        if value != rules.params[name]
    ]
    if not found:
        raise QuestionError("this game has no rulings to rank: name a param to vary", "vary")
    return found


def _arms(
    base: Arm, wanted: Sequence[dict[str, Setting]], seat: int, unsound_too: bool
) -> tuple[list[tuple[dict[str, Setting], Arm]], dict[str, str]]:
    tried, skipped = [], {}
    for settings in wanted:
        try:
            arm = base.with_params(settings)
        except RulesError as error:
            skipped[spell_all(settings)] = error.diagnostics[0].message
            continue
        if seat >= len(arm.players):
            skipped[spell_all(settings)] = f"there is no seat {seat}"
        elif not unsound_too and (reasons := [why for why in arm.rules.unsound if why not in base.rules.unsound]):
            skipped[spell_all(settings)] = f"it is known to break the game ({reasons[0]})"
        else:
            tried.append((settings, arm))
    if not tried:
        raise QuestionError("nothing is left to try: " + "; ".join(dict.fromkeys(skipped.values())), "vary")
    return tried, skipped


def _answer(points: Sequence[Point], measure: Measure, start: Estimate, is_grid: bool) -> Iterator[str]:
    real = [point for point in points if is_real(point.change)]
    if is_grid:
        low, high = (pick(points, key=lambda point: point.level.value) for pick in (min, max))
        yield (
            f"The {measure.label} runs from {low.level} with {spell_all(low.settings)} to {high.level} with "
            f"{spell_all(high.settings)}."
        )
    elif real:
        size = f"{real[0].change.short}{' points' * measure.is_rate} {real[0].change.interval}"
        yield f"The ruling that matters most is {spell_all(real[0].settings)}: it moves the {measure.label} by {size}."
    else:
        yield f"No ruling clearly moves the {measure.label}."
        if points[0].change.value:
            yield f"The largest change, {points[0].change} with {spell_all(points[0].settings)}, may be only luck."
    yield (
        f"As the game stands it is {start}. Of {plural(len(points), 'setting')}, with {plural(start.games, 'game')} "
        f"each, {len(real)} really differ{'s' * (len(real) == 1)} from that."
    )


def _table(
    points: Sequence[Point], ranges: Mapping[str, Sequence[Setting]], measure: Measure, start: Estimate, base: Arm
) -> Table:
    columns = [measure.label + " (result)" * (measure.label in ranges), "change", "real", "other winner"]
    note = (
        f"A change is from the game as it stands, on the same seeds{', in points' * measure.is_rate}; its interval "
        'allows for the number of settings. "Other winner" is how often the same seed ended another way.'
    )
    if not ranges:
        rows = [
            [spell_all(point.settings), *(spell(base.rules.params[name]) for name in point.settings), *point.cells()]
            for point in points
        ]
        return Table(
            "Rulings, by how much they matter", ["ruling", "now", *columns], rows, Intervals("change", 0), note
        )
    rows = [
        [*(value if isinstance(value, int) else spell(value) for value in point.settings.values()), *point.cells()]
        for point in points
    ]
    chart: Curve | Grid | Intervals = Intervals(columns[0], start.value, len(ranges))
    if len(ranges) == 2:
        chart = Grid(columns[0], start.value)
    elif len(ranges) == 1 and len(points) > 2 and all(is_number(row[0]) for row in rows):
        chart = Curve(columns[0])
    return Table("Settings", [*ranges, *columns], rows, chart, note)
