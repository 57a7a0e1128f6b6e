from __future__ import annotations

import os
import time
from typing import TYPE_CHECKING, Annotated

import typer

from rulebender.workbench.cli.options import Game, Json, Set, blaming, console, note, parse_settings, say, say_json

if TYPE_CHECKING:
    from rulebender.workbench.editor.review import Review


def command(
    game: Game,
    settings: Set = None,
    params: Annotated[bool, typer.Option("--params", help="List the params, with the values they can take.")] = False,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")] = False,
    watch: Annotated[bool, typer.Option("--watch", help="Check again whenever a file is saved.")] = False,
    as_json: Json = False,
) -> None:
    """Find the mistakes in a game's scripts.

    Every error is reported in one run, with warnings of what is unused or can never fire. A file that is part of a
    game is checked with the game that imports it.

    Example: rulebender check my_cards.rules --watch
    """
    given = parse_settings(settings)
    found = _check(game, given, params, as_json)
    others = [os.path.abspath(value) for value in given.values() if os.path.isfile(value)]
    while watch:
        from rulebender.workbench.editor.watch import wait_for_change

        note("Watching for changes. Ctrl-C stops.")
        try:
            wait_for_change(found.program.files, others)
        except KeyboardInterrupt:
            return
        console(stderr=True).clear()
        note(time.strftime("Checked at %H:%M:%S."))
        try:
            found = _check(found.program.files.entry, given, params, as_json)
        except typer.BadParameter as error:
            note(f"error: {error.message}")
            others += found.program.files.contents
            found.program.files.contents.clear()
    if found.count("error") or (strict and found.count("warning")):
        raise typer.Exit(1)


def _check(game: str, given: dict[str, str], params: bool, as_json: bool) -> Review:
    from rulebender.dsl.diagnostics import RulesError
    from rulebender.dsl.program import Program
    from rulebender.dsl.reading.files import Files
    from rulebender.workbench.editor.family import Family
    from rulebender.workbench.editor.review import Review, review

    try:
        named, family = Files.of(game).entry, Family()
    except RulesError as error:
        found = Review(Program(Files(os.path.abspath(game))), error.diagnostics)
    else:
        if (entry := family.game_of(named)) != named:
            note(f"{game} is imported by {os.path.basename(entry)}, so that is checked.")
        with blaming("--set"):
            found = review(Files(entry), given, family)
    if as_json:
        say_json(found.as_json())
        return found
    if found.diagnostics:
        note(RulesError(found.diagnostics))
    (note if found.count("error") else say)(found.summary())
    if params and found.settings:
        say("\n".join(found.params()) or "It has no params.")
    return found
