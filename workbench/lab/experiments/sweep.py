"""How does the game respond to a param, or to each ruling?

Each setting is played against the game as it stands, on the same seeds (statistics/pairing.py). There are two plans for
which settings to try and how to present them: `_Grid` takes every combination of some values, and `_Rulings` takes each
other reading of each ruling, one at a time.
"""

from collections.abc import Iterator, Mapping, Sequence

from attrs import frozen

from rulebender.dsl.diagnostics import RulesError, plural
from rulebender.dsl.program import INT, Deck
from rulebender.interpreter.rules import Rules, Setting
from rulebender.workbench.extras import require
from rulebender.workbench.lab import defaults
from rulebender.workbench.lab.checks.claims import claim_of_a_change
from rulebender.workbench.lab.checks.players import examine_players
from rulebender.workbench.lab.errors import QuestionError
from rulebender.workbench.lab.param_ranges import Ranges, SettledRanges, combinations, count_combinations, settle_ranges
from rulebender.workbench.lab.params import choices_of, holds_now, is_number, seat_params, spell_setting, spell_settings
from rulebender.workbench.lab.results.findings import NO_GAMES, Findings, spell_change
from rulebender.workbench.lab.results.provenance import Provenance
from rulebender.workbench.lab.results.tables import Cell, Chart, CurveChart, GridChart, IntervalChart, Table, yes_or_no
from rulebender.workbench.lab.runs.configurations import Configuration, GameLike, Players
from rulebender.workbench.lab.runs.runner import Runner
from rulebender.workbench.lab.runs.seeds import seeds_of
from rulebender.workbench.lab.statistics.intervals import Estimate
from rulebender.workbench.lab.statistics.measures import Measure, measure_named
from rulebender.workbench.lab.statistics.paired_intervals import is_real
from rulebender.workbench.lab.statistics.pairing import Contrast, count_errors, play_in_pairs

_MOST_POINTS = 500
_AS_IT_STANDS = "the game as it stands"
_CHANGE_COLUMNS = ("change", "real", "other winner")


@frozen
class _Candidate:
    """A setting to try, and the contrast into which its games are counted."""

    settings: Mapping[str, Setting]
    contrast: Contrast


@frozen
class _Point:
    """A setting that has been played: the measure's `level` there, and its `change` from the game as it stands."""

    settings: Mapping[str, Setting]
    contrast: Contrast
    level: Estimate
    change: Estimate

    @classmethod
    def of(cls, candidate: _Candidate, comparisons: int) -> "_Point":
        paired = candidate.contrast.main
        return cls(candidate.settings, candidate.contrast, paired.level_after(), paired.change(comparisons))

    @property
    def name(self) -> str:
        return spell_settings(self.settings)

    def cells(self) -> list[Cell]:
        games = self.contrast.games
        share_upset = self.contrast.upset / games if games else None
        return [self.level, self.change, yes_or_no(is_real(self.change)), share_upset]

    def facts(self) -> dict[str, object]:
        return {
            "params": self.settings,
            "value": self.level,
            "change": self.change,
            "real": is_real(self.change),
            "altered": self.contrast.altered,
            "upset": self.contrast.upset,
            "unfinished": self.contrast.unfinished,
            "errors": self.contrast.errors,
        }


def sweep(
    game: GameLike,
    vary: Ranges | None = None,
    *,
    games: int = defaults.GAMES,
    players: Players = defaults.PLAYERS,
    seed: int = defaults.SEED,
    seat: int = defaults.SEAT,
    measure: str | None = None,
    check_players: bool = True,
    runner: Runner | None = None,
) -> Findings:
    """Plays `games` games at each point of the grid `vary`, or without one, under each other reading of each ruling.

    Settings that the scripts call `unsound` are tried only if their values were spelt out.
    """
    require("lab", "scipy")
    base = Configuration.of(game, players)
    measured = measure_named(measure, base, seat)
    plan: _Grid | _Rulings = _Rulings(base.rules)
    if vary:
        plan = _Grid(base.rules, settle_ranges(base.rules, vary), tries_unsound=all(vary.values()))
    candidates, skipped = _candidates(plan, base, measured, seat)
    as_it_stands = Contrast.of(base, measured)
    contrasts = [candidate.contrast for candidate in candidates]
    with (runner or Runner()).session() as session:
        play_in_pairs(session, seeds_of(seed, games), as_it_stands, contrasts)
        comparisons = len({contrast.config for contrast in contrasts} - {base})
        points = plan.in_order([_Point.of(candidate, comparisons) for candidate in candidates])
        furthest = max(points, key=lambda point: abs(point.change.value))
        claim = claim_of_a_change(session, furthest.name, as_it_stands, furthest.contrast, furthest.change)
        checks = examine_players(session, base, seed, claim, check_players)

    measured = measured.worded_for(session)
    base_level = as_it_stands.main.level_before()
    answer = [NO_GAMES]
    if base_level.games:
        answer = [*plan.headline(points, measured), _about_the_base(points, base_level)]
    findings = Findings(
        question=plan.question(base.rules.title),
        answer=answer,
        tables=[plan.table(points, measured, base_level)],
        facts={
            "games": as_it_stands.games,
            "measure": measured.name,
            "base": base_level,
            "points": [point.facts() for point in points],
            "skipped": skipped,
            "errors": count_errors([as_it_stands, *contrasts]),
        },
        provenance=Provenance.of(base, seed, session),
        warnings=list(_warnings(as_it_stands, points, skipped)),
    )
    return checks.added_to(findings)


# ---------------------------------------------------------------- the two plans


@frozen
class _Grid:
    rules: Rules
    ranges: SettledRanges
    tries_unsound: bool

    def settings(self) -> list[dict[str, Setting]]:
        size = count_combinations(self.ranges)
        if size > _MOST_POINTS:
            raise QuestionError(f"the grid has {size:,} points, and the limit is {_MOST_POINTS}: try `tune`", "vary")
        return list(combinations(self.ranges))

    def in_order(self, points: list[_Point]) -> list[_Point]:
        return points

    def question(self, title: str) -> str:
        return f"How does {title} change with {' and '.join(self.ranges)}?"

    def headline(self, points: Sequence[_Point], measure: Measure) -> Iterator[str]:
        low = min(points, key=lambda point: point.level.value)
        high = max(points, key=lambda point: point.level.value)
        if low is high:
            yield f"The {measure.label} is {low.level} with {low.name if len(points) == 1 else 'every setting'}."
            return
        yield f"The {measure.label} runs from {low.level} with {low.name} to {high.level} with {high.name}."

    def table(self, points: Sequence[_Point], measure: Measure, base_level: Estimate) -> Table:
        column = measure.label
        if column in self.ranges:
            column += " (result)"
        rows = [[*map(_setting_cell, point.settings.values()), *point.cells()] for point in points]
        chart = self._chart(rows, column, base_level.value)
        columns = [*self.ranges, column, *_CHANGE_COLUMNS]
        current = next((index for index, point in enumerate(points) if holds_now(self.rules, point.settings)), None)
        return Table("Settings", columns, rows, chart, _note(measure), current=current)

    def _chart(self, rows: Sequence[Sequence[Cell]], column: str, base_value: float) -> Chart:
        params = len(self.ranges)
        if params == 2:
            return GridChart(column, base_value, _AS_IT_STANDS, judged_by="change")
        if params == 1 and len(rows) > 2 and all(is_number(value) for value, *_ in rows):
            return CurveChart(column)
        return IntervalChart(column, base_value, params, _AS_IT_STANDS, judged_by="change")


@frozen
class _Rulings:
    """A ruling is a param that is not a number, a deck or a seat's side."""

    rules: Rules
    tries_unsound: bool = False

    def settings(self) -> list[dict[str, Setting]]:
        rules = self.rules
        sides = seat_params(rules)
        readings = []
        for name, param in rules.program.params.items():
            if param.type is INT or isinstance(param.default, Deck) or name in sides:
                continue
            readings += [{name: value} for value in choices_of(param) if value != rules.params[name]]
        if not readings:
            raise QuestionError("this game has no rulings to rank: name a param to vary", "vary")
        return readings

    def in_order(self, points: list[_Point]) -> list[_Point]:
        """The ruling that matters most comes first."""

        def weight(point: _Point) -> tuple[float, float, int]:
            change = point.change
            least_change_possible = max(change.low, -change.high, 0)
            return -least_change_possible, -abs(change.value), -point.contrast.upset

        return sorted(points, key=weight)

    def question(self, title: str) -> str:
        return f"Which rulings matter in {title}?"

    def headline(self, points: Sequence[_Point], measure: Measure) -> Iterator[str]:
        top = points[0]
        if is_real(top.change):
            size = spell_change(top.change)
            yield f"The ruling that matters most is {top.name}: it moves the {measure.label} by {size}."
            return
        yield f"No ruling clearly moves the {measure.label}."
        if top.change.value:
            yield f"The largest change, {top.change} with {top.name}, may be only luck."

    def table(self, points: Sequence[_Point], measure: Measure, base_level: Estimate) -> Table:
        rows = []
        for point in points:
            (ruling,) = point.settings
            rows.append([point.name, spell_setting(self.rules.params[ruling]), *point.cells()])
        columns = ["ruling", "now", measure.label, *_CHANGE_COLUMNS]
        return Table("Rulings, by how much they matter", columns, rows, IntervalChart("change", mark=0), _note(measure))


# ---------------------------------------------------------------- what they share


def _candidates(
    plan: _Grid | _Rulings, base: Configuration, measure: Measure, seat: int
) -> tuple[list[_Candidate], dict[str, str]]:
    """The settings that can be played, and the reason for leaving out each of the others."""
    candidates = []
    skipped = {}
    for settings in plan.settings():
        name = spell_settings(settings)
        try:
            config = base.with_params(settings)
        except RulesError as error:
            skipped[name] = error.diagnostics[0].message
            continue
        new_faults = [reason for reason in config.rules.unsound if reason not in base.rules.unsound]
        if seat >= config.seats:
            skipped[name] = f"there is no seat {seat}"
        elif new_faults and not plan.tries_unsound:
            skipped[name] = f"it is known to break the game ({new_faults[0]})"
        else:
            candidates.append(_Candidate(settings, Contrast.of(config, measure)))
    if not candidates:
        reasons = "; ".join(dict.fromkeys(skipped.values()))
        raise QuestionError(f"nothing is left to try: {reasons}", "vary")
    return candidates, skipped


def _about_the_base(points: Sequence[_Point], base_level: Estimate) -> str:
    real = [point for point in points if is_real(point.change)]
    differ = "differs" if len(real) <= 1 else "differ"
    return (
        f"As the game stands it is {base_level}. Of {plural(len(points), 'setting')}, with "
        f"{plural(base_level.games, 'game')} each, {len(real) or 'none'} clearly {differ} from that."
    )


def _warnings(as_it_stands: Contrast, points: Sequence[_Point], skipped: Mapping[str, str]) -> Iterator[str]:
    for name, reason in skipped.items():
        yield f"Left out {name}: {reason}."
    yield from as_it_stands.warnings("As it stands")
    for point in points:
        config = point.contrast.config
        if config == as_it_stands.config:
            continue
        for reason in config.rules.unsound:
            yield f"{point.name} is known to break the game: {reason}."
        yield from point.contrast.warnings(point.name)


def _setting_cell(value: Setting) -> Cell:
    return value if isinstance(value, int) else spell_setting(value)


def _note(measure: Measure) -> str:
    unit = ", in points" if measure.is_rate else ""
    return (
        f"A change is from the game as it stands, on the same seeds{unit}; its interval allows for the number of "
        'settings. "Other winner" is how often the same seed ended another way.'
    )
