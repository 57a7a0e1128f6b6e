"""Rulebender: write down a tabletop game's rules, and find out what they do. docs/python.md describes these names.

They are imported when first used, so that the command line starts at once.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

_HOMES = {
    "dsl.diagnostics": ("RulesError",),
    "interpreter.rules": ("load", "Rules"),
    "interpreter.game": ("Game",),
    "interpreter.decisions": ("Decision", "Option"),
    "interpreter.errors": ("GameError", "IllegalAnswer"),
    "interpreter.state": ("State", "Thing", "Result"),
    "interpreter.fold": ("fold",),
    "interpreter.narration": ("narrate",),
    "interpreter.saves": ("save", "read_save", "SavedGame"),
    "workbench.learning.environment": ("pettingzoo_env",),
}
__all__ = [name for names in _HOMES.values() for name in names]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names:
                globals()[name] = found = getattr(import_module(f"rulebender.{module}"), name)
                return found
        raise AttributeError(f"module 'rulebender' has no attribute {name!r}")
