"""Writing one function of the core language: its variables, its blocks, and the room that its lists take."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from rulebender.dsl.program import ListOf, Local, Routine
from rulebender.dsl.source import Span
from rulebender.interpreter import core_language as c
from rulebender.interpreter.core_language import Array
from rulebender.interpreter.lowering.catalog import Failure, Site, enter
from rulebender.interpreter.lowering.plan import Plan
from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.translate import call, op

T = TypeVar("T")


def table(address: c.Expr, offset: c.Expr = 0) -> c.Load:
    return c.Load(Array.TABLE, op("+", address, offset))


def data(address: c.Expr, offset: c.Expr = 0) -> c.Load:
    return c.Load(Array.DATA, op("+", address, offset))


def lists(address: c.Expr, offset: c.Expr = 0) -> c.Load:
    return c.Load(Array.LISTS, op("+", address, offset))


def register(number: int) -> c.Load:
    return c.Load(Array.REGISTERS, number)


def store(place: c.Expr, value: c.Expr) -> c.Statement:
    return c.Store(place.array, place.index, value) if isinstance(place, c.Load) else c.Set(str(place), value)


def negated(test: c.Expr) -> c.Expr:
    return op("==", test, 0)


def spending(steps: c.Expr) -> c.Block:
    fuel = register(m.FUEL)
    return store(fuel, op("-", fuel, steps)), c.If(op("<", fuel, 0), (c.Do(c.Fail(m.ENDLESS)),))


class Code:
    """Lists lie on a stack. A loop gives back after each turn what that turn took, and a function at its end, unless a
    list must outlive them: the function's result, or one assigned to a `var` from outside the loop. `pins` has
    the number of each variable so assigned."""

    def __init__(self, plan: Plan, routine: Routine) -> None:
        self.plan, self.layout, self.catalog, self.routine = plan, plan.layout, plan.catalog, routine
        self.statements: list[c.Statement] = []
        self.prologue: list[c.Statement] = []
        self.epilogue: list[c.Statement] = []
        self.places: dict[Local, c.Expr] = {}
        self.lazy: dict[Local, c.Expr] = {}
        self.solid: set[c.Expr] = set()  # what is known to be a thing on the table: neither `none` nor a design
        self.pure = routine.role == "value"
        self.floors: list[str] = []  # sizes of `lists` that no loop may go below, since a list there is in use
        self.count = self.allocations = 0
        self.pins: list[int] = []

    def add(self, *statements: c.Statement) -> None:
        self.statements += statements

    def run(self, name: str, *arguments: c.Expr) -> None:
        self.add(c.Do(call(name, *arguments)))

    def variable(self) -> str:
        self.count += 1
        return f"v{self.count}"

    def keep(self, value: c.Expr) -> str:
        """A new variable with this value."""
        self.add(c.Set(name := self.variable(), value))
        if value in self.solid:
            self.solid.add(name)
        return name

    def atom(self, value: c.Expr) -> c.Expr:
        """The value in a form that is cheap to repeat."""
        return value if isinstance(value, int | str) else self.keep(value)

    def increase(self, place: c.Expr, step: c.Expr) -> None:
        self.add(store(place, op("+", place, step)))

    def place(self, local: Local) -> c.Expr:
        """What is `lazy` is fetched at the start of the function, if it is ever used."""
        if local not in self.places:
            self.places[local] = name = self.variable()
            self.prologue.append(c.Set(name, self.lazy[local]))
        return self.places[local]

    def apart(self, write: Callable[[], T]) -> tuple[c.Block, T]:
        """What `write` adds, without adding it, and what it gives."""
        with self.collecting() as block:
            result = write()
        return tuple(block), result

    @contextmanager
    def collecting(self) -> Iterator[list[c.Statement]]:
        outer, self.statements = self.statements, []
        yield self.statements
        self.statements = outer

    @contextmanager
    def when(self, test: c.Expr) -> Iterator[None]:
        with self.collecting() as block:
            yield
        self.add(c.If(test, tuple(block)))

    @contextmanager
    def otherwise(self) -> Iterator[None]:
        with self.collecting() as block:
            yield
        last = self.statements.pop()
        assert isinstance(last, c.If)
        self.add(c.If(last.test, last.then, tuple(block)))

    @contextmanager
    def loop(self, test: c.Expr) -> Iterator[None]:
        allocations, pins, outside = self.allocations, len(self.pins), self.count
        with self.collecting() as block:
            yield
        if self.allocations > allocations and all(number > outside for number in self.pins[pins:]):
            size: c.Expr = self.keep(c.Size(Array.LISTS))
            for floor in self.floors:
                size = c.Cond(op(">", floor, size), floor, size)
            block.append(c.Truncate(Array.LISTS, size))
        self.add(c.While(test, tuple(block)))

    @contextmanager
    def recording(self) -> Iterator[None]:
        """Lists made here are given back at once, so that memory is the same whether or not anything is recorded."""
        allocations = self.allocations
        with self.collecting() as block:
            yield
        if self.allocations > allocations:
            mark = self.variable()
            block[:] = [c.Set(mark, c.Size(Array.LISTS)), *block, c.Truncate(Array.LISTS, mark)]
        self.allocations = allocations
        self.add(c.Recording(tuple(block)))

    def line(self, span: Span, role: str = "statement") -> int:
        self.add(c.Line(site := enter(self.catalog.sites, Site(span, self.routine, role))))
        return site

    def failure(self, span: Span, message: str) -> c.Fail:
        return c.Fail(enter(self.catalog.failures, Failure(message, span)))

    def fail_if(self, test: c.Expr, failure: c.Fail) -> None:
        self.add(c.If(test, (c.Do(failure),)))

    def function(self, *parameters: str, counted: bool = False, gives_list: bool = True) -> c.Function:
        """The epilogue is run on every way out of the statements, but not of the prologue."""
        if self.allocations and not (gives_list and isinstance(self.routine.result, ListOf)):
            self.prologue.append(c.Set("mark", c.Size(Array.LISTS)))
            self.epilogue.append(c.Truncate(Array.LISTS, "mark"))
        return c.Function(
            parameters, (*self.prologue, *c.with_epilogue((*self.statements,), (*self.epilogue,))), counted
        )
