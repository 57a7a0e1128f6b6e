"""The way in to the environment, which says what to install if PettingZoo is missing."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from rulebender.dsl import limits
from rulebender.interpreter.rules import Rules, load
from rulebender.workbench.extras import require

if TYPE_CHECKING:
    from rulebender.workbench.learning.aec import GameEnv


def pettingzoo_env(
    game: str | Path | Rules,
    params: Mapping[str, object] | None = None,
    *,
    render_mode: str | None = None,
    max_decisions: int = limits.DECISIONS,
    numbers: range = range(21),
    alike: int = 3,
    depth: int = 6,
) -> GameEnv:
    """A PettingZoo AEC environment for a bundled game, a script, or rules that are loaded already.

    `numbers` get actions of their own where a script does not bound a choice of number, and so do the first `alike`
    things of one design in a decision. Observations list the first `depth` things of a zone one by one.
    """
    require("learn", "numpy", "pettingzoo")
    from rulebender.workbench.learning.aec import GameEnv

    if render_mode not in (None, *GameEnv.metadata["render_modes"]):
        raise ValueError(f'`render_mode` is "ansi", "human" or None, not {render_mode!r}')
    for name, value in {"max_decisions": max_decisions, "alike": alike, "depth": depth}.items():
        if value < 1:
            raise ValueError(f"`{name}` must be at least 1, not {value}")
    rules = game.with_params(params or {}) if isinstance(game, Rules) else load(game, params)
    return GameEnv(rules, render_mode, max_decisions, numbers, alike, depth)
