"""Keeps Hypothesis's database of one property in a file, for as long as that property fails."""

import hashlib
import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Self

from hypothesis.database import ExampleDatabase

from rulebender.interpreter.output import write_output
from rulebender.workbench.testing.kept_files import UNREADABLE, make_folder


class Memory(ExampleDatabase):
    """`seed` is that of the search that filled it. The positions that its examples pick from follow from that."""

    def __init__(self, seed: str) -> None:
        super().__init__()
        self.seed = seed
        self._values: dict[bytes, set[bytes]] = {}

    def save(self, key: bytes, value: bytes) -> None:
        self._values.setdefault(key, set()).add(value)

    def fetch(self, key: bytes) -> Iterable[bytes]:
        return sorted(self._values.get(key, ()))

    def delete(self, key: bytes, value: bytes) -> None:
        self._values.get(key, set()).discard(value)

    @classmethod
    def read(cls, path: Path) -> Self | None:
        """None if there is no such file, or it is damaged."""
        try:
            kept = json.loads(path.read_text(encoding="utf-8"))
            memory = cls(str(kept["seed"]))
            for key, value in kept["examples"]:
                memory.save(bytes.fromhex(key), bytes.fromhex(value))
        except UNREADABLE:
            return None
        return memory

    def write(self, path: Path) -> None:
        """Raises `RulesError`."""
        examples = [(key.hex(), value.hex()) for key in sorted(self._values) for value in self.fetch(key)]
        make_folder(path.parent)
        write_output(path, json.dumps({"seed": self.seed, "examples": examples}))


def memory_path(folder: Path, game: str, test: str) -> Path:
    mark = hashlib.sha256(repr((game, test)).encode()).hexdigest()[:12]
    return folder / f"examples-{mark}.json"


def forget(path: Path) -> None:
    with suppress(OSError):
        path.unlink()
