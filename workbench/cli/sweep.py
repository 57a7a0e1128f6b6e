from typing import Annotated

import typer

from rulebender.workbench.cli.options import Game, Json, Set, bad_usage, load_game
from rulebender.workbench.lab import commands as lab


def command(
    game: Game,
    vary: lab.Vary = None,
    rulings: Annotated[bool, typer.Option("--rulings", help="Rank every ruling by how much it matters.")] = False,
    games: lab.Games = 1000,
    players: lab.Players = "random",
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
    """Try a range or a grid of params, or every ruling, on the same seeds.

    Example: rulebender sweep GAME --vary hand_size=5..12 --vary "Some Card.cost=0..2"
    """
    if bool(vary) == rulings:
        raise bad_usage("give either --vary NAME=VALUES or --rulings")
    lab.prepare(report, "scipy")
    from rulebender.workbench.lab.sweeping import sweep

    rules, ranges = load_game(game, settings), lab.parse_ranges(vary, "--vary")
    with lab.running(engine, workers, scheduler, check, fresh, "--vary") as runner:
        findings = sweep(
            rules, ranges, games=games, players=players, seed=seed, seat=seat, measure=measure, runner=runner
        )
    lab.deliver(findings, as_json, report)
