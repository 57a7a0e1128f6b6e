"""What events and labels say of things. It is all left out when nothing is recorded."""

from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.library import face_of
from rulebender.interpreter.runtime.primitives import data, emit_words, labels, push, table, truncate, words


def tell(thing: int) -> None:
    """A thing is three words: its id, its face's number and who knows it."""
    if thing > 0:
        known = table[thing + m.KNOWN]
        if table[thing + m.ZONE] and table[thing + m.PICKED]:  # naming it would tell which was picked
            known &= table[thing + m.PICKED] | table[table[thing + m.ZONE] + m.VIEWERS]
        push(words, table[thing + m.ID], data[table[thing] + m.NUMBER], known)
    else:
        push(words, 0, data[-thing + m.NUMBER] if thing else -1, data[m.EVERYONE])


def tell_zone(zone: int) -> None:
    tell(table[zone + m.HOLDER])
    push(words, data[table[zone + m.FIELD] + m.FIELD_NUMBER])


def reference(thing: int) -> int:
    """A thing as the value of a field: its id, or minus its face's number, less 1, if it is a design."""
    return table[thing + m.ID] if thing >= 0 else -1 - data[face_of(thing) + m.NUMBER]


def holder_id(zone: int) -> int:
    return table[table[zone + m.HOLDER] + m.ID]


def zone_number(zone: int) -> int:
    return data[table[zone + m.FIELD] + m.FIELD_NUMBER]


def announce(event: int, number: int, thing: int) -> None:
    start = len(words)
    tell(thing)
    emit_words(start, event, number)
    truncate(words, start)


def start_labels() -> None:
    truncate(words, 0)
    truncate(labels, 0)
    push(labels, 0)
