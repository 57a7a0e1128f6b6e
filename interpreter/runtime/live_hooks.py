"""Which hooks are live.

`hooks` lists them, oldest first, which is the order in which they act. Each entry has the hook's point, its record in
`data`, and its `this`: its card, or the record of its lasting block. Each block also has an entry of its own, at the
point 0. The table counts the live hooks at each point, so an effect that has none at the moment pays one test.
An entry whose point is negative is not live, but a trace: see departures.py.

A game may have thousands of cards with hooks, but only those in play are listed. A hook that is about its own card,
like `after draw(self)`, acts wherever the card is. It is found through the effect's arguments instead.
"""

from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.budget import spend_on_pass
from rulebender.interpreter.runtime.lookups import face_of
from rulebender.interpreter.runtime.primitives import data, dispatch, each, hooks, lists, push, table, truncate


def hook_up(own_hooks: int, this: int) -> None:
    for hook in each(data, own_hooks):
        point = data[hook + m.POINT]
        push(hooks, point, hook, this)
        table[m.LIVE + point] += 1


def unhook(this: int) -> None:
    spend_on_pass(len(hooks) >> 3)
    kept = 0
    for entry in range(0, len(hooks), m.ENTRY_SIZE):
        if hooks[entry + m.ENTRY_THIS] == this:
            if hooks[entry + m.ENTRY_POINT] >= 0:
                table[m.LIVE + hooks[entry + m.ENTRY_POINT]] -= 1
        else:
            hooks[kept + m.ENTRY_POINT] = hooks[entry + m.ENTRY_POINT]
            hooks[kept + m.ENTRY_HOOK] = hooks[entry + m.ENTRY_HOOK]
            hooks[kept + m.ENTRY_THIS] = hooks[entry + m.ENTRY_THIS]
            kept += m.ENTRY_SIZE
    truncate(hooks, kept)


def candidates(point: int, arguments: int, about: int) -> None:
    """Pushes a pair on `lists` for each hook at a point: the hook, and its `this`.

    They are copied out because running one may change which are live. `about` is a mask of the arguments that some hook
    calls `self`: those bring their hooks even when out of play.
    """
    if table[m.LIVE + point]:
        spend_on_pass(len(hooks) >> 3)
        for entry in range(0, len(hooks), m.ENTRY_SIZE):
            if hooks[entry + m.ENTRY_POINT] == point:
                push(lists, hooks[entry + m.ENTRY_HOOK], hooks[entry + m.ENTRY_THIS])
    position = 0
    while about:
        thing = lists[arguments + position] if about & 1 else 0
        position += 1
        about >>= 1
        if thing and not is_hooked_up(thing):
            for hook in each(data, data[face_of(thing) + m.OWN_HOOKS]):
                if data[hook + m.POINT] == point and data[hook + m.ABOUT] == position:
                    push(lists, hook, thing)


def is_hooked_up(thing: int) -> int:
    """Whether it is in play, or is a player, a cell or the game."""
    if thing <= 0:
        return 0
    if table[thing + m.ZONE]:
        return table[table[thing + m.ZONE] + m.IN_PLAY]
    return table[thing + m.ID] != 0


def is_live(hook: int, this: int) -> int:
    """Whether a candidate is still live, after those before it have acted."""
    if data[hook + m.LASTING]:
        return table[this + m.ALIVE]
    return data[hook + m.ABOUT] or is_hooked_up(this)


def applies(hook: int, this: int, arguments: int) -> int:
    """Whether the arguments fit the hook's pattern and its `if`."""
    return dispatch("guards", data[hook + m.GUARD], this, arguments)


def source_of(hook: int, this: int) -> int:
    """The card that a hook came from."""
    if data[hook + m.LASTING]:
        return table[this + m.SOURCE]
    return this
