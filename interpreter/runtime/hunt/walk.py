"""Goes through every position that legal play can reach, nearest first, with every way that chance can fall.

Two positions are merged if their memory is the same, but for what cannot change how a game goes on: the ids that
events use, the counts of chance and of decisions. They are compared by a hash of 62 bits, their *fingerprint*.

A node keeps only its parent and its answer, and is reached again by replaying those.
"""

from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.hunt import hunt_map as h
from rulebender.interpreter.runtime.hunt.steps import (
    begin_game,
    go_back_to,
    is_shuffling,
    play_option,
    save_fork,
    take_up_try,
)
from rulebender.interpreter.runtime.hunt.trails import close_trail, option_count, tidy_trails, trail_length
from rulebender.interpreter.runtime.primitives import (
    data,
    each,
    job,
    last,
    mix,
    push,
    registers,
    rows,
    saved,
    table,
    tree,
    truncate,
)
from rulebender.interpreter.runtime.snapshots import is_waiting, save
from rulebender.interpreter.runtime.things import is_fixture


def walk() -> None:
    """Until PAUSE_AT, or until it has found a failure of a new sort. WALK_STATE says whether there is more."""
    failures = job[h.FAILURES_FOUND]
    take_up_try()
    if not job[h.WALKED]:
        job[h.LAYOUTS_NOTED] = h.MOST_LAYOUTS  # it has no use for them
        job[h.WALKED] = h.PRINTS
        begin_game(0, 0)
        visit(0, 0)
    while job[h.WORK] < job[h.PAUSE_AT] and job[h.FAILURES_FOUND] == failures and job[h.WALK_STATE] == h.WALKING:
        if job[h.CUT_OFF]:
            job[h.WALK_STATE] = h.GAVE_UP
        elif job[h.WALKED] == len(tree):
            job[h.WALK_STATE] = h.WALKED_ALL
        else:
            tidy_trails()
            expand_node(job[h.WALKED])


def expand_node(node: int) -> None:
    """Tries the options that are left. It gives way when there is no more time or room, and may be called again."""
    replay_node(node)
    count = option_count()
    if not is_waiting() or trail_length() >= h.LONGEST_TRAIL or (is_shuffling() and count > h.LARGEST_SHUFFLE):
        job[h.WALK_STATE] = h.GAVE_UP
        close_trail()
        return
    fork = save_fork()
    for _ in range(h.MOST_TRIES_FROM_A_FORK):
        if job[h.NEXT_OPTION] < count and job[h.POSITIONS_MET] < h.MOST_NODES:
            index = job[h.NEXT_OPTION]
            job[h.NEXT_OPTION] += 1
            go_back_to(fork)
            play_option(index, 0)
            visit(node, index)
    if job[h.POSITIONS_MET] >= h.MOST_NODES:
        job[h.WALK_STATE] = h.GAVE_UP
    elif job[h.NEXT_OPTION] == count:
        job[h.WALKED] += h.NODE_SIZE
        job[h.NEXT_OPTION] = 0


def replay_node(node: int) -> None:
    truncate(rows, 0)
    while tree[node + h.PARENT]:
        push(rows, tree[node + h.NODE_ANSWER])
        node = tree[node + h.PARENT]
    begin_game(0, 1)
    for step in range(len(rows)):
        play_option(rows[len(rows) - 1 - step], 1)


def visit(parent: int, index: int) -> None:
    """Makes a node of the position in hand, if it is new and the game goes on."""
    close_trail()
    is_over = registers[m.STATUS] >= m.OVER
    mark = table_print() if is_over else waiting_print()
    slot = mark & h.PRINTS - 1
    while tree[slot] and tree[slot] != mark + 1:
        slot = (slot + 1) & h.PRINTS - 1
    if tree[slot]:
        return
    tree[slot] = mark + 1
    job[h.POSITIONS_MET] += 1
    job[h.POSITIONS] += is_over or registers[m.ASKED] != m.CHANCE
    if not is_over:
        push(tree, parent, index)


# ---------------------------------------------------------------- fingerprints


def waiting_print() -> int:
    """A copy of the memory has all the arrays end to end, so that one loop goes through those after the table."""
    start = save()
    first_register = start + m.SIZES_IN_A_COPY
    after_table = first_register + m.REGISTER_COUNT + m.TALLY_SLOTS + len(table)
    for register in range(m.REGISTER_COUNT):
        if not bears_on_play(register):
            saved[first_register + register] = 0
    if registers[m.ASKED] != m.CHANCE:
        # The invariants have just been checked, so what `old` will read is the present table.
        last_end = len(saved) - saved[start + m.DEPARTURES_IN_A_COPY]
        for at in range(last_end - len(last), last_end):
            saved[at] = 0
    hashed = mix(print_of(start, first_register + m.REGISTER_COUNT), print_of(after_table, len(saved)))
    truncate(saved, start)
    return mix(hashed, table_print())


def bears_on_play(register: int) -> int:
    """THEN is set before each check, and FUEL and ANSWER with each answer."""
    is_set_afresh = register == m.THEN or register == m.FUEL or register == m.ANSWER
    return not is_set_afresh and register != m.DECISIONS


def print_of(start: int, end: int) -> int:
    job[h.WORK] += end - start >> 1
    hashed = 0
    for at in range(start, end):
        hashed ^= term_of(saved[at], at - start)
    return hashed


def term_of(word: int, at: int) -> int:
    return mix(word, at)


def table_print() -> int:
    """The terms of the words are combined by `^`, so one is taken out by combining it again."""
    job[h.WORK] += len(table) >> 1
    hashed = term_of(table[m.LAST_ID], m.LAST_ID)
    for at in range(len(table)):
        hashed ^= term_of(table[at], at)
    for family in each(data, data[m.FAMILIES]):
        thing = table[family + m.OLDEST]
        while thing:
            if not is_fixture(thing):
                hashed ^= terms_of_ids(thing)
            thing = table[thing + m.SIBLING]
    return hashed


def terms_of_ids(thing: int) -> int:
    """Those that say how a thing is named in events. Whether it has been destroyed shows in its zone."""
    hashed = term_of(table[thing + m.ID], thing + m.ID)
    hashed ^= term_of(table[thing + m.MIXED], thing + m.MIXED)
    return hashed ^ term_of(table[thing + m.PICKED], thing + m.PICKED)
