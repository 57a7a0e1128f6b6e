"""Files in the cache folder, each under a key that stands for all that it depends on.

A file starts with a hash of its key and its content, so one that is damaged or misplaced is never used. What a file
holds is run as code, so it is used only if nobody else could have written it.
"""

import hashlib
import os
import stat
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

_SEAL_BYTES = hashlib.sha256().digest_size
_PRIVATE_FOLDER = 0o700
_PRIVATE_FILE = 0o600


def cache_folder() -> Path:
    if chosen := os.environ.get("RULEBENDER_CACHE"):
        return Path(chosen)
    from platformdirs import user_cache_path

    return user_cache_path("rulebender", appauthor=False)


def private_folder(name: str) -> Path | None:
    """A folder in the cache, which is made if need be. There is none if it cannot be, or if others can write to it."""
    with suppress(OSError, RuntimeError):
        folder = cache_folder() / name
        if not folder.is_dir():
            folder.mkdir(_PRIVATE_FOLDER, parents=True, exist_ok=True)
        if _is_private(folder.stat()):
            return folder
    return None


class Store(NamedTuple):
    """One folder of the cache. Once it holds over `most_bytes`, the files that have gone unused for longest go."""

    name: str
    suffix: str
    most_bytes: int

    def find(self, key: bytes) -> bytes | None:
        folder = private_folder(self.name)
        if not folder:
            return None
        path = folder / self._file_name(key)
        try:
            with path.open("rb") as file:
                if not _is_private(os.fstat(file.fileno())):
                    return None
                seal = file.read(_SEAL_BYTES)
                content = file.read()
        except OSError:
            return None
        with suppress(OSError):
            os.utime(path)  # so that it counts as lately used
        return content if seal == _seal(key, content) else None

    def keep(self, key: bytes, content: bytes) -> None:
        self.keep_all({key: content})

    def keep_all(self, contents: Mapping[bytes, bytes]) -> None:
        if folder := private_folder(self.name):
            with suppress(OSError):
                for key, content in contents.items():
                    _write_whole(folder / self._file_name(key), _seal(key, content) + content)
                self._drop_longest_unused(folder)

    def _file_name(self, key: bytes) -> str:
        return key.hex()[:40] + self.suffix

    def _drop_longest_unused(self, folder: Path) -> None:
        files = []
        for entry in os.scandir(folder):
            if entry.name.endswith(self.suffix):
                with suppress(OSError):  # another process may have just dropped it
                    files.append((entry.stat().st_mtime, entry.stat().st_size, entry.path))
        total = 0
        for _, size, path in sorted(files, reverse=True):
            total += size
            if total > self.most_bytes:
                with suppress(OSError):
                    os.unlink(path)


def _is_private(status: os.stat_result) -> bool:
    if sys.platform == "win32":  # which has no such modes, and keeps a user's cache folder private itself
        return True
    return status.st_uid == os.geteuid() and not status.st_mode & (stat.S_IWGRP | stat.S_IWOTH)


def _seal(key: bytes, content: bytes) -> bytes:
    seal = hashlib.sha256(key)
    seal.update(content)
    return seal.digest()


def _write_whole(path: Path, content: bytes) -> None:
    """It does not wait for the disk, since the seal shows up a file that a power cut has left half written."""
    temporary = path.with_stem(os.urandom(8).hex())  # with the same suffix, so that one left behind is dropped in time
    try:
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, _PRIVATE_FILE)) as file:
            file.write(content)
        temporary.replace(path)
    finally:
        with suppress(OSError):
            temporary.unlink()
