"""Reads a user's files, and remembers which of them a game depends on."""

import os
from contextlib import suppress
from pathlib import Path

from rulebender.dsl import limits
from rulebender.dsl.diagnostics import Diagnostic, RulesError, did_you_mean
from rulebender.dsl.source import Span

Stamp = tuple[int, int] | None

# Kept for the whole process, so that the guard on output files protects an input without being told of it by each
# command that writes.
_inputs: set[str] = set()


def read_file(path: Path, where: Span | None = None, limit: int = limits.FILE_BYTES) -> bytes:
    """A file's bytes, or a `RulesError` that says why not."""

    def refusal(problem: str, hint: str = "") -> RulesError:
        return RulesError([Diagnostic(where, problem, hint)])

    try:
        if not path.exists():
            raise refusal(f"there is no file `{path}`", did_you_mean(path.name, _names_beside(path)))
        if not path.is_file():
            raise refusal(f"`{path}` is not a file")
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except (OSError, ValueError) as error:
        raise refusal(f"`{path}` cannot be read: {reason_of(error)}") from None
    if len(content) > limit:
        raise refusal(f"`{path}` is over the limit on file size, {limit:,} bytes")
    return content


def _names_beside(path: Path) -> list[str]:
    if not path.parent.is_dir():
        return []
    return [other.name for other in path.parent.iterdir()]


def reason_of(error: Exception) -> str:
    """What the system said, without its number or the path."""
    return str(getattr(error, "strerror", None) or error)


def stamp_of(path: str) -> Stamp:
    """It differs once the file has been saved again, made or deleted."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size


def read_input(path: Path, where: Span | None = None) -> bytes:
    """As `read_file`, for a script, a sheet or a deck list."""
    content = read_file(path, where)
    note_input(path)
    return content


def note_input(path: Path) -> None:
    _inputs.add(os.path.abspath(path))


def is_input(path: Path) -> bool:
    """Under any name: through a link, or in another case where the disk ignores that."""
    for known in list(_inputs):
        with suppress(OSError):
            if os.path.samefile(path, known):
                return True
    return False
