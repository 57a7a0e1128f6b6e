"""Puts the subcommands together as the `rulebender` command, and runs it."""

import atexit
import gc
import importlib
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from rulebender.version import VERSION
from rulebender.workbench.cli.options import note

# Nearly all that a command makes lives to its end, so Python's usual collection after every 700 objects is wasted.
# A game of 1,000 cards is loaded in fewer than this.
_OBJECTS_BEFORE_THE_FIRST_COLLECTION = 2_000_000
_OBJECTS_BETWEEN_COLLECTIONS = 100_000

# In the order in which `--help` lists them.
COMMANDS = (
    "new",
    "check",
    "play",
    "serve",
    "replay",
    "test",
    "find",
    "simulate",
    "compare",
    "sweep",
    "impact",
    "tune",
    "train",
    "ladder",
    "cards",
    "print",
    "fmt",
    "lsp",
)


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"rulebender {VERSION}")
        raise typer.Exit


def _global_options(
    version: Annotated[bool, typer.Option("--version", help="Show the version.", callback=_show_version)] = False,
) -> None:
    """Declares the options that come before a subcommand."""


def build(commands: Sequence[str] = COMMANDS) -> typer.Typer:
    app = typer.Typer(
        help="Write down a tabletop game's rules, and find out what they do.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    app.callback()(_global_options)
    for name in commands:
        module = importlib.import_module(f"{__package__}.{name}")
        app.command(name)(module.command)
    return app


def main() -> None:
    """A fault in the rules or the files is told without a traceback, and exits with 1."""
    gc.set_threshold(_OBJECTS_BEFORE_THE_FIRST_COLLECTION)
    gc.callbacks.append(lambda *_: gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS))
    atexit.register(gc.freeze)  # or Python would search all of it for cycles once more, as it leaves
    # Declaring a command takes time, so if one is named the others are left out.
    named = [word for word in sys.argv[1:2] if word in COMMANDS]
    if named and "--help" not in sys.argv:
        from rulebender.dsl.cache.classes import keep_compiled_methods

        keep_compiled_methods()
    try:
        build(named or COMMANDS)(prog_name="rulebender")
    except Exception as error:
        # Importing this any sooner would slow down `--help`.
        from rulebender.dsl.diagnostics import RulesError

        if not isinstance(error, RulesError):
            raise
        note(error)
        sys.exit(1)
