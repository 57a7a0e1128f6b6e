"""Notes of how secrets were worked out, so that a guess can work them out again. dsl/secrets/ says which need one.

A guess deals the hidden cards afresh, but a waiting script may hold what it has read from them, in a local, an argument
or a lasting block. Such a holder has a *tag* in place of its value: one word, with the value and the number of a note.
The note has the *recipe*, which is the script's own expression as a function, with the locals that it used and a copy
of the table that it read. reworking.py runs the recipe again, and changes the tags.

A true game reads its values from the tags alone, so nothing in `notes` can change how it goes. Games that nobody will
guess at take no notes, and have plain values where the tags would be.
"""

from rulebender.dsl import limits
from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.lookups import is_of_kinds
from rulebender.interpreter.runtime.mentions import readers_of_name
from rulebender.interpreter.runtime.primitives import (
    building,
    copy,
    data,
    departures,
    each,
    frames,
    hooks,
    lists,
    notes,
    push,
    registers,
    table,
    triggers,
    truncate,
)

# ---------------------------------------------------------------- tags


def is_tag(word: int) -> int:
    return word < m.TAGS and word > m.TAGS + m.TAGS


def tag_for(serial: int, value: int) -> int:
    return m.TAGS - (serial << 32 | value + m.TAG_BIAS)


def serial_of(tag: int) -> int:
    return m.TAGS - tag >> 32


def untagged(word: int) -> int:
    """The value in a holder, which may have a tag."""
    if word < m.TAGS:
        return (m.TAGS - word & 0xFFFFFFFF) - m.TAG_BIAS
    return word


def untagged_list(word: int) -> int:
    """A guess cannot put a list on the stack, so it puts it in the table, and its tag has minus that address."""
    items = untagged(word)
    if items >= 0:
        return items
    start = len(lists)
    copy(lists, table, -items, table[-items] + 1)
    return start


# ---------------------------------------------------------------- taking notes


def is_noting() -> int:
    return not registers[m.UNNOTED] and registers[m.RANDOM_SEATS] != data[m.EVERYONE]


def take_note(recipe: int, sort_of_value: int, value: int, known: int, operands: int, reads_table: int) -> int:
    """Gives the tag. The operands are taken off `building`, where they lie from `operands` on."""
    if len(notes) > limits.REMEMBERED_WORDS:
        registers[m.TOO_MANY_NOTES] = 1
        truncate(building, operands)
        return value
    if reads_table:
        push_tags_of_the_table()
    note = len(notes)
    serial = notes[note - notes[note - 1] + m.SERIAL] + 1 if note else 1
    last_id = table[m.LAST_ID]
    push(notes, 0, serial, recipe, sort_of_value, value, known, last_id, last_id, 0, len(building) - operands, 0, 0)
    copy(notes, building, operands, len(building) - operands)
    truncate(building, operands)
    if reads_table:
        notes[note + m.MEMORY] = len(notes) - note
        copy_memory()
    push(notes, len(notes) - note + 1)
    notes[note + m.NOTE_SIZE] = len(notes) - note
    return tag_for(serial, value)


def push_tags_of_the_table() -> None:
    """A recipe may read the secrets that fields and lasting blocks hold, so those count as its operands."""
    note = 0
    while note < len(notes):
        if is_at_home(note):
            push(building, tag_for(notes[note + m.SERIAL], 0))
        note += notes[note + m.NOTE_SIZE]
    for entry in range(0, len(hooks), m.ENTRY_SIZE):
        if hooks[entry + m.ENTRY_POINT] == m.BLOCKS_POINT:
            record = hooks[entry + m.ENTRY_THIS]
            for at in range(record + m.CAPTURES, end_of_block(record)):
                if is_tag(table[at]):
                    push(building, table[at])


def is_at_home(note: int) -> int:
    return notes[note + m.HOME] and table[notes[note + m.HOME]] == notes[note + m.VALUE]


def copy_memory() -> None:
    """Puts on `notes` all that an expression can read."""
    push(notes, len(table), len(lists), len(hooks), len(triggers), len(departures))
    copy(notes, table, 0, len(table))
    copy(notes, lists, 0, len(lists))
    copy(notes, hooks, 0, len(hooks))
    copy(notes, triggers, 0, len(triggers))
    copy(notes, departures, 0, len(departures))
    copy(notes, registers, 0, m.REGISTER_COUNT)


def follow(word: int, sort_of_value: int) -> int:
    """A tag for things that are about to be shuffled. Everybody knows which they are, until then."""
    if word < m.TAGS or not word or not is_noting():
        return word
    return take_note(0, sort_of_value, word, data[m.EVERYONE], len(building), 1)


def follow_pointers(within: int) -> None:
    """Before a shuffle, notes each field and each word of a lasting block that names one of the zone's things."""
    for field in each(data, data[table[table[within + m.FIRST]] + m.POINTERS]):
        other = table[data[field + m.FIELD_FAMILY] + m.OLDEST]
        while other and not data[field + m.IS_LIST]:
            if is_of_kinds(data[table[other] + m.KIND], field):
                follow_pointer(other + data[field + m.SLOT], within)
            other = table[other + m.SIBLING]
    for entry in range(0, len(hooks), m.ENTRY_SIZE):
        if hooks[entry + m.ENTRY_POINT] == m.BLOCKS_POINT:
            record = hooks[entry + m.ENTRY_THIS]
            for slot in each(data, data[table[record + m.BLOCK] + m.MENTIONS]):
                follow_pointer(record + slot, within)


def follow_pointer(home: int, within: int) -> None:
    thing = table[home]
    if thing <= 0 or table[thing + m.ZONE] != within:
        return
    note = 0
    while note < len(notes):
        if notes[note + m.HOME] == home and notes[note + m.VALUE] == thing:
            return  # an earlier shuffle has been noted
        note += notes[note + m.NOTE_SIZE]
    if follow(thing, m.THING) != thing:
        notes[note + m.HOME] = home


def find_note(serial: int) -> int:
    """Where it starts, or NO_NOTE. Each note ends with its size, and the newest are the most often wanted."""
    note = len(notes)
    while note:
        note -= notes[note - 1]
        if notes[note + m.SERIAL] <= serial:
            return note if notes[note + m.SERIAL] == serial else m.NO_NOTE
    return m.NO_NOTE


def point_out(word: int, seats: int) -> None:
    """These seats have been told the value in a holder, so their guesses leave it as it is."""
    if word >= m.TAGS or not seats or registers[m.UNNOTED]:
        return
    note = find_note(serial_of(word))
    if note != m.NO_NOTE:
        notes[note + m.TOLD] |= seats
        notes[note + m.ID_WHEN_TOLD] = table[m.LAST_ID]


def point_out_by_name(word: int, seats: int) -> None:
    """These seats read a text with a thing in it. To those who do not know it, it is only "a card"."""
    point_out(word, seats & readers_of_name(untagged(word)))


def point_out_by_names(word: int, seats: int) -> None:
    """Likewise for a list."""
    start = len(lists)
    for thing in each(lists, untagged_list(word)):
        seats &= readers_of_name(thing)
    truncate(lists, start)
    point_out(word, seats)


def point_out_by_showing(word: int, seats: int) -> None:
    """Before it is shown. A seat that knows the thing already is told nothing."""
    thing = untagged(word)
    if thing > 0:
        point_out(word, seats - (seats & table[thing + m.KNOWN]))


def pickers_of(thing: int) -> int:
    """The seats that saw which thing was taken in an open choice."""
    if thing <= 0 or not table[thing + m.ZONE] or not table[thing + m.PICKED]:
        return data[m.EVERYONE]
    return table[thing + m.PICKED] & data[m.EVERYONE]


def pickers_of_all(items: int) -> int:
    seats = data[m.EVERYONE]
    for thing in each(lists, items):
        seats &= pickers_of(thing)
    return seats


def hold_untagged(word: int) -> None:
    """If it is a thing that has been picked unseen, guessing_picks.py must hide which it is, in place of its note."""
    thing = untagged(word)
    if pickers_of(thing) != data[m.EVERYONE]:
        table[thing + m.PICKED] |= m.UNTAGGED
        point_out(word, data[m.EVERYONE])


def field_bit(thing: int, slot: int) -> int:
    """A field of a thing, in a mask. Fields that share a bit are only guessed more loosely than they might be."""
    return 1 << (table[thing + m.ID] * 7 + slot) % 62


def note_overwriting(thing: int, slot: int) -> None:
    """A secret field has a new value, which says nothing of what the notes so far have read from it."""
    note = 0
    while note < len(notes) and not registers[m.UNNOTED]:
        notes[note + m.OVERWRITTEN] |= field_bit(thing, slot)
        note += notes[note + m.NOTE_SIZE]


# ---------------------------------------------------------------- dropping them


def drop_unused_notes() -> None:
    """For a game that is waiting, when every local that it will use again is among its `frames`."""
    for at in range(len(frames)):
        keep_note(frames[at])
    for at in range(len(lists)):
        keep_note(lists[at])
    for at in range(len(triggers)):
        keep_note(triggers[at])
    for entry in range(0, len(hooks), m.ENTRY_SIZE):
        if hooks[entry + m.ENTRY_POINT] == m.BLOCKS_POINT:
            record = hooks[entry + m.ENTRY_THIS]
            for at in range(record + m.CAPTURES, end_of_block(record)):
                keep_note(table[at])

    note = len(notes)
    while note:  # from the newest, since operands are older than their notes
        note -= notes[note - 1]
        if is_at_home(note):
            notes[note + m.SORT_OF_VALUE] |= m.IN_USE
        if notes[note + m.SORT_OF_VALUE] & m.IN_USE and notes[note + m.TOLD] != data[m.EVERYONE]:
            for at in range(note + m.OPERANDS, note + m.OPERANDS + notes[note + m.OPERAND_COUNT]):
                keep_note(notes[at])

    while note < len(notes) and notes[note + m.SORT_OF_VALUE] & m.IN_USE:  # these can stay where they are
        notes[note + m.SORT_OF_VALUE] -= m.IN_USE
        note += notes[note + m.NOTE_SIZE]
    first_gap = note
    start = len(building)
    while note < len(notes):
        if notes[note + m.SORT_OF_VALUE] & m.IN_USE:
            notes[note + m.SORT_OF_VALUE] -= m.IN_USE
            copy(building, notes, note, notes[note + m.NOTE_SIZE])
        note += notes[note + m.NOTE_SIZE]
    truncate(notes, first_gap)
    copy(notes, building, start, len(building) - start)
    truncate(building, start)


def keep_note(word: int) -> None:
    if is_tag(word):
        note = find_note(serial_of(word))
        if note != m.NO_NOTE:
            notes[note + m.SORT_OF_VALUE] |= m.IN_USE


def end_of_block(record: int) -> int:
    return record + m.CAPTURES + data[data[table[record + m.BLOCK] + m.KEEPS]]
