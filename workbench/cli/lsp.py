"""`rulebender lsp`: the language server."""

from typing import Annotated

import typer


def command(
    stdio: Annotated[bool, typer.Option("--stdio", hidden=True, help="Some editors always pass this.")] = True,
) -> None:
    """Serve an editor: errors as you type, completion, hover, go to definition and formatting.

    Your editor starts this command, and talks to it over standard input and output. docs/editors.md shows how.

    Example: rulebender lsp
    """
    from rulebender.workbench.extras import require

    require("editor", "pygls")
    from rulebender.workbench.editor.server import server

    server.start_io()
