"""`rulebender impact`: which card is too strong."""

from typing import Annotated

import typer

from rulebender.workbench.cli.lab_options import CheckPlayers, Games, Players, Run, Seed, lab_command
from rulebender.workbench.cli.options import Game, Set, load_game
from rulebender.workbench.lab import defaults

_Plain = Annotated[
    str | None, typer.Option(metavar="CARD", help="The card to swap in. By default, a plain one of each kind.")
]
_Cards = Annotated[list[str] | None, typer.Option("--card", metavar="CARD", help="Try only this. Repeatable.")]
_OnlySeat = Annotated[int | None, typer.Option(metavar="N", min=0, help="Try only this seat's cards, from 0.")]
_Watch = Annotated[int, typer.Option(metavar="N", min=1, help="Games to follow, to count each card's uses.")]


@lab_command
def command(
    run: Run,
    game: Game,
    plain: _Plain = None,
    cards: _Cards = None,
    seat: _OnlySeat = None,
    games: Games = defaults.GAMES,
    watch: _Watch = defaults.IMPACT_WATCHED_GAMES,
    players: Players = defaults.PLAYERS,
    seed: Seed = defaults.SEED,
    settings: Set = None,
    check_players: CheckPlayers = True,
) -> None:
    """Rank cards by what their holder loses without them.

    Example: rulebender impact GAME --players greedy --report cards.html
    """
    from rulebender.workbench.lab.experiments.impact import impact

    rules = load_game(game, settings)
    run.check_ready("scipy")
    with run.runner() as runner:
        findings = impact(
            rules,
            plain=plain,
            cards=cards or (),
            games=games,
            players=players,
            seed=seed,
            seat=seat,
            watch=watch,
            check_players=check_players,
            runner=runner,
        )
    run.deliver(findings)
