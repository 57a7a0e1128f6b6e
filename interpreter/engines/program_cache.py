"""Keeps a checked and lowered program in the cache, so that unchanged scripts are neither checked nor lowered again."""

import hashlib
from typing import Any

from rulebender.dsl.cache import pickling
from rulebender.dsl.cache.games import GameEntry
from rulebender.dsl.parsing.prelude import prelude
from rulebender.dsl.program import Program
from rulebender.dsl.reading.files import Files
from rulebender.dsl.source import Source
from rulebender.interpreter.engines.compiled import Compiled


def lower_and_keep(program: Program, entry: GameEntry) -> Compiled:
    compiled = Compiled(program)
    if entry.can_keep and (packed := pickling.dumps(compiled, {Source: _reduce_source, Files: _leave_out})):
        entry.keep(packed)
        compiled.key = _key_of(packed)
    return compiled


def unpack(packed: bytes, files: Files) -> Compiled:
    compiled: Compiled = pickling.loads(packed)
    compiled.program.files = files
    compiled.key = _key_of(packed)
    return compiled


def _key_of(packed: bytes) -> bytes:
    return hashlib.sha256(packed).digest()


def _reduce_source(source: Source) -> Any:
    """What is built in is told by its source being the very prelude."""
    if source is prelude():
        return prelude, ()
    return Source, (source.path, source.name, source.text, source.cell)


def _leave_out(_: Files) -> Any:
    return tuple, ()
