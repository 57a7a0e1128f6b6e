"""Whole games, one after another, without leaving the engine. Each adds a row to `rows`.

The seeds are at the end of `job`, and `saved` starts with the table that every game starts from.

When the rules fail, the run is abandoned, and the driver calls the same entry again. So all progress is kept in `job`,
and none in variables. The entry then finds a game still under way, notes it as failed, and goes on to the next.
"""

from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.chance import clear_used_tallies, sow
from rulebender.interpreter.runtime.choices import follows_a_strategy
from rulebender.interpreter.runtime.lookups import player_at
from rulebender.interpreter.runtime.primitives import (
    building,
    data,
    job,
    push,
    registers,
    rows,
    saved,
    script,
    table,
    truncate,
    uses,
)
from rulebender.interpreter.runtime.search import begin_search, search
from rulebender.interpreter.runtime.snapshots import (
    answer,
    is_waiting,
    leave_game,
    restore,
    restore_all_but_tallies,
    save,
)
from rulebender.interpreter.runtime.strategies import (
    one_by_lot,
    preferred_while_waiting,
    rule_out_others,
    takes_a_search,
)


def play_at_random() -> None:
    """It never resumes a game, so an engine may leave out all that resuming takes."""
    take_up_batch()
    while has_seeds_left():
        start_game()
        note_game()


def play_with_bots() -> None:
    """A failure while a seat decides was in a guessed world, so the deciding is taken up, and the game goes on."""
    if job[m.ATTEMPT] == m.ATTEMPTS_AT_A_GUESS:  # they have all failed, and so has the game
        truncate(saved, job[m.REAL])
        job[m.ATTEMPT] = 0
        registers[m.FUEL] = 0  # if the steps ran out, it was not in the true game
    if not is_deciding():
        take_up_batch()
    while job[m.UNDER_WAY] or has_seeds_left():
        if not job[m.UNDER_WAY]:
            start_game()
        while is_deciding() or is_waiting():
            answer(answer_of_seat())
        note_game()


def is_deciding() -> int:
    return job[m.THINKING] or job[m.ATTEMPT]


def answer_of_seat() -> int:
    """For a seat that could not be answered on the spot."""
    if job[m.THINKING]:
        return search()
    if uses.strategies and (job[m.ATTEMPT] or follows_a_strategy(registers[m.ASKED])):
        start = preferred_while_waiting()
        if not takes_a_search(registers[m.ASKED], start):
            index = one_by_lot(start)
            truncate(building, start)
            return index
        rule_out_others(start)
        truncate(building, start)
    job[m.BUDGET] = job[m.BUDGETS + registers[m.ASKED]]
    begin_search()
    return search()


def has_seeds_left() -> int:
    return m.SEEDS + job[m.STARTED] < len(job)


def take_up_batch() -> None:
    if not len(saved):
        save()
    if job[m.UNDER_WAY]:
        note_failure()


def start_game() -> None:
    """Plays until a seat that is not random is asked, or else to the end."""
    seed = job[m.SEEDS + job[m.STARTED]] & m.HUGE - 1
    job[m.BOT_SEED] = seed
    job[m.STARTED] += 1
    job[m.UNDER_WAY] = 1
    if registers[m.UNWATCHED]:
        clear_used_tallies()
        restore_all_but_tallies(0)
    else:
        restore(0)
    registers[m.FACTLESS] = registers[m.RANDOM_SEATS] == data[m.EVERYONE]
    registers[m.UNNOTED] = registers[m.FACTLESS]
    registers[m.UNWATCHED] = registers[m.FACTLESS] and not data[m.BANNED_SEATS]
    sow(seed)
    script("play")


def note_game() -> None:
    ending = table[data[m.GAME] + m.ENDING]
    push(rows, registers[m.STATUS], ending, registers[m.DECISIONS])
    for seat in range(data[m.SEATS]):
        push(rows, table[player_at(seat) + m.PAYOFF])
    leave_game()
    script("note_metrics")
    job[m.UNDER_WAY] = 0


def note_failure() -> None:
    """It may have a part of a row already, if it was a metric that failed.

    Its row has its seed in place of an ending, and so is like no other, unless it ran out of steps.
    """
    width = m.ROW_HEADER + data[m.SEATS] + script("metric_count")
    truncate(rows, (job[m.STARTED] - 1) * width)
    if registers[m.FUEL] < 0:
        push(rows, m.RUNNING, m.OUT_OF_STEPS, registers[m.DECISIONS])
    else:
        push(rows, m.RUNNING, job[m.SEEDS + job[m.STARTED] - 1] & m.HUGE - 1, 0)
    for _ in range(width - m.ROW_HEADER):
        push(rows, 0)
    job[m.UNDER_WAY] = 0
