"""`offer` and `forbid` hooks. lowering/constructs/menus.py calls these while it lists a menu's options.

A *spot* is a number for one line or one menu, and each hook has a list of the spots that it is about. The arguments
are the effect's, the player who is asked, whether nothing else is left to choose, and then the values of a label.
"""

from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.budget import spend_on_pass
from rulebender.interpreter.runtime.live_hooks import applies, candidates
from rulebender.interpreter.runtime.primitives import data, dispatch, each, lists, options, push, table, truncate


def is_forbidden(point: int, arguments: int, about: int, spot: int, forced: int) -> int:
    """It takes the arguments off `lists`."""
    start = len(lists)
    candidates(point, arguments, about)
    forbidden = 0
    for pair in range(start, len(lists), m.PAIR_SIZE):
        hook = lists[pair + m.PAIR_HOOK]
        this = lists[pair + m.PAIR_THIS]
        is_lifted = forced and data[hook + m.YIELDS]
        if not is_lifted and is_at_spot(hook, spot) and applies(hook, this, arguments):
            dispatch("amounts", data[hook + m.BODY], this, arguments)  # which only counts the line as having run
            forbidden = 1
            break
    truncate(lists, arguments)
    return forbidden


def list_offers(point: int, arguments: int, about: int, spot: int, families: int) -> None:
    """Has each hook add its options, or for a line that it extends, its items. It takes the arguments off `lists`.

    `families` is a list of those that have hooks here which are active outside play.
    """
    start = len(lists)
    candidates(point, arguments, about)
    for family in each(data, families):
        roaming_candidates(point, family)
    for pair in range(start, len(lists), m.PAIR_SIZE):
        hook = lists[pair + m.PAIR_HOOK]
        this = lists[pair + m.PAIR_THIS]
        if is_at_spot(hook, spot) and applies(hook, this, arguments):
            dispatch("offers", data[hook + m.LISTING], this, arguments, hook)
    truncate(lists, arguments)


def roaming_candidates(point: int, family: int) -> None:
    """Such hooks are not among the live ones, so they are sought on each thing. A guess then has none to mend."""
    looked_at = 0
    thing = table[family + m.OLDEST]
    while thing:
        for hook in each(data, data[table[thing] + m.ROAMING_HOOKS]):
            if data[hook + m.POINT] == point:
                push(lists, hook, thing)
        thing = table[thing + m.SIBLING]
        looked_at += 1
    spend_on_pass(looked_at >> 2)


def is_at_spot(hook: int, spot: int) -> int:
    for own in each(data, data[hook + m.SPOTS]):
        if own == spot:
            return 1
    return 0


def is_on_offer(branch: int, arguments: int, width: int) -> int:
    """Whether there is an option of this branch with the arguments that end `lists`. It takes them off."""
    spend_on_pass(len(options) // width)
    count = len(lists) - arguments
    found = 0
    for record in range(0, len(options), width):
        same = 0
        while same < count and options[record + m.ARGUMENTS + same] == lists[arguments + same]:
            same += 1
        found |= same == count and options[record + m.BRANCH] == branch
    truncate(lists, arguments)
    return found
