"""The sorts of function and table that a lowered program can have, and their names.

Code of the core language calls by name, and a function is written only once something calls it. So whoever writes a
call asks `Symbols` for the name of what it wants, as one of the records below, and lower.py later looks the name up to
learn what to write. Nothing is ever read out of a name.
"""

from __future__ import annotations

from enum import StrEnum
from typing import assert_never

from attrs import frozen

from rulebender.dsl.program import Program, Routine
from rulebender.interpreter.lowering.catalog import Numbering
from rulebender.interpreter.runtime import translate


class Entry(StrEnum):
    """The functions that every program has, for callers outside it. engines/compiled.py says what each does."""

    SET_UP = "set_up"
    PLAY = "play"
    SCORE = "score"
    CHECK_INVARIANTS = "check_invariants"
    OWN_ABILITIES = "own_abilities"  # `has_abilities` without its modifiers, for the runtime
    FOLLOW_STRATEGY = "follow_strategy"


@frozen
class RuntimeFunction:
    """A function of runtime/, by its name there."""

    name: str


@frozen
class PreludeCall:
    """How the runtime calls a routine of the prelude, such as `trigger_rank`, which a script may replace or hook."""

    routine: Routine


@frozen
class OwnCode:
    """A routine's body, without its hooks."""

    routine: Routine


@frozen
class HookedCall:
    """A routine with all its hooks and invariants."""

    routine: Routine


@frozen
class Onward:
    """An effect from its `instead of` hooks on. This is what such a hook calls to let the effect go on."""

    routine: Routine


@frozen
class InvariantCheck:
    """Fails unless the invariant with this routine holds."""

    routine: Routine


@frozen
class CellName:
    """Emits a cell's name, by the `says` of its kind's namer."""

    routine: Routine


class HookTable(StrEnum):
    """The tables through which the runtime calls the parts of hooks."""

    GUARDS = "guards"  # whether a hook applies
    AMOUNTS = "amounts"  # of modifiers, and the bodies of `forbid` hooks, which change nothing either
    BODIES = "bodies"  # of all other hooks
    OFFERS = "offers"  # the options that each `offer` lists
    AFTERWARDS = "afterwards"  # what lasting blocks do when they end
    RECIPES = "recipes"  # not of hooks: the expressions that a guess works out again


@frozen
class AbilityTable:
    """The `on` blocks of one ability."""

    ability: Routine


Table = HookTable | AbilityTable


@frozen
class TableFunction:
    """One function of a table. The first in each is what is called for having none."""

    table: Table
    index: int


@frozen
class Old:
    """The twin of a function or table that reads the past, for `old(...)`."""

    present: Symbol


Symbol = (
    Entry
    | RuntimeFunction
    | PreludeCall
    | OwnCode
    | HookedCall
    | Onward
    | InvariantCheck
    | CellName
    | Table
    | TableFunction
    | Old
)


class Symbols:
    """The names that have been given out for one program."""

    def __init__(self, program: Program, routines: Numbering[Routine], *, for_hunting: bool = False) -> None:
        self._routines = routines
        self._abilities: Numbering[Routine] = Numbering()
        self._by_name: dict[str, Symbol] = {}
        # The runtime is translated once for all programs, so it calls these without asking.
        runtime = translate.function_names(translate.Folder.HUNT if for_hunting else None)
        for symbol in (*Entry, *HookTable, *map(RuntimeFunction, runtime)):
            self.name(symbol)
        for routine in program.routines.values():
            if program.built_in(routine.name):
                self.name(PreludeCall(routine))

    def name(self, symbol: Symbol) -> str:
        name = self._spell(symbol)
        self._by_name[name] = symbol
        return name

    def named(self, name: str) -> Symbol:
        return self._by_name[name]

    def _spell(self, symbol: Symbol) -> str:
        match symbol:
            case OwnCode(routine):
                return f"code_{self._routines[routine]}"
            case HookedCall(routine):
                return f"call_{self._routines[routine]}"
            case Onward(routine):
                return f"onward_{self._routines[routine]}"
            case InvariantCheck(routine):
                return f"invariant_{self._routines[routine]}"
            case CellName(routine):
                return f"name_{self._routines[routine]}"
            case RuntimeFunction(name):
                return translate.core_name(name)
            case PreludeCall(routine):
                return routine.name
            case Entry() | HookTable():
                return symbol.value
            case AbilityTable(ability):
                return f"ability{self._abilities[ability]}"
            case TableFunction(table, index):
                return f"{self._spell(table)}_{index}"
            case Old(present):
                return f"old_{self._spell(present)}"
            case _:
                assert_never(symbol)
