"""Which settings reach a target?

It has two stages. The search (tune_search.py) plays a few games at each of many settings. The best of many noisy trials
tends to look better than it is, so the search only names finalists. Those are played again, at greater length, on seeds
that the search never saw, and every figure in the answer comes from there.

A setting that suits one bot may not suit a better or a worse player. So the finalists are also played by a second bot,
whose figure is shown beside the first. It does not affect the verdict, but the answer says if it is far off.
"""

import math
from collections.abc import Sequence

from rulebender.workbench.extras import require
from rulebender.workbench.lab import defaults
from rulebender.workbench.lab.checks.claims import Claim
from rulebender.workbench.lab.checks.players import examine_players
from rulebender.workbench.lab.errors import QuestionError
from rulebender.workbench.lab.experiments.tune_findings import Tuning, findings_of
from rulebender.workbench.lab.experiments.tune_trials import Goal, Trial, TrialPlayer
from rulebender.workbench.lab.param_ranges import Ranges, SettledRanges, count_combinations, settle_ranges
from rulebender.workbench.lab.params import is_number
from rulebender.workbench.lab.results.findings import Findings
from rulebender.workbench.lab.results.provenance import Provenance
from rulebender.workbench.lab.runs.configurations import Configuration, GameLike, Players
from rulebender.workbench.lab.runs.runner import Runner, Session
from rulebender.workbench.lab.runs.seeds import MOST_GAMES, seeds_of
from rulebender.workbench.lab.statistics.intervals import Estimate
from rulebender.workbench.lab.statistics.measures import Measure, measure_named

_FINALISTS = 3
_CONFIRMING_GAMES_FOR_EACH_SEARCHED = 4
_MOST_DOUBLINGS = 3
_TOLERANCE_OF_A_RATE = 0.025
_TOLERANCE_OF_A_MEAN = 0.05  # of the target, or of 1 if the target is 0


def tune(
    game: GameLike,
    vary: Ranges,
    target: float,
    *,
    tolerance: float | None = None,
    trials: int = defaults.TUNE_TRIALS,
    games: int = defaults.TUNE_GAMES,
    confirm: int | None = None,
    players: Players = defaults.TUNE_PLAYERS,
    also: Players | None = None,
    seed: int = defaults.SEED,
    seat: int = defaults.SEAT,
    measure: str | None = None,
    check_players: bool = True,
    runner: Runner | None = None,
) -> Findings:
    """Searches `vary` for the settings that bring a measure, by default a win rate, nearest to `target`.

    Up to `trials` settings are played `games` times. The best three are then played `confirm` times, by default four
    times as often, by the `players` and by those in `also`: by default random ones, or greedy if the others are random.

    The target is reached if a setting's whole interval lies within `tolerance` of it: by default 0.025 for a rate, and
    5% of the target for a mean. Without `confirm`, a setting that may be near enough is played more, to find out.
    """
    require("lab", "scipy", "optuna")
    from rulebender.workbench.lab.experiments.tune_search import Search

    base = Configuration.of(game, players)
    measured = measure_named(measure, base, seat)
    ranges = _with_numbers_in_order(settle_ranges(base.rules, vary))
    second_players = _second_players(base, also)
    if not ranges or trials < 1:
        raise QuestionError("name at least one param to vary, and allow at least one trial", "vary")
    goal = _goal(measured, target, tolerance)
    size = count_combinations(ranges)
    search_seeds = seeds_of(seed, games)
    fresh_seeds = seeds_of(seed, confirm or _CONFIRMING_GAMES_FOR_EACH_SEARCHED * games, skip=MOST_GAMES // 2)

    with (runner or Runner()).session() as session:
        session.plan(min(size, trials) * games + min(size, _FINALISTS) * 2 * len(fresh_seeds))
        searched = Search(base, ranges, target, TrialPlayer(session, measured, search_seeds)).run(trials, seed)
        # Of two that are equally near, the one that changes fewer params is the better.
        searched.sort(key=lambda trial: (trial.miss(target), len(trial.config.settings)))
        doublings = 0 if confirm else _MOST_DOUBLINGS
        # Only one end of an interval can wrongly let a setting in, so allowing for three covers all six looks.
        confirmer = TrialPlayer(session, measured, fresh_seeds, comparisons=_FINALISTS)
        finalists = _confirm(searched[:_FINALISTS], confirmer, goal, doublings)
        seconder = TrialPlayer(session, measured, fresh_seeds)
        session.plan(len(finalists) * len(fresh_seeds))
        seconded = [seconder.play(trial.settings, trial.config.with_players(second_players)) for trial in finalists]
        tuning = Tuning(base, measured.worded_for(session), goal, searched, finalists, seconded)
        checked = tuning.winner.config if finalists else base
        checks = examine_players(session, checked, seed, _claim(tuning, session), check_players)

    return checks.added_to(findings_of(tuning, size, second_players, Provenance.of(base, seed, session)))


def _with_numbers_in_order(ranges: SettledRanges) -> SettledRanges:
    """The search takes neighbours in a range of numbers to be alike."""
    return {name: sorted(values) if all(map(is_number, values)) else values for name, values in ranges.items()}


def _second_players(base: Configuration, also: Players | None) -> tuple[str, ...]:
    if not also:
        also = "greedy" if set(base.players) == {"random"} else "random"
    return Configuration.of(base.rules, also).players


def _goal(measure: Measure, target: float, tolerance: float | None) -> Goal:
    if measure.is_rate and not 0 <= target <= 1:
        raise QuestionError(f"the {measure.label} cannot be {target * 100:g}", "target")
    if not math.isfinite(target):
        raise QuestionError(f"the {measure.label} cannot be {target:g}", "target")
    if tolerance is None:
        tolerance = _TOLERANCE_OF_A_RATE if measure.is_rate else _TOLERANCE_OF_A_MEAN * (abs(target) or 1)
    if not 0 < tolerance < math.inf:
        raise QuestionError("a tolerance must be more than 0", "tolerance")
    return Goal(target, tolerance)


def _confirm(candidates: Sequence[Trial], player: TrialPlayer, goal: Goal, doublings: int) -> list[Trial]:
    """The candidates on fresh seeds, the nearest first. While none fits, the nearest that may do is played more."""

    def miss(trial: Trial) -> float:
        return trial.miss(goal.target)

    replayed = [player.play(trial.settings, trial.config) for trial in candidates]
    finalists = sorted((trial for trial in replayed if trial.level.games), key=miss)
    for _ in range(doublings):
        hopeful = [index for index, trial in enumerate(finalists) if not trial.misses(goal)]
        if not hopeful or any(trial.fits(goal) for trial in finalists):
            break
        finalists[hopeful[0]] = player.doubled(finalists[hopeful[0]])
        finalists.sort(key=miss)
    return finalists


def _claim(tuning: Tuning, session: Session) -> Claim | None:
    if not tuning.finalists:
        return None
    winner = tuning.winner

    def measure_again(player: str, seeds: range) -> Estimate:
        config = winner.config.with_players([player])
        return TrialPlayer(session, tuning.measure, seeds).play(winner.settings, config).level

    return Claim(f"the {tuning.measure.label} at {winner.name}", winner.level, None, 1, measure_again)
