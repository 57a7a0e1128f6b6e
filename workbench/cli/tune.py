from typing import Annotated

import typer

from rulebender.workbench.cli.options import Game, Json, Set, load_game
from rulebender.workbench.lab import commands as lab


def command(
    game: Game,
    target: Annotated[str, typer.Option(metavar="40%", help="The win rate, or other measure, to aim for.")],
    vary: lab.Vary = None,
    trials: Annotated[int, typer.Option(metavar="N", min=1, max=10_000, help="The most settings to try.")] = 30,
    games: lab.Games = 300,
    confirm: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=10**8, help="Fresh games for each of the best: 4 x --games.")
    ] = None,
    players: lab.Players = "greedy",
    also: Annotated[str | None, typer.Option(metavar="BOT", help="A second level of skill to confirm with.")] = None,
    seed: lab.Seed = 0,
    settings: Set = None,
    seat: lab.Seat = 0,
    measure: lab.Measure = None,
    report: lab.Report = None,
    as_json: Json = False,
    check: lab.Check = False,
    engine: lab.Engine = lab.EngineName.auto,
    workers: lab.Workers = None,
    scheduler: lab.Scheduler = None,
    fresh: lab.Fresh = False,
) -> None:
    """Find settings that reach a target, and confirm them on fresh seeds.

    Example: rulebender tune GAME --target 40% --vary hand_size=5..12 --vary "Some Card.cost=0..4"
    """
    lab.prepare(report, "scipy", "optuna")
    from rulebender.workbench.lab.tuning import tune

    rules, ranges = load_game(game, settings), lab.parse_ranges(vary, "--vary")
    with lab.running(engine, workers, scheduler, check, fresh, "--vary") as runner:
        from rulebender.workbench.lab.arms import Arm
        from rulebender.workbench.lab.pairs import measure_named

        is_rate = measure_named(measure, Arm.of(rules, players), seat).is_rate
        findings = tune(
            rules,
            ranges,
            lab.parse_number(target, "--target", rate=is_rate),
            trials=trials,
            games=games,
            confirm=confirm,
            players=players,
            also=also,
            seed=seed,
            seat=seat,
            measure=measure,
            runner=runner,
        )
    lab.deliver(findings, as_json, report)
