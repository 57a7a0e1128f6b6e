"""Decisions and chance."""

from rulebender.dsl import limits
from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.library import zone
from rulebender.interpreter.runtime.primitives import (
    RECORDING,
    data,
    emit_words,
    fail,
    labels,
    mix,
    options,
    push,
    registers,
    script,
    suspend,
    table,
    tallies,
    truncate,
    words,
)


def tally(key: int, step: int) -> int:
    """How often a key has been used, before adding `step`.

    Chance is a hash of what it is for and of this count, rather than one shared stream, so that a change to one part
    of a game leaves the luck of the rest alone. Keys that find no slot of their own share one, which only costs that.
    """
    tag = (key >> 24 & 0x3FFFFFFF) + 1
    slot = key & m.TALLY_SLOTS - 1
    tries = 8
    while tries and tallies[slot] and tallies[slot] >> 32 != tag:
        slot = slot + 1 & m.TALLY_SLOTS - 1
        tries -= 1
    entry = tallies[slot] or tag << 32
    tallies[slot] = entry + step
    return entry & 0xFFFFFFFF


def draw(key: int) -> int:
    count = tally(key, 1)
    return mix(mix(key, registers[m.SEED]), count)


def random_option(seed: int) -> int:
    return random_record(seed, tally(registers[m.ASKED_KEY], 0)) // registers[m.WIDTH]


def random_record(seed: int, asked_before: int) -> int:
    """The option whose key hashes lowest: uniform, and seldom changed by the coming or going of another option."""
    width = registers[m.WIDTH]
    if len(options) == width:
        return 0
    salt = mix(registers[m.ASKED_KEY] ^ asked_before, seed)
    best = 0
    lowest = 1 << 62
    at = 0
    while at < len(options):
        hashed = mix(options[at + m.OPTION_KEY], salt)
        best = at if hashed < lowest else best
        lowest = hashed if hashed < lowest else lowest
        at += width
    return best


def seat_of(player: int) -> int:
    return table[player + m.SEAT] if player else fail(m.NOBODY_TO_ASK)


def ask(seat: int, key: int, width: int, secret: int) -> int:
    """Where in `options` the answer's record starts; or NO_OPTIONS, or AGAIN."""
    if not len(options):
        return m.NO_OPTIONS
    if len(options) > limits.OPTIONS * width:
        fail(m.TOO_MANY_OPTIONS)
    registers[m.ASKED] = seat
    registers[m.ASKED_KEY] = key ^ (seat + 1) * 0x9E3779B1
    registers[m.WIDTH] = width
    index = m.AT_RANDOM
    if seat >= 0 and registers[m.CHECKING]:
        script("check_invariants")
    if seat < 0 or not registers[m.RANDOM_SEATS] >> seat & 1 or registers[m.DECISIONS] >= registers[m.DECISION_LIMIT]:
        registers[m.STATUS] = m.WAITING
        registers[m.ASKED_IN_SECRET] = secret
        suspend()
        registers[m.STATUS] = m.RUNNING
        index = registers[m.ANSWER]
        if index == m.AGAIN:
            return m.AGAIN
    asked_before = tally(registers[m.ASKED_KEY], 1)
    record = random_record(registers[m.RANDOM_SEED], asked_before) if index == m.AT_RANDOM else index * width
    registers[m.DECISIONS] += seat >= 0
    registers[m.FUEL] = limits.STEPS
    things = options[record + m.BRANCH] & (1 << m.BRANCH_SHIFT) - 1
    at = record + m.ARGUMENTS
    while things:
        if things & 1 and note_pick(options[at], 1 << seat if seat >= 0 else 0):
            secret = 1
        things >>= 1
        at += 1
    if RECORDING:
        index = record // width
        truncate(words, labels[index + 2] if index + 2 < len(labels) else len(words))
        emit_words(labels[index + 1], m.CHOSE, seat, index, secret)
        truncate(words, 0)
    return record


def note_pick(thing: int, pickers: int) -> int:
    """Marks a thing picked from a zone that not everybody sees, so that its next move gives nothing away."""
    within = zone(thing)
    if not within or table[within + m.VIEWERS] == data[m.EVERYONE]:
        return 0
    table[thing + m.PICKED] = m.WAS_PICKED | pickers
    return 1


def finish(status: int) -> None:
    registers[m.STATUS] = status
    if RECORDING:
        start = len(words)
        for seat in range(data[m.SEATS]):
            push(words, table[data[m.PLAYERS] + seat * data[m.PLAYER_SIZE] + m.PAYOFF])
        emit_words(start, m.ENDED, table[data[m.GAME] + m.ENDING], status)
        truncate(words, start)
    if registers[m.CHECKING]:
        script("check_invariants")
    suspend()


def sow(seed: int) -> None:
    registers[m.SEED] = mix(seed, 0)
    registers[m.RANDOM_SEED] = mix(seed, 1)
