"""`rulebender compare`: what a change does."""

from typing import Annotated

import typer

from rulebender.workbench.cli.lab_options import CheckPlayers, Games, Measure, Players, Run, Seat, Seed, lab_command
from rulebender.workbench.cli.options import Game, Set, bad_usage, load_game, parse_settings
from rulebender.workbench.lab import defaults

_Variant = Annotated[
    str | None, typer.Argument(metavar="[VARIANT]", help="The changed game, often a file that imports GAME.")
]
_Changes = Annotated[
    list[str] | None, typer.Option("--with", metavar="NAME=VALUE", help="Set this in the changed game alone.")
]
_Scenarios = Annotated[bool, typer.Option(help="Also list the scenarios that the change breaks.")]


@lab_command
def command(
    run: Run,
    game: Game,
    variant: _Variant = None,
    changes: _Changes = None,
    games: Games = defaults.COMPARE_GAMES,
    players: Players = defaults.PLAYERS,
    seed: Seed = defaults.SEED,
    settings: Set = None,
    seat: Seat = defaults.SEAT,
    measure: Measure = None,
    scenarios: _Scenarios = True,
    check_players: CheckPlayers = True,
) -> None:
    """Play a game and a change to it on the same seeds, and say what really differs.

    Example: rulebender compare GAME --with hand_size=8 --games 5000
    """
    if variant is None and not changes:
        raise bad_usage("name a variant, or a change such as --with NAME=VALUE")
    from rulebender.workbench.lab.experiments.compare import compare

    rules = load_game(game, settings)
    variant_rules = None if variant is None else load_game(variant, settings)
    run.check_ready("scipy")
    with run.runner("--with") as runner:
        findings = compare(
            rules,
            variant_rules,
            params=parse_settings(changes, "--with"),
            games=games,
            players=players,
            seed=seed,
            seat=seat,
            measure=measure,
            scenarios=scenarios,
            check_players=check_players,
            runner=runner,
        )
    run.deliver(findings)
