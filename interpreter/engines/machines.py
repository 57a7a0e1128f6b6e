"""Either engine as a machine that plays batches of games and runs searches.

A machine is an engine with a set of arrays of its own. Its user writes a job into them, runs one of the drivers, and
reads the answer back. It makes no events, and does not say why rules failed: a game that failed is played again by
`Game`, which does. One thread uses a machine at a time, but the machines of one program share their code.
"""

import sys
import threading
from array import array as Words
from collections.abc import MutableSequence, Sequence
from functools import cache, cached_property
from typing import Protocol
from weakref import WeakKeyDictionary, ref

from attrs import frozen

from rulebender.dsl.cache import installation
from rulebender.dsl.diagnostics import RulesError
from rulebender.interpreter.core_language import Array, Program
from rulebender.interpreter.engines.compiled import Compiled
from rulebender.interpreter.engines.drivers import (
    BOT_GAMES,
    COUNT_ALIKE,
    DECIDE,
    HUNT,
    HUNTING,
    LIST_SEEDS,
    PRACTISE,
    RANDOM_GAMES,
    with_drivers,
)
from rulebender.interpreter.engines.native.builds import why_unavailable
from rulebender.interpreter.engines.native.engine import NativeEngine, NativeMachine
from rulebender.interpreter.engines.native.functions import Assumptions
from rulebender.interpreter.engines.python_engine import Failed, PythonEngine
from rulebender.interpreter.runtime import memory_map as m

__all__ = [
    "BOT_GAMES",
    "COUNT_ALIKE",
    "DECIDE",
    "LIST_SEEDS",
    "PRACTISE",
    "RANDOM_GAMES",
    "Machine",
    "PythonMachine",
    "chosen_engine",
    "machine_for",
]


class Machine(Protocol):
    def write(self, array: Array, words: Sequence[int]) -> None:
        """Replaces all that an array holds."""

    def fill_with_zeros(self, array: Array, size: int) -> None:
        """For an array that has never held anything."""

    def read(self, array: Array) -> bytes:
        """All that an array holds, as 64-bit words."""

    def words(self, array: Array) -> MutableSequence[int]:
        """The array itself, to read and to set words of until the next run."""

    @property
    def failure(self) -> int:
        """In a machine for hunting, the number of the failure that ended the last run."""

    def run(self, entry: str) -> int | None:
        """The entry's result, or None if the rules failed."""

    def stop(self) -> None:
        """Ends a run from another thread. The machine is of no further use."""


class PythonMachine:
    def __init__(self, engine: PythonEngine) -> None:
        self._engine = engine
        self._arrays: list[list[int]] = [[] for _ in Array]
        self.failure = 0

    def write(self, array: Array, words: Sequence[int]) -> None:
        self._arrays[array] = list(words)

    def fill_with_zeros(self, array: Array, size: int) -> None:
        self._arrays[array] = [0] * size

    def read(self, array: Array) -> bytes:
        return Words("q", self._arrays[array]).tobytes()

    def words(self, array: Array) -> MutableSequence[int]:
        return self._arrays[array]

    def run(self, entry: str) -> int | None:
        try:
            return self._engine.run(entry, (), self._arrays, self._arrays[Array.DATA], [])
        except Failed as failed:
            self.failure = failed.failure
            return None

    def stop(self) -> None:
        """There is nothing to do: it runs in the caller's thread, where Ctrl-C reaches it."""


def chosen_engine(wanted: str | None) -> str:
    """`python` or `native`, for either of those or `auto`."""
    if wanted not in (None, "auto", "python", "native"):
        raise RulesError(f"there is no engine named `{wanted}`: there are python, native and auto")
    if wanted == "python":
        return "python"
    reason = why_unavailable()
    if not reason:
        return "native"
    if wanted == "native":
        raise RulesError(f"the native engine cannot be used: {reason}")
    _say_once(f"note: {reason}, so games run on the Python engine: the results are the same, but much slower")
    return "python"


def machine_for(
    compiled: Compiled, engine: str, entry: str, check: bool = False, *, trained_players: bool = False
) -> Machine:
    """A new machine. The first for some rules and purpose may take a few seconds to build."""
    with _LOCK:
        made = _engines.setdefault(compiled, {})
        if trained_players not in made:
            made[trained_players] = _Engines(compiled, trained_players)
        engines = made[trained_players]
        if engine == "python":
            return PythonMachine(engines.python)
        purpose = _Purpose(
            has_bots=entry != RANDOM_GAMES,
            checks_invariants=check,
            hunts=entry == HUNT,
            trained_players=trained_players,
        )
        return NativeMachine(engines.native(purpose))


@frozen
class _Purpose:
    """What a native build is for. The less that it must be ready for, the faster it is."""

    has_bots: bool
    checks_invariants: bool
    hunts: bool
    trained_players: bool

    def entries(self) -> tuple[str, ...]:
        if self.hunts:
            return HUNTING
        if self.trained_players:
            return BOT_GAMES, DECIDE, PRACTISE, LIST_SEEDS, COUNT_ALIKE
        if self.has_bots:
            return BOT_GAMES, DECIDE, LIST_SEEDS, COUNT_ALIKE
        return RANDOM_GAMES, LIST_SEEDS, COUNT_ALIKE

    def assumptions(self) -> Assumptions:
        if self.hunts:
            registers = {m.UNNOTED: 1, m.FACTLESS: 1, m.STRATEGY_SEATS: 0, m.UNWATCHED: 0}
            return Assumptions(registers, resumes=True, hunts=True)
        registers = {m.MANUAL_CHANCE: 0}
        if not self.has_bots:
            registers |= {m.STRATEGY_SEATS: 0, m.FACTLESS: 1, m.UNNOTED: 1, m.UNWATCHED: 1}
        # A search turns checking off in its guessed worlds, so checking can never be assumed to be on.
        if not self.checks_invariants:
            registers[m.CHECKING] = 0
        return Assumptions(registers, resumes=self.has_bots, trained_players=self.trained_players)


class _Engines:
    """The engines that have been made for one program."""

    def __init__(self, compiled: Compiled, trained_players: bool) -> None:
        self._compiled = ref(compiled)  # or the dictionary below would keep it for ever
        self._key = compiled.key
        self._trained_players = trained_players
        self._native: dict[_Purpose, NativeEngine] = {}

    @cached_property
    def python(self) -> PythonEngine:
        return PythonEngine(
            self._program, recording=False, key=self._key and installation.key_of(self._key, self._trained_players)
        )

    def native(self, purpose: _Purpose) -> NativeEngine:
        if purpose not in self._native:
            known_as = self._key and (self._key, purpose)
            self._native[purpose] = NativeEngine(
                lambda: self._program, purpose.entries(), purpose.assumptions(), known_as
            )
        return self._native[purpose]

    @cached_property
    def _program(self) -> Program:
        compiled = self._compiled()
        assert compiled
        return with_drivers(compiled, trained_players=self._trained_players)


# For each program, those with trained players and those without.
_engines: WeakKeyDictionary[Compiled, dict[bool, _Engines]] = WeakKeyDictionary()
_LOCK = threading.Lock()


@cache
def _say_once(note: str) -> None:
    print(note, file=sys.stderr)
