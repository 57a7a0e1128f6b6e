"""Failures at run time, told in the script's terms."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rulebender.dsl.diagnostics import Diagnostic, RulesError, place
from rulebender.dsl.parsing.imports import prelude
from rulebender.dsl.source import printable
from rulebender.interpreter.lowering.catalog import Site

if TYPE_CHECKING:
    from rulebender.interpreter.game import Game

_MOST_FRAMES = 24


class IllegalAnswer(ValueError):
    """The game has no such option."""


class GameError(RulesError):
    """The rules failed in play. `stack` runs from the innermost routine outwards.

    `game` has the table and the events as far as they got, and its `answers` include the one that led here; it cannot
    be played on. `invariant` is the name of the one that broke, if that is the failure.
    """

    def __init__(self, diagnostic: Diagnostic, stack: Sequence[Site], game: Game | None, invariant: str | None) -> None:
        super().__init__([diagnostic])
        self.stack = tuple(site for site in stack if site.span.source is not prelude())
        self.game, self.invariant = game, invariant
        self.message = diagnostic.message

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return RulesError, (str(self).replace("error: ", "", 1),)

    def located(self) -> str:
        """The message and the script's stack. Each line of a loop is shown once."""
        frames = list(dict.fromkeys(f"  in {_routine(site)}, at {place(site.span)}" for site in self.stack))
        if len(frames) > _MOST_FRAMES:
            frames[_MOST_FRAMES - 4 : -4] = ["  ..."]
        return printable("\n".join([str(self.diagnostics[0]), *frames]))

    def __str__(self) -> str:
        command = self.game and self.game.command()
        return self.located() + (f"\nTo see it again: {printable(command)}" if command else "")


def _routine(site: Site) -> str:
    routine = site.routine
    name = f"{routine.role} {routine.name}" if routine.role in ("effect", "phase", "value") else routine.name
    return f'"{routine.card}": {name}' if routine.card else "the game" if routine.role == "game" else name
