"""Lowers a program: writes each function when something first calls it, and then runs the passes."""

from collections.abc import Iterable
from typing import assert_never

from attrs import evolve

from rulebender.dsl.program import Role
from rulebender.interpreter import core_language as c
from rulebender.interpreter.lowering import symbols as s
from rulebender.interpreter.lowering.functions import entries, hook_wrappers, routines, strategies, tables
from rulebender.interpreter.lowering.old_values import in_the_past
from rulebender.interpreter.lowering.passes.resuming import resumable
from rulebender.interpreter.lowering.passes.step_budget import with_budget
from rulebender.interpreter.lowering.plan import Plan
from rulebender.interpreter.runtime import translate


def lower(plan: Plan, entry_names: Iterable[str], *, with_strategies: bool = True) -> c.Program:
    """The functions that the entries need, ready for an engine."""
    program = _ProgramWriter(plan).write(entry_names, with_strategies)
    return resumable(with_budget(program))


class _ProgramWriter:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._symbols = plan.symbols
        self._written: dict[str, c.Function] = {}
        self._called: set[str] = set()  # not all that is written: a function may be needed only to make its old twin
        self._tables: dict[str, tuple[str, ...]] = {}

    def write(self, entry_names: Iterable[str], with_strategies: bool) -> c.Program:
        # Strategies name the options that all other code offers, so they are passed over until that is written.
        last = s.Entry.FOLLOW_STRATEGY.value
        self._called.add(last)
        self._write_all(list(entry_names))
        self._called.remove(last)
        if with_strategies and "strategies" in self._plan.layout.features:
            self._write_all([last])
        functions = {name: function for name, function in self._written.items() if name in self._called}
        return c.Program(functions, self._tables)

    def _write_all(self, waiting: list[str]) -> None:
        # Writing a lasting block adds to the tables, so they are gone through until they stop growing.
        while waiting:
            self._follow_calls(waiting)
            waiting = self._extend_tables()

    def _follow_calls(self, waiting: list[str]) -> None:
        while waiting:
            name = waiting.pop()
            if name in self._called:
                continue
            self._called.add(name)
            symbol = self._symbols.named(name)
            if self._members(symbol) is None:
                waiting += self._function(symbol).callees
            else:
                self._tables[name] = ()

    def _extend_tables(self) -> list[str]:
        """Brings the tables that are in use up to date, and gives the names that are new in them."""
        new: list[str] = []
        for name, known in self._tables.items():
            members = self._members(self._symbols.named(name)) or []
            self._tables[name] = tuple(map(self._symbols.name, members))
            new += self._tables[name][len(known) :]
        return new

    def _members(self, symbol: s.Symbol) -> list[s.Symbol] | None:
        """The functions of a table, or None for what is not a table."""
        match symbol:
            case s.HookTable() | s.AbilityTable():
                size = len(self._plan.table(symbol))
                return [s.TableFunction(symbol, index) for index in range(size)]
            case s.Old(present):
                members = self._members(present)
                if members is not None:
                    return [s.Old(member) for member in members]
        return None

    def _function(self, symbol: s.Symbol) -> c.Function:
        name = self._symbols.name(symbol)
        if name not in self._written:
            self._written[name] = self._write_function(symbol)
        return self._written[name]

    def _write_function(self, symbol: s.Symbol) -> c.Function:
        plan = self._plan
        match symbol:
            case s.RuntimeFunction(name):
                return translate.function(name, plan.layout.features)
            case s.Entry():
                return entries.entry(plan, symbol)
            case s.PreludeCall(routine):
                return entries.call_with_a_thing(plan, routine)
            case s.OwnCode(routine) if routine.role is Role.STRATEGY:
                return strategies.strategy_code(plan, routine)
            case s.OwnCode(routine):
                return routines.own_code(plan, routine)
            case s.InvariantCheck(routine):
                return routines.invariant_check(plan, routine)
            case s.CellName(routine):
                return routines.cell_name(plan, routine)
            case s.HookedCall(routine):
                return hook_wrappers.hooked_call(plan, routine)
            case s.Onward(routine):
                return hook_wrappers.onward(plan, routine)
            case s.TableFunction(table, index):
                return tables.table_function(plan, table, index)
            case s.Old(present):
                function = self._function(present)
                return evolve(function, body=in_the_past(function.body, self._symbols))
            case s.HookTable() | s.AbilityTable():
                raise TypeError(f"{symbol} is a table")
            case _:
                assert_never(symbol)
