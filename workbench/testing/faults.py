"""What a hunt finds: something that should have held, and the game in which it did not."""

from collections import Counter

from attrs import frozen

from rulebender.dsl.diagnostics import Diagnostic, either
from rulebender.dsl.program import Routine
from rulebender.dsl.source import Span
from rulebender.interpreter.errors import GameError, Trouble
from rulebender.interpreter.game import Game
from rulebender.interpreter.inspection import Site, cut_short, last_hooks_fired
from rulebender.workbench.testing.laws import Law

# A law's word and a fault's name. They are plain strings, because they are written into saved failures.
FaultKey = tuple[str, str]

_ENDLESS = "An endless loop"
# A step that ran into a limit may have a million events. Its first few thousand tell and replay it as well as all.
_EVENTS_OF_A_LOOP = 5_000
# A hook that fired more often than this in so many events is taken to be part of the loop.
_TURNS_OF_A_LOOP = 10


@frozen
class Clue:
    """Where to look for a leak again: in a step that runs this line, with this guess."""

    site: int | None
    guess: int


@frozen
class Fault:
    """`game` is as far as it got. `name` tells the faults of one law apart, such as by the invariant that broke."""

    law: Law
    name: str
    message: str
    game: Game
    span: Span | None = None
    details: tuple[str, ...] = ()
    stack: tuple[Site, ...] = ()
    clue: Clue | None = None

    @property
    def key(self) -> FaultKey:
        """Equal for two faults that show the same hole in the rules, in whichever games."""
        return self.law.value, self.name

    @property
    def is_endless_loop(self) -> bool:
        return self.law is Law.ERROR and self.name == _ENDLESS

    def __str__(self) -> str:
        lines = [str(Diagnostic(self.span, self.message))]
        lines += [f"  {detail}" for detail in self.details]
        return "\n".join(lines)


class Broken(Exception):
    """Carries a fault out of the game that showed it."""

    def __init__(self, fault: Fault) -> None:
        super().__init__(str(fault))
        self.fault = fault


def hook_name(routine: Routine) -> str:
    if routine.card:
        return f'`{routine.name}` on "{routine.card}"'
    return f"`{routine.name}`"


def fault_of(error: GameError) -> Fault:
    """The fault that an error in play shows."""
    game = error.game
    assert game
    span = error.diagnostics[0].span
    if error.invariant:
        return Fault(Law.INVARIANT, error.invariant, error.message, game, span, stack=error.stack)
    if error.trouble is Trouble.ENDLESS_LOOP:
        return _endless_loop(error, game)
    if error.trouble is Trouble.TOO_LARGE:
        # A limit may be met on any line, so the message is what names the fault.
        game = cut_short(game, _EVENTS_OF_A_LOOP)
        return Fault(Law.ERROR, error.message, error.message, game, span, stack=error.stack)
    # A `fail` may word itself differently each time, so its line is what names the fault.
    name = str(span) if span else error.message
    return Fault(Law.ERROR, name, error.message, game, span, stack=error.stack)


def _endless_loop(error: GameError, game: Game) -> Fault:
    """Triggers resolve from a queue, so the stack does not show the ones that go round. The last events do."""
    fired = Counter(last_hooks_fired(game, _EVENTS_OF_A_LOOP))
    looping = [routine for routine, times in fired.items() if times > _TURNS_OF_A_LOOP]
    game = cut_short(game, _EVENTS_OF_A_LOOP)
    if not looping:
        return Fault(Law.ERROR, _ENDLESS, error.message, game, error.diagnostics[0].span, stack=error.stack)
    names = sorted(f"{hook_name(routine)} ({routine.span})" for routine in looping)
    detail = f"It goes round {either(names, 'and')}."
    return Fault(Law.ERROR, _ENDLESS, error.message, game, looping[0].span, (detail,))
