"""What a hunt finds: something that should have held, and the game in which it did not."""

from collections import Counter

from attrs import frozen

from rulebender.dsl.diagnostics import Diagnostic, either
from rulebender.dsl.program import Routine
from rulebender.dsl.source import Span
from rulebender.interpreter.errors import GameError
from rulebender.interpreter.game import Game
from rulebender.interpreter.inspection import Site, cut_short, last_hooks_fired

ENDLESS = "An endless loop"
_EVENTS_OF_A_LOOP, _TURNS_OF_A_LOOP = 5_000, 10


@frozen
class Clue:
    """Where to look for a leak again: in a step that runs this line, with this guess."""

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


def hook_name(routine: Routine) -> str:
    return f"`{routine.name}`" + f' on "{routine.card}"' * bool(routine.card)


def _cut_short(game: Game) -> Game:
    """A step that ran into a limit may have a million events, and its first ones tell and replay as well as all."""
    return cut_short(game, _EVENTS_OF_A_LOOP)


def _endless(error: GameError, game: Game) -> Fault:
    """Triggers resolve from a queue, so the stack does not show the ones that go round. The last events do."""
    fired = Counter(last_hooks_fired(game, _EVENTS_OF_A_LOOP))
    looping = [routine for routine, times in fired.items() if times > _TURNS_OF_A_LOOP]
    game = _cut_short(game)
    if not looping:
        return Fault("error", ENDLESS, error.message, game, error.diagnostics[0].span, stack=error.stack)
    names = sorted(f"{hook_name(routine)} ({routine.span})" for routine in looping)
    return Fault("error", ENDLESS, error.message, game, looping[0].span, (f"It goes round {either(names, 'and')}.",))


def fault_of(error: GameError) -> Fault:
    assert error.game
    span = error.diagnostics[0].span
    if error.invariant:
        return Fault("invariant", error.invariant, error.message, error.game, span, stack=error.stack)
    if "endless loop" in error.message:
        return _endless(error, error.game)
    # A limit is met on any line, and a `fail` may word itself differently each time.
    at_limit = "the limit of" in error.message
    name = error.message if at_limit or not span else str(span)
    return Fault(
        "error", name, error.message, _cut_short(error.game) if at_limit else error.game, span, stack=error.stack
    )
