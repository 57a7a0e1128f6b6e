"""`rulebender fmt`: scripts laid out in the standard way."""

from pathlib import Path
from typing import Annotated

import typer

from rulebender.workbench.cli.options import note, say


def command(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[PATH]...", help="Scripts, or folders of them. By default, this folder."),
    ] = None,
    check: Annotated[bool, typer.Option("--check", help="Change nothing, and fail if anything would change.")] = False,
    diff: Annotated[bool, typer.Option("--diff", help="Like --check, and show the changes.")] = False,
) -> None:
    """Lay scripts out in the standard way.

    Only white space changes, and comments are kept.

    Example: rulebender fmt my_cards.rules
    """
    from rulebender.dsl.diagnostics import RulesError, plural
    from rulebender.workbench.editor.reformat import Reformat, scripts_in

    scripts = scripts_in(paths or [Path()])
    only_look = check or diff
    changed = 0
    failed = 0
    for path in scripts:
        try:
            reformat = Reformat.of(path)
            if reformat.before == reformat.after:
                continue
            if only_look:
                say(reformat.diff() if diff else f"would change {path}")
            else:
                reformat.write()
                say(f"changed {path}")
            changed += 1
        except RulesError as error:
            note(error)
            failed += 1
    outcome = f"{changed} of {plural(len(scripts), 'script')} {'to change' if only_look else 'changed'}"
    if failed:
        outcome += f", {failed} left alone because of errors"
    note(outcome)
    if failed or (changed and only_look):
        raise typer.Exit(1)
