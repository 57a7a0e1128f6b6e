"""Starting a game, answering it, and going back to a fork. `saved` starts with the table that games start from.

When the rules fail, the run is abandoned, and the driver calls the same entry again. So the entries begin with
`take_up_try`, and keep in `job` whatever must outlast that.
"""

from rulebender.dsl import limits
from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.chance import sow
from rulebender.interpreter.runtime.hunt import hunt_map as h
from rulebender.interpreter.runtime.hunt.layouts import note_layouts
from rulebender.interpreter.runtime.hunt.marks import mark_for, offer_extremes, offer_value
from rulebender.interpreter.runtime.hunt.meetings import note_meetings, note_pick_of
from rulebender.interpreter.runtime.hunt.trails import answer_word, close_trail, open_trail, trail_length
from rulebender.interpreter.runtime.primitives import (
    copy,
    job,
    marks,
    mix,
    options,
    push,
    registers,
    rows,
    saved,
    script,
    table,
    trails,
    truncate,
)
from rulebender.interpreter.runtime.snapshots import answer, is_waiting, leave_game, restore, save


def roll(sides: int) -> int:
    """From 0."""
    job[h.DICE] += 1
    return mix(0, job[h.DICE]) % sides


def may_go_on() -> int:
    return is_waiting() and trail_length() < h.LONGEST_TRAIL and job[h.WORK] < job[h.STOP_AT]


def is_shuffling() -> int:
    return options[m.BRANCH] >> m.BRANCH_SHIFT == m.SHUFFLE_BRANCH


# ---------------------------------------------------------------- playing


def begin_game(seed: int, is_replay: int) -> None:
    """Opens a trail, and plays to the first question."""
    open_trail(seed, 0, 0)
    restore(0)
    truncate(saved, job[h.SAVED_END])
    for counter in range(h.LAST_ACTOR, len(job)):
        job[counter] = 0
    job[h.WORK] += len(job) >> 2
    job[h.COST] = 0
    registers[m.MANUAL_CHANCE] = job[h.DICTATES]
    sow(seed)
    begin_step(is_replay)
    script("play")
    end_step()


def play_option(index: int, is_replay: int) -> None:
    push(trails, answer_word(index))
    is_decision = registers[m.ASKED] != m.CHANCE
    job[h.COST] += h.COST_OF_A_DECISION if is_decision else 1
    begin_step(is_replay)
    if is_decision:
        note_subjects(index * registers[m.WIDTH])
    answer(index)
    end_step()


def begin_step(is_replay: int) -> None:
    job[h.BASE] = 0 if is_replay else h.ZERO << h.COST_BITS | h.COST_MASK - job[h.COST]
    job[h.REPLAYING] = is_replay
    job[h.NEWS] = 0
    job[h.ACTORS] = 0


def note_subjects(record: int) -> None:
    things = options[record + m.BRANCH] & m.THINGS_MASK
    argument = record + m.ARGUMENTS
    while things:
        if things & 1:
            note_pick_of(options[argument])
        things >>= 1
        argument += 1


def end_step() -> None:
    charge_step()
    if job[h.BASE] and job[h.ACTORS]:
        note_meetings()
    if job[h.BASE] and registers[m.ASKED] != m.CHANCE:
        note_layouts()
    if job[h.BASE] and registers[m.STATUS] >= m.OVER:
        note_metrics()


def charge_step() -> None:
    job[h.WORK] += 20 + (len(options) >> 2) + (limits.STEPS - registers[m.FUEL] >> 1)
    if registers[m.ASKED] != m.CHANCE:
        job[h.WORK] += len(table) >> 6  # which `old` may have copied


def note_metrics() -> None:
    truncate(rows, 0)
    leave_game()
    script("note_metrics")
    for number in range(len(rows)):
        offer_extremes(h.EXTREME, h.OF_A_METRIC, number, rows[number])


def replay_trail(trail: int, length: int) -> None:
    """Plays the first so many answers of a trail of this hunt again."""
    begin_game(trails[trail + h.SEED], 1)
    for at in range(trail + h.ANSWERS, trail + h.ANSWERS + length):
        play_option(trails[at] & h.INDEX_MASK, 1)


# ---------------------------------------------------------------- forks


def save_fork() -> int:
    """Keeps the game as it stands, with its trail, and says where."""
    fork = len(saved)
    job[h.KEPT] = trail_length() + 1
    push(saved, job[h.TRAIL], trail_length(), job[h.COST], len(job) - h.LAST_ACTOR)
    copy(saved, job, h.LAST_ACTOR, len(job) - h.LAST_ACTOR)
    save()
    job[h.FORK_END] = len(saved)
    close_trail()
    return fork


def go_back_to(fork: int) -> None:
    """Opens a trail from there."""
    trail = saved[fork + h.FORK_TRAIL]
    open_trail(trails[trail + h.SEED], trail, saved[fork + h.FORK_LENGTH])
    job[h.COST] = saved[fork + h.FORK_COST]
    truncate(job, h.LAST_ACTOR)
    copy(job, saved, fork + h.FORK_HEADER, saved[fork + h.FORK_COUNTS])
    restore(fork + h.FORK_HEADER + saved[fork + h.FORK_COUNTS])
    job[h.WORK] += 8 + (job[h.FORK_END] - fork + trail_length() >> 4)


# ---------------------------------------------------------------- failures


def take_up_try() -> None:
    if not len(saved):
        save()
        job[h.SAVED_END] = len(saved)
    if not job[h.TRAIL]:
        return
    charge_step()
    job[h.WORK] += 2_000  # for the way out to the driver, and back
    if job[h.GLANCING]:
        job[h.FAILED_GLANCES] += 1
    elif job[h.FAILURE] == h.NO_ROOM or job[h.FAILURE] == m.TOO_MANY_OPTIONS:
        job[h.CUT_OFF] += 1  # perhaps only because chance was asked, and has too many ways to fall
    else:
        begin_step(0)
        note_failure_of_rules(job[h.FAILURE])
    job[h.GLANCING] = 0
    job[h.IN_INVARIANT] = 0
    close_trail()


def note_failure_of_rules(failure: int) -> None:
    """The runtime's failures share a number, so their line tells them apart; but a limit may be met on any line."""
    is_told_by_line = failure >= m.OVERFLOW and failure <= m.TOO_MANY_SECRETS
    site = job[h.SITE] if is_told_by_line else 0
    mark = mark_for(h.FAILED, failure, site << 1 | job[h.IN_INVARIANT])
    if mark and not marks[mark + h.STANDING]:
        job[h.FAILURES_FOUND] += 1
        marks[mark + h.IS_IN_INVARIANT] = job[h.IN_INVARIANT]
    offer_value(mark, 0)
