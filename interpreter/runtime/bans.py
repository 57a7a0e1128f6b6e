"""Keeping a card from some seats, which is how the lab learns what it is worth to them."""

from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.builtin_functions import controller
from rulebender.interpreter.runtime.primitives import RECORDING, data, labels, options, table, truncate, words


def face_allowed(face: int, owner: int) -> int:
    """The face that a thing gets when it is created for this owner."""
    if owner and face == data[m.BANNED_FACE] and data[m.BANNED_SEATS] >> table[owner + m.SEAT] & 1:
        return data[m.BANNED_STAND_IN]
    return face


def drop_banned_options(seat: int, width: int) -> None:
    """A seat that would be left with no option keeps them all."""
    if seat == m.CHANCE or data[m.BANNED_STAND_IN] or not data[m.BANNED_SEATS] >> seat & 1:
        return
    allowed = 0
    for record in range(0, len(options), width):
        allowed += not is_banned(record, seat)
    if not allowed or allowed * width == len(options):
        return

    kept = 0
    words_kept = 0
    if RECORDING:
        words_kept = labels[1]  # the prompt
    for record in range(0, len(options), width):
        if not is_banned(record, seat):
            for offset in range(width):
                options[kept * width + offset] = options[record + offset]
            kept += 1
            if RECORDING:
                words_kept = move_label(record // width + 1, kept, words_kept)
    truncate(options, kept * width)
    if RECORDING:
        truncate(labels, kept + 1)
        truncate(words, words_kept)


def is_banned(record: int, seat: int) -> int:
    """Whether an option names the card: as a design, or as a copy that the seat knows and that no player has."""
    if options[record + m.BRANCH] >> m.BRANCH_SHIFT == m.HOOK_BRANCH:
        return 0
    face = data[m.BANNED_FACE]
    things = options[record + m.BRANCH] & m.THINGS_MASK
    argument = record + m.ARGUMENTS
    while things:
        thing = options[argument] if things & 1 else 0
        if thing == -face:
            return 1
        if thing > 0 and table[thing] == face and table[thing + m.KNOWN] >> seat & 1 and not controller(thing):
            return 1
        things >>= 1
        argument += 1
    return 0


def move_label(label: int, new_label: int, start: int) -> int:
    """Moves a label's words back to `start`, and gives where they then end."""
    first = labels[label]
    end = labels[label + 1] if label + 1 < len(labels) else len(words)
    for offset in range(end - first):
        words[start + offset] = words[first + offset]
    labels[new_label] = start
    return start + end - first
