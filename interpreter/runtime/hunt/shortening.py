"""Looks for a cheaper trail to one mark, such as a failure, by editing the trail that it has."""

from rulebender.interpreter.runtime.hunt import hunt_map as h
from rulebender.interpreter.runtime.hunt.players import next_answer
from rulebender.interpreter.runtime.hunt.steps import (
    begin_game,
    go_back_to,
    may_go_on,
    play_option,
    replay_trail,
    roll,
    save_fork,
    take_up_try,
)
from rulebender.interpreter.runtime.hunt.temperaments import draw_temperament
from rulebender.interpreter.runtime.hunt.trails import close_trail, tidy_trails
from rulebender.interpreter.runtime.hunt.tries import take_model
from rulebender.interpreter.runtime.primitives import job, marks


def shorten() -> None:
    """Until PAUSE_AT, for the mark SHORTENING."""
    take_up_try()
    aim = job[h.SHORTENING]
    while job[h.WORK] < job[h.PAUSE_AT] and marks[aim + h.LENGTH]:
        tidy_trails()
        if roll(4):
            try_edits(aim)
        else:
            try_new_deal(aim)


def try_edits(aim: int) -> None:
    """Leaves a stretch of answers out, or puts fewer in its place."""
    model = marks[aim + h.MARK_TRAIL]
    length = marks[aim + h.LENGTH]
    start = roll(length)
    replay_trail(model, start)
    fork = save_fork()
    job[h.AIM_BETTERED] = 0
    for _ in range(8):
        if not job[h.AIM_BETTERED]:
            draw_hurried_temperament(aim)
            go_back_to(fork)
            stretch = 1 + roll(length - start if roll(2) else 1 << roll(5))
            take_model(model, start + stretch, length, roll(stretch + 1) if roll(2) else 0)
            play_while_cheaper(aim)


def try_new_deal(aim: int) -> None:
    """Most of a long game is spent waiting for the right cards, which another deal may bring sooner."""
    draw_hurried_temperament(aim)
    job[h.FREE_ANSWERS] = 0
    begin_game(roll(h.SEEDS), 0)
    length = marks[aim + h.LENGTH]
    if roll(2):
        take_model(marks[aim + h.MARK_TRAIL], roll(length), length, 0)
    play_while_cheaper(aim)


def draw_hurried_temperament(aim: int) -> None:
    """The last option of a menu is usually the one that passes."""
    draw_temperament(aim)
    if not roll(3):
        job[h.MANNER] = h.LAST_OPTION


def play_while_cheaper(aim: int) -> None:
    while may_go_on() and job[h.COST] < h.COST_MASK - (marks[aim + h.STANDING] & h.COST_MASK):
        play_option(next_answer(), 0)
    close_trail()
