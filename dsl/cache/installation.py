"""Keys for work that depends on this very copy of Rulebender.

A version number would not do, as it stays the same while the source is edited. So a key takes in the size and the times
of each source file, much as Python does to tell whether its bytecode is stale.
"""

import hashlib
import os
import sys
from collections.abc import Iterator, Mapping
from importlib.util import find_spec

from rulebender.dsl.cache.store import Store

_PACKAGE = os.path.dirname(os.path.dirname(os.path.dirname(os.path.realpath(__file__))))
_SOURCE_FOLDERS = ("dsl", "interpreter", "workbench/editor")  # all the code whose results are kept
_SOURCE_SUFFIXES = (".py", ".lark", ".ll", ".rules", ".zip")
_LIBRARIES = ("attr", "chardet", "lark")

_PROGRAMS = Store("programs", ".kept", most_bytes=100_000_000)


def is_on() -> bool:
    """Whoever changes Rulebender's code in memory must turn this off, since no key would show the change."""
    return os.environ.get("RULEBENDER_CACHE_PROGRAMS") != "0"


def key_of(*parts: object) -> bytes:
    """Each part must have a `repr` that says all there is to it."""
    return hashlib.sha256(_STAMP_AT_START + ascii(parts).encode()).digest()


def find(key: bytes) -> bytes | None:
    return _PROGRAMS.find(key) if is_on() else None


def keep(contents: Mapping[bytes, bytes]) -> None:
    """Keeps each content under its key."""
    # After an upgrade under a running process, the work may be that of a mix of old modules and new.
    if is_on() and _stamp() == _STAMP_AT_START:
        _PROGRAMS.keep_all(contents)


def _stamp() -> bytes:
    stamps: list[object] = [sys.version, sys.flags.optimize]
    for path in sorted([*_source_files(), *_library_files()]):
        try:
            status = os.stat(path)
        except OSError:
            continue
        stamps += [path, status.st_size, status.st_mtime_ns, status.st_ctime_ns]
    return hashlib.sha256(ascii(stamps).encode()).digest()


def _source_files() -> Iterator[str]:
    yield from _files_in(_PACKAGE)
    yield from _files_in(os.path.join(_PACKAGE, "rules"))  # the archives of earlier releases
    for name in _SOURCE_FOLDERS:
        yield from _files_in(os.path.join(_PACKAGE, name), is_deep=True)


def _files_in(folder: str, is_deep: bool = False) -> Iterator[str]:
    try:
        entries = list(os.scandir(folder))
    except OSError:
        return
    for entry in entries:
        if entry.name.endswith(_SOURCE_SUFFIXES):
            yield entry.path
        elif is_deep and entry.name != "__pycache__" and entry.is_dir():
            yield from _files_in(entry.path, is_deep)


def _library_files() -> Iterator[str]:
    """One file of each, which any other release of it would replace."""
    for name in _LIBRARIES:
        spec = find_spec(name)
        if spec and spec.origin:
            yield spec.origin


_STAMP_AT_START = _stamp()
