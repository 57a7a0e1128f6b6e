"""Whole games, one after another, without leaving the engine. Each adds a row to `rows`.

The seeds are at the end of `job`, and `saved` starts with the table that every game starts from.

When the rules fail, the run is abandoned, and the driver calls the same entry again. So all progress is kept in `job`,
and none in variables. The entry then finds a game still under way, notes it as failed, and goes on to the next.
"""

from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.chance import sow
from rulebender.interpreter.runtime.lookups import player_at
from rulebender.interpreter.runtime.primitives import (
    data,
    job,
    push,
    registers,
    rows,
    saved,
    script,
    table,
    truncate,
)
from rulebender.interpreter.runtime.search import begin_search, search
from rulebender.interpreter.runtime.snapshots import answer, is_waiting, leave_game, restore, save


def play_at_random() -> None:
    """It never resumes a game, so an engine may leave out all that resuming takes."""
    take_up_batch()
    while has_seeds_left():
        start_game()
        note_game()


def play_with_bots() -> None:
    """A failure during a search was in a guessed world, so it is the search that is taken up, and the game goes on."""
    if not job[m.THINKING]:
        take_up_batch()
    while job[m.UNDER_WAY] or has_seeds_left():
        if not job[m.UNDER_WAY]:
            start_game()
        while job[m.THINKING] or is_waiting():
            if not job[m.THINKING]:
                job[m.BUDGET] = job[m.BUDGETS + registers[m.ASKED]]
                begin_search()
            answer(search())
        note_game()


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
    restore(0)
    registers[m.FACTLESS] = registers[m.RANDOM_SEATS] == data[m.EVERYONE]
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
    """Its row is all zeros. It may have a part of one already, if it was a metric that failed."""
    width = m.ROW_HEADER + data[m.SEATS] + script("metric_count")
    truncate(rows, (job[m.STARTED] - 1) * width)
    for _ in range(width):
        push(rows, 0)
    job[m.UNDER_WAY] = 0
