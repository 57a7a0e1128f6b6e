"""Tells a fault as a table and a few decisions, however long its game was. `telling.story_of` is the way in.

A *scene* is a table, some calls of effects and phases, and the answers to what they ask. It is what a test can say.

    scenes.py          a scene, and playing one
    cuts.py            the scenes that can be cut from the end of a game
    cycles.py          a game that ends by going round the same decisions
    likeness.py        whether a scene fails as the game did, and for the same reason
    choosing.py        which of them is best
    thinning.py        leaves out of a scene all that does not matter
    layouts.py         how the things of its table depend on one another
    suspects.py        the zones and fields that the failing rule reads
    table_lines.py     a table, in words
    play_lines.py      what happens from there, in words
    telling.py         tells the scene, or else tells the end of the game itself
    position_tests.py  writes a scene as a `test` block
"""
