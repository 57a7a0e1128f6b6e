"""What stands between the call of an effect or a value and its own code.

One run of an effect goes like this:

1. Its `before` hooks run.
2. If an `instead of` hook applies, it runs, and the steps below are left out. By calling the effect, the hook comes
   back to this step, where the other replacements get their turn. That is the function `Onward`.
3. Lasting blocks that wait for its start are told, and its `before` invariants are checked.
4. Its own code runs, and its `after` invariants are checked.
5. Its `after` hooks are queued as triggers. They may look back at what has left play since step 4 began.
6. Lasting blocks that wait for its end are told. This comes after 5, so that `until end of turn` sees the turn end.
7. The triggers resolve, unless an `at once` block is holding them.

A value's result is passed through its modifiers.

Only the steps that some hook in the script needs are written, and a routine that needs none has no wrapper at all.
Each step begins with a quick test for whether any of its hooks is live. runtime/running_hooks.py does the rest.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from rulebender.dsl.program import Invariant, Kind, ListOf, Moment, Operator, Role, Routine, Timing, tree as t
from rulebender.interpreter import core_language as c
from rulebender.interpreter.core_language import Array
from rulebender.interpreter.lowering.builder import APPLIED
from rulebender.interpreter.lowering.constructs import probing
from rulebender.interpreter.lowering.constructs.statements import resolve_triggers, stop_watching
from rulebender.interpreter.lowering.constructs.things import face_of
from rulebender.interpreter.lowering.functions.routines import new_function, take_parameters
from rulebender.interpreter.lowering.layout import point_bit
from rulebender.interpreter.lowering.memory import data, lists, register, table
from rulebender.interpreter.lowering.plan import Plan
from rulebender.interpreter.lowering.symbols import InvariantCheck, Onward, OwnCode
from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.translate import call

# The variables of a wrapper.
_RESULT = "value"
_IGNORED = "ignored"
_ARGUMENTS_AT = "start"  # where the arguments have been put in LISTS, for the hooks to read
_REPLACEMENT = "link"
_COPY_OF_TABLE = "then"
_EARLIER_TRIGGERS = "waiting"
_FIRST_DEPARTURE = "began"


def uses_old(invariant: Invariant) -> bool:
    return any(isinstance(node, t.Apply) and node.name is Operator.OLD for node in t.walk(invariant.routine))


def hooked_call(plan: Plan, routine: Routine) -> c.Function:
    wrapper = _Wrapper(plan, routine)
    if routine.role is Role.VALUE:
        return wrapper.abilities_call() if routine is plan.layout.abilities else wrapper.value_call()
    return wrapper.effect_call()


def onward(plan: Plan, routine: Routine) -> c.Function:
    return _Wrapper(plan, routine).onward()


class _Wrapper:
    """Writes one function."""

    def __init__(self, plan: Plan, routine: Routine) -> None:
        self._plan = plan
        self._routine = routine
        self._code = new_function(plan, routine)
        self._arguments = take_parameters(self._code)
        self._invariants = [found for found in plan.program.invariants.values() if found.target is routine]
        self._remembers = any(map(uses_old, self._invariants))

    def value_call(self) -> c.Function:
        self._run_own_code()
        with probing.modifying(self._code, self._subject(), _RESULT):
            self._run_hooks(Timing.MODIFY, "modified", _RESULT, into=_RESULT)
        self._code.add(c.Return(_RESULT))
        return self._code.function(*self._arguments)

    def abilities_call(self) -> c.Function:
        """The runtime has the whole of `has_abilities`, since that decides which of its own modifiers count."""
        layout = self._plan.layout
        point = layout.points.get((self._routine, Timing.MODIFY), 0)
        if not self._routine.replaces:
            self._code.add(c.If(c.negated(self._may_have_hooks(point)), (c.Return(1),)))
        self._code.add(c.Return(call("judge_abilities", *self._arguments, point, layout.about.get(point, 0))))
        return self._code.function(*self._arguments)

    def effect_call(self) -> c.Function:
        self._run_hooks(Timing.BEFORE, "run_inline")
        if self._is_hooked(Timing.INSTEAD):
            none_applied = 0
            going_on = self._plan.symbols.name(Onward(self._routine))
            self._code.add(c.Return(c.Call(going_on, (*self._arguments, none_applied))))
        else:
            self._happen()
        return self._code.function(*self._arguments, counted=True)

    def onward(self) -> c.Function:
        code = self._code
        with self._at_point(Timing.INSTEAD) as point:
            code.add(c.Set(_REPLACEMENT, call("replacement", *point, APPLIED, self._subject())))
            with code.when(_REPLACEMENT):
                hook = lists(_REPLACEMENT, m.CANDIDATE_HOOK)
                this = lists(_REPLACEMENT, m.CANDIDATE_THIS)
                code.add(c.Set(_RESULT, call("fire", hook, this, _ARGUMENTS_AT, _REPLACEMENT)))
                self._drop_arguments()
                code.add(c.Return(_RESULT))
        self._happen()
        return code.function(*self._arguments, APPLIED)

    def _subject(self) -> c.Expr:
        """The first thing that the effect is given, which decides who orders its replacements."""
        for local, argument in zip(self._routine.parameters, self._arguments, strict=True):
            if isinstance(local.type, Kind):
                return argument
        return 0

    def _happen(self) -> None:
        """Steps 3 to 7."""
        code = self._code
        self._run_hooks(Timing.STARTS, "run_timers")
        has_triggers = self._is_hooked(Timing.AFTER)
        watches = has_triggers and self._things_that_may_leave()
        if watches:
            code.add(c.Set(_FIRST_DEPARTURE, c.Size(Array.DEPARTURES)))
            code.increase(register(m.WATCHING), 1)
        with self._checking_invariants(), self._under_way():
            self._run_own_code()
        if has_triggers:
            code.add(c.Set(_EARLIER_TRIGGERS, c.Size(Array.TRIGGERS)))
            self._queue_triggers()
        self._run_hooks(Timing.ENDS, "run_timers")
        if has_triggers:
            resolve_triggers(code, _EARLIER_TRIGGERS)
        if watches:
            stop_watching(code)
        code.add(c.Return(_RESULT))

    def _things_that_may_leave(self) -> int:
        """A mask of the arguments."""
        may_leave = self._plan.layout.hindsight.may_leave
        return sum(1 << index for index, local in enumerate(self._routine.parameters[:62]) if may_leave(local.type))

    def _queue_triggers(self) -> None:
        code = self._code
        count = len(self._arguments)
        things = self._things_that_may_leave()
        began = _FIRST_DEPARTURE if things else 0
        is_phase = int(self._routine.role is Role.PHASE)
        with code.when(c.Size(Array.DEPARTURES)), self._with_arguments(Timing.AFTER) as point:
            code.run("trigger_looking_back", *point, count, things, began, is_phase)
        with code.otherwise():
            self._run_hooks(Timing.AFTER, "trigger", count)

    def _run_own_code(self) -> None:
        own_code = self._plan.symbols.name(OwnCode(self._routine))
        self._code.add(c.Set(_RESULT, c.Call(own_code, self._arguments)))

    @contextmanager
    def _under_way(self) -> Iterator[None]:
        """Counts the runs that are under way, if some `during` asks about them."""
        counter = self._plan.layout.during.get(self._routine)
        if counter:
            self._code.increase(table(counter), 1)
        yield
        if counter:
            self._code.increase(table(counter), -1)

    # ------------------------------------------------------------ invariants

    @contextmanager
    def _checking_invariants(self) -> Iterator[None]:
        checking = register(m.CHECKING)
        if self._remembers:
            self._code.add(c.Set(_COPY_OF_TABLE, c.Cond(checking, call("remember"), 0)))
        self._check(Moment.BEFORE)
        yield
        self._check(Moment.AFTER)
        if self._remembers:
            self._code.add(c.If(checking, (c.Truncate(Array.PAST, _COPY_OF_TABLE),)))

    def _check(self, moment: Moment) -> None:
        due = [invariant for invariant in self._invariants if invariant.timing is moment]
        if not due:
            return
        with self._code.when(register(m.CHECKING)):
            if self._remembers:
                self._code.add(c.assign(register(m.THEN), _COPY_OF_TABLE))
            for invariant in due:
                check = self._plan.symbols.name(InvariantCheck(invariant.routine))
                self._code.add(c.Do(c.Call(check, self._arguments)))

    # ------------------------------------------------------------ hook points

    def _is_hooked(self, timing: Timing) -> bool:
        return (self._routine, timing) in self._plan.layout.points

    def _run_hooks(self, timing: Timing, runner: str, *more: c.Expr, into: str = _IGNORED) -> None:
        """Calls a function of the runtime for the hooks of this timing, if the script has any."""
        if self._is_hooked(timing):
            with self._at_point(timing) as point:
                self._code.add(c.Set(into, call(runner, *point, *more)))

    @contextmanager
    def _at_point(self, timing: Timing) -> Iterator[tuple[c.Expr, ...]]:
        """For code that runs only if a hook may be live. It gives the first arguments of the runtime's functions."""
        point = self._plan.layout.points[self._routine, timing]
        with self._code.when(self._may_have_hooks(point)), self._with_arguments(timing) as first_arguments:
            yield first_arguments

    @contextmanager
    def _with_arguments(self, timing: Timing) -> Iterator[tuple[c.Expr, ...]]:
        layout = self._plan.layout
        point = layout.points[self._routine, timing]
        self._code.add(c.Set(_ARGUMENTS_AT, c.Size(Array.LISTS)))
        self._code.add(c.Push(Array.LISTS, self._arguments or (0,)))
        yield point, _ARGUMENTS_AT, layout.about[point]
        self._drop_arguments()

    def _may_have_hooks(self, point: int) -> c.Expr:
        """A thing that is out of play is not counted as live, but brings its hooks when they are about itself."""
        test: c.Expr = table(m.LIVE + point)
        for index, argument in enumerate(self._arguments):
            if self._plan.layout.about[point] >> index & 1:
                own_points = data(face_of(self._code, argument), m.SELF_POINTS)
                test = c.either(test, c.Op(c.Operator.BIT_AND, own_points, point_bit(point)))
        return test

    def _drop_arguments(self) -> None:
        """A result that is a list may lie above them, and then the caller gives back both."""
        if not isinstance(self._routine.result, ListOf):
            self._code.add(c.Truncate(Array.LISTS, _ARGUMENTS_AT))
