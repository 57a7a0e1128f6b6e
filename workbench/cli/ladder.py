"""`rulebender ladder`: how much skill matters."""

from typing import Annotated

import typer

from rulebender.workbench.cli.lab_options import Run, Seed, lab_command
from rulebender.workbench.cli.options import Game, Set, load_game
from rulebender.workbench.lab import defaults

_Players = Annotated[
    str | None,
    typer.Option(metavar="BOT,BOT", help="Who takes part. By default: random, greedy, mcts and the game's strategies."),
]
_Also = Annotated[str | None, typer.Option(metavar="BOT,BOT", help="More players, such as one that you trained.")]
_Games = Annotated[
    int | None,
    typer.Option(metavar="N", min=1, max=10**6, help="Games for each pairing. By default, 20 to 1,000, by their cost."),
]


@lab_command
def command(
    run: Run,
    game: Game,
    players: _Players = None,
    also: _Also = None,
    games: _Games = None,
    seed: Seed = defaults.SEED,
    settings: Set = None,
) -> None:
    """Play bots of rising skill against each other, to see how much skill matters.

    Example: rulebender ladder GAME --report skill.html
    """
    from rulebender.workbench.lab.experiments.ladder import ladder

    rules = load_game(game, settings)
    run.check_ready()
    with run.runner() as runner:
        findings = ladder(rules, players=players, also=also, games=games, seed=seed, runner=runner)
    run.deliver(findings)
