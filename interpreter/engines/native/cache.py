"""Keeps machine code on disk, since a large game takes seconds to build and a moment to load.

A build is filed under a key, which builds.py makes from all that the code depends on. So nothing is ever stale, and
nothing needs clearing. Params and the numbers on cards are data, not code, so a sweep over them uses one build.

A file starts with a hash of its key and its code, so that one which is damaged or misplaced is never run. The cache
is only a convenience: if it cannot be read or written, that costs time and nothing else.
"""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from rulebender.dsl.diagnostics import RulesError
from rulebender.interpreter.output import write_output

_MOST_BYTES = 200_000_000
_SEAL_BYTES = hashlib.sha256().digest_size


def folder() -> Path:
    from platformdirs import user_cache_path

    root = os.environ.get("RULEBENDER_CACHE") or user_cache_path("rulebender", appauthor=False)
    return Path(root) / "native"


def find(key: bytes) -> bytes | None:
    path = _path(key)
    try:
        content = path.read_bytes()
    except OSError:
        return None
    with suppress(OSError):
        os.utime(path)  # so that it counts as lately used
    code = content[_SEAL_BYTES:]
    if content[:_SEAL_BYTES] != _seal(key, code):
        return None
    return code


def keep(key: bytes, code: bytes) -> None:
    path = _path(key)
    with suppress(OSError, RulesError):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_output(path, _seal(key, code) + code)
        _drop_longest_unused(path.parent)


def _path(key: bytes) -> Path:
    return folder() / f"{key.hex()[:40]}.build"


def _seal(key: bytes, code: bytes) -> bytes:
    return hashlib.sha256(key + code).digest()


def _drop_longest_unused(builds: Path) -> None:
    stats = {path: path.stat() for path in builds.glob("*.build")}
    newest_first = sorted(stats, key=lambda path: stats[path].st_mtime, reverse=True)
    total = 0
    for path in newest_first:
        total += stats[path].st_size
        if total > _MOST_BYTES:
            path.unlink()
