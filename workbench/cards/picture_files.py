"""Finds and copies a designer's pictures and fonts. No link is followed out of the folder that is searched."""

import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import islice
from pathlib import Path

from rulebender.dsl.diagnostics import error_at
from rulebender.dsl.reading.disk import reason_of
from rulebender.dsl.source import Span
from rulebender.workbench.cards.output_folder import written_in

FOLDER_FILES = 20_000


def files_beneath(folder: Path, suffixes: tuple[str, ...], where: Span | None) -> list[Path]:
    found = list(islice(_beneath(folder), FOLDER_FILES + 1))
    if len(found) > FOLDER_FILES:
        problem = f"the folder `{folder.name}` is over the limit of {FOLDER_FILES:,} files"
        raise error_at(where, problem, "give the template and the pictures a folder of their own")
    return _wanted(found, folder, suffixes)


def files_in(folder: Path, suffixes: tuple[str, ...]) -> list[Path]:
    return _wanted(entries_of(folder), folder, suffixes)


def entries_of(folder: Path) -> list[Path]:
    """A game that came out of an archive or a save has no folder to list."""
    with suppress(OSError):
        return sorted(folder.iterdir())
    return []


def copy_file(file: Path, target: Path) -> None:
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, target)
    except OSError as error:
        raise error_at(None, f"`{file}` cannot be read: {reason_of(error)}") from None


def _wanted(found: list[Path], folder: Path, suffixes: tuple[str, ...]) -> list[Path]:
    """The images that `print` wrote are named like their cards, and must not come back as the cards' art."""
    written = cache(written_in)
    wanted = []
    for file in found:
        if file.suffix.lower() not in suffixes or file.name.startswith("._"):  # macOS leaves those beside files
            continue
        if os.path.isfile(file) and file.resolve().is_relative_to(folder) and file.name not in written(file.parent):
            wanted.append(file)
    return wanted


def _beneath(folder: Path) -> Iterator[Path]:
    """Folders too, so that they count towards the limit."""
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (Path(parent, name) for name in sorted([*folders, *files]))
