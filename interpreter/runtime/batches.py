"""Whole games, one after another, without leaving the engine. `saved` starts with the table that they start from.

When the rules fail, the run is abandoned, and the driver calls the same entry again: it notes the failure and goes on.
"""

from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.choices import sow
from rulebender.interpreter.runtime.primitives import data, job, push, registers, rows, saved, script, table, truncate
from rulebender.interpreter.runtime.search import begin_search, search
from rulebender.interpreter.runtime.snapshots import answer, is_waiting, leave_game, player_at, restore, save


def play_at_random() -> None:
    """Never resumes a game, so an engine may leave out all that resuming takes."""
    take_up_batch()
    while m.SEEDS + job[m.STARTED] < len(job):
        start_game()
        note_game()


def play_with_bots() -> None:
    if not job[m.THINKING]:
        take_up_batch()
    while job[m.UNDER_WAY] or m.SEEDS + job[m.STARTED] < len(job):
        if not job[m.UNDER_WAY]:
            start_game()
        while job[m.THINKING] or is_waiting():
            if not job[m.THINKING]:
                job[m.BUDGET] = job[m.BUDGETS + registers[m.ASKED]]
                begin_search()
            answer(search())
        note_game()


def take_up_batch() -> None:
    if not len(saved):
        save()
    if job[m.UNDER_WAY]:
        width = m.ROW_HEADER + data[m.SEATS] + script("metric_count")
        truncate(rows, (job[m.STARTED] - 1) * width)
        for _ in range(width):
            push(rows, 0)
        job[m.UNDER_WAY] = 0


def start_game() -> None:
    job[m.BOT_SEED] = job[m.SEEDS + job[m.STARTED]] & (1 << 62) - 1
    job[m.STARTED] += 1
    job[m.UNDER_WAY] = 1
    restore(0)
    sow(job[m.BOT_SEED])
    script("play")


def note_game() -> None:
    push(rows, registers[m.STATUS], table[data[m.GAME] + m.ENDING], registers[m.DECISIONS])
    for seat in range(data[m.SEATS]):
        push(rows, table[player_at(seat) + m.PAYOFF])
    leave_game()
    script("note_metrics")
    job[m.UNDER_WAY] = 0
