"""From a checked program to the core language, in one place, so that every engine runs the same thing.

Lowering makes three things. The *code* is a program of the core language. The *data* is an array that the code reads:
faces, hooks, params and the like. The *catalog* says what the numbers in both stand for, so that events and errors can
be put in words. Settings change only the data, so a program is lowered once however many ways it is set.

    layout.py      gives every field a place in a thing's record or face, and numbers the kinds and hook points
    keyed_fields.py  the order of the values of a field that has keys
    topics.py      finds what facts are told about
    hindsight.py   finds the code that may look back at a thing that has left play
    menu_changes.py  finds the menus and lines that `offer` and `forbid` hooks are about
    prompts.py     words the questions that a script leaves out; surroundings.py says when that would tell a secret
    plan.py        lays out the data; settings.py fills it in, and grids.py knows the shape of a grid
    catalog.py     the names and texts behind the numbers
    symbols.py     the sorts of function that a program can have, and their names
    lower.py       writes each function that something calls, and then runs the passes
    builder.py     one function while it is being written
    memory.py      shorthand for reading a game's memory
    sweeping.py    frees the lists that a loop has dropped
    old_values.py  makes code read the past, for `old(...)`
    probes.py      what the marks of a program that is lowered for the guided hunt stand for
    order_blindness.py  finds the code that does not depend on the order of a zone, for exact odds
    functions/     whole functions: a routine's own code, the hooks around it, and the entries
    constructs/    the statements and expressions inside them
    passes/        rewrites of the finished program: the budget of steps, and waiting for answers

What is the same in every game is not written here, but in ../runtime/, and lowered code calls it.
"""
