"""`rulebender simulate`: who wins, how and how soon."""

from pathlib import Path
from typing import Annotated

import typer

from rulebender.workbench.cli.lab_options import CheckPlayers, Players, Run, Seed, lab_command
from rulebender.workbench.cli.lab_values import parse_ranges, parse_rate
from rulebender.workbench.cli.options import Game, Set, bad_usage, load_game
from rulebender.workbench.lab import defaults

_Games = Annotated[
    int | None,
    typer.Option(metavar="N", min=1, max=10**9, help=f"How many to play: {defaults.GAMES:,}, without --within."),
]
_Within = Annotated[
    str | None, typer.Option(metavar="1%", help="Play until every win rate is known this closely, either way.")
]
_Matchups = Annotated[bool, typer.Option("--matchups", help="Play every deck against every other.")]
_SwapSeats = Annotated[
    bool, typer.Option("--swap-seats", help="Play each seed with the players and their decks in each seat.")
]
_Each = Annotated[
    list[str] | None, typer.Option(metavar="NAME=A,B", help="Play each seed under each of a param's values.")
]
_Exact = Annotated[bool, typer.Option("--exact", help="Work out exact odds, of a hand, some dice or a small game.")]
_Records = Annotated[Path | None, typer.Option(metavar="FILE.csv", help="Write a row for each game.")]


@lab_command
def command(
    run: Run,
    game: Game,
    games: _Games = None,
    players: Players = defaults.PLAYERS,
    seed: Seed = defaults.SEED,
    settings: Set = None,
    within: _Within = None,
    matchups: _Matchups = False,
    swap_seats: _SwapSeats = False,
    each: _Each = None,
    exact: _Exact = False,
    records: _Records = None,
    check_players: CheckPlayers = True,
) -> None:
    """Play many games, and say who wins, how and how soon.

    Example: rulebender simulate GAME --games 2000 --players greedy --report wins.html
    """
    is_about_a_sample = any([games, within, matchups, swap_seats, each, records])
    if exact and is_about_a_sample:
        raise bad_usage("it follows every way that the game can go, so it takes no options about a sample", "--exact")
    from rulebender.workbench.lab.experiments.simulate import simulate

    rules = load_game(game, settings)
    run.check_ready(records=records)
    with run.runner("--each") as runner:
        if exact:
            from rulebender.workbench.lab.experiments.exact import exact as walk_exactly

            findings = walk_exactly(rules, players=players)
        else:
            findings = simulate(
                rules,
                games=games,
                players=players,
                seed=seed,
                within=None if within is None else parse_rate(within, "--within"),
                matchups=matchups,
                swap_seats=swap_seats,
                each=parse_ranges(each, "--each"),
                records=records,
                check_players=check_players,
                runner=runner,
            )
    run.deliver(findings)
