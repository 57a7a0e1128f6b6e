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
    from rulebender.dsl.checking.checker import check
    from rulebender.dsl.diagnostics import RulesError, either
    from rulebender.dsl.parsing.formatter import format_script
    from rulebender.dsl.reading.bundled import bundled_games
    from rulebender.dsl.source import Source, printable
    from rulebender.interpreter.output import write_output
    from rulebender.workbench.editor import scaffold

    path = Path(name if name.endswith(".rules") else f"{name}.rules")
    words = re.sub(r"[\s_-]+", " ", printable(path.name.removesuffix(".rules"))).split()
    if not (title := " ".join(word[0].upper() + word[1:] for word in words)):
        raise bad_usage("give the new file a name, such as my_cards", "NAME")
    if os.path.lexists(path):
        raise RulesError(f"`{path}` exists already: choose another name")
    if sort is Sort.GAME:
        if game:
            raise bad_usage("a new game stands alone; to build on another, start a variant", "--for")
        text = scaffold.new_game(title)
    elif not game:
        raise bad_usage(f"say which game this is for: {either([*bundled_games(), 'a .rules file'])}", "--for")
    elif not (program := check(game)).main:
        raise RulesError(f"`{game}` has no `game` to build on")
    else:
        write = scaffold.new_cards if sort is Sort.CARDS else scaffold.new_variant
        text = write(title, program, scaffold.import_name(program.files, path))
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except (OSError, ValueError) as error:
        raise RulesError(f"`{path}` cannot be written: {getattr(error, 'strerror', error)}") from None
    write_output(path, format_script(Source(path.absolute().as_posix(), path.name, text)))
    typed = str(path) if re.fullmatch(r"[\w./\\-]+", str(path)) else f'"{path}"'
    deck = re.search(r"--set \S+", text) if sort is Sort.CARDS else None
    say(f"Wrote {path}. Edit it, and try:")
    say(f"    rulebender check {typed} --watch")
    say(f"    rulebender test {typed}")
    say(f"    rulebender play {typed} {deck[0] if deck else ''}".rstrip())
