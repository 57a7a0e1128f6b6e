"""Experiments on a game's rules; docs/lab.md describes them.

The names are imported when first used, so that the command line starts at once.
"""

from importlib import import_module
from typing import TYPE_CHECKING

_HOMES = {
    "simulate": "simulation",
    "exact": "enumeration",
    "compare": "comparison",
    "sweep": "sweeping",
    "impact": "ranking",
    "tune": "tuning",
    "Runner": "runner",
}
_NEEDS = {"compare": ["scipy"], "sweep": ["scipy"], "impact": ["scipy"], "tune": ["scipy", "optuna"]}
__all__ = ["Runner", "compare", "exact", "impact", "simulate", "sweep", "tune"]

if TYPE_CHECKING:
    from rulebender.workbench.lab.comparison import compare
    from rulebender.workbench.lab.enumeration import exact
    from rulebender.workbench.lab.ranking import impact
    from rulebender.workbench.lab.runner import Runner
    from rulebender.workbench.lab.simulation import simulate
    from rulebender.workbench.lab.sweeping import sweep
    from rulebender.workbench.lab.tuning import tune
else:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from rulebender.workbench.extras import require

        require("lab", *_NEEDS.get(name, ()))
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
