"""The hunt: one try after another, each from the set-up or from a kept position.

A position is reached again by replaying its trail, often to a point a little earlier, since the best position for a
mark may be one from which the game is already lost. Several tries then go on from that *fork*.
"""

from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.hunt import hunt_map as h
from rulebender.interpreter.runtime.hunt.aims import charge_aim, next_aim
from rulebender.interpreter.runtime.hunt.dealing_again import swap_in_cards
from rulebender.interpreter.runtime.hunt.players import may_glance, next_answer, note_scores
from rulebender.interpreter.runtime.hunt.steps import (
    begin_game,
    begin_step,
    go_back_to,
    is_shuffling,
    may_go_on,
    note_failure_of_rules,
    play_option,
    replay_trail,
    roll,
    save_fork,
    take_up_try,
)
from rulebender.interpreter.runtime.hunt.temperaments import (
    draw_focus,
    draw_temperament,
    favour_what_was_dealt,
    play_evenly,
)
from rulebender.interpreter.runtime.hunt.trails import close_trail, tidy_trails, trail_length
from rulebender.interpreter.runtime.primitives import job, marks, registers, trails, truncate
from rulebender.interpreter.runtime.snapshots import is_waiting


def hunt() -> None:
    """Until PAUSE_AT, or until it has found a failure of a new sort."""
    failures = job[h.FAILURES_FOUND]
    take_up_try()
    while job[h.WORK] < job[h.PAUSE_AT] and job[h.FAILURES_FOUND] == failures:
        charge_aim()
        if job[h.REMEMBERED] < job[h.REMEMBERED_END]:
            follow_remembered()
            job[h.AIM_BEGAN] = job[h.WORK]
        else:
            tidy_trails()
            job[h.AIM] = next_aim()
            if job[h.AIM]:
                try_from(job[h.AIM])
            else:
                try_new_game()


def follow_remembered() -> None:
    model = job[h.REMEMBERED]
    job[h.REMEMBERED] = model + h.ANSWERS + trails[model + h.SIZE]
    job[h.TRIES] += 1
    play_evenly()
    begin_game(0, 0)
    follow_whole(model)
    close_trail()


def follow_whole(model: int) -> None:
    """As nearly as the game allows. It gives up once it has strayed so far that no answers fit."""
    take_model(model, 0, trails[model + h.SIZE], 0)
    misses = 0
    while job[h.MODEL] < job[h.MODEL_END] and misses < h.LOOK_AHEAD and may_go_on():
        model_before = job[h.MODEL]
        is_free = is_shuffling()
        play_option(next_answer(), 0)
        misses = misses + (not is_free) if job[h.MODEL] == model_before else 0
    job[h.MODEL] = 0


def try_new_game() -> None:
    job[h.TRIES] += 1
    draw_temperament(0)
    begin_game(roll(h.SEEDS), 0)
    play_on(h.LONGEST_TRY)
    if job[h.MUST_END] and not roll(4):
        try_to_finish()
    close_trail()


def try_from(aim: int) -> None:
    model = marks[aim + h.MARK_TRAIL]
    length = marks[aim + h.LENGTH]
    start = length - steps_back(length, marks[aim + h.FRUITLESS])
    replay_trail(model, start)
    if not is_waiting() and start:
        close_trail()
        start -= 1
        replay_trail(model, start)
    is_dealt_again = job[h.DICTATES] and marks[h.FACES] and not roll(3) and replay_with_other_cards(aim)
    enough = work_worth_a_fork()
    fork = save_fork()
    tries = 0
    while is_worth_another(tries, enough):
        tries += 1
        if is_dealt_again and roll(2):
            favour_what_was_dealt()
        else:
            draw_temperament(aim)
        go_back_to(fork)
        draw_model(model, start, length)
        try_on()


def replay_with_other_cards(aim: int) -> int:
    """Plays to the game in hand again, with other cards dealt to the hands. It says whether any could be."""
    draw_focus(aim)
    if not swap_in_cards():
        return 0
    edited = job[h.TRAIL]
    job[h.KEPT] = trail_length() + 1
    close_trail()
    play_evenly()
    begin_game(0, 0)
    follow_whole(edited)
    for offset in range(h.FOCUS_SIZE):
        job[h.DEALT + offset] = job[h.FOCUS + offset]
    return 1


def work_worth_a_fork() -> int:
    """The tries from a fork are to be worth the work of getting there."""
    job[h.AIM_BETTERED] = 0
    return job[h.WORK] + 3 * (job[h.WORK] - job[h.AIM_BEGAN])


def is_worth_another(tries: int, enough: int) -> int:
    return not job[h.AIM_BETTERED] and tries < h.MOST_TRIES_FROM_A_FORK and (tries < 2 or job[h.WORK] < enough)


def try_on() -> None:
    job[h.TRIES] += 1
    play_on(2 << roll(8) if roll(8) else h.LONGEST_TRY)
    if job[h.MUST_END] and not roll(64):
        try_to_finish()
    close_trail()


def steps_back(length: int, fruitless: int) -> int:
    """None or a few at first. The longer that brings nothing, the likelier it is that an early answer must change."""
    lot = roll(8 if fruitless > 3 else 5)
    if lot < 2:
        return 0
    back = roll(length + 1) if lot > 4 else 1 + roll(1 << roll(6))
    return back if back < length else length


def draw_model(model: int, start: int, length: int) -> None:
    """A try may change a few answers and then go on as its trail did. It may also repeat its last few in a loop."""
    lot = roll(8)
    if lot < 2 and start < length:
        take_model(model, start, length, 0)
        job[h.SLIPS] = 1 + (length - start >> 1)
    elif lot < 4 and start < length:
        take_model(model, start + roll(1 << roll(4)), length, roll(1 << roll(4)) + (lot & 1))
    elif lot < 6 and start:
        period = 1 + roll(2 << roll(5))
        take_model(job[h.TRAIL], start - period if period < start else 0, h.LONGEST_TRAIL, 0)
        job[h.IS_LOOPING] = 1


def take_model(model: int, start: int, end: int, free_answers: int) -> None:
    job[h.MODEL] = model + h.ANSWERS + start
    job[h.MODEL_END] = model + h.ANSWERS + end
    job[h.FREE_ANSWERS] = free_answers
    job[h.IS_LOOPING] = 0
    job[h.SLIPS] = 0


def play_on(patience: int) -> None:
    """Until so many answers in a row have brought no news. Those of a shuffle, or of a trail's rest, do not count."""
    left = patience
    while left and may_go_on():
        model_before = job[h.MODEL]
        is_free = is_shuffling()
        play_option(next_answer(), 0)
        if job[h.HAS_SCORE] and not is_free and may_glance() and not roll(4):
            note_scores()
        is_copied = job[h.MODEL] != model_before and not job[h.IS_LOOPING]
        if job[h.NEWS]:
            left = patience
        elif not is_free and not is_copied:
            left -= 1


def try_to_finish() -> None:
    """Random players must be able to end the game from here."""
    if registers[m.DECISIONS] > h.WATCHED_DECISIONS:
        return
    length = trail_length()
    cost = job[h.COST]
    play_evenly()
    while may_go_on():
        play_option(next_answer(), 1)
    if registers[m.STATUS] == m.WAITING and not is_waiting():
        truncate(trails, job[h.TRAIL] + h.ANSWERS + length)
        job[h.COST] = cost
        begin_step(0)
        note_failure_of_rules(h.NEVER_ENDS)
        job[h.MUST_END] = 0
