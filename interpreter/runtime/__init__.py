"""What is the same in every game: zones, hooks, choices, chance and search, written once for both engines.

These modules look like Python and are checked like Python, but they are never run as Python. translate.py reads their
source, and turns each function into one of the core language. So they keep to what that language has:

- Every value is a whole number, and all memory is the arrays of primitives.py, laid out as memory_map.py says.
- The statements are assignment to one place, `if`, `while`, `for` over `range` or `each`, `break` and `return`.
- A comparison has two sides, and a constant is a number, `m.NAME`, `h.NAME`, `p.NAME` or `limits.NAME`.
- Code under `if uses.name:` is left out of the games that have no need of it.
- All the functions share one set of names, whichever module they are in.
- A call that may wait for an answer must be a statement, or the whole value of an assignment or of a last `return`.

A call costs much in the Python engine, and these are the functions that games spend their time in. That is why some of
them are long. A function that only picks a result to return is free, though, since it is written out in place.

    things.py             making and destroying things
    zones.py              moving them
    shuffles.py           shuffling a zone
    knowledge.py          who knows which thing is which
    facts.py              what the seats have been told of secrets; blurring.py is what a shuffle leaves of that
    teams.py              who is on whose team
    lookups.py            finding things, and comparing them
    list_functions.py     building and searching lists
    stored_lists.py       the lists that fields and lasting blocks hold
    builtin_functions.py  the built-in functions of the rules language that need code of their own
    budget.py             the limits on steps and numbers
    chance.py             keyed random numbers
    choices.py            asking a seat, and ending the game
    bans.py               forbidding a seat a card, for the lab
    strategies.py         following a script's strategy
    live_hooks.py         which hooks are live
    lasting_blocks.py     the start and end of `until ...:` blocks
    running_hooks.py      `before` and `instead of` hooks
    triggers.py           `after` hooks
    departures.py         notes on what leaves play; watchers.py and looking_back.py read them for triggers
    modifiers.py          `modify` hooks
    menu_hooks.py         `offer` and `forbid` hooks
    abilities.py          whether a thing's hooks are switched off
    past.py               copies of the table, for `old(...)`
    mentions.py           how events and labels name things
    notes.py              how the secrets that a script holds were worked out
    guessing.py           a world that a seat cannot tell from the true one; it lists its parts
    snapshots.py          saving and restoring a game's memory
    batches.py            many games in a row; counting.py counts those that came out alike
    search.py             the bots' search; playouts.py, search_tree.py and option_keys.py are its parts
    odds.py               the pauses and hints that exact odds need
    learning/             trained players
    hunt/                 the guided hunt of `test` and `find`
"""
