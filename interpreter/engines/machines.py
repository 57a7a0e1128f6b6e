"""Either engine as a machine that plays batches of games and runs searches."""

import sys
import threading
from array import array as Words
from collections.abc import Sequence
from functools import cache
from typing import Protocol
from weakref import WeakKeyDictionary

from rulebender.dsl import limits
from rulebender.dsl.diagnostics import RulesError
from rulebender.interpreter import core_language as c
from rulebender.interpreter.core_language import Array
from rulebender.interpreter.engines.compiled import Compiled
from rulebender.interpreter.engines.native.builds import why_unavailable
from rulebender.interpreter.engines.native.engine import NativeEngine, NativeMachine
from rulebender.interpreter.engines.native.instructions import Assumptions
from rulebender.interpreter.engines.python_engine import Failed, PythonEngine
from rulebender.interpreter.runtime import memory_map as m, translate

RANDOM_GAMES, BOT_GAMES, DECIDE = "_play_at_random", "_play_with_bots", "_decide"


class Machine(Protocol):
    def write(self, array: Array, words: Sequence[int]) -> None: ...

    def read(self, array: Array) -> bytes: ...

    def run(self, entry: str) -> int | None:
        """The entry's result, or None if the rules failed."""

    def stop(self) -> None: ...


class PythonMachine:
    def __init__(self, engine: PythonEngine) -> None:
        self._engine = engine
        self._arrays: list[list[int]] = [[] for _ in Array]

    def write(self, array: Array, words: Sequence[int]) -> None:
        self._arrays[array] = list(words)

    def read(self, array: Array) -> bytes:
        return Words("q", self._arrays[array]).tobytes()

    def run(self, entry: str) -> int | None:
        try:
            return self._engine.run(entry, (), self._arrays, self._arrays[Array.DATA], [])
        except Failed:
            return None

    def stop(self) -> None:
        """It runs in the caller's thread, where Ctrl-C reaches it."""


def chosen_engine(wanted: str | None) -> str:
    """`python` or `native`, for either of those or `auto`."""
    if wanted not in (None, "auto", "python", "native"):
        raise RulesError(f"there is no engine named `{wanted}`: there are python, native and auto")
    if wanted == "python":
        return wanted
    if not (reason := why_unavailable()):
        return "native"
    if wanted == "native":
        raise RulesError(f"the native engine cannot be used: {reason}")
    _say_once(f"note: {reason}, so games run on the Python engine: the results are the same, but much slower")
    return "python"


def machine_for(compiled: Compiled, engine: str, entry: str, check: bool = False) -> Machine:
    """A new machine. The first for some rules and purpose may take a few seconds to build."""
    with _LOCK:
        if compiled not in _engines:
            _engines[compiled] = _Engines(compiled)
        engines = _engines[compiled]
        if engine == "python":
            return PythonMachine(engines.python)
        resumes = entry != RANDOM_GAMES
        if (resumes, check) not in engines.native:
            # A search turns checking off in its guessed worlds, so that can never be assumed to be on.
            assumed = Assumptions({m.MANUAL_CHANCE: 0} | ({} if check else {m.CHECKING: 0}), resumes)
            entries = (BOT_GAMES, DECIDE) if resumes else (RANDOM_GAMES,)
            engines.native[resumes, check] = NativeEngine(engines.program, entries, assumed)
        return NativeMachine(engines.native[resumes, check])


class _Engines:
    def __init__(self, compiled: Compiled) -> None:
        self.program = _with_drivers(compiled)
        self.python = PythonEngine(self.program, recording=False)
        self.native: dict[tuple[bool, bool], NativeEngine] = {}


_engines: WeakKeyDictionary[Compiled, _Engines] = WeakKeyDictionary()
_LOCK = threading.Lock()


def _with_drivers(compiled: Compiled) -> c.Program:
    """These stand outside the game, so they are added after the lowering, which would make them wait with it."""
    functions = dict(compiled.core.functions)
    refuel = c.Store(Array.REGISTERS, m.FUEL, limits.STEPS)
    notes = [c.Push(Array.ROWS, (c.Call(compiled.entry(found), ()),)) for found in compiled.program.metrics.values()]
    functions["note_metrics"] = c.Function((), tuple(step for note in notes for step in (refuel, note)))
    functions["metric_count"] = c.Function((), (c.Return(len(notes)),))
    waiting = [RANDOM_GAMES, BOT_GAMES, DECIDE]
    while waiting:
        if (name := waiting.pop()) not in functions and (found := translate.function(name[1:])):
            functions[name] = found
            waiting += found.callees
    return c.Program(functions, compiled.core.tables)


@cache
def _say_once(note: str) -> None:
    print(note, file=sys.stderr)
