"""Keeps a checked and lowered program in the cache, so that unchanged scripts are neither checked nor lowered again."""

import hashlib
import pickle
from functools import cached_property
from typing import Any

import attrs

from rulebender.dsl.cache import pickling
from rulebender.dsl.cache.games import GameEntry
from rulebender.dsl.parsing.prelude import prelude
from rulebender.dsl.program import Program
from rulebender.dsl.reading.files import Files
from rulebender.dsl.source import Source
from rulebender.interpreter import core_language as c
from rulebender.interpreter.engines.compiled import Compiled


def lower_and_keep(program: Program, entry: GameEntry) -> Compiled:
    compiled = Compiled(program)
    reducers: dict[type, pickling.Reducer] = {Source: _reduce_source, Files: _leave_out, c.Function: _reduce_function}
    if entry.can_keep and (packed := pickling.dumps(compiled, reducers)):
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


class _KeptFunction(c.Function):
    """Its body is unpacked when it is first read. Most never are, as the cache has their compiled code too."""

    packed_body: bytes

    @cached_property
    def body(self) -> c.Block:
        block: c.Block = pickling.loads(self.packed_body)
        return block


def _reduce_function(function: c.Function) -> Any:
    packed_body = pickling.dumps(function.body)
    if not packed_body:
        raise pickle.PicklingError
    fields = {field.name: getattr(function, field.name) for field in attrs.fields(c.Function) if field.name != "body"}
    return _kept_function, (fields, packed_body)


def _kept_function(fields: dict[str, object], packed_body: bytes) -> c.Function:
    function = object.__new__(_KeptFunction)
    vars(function).update(fields, packed_body=packed_body)
    return function
