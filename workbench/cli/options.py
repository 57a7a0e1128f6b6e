"""What the commands share: their common arguments, loading a game, and printing.

A command declares an argument by naming one of the types here:

    def command(game: Game, settings: Set = None, seed: Seed = None, as_json: Json = False) -> None:
        rules = load_game(game, settings)
"""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TextIO

import typer

if TYPE_CHECKING:
    from rich.console import Console

    from rulebender.interpreter.rules import Rules

KEPT_FOLDER = Path(".rulebender")  # where `test` and `find` leave what they find
GAME_HELP = "A bundled game's name, a .rules file or a game's folder."
SEED_OPTION = typer.Option("--seed", metavar="N", min=0, max=2**63 - 1, help="The same seed gives the same result.")

Game = Annotated[str, typer.Argument(metavar="GAME", help=GAME_HELP, show_default=False)]
Set = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="Set a param, or a card's field as Card.field=3. Repeatable."),
]
Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
Seed = Annotated[int | None, SEED_OPTION]

# A card's name and a value may both hold `=`, so the name ends at the first one that follows a param or a field.
_SETTING = re.compile(r"\s*(?P<name>\w+|.+?\.\w+|[^=]+?)\s*=(?P<value>.*)", re.DOTALL)


def parse_settings(settings: Sequence[str] | None, option: str = "--set") -> dict[str, str]:
    """`NAME=VALUE` texts as a mapping. The last value given for a name wins."""
    parsed = {}
    for setting in settings or ():
        match = _SETTING.fullmatch(setting)
        if not match:
            raise bad_usage(f"`{setting}` is not NAME=VALUE", option)
        parsed[match["name"]] = match["value"].strip()
    return parsed


def load_game(game: str, settings: Sequence[str] | None = None) -> Rules:
    """The rules of a GAME argument, under its `--set` options."""
    from rulebender.interpreter.rules import load

    params = parse_settings(settings)
    with blaming("--set"):
        return load(game, params=params)


@contextmanager
def blaming(option: str) -> Iterator[None]:
    """Within this, an unknown or illegal setting is a fault of the command line, and of this option."""
    try:
        yield
    except Exception as error:
        from rulebender.dsl.settings import SettingError  # slow to import

        if not isinstance(error, SettingError):
            raise
        message = re.sub(r"(?m)^error: ", "", str(error))
        raise bad_usage(message, option) from None


def bad_usage(message: str, option: str | None = None) -> typer.BadParameter:
    """The error for a fault in the command line, safe to show whatever was typed."""
    from rulebender.dsl.source import printable

    return typer.BadParameter(printable(message), param_hint=option)


def say(text: object = "") -> None:
    """Print a result. Control codes, and characters that the terminal's encoding lacks, are replaced."""
    _write(str(text), sys.stdout)


def note(text: object = "") -> None:
    """Print progress or a warning, like `say` but to standard error."""
    _write(str(text), sys.stderr)


def show_progress(text: str) -> None:
    """On a terminal only. Each text takes the place of the last, and an empty one clears the line."""
    if sys.stderr.isatty():
        print(f"\r{text:<64}\r", end="", file=sys.stderr, flush=True)


def say_json(value: object) -> None:
    """Print JSON in ASCII, which reads back the same in every locale."""
    import json

    text = json.dumps(value, indent=2)
    # DEL is the one control code that `dumps` leaves as it is.
    print(text.replace("\x7f", "\\u007f"))


def console(*, stderr: bool = False) -> Console:
    """A rich console for tables and colour. It reads no markup, and replaces in any text what `say` does."""
    from rulebender.workbench.terminal.console import SafeConsole

    return SafeConsole(stderr=stderr)


def _write(text: str, stream: TextIO) -> None:
    from rulebender.dsl.source import printable

    encoding = stream.encoding or "utf-8"
    safe_text = printable(text).encode(encoding, "replace").decode(encoding)
    print(safe_text, file=stream, flush=True)
