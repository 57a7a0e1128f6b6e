"""`rulebender sweep`: how the game responds to a param, or to each ruling."""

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
from rulebender.workbench.cli.lab_values import parse_ranges
from rulebender.workbench.cli.options import Game, Set, bad_usage, load_game
from rulebender.workbench.lab import defaults

_Rulings = Annotated[bool, typer.Option("--rulings", help="Rank every ruling by how much it matters.")]


@lab_command
def command(
    run: Run,
    game: Game,
    vary: Vary = None,
    rulings: _Rulings = False,
    games: Games = defaults.GAMES,
    players: Players = defaults.PLAYERS,
    seed: Seed = defaults.SEED,
    settings: Set = None,
    seat: Seat = defaults.SEAT,
    measure: Measure = None,
    check_players: CheckPlayers = True,
) -> None:
    """Try a range or a grid of params, or every ruling, on the same seeds.

    Example: rulebender sweep GAME --vary hand_size=5..12 --vary "Some Card.cost=0..2"
    """
    if bool(vary) == rulings:
        raise bad_usage("give either --vary NAME=VALUES or --rulings")
    from rulebender.workbench.lab.experiments.sweep import sweep

    rules = load_game(game, settings)
    ranges = parse_ranges(vary, "--vary")
    run.check_ready("scipy")
    with run.runner("--vary") as runner:
        findings = sweep(
            rules,
            ranges,
            games=games,
            players=players,
            seed=seed,
            seat=seat,
            measure=measure,
            check_players=check_players,
            runner=runner,
        )
    run.deliver(findings)
