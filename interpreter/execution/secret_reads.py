"""Works a value out for one seat, and stops as soon as it reads a word that the seat does not know.

All that it has read until then is known to the seat. So neither its result nor its stopping can tell the seat anything.
The Python engine is simply given a table that objects to being read in those places.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from rulebender.dsl import limits
from rulebender.dsl.program import FieldRole, Kind, Timing
from rulebender.interpreter.core_language import Array
from rulebender.interpreter.decoding.lasting import live_records
from rulebender.interpreter.engines.python_engine import Failed
from rulebender.interpreter.execution.position import Position
from rulebender.interpreter.history.state import HIDDEN, State, by_key, values_in
from rulebender.interpreter.runtime import memory_map as m


class SecretRead(Exception):
    """The value depends on something that the seat does not know."""


class _GuardedTable(list[int]):
    def __init__(self, words: list[int], secrets: set[int]) -> None:
        super().__init__(words)
        self._secrets = secrets

    def __getitem__(self, index: Any) -> Any:
        if type(index) is int and index in self._secrets:
            raise SecretRead
        return super().__getitem__(index)


def secret_words(position: Position, view: State, seat: int) -> set[int]:
    """The addresses in the table of all that is not in the seat's view."""
    return {*_of_things(position, view), *_of_blocks(position, seat), *_of_hooks(position, seat)}


def try_reading(position: Position, secrets: set[int], entry: str, arguments: Sequence[int]) -> None:
    """Raises `SecretRead` if a function of the core program reads one of the secrets, before it ends or fails."""
    memory = position.copy_of_memory()
    memory[Array.TABLE] = _GuardedTable(position.table, secrets)
    memory[Array.REGISTERS][m.UNWINDING] = 0
    memory[Array.REGISTERS][m.FUEL] = limits.STEPS
    with suppress(Failed):
        position.settled.compiled.recording.run(entry, arguments, memory, position.settled.data, [])


def _of_things(position: Position, view: State) -> Iterator[int]:
    reader = position.settled.reader
    table = position.table
    for thing in reader.addresses(table):
        seen = view.things[table[thing + m.ID]]
        if not seen.face:
            yield thing + m.FACE
        for field in _kind_of(position, thing).all_fields():
            if field.role is not FieldRole.VAR or not field.kind.parent:
                continue
            start = thing + reader.plan.layout.slots[field]
            if field.name not in seen.fields:
                yield from range(start, start + reader.plan.layout.size_of(field))
                continue
            values = by_key(seen.fields[field.name])
            for index, key in reader.keys_of(field).items() if field.keys else [(0, ())]:
                if HIDDEN in values_in(values[key]):
                    yield start + index


def _of_blocks(position: Position, seat: int) -> Iterator[int]:
    """The locals that a lasting block keeps, if the block or the thing that they name is hidden from the seat."""
    reader = position.settled.reader
    table = position.table
    for record in live_records(position.memory):
        block = reader.catalog.lasting[table[record + m.BLOCK]].block
        is_seen = reader.lasting.is_seen(table, record, seat)
        for word, local in enumerate(block.captures, record + m.CAPTURES):
            is_a_thing = isinstance(local.type, Kind) and table[word] > 0
            if not is_seen or (is_a_thing and not table[table[word] + m.KNOWN] >> seat & 1):
                yield word
        if not reader.lasting.knows_source(table, record, seat):
            yield from (m.LIVE + reader.plan.layout.point(hook) for hook in block.hooks)


def _of_hooks(position: Position, seat: int) -> Iterator[int]:
    """How many modifiers a value has is a secret whenever one *could* be hidden, or its absence would be told."""
    layout = position.settled.reader.plan.layout
    table = position.table
    face_down = {
        _kind_of(position, thing).root
        for thing in position.settled.reader.addresses(table)
        if table[table[thing + m.ZONE] + m.IN_PLAY] and not table[thing + m.KNOWN] >> seat & 1
    }
    hooks = [hook for block in layout.secrets.begun_in_secret for hook in block.hooks]
    hooks += [hook for root in face_down for kind in layout.members[root] for hook in kind.hooks if not hook.about]
    return (m.LIVE + layout.point(hook) for hook in hooks if hook.timing is Timing.MODIFY)


def _kind_of(position: Position, thing: int) -> Kind:
    reader = position.settled.reader
    return reader.catalog.designs.at(reader.face_number(position.table, thing)).kind
