"""Failures at run time, told in the script's terms."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rulebender.dsl.diagnostics import RulesError, place
from rulebender.dsl.parsing.prelude import prelude
from rulebender.dsl.program import Role
from rulebender.dsl.source import printable
from rulebender.interpreter.execution.crashes import Diagnosis, Trouble as Trouble
from rulebender.interpreter.lowering.catalog import Site

if TYPE_CHECKING:
    from rulebender.interpreter.game import Game

_MOST_FRAMES = 24
_OUTERMOST_KEPT = 4


class IllegalAnswer(ValueError):
    """The game has no such option."""


class GameError(RulesError):
    """The rules failed in play. `stack` runs from the innermost routine outwards.

    `game` has the table and the events as far as they got, and its `answers` include the one that led here; it cannot
    be played on. `invariant` is the name of the one that broke, if that is the failure.
    """

    def __init__(self, diagnosis: Diagnosis, game: Game | None) -> None:
        super().__init__([diagnosis.diagnostic])
        self.stack = tuple(site for site in diagnosis.stack if site.span.source is not prelude())
        self.game = game
        self.invariant = diagnosis.invariant
        self.trouble = diagnosis.trouble
        self.message = diagnosis.diagnostic.message

    def __reduce__(self) -> tuple[type, tuple[str]]:
        # A worker process sends back only the report: the stack refers to its own copy of the program.
        return RulesError, (str(self).replace("error: ", "", 1),)

    def located(self) -> str:
        """The message and the script's stack. Each line of a loop is shown once."""
        frames = list(dict.fromkeys(f"  in {_routine(site)}, at {place(site.span)}" for site in self.stack))
        if len(frames) > _MOST_FRAMES:
            frames[_MOST_FRAMES - _OUTERMOST_KEPT : -_OUTERMOST_KEPT] = ["  ..."]
        return printable("\n".join([str(self.diagnostics[0]), *frames]))

    def __str__(self) -> str:
        command = self.game.command() if self.game else None
        if command:
            return f"{self.located()}\nTo see it again: {printable(command)}"
        return self.located()


def _routine(site: Site) -> str:
    routine = site.routine
    name = routine.name
    if routine.role in (Role.EFFECT, Role.PHASE, Role.VALUE):
        name = f"{routine.role} {name}"
    if routine.card:
        return f'"{routine.card}": {name}'
    return "the game" if routine.role is Role.GAME else name
