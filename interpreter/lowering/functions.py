"""Writes each function of the core program when something first calls it.

A routine has up to four, named by its number: `code` is its own body, `call` adds its hooks, `onward` is where a
replacement goes on, and `invariant` fails unless it holds. A table's functions are named after the table.
"""

import re
from collections.abc import Iterable

from attrs import evolve

from rulebender.dsl.parsing.imports import prelude
from rulebender.dsl.program import Kind, Outcome, Role, Routine, tree as t
from rulebender.interpreter import core_language as c
from rulebender.interpreter.core_language import Array
from rulebender.interpreter.lowering import rewind
from rulebender.interpreter.lowering.budget import with_budget
from rulebender.interpreter.lowering.catalog import Failure, enter
from rulebender.interpreter.lowering.code import data, lists, negated, register, store
from rulebender.interpreter.lowering.hooked import Hooked, uses_old
from rulebender.interpreter.lowering.plan import Job, Plan
from rulebender.interpreter.lowering.resumable import resumable
from rulebender.interpreter.runtime import memory_map as m, translate
from rulebender.interpreter.runtime.translate import call, op

_TABLES = {"guards": ("this", "arguments"), "amounts": ("this", "arguments"), "afterwards": ("this",)}
_TABLES |= {"bodies": ("this", "arguments", "applied")}


def lower(plan: Plan, entries: Iterable[str]) -> c.Program:
    """The functions that the entries need, ready for an engine."""
    writer = _Writer(plan)
    waiting = list(entries)
    tables: dict[str, tuple[str, ...]] = {}
    while waiting:
        while waiting:
            name = waiting.pop()
            if re.fullmatch(r"(old_)?(guards|amounts|bodies|afterwards|ability\d+)", name):
                tables.setdefault(name, ())
            elif name not in writer.done:
                waiting += writer.get(name).callees
                writer.done.add(name)
        # Writing a lasting block adds to the tables, so they are gone through until they stop growing.
        for table, known in tables.items():
            size = len(plan.tables.get(table.removeprefix(rewind.PREFIX), [None]))
            tables[table] = tuple(f"{table}_{index}" for index in range(size))
            waiting += tables[table][len(known) :]
    program = c.Program({name: found for name, found in writer.functions.items() if name in writer.done}, tables)
    return resumable(with_budget(program))


class _Writer:
    def __init__(self, plan: Plan) -> None:
        self.plan, self.program = plan, plan.program
        self.functions: dict[str, c.Function] = {}
        self.done: set[str] = set()

    def get(self, name: str) -> c.Function:
        if name not in self.functions:
            self.functions[name] = self._write(name)
        return self.functions[name]

    def code(self, routine: Routine | None = None) -> Hooked:
        return Hooked(self.plan, routine or Routine("", self.plan.thing.span, Role.GAME))

    def _write(self, name: str) -> c.Function:
        if name.startswith(rewind.PREFIX):
            present = self.get(name.removeprefix(rewind.PREFIX))
            return evolve(present, body=rewind.rewound(present.body))
        if name.startswith("_") and (found := translate.function(name[1:])):
            return found
        form, _, number = name.rpartition("_")
        if not number.isdigit():
            return self._named(name)
        if form in _TABLES or form.startswith("ability"):
            return self._in_table(form, self.plan.tables.get(form, [None])[int(number)])
        routine = self.plan.catalog.routines.at(int(number))
        match form:
            case "call":
                return self.code(routine).value_call() if routine.role == "value" else self.code(routine).effect_call()
            case "onward":
                return self.code(routine).onward()
            case "invariant":
                return self._invariant(routine)
            case "name":
                return self._cell_name(routine)
        return self._own_code(routine)

    def _named(self, name: str) -> c.Function:
        code, plan = self.code(), self.plan
        match name:
            case "set_up":
                cells = plan.listed([face for faces in plan.grids.values() for face in faces])
                code.run("make_fixture", plan.game, -1)
                code.each_stored(Array.DATA, cells, lambda face: code.run("make_fixture", face, -1))
                for seat, face in enumerate(plan.players):
                    with code.when(op("<", seat, data(m.SEATS))):
                        code.run("make_fixture", face, seat)
            case "play":
                assert self.program.main
                code = self.code(main := self.program.main)
                code.add(c.Do(c.Call(plan.function_name("code", main), ())))
                code.end(t.End(main.span, self.program.enums["Ending"].members["finished"], Outcome.NONE, None))
            case "check_invariants":
                standing = [found for found in self.program.invariants.values() if not found.target]
                start = code.keep(c.Size(Array.PAST))
                if any(map(uses_old, standing)):
                    code.run("recall_last_check")
                code.add(*(c.Do(c.Call(plan.function_name("invariant", found.routine), ())) for found in standing))
                code.add(c.Truncate(Array.PAST, start))
            case "score" if not is_score(self.program.routines.get(name), self.program.kinds["Player"]):
                return c.Function(("player",), ())
            case _:
                code.add(c.Return(c.Call(plan.function_name("call", self.program.routines[name]), ("thing",))))
                return code.function("thing")
        return code.function()

    def _own_code(self, routine: Routine) -> c.Function:
        code = self.code(routine)
        code.begin()
        if routine.span.source is prelude() and routine.role == "effect":
            code.run("run_trigger")
            return code.function(*code.arguments)
        self._this(code, None)
        self._body(code)
        return code.function(*["this"] * bool(routine.this), *code.arguments, counted=True)

    def _this(self, code: Hooked, block: t.Lasting | None) -> None:
        routine = code.routine
        if block:
            code.enter_block(block)
        elif routine.this and routine.you:
            code.source = code.places[routine.this] = "this"
            code.lazy[routine.you] = call("controller", "this")

    def _body(self, code: Hooked) -> None:
        routine, number = code.routine, self.plan.catalog.routines[code.routine]
        if not code.pure:
            with code.recording():
                if code.source:
                    code.run("announce", m.ENTER, number, code.source)
                else:
                    code.add(c.Emit((m.ENTER, number)))
                if routine.role == "phase" and self.program.routines[routine.name] is routine:
                    code.line(routine.span, "condition")
                    code.say(m.BEGAN, self._heading(code))
            # Its early returns for `none` come before it is entered, so they must not leave it.
            code.prologue, code.statements = [*code.prologue, *code.statements], []
            code.epilogue.append(c.Recording((c.Emit((m.LEAVE,)),)))
        code.block(routine.body)

    def _heading(self, code: Hooked) -> tuple[str | t.Expr, ...]:
        routine, worded = code.routine, code.routine.worded
        code.places |= dict(zip(worded.parameters, code.arguments, strict=True))
        if worded.says:
            return worded.says.parts
        things = [
            t.Get(routine.span, local.type, local) for local in routine.parameters if isinstance(local.type, Kind)
        ]
        return routine.name.replace("_", " ").capitalize(), *((": ", things[0]) if things else ())

    def _in_table(self, table: str, job: Job | None) -> c.Function:
        if table.startswith("ability"):
            arity = len(self.plan.ability_of(table).parameters)
            return self._own_code(job.routine) if job else c.Function(("this", *(f"v{n}" for n in range(arity))), ())
        if not job:
            return c.Function(_TABLES[table], (c.Return(int(table == "guards")),))
        code = self.code(routine := job.routine)
        self._this(code, job.block)
        code.lazy |= {local: lists("arguments", index) for index, local in enumerate(routine.parameters)}
        if table == "guards" and routine.guard:
            code.line(routine.guard.span, "condition")
            code.add(c.Return(code.value(routine.guard)))
        elif table == "amounts":
            code.pure = True
            code.block(routine.body)
        else:
            code.line(routine.span, "hook")
            self._body(code)
        return code.function(*_TABLES[table], counted=True, gives_list=table != "guards")

    def _invariant(self, routine: Routine) -> c.Function:
        code = self.code(routine)
        code.begin()
        (invariant,) = (found for found in self.program.invariants.values() if found.routine is routine)
        (returned,) = routine.body
        assert isinstance(returned, t.Return) and returned.value
        failure = Failure(f'the invariant "{invariant.name}" is broken', returned.span, invariant)
        # Checking must not use up the steps of the game itself.
        fuel = code.keep(register(m.FUEL))
        code.line(routine.span, "condition")
        with code.when(code.value(routine.guard) if routine.guard else 1):
            code.line(returned.span)
            code.fail_if(negated(code.value(returned.value)), c.Fail(enter(self.plan.catalog.failures, failure)))
        code.add(store(register(m.FUEL), fuel))
        return code.function(*code.arguments)

    def _cell_name(self, routine: Routine) -> c.Function:
        code = self.code(routine)
        self._this(code, None)
        code.line(routine.span, "condition")
        with code.recording():
            code.say(m.SAID, routine.says.parts if routine.says else ())
        return code.function("this")


def is_score(routine: Routine | None, player: Kind) -> bool:
    return bool(routine and routine.role == "value" and [local.type for local in routine.parameters] == [player])
