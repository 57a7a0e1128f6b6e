"""Which settings reach a target?

The best of many noisy trials flatters itself, so the search only names candidates. Every figure in the answer comes
from playing those again on seeds that the search never saw.
"""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing

import optuna
from attrs import evolve, frozen

from rulebender.dsl.diagnostics import RulesError
from rulebender.interpreter.rules import Setting
from rulebender.workbench.lab.arms import Arm, GameLike, Players, QuestionError, spell_all
from rulebender.workbench.lab.estimates import Estimate, Ratio, wilson
from rulebender.workbench.lab.findings import Cell, Findings, Intervals, Provenance, Table, plural
from rulebender.workbench.lab.pairs import Measure, critical, measure_named
from rulebender.workbench.lab.ranges import Ranges, is_number, settle_ranges
from rulebender.workbench.lab.runner import MOST_GAMES, Runner, Session, seeds_of
from rulebender.workbench.lab.tallies import FIRST_PLAYER, Tally, endings_of

_BEST = 3
_ASKS_PER_TRIAL = 6
_RECENT = 30


@frozen
class Trial:
    settings: Mapping[str, Setting]
    arm: Arm
    level: Estimate
    tally: Tally

    @property
    def name(self) -> str:
        return spell_all(self.settings)


def tune(
    game: GameLike,
    vary: Ranges,
    target: float,
    *,
    trials: int = 30,
    games: int = 300,
    confirm: int | None = None,
    players: Players = "greedy",
    also: Players | None = None,
    seed: int = 0,
    seat: int = 0,
    measure: str | None = None,
    runner: Runner | None = None,
) -> Findings:
    """Searches `vary` for the settings that bring a measure, by default a win rate, nearest to `target`.

    Up to `trials` settings are played `games` times. The best three are then played `confirm` times, by default four
    times as often, by the `players` and by those in `also`: by default random ones, or greedy if the others are random.
    """
    base = Arm.of(game, players)
    measured, ranges = measure_named(measure, base, seat), settle_ranges(base, vary)
    ranges = {name: sorted(values) if all(map(is_number, values)) else values for name, values in ranges.items()}
    second = Arm.of(base.rules, also or ("greedy" if set(base.players) == {"random"} else "random")).players
    if not ranges or trials < 1:
        raise QuestionError("name at least one param to vary, and allow at least one trial", "vary")
    if not math.isfinite(target) or (measured.is_rate and not 0 <= target <= 1):
        raise QuestionError(
            f"the {measured.label} cannot be {target * 100 if measured.is_rate else target:g}", "target"
        )
    size = math.prod(map(len, ranges.values()))
    searching, fresh = seeds_of(seed, games), seeds_of(seed, confirm or 4 * games, MOST_GAMES // 2)
    with (runner or Runner()).session() as session:
        session.plan(min(size, trials) * games + min(size, _BEST) * 2 * len(fresh))
        tried = _search(session, base, ranges, measured, target, trials, searching, seed)
        tried.sort(key=lambda trial: (abs(trial.level.value - target), len(trial.arm.settings)))
        best = [_play(session, trial.settings, trial.arm, measured, fresh, _BEST) for trial in tried[:_BEST]]
        best = sorted((trial for trial in best if trial.level.games), key=lambda trial: abs(trial.level.value - target))
        arms = [
            evolve(trial.arm, players=(second * len(trial.arm.players))[: len(trial.arm.players)]) for trial in best
        ]
        others = [_play(session, trial.settings, arm, measured, fresh) for trial, arm in zip(best, arms, strict=True)]
    measured = measured.worded(session)
    verdict = _verdict(best, tried, target)
    everything = [*tried, *best, *others]
    apart = {name: sum(trial.tally.rates[name,].total for trial in everything) for name in ("unfinished", "errors")}
    facts = {
        "target": target,
        "measure": measured.name,
        "verdict": verdict,
        "also": second,
        "best": [
            {"params": trial.settings, "value": trial.level, "also": other.level, "endings": trial.tally.endings}
            for trial, other in zip(best, others, strict=True)
        ],
        "trials": [{"params": trial.settings, "value": trial.level} for trial in tried],
        **apart,
    }
    goal = Estimate(target, target, target, 0, "rate" if measured.is_rate else "number").short
    failures = [record for trial in everything for _, record in trial.tally.failures.values()]
    return Findings(
        f"Which settings of {base.rules.title} bring the {measured.label} to {goal}?",
        list(_answer(verdict, best, tried, size, measured, goal, target)),
        list(_tables(best, others, tried, target)),
        facts,
        Provenance.of(base, seed, session),
        [f"In all, {apart['unfinished']:,} games were unfinished and {apart['errors']:,} failed."] * any(apart.values())
        + [str(record.error) for record in failures[:1]],
        histograms={
            name: best[0].tally.histograms[name] for name in _timing(base) if best and best[0].tally.histograms
        },
    )


def _play(
    session: Session, settings: Mapping[str, Setting], arm: Arm, measure: Measure, seeds: range, among: int = 1
) -> Trial:
    ratio, tally = Ratio(), Tally([arm])
    with closing(session.play([arm], seeds)) as played:
        for rows in played:
            tally.add(rows)
            for (record,) in rows:
                if (value := measure.read(record)) is not None:
                    ratio.add(value)
    if measure.is_rate:
        return Trial(settings, arm, wilson(ratio.total, ratio.games, z=critical(among)), tally)
    mean = ratio.mean()
    reach = mean.margin * critical(among) / critical(1)
    return Trial(settings, arm, evolve(mean, low=mean.value - reach, high=mean.value + reach), tally)


def _search(
    session: Session,
    base: Arm,
    ranges: Mapping[str, Sequence[Setting]],
    measure: Measure,
    target: float,
    trials: int,
    seeds: range,
    seed: int,
) -> list[Trial]:
    """Every trial plays the same seeds, so that luck moves them together. Illegal and unsound ones are left out."""
    found: dict[tuple[Setting, ...], Trial | None] = {}

    def miss(values: tuple[Setting, ...]) -> float | None:
        if values not in found:
            settings = dict(zip(ranges, values, strict=True))
            arm = _sound_arm(base, settings, measure.seat)
            trial = arm and _play(session, settings, arm, measure, seeds)
            found[values] = trial if trial and trial.level.games else None
        return abs(known.level.value - target) if (known := found[values]) else None

    if math.prod(map(len, ranges.values())) <= trials:
        for values in itertools.product(*ranges.values()):
            miss(values)
    else:
        study = _study(ranges, seed)
        for turn in range(_ASKS_PER_TRIAL * trials):
            if session.interrupted or sum(map(bool, found.values())) >= trials:
                break
            if turn % 2 and (between := _between(ranges, found, target)):
                study.enqueue_trial(between)
            asked = study.ask()
            result = miss(tuple(_suggest(asked, name, values) for name, values in ranges.items()))
            study.tell(asked, result, optuna.trial.TrialState.PRUNED if result is None else None)
    if not any(found.values()) and not session.interrupted:
        raise QuestionError("every setting tried is illegal, is known to break the game, or fails", "vary")
    return [trial for trial in found.values() if trial]


def _sound_arm(base: Arm, settings: Mapping[str, Setting], seat: int) -> Arm | None:
    try:
        arm = base.with_params(settings)
    except RulesError:
        return None
    return arm if set(arm.rules.unsound) <= set(base.rules.unsound) and seat < len(arm.players) else None


def _study(ranges: Mapping[str, Sequence[Setting]], seed: int) -> optuna.Study:
    """It starts at the middle and both ends of the ranges, where a target that is out of reach is nearest."""
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=seed % 2**32))
    for share in (0.5, 0, 1):
        study.enqueue_trial({name: int(share * (len(values) - 1)) for name, values in ranges.items()})
    return study


def _between(
    ranges: Mapping[str, Sequence[Setting]], found: Mapping[tuple[Setting, ...], Trial | None], target: float
) -> dict[str, int] | None:
    """A new point halfway between the two closest trials that lie on either side of the target.

    Optuna is told only the size of each miss, so it cannot know that the target lies between two of them.
    """
    axes = list(ranges.values())
    places = {point: [axis.index(value) for axis, value in zip(axes, point, strict=True)] for point in found}
    below, above = (
        [places[point] for point, trial in found.items() if trial and (trial.level.value > target) == side][-_RECENT:]
        for side in (False, True)
    )

    def distance(pair: tuple[list[int], list[int]]) -> float:
        return sum(abs(one - other) / len(axis) for axis, one, other in zip(axes, *pair, strict=True))

    for pair in sorted(itertools.product(below, above), key=distance):
        half = [(a + b) // 2 if is_number(axis[0]) else a for axis, a, b in zip(axes, *pair, strict=True)]
        if half not in places.values():
            return dict(zip(ranges, half, strict=True))
    return None


def _suggest(trial: optuna.Trial, name: str, values: Sequence[Setting]) -> Setting:
    if all(map(is_number, values)):
        return values[trial.suggest_int(name, 0, len(values) - 1)]
    return values[trial.suggest_categorical(name, list(range(len(values))))]


def _verdict(best: Sequence[Trial], tried: Sequence[Trial], target: float) -> str:
    if not best:
        return "unconfirmed"
    if any(not trial.level.excludes(target) for trial in best):
        return "reached"
    return "missed" if len({trial.level.value > target for trial in [*best, *tried[_BEST:]]}) > 1 else "out of reach"


def _answer(
    verdict: str, best: Sequence[Trial], tried: Sequence[Trial], size: int, measure: Measure, goal: str, target: float
) -> Iterator[str]:
    if not best:
        yield "No setting was confirmed on fresh seeds, so there is no answer yet."
        return
    top = next((trial for trial in best if not trial.level.excludes(target)), best[0])
    gives = f"the {measure.label} is {top.level} in {plural(top.level.games, 'fresh game')}"
    if verdict == "reached":
        yield f"With {top.name}, {gives}, which fits the target of {goal}."
    elif verdict == "missed":
        yield f"No setting tried reaches {goal}, though some lie on each side. The nearest is {top.name}: {gives}."
    else:
        side = "above" if top.level.value > target else "below"
        yield f"{goal} is out of reach: every setting tried is {side} it. The nearest is {top.name}: {gives}."
    yield f"The search tried {len(tried):,} of {plural(size, 'setting')}, with {','.join(top.arm.players)} playing."


def _timing(arm: Arm) -> list[str]:
    """What endings are laid out by: the first metric, or else the game's length."""
    return [name for name in arm.rules.program.metrics if name != FIRST_PLAYER][:1] or ["game length in decisions"]


def _by_ending(trial: Trial) -> Table:
    means = trial.tally.means
    endings = [name for name in endings_of(trial.arm) if trial.tally.endings[name]]
    names = [name for name in trial.arm.rules.program.metrics if name != FIRST_PLAYER]
    rows: list[list[Cell]] = [
        [name, *(means["metric by ending", name, ending].mean() for ending in endings)] for name in names
    ]
    return Table("Mean metrics of the nearest, by ending", ("metric", *endings), rows)


def _tables(best: Sequence[Trial], others: Sequence[Trial], tried: Sequence[Trial], target: float) -> Iterator[Table]:
    if best:
        main, second = (",".join(trials[0].arm.players) for trials in (best, others))
        rows = [
            (trial.name, trial.level.games, trial.level, other.level) for trial, other in zip(best, others, strict=True)
        ]
        columns = ("setting", "games", "confirmed", f"with {second}")
        note = f"Played by {main} on fresh seeds; those intervals hold for all three at once."
        yield Table("The nearest settings", columns, rows, Intervals("confirmed", target), note)
        endings = [name for name in endings_of(best[0].arm) if any(trial.tally.endings[name] for trial in best)]
        split: list[list[Cell]] = [[t.name, *(t.tally.rates["ending", name].rate() for name in endings)] for t in best]
        yield Table("How their games end", ("setting", *endings), split)
        yield _by_ending(best[0])
    note = "These figures chose the candidates, so the best of them are flattered by luck."
    rough = [(trial.name, trial.level.games, trial.level) for trial in sorted(tried, key=lambda t: -t.level.value)]
    yield Table("The search", ("setting", "games", "rough"), rough, Intervals("rough", target), note, shown="report")
