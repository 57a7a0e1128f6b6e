"""`rulebender replay`: the story of a saved game."""

from pathlib import Path
from typing import Annotated

import typer

from rulebender.workbench.cli.options import Json, bad_usage, note, say_json


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A saved game.", show_default=False)],
    seat: Annotated[
        int | None, typer.Option("--as", metavar="SEAT", help="Tell only what this seat knew. Player 1 is seat 0.")
    ] = None,
    trace: Annotated[bool, typer.Option("--trace", help="Tell every change, with its card and script line.")] = False,
    table: Annotated[bool, typer.Option("--table", help="Show the table as it was left.")] = False,
    as_json: Json = False,
) -> None:
    """Tell the story of a saved game.

    It needs no scripts, so it reads the same whatever has happened to them since.

    Example: rulebender replay game.jsonl --as 0
    """
    import attrs

    from rulebender.interpreter.history.fold import fold
    from rulebender.interpreter.saves import read_save
    from rulebender.workbench.session.story import Story
    from rulebender.workbench.terminal.console import game_console
    from rulebender.workbench.terminal.layout import draw_table
    from rulebender.workbench.terminal.log_printer import LogPrinter, print_title, story_as_json
    from rulebender.workbench.terminal.sight import Sight

    saved = read_save(file)
    box = fold(saved.events[:1]).box
    if seat is not None and not 0 <= seat < len(box.players):
        raise bad_usage(f"there is no seat {seat}: they run from 0 (Player 1) to {len(box.players) - 1}", "--as")
    story = Story(seat, trace=trace)
    story.follow(saved.events)
    state = story.state()
    seed = saved.seed if seat is None else None  # it would give every secret away
    if as_json:
        result = attrs.asdict(state.result) if state.result else None
        about = {"game": saved.game, "title": box.title, "seed": seed, "params": saved.params, "seat": seat}
        say_json({**about, "result": result, "log": story_as_json(story)})
        return
    console = game_console()
    print_title(console, box.title, f"seed {seed}" if seat is None else f"as Player {seat + 1} saw it")
    LogPrinter(story, console).print(story.lines)
    if table:
        console.print(draw_table(Sight(state), console.width, seat))
    if not state.result:
        note("The game was saved before its end.")
