"""One iteration of the search: a contender is played in a guessed world, and the game is played on from there."""

from rulebender.dsl import limits
from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.lookups import player_at
from rulebender.interpreter.runtime.option_keys import key_for_seat, option_key
from rulebender.interpreter.runtime.primitives import (
    copy,
    data,
    job,
    mix,
    options,
    registers,
    saved,
    script,
    table,
    tree,
    truncate,
    uses,
)
from rulebender.interpreter.runtime.search_tree import credit, select
from rulebender.interpreter.runtime.snapshots import answer, is_waiting, leave_game, restore, save


def descend(index: int) -> None:
    """Follows the tree until it adds a node, and plays on from there.

    Rivals play on at random, since their blunders cancel out. A team's would only add up, so it plays with care.
    """
    horizon = m.CAREFUL_HORIZON if job[m.TOGETHER] else job[m.HORIZON]
    limit = registers[m.DECISIONS] + horizon
    registers[m.DECISION_LIMIT] = limit if limit < limits.DECISIONS else limits.DECISIONS
    mover = registers[m.ASKED]
    take(index)
    job[m.FIRST_SCORE] = score_of(mover)
    while tree[job[m.PATH] + m.VISITS] and is_waiting():
        take(select() if has_a_choice() else 0)
    if job[m.TOGETHER]:
        while is_waiting():
            answer(likely_option() if has_a_choice() else 0)
    elif is_waiting():
        registers[m.RANDOM_SEATS] = data[m.EVERYONE]
        if not uses.face_down_hooks:  # whose running depends on what the seat that guessed knows
            registers[m.UNWATCHED] = not data[m.BANNED_SEATS]
        answer(m.AT_RANDOM)


def has_a_choice() -> int:
    return len(options) > registers[m.WIDTH]


def take(index: int) -> None:
    """Answers, and has each seat note as much of the option as it can see once it has been taken."""
    mover = registers[m.ASKED]
    secret = registers[m.ASKED_IN_SECRET]
    width = registers[m.WIDTH]
    record = len(saved)
    copy(saved, options, index * width, width)
    as_the_mover_saw_it = option_key(record, mover)
    answer(index)
    for seat in range(data[m.SEATS]):
        if seat == mover:
            seen = as_the_mover_saw_it
        elif secret:
            seen = 0
        else:
            seen = key_for_seat(record, width, seat, 0)
        job[m.CONTEXTS + seat] = mix(job[m.CONTEXTS + seat], seen)
    truncate(saved, record)


def likely_option() -> int:
    """Of a few options, spread evenly from one drawn by lot, that which leaves the mover best off."""
    mover = registers[m.ASKED]
    count = len(options) // registers[m.WIDTH]
    first = mix(registers[m.SEED], registers[m.DECISIONS]) % count
    tries = count if count < m.GLANCES else m.GLANCES
    start = save()
    best = 0
    highest = -m.HUGE
    for turn in range(tries):
        index = (first + turn * count // tries) % count
        answer(index)
        standing = score_of(mover) + (payoff_of(mover) << 31)  # any payoff outweighs any score
        if standing > highest:
            best = index
            highest = standing
        restore(start)
    truncate(saved, start)
    return best


def score_of(seat: int) -> int:
    leave_game()
    points = script("score", player_at(seat))
    registers[m.UNWINDING] = 1
    return points


def payoff_of(seat: int) -> int:
    """A game that has not ended pays nothing."""
    if registers[m.STATUS] == m.OVER:
        return table[player_at(seat) + m.PAYOFF]
    return 0


def learn() -> None:
    """Credits the moves of this iteration with how it came out. A greedy bot has made only one."""
    for seat in range(data[m.SEATS]):
        if job[m.BUDGET] != m.GREEDY or seat == tree[job[m.PATH] + m.MOVER]:
            credit(seat, payoff_of(seat), score_of(seat))
