"""The defaults of the lab's options, which its commands and its Python functions share.

`rulebender --help` imports this module, so it must import nothing itself.
"""

PLAYERS = "random"
SEED = 0
SEAT = 0
GAMES = 1000

COMPARE_GAMES = 2000

IMPACT_WATCHED_GAMES = 50

TUNE_PLAYERS = "greedy"
TUNE_GAMES = 300
TUNE_TRIALS = 30
