"""The script that comes before every game's own."""

from functools import cache
from pathlib import Path

from rulebender.dsl.source import Source


@cache
def prelude() -> Source:
    """The declarations that every game starts with."""
    path = Path(__file__).resolve().with_name("prelude.rules")
    return Source(path.as_posix(), path.name, path.read_text(encoding="utf-8"))
