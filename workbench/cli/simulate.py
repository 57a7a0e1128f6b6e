from pathlib import Path
from typing import Annotated

import typer

from rulebender.workbench.cli.options import Game, Json, Set, bad_usage, load_game
from rulebender.workbench.lab import commands as lab


def command(
    game: Game,
    games: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, max=10**9, help="How many to play: 1,000, without --within."),
    ] = None,
    players: lab.Players = "random",
    seed: lab.Seed = 0,
    settings: Set = None,
    within: Annotated[
        str | None, typer.Option(metavar="1%", help="Play until every win rate is known this closely, either way.")
    ] = None,
    matchups: Annotated[bool, typer.Option("--matchups", help="Play every deck against every other.")] = False,
    swap_seats: Annotated[
        bool, typer.Option("--swap-seats", help="Play each seed with the players and their decks in each seat.")
    ] = False,
    each: Annotated[
        list[str] | None, typer.Option(metavar="NAME=A,B", help="Play each seed under each of a param's values.")
    ] = None,
    exact: Annotated[
        bool, typer.Option("--exact", help="Walk a small game's whole tree, for exact fractions.")
    ] = False,
    records: Annotated[Path | None, typer.Option(metavar="FILE.csv", help="Write a row for each game.")] = None,
    report: lab.Report = None,
    as_json: Json = False,
    check: lab.Check = False,
    engine: lab.Engine = lab.EngineName.auto,
    workers: lab.Workers = None,
    scheduler: lab.Scheduler = None,
    fresh: lab.Fresh = False,
) -> None:
    """Play many games, and say who wins, how and how soon.

    Example: rulebender simulate GAME --games 2000 --players greedy --report wins.html
    """
    if exact and (
        games or within or matchups or swap_seats or each or records or set(players.split(",")) != {"random"}
    ):
        raise bad_usage("it follows every game of random players, so it takes no options about a sample", "--exact")
    from rulebender.workbench.lab import enumeration
    from rulebender.workbench.lab.simulation import simulate

    rules = load_game(game, settings)
    lab.prepare(report, records=records)
    with lab.running(engine, workers, scheduler, check, fresh, "--each") as runner:
        findings = (
            enumeration.exact(rules)
            if exact
            else simulate(
                rules,
                games=games,
                players=players,
                seed=seed,
                within=None if within is None else lab.parse_number(within, "--within", rate=True),
                matchups=matchups,
                swap_seats=swap_seats,
                each=lab.parse_ranges(each, "--each"),
                records=records,
                runner=runner,
            )
        )
    lab.deliver(findings, as_json, report)
