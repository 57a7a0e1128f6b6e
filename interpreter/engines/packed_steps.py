"""Takes one step of a game in machine code, with the game's memory packed into bytes before and after.

Packed memory is the size of each array, then the registers, and then the other arrays. It has no labels.
"""

import struct
import threading
from array import array as Words
from typing import NamedTuple

from rulebender.interpreter import core_language as c
from rulebender.interpreter.core_language import Array
from rulebender.interpreter.engines.compiled import Compiled
from rulebender.interpreter.engines.native.builds import is_cached
from rulebender.interpreter.engines.native.engine import NativeEngine, NativeMachine, NoRoom
from rulebender.interpreter.engines.native.functions import Assumptions
from rulebender.interpreter.engines.python_engine import Memory
from rulebender.interpreter.lowering.memory import register
from rulebender.interpreter.lowering.symbols import Entry
from rulebender.interpreter.runtime import memory_map as m, translate

_STEP = "packed_step"
_ARRAYS = (Array.REGISTERS, *(array for array in Array if array < Array.WORDS and array is not Array.REGISTERS))
_OPTIONS = _ARRAYS.index(Array.OPTIONS)
_REGISTERS = len(_ARRAYS)
_HEAD = struct.Struct(f"{len(_ARRAYS) + m.REGISTER_COUNT}q")
_WORD = struct.Struct("q")


class Outline(NamedTuple):
    """What is asked about a game at every step."""

    is_waiting: bool
    asked: int
    option_count: int
    decisions: int


class PackedStepper:
    """It serves any number of games of one program, one at a time. It may take a few seconds to build."""

    def __init__(self, compiled: Compiled) -> None:
        def program() -> c.Program:
            return c.Program({**compiled.core.functions, _STEP: _step()}, compiled.core.tables)

        assumed = Assumptions(dict.fromkeys(m.OFF_IN_PLAIN_PLAY, 0), resumes=True)
        self._machine = NativeMachine(NativeEngine(program, (_STEP,), assumed, _known_as(compiled)))
        self._data: list[int] | None = None
        self._lock = threading.Lock()

    @staticmethod
    def is_built(compiled: Compiled) -> bool:
        return is_cached(_known_as(compiled))

    def step(self, packed: bytes, data: list[int], answer: int) -> bytes | None:
        """None if the rules fail or there is no room, so that the Python engine must take the step."""
        with self._lock:
            try:
                if data is not self._data:
                    self._machine.write(Array.DATA, data)
                    self._data = data
                return self._machine.exchange(_STEP, packed + _WORD.pack(answer))
            except NoRoom:
                return None

    @staticmethod
    def pack(memory: Memory) -> bytes:
        words = Words("q", [len(memory[array]) for array in _ARRAYS])
        for array in _ARRAYS:
            words.fromlist(memory[array])
        return words.tobytes()

    @staticmethod
    def unpack(packed: bytes) -> Memory:
        words = memoryview(packed).cast("q")
        memory: list[list[int]] = [[] for _ in range(Array.DATA)]
        start = len(_ARRAYS)
        for array, size in zip(_ARRAYS, words, strict=False):
            memory[array] = words[start : start + size].tolist()
            start += size
        return memory

    @staticmethod
    def outline_of(packed: bytes) -> Outline:
        head = _HEAD.unpack_from(packed)
        is_waiting = head[_REGISTERS + m.STATUS] == m.WAITING
        option_count = head[_OPTIONS] // head[_REGISTERS + m.WIDTH]
        return Outline(is_waiting, head[_REGISTERS + m.ASKED], option_count, head[_REGISTERS + m.DECISIONS])


def _known_as(compiled: Compiled) -> object:
    return compiled.key and (compiled.key, _STEP)


def _step() -> c.Function:
    """JOB has the packed memory and then the answer. Afterwards it has the packed memory alone."""
    body: list[c.Statement] = [c.Set("at", len(_ARRAYS))]
    for index, array in enumerate(_ARRAYS):
        size = c.Load(Array.JOB, index)
        body += [c.Truncate(array, 0), c.Copy(array, Array.JOB, "at", size), c.Set("at", c.add("at", size))]

    body.append(c.assign(register(m.ANSWER), c.Load(Array.JOB, "at")))
    body.append(c.Do(c.Call(Entry.PLAY.value, ())))
    has_notes = c.both(c.Size(Array.NOTES), register(m.UNWINDING))
    body.append(c.If(has_notes, (c.Do(c.Call(translate.core_name("drop_unused_notes"), ())),)))

    body += [c.Truncate(Array.JOB, 0), c.Push(Array.JOB, tuple(map(c.Size, _ARRAYS)))]
    body += [c.Copy(Array.JOB, array, 0, c.Size(array)) for array in _ARRAYS]
    return c.Function((), tuple(body))
