"""A checked `test`: its steps, and the conditions that it expects.

A test goes on while its game waits, so it is not one routine. Each piece of script in it is a routine of its own, whose
parameters are the names of the test that it uses. The steps say in what order to run those, and what to do between.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

import attrs
from attrs import define, frozen

from rulebender.dsl.parsing.tags import Responder
from rulebender.dsl.program.declarations import Field, Invariant, Local, Routine
from rulebender.dsl.source import Span


@frozen(eq=False)
class Part:
    span: Span


@frozen(eq=False)
class Label(Part):
    """Words to look for. If there are braces in them, `routine` logs the words with those filled in."""

    text: str
    routine: Routine | None = None


# ---------------------------------------------------------------- conditions


@frozen(eq=False)
class Holds(Part):
    """A condition of the rules language. Its `sides` are worth showing when it fails."""

    routine: Routine
    sides: tuple[Routine, ...]


@frozen(eq=False)
class Asked(Part):
    player: Routine


@frozen(eq=False)
class Offered(Part):
    label: Label


@frozen(eq=False)
class OnlyOffered(Part):
    labels: tuple[Label, ...]


@frozen(eq=False)
class Logged(Part):
    """In the log of the `reader`, or else in the referee's."""

    label: Label
    reader: Routine | None


@frozen(eq=False)
class Reported(Part):
    label: Label


@frozen(eq=False)
class Things(Part):
    """What can be known: the face of a thing, or of each in a list."""

    routine: Routine


@frozen(eq=False)
class FieldOf(Part):
    """What can be known: a field of the thing that `holder` gives, or else of the game."""

    holder: Routine | None
    field: Field
    keys: tuple[Routine, ...]


@frozen(eq=False)
class Knows(Part):
    """That the player knows all of the subject. If it is `denied`, that they know none of it."""

    player: Routine
    subject: Things | FieldOf
    denied: bool


@frozen(eq=False)
class Not(Part):
    condition: Condition


@frozen(eq=False)
class AllOf(Part):
    conditions: tuple[Condition, ...]


@frozen(eq=False)
class AnyOf(Part):
    conditions: tuple[Condition, ...]


Condition = Holds | Asked | Offered | OnlyOffered | Logged | Reported | Knows | Not | AllOf | AnyOf


# ---------------------------------------------------------------- steps


@frozen(eq=False)
class Run(Part):
    """One statement, which may have blocks. It is `pure` if it neither changes the game nor asks.

    A `let` or an assignment `binds` the routine's result to a name. A statement that `changes` names within its blocks
    gives their values as one list, in which a list is its length and then its items.
    """

    routine: Routine
    pure: bool
    binds: Local | None = None
    changes: tuple[Local, ...] = ()

    @property
    def names_set(self) -> tuple[Local, ...]:
        return (self.binds,) if self.binds else self.changes


@frozen(eq=False)
class Start(Part):
    pass


@frozen(eq=False)
class Check(Part):
    """With no `invariant`, the script names one that does not exist."""

    invariant: Invariant | None


@frozen(eq=False)
class Answer(Part):
    responder: Responder
    label: Label


@frozen(eq=False)
class Expect(Part):
    condition: Condition


@frozen(eq=False)
class If(Part):
    branches: tuple[tuple[Condition, Steps], ...]
    otherwise: Steps


@frozen(eq=False)
class For(Part):
    local: Local
    items: Routine
    body: Steps


@frozen(eq=False)
class Repeat(Part):
    times: Routine
    body: Steps


@frozen(eq=False)
class While(Part):
    """With no condition, this is `forever`."""

    condition: Condition | None
    body: Steps


@frozen(eq=False)
class Break(Part):
    pass


@frozen(eq=False)
class Binder(Part):
    """One name of a `for any`. A range may be too long to list, so for one `items` gives only its two ends."""

    local: Local
    items: Routine
    is_range: bool


@frozen(eq=False)
class ForAny(Part):
    """`block` is where the `body` is written."""

    binders: tuple[Binder, ...]
    body: Steps
    block: Span


@frozen(eq=False)
class AnyPosition(Part):
    """`block` is where the `body` is written."""

    where: Condition | None
    body: Steps
    block: Span


@frozen(eq=False)
class AnyAnswer(Part):
    pass


Action = Run | Start | Check | Answer | Expect | AnyPosition | AnyAnswer
Loop = For | Repeat | While
Step = Action | Loop | If | Break | ForAny
Steps = tuple[Step, ...]


@define(eq=False, repr=False)
class Test:
    """`body` is where its lines are written. `varied` has the word after each `any` of its heading."""

    name: str
    span: Span
    settings: dict[str, str]
    seed: int
    steps: Steps
    body: Span
    varied: tuple[str, ...] = ()

    @cached_property
    def _parts(self) -> list[Part | Routine]:
        return list(walk(self.steps))

    @property
    def is_property(self) -> bool:
        """Whether it says `any`, and so is played once for each of many examples."""
        draws = (isinstance(part, ForAny | AnyPosition | AnyAnswer) for part in self._parts)
        return bool(self.varied) or any(draws)

    @property
    def draws_positions(self) -> bool:
        return any(isinstance(part, AnyPosition) for part in self._parts)

    def routines(self) -> list[Routine]:
        return [found for found in self._parts if isinstance(found, Routine)]

    def names(self) -> list[Local]:
        """Those that its steps give, for later steps to use."""
        found: list[Local] = []
        for part in self._parts:
            if isinstance(part, Run):
                found += part.names_set
            elif isinstance(part, For | Binder):
                found.append(part.local)
        return list(dict.fromkeys(found))


def walk(start: object) -> Iterator[Part | Routine]:
    """Every part of some steps or conditions, in the order that they are written, and the routines of each."""
    match start:
        case tuple():
            for item in start:
                yield from walk(item)
        case Routine():
            yield start
        case Part():
            yield start
            yield from walk(attrs.astuple(start, recurse=False))
