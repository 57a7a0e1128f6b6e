"""`rulebender serve`: a table in the browser."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from rulebender.workbench.cli.options import Game, Seed, Set, bad_usage, blaming, load_game, note, say
from rulebender.workbench.cli.seats import rules_for_players, warn_if_unsound

Players = Annotated[
    str | None,
    typer.Option(
        "--players",
        metavar="A,B",
        help="Who sits in each seat: human, bot, random, greedy, mcts:N or file.py:Class. The last fills the "
        "remaining seats.  [default: human,bot]",
    ),
]
Load = Annotated[
    Path | None,
    typer.Option("--load", "--resume", metavar="FILE", help="Open a saved game or a failure. The file is not changed."),
]
Save = Annotated[
    Path | None,
    typer.Option("--save", metavar="FILE", help="Keep the game here, not in your user folder, and go on from it."),
]
New = Annotated[bool, typer.Option("--new", help="Start afresh. A game in progress is kept as a branch.")]
Check = Annotated[bool, typer.Option("--check", help="Stop at a broken invariant.")]
Pace = Annotated[float, typer.Option(metavar="SECONDS", min=0, max=60, help="How long a bot waits before each move.")]
Address = Annotated[str, typer.Option("--host", metavar="ADDRESS", help="0.0.0.0 lets other machines connect.")]
Port = Annotated[
    int | None, typer.Option(metavar="N", min=0, max=65535, help="[default: 8741, or the next that is free]")
]
Names = Annotated[
    list[str] | None, typer.Option("--name", metavar="HOST", help="A host name by which others reach this machine.")
]
Browser = Annotated[bool, typer.Option("--browser/--no-browser", help="Open the table in your browser.")]


def command(
    game: Game,
    players: Players = None,
    settings: Set = None,
    seed: Seed = None,
    load: Load = None,
    save: Save = None,
    new: New = False,
    check: Check = False,
    pace: Pace = 0.6,
    address: Address = "127.0.0.1",
    port: Port = None,
    names: Names = None,
    browser: Browser = True,
) -> None:
    """Play in the browser, and watch the rules at work.

    It prints a link for each seat and one for the designer. Every move is saved, and the same command goes on with
    the same game. GAME may also be a saved game.

    Example: rulebender serve cardbending --players human,bot
    """
    from rulebender.workbench.extras import require

    require("table", "starlette", "uvicorn")
    from rulebender.workbench.session.seating import BadPlayers
    from rulebender.workbench.table import network, startup
    from rulebender.workbench.table.links import links_of

    if not pace >= 0:
        raise bad_usage("this is not a number of seconds", "--pace")
    is_save = not load and startup.is_save(game)
    if is_save:
        load = Path(game)
    if load and (settings or seed is not None):
        raise bad_usage("a saved game has its own seed and settings", "--set" if settings else "--seed")
    if is_save:
        reopened = startup.rules_of_save(Path(game))
        rules = reopened.rules
        if reopened.notice:
            note(reopened.notice)
    else:
        rules = load_game(game, settings)
    named = len(players.split(",")) if players and not load else 0
    rules = rules_for_players(rules, settings, named if named > rules.seats else None)
    warn_if_unsound(rules)
    wishes = startup.Wishes(players, seed, load, save, new, check, pace)
    with network.listen(address, port) as listener:
        try:
            with blaming("--load"):
                host = startup.open_table(rules, wishes, note)
        except BadPlayers as error:
            raise bad_usage(str(error), "--players") from None
        site = network.site(listener, address, names or ())

        def addresses() -> dict[str, str]:
            return {link.name: f"{site}/{link.token}/" for link in links_of(host)}

        say(f"{host.rules.title} is on the table. Every move is saved in {host.files.path}")
        _list_links(addresses())
        say("Give each player only their own link. Press Ctrl+C to stop.")
        host.when_seats_change = lambda: _list_links(addresses(), "The seats have changed. These are the links now:")
        if browser:
            first_player, *_ = addresses().values()
            _open_browser(addresses()["Designer"] if load else first_player)
        network.serve(host, listener, address, names or ())


def _list_links(addresses: dict[str, str], heading: str = "") -> None:
    if heading:
        say(heading)
    for name, address in addresses.items():
        say(f"  {name:<11} {address}")


def _open_browser(link: str) -> None:
    import threading
    import webbrowser

    # Without a display, Python would open a text browser over the links.
    has_display = sys.platform != "linux" or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    if has_display and sys.stdout.isatty():
        threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
