"""The answers of games, as they are kept and followed. The trail of the try in hand is the last in `trails`."""

from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.hunt import hunt_map as h
from rulebender.interpreter.runtime.primitives import copy, job, marks, mix, options, push, registers, trails, truncate


def trail_length() -> int:
    return len(trails) - job[h.TRAIL] - h.ANSWERS


def open_trail(seed: int, model: int, length: int) -> None:
    """It begins with so many answers of another."""
    job[h.TRAIL] = len(trails)
    job[h.KEPT] = 0
    push(trails, 0, seed, 0, 0)
    copy(trails, job, h.MANNER, h.TEMPERAMENT_SIZE)
    copy(trails, trails, model + h.ANSWERS, length)


def close_trail() -> None:
    """Keeps as much of it as some mark needs."""
    if job[h.KEPT]:
        trails[job[h.TRAIL] + h.SIZE] = job[h.KEPT] - 1
        truncate(trails, job[h.TRAIL] + h.ANSWERS + job[h.KEPT] - 1)
    else:
        truncate(trails, job[h.TRAIL])
    job[h.TRAIL] = 0


# ---------------------------------------------------------------- answers


def question_hash() -> int:
    is_chance = registers[m.ASKED] == m.CHANCE
    return is_chance << h.CHANCE_SHIFT - h.QUESTION_SHIFT | mix(registers[m.ASKED_KEY], 0) & h.QUESTION_MASK


def option_hash(index: int) -> int:
    return hash_of_key(options[index * registers[m.WIDTH] + m.OPTION_KEY])


def hash_of_key(key: int) -> int:
    return mix(key, 0) & h.OPTION_MASK


def answer_word(index: int) -> int:
    return question_hash() << h.QUESTION_SHIFT | option_hash(index) << h.OPTION_SHIFT | index


def option_count() -> int:
    return len(options) // registers[m.WIDTH]


def option_like(word: int) -> int:
    """The index of the option that an answer of another game names, or NO_ANSWER."""
    wanted = word >> h.OPTION_SHIFT & h.OPTION_MASK
    count = option_count()
    index = word & h.INDEX_MASK
    if index < count and option_hash(index) == wanted:
        return index
    for index in range(count):
        if option_hash(index) == wanted:
            return index
    return h.NO_ANSWER


def copied_answer() -> int:
    """The model's next answer to this question, or NO_ANSWER. Those that it gave to other questions are passed over."""
    question = question_hash()
    is_chance = registers[m.ASKED] == m.CHANCE
    passes = 1 if is_chance else h.LOOK_AHEAD
    at = job[h.MODEL]
    while passes and at < job[h.MODEL_END] and at < len(trails):
        word = trails[at]
        at += 1
        if word >> h.QUESTION_SHIFT == question:
            job[h.MODEL] = at
            index = option_like(word)
            # A shuffle goes on to the next card, if this one has been placed already.
            if index != h.NO_ANSWER or not is_chance:
                return index
        elif not word >> h.CHANCE_SHIFT:
            passes -= 1
    return h.NO_ANSWER


# ---------------------------------------------------------------- making room


def tidy_trails() -> None:
    """Between tries. If the trails that marks need are too many, only those of conditions and failures are kept."""
    if len(trails) < h.TRAILS_ROOM:
        return
    drop_unused_trails()
    if len(trails) > h.TRAILS_ROOM >> 1:
        forget_trails(h.NEAR_SIDE)
    if len(trails) > h.TRAILS_ROOM >> 1:
        forget_trails(h.NEAR_BREAKING)


def forget_trails(least_sort: int) -> None:
    for mark in range(h.FIRST_MARK, len(marks), h.MARK_SIZE):
        if marks[mark + h.SORT] < least_sort:
            marks[mark + h.MARK_TRAIL] = 0
    drop_unused_trails()


def drop_unused_trails() -> None:
    job[h.WORK] += len(trails) >> 2
    job[h.REMEMBERED] = job[h.REMEMBERED_END]
    for mark in range(h.FIRST_MARK, len(marks), h.MARK_SIZE):
        trail = marks[mark + h.MARK_TRAIL]
        if trail and trails[trail + h.NEEDED] <= marks[mark + h.LENGTH]:
            trails[trail + h.NEEDED] = marks[mark + h.LENGTH] + 1
    plan_new_places()
    for mark in range(h.FIRST_MARK, len(marks), h.MARK_SIZE):
        if marks[mark + h.MARK_TRAIL]:
            marks[mark + h.MARK_TRAIL] = trails[marks[mark + h.MARK_TRAIL] + h.NEW_PLACE]
    slide_trails()


def plan_new_places() -> None:
    place = h.FIRST_TRAIL
    trail = h.FIRST_TRAIL
    while trail < len(trails):
        trails[trail + h.NEW_PLACE] = place
        if trails[trail + h.NEEDED]:
            place += h.ANSWERS + trails[trail + h.NEEDED] - 1
        trail += h.ANSWERS + trails[trail + h.SIZE]


def slide_trails() -> None:
    place = h.FIRST_TRAIL
    trail = h.FIRST_TRAIL
    while trail < len(trails):
        following = trail + h.ANSWERS + trails[trail + h.SIZE]
        size = trails[trail + h.NEEDED] - 1
        if size >= 0:
            trails[trail + h.SIZE] = size
            trails[trail + h.NEEDED] = 0
            for offset in range(h.ANSWERS + size):
                trails[place + offset] = trails[trail + offset]
            place += h.ANSWERS + size
        trail = following
    truncate(trails, place)
