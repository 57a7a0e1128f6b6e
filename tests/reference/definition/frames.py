"""A game under way, and the place in it of the code that is running."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from itertools import count
from typing import TYPE_CHECKING

from attrs import define, evolve, field, frozen

from rulebender.dsl.program import BOOL, INT, Design, Grid, ListOf, Local, Program, Routine, Type

from .table import GAME, Block, Slot, Table, Thing, Value

if TYPE_CHECKING:
    from .effects import Call
    from .looking_back import Departure, Hindsight
    from .triggers import Held


class Failure(Exception):
    """An error during play. It holds some words of the message."""


class GameOver(Exception):
    """It holds whether the game counts as finished."""


@frozen
class Option:
    """`about` has the items that it stands for."""

    label: str
    about: tuple[Value, ...] = ()


@define
class Game:
    """`ask` is given a player, or None for chance, and gives the index of an option. `note` hears of all that runs."""

    program: Program
    ask: Callable[[Thing | None, list[Option]], int]
    note: Callable[[object], None]
    table: Table = field(factory=Table)
    players: tuple[Thing, ...] = ()
    cells: dict[Grid, tuple[Thing, ...]] = field(factory=dict)
    clock: Iterator[int] = field(factory=lambda: count(1))
    log: list[str] = field(factory=list)
    held: Held | None = None

    hindsight: Hindsight | None = None  # that of the trigger under way
    departures: list[Departure] = field(factory=list)
    returns: dict[Departure, int] = field(factory=dict)  # the time at which its thing came back
    stand_ins: dict[Departure, Thing] = field(factory=dict)
    set_by_triggers: set[tuple[Departure | None, Slot]] = field(factory=set)

    ended_by: dict[Block, tuple[Thing | None, Departure | None]] = field(factory=dict)  # by whose leaving
    used_up: dict[Block, bool] = field(factory=dict)  # and whether it was that which ended the block


@frozen
class Frame:
    """One run of a routine. `source` is the thing whose code it is."""

    game: Game
    locals: dict[Local, Value] = field(factory=dict)
    routine: Routine | None = None
    arguments: tuple[Value, ...] = ()
    source: Thing | Design = GAME
    block: Block | None = None
    replacing: Call | None = None  # in a replacement, the call that may go onward
    triggered: int = 0  # in an `after` hook, when

    # These are handed on to whatever it calls.
    past: Table | None = None  # in a value that is worked out as it once was
    is_settling: bool = False  # in working out `has_abilities`

    @property
    def table(self) -> Table:
        return self.past or self.game.table

    def having(self, more: Mapping[Local, Value]) -> Frame:
        return evolve(self, locals={**self.locals, **more})

    def entering(self, routine: Routine, arguments: tuple[Value, ...], this: Value = None) -> Frame:
        given = dict(zip(routine.parameters, arguments, strict=True))
        if routine.this:
            given |= {routine.this: this, routine.you: self.table.controller(this)}
        return Frame(self.game, given, routine, arguments, this or GAME, past=self.past, is_settling=self.is_settling)


def nothing(type_: Type) -> Value:
    """What an effect, an ability or a pick gives if it does not happen."""
    if isinstance(type_, ListOf):
        return ()
    return {INT: 0, BOOL: False}.get(type_)
