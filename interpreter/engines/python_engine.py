"""The engine that is always there: each core function becomes a Python function, when it is first called."""

import threading
from collections.abc import Callable, Sequence
from functools import lru_cache
from types import CodeType, FunctionType, TracebackType
from typing import Any

from rulebender.dsl.diagnostics import RulesError
from rulebender.dsl.recursion_limit import headroom
from rulebender.interpreter import core_language as c
from rulebender.interpreter.core_language import Array

Memory = Sequence[list[int]]
RawEvent = tuple[int, ...]
_NAMES = tuple(array.name for array in Array)
_FILE = "<rules>"


class Failed(Exception):
    """A run met a `Fail`. `sites` are those of the calls under way, outermost first."""

    def __init__(self, failure: int) -> None:
        self.failure = failure
        self.sites: list[int] = []


def _fail(failure: int) -> int:
    raise Failed(failure)


class PythonEngine:
    """Without `recording` it makes no events or labels. With `covering`, it adds each site it runs to `covered`."""

    def __init__(self, program: c.Program, *, recording: bool, covering: bool = False) -> None:
        self.program, self.recording, self.covering = program, recording, covering
        self.covered: set[int] = set()
        self._lock = threading.Lock()
        self._sites: dict[str, tuple[int | None, ...]] = {}
        self._globals: dict[str, Any] = {"mix": c.mix, "fail": _fail, "cover": self.covered.add}
        self._globals["__builtins__"] = {"len": len, "sorted": sorted}
        self._globals["prepare"] = self._prepare
        for name in program.functions:
            self._globals[name] = FunctionType(_STUB, self._globals, name)
            self._globals[name].__kwdefaults__ = {"name": name}
        for name, functions in program.tables.items():
            self._globals[name] = tuple(self._globals[function] for function in functions)

    def run(self, entry: str, arguments: Sequence[int], memory: Memory, data: list[int], events: list[RawEvent]) -> int:
        """Calls a function, which changes `memory` and adds to `events`. Raises `Failed`."""
        names = self._globals
        with self._lock, headroom:
            names.update(zip(_NAMES, memory, strict=False))
            names["DATA"], names["EVENTS"] = data, events
            try:
                return int(names[entry](*arguments))
            except Failed as failed:
                failed.sites = self._stack(failed.__traceback__)
                raise failed.with_traceback(None) from None

    def _prepare(self, name: str) -> Callable[..., int]:
        text = _Text(self.recording, self.covering)
        function = self.program.functions[name]
        text.write(0, f"def {name}({', '.join(function.parameters)}):")
        text.block((*function.body, c.Return(0)), 1)
        self._sites[name] = tuple(text.sites)
        made: FunctionType = self._globals[name]
        made.__code__, made.__kwdefaults__ = _compile("\n".join(text.lines)).replace(), None
        return made

    def _stack(self, trace: TracebackType | None) -> list[int]:
        sites = []
        while trace:
            code = trace.tb_frame.f_code
            if code.co_filename == _FILE and (site := self._sites[code.co_name][trace.tb_lineno - 1]) is not None:
                sites.append(site)
            trace = trace.tb_next
        return sites


def _stub(*arguments: int, name: str) -> int:
    return prepare(name)(*arguments)  # type: ignore[name-defined,no-any-return]  # noqa: F821


_STUB = _stub.__code__


@lru_cache(maxsize=4096)
def _compile(source: str) -> CodeType:
    try:
        return next(made for made in compile(source, _FILE, "exec").co_consts if isinstance(made, CodeType))
    except (SyntaxError, RecursionError, MemoryError) as error:
        if "too many" not in str(error) and isinstance(error, SyntaxError):
            raise
        raise RulesError("a block of script is nested over the limit: make a part of it an effect or a value") from None


class _Text:
    def __init__(self, recording: bool, covering: bool) -> None:
        self.recording, self.covering = recording, covering
        self.lines: list[str] = []
        self.sites: list[int | None] = []
        self.site: int | None = None

    def write(self, depth: int, line: str) -> None:
        self.lines.append(" " * depth + line)
        self.sites.append(self.site)

    def body(self, statements: c.Block, depth: int) -> None:
        before = len(self.lines)
        self.block(statements, depth)
        if len(self.lines) == before:
            self.write(depth, "pass")

    def block(self, statements: c.Block, depth: int) -> None:
        for statement in statements:
            match statement:
                case c.Line(site):
                    self.site = site
                    if self.covering:
                        self.write(depth, f"cover({site})")
                case c.Recording(body):
                    self.block(body if self.recording else (), depth)
                case c.If(test, then, otherwise):
                    self.write(depth, f"if {_test(test)}:")
                    self.body(then, depth + 1)
                    if otherwise:
                        self.write(depth, "else:")
                        self.body(otherwise, depth + 1)
                case c.While(test, body):
                    self.write(depth, f"while {_test(test)}:")
                    self.body(body, depth + 1)
                case _:
                    self.write(depth, _simple(statement))


def _simple(statement: c.Statement) -> str:
    match statement:
        case c.Set(variable, value):
            return f"{variable} = {_expr(value)}"
        case c.Store(array, index, value):
            return f"{array.name}[{_expr(index)}] = {_expr(value)}"
        case c.Do(value):
            return _expr(value)
        case c.Return(value):
            return f"return {_expr(value)}"
        case c.Push(array, (value,)):
            return f"{array.name}.append({_expr(value)})"
        case c.Push(array, values):
            return f"{array.name}.extend(({_all(values)}))"
        case c.Pop(array, variables):
            return "; ".join(f"{variable} = {array.name}.pop()" for variable in reversed(variables))
        case c.Truncate(array, size):
            return f"del {array.name}[{_expr(size)}:]"
        case c.Copy(array, source, start, count):
            return f"{array.name}.extend({source.name}[(start_ := {_expr(start)}):start_ + {_expr(count)}])"
        case c.Sort(array, start):
            return f"{array.name}[{_expr(start)}:] = sorted({array.name}[{_expr(start)}:])"
        case c.Emit(values, words):
            return f"EVENTS.append(({_all(values)}{'' if words is None else f'*WORDS[{_expr(words)}:]'}))"
        case c.Break():
            return "break"
    raise TypeError(statement)


def _test(node: c.Expr) -> str:
    """An expression of which only the truth matters."""
    match node:
        case c.Op("!=", left, 0):
            return _test(left)
        case c.Op("==", left, 0):
            return f"(not {_test(left)})"
        case c.Op("and" | "or" as name, left, right):
            return f"({_test(left)} {name} {_test(right)})"
    return _expr(node)


def _all(values: tuple[c.Expr, ...]) -> str:
    return "".join(f"{_expr(value)}, " for value in values)


def _expr(node: c.Expr) -> str:
    if type(node) is str:
        return node
    match node:
        case c.Load(array, index):
            return f"{array.name}[{_expr(index)}]"
        case int():
            return str(int(node))
        case c.Op("mix", left, right):
            return f"mix({_expr(left)}, {_expr(right)})"
        case c.Op("+", c.Op("+", left, int() as one), int() as other):
            return f"({_expr(left)} + {one + other})"
        case c.Op("==", left, 0):
            return f"(not {_expr(left)})"
        case c.Op(name, left, right):
            return f"({_expr(left)} {name} {_expr(right)})"
        case c.Cond(test, then, otherwise):
            return f"({_expr(then)} if {_test(test)} else {_expr(otherwise)})"
        case c.Call(function, arguments):
            return f"{function}({_all(arguments)})"
        case c.Dispatch(table, index, arguments):
            return f"{table}[{_expr(index)}]({_all(arguments)})"
        case c.Size(array):
            return f"len({array.name})"
        case c.Fail(failure):
            return f"fail({failure})"
    raise TypeError(node)
