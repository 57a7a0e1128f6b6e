from typing import Annotated

import typer

from rulebender.workbench.cli.options import Game, Json, Set, bad_usage, load_game, parse_settings
from rulebender.workbench.lab import commands as lab


def command(
    game: Game,
    variant: Annotated[
        str | None, typer.Argument(metavar="[VARIANT]", help="The changed game, often a file that imports GAME.")
    ] = None,
    changes: Annotated[
        list[str] | None, typer.Option("--with", metavar="NAME=VALUE", help="Set this in the changed game alone.")
    ] = None,
    games: lab.Games = 2000,
    players: lab.Players = "random",
    seed: lab.Seed = 0,
    settings: Set = None,
    seat: lab.Seat = 0,
    measure: lab.Measure = None,
    scenarios: Annotated[bool, typer.Option(help="Also list the scenarios that the change breaks.")] = True,
    report: lab.Report = None,
    as_json: Json = False,
    check: lab.Check = False,
    engine: lab.Engine = lab.EngineName.auto,
    workers: lab.Workers = None,
    scheduler: lab.Scheduler = None,
    fresh: lab.Fresh = False,
) -> None:
    """Play a game and a change to it on the same seeds, and say what really differs.

    Example: rulebender compare GAME --with hand_size=8 --games 5000
    """
    if variant is None and not changes:
        raise bad_usage("name a variant, or a change such as --with NAME=VALUE")
    lab.prepare(report, "scipy")
    from rulebender.workbench.lab.comparison import compare

    rules = load_game(game, settings)
    with lab.running(engine, workers, scheduler, check, fresh, "--with") as runner:
        findings = compare(
            rules,
            None if variant is None else load_game(variant, settings),
            params=parse_settings(changes, "--with"),
            games=games,
            players=players,
            seed=seed,
            seat=seat,
            measure=measure,
            scenarios=scenarios,
            runner=runner,
        )
    lab.deliver(findings, as_json, report)
