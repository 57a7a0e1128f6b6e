"""What a hunt finds: something that should have held, and the game in which it did not."""

from attrs import frozen

from rulebender.dsl.diagnostics import Diagnostic
from rulebender.dsl.source import Span
from rulebender.interpreter.catalog import Site
from rulebender.interpreter.errors import GameError
from rulebender.interpreter.game import Game


@frozen
class Clue:
    """Where to look for a leak again: after this question, in a step that runs this line, with this guess."""

    question: int | None
    site: int | None
    guess: int


@frozen
class Fault:
    """`law` is "invariant", "error" or one of the free laws. Two faults with the same `key` are the same hole."""

    law: str
    name: str
    message: str
    game: Game
    span: Span | None = None
    details: tuple[str, ...] = ()
    stack: tuple[Site, ...] = ()
    clue: Clue | None = None

    @property
    def key(self) -> tuple[str, str]:
        return self.law, self.name

    def __str__(self) -> str:
        return "\n".join([str(Diagnostic(self.span, self.message)), *(f"  {line}" for line in self.details)])


class Broken(Exception):
    """Carries a fault out of the game that showed it."""

    def __init__(self, fault: Fault) -> None:
        super().__init__(str(fault))
        self.fault = fault


def fault_of(error: GameError) -> Fault:
    assert error.game
    span = error.diagnostics[0].span
    if error.invariant:
        return Fault("invariant", error.invariant, error.message, error.game, span, stack=error.stack)
    # A loop meets its limit on any of its lines, and a `fail` may word itself differently each time.
    name = error.message if "limit" in error.message or not span else str(span)
    return Fault("error", name, error.message, error.game, span, stack=error.stack)
