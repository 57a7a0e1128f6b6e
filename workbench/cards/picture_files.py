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
_JPEG_START = b"\xff\xd8"
_JPEG_PIXELS = b"\xff\xda"
_JPEG_END = b"\xff\xd9"


def files_beneath(folder: Path, suffixes: tuple[str, ...], where: Span | None) -> list[Path]:
    found = list(islice(_beneath(folder), FOLDER_FILES + 1))
    if len(found) > FOLDER_FILES:
        problem = f"the folder `{folder.name}` is over the limit of {FOLDER_FILES:,} files"
        raise error_at(where, problem, "give the pictures a folder of their own, named by `template` or `art`")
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


def is_cut_short(picture: bytes) -> bool:
    """Whether it is a JPEG without its end, which Typst would draw in part and not complain of."""
    if not picture.startswith(_JPEG_START):
        return False
    at = len(_JPEG_START)
    # Each segment gives its length. They are stepped over, as one may hold a small JPEG with an end of its own.
    while picture[at : at + 1] == b"\xff" and picture[at : at + 2] not in (_JPEG_PIXELS, b"\xff\xff"):
        at += 2 + int.from_bytes(picture[at + 2 : at + 4], "big")
    return _JPEG_END not in picture[at:]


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
