"""The places where a program that is lowered for exact odds hands over to ../exact/.

The first two make the game wait. The others change nothing in a game: they only tell ../exact/machine.py, which takes
their place in its engine, what the script is about to look at.
"""

from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.primitives import options, push, registers, suspend, truncate


def pause_to_merge() -> None:
    """Nothing is asked. Ways that have led to the same position can be merged here."""
    truncate(options, 0)
    registers[m.ASKED] = m.NOBODY_ASKED
    suspend()


def pause_to_shuffle(within: int) -> None:
    truncate(options, 0)
    push(options, within)
    registers[m.ASKED] = m.SHUFFLER
    suspend()


def begin_overlooking_order() -> None:
    """Until the end of this, the script does nothing that depends on the order of a zone."""
    return


def end_overlooking_order() -> None:
    """The script may depend on the order of a zone again."""
    return


def single_out(thing: int) -> None:
    """The code that overlooks order is given this thing, and so can tell it from the others."""
    return


def single_out_list(items: int) -> None:
    """Likewise, it can tell the things in this list from those that are not."""
    return


def look_at_ages(family: int) -> None:
    """The script is about to go through a family's things, oldest first."""
    return
