"""Following a strategy: thinning out the options of a decision, and taking one of those that are left.

The options in the running lie on `building`, from some `start` to its end, each as the place of its record. Every line
of a strategy pushes those that it would keep, and `thinned` moves the start up to them.

A strategy never sees a secret. Where a line might, it gives NEEDS_A_GUESS instead, and is then followed again from its
first line in a guessed world. Things stay where they are in a guess, so the true options serve there too.
"""

from rulebender.dsl import limits
from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.chance import tally
from rulebender.interpreter.runtime.guessing import guess
from rulebender.interpreter.runtime.knowledge import tracked_holder
from rulebender.interpreter.runtime.lookups import player_at
from rulebender.interpreter.runtime.notes import drop_unused_notes
from rulebender.interpreter.runtime.primitives import (
    building,
    copy,
    data,
    each,
    job,
    lists,
    mix,
    notes,
    options,
    push,
    registers,
    saved,
    script,
    table,
    truncate,
    uses,
)
from rulebender.interpreter.runtime.snapshots import leave_game, restore, save


def preferred_options(orders: int, is_guessed: int) -> int:
    """Gives the start of the options that are left, or NEEDS_A_GUESS.

    `orders` is a list of the strategy's number and its arguments.
    """
    registers[m.FUEL] = limits.STEPS
    start = len(building)
    for record in range(0, len(options), registers[m.WIDTH]):
        push(building, record)
    return script("follow_strategy", player_at(registers[m.ASKED]), orders, start, is_guessed)


def preferred_in_a_guess(orders: int, attempt: int) -> int:
    """The game must be waiting, and cannot be played on afterwards."""
    luck = mix(luck_of_strategy(), attempt)
    registers[m.CHECKING] = 0
    registers[m.MANUAL_CHANCE] = 0
    registers[m.UNNOTED] = 1
    registers[m.FACTLESS] = 1
    leave_game()
    guess(registers[m.ASKED], luck)
    leave_game()
    return preferred_options(orders, 1)


def branches_on_offer() -> int:
    """A mask, so that lines about other questions are passed over. Branches that share a bit only cost a look."""
    mask = 0
    for record in range(0, len(options), registers[m.WIDTH]):
        mask |= 1 << (options[record + m.BRANCH] >> m.BRANCH_SHIFT) % m.BRANCH_BITS
    return mask


def thinned(start: int, end: int) -> int:
    """A line that would keep no option changes nothing."""
    if len(building) > end:
        return end
    return start


def luck_of_strategy() -> int:
    """It follows from the game's seed, as a random player's does, and disturbs no shuffle."""
    return mix(registers[m.ASKED_KEY] ^ tally(registers[m.ASKED_KEY], 0), registers[m.RANDOM_SEED])


def one_by_lot(start: int) -> int:
    """The index of one of the options that are left."""
    if len(building) > start + 1:
        start += luck_of_strategy() % (len(building) - start)
    return building[start] // registers[m.WIDTH]


def rule_out_others(start: int) -> None:
    """Marks the options that are not left, so that a search does not try them."""
    for record in range(0, len(options), registers[m.WIDTH]):
        if start < len(building) and building[start] == record:
            start += 1
        else:
            options[record + m.OPTION_KEY] = m.RULED_OUT


# ---------------------------------------------------------------- in a batch of games


def orders_of(seat: int) -> int:
    """Copies a seat's orders from `job` to `lists`, and says where."""
    orders = len(lists)
    first = m.ORDERS + seat * m.ORDERS_SIZE
    copy(lists, job, first, 1 + job[first])
    return orders


def answer_on_the_spot(seat: int) -> int:
    """An option's index, or UNDECIDED if that takes a guess or a search, for which the game must wait."""
    if len(options) == registers[m.WIDTH]:
        return 0
    bottom = len(building)
    orders = orders_of(seat)
    start = preferred_options(orders, 0)
    index = m.UNDECIDED
    if start != m.NEEDS_A_GUESS and not takes_a_search(seat, start):
        index = one_by_lot(start)
    truncate(building, bottom)
    truncate(lists, orders)
    return index


def preferred_while_waiting() -> int:
    """Puts the options that are left on `building`, and gives their start. If a guess fails, it is called again."""
    start = m.NEEDS_A_GUESS
    if job[m.ATTEMPT]:
        restore(job[m.REAL])
    else:
        if uses.notes and len(notes):
            drop_unused_notes()
        job[m.REAL] = save()
        bottom = len(building)
        orders = orders_of(registers[m.ASKED])
        leave_game()
        start = preferred_options(orders, 0)
        if start == m.NEEDS_A_GUESS:
            truncate(building, bottom)
            truncate(lists, orders)
    if start == m.NEEDS_A_GUESS:
        job[m.ATTEMPT] += 1
        start = preferred_in_a_guess(orders_of(registers[m.ASKED]), job[m.ATTEMPT])
        job[m.ATTEMPT] = 0

    left = len(saved)
    count = len(building) - start
    copy(saved, building, start, count)
    restore(job[m.REAL])
    copy(building, saved, left, count)
    truncate(saved, job[m.REAL])
    return len(building) - count


def takes_a_search(seat: int, start: int) -> int:
    return job[m.BUDGETS + seat] and len(building) > start + 1


# ---------------------------------------------------------------- whether a seat may count face-down things


def is_tracked(player: int, seat: int) -> int:
    """Whether the seat can tell which faces the player has, in all their zones together."""
    return not table[player + m.UNTRACKED] >> seat & 1


def knows_all_in(within: int, seat: int) -> int:
    thing = table[within + m.FIRST]
    while thing and table[thing + m.KNOWN] >> seat & 1:
        thing = table[thing + m.NEXT]
    return not thing


def saw_all_destroyed(player: int, seat: int) -> int:
    """Whether the seat knows each thing that was destroyed in one of the player's zones."""
    for family in each(data, data[m.FAMILIES]):
        thing = table[family + m.OLDEST]
        while thing:
            is_unknown = not table[thing + m.KNOWN] >> seat & 1
            if is_unknown and not table[thing + m.ZONE] and tracked_holder(thing, seat) == player:
                return 0
            thing = table[thing + m.SIBLING]
    return 1
