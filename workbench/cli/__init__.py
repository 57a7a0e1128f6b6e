"""The `rulebender` command. Each module here with a `command` function is one subcommand, named after the module.

`--help` must answer at once, so these modules import nothing but typer until their command runs.
"""

import importlib
import pkgutil
import sys

import typer


def build() -> typer.Typer:
    app = typer.Typer(
        help="Write down a tabletop game's rules, and find out what they do.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    app.callback()(lambda: None)
    for found in pkgutil.iter_modules(__path__):
        module = importlib.import_module(f"{__name__}.{found.name}")
        if hasattr(module, "command"):
            app.command(found.name)(module.command)
    return app


def main() -> None:
    try:
        build()(prog_name="rulebender")
    except Exception as error:
        from rulebender.dsl.diagnostics import RulesError

        if not isinstance(error, RulesError):
            raise
        print(error, file=sys.stderr)
        sys.exit(1)
