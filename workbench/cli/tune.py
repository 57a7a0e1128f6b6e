"""`rulebender tune`: which settings reach a target."""

from typing import Annotated

import typer

from rulebender.workbench.cli.lab_options import (
    CheckPlayers,
    Games,
    Measure,
    Players,
    Run,
    Seat,
    Seed,
    Vary,
    lab_command,
)
from rulebender.workbench.cli.lab_values import parse_number, parse_ranges, parse_rate
from rulebender.workbench.cli.options import Game, Set, bad_usage, load_game
from rulebender.workbench.lab import defaults

_Target = Annotated[str, typer.Option(metavar="40%", help="The win rate, or other measure, to aim for.")]
_Tolerance = Annotated[
    str | None, typer.Option(metavar="2%", help="How near is near enough: 2.5% for a rate, or else 5% of the target.")
]
_Trials = Annotated[int, typer.Option(metavar="N", min=1, max=10_000, help="The most settings to try.")]
_Confirm = Annotated[
    int | None, typer.Option(metavar="N", min=1, max=10**8, help="Fresh games for each of the best: 4 x --games.")
]
_Also = Annotated[str | None, typer.Option(metavar="BOT", help="A second level of skill to confirm with.")]


@lab_command
def command(
    run: Run,
    game: Game,
    target: _Target,
    vary: Vary = None,
    tolerance: _Tolerance = None,
    trials: _Trials = defaults.TUNE_TRIALS,
    games: Games = defaults.TUNE_GAMES,
    confirm: _Confirm = None,
    players: Players = defaults.TUNE_PLAYERS,
    also: _Also = None,
    seed: Seed = defaults.SEED,
    settings: Set = None,
    seat: Seat = defaults.SEAT,
    measure: Measure = None,
    check_players: CheckPlayers = True,
) -> None:
    """Find settings that reach a target, and confirm them on fresh seeds.

    Example: rulebender tune GAME --target 40% --vary hand_size=5..12 --vary "Some Card.cost=0..4"
    """
    from rulebender.workbench.lab.experiments.tune import tune
    from rulebender.workbench.lab.runs.configurations import Configuration
    from rulebender.workbench.lab.statistics.measures import measure_named

    rules = load_game(game, settings)
    ranges = parse_ranges(vary, "--vary")
    run.check_ready("scipy", "optuna")
    with run.runner("--vary") as runner:
        # A target of 40 means 40% for a rate, and 40 for anything else.
        measured = measure_named(measure, Configuration.of(rules, players), seat)
        parse_target = parse_rate if measured.is_rate else parse_number
        if measure is None and not measured.is_rate and "%" in target:
            raise bad_usage("this game is played for a score, so give a mean score, or name a --measure", "--target")
        wanted = parse_target(target, "--target")
        allowed = None if tolerance is None else parse_target(tolerance, "--tolerance")
        if allowed and tolerance and "%" in tolerance and not measured.is_rate:
            allowed *= abs(wanted)
        findings = tune(
            rules,
            ranges,
            wanted,
            tolerance=allowed,
            trials=trials,
            games=games,
            confirm=confirm,
            players=players,
            also=also,
            seed=seed,
            seat=seat,
            measure=measure,
            check_players=check_players,
            runner=runner,
        )
    run.deliver(findings)
