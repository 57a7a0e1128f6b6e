"""The `rulebender` command. Each subcommand is the function `command` in the module of its name, and app.py lists them.

`--help` must answer at once, so these modules import nothing heavier than typer until their command runs.
"""

from rulebender.workbench.cli.app import build, main

__all__ = ["build", "main"]
