"""The part of a guess that leaves out the lasting blocks and the waiting triggers of which a seat cannot know."""

from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.live_hooks import unhook
from rulebender.interpreter.runtime.lookups import in_play
from rulebender.interpreter.runtime.primitives import data, hooks, table, triggers


def drop_unknown_blocks(seat: int) -> None:
    """A seat cannot tell whether a block is in force if a secret began it, or a card that the seat does not know."""
    entry = 0
    while table[m.LIVE + m.BLOCKS_POINT] and entry < len(hooks):
        record = hooks[entry + m.ENTRY_THIS]
        if hooks[entry + m.ENTRY_POINT] == m.BLOCKS_POINT and not knows_of_block(record, seat):
            table[record + m.ALIVE] = 0
            unhook(record)
        else:
            entry += m.ENTRY_SIZE


def knows_of_block(record: int, seat: int) -> int:
    source = table[record + m.SOURCE]
    known = table[record + m.ALIVE] >> m.KNOWN_SHIFT
    if source > 0 and table[source + m.ID]:
        known |= table[source + m.KNOWN]
    return known >> seat & 1 and not data[table[record + m.BLOCK] + m.BEGUN_IN_SECRET]


def drop_unknown_triggers(seat: int) -> None:
    """Those that wait, of cards that act while they are face down."""
    record = 0
    while record < len(triggers):
        hook = triggers[record + m.TRIGGER_HOOK]
        this = triggers[record + m.THIS]
        is_of_a_card = hook and not data[hook + m.LASTING] and this > 0
        if is_of_a_card and not table[this + m.KNOWN] >> seat & 1 and (in_play(this) or data[hook + m.ABOUT]):
            triggers[record + m.DONE] = 1
        record += triggers[record + m.TRIGGER_SIZE]
