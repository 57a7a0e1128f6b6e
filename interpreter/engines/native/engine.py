"""A program as machine code, and a machine that runs it in an arena of its own.

Machine code has no exceptions. A run that cannot go on notes why in the arena's header, and leaves by the C library's
`longjmp`, so no call pays for a check of what its callee returned.
"""

import ctypes
import mmap
import sys
from array import array as Words
from collections.abc import Callable, MutableSequence, Sequence
from functools import cache
from typing import assert_never, cast

from rulebender.interpreter import core_language as c
from rulebender.interpreter.core_language import Array
from rulebender.interpreter.engines.native import arena, stack
from rulebender.interpreter.engines.native.arena import Header, Outcome
from rulebender.interpreter.engines.native.assembly import assemble, entry_symbol
from rulebender.interpreter.engines.native.builds import Build
from rulebender.interpreter.engines.native.functions import Assumptions

# The type of `enter` in support.ll, which takes an arena and an entry. ctypes lets go of the GIL during the call.
_ENTER = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, ctypes.c_void_p)

# For `exchange`. Plain numbers are faster than an enum's members, and the last two are in bytes.
_JOB, _OUTCOME, _STACK_ROOM, _FINE = map(int, (Array.JOB, Header.OUTCOME, Header.STACK_ROOM, Outcome.FINE))
_JOB_START = 8 * arena.START[Array.JOB]
_JOB_ROOM = 8 * arena.ROOM[Array.JOB]


class NoRoom(Exception):
    """The run needs more than the arena or the stack has. The Python engine has no such limit."""


class Stopped(Exception):
    """Another thread asked for the run to stop."""


class NativeEngine:
    """The machine code for some entries of a program. It holds no state, so any number of machines can share it.

    The program may be given as a function, which is not called if the cache has the build that it is `known_as`.
    """

    def __init__(
        self,
        program: c.Program | Callable[[], c.Program],
        entries: tuple[str, ...],
        assumed: Assumptions,
        known_as: object = None,
    ) -> None:
        def write_assembly() -> str:
            return assemble(program() if callable(program) else program, entries, assumed)

        self.build = Build(write_assembly, ["enter", *map(entry_symbol, entries)], known_as)
        self.arena_size = arena.SIZE if assumed.hunts or assumed.trained_players else arena.PLAIN_SIZE
        self._enter = _ENTER(self.build.addresses["enter"])

    def enter(self, arena_address: int, entry: str) -> int:
        return int(self._enter(arena_address, self.build.addresses[entry_symbol(entry)]))


class NativeMachine:
    """A `Machine` of machines.py. Its methods may also raise `NoRoom`, and `run` may raise `Stopped`."""

    def __init__(self, engine: NativeEngine) -> None:
        self._engine = engine
        block = mmap.mmap(-1, 8 * engine.arena_size, access=mmap.ACCESS_COPY)
        self._address = ctypes.addressof(ctypes.c_char.from_buffer(block))
        self._block = block
        self._words = memoryview(block).cast("q")
        self._words[Header.SET_JUMP], self._words[Header.LONG_JUMP] = _jump_addresses()

    def write(self, array: Array, words: Sequence[int]) -> None:
        if len(words) > arena.ROOM[array]:
            raise NoRoom
        if words:
            start = arena.START[array]
            self._words[start : start + len(words)] = words if isinstance(words, Words) else Words("q", words)
        self._words[array] = len(words)

    def fill_with_zeros(self, array: Array, size: int) -> None:
        self._words[array] = size  # the system gives out pages of zeros

    def read(self, array: Array) -> bytes:
        start = arena.START[array]
        size = self._words[array]
        return self._words[start : start + size].tobytes()

    def words(self, array: Array) -> MutableSequence[int]:
        start = arena.START[array]
        return cast(MutableSequence[int], self._words[start : start + self._words[array]])

    @property
    def failure(self) -> int:
        return self._words[Header.FAILURE]

    def run(self, entry: str) -> int | None:
        self._words[Header.OUTCOME] = Outcome.FINE
        self._words[Header.STACK_ROOM] = stack.room()
        result = self._engine.enter(self._address, entry)
        outcome = Outcome(self._words[Header.OUTCOME])
        match outcome:
            case Outcome.FINE:
                return result
            case Outcome.FAILED:
                return None
            case Outcome.NO_ROOM:
                raise NoRoom
            case Outcome.STOPPED:
                raise Stopped
            case _:
                assert_never(outcome)

    def exchange(self, entry: str, job: bytes) -> bytes | None:
        """Writes JOB, runs and reads JOB, for runs so short that the other methods would take most of the time.

        It gives None if the run does not come out fine.
        """
        if len(job) > _JOB_ROOM:
            return None
        words = self._words
        self._block[_JOB_START : _JOB_START + len(job)] = job
        words[_JOB] = len(job) >> 3
        words[_OUTCOME] = _FINE
        words[_STACK_ROOM] = stack.room()
        self._engine.enter(self._address, entry)
        if words[_OUTCOME] != _FINE:
            return None
        return self._block[_JOB_START : _JOB_START + 8 * words[_JOB]]

    def stop(self) -> None:
        self._words[Header.STOP] = 1


@cache
def _jump_addresses() -> tuple[int, ...]:
    """Where the C library has `setjmp` and `longjmp`, in the form that leaves signal masks alone."""
    if sys.platform == "win32":
        library = ctypes.cdll.msvcrt
        names = ("_setjmp", "longjmp")
    else:
        library = ctypes.CDLL(None)
        names = ("_setjmp", "_longjmp")
    return tuple(ctypes.cast(library[name], ctypes.c_void_p).value or 0 for name in names)
