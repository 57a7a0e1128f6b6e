"""Random numbers, which are keyed by what they are for.

With one shared stream, a change to any part of a game would change all the luck after it. Here a draw is a hash of the
seed, of a key for what the draw is for, and of how often that key has been used. So two variants that are played on one
seed share their luck for as long as they can, and far fewer games are needed to tell them apart.
"""

from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.primitives import mix, options, push, registers, tallies, truncate


def sow(seed: int) -> None:
    registers[m.SEED] = mix(seed, 0)
    registers[m.RANDOM_SEED] = mix(seed, 1)


def draw(key: int) -> int:
    count = tally(key, 1)
    return mix(mix(key, registers[m.SEED]), count)


def tally(key: int, step: int) -> int:
    """How often a key has been used, before adding `step`.

    `tallies` is a small hash table, and each slot has a tag from its key above the count. Keys that find no slot of
    their own share one, which only makes their luck depend on each other.
    """
    tag = (key >> 24 & 0x3FFFFFFF) + 1
    slot = key & m.TALLY_SLOTS - 1
    tries = m.TALLY_TRIES
    while tries and tallies[slot] and tallies[slot] >> m.TALLY_BITS != tag:
        slot = (slot + 1) & m.TALLY_SLOTS - 1
        tries -= 1
    if registers[m.UNWATCHED] and not tallies[slot]:
        push(tallies, slot)
    entry = tallies[slot] or tag << m.TALLY_BITS
    tallies[slot] = entry + step
    return entry & m.TALLY_MASK


def clear_used_tallies() -> None:
    """After an UNWATCHED game, which lists its slots after the table. A short game uses only a few of them."""
    for at in range(m.TALLY_SLOTS, len(tallies)):
        tallies[tallies[at]] = 0
    truncate(tallies, m.TALLY_SLOTS)


def random_option(seed: int) -> int:
    """The index of the option that a random player would take. The game's luck is left as it was."""
    asked_before = tally(registers[m.ASKED_KEY], 0)
    return random_record(seed, asked_before) // registers[m.WIDTH]


def random_record(seed: int, asked_before: int) -> int:
    """The option whose key hashes lowest: uniform, and seldom changed by the coming or going of another option."""
    width = registers[m.WIDTH]
    if len(options) == width:
        return 0
    salt = mix(registers[m.ASKED_KEY] ^ asked_before, seed)
    best = 0
    lowest = m.HUGE
    for record in range(0, len(options), width):
        hashed = mix(options[record + m.OPTION_KEY], salt)
        if hashed < lowest:
            best = record
            lowest = hashed
    return best
