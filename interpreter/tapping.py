"""A second engine for the same rules, which tells a listener of each call of an effect, as it happens.

Each function that is listened to gets a wrapper that emits a mark before it and another after. The wrapper saves no
frame, so a game's memory means the same to both engines. The marks go to the listener, and never into a journal.
"""

from collections.abc import Container, Sequence
from copy import copy
from typing import Protocol, cast

from attrs import evolve

from rulebender.dsl import limits
from rulebender.dsl.parsing.tags import SETTER_PREFIX
from rulebender.dsl.program import Program, Role, Routine
from rulebender.interpreter import core_language as c
from rulebender.interpreter.core_language import Array
from rulebender.interpreter.engines.python_engine import Memory, PythonEngine, RawEvent
from rulebender.interpreter.execution.position import PLAY
from rulebender.interpreter.execution.settled import Settled
from rulebender.interpreter.game import Game
from rulebender.interpreter.lowering.catalog import Site
from rulebender.interpreter.lowering.memory import register
from rulebender.interpreter.rules import Rules
from rulebender.interpreter.runtime import memory_map as m, translate

# The sorts of mark. Those of raw events are from 0 up.
_CALLED = -1
_RETURNED = -2
_DREW = -3


class Listener(Protocol):
    """`memory` is the engine's own, and goes on changing."""

    def called(self, routine: Routine, arguments: Sequence[int], memory: Memory) -> None: ...

    def returned(self) -> None: ...

    def drew(self, number: int) -> None: ...

    def happened(self, raw: RawEvent, memory: Memory) -> None: ...


class Tap:
    """The games that are played on from `table` use the tapped engine.

    They may take only so many `steps` between two answers, so that an endless loop is cheap. `events` counts the raw
    events of them all, as a measure of work.
    """

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.listener: Listener | None = None
        self.steps = limits.STEPS
        self.events = 0
        self.routines = _callable_by_tests(rules.program)
        compiled = rules._settled.compiled
        names = [PLAY.name if routine.role is Role.GAME else compiled.entry(routine) for routine in self.routines]
        self._core = _with_marks(compiled.core, names)
        self._settled = self._running(self._core)

    def table(self, seed: int, *, manual_chance: bool, returning_at: Site | None = None) -> Game:
        """With `returning_at`, a routine returns when it comes to that line, which shows what would follow it."""
        settled = self._settled
        if returning_at:
            sites = settled.reader.catalog.sites
            lines = {c.Line(number) for number, site in enumerate(sites) if site == returning_at}
            settled = self._running(_with_returns(self._core, lines))
        table = self.rules.table(seed, manual_chance=manual_chance)
        return table._at(evolve(table._position, settled=settled))

    def _running(self, core: c.Program) -> Settled:
        compiled = copy(self.rules._settled.compiled)
        compiled.recording = _TappedEngine(core, self)
        return evolve(self.rules._settled, compiled=compiled)


def _callable_by_tests(program: Program) -> list[Routine]:
    found = [program.main] if program.main else []
    for routine in program.routines.values():
        is_named = not routine.built_in and not routine.name.startswith(SETTER_PREFIX)
        if is_named and routine.role in (Role.EFFECT, Role.PHASE):
            found.append(routine)
    return found


def _with_marks(core: c.Program, names: Sequence[str]) -> c.Program:
    functions = dict(core.functions)

    def wrap(name: str, before: c.Block, after: c.Statement) -> None:
        parameters = functions[name].parameters
        inner = f"tapped_{name}"
        functions[inner] = functions[name]
        is_running = c.negated(register(m.UNWINDING))
        call = c.Set("tapped", c.Call(inner, parameters))
        body = (c.If(is_running, before), call, c.If(is_running, (after,)), c.Return("tapped"))
        functions[name] = c.Function(parameters, body)

    for number, name in enumerate(names):
        if name in functions:  # an effect that nothing calls was never lowered
            wrap(name, (c.Emit((_CALLED, number, *functions[name].parameters)),), c.Emit((_RETURNED,)))
    draw = translate.core_name("draw")
    if draw in functions:
        wrap(draw, (), c.Emit((_DREW, "tapped")))
    return evolve(core, functions=functions)


def _with_returns(core: c.Program, lines: Container[c.Line]) -> c.Program:
    def returning(node: object) -> object:
        if isinstance(node, c.Line) and node in lines:
            return c.Recording((c.Emit((m.LEAVE,)), c.Return(0)))
        return node

    functions = dict(core.functions)
    for name, function in core.functions.items():
        if any(returning(node) is not node for node in c.nodes(function.body)):
            functions[name] = evolve(function, body=c.rewrite(function.body, returning))
    return evolve(core, functions=functions)


class _TappedEngine(PythonEngine):
    def __init__(self, program: c.Program, tap: Tap) -> None:
        super().__init__(program, recording=True)
        self._tap = tap

    def run(self, entry: str, arguments: Sequence[int], memory: Memory, data: list[int], events: list[RawEvent]) -> int:
        tapped = cast(list[RawEvent], _Events(self._tap, memory, events))
        return super().run(entry, arguments, memory, data, tapped)


class _Events:
    """Stands for the list of raw events, which the engine only ever appends to."""

    def __init__(self, tap: Tap, memory: Memory, journal: list[RawEvent]) -> None:
        self._tap = tap
        self._memory = memory
        self._journal = journal

    def append(self, raw: RawEvent) -> None:
        tap = self._tap
        sort = raw[0]
        tap.events += 1
        if sort in (_CALLED, m.CHOSE):  # the engine has just been given its full number of steps
            registers = self._memory[Array.REGISTERS]
            registers[m.FUEL] = min(registers[m.FUEL], tap.steps)
        if sort >= 0:
            self._journal.append(raw)
        if tap.listener:
            self._tell(tap.listener, raw)

    def _tell(self, listener: Listener, raw: RawEvent) -> None:
        sort, *words = raw
        if sort == _CALLED:
            number, *arguments = words
            listener.called(self._tap.routines[number], arguments, self._memory)
        elif sort == _RETURNED:
            listener.returned()
        elif sort == _DREW:
            listener.drew(*words)
        else:
            listener.happened(raw, self._memory)
