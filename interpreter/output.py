"""The one guard through which every output file is written.

A file is written whole or not at all: into a temporary file beside it, which then takes its place. It never takes the
place of a script, of any other file that a game has read, or of a saved game. Only a save may replace a save, and
saves/writing.py decides whether that one is of the same game.
"""

import os
import secrets
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import Enum, auto
from pathlib import Path
from typing import IO

from rulebender.dsl.diagnostics import RulesError
from rulebender.dsl.reading.disk import is_input, reason_of
from rulebender.dsl.source import decode

SAVE_MARK = '"format": "rulebender"'
_BYTES_OF_A_GLANCE = 256


class Output(Enum):
    """What is being written, which settles what it may replace."""

    RESULT = auto()  # a report, a sheet, a PDF
    SAVE = auto()
    REFORMATTED_SCRIPT = auto()  # which is meant to replace that very script


def check_output(path: str | Path, sort: Output = Output.RESULT) -> None:
    """Raises `RulesError` if writing this file would be refused. Call it before long work, to spare the wait."""
    if sort is Output.REFORMATTED_SCRIPT or not os.path.isfile(path):
        return
    target = Path(os.path.realpath(path))
    if is_input(target):
        raise RulesError(f"`{path}` is one of the game's own files; write to another")
    if target.suffix.lower() == ".rules":
        raise RulesError(f"`{path}` is a script; write to another file")
    if sort is not Output.SAVE and looks_like_a_save(target):
        raise RulesError(f"`{path}` is a saved game; write to another file")


def looks_like_a_save(path: Path) -> bool:
    """It may be a damaged one."""
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            start = decode(file.read(_BYTES_OF_A_GLANCE))
    except (OSError, ValueError):
        return False
    return SAVE_MARK.replace(" ", "") in start.replace(" ", "")


def write_output(path: str | Path, content: str | bytes, sort: Output = Output.RESULT) -> None:
    """Text is written as UTF-8, with its line ends as they are. Raises `RulesError`."""
    with output_file(path, sort) as file:
        file.write(content.encode("utf-8", "replace") if isinstance(content, str) else content)


@contextmanager
def output_file(path: str | Path, sort: Output = Output.RESULT) -> Iterator[IO[bytes]]:
    """A file to write bit by bit. It appears at `path` only if the block ends without an error."""
    check_output(path, sort)
    try:
        is_stream = Path(path).exists() and not Path(path).is_file()
        target = Path(path) if is_stream else Path(path).resolve()
    except (OSError, ValueError, RuntimeError) as error:
        raise _unwritable(path, error) from None
    try:
        with _sent_to(target) if is_stream else _replacing(target) as file:
            yield file
    except OSError as error:
        raise _unwritable(path, error) from None


def _unwritable(path: str | Path, error: Exception) -> RulesError:
    return RulesError(f"`{path}` cannot be written: {reason_of(error)}")


@contextmanager
def _replacing(target: Path) -> Iterator[IO[bytes]]:
    temporary = target.with_name(f".{secrets.token_hex(6)}.tmp")
    try:
        with temporary.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            temporary.chmod(target.stat().st_mode)
        temporary.replace(target)
    finally:
        with suppress(OSError):
            temporary.unlink()


@contextmanager
def _sent_to(stream: Path) -> Iterator[IO[bytes]]:
    """A device or a pipe must not be replaced, so it is sent the whole once that is ready."""
    with tempfile.TemporaryFile() as file:
        yield file
        file.seek(0)
        with stream.open("wb") as sink:
            shutil.copyfileobj(file, sink)
