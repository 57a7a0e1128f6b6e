"""Params and printed fields, as they are set from outside.

values.py       `Settings`: the value of each, for one game
typed.py        `settle`: from what a user typed to `Settings`
conditions.py   conditions that the settings alone decide
deck_lists.py   a deck from a file
deck_lines.py   the ways to read one of its lines
deck_tables.py  one that has columns
deck_clues.py   the parts of a `legal deck` rule that say why a deck breaks it
"""

from rulebender.dsl.settings.typed import DeckList, SettingError, settable, settle
from rulebender.dsl.settings.values import OLD_TIMING, Settings

__all__ = ["OLD_TIMING", "DeckList", "SettingError", "Settings", "settable", "settle"]
