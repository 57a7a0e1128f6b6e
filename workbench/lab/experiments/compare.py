"""What does this change do?

Both versions are played on the same seeds (statistics/pairing.py), and everything that both can measure is compared.
The user asked about one measure, so that has a plain 95% interval. The others are a search for side effects, and their
intervals are widened to allow for how many there are.
"""

from collections.abc import Iterator, Mapping, Sequence

from attrs import frozen

from rulebender.dsl.diagnostics import plural
from rulebender.interpreter.rules import Rules, load
from rulebender.workbench.extras import require
from rulebender.workbench.lab import defaults
from rulebender.workbench.lab.checks.claims import claim_of_a_change
from rulebender.workbench.lab.checks.players import examine_players
from rulebender.workbench.lab.errors import QuestionError
from rulebender.workbench.lab.experiments.compare_scenarios import broken_scenarios
from rulebender.workbench.lab.params import spell_settings
from rulebender.workbench.lab.results.findings import NO_GAMES, Findings, Replay, spell_change
from rulebender.workbench.lab.results.provenance import Provenance, game_name
from rulebender.workbench.lab.results.tables import Cell, IntervalChart, Shown, Table, yes_or_no
from rulebender.workbench.lab.runs.configurations import Configuration, GameLike, Players
from rulebender.workbench.lab.runs.runner import Runner, Session
from rulebender.workbench.lab.runs.seeds import seeds_of
from rulebender.workbench.lab.statistics.intervals import Estimate
from rulebender.workbench.lab.statistics.measures import Measure, Quantity, measure_named, measures_of
from rulebender.workbench.lab.statistics.metrics import FIRST_PLAYER
from rulebender.workbench.lab.statistics.paired_intervals import is_real
from rulebender.workbench.lab.statistics.pairing import Contrast, PairedMeasure, play_in_pairs
from rulebender.workbench.lab.statistics.scoring import is_played_for_a_score

_COLUMNS = ("measure", "before", "after", "change", "real")


@frozen
class _Difference:
    measure: Measure
    before: Estimate
    after: Estimate
    change: Estimate

    @classmethod
    def of(cls, paired: PairedMeasure, comparisons: int) -> "_Difference":
        return cls(paired.measure, paired.level_before(), paired.level_after(), paired.change(comparisons))

    def row(self) -> list[Cell]:
        return [self.measure.label, self.before, self.after, self.change, yes_or_no(is_real(self.change))]

    def facts(self) -> dict[str, object]:
        return {"before": self.before, "after": self.after, "change": self.change, "real": is_real(self.change)}


def compare(
    game: GameLike,
    variant: GameLike | None = None,
    *,
    params: Mapping[str, object] | None = None,
    games: int = defaults.COMPARE_GAMES,
    players: Players = defaults.PLAYERS,
    seed: int = defaults.SEED,
    seat: int = defaults.SEAT,
    measure: str | None = None,
    scenarios: bool = True,
    check_players: bool = True,
    runner: Runner | None = None,
) -> Findings:
    """A game against a `variant`, or against itself with other `params`, or both, with `games` games of each.

    A variant that is given by its path takes the game's settings.
    """
    require("lab", "scipy")
    base = Configuration.of(game, players)
    changed = Configuration.of(_variant_rules(base.rules, variant).with_params(params or {}), players)
    before = Contrast.of(base)
    after = Contrast.of(changed, *_measures(base, changed, measure, seat))
    what = _describe_change(base.rules, changed.rules)
    broken = None
    with (runner or Runner()).session() as session:
        play_in_pairs(session, seeds_of(seed, games), before, [after])
        if scenarios and not session.interrupted:
            broken = broken_scenarios(base.rules, changed.rules)
        claim = claim_of_a_change(session, what, before, after, after.main.change())
        checks = examine_players(session, base, seed, claim, check_players)

    differences = _differences(after)
    main = differences[0]
    remark = f"against {game_name(changed.rules)} (rules {changed.digest})" if variant else ""
    findings = Findings(
        question=f"What does {what} do to {base.rules.title}?",
        answer=[*_answer(what, after, differences), *_about_scenarios(broken)],
        tables=_tables(differences, broken or {}),
        facts={
            "games": after.games,
            "variant": Provenance.of(changed, seed, session).to_dict(),
            "measure": main.measure.name,
            "change": main.change,
            "real": is_real(main.change),
            "games_altered": after.altered,
            "differences": {difference.measure.name: difference.facts() for difference in differences},
            "broken_scenarios": broken,
            "unfinished": before.unfinished + after.unfinished,
            "errors": before.errors + after.errors,
        },
        provenance=Provenance.of(base, seed, session, remark),
        warnings=list(_warnings(before, after)),
        replays=_replays(before, after, session),
    )
    return checks.added_to(findings)


def _variant_rules(base: Rules, variant: GameLike | None) -> Rules:
    if variant is None:
        return base
    if isinstance(variant, Rules):
        return variant
    return load(variant, base.changed)


# ---------------------------------------------------------------- what is measured


def _measures(base: Configuration, changed: Configuration, name: str | None, seat: int) -> list[Measure]:
    """The one that was asked for comes first. An ending that one version lacks has a rate of 0 there, and so counts."""
    main = measure_named(name, base, seat)
    in_changed = measures_of(changed, seat)
    if main not in in_changed:
        raise QuestionError(f"the variant has no `{main.name}`", "measure")
    others = [found for found in measures_of(base, seat) if found in in_changed or found.quantity is Quantity.ENDING]
    others += [found for found in in_changed if found.quantity is Quantity.ENDING]
    others = [found for found in others if found.name != FIRST_PLAYER]
    if is_played_for_a_score(base.rules):
        others = [found for found in others if found.quantity not in (Quantity.WINS, Quantity.DRAWS)]
    return list(dict.fromkeys([main, *others]))


def _differences(after: Contrast) -> list[_Difference]:
    main, *others = after.measures
    differences = [_Difference.of(main, comparisons=1)]
    for paired in others:
        if _is_worth_showing(paired, main):
            differences.append(_Difference.of(paired, comparisons=len(others)))
    return differences


def _is_worth_showing(paired: PairedMeasure, main: PairedMeasure) -> bool:
    """What never happens is not, nor is an ending or a payoff that only repeats the win rate."""
    quantity = paired.measure.quantity
    is_like_main = paired.before == main.before and paired.after == main.after
    if quantity is Quantity.ENDING and is_like_main and paired.differences == main.differences:
        return False
    squares = max(paired.before.squares, paired.after.squares)
    if quantity is Quantity.PAYOFF:
        # Payoffs of 1, 0 and -1 have squares that sum to no more than their number.
        return squares > paired.before.games
    return squares > 0


# ---------------------------------------------------------------- the findings


def _describe_change(base: Rules, changed: Rules) -> str:
    settings = {name: value for name, value in changed.changed.items() if base.params.get(name) != value}
    for name in base.changed:
        is_back_at_default = name in changed.params and name not in changed.changed
        if is_back_at_default:
            settings[name] = changed.params[name]
    parts = []
    if changed.name != base.name:
        parts.append(game_name(changed))
    if settings:
        parts.append(spell_settings(settings))
    return " with ".join(parts) or "no change"


def _answer(what: str, after: Contrast, differences: Sequence[_Difference]) -> Iterator[str]:
    if not after.games:
        yield NO_GAMES
        return
    pairs = plural(after.games, "pair")
    if not after.altered:
        yield f"No difference: with {what}, all {pairs} of games came out the same."
        return
    main, *others = differences
    movement = (
        f"with {what}, the {main.measure.label} goes from {main.before.short} to {main.after.short}, "
        f"a change of {spell_change(main.change)} in {pairs} of games"
    )
    side_effects = ", ".join(other.measure.label for other in others if is_real(other.change)) or "none found"
    if is_real(main.change):
        yield f"The difference is real: {movement}."
        yield f"Other real changes: {side_effects}."
    else:
        yield f"The difference may be only luck: {movement}."
        yield f"Real changes: {side_effects}."


def _about_scenarios(broken: Mapping[str, str] | None) -> list[str]:
    if broken is None:
        return []
    if not broken:
        return ["It breaks no scenario."]
    return [f"It breaks {plural(len(broken), 'scenario')}."]


def _tables(differences: Sequence[_Difference], broken: Mapping[str, str]) -> list[Table]:
    rows = [difference.row() for difference in differences]
    rates = [difference.row() for difference in differences if difference.measure.is_rate]
    main_label = differences[0].measure.label
    note = f"Changes in rates are in points. Apart from the {main_label}, intervals allow for there being many."
    return [
        Table("Differences", _COLUMNS, rows, note=note),
        Table("Changes in rates", _COLUMNS, rates, IntervalChart("change", mark=0), shown=Shown.AS_CHART),
        Table("Scenarios that the change breaks", ("scenario", "failure"), list(broken.items())),
    ]


def _warnings(before: Contrast, after: Contrast) -> Iterator[str]:
    for reason in after.config.rules.unsound:
        yield f"The change is known to break the game: {reason}."
    yield from before.warnings("Before")
    yield from after.warnings("After")


def _replays(before: Contrast, after: Contrast, session: Session) -> list[Replay]:
    seed = after.main.first_fall
    if seed is None:
        return []
    title = f"a seed that lowers the {after.main.measure.label}"
    check = session.runner.check
    return [
        Replay(f"{title}, before", before.config.replay_command(seed, check=check)),
        Replay(f"{title}, after", after.config.replay_command(seed, check=check)),
    ]
