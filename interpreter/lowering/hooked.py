"""What stands between the call of an effect or value and its own code. Only what some hook needs is there."""

from rulebender.dsl.program import Invariant, Kind, ListOf, tree as t
from rulebender.interpreter import core_language as c
from rulebender.interpreter.core_language import Array
from rulebender.interpreter.lowering.code import data, negated, register, store, table
from rulebender.interpreter.lowering.statements import Statements
from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.translate import call, op


def uses_old(invariant: Invariant) -> bool:
    return any(isinstance(node, t.Apply) and node.name == "old" for node in t.walk(invariant.routine))


class Hooked(Statements):
    arguments: list[str]

    def begin(self) -> None:
        """Takes the parameters. An effect that is given `none` for a thing that it needs does nothing."""
        self.arguments = self.bind(self.routine.parameters)
        for local, name in zip(self.routine.parameters, self.arguments, strict=True):
            if self.routine.role in ("effect", "phase") and isinstance(local.type, Kind) and not local.optional:
                self.add(c.If(negated(name), (c.Return(0),)))
                if local.type.root.name in ("Player", "Cell"):
                    self.solid.add(name)

    def own_code(self) -> c.Call:
        return c.Call(self.plan.function_name("code", self.routine), tuple(self.arguments))

    def at_point(self, timing: str) -> tuple[c.Expr, tuple[c.Expr, ...]] | None:
        """A test for whether any hook may be there, and the runtime's arguments, which `pushed` makes true."""
        point = self.layout.points.get((self.routine, timing))
        if point is None:
            return None
        test: c.Expr = table(m.LIVE + point)
        for index, name in enumerate(self.arguments):
            if self.layout.about[point] >> index & 1:
                test = op("or", test, op("&", data(self.face(name), m.SELF_POINTS), self.plan.bit(point)))
        return test, (point, "start", self.layout.about[point])

    def hooks(self, timing: str, function: str, *more: c.Expr, result: str = "ignored") -> None:
        if found := self.at_point(timing):
            with self.when(found[0]):
                self.push_arguments()
                self.add(c.Set(result, call(function, *found[1], *more)))
                self.release()

    def push_arguments(self) -> None:
        self.add(c.Set("start", c.Size(Array.LISTS)), c.Push(Array.LISTS, (*self.arguments,) or (0,)))

    def release(self) -> None:
        if not isinstance(self.routine.result, ListOf):
            self.add(c.Truncate(Array.LISTS, "start"))

    def value_call(self) -> c.Function:
        self.begin()
        self.add(c.Set("value", self.own_code()))
        self.hooks("modify", "modified", "value", result="value")
        self.add(c.Return("value"))
        return self.function(*self.arguments)

    def effect_call(self) -> c.Function:
        self.begin()
        self.hooks("before", "run_inline")
        if (self.routine, "instead") in self.layout.points:
            self.add(c.Return(c.Call(self.plan.function_name("onward", self.routine), (*self.arguments, 0))))
        else:
            self._happen()
        return self.function(*self.arguments, counted=True)

    def onward(self) -> c.Function:
        """The effect from its replacements on; `applied` is the chain of those that have had their turn."""
        self.begin()
        found = self.at_point("instead")
        assert found
        things = (
            name for name, p in zip(self.arguments, self.routine.parameters, strict=True) if isinstance(p.type, Kind)
        )
        with self.when(found[0]):
            self.push_arguments()
            self.add(c.Set("link", call("replacement", *found[1], "applied", next(things, 0))))
            with self.when("link"):
                hook, this = (c.Load(Array.LISTS, op("+", "link", offset)) for offset in (1, 2))
                self.add(c.Set("value", call("fire", hook, this, "start", "link")))
                self.release()
                self.add(c.Return("value"))
            self.release()
        self._happen()
        return self.function(*self.arguments, "applied")

    def _happen(self) -> None:
        invariants = [found for found in self.plan.program.invariants.values() if found.target is self.routine]
        remembers = any(map(uses_old, invariants))
        during = self.layout.during.get(self.routine)
        self.hooks("starts", "run_inline")
        if remembers:
            self.add(c.Set("then", c.Cond(register(m.CHECKING), call("remember"), 0)))
        self._check(invariants, "before", remembers)
        if during:
            self.increase(table(during), 1)
        self.add(c.Set("value", self.own_code()))
        if during:
            self.increase(table(during), -1)
        self._check(invariants, "after", remembers)
        if remembers:
            self.add(c.If(register(m.CHECKING), (c.Truncate(Array.PAST, "then"),)))
        triggers = (self.routine, "after") in self.layout.points
        if triggers:
            self.add(c.Set("waiting", c.Size(Array.TRIGGERS)))
        self.hooks("after", "trigger", len(self.arguments))
        self.hooks("ends", "run_inline")
        if triggers:
            self.resolve_triggers("waiting")
        self.add(c.Return("value"))

    def _check(self, invariants: list[Invariant], timing: str, remembers: bool) -> None:
        if due := [invariant for invariant in invariants if invariant.timing == timing]:
            with self.when(register(m.CHECKING)):
                if remembers:
                    self.add(store(register(m.THEN), "then"))
                for invariant in due:
                    self.add(c.Do(c.Call(self.plan.function_name("invariant", invariant.routine), (*self.arguments,))))
