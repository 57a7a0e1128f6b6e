"""Keeps work on disk, so that a command need not do again what the last one did.

    store.py         sealed files, in a folder that only their owner can write to
    installation.py  what tells one copy of Rulebender, and of Python, from another
    games.py         what was worked out from a game's files, for as long as they stay the same
    memos.py         many small results in one file
    classes.py       the methods that attrs writes
    pickling.py      a program's objects as bytes

The cache is only a convenience. If it is missing, damaged or cannot be written, that costs time and nothing else.
"""
