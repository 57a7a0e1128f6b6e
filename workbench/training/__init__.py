"""Training a player by self-play. docs/training.md explains it, and interpreter/runtime/learning/ does the playing.

course.py       the batches of games, from the first to the last
experience.py   what the games so far have been like
weights.py      how the weights change after each batch
preferences.py  what the player has learnt to prefer, in words
trials.py       how it does against other players
report.py       all that, as `rulebender train` says it
"""
