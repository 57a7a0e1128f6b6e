"""What the data says of a `var` or a zone, for the runtime's code that serves all fields alike.

A `var` with keys is described as so many fields, one for each of its values. So leaving play, guessing and telling
things apart need to know nothing of keys.
"""

from typing import assert_never

from rulebender.dsl.program import BOOL, Enum, Field, Kind, ListOf, SeenBy, Type, ZoneOf
from rulebender.interpreter.lowering.keyed_fields import Keys, all_keys
from rulebender.interpreter.lowering.layout import Layout
from rulebender.interpreter.lowering.settings import LateConstant, RangeSize, Word
from rulebender.interpreter.runtime import memory_map as m


def descriptions(field: Field, layout: Layout, number: int, key_of_chance: int) -> list[dict[int, Word]]:
    """The record of each of its values, by offsets. `number` is the field's in the catalog."""
    kind = field.type.item if isinstance(field.type, ZoneOf) else field.kind
    first_kind, last_kind = layout.numbers[kind]
    lowest, guesses = _guessable_values(field)
    of_all: dict[int, Word] = {
        m.FIELD_KEY: key_of_chance,
        m.FIRST_KIND: first_kind,
        m.LAST_KIND: last_kind,
        m.FIELD_FAMILY: layout.families[field.kind.root],
        m.LOWEST: lowest,
        m.GUESSES: guesses,
        m.HOLDS: sort_of(field.item_type),
        m.IS_LIST: int(isinstance(field.type, ListOf)),
        m.SHARED: int(field.kind is field.kind.root),
        m.ORDERED: int(field.ordered),
        m.TOPIC: 0,  # which the plan fills in
    }
    records = []
    for index, keys in enumerate(all_keys(layout.program, field)):
        own: dict[int, Word] = {
            m.SLOT: layout.slots[field] + index,
            m.FIELD_NUMBER: index << m.INDEX_SHIFT | number,
            m.SEEN_BY: _viewers(field, keys),
        }
        records.append(of_all | own)
    return records


def sort_of(type_: Type) -> int:
    match type_:
        case Kind():
            return m.THING
        case Enum():
            return m.MEMBER
    return m.PLAIN


def sort_of_kept(type_: Type) -> int:
    """Of a local, in a lasting block or a note."""
    match type_:
        case ZoneOf():
            return m.WHOLE_ZONE
        case Kind():
            return m.THING
        case ListOf(item):
            return m.THING_LIST if isinstance(item, Kind) else m.PLAIN_LIST
    return m.PLAIN


def _guessable_values(field: Field) -> tuple[Word, Word]:
    """The lowest value that a bot may take a secret field to hold, and how many there are from there on."""
    if field.bounds:
        low, _ = field.bounds
        return LateConstant(low), RangeSize(field)
    if isinstance(field.item_type, Enum):
        return 1, len(field.item_type.members)
    if field.item_type is BOOL:
        return 0, 2
    return 0, 1


def _viewers(field: Field, keys: Keys) -> int:
    if field.private_key is not None:
        return m.ONE_SEAT + int(keys[field.private_key])
    match field.seen_by:
        case SeenBy.ALL:
            return m.ALL
        case SeenBy.OWNER:
            return m.ITS_OWNER
        case SeenBy.NOBODY:
            return m.NOBODY
        case SeenBy.TEAM:
            return m.ITS_TEAM
        case SeenBy.OTHERS:
            return m.THE_OTHERS
        case _:
            assert_never(field.seen_by)
