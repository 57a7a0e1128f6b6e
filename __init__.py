"""Rulebender: write down a tabletop game's rules, and find out what they do.

The names here are the public interface, and docs/python.md describes them. Each is imported when it is first used, so
that the command line starts at once.

Some functions need an extra, such as `lab`, and say so when they are called. Merely looking at a name never needs one.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from rulebender.version import VERSION

__version__ = VERSION

# The public names, by the module that each comes from. Type checkers cannot read this, so the imports below repeat it.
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
    "interpreter.history.state": ("HIDDEN", "Face", "Keyed", "Printed", "Ref", "Result", "State", "Thing"),
    "workbench.bots": ("Record", "play_game", "play_games", "player_named"),
    "workbench.lab.experiments.compare": ("compare",),
    "workbench.lab.experiments.exact": ("exact",),
    "workbench.lab.experiments.impact": ("impact",),
    "workbench.lab.experiments.ladder": ("ladder",),
    "workbench.lab.experiments.simulate": ("simulate",),
    "workbench.lab.experiments.sweep": ("sweep",),
    "workbench.lab.experiments.tune": ("tune",),
    "workbench.lab.runs.runner": ("Runner",),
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
        Keyed as Keyed,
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
    from rulebender.workbench.lab.experiments.compare import compare as compare
    from rulebender.workbench.lab.experiments.exact import exact as exact
    from rulebender.workbench.lab.experiments.impact import impact as impact
    from rulebender.workbench.lab.experiments.ladder import ladder as ladder
    from rulebender.workbench.lab.experiments.simulate import simulate as simulate
    from rulebender.workbench.lab.experiments.sweep import sweep as sweep
    from rulebender.workbench.lab.experiments.tune import tune as tune
    from rulebender.workbench.lab.runs.runner import Runner as Runner
    from rulebender.workbench.learning.environment import pettingzoo_env as pettingzoo_env
    from rulebender.workbench.testing import strategies as strategies
    from rulebender.workbench.testing.scenario_writer import block_for as block_for
else:
    _HOME_OF = {}
    for _module, _names in _HOMES.items():
        _HOME_OF |= dict.fromkeys(_names, f"rulebender.{_module}")
    __all__ = list(_HOME_OF)

    def __getattr__(name: str) -> object:
        if name not in _HOME_OF:
            raise AttributeError(f"module 'rulebender' has no attribute {name!r}")
        home = import_module(_HOME_OF[name])
        if not hasattr(home, name):
            import_module(f"{home.__name__}.{name}")  # the name is a module, such as `events`
        value = getattr(home, name)
        globals()[name] = value  # so that Python finds it without coming here again
        return value

    def __dir__() -> list[str]:
        return __all__
