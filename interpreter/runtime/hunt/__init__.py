"""The guided hunt, and the walk through every position. They are written in the same subset as the rest of the runtime.

Random play needs luck many times in a row. The hunt keeps each position that got somewhere new and plays on from it,
so that those chances add up instead of multiplying. A program that is lowered for it has *probes*, which say what
each step did. What they can report is a *mark*: a line run, a field's highest value, how near a condition came to
being true, or two cards meeting. For each mark the hunt keeps the best value so far, and the shortest *trail* to it.

A trail is the answers of a game from its real set-up, so whatever is found is a legal game. Its answers name their
options by hashes that survive edits. So a trail can be cut, spliced, or followed under changed rules.

The odds and shares in these files were tuned with benchmarks/rare_bugs.py. They decide only how soon a thing is found.

    hunt_map.py       where all this lies in memory
    probes.py         what the lowered code calls
    meetings.py       which cards have met
    layouts.py        the different layouts of a small table
    circumstances.py  the numbers near a card, when its script runs
    marks.py          keeping the best of each mark
    trails.py         keeping and following answers
    steps.py          starting a game, answering it, and going back to a fork
    players.py        the ways to answer
    temperaments.py   which of those a try uses
    aims.py           which mark to play on from
    dealing_again.py  brings cards to hand by editing an earlier shuffle
    tries.py          the hunt itself
    shortening.py     makes what it found short
    walk.py           the walk, which shows that something is impossible
"""
