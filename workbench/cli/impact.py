from typing import Annotated

import typer

from rulebender.workbench.cli.options import Game, Json, Set, load_game
from rulebender.workbench.lab import commands as lab


def command(
    game: Game,
    plain: Annotated[
        str | None, typer.Option(metavar="CARD", help="The card to swap in. By default, a plain one of each kind.")
    ] = None,
    cards: Annotated[
        list[str] | None, typer.Option("--card", metavar="CARD", help="Try only this. Repeatable.")
    ] = None,
    seat: Annotated[int | None, typer.Option(metavar="N", min=0, help="Try only this seat's cards, from 0.")] = None,
    games: lab.Games = 1000,
    watch: Annotated[int, typer.Option(metavar="N", min=1, help="Games to follow, to count each card's uses.")] = 50,
    players: lab.Players = "random",
    seed: lab.Seed = 0,
    settings: Set = None,
    report: lab.Report = None,
    as_json: Json = False,
    check: lab.Check = False,
    engine: lab.Engine = lab.EngineName.auto,
    workers: lab.Workers = None,
    scheduler: lab.Scheduler = None,
    fresh: lab.Fresh = False,
) -> None:
    """Rank cards by what is lost when each is swapped for a plain one.

    Example: rulebender impact GAME --players greedy --report cards.html
    """
    lab.prepare(report, "scipy")
    from rulebender.workbench.lab.ranking import impact

    rules = load_game(game, settings)
    with lab.running(engine, workers, scheduler, check, fresh) as runner:
        findings = impact(
            rules,
            plain=plain,
            cards=cards or (),
            games=games,
            players=players,
            seed=seed,
            seat=seat,
            watch=watch,
            runner=runner,
        )
    lab.deliver(findings, as_json, report)
