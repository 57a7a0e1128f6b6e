"""How events and labels name things. It is all left out when nothing is recorded."""

from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.primitives import data, emit_words, labels, push, table, truncate, words


def tell(thing: int) -> None:
    """Pushes a thing on `words`, as three of them: its id, its face's number, and the seats that may be told which."""
    if thing == 0:
        push(words, 0, -1, data[m.EVERYONE])
        return
    if thing < 0:
        push(words, 0, data[-thing + m.NUMBER], data[m.EVERYONE])
        return
    push(words, table[thing + m.ID], data[table[thing] + m.NUMBER], readers_of_name(thing))


def readers_of_name(thing: int) -> int:
    """The seats that may be told which thing this is."""
    if thing <= 0:
        return data[m.EVERYONE]
    if table[thing + m.ZONE] and table[thing + m.PICKED]:  # to name it would be to tell which was picked
        return table[thing + m.KNOWN] & (table[thing + m.PICKED] | table[table[thing + m.ZONE] + m.VIEWERS])
    return table[thing + m.KNOWN]


def tell_source_of_block(record: int) -> None:
    """Once the card has been shuffled away, it is told as a design, to the seats that knew it when the block began."""
    source = table[record + m.SOURCE]
    alive = table[record + m.ALIVE]
    knew_it = alive >> m.KNOWN_SHIFT & data[m.EVERYONE]
    if source > 0 and table[source + m.KNOWN] & knew_it != knew_it:
        push(words, 0, alive >> m.SOURCE_FACE_SHIFT, knew_it)
    else:
        tell(source)


def announce_hook_of_block(number: int, record: int) -> None:
    start = len(words)
    tell_source_of_block(record)
    emit_words(start, m.ENTER, number)
    truncate(words, start)


def tell_zone(within: int) -> None:
    tell(table[within + m.HOLDER])
    push(words, zone_number(within))


def reference(thing: int) -> int:
    """A thing as the value of a field: its id, or minus its face's number, less 1, if it is a design."""
    if thing >= 0:
        return table[thing + m.ID]
    return -1 - data[-thing + m.NUMBER]


def push_items(items: int, skipped: int, are_things: int) -> None:
    """Pushes the items of a list in the table on `words`, but for so many at its start."""
    for at in range(items + 1 + skipped, items + 1 + table[items]):
        item = table[at]
        push(words, reference(item) if are_things else item)


def holder_id(within: int) -> int:
    return table[table[within + m.HOLDER] + m.ID]


def zone_number(within: int) -> int:
    """The number of a zone's field in the catalog."""
    return data[table[within + m.FIELD] + m.FIELD_NUMBER]


def announce(event: int, number: int, thing: int) -> None:
    """Emits an event that has a number and a thing."""
    start = len(words)
    tell(thing)
    emit_words(start, event, number)
    truncate(words, start)


def start_labels() -> None:
    """Begins the texts of a decision, of which the first is its prompt."""
    truncate(words, 0)
    truncate(labels, 0)
    push(labels, 0)
