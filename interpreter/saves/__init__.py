"""Saved games. A save is JSON Lines: a header that carries the scripts, and then one line for each event.

The events tell the game with no scripts at all. To go on with it, its answers are played again from its seed, and the
events must come out the same. docs/architecture.md describes the format.

    writing.py          writes a save, and keeps it off another game's
    reading.py          reads and checks one
    event_json.py       the events as JSON
    carried_scripts.py  the scripts as JSON
    saved_game.py       a save that has been read, and playing it again
    differences.py      where a replay first parts from the save
    reopening.py        which scripts a command goes on under
"""

from rulebender.interpreter.saves.reading import read_save
from rulebender.interpreter.saves.reopening import Reopened, reopen
from rulebender.interpreter.saves.saved_game import SavedGame
from rulebender.interpreter.saves.writing import check_save_path, replace_save, save, save_text

__all__ = ["Reopened", "SavedGame", "check_save_path", "read_save", "reopen", "replace_save", "save", "save_text"]
