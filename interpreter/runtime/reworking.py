"""The part of a guess that works out again what a waiting script holds. notes.py says how that was noted.

It comes after the present table has been guessed. For each note, oldest first:

1. The table goes back to the note's copy, and is made to agree with the guess: see `agree_with_guess`.
2. Unless the seat was told the value, the recipe gives it afresh. Rolls and secret choices are made at random.
3. If the value is a thing that has been shuffled since, it becomes one that now has the same face.

The new values gather on `building`, and go into the tags at the end. Each is an *outcome*: the note's serial, a count,
and then the items of a list, or with a count of SINGLE, the one value.
"""

from rulebender.dsl import limits
from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.dealing import deal_unknown, guess_fields, hook_up_afresh, last_id_of
from rulebender.interpreter.runtime.guessing_hooks import drop_unknown_blocks
from rulebender.interpreter.runtime.notes import (
    copy_memory,
    end_of_block,
    field_bit,
    is_at_home,
    is_tag,
    serial_of,
    tag_for,
)
from rulebender.interpreter.runtime.primitives import (
    building,
    copy,
    data,
    departures,
    dispatch,
    each,
    frames,
    hooks,
    lists,
    mix,
    notes,
    push,
    registers,
    table,
    triggers,
    truncate,
    uses,
)


def rework_notes(seat: int) -> None:
    """A search guesses only from the true game, whose notes it must leave alone. Other worlds may be guessed again."""
    present = len(notes)
    outcomes = len(building)
    seed = mix(registers[m.SEED], 2)  # not the world's own, or its next roll would be the one that was guessed
    is_for_search = registers[m.UNNOTED]
    copy_memory()
    note = 0
    while note < present:
        is_told = notes[note + m.TOLD] >> seat & 1
        if notes[note + m.MEMORY]:
            restore_memory(note + notes[note + m.MEMORY])
        registers[m.SEED] = seed
        registers[m.FUEL] = limits.STEPS
        registers[m.UNWINDING] = 0
        if notes[note + m.MEMORY] and (not is_told or not is_for_search or is_of_things(note)):
            agree_with_guess(note, seat, present + m.TABLE_OF_COPY)
            if not is_for_search:
                forget_true_table(note + notes[note + m.MEMORY])
            guess_blocks(seat, outcomes)
            guess_pointers(note, outcomes)
        outcome = len(building)
        if is_told:
            add_told_outcome(note, present + m.TABLE_OF_COPY)
        else:
            add_outcome(note, run_recipe(note, outcomes))
        if is_of_things(note):
            follow_shuffles(note, outcome, seat, present + m.TABLE_OF_COPY)
        note += notes[note + m.NOTE_SIZE]
    restore_memory(present)
    truncate(notes, present)
    change_tags(outcomes)
    truncate(building, outcomes)


def is_of_things(note: int) -> int:
    return notes[note + m.SORT_OF_VALUE] == m.THING or notes[note + m.SORT_OF_VALUE] == m.THING_LIST


def is_of_a_list(note: int) -> int:
    return notes[note + m.SORT_OF_VALUE] >= m.PLAIN_LIST


def restore_memory(start: int) -> None:
    """An array cannot be passed to a function, so each is written out, in the order of `copy_memory`."""
    at = start + m.TABLE_OF_COPY
    truncate(table, 0)
    copy(table, notes, at, notes[start])
    at += len(table)

    truncate(lists, 0)
    copy(lists, notes, at, notes[start + 1])
    at += len(lists)

    truncate(hooks, 0)
    copy(hooks, notes, at, notes[start + 2])
    at += len(hooks)

    truncate(triggers, 0)
    copy(triggers, notes, at, notes[start + 3])
    at += len(triggers)

    truncate(departures, 0)
    copy(departures, notes, at, notes[start + 4])
    at += len(departures)

    truncate(registers, 0)
    copy(registers, notes, at, m.REGISTER_COUNT)


def forget_true_table(start: int) -> None:
    """So that a guess of a guess, for another seat, cannot find the true faces here."""
    for at in range(notes[start]):
        notes[start + m.TABLE_OF_COPY + at] = table[at]


# ---------------------------------------------------------------- the table as it was


def agree_with_guess(note: int, seat: int, guessed: int) -> None:
    """`guessed` is where `notes` has the present table.

    A thing that the seat did not know then takes the face that it has now, if it has kept its id, since the seat has
    been able to follow it. The faces that are left are dealt among the others. Secret fields go likewise.
    """
    unknown = len(building)
    are_some_lost = 0
    for family in each(data, data[m.FAMILIES]):
        thing = table[family + m.OLDEST]
        while thing:
            if not table[thing + m.KNOWN] >> seat & 1:
                push(building, thing)
                are_some_lost |= not has_kept_its_id(thing, guessed)
            thing = table[thing + m.SIBLING]

    for at in range(unknown, len(building)):
        thing = building[at]
        if has_kept_its_id(thing, guessed):
            if are_some_lost:
                give_face_away(thing, notes[guessed + thing], seat, unknown)
            table[thing] = notes[guessed + thing]
            table[thing + m.KNOWN] |= 1 << seat  # which keeps it out of the deal
            if not notes[guessed + thing + m.KNOWN] >> seat & 1:
                guess_fields(thing, seat, 1)
                hook_up_afresh(thing)
    if uses.secret_fields:
        are_some_lost = 1  # so that the fields are drawn
    if are_some_lost:
        deal_unknown(seat)
    for at in range(unknown, len(building)):
        table[building[at] + m.KNOWN] &= data[m.EVERYONE] - (1 << seat)
    truncate(building, unknown)
    if uses.secret_fields:
        copy_secret_fields(notes[note + m.OVERWRITTEN], guessed)


def guess_blocks(seat: int, outcomes: int) -> None:
    drop_unknown_blocks(seat)
    for entry in range(0, len(hooks), m.ENTRY_SIZE):
        if hooks[entry + m.ENTRY_POINT] == m.BLOCKS_POINT:
            record = hooks[entry + m.ENTRY_THIS]
            for at in range(record + m.CAPTURES, end_of_block(record)):
                outcome = outcome_for(table[at], outcomes)
                if outcome != m.NO_NOTE:
                    table[at] = building[outcome + m.ITEMS]


def guess_pointers(newest: int, outcomes: int) -> None:
    """The fields that the older notes have followed through a shuffle."""
    note = 0
    while note < newest:
        if is_at_home(note):
            outcome = outcome_for(tag_for(notes[note + m.SERIAL], 0), outcomes)
            table[notes[note + m.HOME]] = building[outcome + m.ITEMS]
        note += notes[note + m.NOTE_SIZE]


def has_kept_its_id(thing: int, guessed: int) -> int:
    return last_id_of(thing) == (notes[guessed + thing + m.ID] or notes[guessed + thing + m.FORMER_ID])


def give_face_away(thing: int, wanted: int, seat: int, unknown: int) -> None:
    """To a thing that is still to be dealt, and that has the face which this one is about to take."""
    for at in range(unknown, len(building)):
        other = building[at]
        is_free = not table[other + m.KNOWN] >> seat & 1 and table[other + m.OWNER] == table[thing + m.OWNER]
        if is_free and table[other] == wanted:
            table[other] = table[thing]
            return


def copy_secret_fields(overwritten: int, guessed: int) -> None:
    for family in each(data, data[m.FAMILIES]):
        thing = table[family + m.OLDEST]
        while thing:
            for field in each(data, data[table[thing] + m.VARS]):
                slot = data[field + m.SLOT]
                is_secret = data[field + m.SEEN_BY] != m.ALL and not data[field + m.IS_LIST]
                if is_secret and has_kept_its_id(thing, guessed) and not overwritten & field_bit(thing, slot):
                    table[thing + slot] = notes[guessed + thing + slot]
            thing = table[thing + m.SIBLING]


# ---------------------------------------------------------------- outcomes


def run_recipe(note: int, outcomes: int) -> int:
    """Its operands go on `lists`, after any new lists among them."""
    first = note + m.OPERANDS
    count = notes[note + m.OPERAND_COUNT]
    operands = len(lists)
    copy(lists, notes, first, count)
    for at in range(operands, operands + count):
        outcome = outcome_for(lists[at], outcomes)
        if outcome != m.NO_NOTE and building[outcome + m.COUNT] == m.SINGLE:
            lists[at] = building[outcome + m.ITEMS]
        elif outcome != m.NO_NOTE:
            lists[at] = len(lists)
            copy(lists, building, outcome + m.COUNT, building[outcome + m.COUNT] + 1)
    return dispatch("recipes", notes[note + m.RECIPE], operands)


def add_outcome(note: int, value: int) -> None:
    push(building, notes[note + m.SERIAL])
    if is_of_a_list(note):
        copy(building, lists, value, lists[value] + 1)
    else:
        push(building, m.SINGLE, value)


def add_told_outcome(note: int, guessed: int) -> None:
    value = notes[note + m.VALUE]
    if is_of_a_list(note) and value < 0:  # an earlier guess has put it in the table
        push(building, notes[note + m.SERIAL])
        copy(building, notes, guessed - value, notes[guessed - value] + 1)
    else:
        add_outcome(note, value)


def end_of_outcome(outcome: int) -> int:
    if building[outcome + m.COUNT] == m.SINGLE:
        return outcome + m.ITEMS + 1
    return outcome + m.ITEMS + building[outcome + m.COUNT]


def outcome_for(word: int, outcome: int) -> int:
    """Of a tag, looking from this outcome on. Otherwise NO_NOTE."""
    while is_tag(word) and outcome < len(building):
        if building[outcome] == serial_of(word):
            return outcome
        outcome = end_of_outcome(outcome)
    return m.NO_NOTE


def follow_shuffles(note: int, outcome: int, seat: int, guessed: int) -> None:
    last_id = notes[note + (m.ID_WHEN_TOLD if notes[note + m.TOLD] >> seat & 1 else m.ID_WHEN_NOTED)]
    # A view shows what a field points at if the seat knows that thing, so such a pointer must stay on an unknown one.
    barred = 1 << seat if notes[note + m.HOME] else 0
    for at in range(outcome + m.ITEMS, len(building)):
        thing = building[at]
        if thing > 0 and notes[guessed + thing + m.ID] > last_id:
            known = (table[thing + m.KNOWN] | barred) & notes[guessed + thing + m.KNOWN]
            if not known >> seat & 1:
                building[at] = same_face_now(thing, last_id, guessed, barred, outcome + m.ITEMS, at)


def same_face_now(thing: int, last_id: int, guessed: int, barred: int, first_taken: int, end_of_taken: int) -> int:
    """One of the things that have been shuffled since, and that has this one's face in the guess.

    If the guess has put all those elsewhere, any will do. Which of them it truly is plays no part.
    """
    chosen = thing
    lowest = m.HUGE
    other = notes[guessed + data[table[thing] + m.FAMILY] + m.OLDEST]
    while other:
        is_free = notes[guessed + other + m.ID] > last_id and not notes[guessed + other + m.KNOWN] & barred
        for at in range(first_taken, end_of_taken):
            is_free &= building[at] != other
        rank = mix(registers[m.SEED], notes[guessed + other + m.ID]) >> 4
        rank |= (notes[guessed + other] != table[thing]) << 61
        rank |= (notes[guessed + other + m.OWNER] != table[thing + m.OWNER]) << 60
        if is_free and rank < lowest:
            chosen = other
            lowest = rank
        other = notes[guessed + other + m.SIBLING]
    return chosen


# ---------------------------------------------------------------- the tags


def change_tags(outcome: int) -> None:
    note = 0
    while outcome < len(building):
        value = building[outcome + m.ITEMS] if building[outcome + m.COUNT] == m.SINGLE else -len(table)
        if is_of_a_list(note):
            copy(table, building, outcome + m.COUNT, building[outcome + m.COUNT] + 1)
        if is_at_home(note):
            table[notes[note + m.HOME]] = value
        else:
            change_tag(tag_for(building[outcome], value))
        if not registers[m.UNNOTED]:
            notes[note + m.VALUE] = value
        outcome = end_of_outcome(outcome)
        note += notes[note + m.NOTE_SIZE]


def change_tag(tag: int) -> None:
    """Wherever `drop_unused_notes` looks for them."""
    for at in range(len(frames)):
        frames[at] = latest(frames[at], tag)
    for at in range(len(lists)):
        lists[at] = latest(lists[at], tag)
    for at in range(len(triggers)):
        triggers[at] = latest(triggers[at], tag)
    for entry in range(0, len(hooks), m.ENTRY_SIZE):
        if hooks[entry + m.ENTRY_POINT] == m.BLOCKS_POINT:
            record = hooks[entry + m.ENTRY_THIS]
            for at in range(record + m.CAPTURES, end_of_block(record)):
                table[at] = latest(table[at], tag)


def latest(word: int, tag: int) -> int:
    if is_tag(word) and serial_of(word) == serial_of(tag):
        return tag
    return word
