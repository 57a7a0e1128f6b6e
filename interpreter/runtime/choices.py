"""Asking a seat to choose, and ending the game. These are the only two places where a game waits."""

from rulebender.dsl import limits
from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.bans import drop_banned_options
from rulebender.interpreter.runtime.chance import random_record, tally
from rulebender.interpreter.runtime.knowledge import note_pick
from rulebender.interpreter.runtime.lookups import player_at
from rulebender.interpreter.runtime.primitives import (
    RECORDING,
    data,
    emit_words,
    fail,
    labels,
    options,
    push,
    registers,
    script,
    suspend,
    table,
    truncate,
    uses,
    words,
)
from rulebender.interpreter.runtime.strategies import answer_on_the_spot


def seat_of(player: int) -> int:
    if player:
        return table[player + m.SEAT]
    return fail(m.NOBODY_TO_ASK)


def ask(seat: int, key: int, width: int, secret: int) -> int:
    """Asks for one of the records in `options`, and says where it starts; or gives NO_OPTIONS, or AGAIN.

    The seat may be CHANCE. The key stands for the place in the script, and `width` is the size of each record.
    """
    if not len(options):
        return m.NO_OPTIONS
    if len(options) > limits.OPTIONS * width:
        fail(m.TOO_MANY_OPTIONS)
    if not registers[m.UNWATCHED] and data[m.BANNED_SEATS]:
        drop_banned_options(seat, width)
    registers[m.ASKED] = seat
    registers[m.ASKED_KEY] = key ^ (seat + 1) * 0x9E3779B1  # so that each seat has luck of its own
    registers[m.WIDTH] = width
    if seat != m.CHANCE and registers[m.CHECKING]:
        script("check_invariants")

    index = m.AT_RANDOM if answers_at_random(seat) else m.UNDECIDED
    if uses.strategies and follows_a_strategy(seat):
        index = answer_on_the_spot(seat)
    if index == m.UNDECIDED:
        registers[m.STATUS] = m.WAITING
        registers[m.ASKED_IN_SECRET] = secret
        suspend()
        registers[m.STATUS] = m.RUNNING
        index = registers[m.ANSWER]
        if index == m.AGAIN:
            return m.AGAIN

    # It is tallied however it was answered, so that a random player's later answers do not depend on that.
    asked_before = tally(registers[m.ASKED_KEY], 1)
    record = random_record(registers[m.RANDOM_SEED], asked_before) if index == m.AT_RANDOM else index * width
    pickers = 0
    if seat != m.CHANCE:
        registers[m.DECISIONS] += 1
        pickers = 1 << seat
    registers[m.FUEL] = limits.STEPS

    # To pick a thing that not everybody can see is to choose in secret.
    things = 0 if registers[m.UNWATCHED] else options[record + m.BRANCH] & m.THINGS_MASK
    argument = record + m.ARGUMENTS
    while things:
        if things & 1 and note_pick(options[argument], pickers):
            secret = 1
        things >>= 1
        argument += 1
    if RECORDING:
        announce_choice(seat, record // width, secret)
    return record


def answers_at_random(seat: int) -> int:
    """Such a seat is answered on the spot, so a game between random players never has to wait."""
    return (
        seat != m.CHANCE
        and (registers[m.UNWATCHED] or registers[m.RANDOM_SEATS] >> seat & 1)
        and registers[m.DECISIONS] < registers[m.DECISION_LIMIT]
    )


def follows_a_strategy(seat: int) -> int:
    return (
        registers[m.STRATEGY_SEATS]
        and seat != m.CHANCE
        and registers[m.STRATEGY_SEATS] >> seat & 1
        and registers[m.DECISIONS] < registers[m.DECISION_LIMIT]
    )


def announce_choice(seat: int, index: int, secret: int) -> None:
    """Emits the label of an option. `labels` has the prompt first, and each label ends where the next begins."""
    label = index + 1
    if label + 1 < len(labels):
        truncate(words, labels[label + 1])
    emit_words(labels[label], m.CHOSE, seat, index, secret)
    truncate(words, 0)


def finish(status: int) -> None:
    """Ends the game from however deep a call, by waiting for an answer that never comes."""
    registers[m.STATUS] = status
    if RECORDING:
        start = len(words)
        for seat in range(data[m.SEATS]):
            push(words, table[player_at(seat) + m.PAYOFF])
        emit_words(start, m.ENDED, table[data[m.GAME] + m.ENDING], status)
        truncate(words, start)
    if registers[m.CHECKING]:
        script("check_invariants")
    suspend()
