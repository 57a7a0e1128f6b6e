"""Rulebender: write down a tabletop game's rules, and find out what they do.

The names here are the public interface, and docs/python.md describes them. Each is imported when it is first used, so
that the command line starts at once, and so that an extra is needed only by those who use it.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

_HOMES = {
    "dsl.diagnostics": ("RulesError",),
    "interpreter.history": ("events",),
    "interpreter.decisions": ("Decision", "Option"),
    "interpreter.errors": ("GameError", "IllegalAnswer"),
    "interpreter.history.fold": ("fold",),
    "interpreter.game": ("Game",),
    "interpreter.history.narration": ("narrate",),
    "interpreter.history.words": ("describe",),
    "interpreter.rules": ("Rules", "load"),
    "interpreter.saves": ("SavedGame", "read_save", "save"),
    "interpreter.history.state": ("HIDDEN", "Face", "Printed", "Ref", "Result", "State", "Thing"),
    "workbench.bots": ("Record", "play_game", "play_games", "player_named"),
    "workbench.lab": ("Runner", "compare", "exact", "impact", "simulate", "sweep", "tune"),
    "workbench.learning.environment": ("pettingzoo_env",),
    "workbench.testing": ("strategies",),
    "workbench.testing.scenario_writer": ("block_for",),
}

if TYPE_CHECKING:
    from rulebender.dsl.diagnostics import RulesError as RulesError
    from rulebender.interpreter.decisions import Decision as Decision, Option as Option
    from rulebender.interpreter.errors import GameError as GameError, IllegalAnswer as IllegalAnswer
    from rulebender.interpreter.game import Game as Game
    from rulebender.interpreter.history import events as events
    from rulebender.interpreter.history.fold import fold as fold
    from rulebender.interpreter.history.narration import narrate as narrate
    from rulebender.interpreter.history.state import (
        HIDDEN as HIDDEN,
        Face as Face,
        Printed as Printed,
        Ref as Ref,
        Result as Result,
        State as State,
        Thing as Thing,
    )
    from rulebender.interpreter.history.words import describe as describe
    from rulebender.interpreter.rules import Rules as Rules, load as load
    from rulebender.interpreter.saves import SavedGame as SavedGame, read_save as read_save, save as save
    from rulebender.workbench.bots import (
        Record as Record,
        play_game as play_game,
        play_games as play_games,
        player_named as player_named,
    )
    from rulebender.workbench.lab import (
        Runner as Runner,
        compare as compare,
        exact as exact,
        impact as impact,
        simulate as simulate,
        sweep as sweep,
        tune as tune,
    )
    from rulebender.workbench.learning.environment import pettingzoo_env as pettingzoo_env
    from rulebender.workbench.testing import strategies as strategies
    from rulebender.workbench.testing.scenario_writer import block_for as block_for
else:
    __all__ = [name for names in _HOMES.values() for name in names]

    def __getattr__(name: str) -> object:
        home = next((f"rulebender.{module}" for module, names in _HOMES.items() if name in names), None)
        if not home:
            raise AttributeError(f"module 'rulebender' has no attribute {name!r}")
        globals()[name] = getattr(import_module(home), name, None) or import_module(f"{home}.{name}")
        return globals()[name]

    def __dir__() -> list[str]:
        return __all__
