"""The engine that is always there: each function of the core language becomes a Python function.

All the functions of an engine share one dictionary of globals, where they find each other and the arrays. A run puts a
game's arrays there, so one engine serves any number of games, one at a time.

A large game has thousands of functions, and a short session calls few of them. So each begins as a stub, which compiles
the real code on its first call and then takes that code as its own. Tables and callers go on holding the same function
object, and pay nothing afterwards.

Failures need no bookkeeping while all goes well. Each line of generated source is known to come from some site of the
script, so Python's own traceback gives the script's call stack.
"""

import math
import operator
import threading
from collections.abc import Callable, Sequence
from functools import cache, lru_cache, partial
from types import CodeType, FunctionType, TracebackType
from typing import Any

from rulebender.dsl.cache.memos import Memo
from rulebender.dsl.diagnostics import RulesError
from rulebender.dsl.recursion_limit import headroom
from rulebender.interpreter import core_language as c
from rulebender.interpreter.core_language import Array
from rulebender.interpreter.engines.python_source import PythonSource

Memory = Sequence[list[int]]  # indexed by `Array`
RawEvent = tuple[int, ...]

_ARRAY_NAMES = tuple(array.name for array in Array)
_FILE_NAME = "<rules>"


class Failed(Exception):
    """A run met a `Fail`. `sites` are those of the calls under way, outermost first."""

    def __init__(self, failure: int) -> None:
        self.failure = failure
        self.sites: list[int] = []


class PythonEngine:
    """Without `recording` it makes no events or labels. With `covering`, it adds each site it runs to `covered`.

    If the program has a `key` in the cache, the functions that it compiles are kept there too.
    """

    def __init__(
        self, program: c.Program, *, recording: bool, covering: bool = False, key: bytes | None = None
    ) -> None:
        self._memo = Memo("python", key, recording, covering) if key else None
        self.program = program
        self.recording = recording
        self.covering = covering
        self.covered: set[int] = set()
        self._lock = threading.Lock()
        self._sites_by_line: dict[str, list[int | None]] = {}
        self._globals: dict[str, Any] = {
            "__builtins__": {"len": len, "sorted": sorted},
            "mix": c.mix,
            c.Measure.SQUARE_ROOT.value: math.isqrt,
            c.Measure.BIT_LENGTH.value: int.bit_length,
            "dot": _dot,
            "add_row": _add_row,
            "fail": _fail,
            "cover": self.covered.add,
            "prepare": self._prepare,
        }
        for name, function in program.functions.items():
            stub = FunctionType(_stub_code(len(function.parameters)), self._globals, name)
            stub.__kwdefaults__ = {"name": name}
            self._globals[name] = stub
        for name, members in program.tables.items():
            self._globals[name] = tuple(self._globals[member] for member in members)

    def run(self, entry: str, arguments: Sequence[int], memory: Memory, data: list[int], events: list[RawEvent]) -> int:
        """Calls a function, which changes `memory` and adds to `events`. Raises `Failed`."""
        with self._lock, headroom:
            self._globals.update(zip(_ARRAY_NAMES, memory, strict=False))
            self._globals["DATA"] = data
            self._globals["EVENTS"] = events
            try:
                return int(self._globals[entry](*arguments))
            except Failed as failed:
                failed.sites = self._sites_in(failed.__traceback__)
                raise failed.with_traceback(None) from None

    def take_over(self, name: str, function: Callable[..., object]) -> None:
        """From here on, a call of the function with this name is a call of a Python function."""
        self._globals[name] = function

    def _prepare(self, name: str) -> Callable[..., int]:
        """Turns a stub into the real function."""
        work_out = partial(self._compiled, name)
        code, self._sites_by_line[name] = self._memo.get(name, work_out) if self._memo else work_out()
        function: FunctionType = self._globals[name]
        # Python tunes code to the globals that it meets, so each engine takes its own copy of what the cache holds.
        function.__code__ = code.replace()
        function.__kwdefaults__ = None
        return function

    def _compiled(self, name: str) -> tuple[CodeType, list[int | None]]:
        """A function's code, and the site of each of its lines."""
        source = PythonSource(name, self.program.functions[name], recording=self.recording, covering=self.covering)
        return _compile("\n".join(source.lines)), source.sites

    def _sites_in(self, trace: TracebackType | None) -> list[int]:
        sites = []
        while trace:
            code = trace.tb_frame.f_code
            if code.co_filename == _FILE_NAME:
                site = self._sites_by_line[code.co_name][trace.tb_lineno - 1]
                if site is not None:
                    sites.append(site)
            trace = trace.tb_next
        return sites


def _dot(array: list[int], at: int, source: list[int], start: int) -> int:
    return sum(map(operator.mul, array[at : at + c.ROW], source[start : start + c.ROW]))


def _add_row(array: list[int], at: int, source: list[int], start: int, factor: int) -> None:
    pairs = zip(array[at : at + c.ROW], source[start : start + c.ROW], strict=True)
    array[at : at + c.ROW] = [item + factor * added for item, added in pairs]


def _fail(failure: int) -> int:
    raise Failed(failure)


@cache
def _stub_code(parameter_count: int) -> CodeType:
    """The arguments are spelt out, because a call with `*arguments` takes room on the C stack, which may be small."""
    arguments = "".join(f"argument{index}, " for index in range(parameter_count))
    source = f"def stub({arguments}*, name): return prepare(name)({arguments})"
    return _function_in(compile(source, "<stub>", "exec"))


@lru_cache(maxsize=4096)
def _compile(source: str) -> CodeType:
    """The code of the one function that the source defines."""
    try:
        module = compile(source, _FILE_NAME, "exec")
    except (SyntaxError, RecursionError, MemoryError) as error:
        # Python's compiler has several limits on nesting. Any other complaint is a fault of ours.
        if isinstance(error, SyntaxError) and "too many" not in str(error):
            raise
        raise RulesError("a block of script is nested over the limit: make a part of it an effect or a value") from None
    return _function_in(module)


def _function_in(module: CodeType) -> CodeType:
    return next(constant for constant in module.co_consts if isinstance(constant, CodeType))
