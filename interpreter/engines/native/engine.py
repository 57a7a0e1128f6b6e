"""One thread's memory for machine code, and the calls into it."""

import ctypes
import mmap
import sys
from array import array as Words
from collections.abc import Sequence
from functools import cache

from rulebender.interpreter import core_language as c
from rulebender.interpreter.core_language import Array
from rulebender.interpreter.engines.native import arena
from rulebender.interpreter.engines.native.assembly import assemble
from rulebender.interpreter.engines.native.builds import Build
from rulebender.interpreter.engines.native.instructions import Assumptions

# ctypes lets go of the GIL for the length of the call.
_ENTER = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, ctypes.c_void_p)


class NoRoom(Exception):
    """The run needs more than the arena has. The Python engine has no such limit."""


class Stopped(Exception):
    """Another thread asked for the run to stop."""


class NativeEngine:
    def __init__(self, program: c.Program, entries: tuple[str, ...], assumed: Assumptions) -> None:
        self.build = Build(assemble(program, entries, assumed), ["enter", *(f"entry.{name}" for name in entries)])
        self.enter = _ENTER(self.build.addresses["enter"])


class NativeMachine:
    def __init__(self, engine: NativeEngine) -> None:
        self._engine = engine
        block = mmap.mmap(-1, 8 * arena.WORDS, access=mmap.ACCESS_COPY)
        self._address = ctypes.addressof(ctypes.c_char.from_buffer(block))
        self._words = memoryview(block).cast("q")
        self._words[arena.SET_JUMP], self._words[arena.LONG_JUMP] = _jumps()

    def write(self, array: Array, words: Sequence[int]) -> None:
        if len(words) > arena.ROOM[array]:
            raise NoRoom
        self._words[arena.START[array] : arena.START[array] + len(words)] = Words("q", words)
        self._words[array] = len(words)

    def read(self, array: Array) -> bytes:
        return self._words[arena.START[array] : arena.START[array] + self._words[array]].tobytes()

    def run(self, entry: str) -> int | None:
        """The entry's result, or None if the rules failed."""
        self._words[arena.OUTCOME] = arena.FINE
        result: int = self._engine.enter(self._address, self._engine.build.addresses[f"entry.{entry}"])
        match self._words[arena.OUTCOME]:
            case arena.NO_ROOM:
                raise NoRoom
            case arena.STOPPED:
                raise Stopped
            case arena.FAILED:
                return None
        return result

    def stop(self) -> None:
        """For another thread to call. The machine is of no further use."""
        self._words[arena.STOP] = 1


@cache
def _jumps() -> tuple[int, ...]:
    """The C library's way out of a deep call, in the form that leaves signal masks alone."""
    if sys.platform == "win32":
        functions = ctypes.cdll.msvcrt["_setjmp"], ctypes.cdll.msvcrt["longjmp"]
    else:
        functions = ctypes.CDLL(None)["_setjmp"], ctypes.CDLL(None)["_longjmp"]
    return tuple(ctypes.cast(function, ctypes.c_void_p).value or 0 for function in functions)
