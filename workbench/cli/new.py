"""`rulebender new`: a first script to edit."""

import enum
import os
import re
from pathlib import Path
from typing import Annotated

import typer

from rulebender.workbench.cli.options import GAME_HELP, bad_usage, say


class Sort(enum.StrEnum):
    CARDS = "cards"
    VARIANT = "variant"
    GAME = "game"


def command(
    sort: Annotated[Sort, typer.Argument(metavar="cards|variant|game", help="What to start.")],
    name: Annotated[str, typer.Argument(metavar="NAME", help="The new file, with or without .rules.")],
    game: Annotated[
        str | None, typer.Option("--for", "--game", metavar="GAME", help=f"The game to extend. {GAME_HELP}")
    ] = None,
) -> None:
    """Start a card set, a variant or a whole game.

    The new script already passes `check` and `test`. No file is ever overwritten.

    Example: rulebender new game treasure_hunt
    """
    from rulebender.dsl.diagnostics import RulesError
    from rulebender.dsl.parsing.formatter import format_script
    from rulebender.dsl.reading.disk import reason_of
    from rulebender.dsl.source import Source
    from rulebender.interpreter.commands import shell_line
    from rulebender.interpreter.output import write_output

    path = Path(name if name.endswith(".rules") else f"{name}.rules")
    title = _title_of(path)
    if os.path.lexists(path):
        raise RulesError(f"`{path}` exists already: choose another name")
    text = _first_text(sort, title, game, path)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except (OSError, ValueError) as error:
        raise RulesError(f"`{path}` cannot be written: {reason_of(error)}") from None
    write_output(path, format_script(Source(path.absolute().as_posix(), path.name, text)))
    typed = shell_line([str(path)])
    play = f"rulebender play {typed}"
    if sort is Sort.CARDS and (with_its_deck := re.search(r"--set \S+", text)):
        play += f" {with_its_deck[0]}"
    say(f"Wrote {path}. Edit it, and try:")
    say(f"    rulebender check {typed} --watch")
    say(f"    rulebender test {typed}")
    say(f"    {play}")


def _title_of(path: Path) -> str:
    from rulebender.dsl.source import printable

    words = re.sub(r"[\s_-]+", " ", printable(path.name.removesuffix(".rules"))).split()
    if not words:
        raise bad_usage("give the new file a name, such as my_cards", "NAME")
    return " ".join(word[0].upper() + word[1:] for word in words)


def _first_text(sort: Sort, title: str, game: str | None, path: Path) -> str:
    from rulebender.dsl.checking.checker import check
    from rulebender.dsl.diagnostics import RulesError, either
    from rulebender.dsl.reading.bundled import bundled_games
    from rulebender.workbench.editor.new_cards import new_cards
    from rulebender.workbench.editor.new_scripts import import_name, new_game, new_variant

    if sort is Sort.GAME:
        if game:
            raise bad_usage("a new game stands alone; to build on another, start a variant", "--for")
        return new_game(title)
    if not game:
        raise bad_usage(f"say which game this is for: {either([*bundled_games(), 'a .rules file'])}", "--for")
    program = check(game)
    if not program.main:
        raise RulesError(f"`{game}` has no `game` to build on")
    imported = import_name(program.files, path)
    if sort is Sort.CARDS:
        return new_cards(title, program, imported)
    return new_variant(title, program, imported)
