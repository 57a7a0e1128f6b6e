"""Puts the subcommands together as the `rulebender` command, and runs it."""

import atexit
import functools
import gc
import importlib
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Annotated

import typer

from rulebender.version import VERSION
from rulebender.workbench.cli.options import note

Command = Callable[..., None]

# Nearly all that a command makes lives to its end, so Python's usual collection after every 700 objects is wasted.
_OBJECTS_BETWEEN_COLLECTIONS = 100_000
_OBJECTS_BEFORE_THE_FIRST_COLLECTION = 2_000_000  # enough to load a game of 1,000 cards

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


def build() -> typer.Typer:
    return _app_of({name: _command_named(name) for name in COMMANDS})


def _command_named(name: str) -> Command:
    command: Command = importlib.import_module(f"{__package__}.{name}").command
    return command


def _app_of(commands: Mapping[str, Command]) -> typer.Typer:
    app = typer.Typer(
        help="Write down a tabletop game's rules, and find out what they do.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    app.callback()(_global_options)
    for name, command in commands.items():
        app.command(name)(command)
    return app


def main() -> None:
    """A fault in the rules or the files is told without a traceback, and exits with 1."""
    gc.set_threshold(_OBJECTS_BEFORE_THE_FIRST_COLLECTION)
    gc.callbacks.append(lambda *_: gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS))
    atexit.register(_leave_memory_to_the_system)
    try:
        _run(sys.argv[1:])
    except Exception as error:
        # Importing this any sooner would slow down `--help`.
        from rulebender.dsl.diagnostics import RulesError

        if not isinstance(error, RulesError):
            raise
        note(error)
        sys.exit(1)


def _leave_memory_to_the_system() -> None:
    """As it leaves, Python would free what our modules hold, object by object, and search the rest for cycles."""
    ours = [module for name, module in sys.modules.copy().items() if name.startswith("rulebender.")]
    held: list[object] = [vars(module).copy() for module in ours]
    held.append(held)  # a cycle, which only the collector could free
    gc.freeze()


def _run(words: Sequence[str]) -> None:
    if not words or words[0] not in COMMANDS or "--help" in words:
        build()(prog_name="rulebender")
        return
    from rulebender.dsl.cache.classes import keep_compiled_methods
    from rulebender.workbench.cli import plain_lines

    keep_compiled_methods()
    name, *rest = words
    command = _command_named(name)  # and no other, as declaring each takes time
    if name in plain_lines.COMMANDS and (arguments := plain_lines.arguments_for(command, rest)):
        try:
            command(**arguments)
        except (Exception, KeyboardInterrupt) as error:
            command = _raising(error, command)  # so that typer tells of it as it would have
        else:
            sys.exit(0)
    _app_of({name: command})(prog_name="rulebender")


def _raising(error: BaseException, command: Command) -> Command:
    @functools.wraps(command)
    def raise_it(**_: object) -> None:
        raise error

    return raise_it
