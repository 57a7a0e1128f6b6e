"""Trained players: how they see a game, choose, guide a search, and learn. docs/training.md explains them for users.

A trained player is a small neural network. What its seat can see is told to it as *features*, such as "2 Scouts in my
hand". Each feature has a row of weights. The rows of the table's features add up to one row, the *impression*. An
option's rows, multiplied by the impression, say how much the player likes that option. A few further rows say what
payoff it expects for each seat.

All of it is in whole numbers, so that it is the same on every engine and machine.

    learning_map.py  where everything lies, and the sorts of feature
    features.py      finding a feature's row, and listing it
    table_features.py, option_features.py  what a seat notices
    totals.py        sums and leads, which it notices too
    network.py       from features to likings and expected payoffs
    guiding.py       the search, with a trained player in place of random play and of `score`
    practice.py      games against itself, and what they say should change
"""
