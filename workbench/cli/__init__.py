"""The `rulebender` command. Each subcommand is the function `command` in the module of its name.

`--help` must answer at once, so these modules import nothing but typer until their command runs.
"""

import importlib
import sys
from typing import Annotated

import typer

from rulebender import __version__
from rulebender.workbench.cli.options import note

COMMANDS = (
    *("new", "check", "play", "serve", "replay", "test"),
    *("simulate", "compare", "sweep", "impact", "tune"),
    *("cards", "print", "fmt", "lsp"),
)


def _version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"rulebender {__version__}")
        raise typer.Exit


def _options(
    version: Annotated[bool, typer.Option("--version", help="Show the version.", callback=_version)] = False,
) -> None:
    pass


def build() -> typer.Typer:
    app = typer.Typer(
        help="Write down a tabletop game's rules, and find out what they do.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    app.callback()(_options)
    for name in COMMANDS:
        app.command(name)(importlib.import_module(f"{__name__}.{name}").command)
    return app


def main() -> None:
    try:
        build()(prog_name="rulebender")
    except Exception as error:
        from rulebender.dsl.diagnostics import RulesError

        if not isinstance(error, RulesError):
            raise
        note(error)
        sys.exit(1)
