"""A table's files: the game in progress, the lines of play that were left, and the secret behind its links."""

from __future__ import annotations

import hashlib
import json
import os
import re
import secrets
import sqlite3
from pathlib import Path

from platformdirs import user_state_path

from rulebender.dsl.diagnostics import RulesError
from rulebender.interpreter.output import Output, check_output, write_output
from rulebender.interpreter.rules import Rules

_SECRET_BYTES = 32


def default_path(rules: Rules, *particulars: object) -> Path:
    """The same for the same command, so that giving it again goes on with the game."""
    entry = rules.program.files.entry
    command = json.dumps([entry, particulars], default=str)
    mark = hashlib.sha256(command.encode()).hexdigest()[:8]
    return user_state_path("rulebender") / "tables" / f"{Path(entry).stem}-{mark}.jsonl"


class TableFiles:
    """One process has them at a time. The secret is apart from the saves, which people send to each other."""

    def __init__(self, path: Path) -> None:
        self.path = path
        if not path.name or (os.path.exists(path) and not os.path.isfile(path)):
            raise RulesError(f"the game cannot be kept in `{path}`, which is not a file")
        check_output(path, Output.SAVE)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._lock = self._claim()
            self.secret = self._secret()
        except FileExistsError as error:
            raise RulesError(f"the game cannot be kept in `{path}`: `{error.filename}` is not a folder") from None
        except OSError as error:
            raise RulesError(f"the game cannot be kept in `{path}`: {error.strerror}") from None

    def close(self) -> None:
        self._lock.close()

    def set_aside(self) -> Path:
        """Makes a branch of the file in progress, even if that cannot be read as a game."""
        try:
            return self.path.replace(self.branch(self.free_number()))
        except OSError as error:
            raise RulesError(f"`{self.path}` cannot be set aside: {error.strerror}") from None

    def branches(self) -> dict[int, Path]:
        pattern = re.compile(re.escape(self.path.stem) + r"\.branch-([1-9][0-9]*)\.jsonl")
        found = {}
        for path in self.path.parent.iterdir():
            if named := pattern.fullmatch(path.name):
                found[int(named[1])] = path
        return dict(sorted(found.items()))

    def branch(self, number: int) -> Path:
        return self.path.with_name(f"{self.path.stem}.branch-{number}.jsonl")

    def free_number(self) -> int:
        return max(self.branches(), default=0) + 1

    def _claim(self) -> sqlite3.Connection:
        """SQLite's lock is the portable one that ends with its process, however that dies."""
        try:
            lock = sqlite3.connect(self._beside("lock"), timeout=0, check_same_thread=False)
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            problem = "another table is playing it: stop that one, or" if "locked" in str(error) else f"{error}:"
            raise RulesError(f"the game cannot be kept in `{self.path}`, as {problem} give --save FILE") from None
        return lock

    def _secret(self) -> bytes:
        path = self._beside("key")
        path.touch(mode=0o600)  # made first, so that the secret is never readable by others
        if len(path.read_bytes()) < _SECRET_BYTES:
            write_output(path, secrets.token_bytes(_SECRET_BYTES))
        return path.read_bytes()

    def _beside(self, suffix: str) -> Path:
        return self.path.with_name(f".{self.path.name}.{suffix}")
