"""Trained players as data. runtime/learning/ is the code that runs them.

player.py       a player, which names its features, and so does not depend on one build of one game
player_files.py the JSON that one is kept in
outline.py      what the runtime is told of a game's kinds and options
features.py     between a feature's name and its numbers in one game
loading.py      players, laid out for the runtime
"""
