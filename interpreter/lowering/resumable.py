"""Turns waiting into plain data, so that a game can be kept, forked and pickled, and no engine needs a coroutine.

To wait, a function sets the register UNWINDING and returns. Each caller sees the register, pushes on the frames the
variables that it still needs and the number of the call that it was in, and returns too. To go on, the driver calls
the same entry with the register still set. Each function pops its call's number into `pc` and skips to that call,
until the one that was waiting clears the register.

Calls are numbered in the order written, so every statement covers a range of numbers, and "skip to" is a comparison.
"""

from attrs import evolve

from rulebender.interpreter import core_language as c
from rulebender.interpreter.core_language import Array
from rulebender.interpreter.lowering.code import negated, register, store
from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.translate import op

_UNWINDING = register(m.UNWINDING)
Live = frozenset[str]


def resumable(program: c.Program) -> c.Program:
    callers: dict[str, list[str]] = {}
    for name in [*program.functions, *program.tables]:
        for callee in program.callees(name):
            callers.setdefault(callee, []).append(name)
    waiting = [
        name for name, found in program.functions.items() if name[0] == "_" and c.Suspend() in c.nodes(found.body)
    ]
    waits = set(waiting)
    while waiting:
        new = set(callers.get(waiting.pop(), ())) - waits
        waits |= new
        waiting += new
    functions = {name: _Rewrite(waits).function(f) if name in waits else f for name, f in program.functions.items()}
    return evolve(program, functions=functions)


def _reads(code: object) -> Live:
    return frozenset(node for node in c.nodes(code) if type(node) is str)


class _Rewrite:
    """Goes backwards through a function, so as to know which variables are live; so `pc` counts down as written."""

    def __init__(self, waits: set[str]) -> None:
        self.waits, self.calls = waits, 0
        self.exposed: dict[int, Live] = {}

    def function(self, function: c.Function) -> c.Function:
        body, live = self.block(function.body, frozenset(), frozenset())
        unset = tuple(c.Set(name, 0) for name in sorted(live - set(function.parameters)))
        entry = c.If(_UNWINDING, (c.Pop(Array.FRAMES, ("pc",)),), (c.Set("pc", 0),))
        return evolve(function, body=(*unset, entry, *body))

    def block(self, statements: c.Block, live: Live, after_loop: Live) -> tuple[c.Block, Live]:
        done: list[c.Statement] = []
        skipped: list[c.Statement] = []
        first = self.calls
        for statement in reversed(statements):
            before = self.calls
            made, live = self.statement(statement, live, after_loop)
            if self.calls == before:
                (done if before == first else skipped).append(statement)
                continue
            done += [c.If(negated("pc"), tuple(reversed(skipped)))] if skipped else []
            skipped = []
            done += reversed(made) if before == first else [c.If(op("or", negated("pc"), op(">", "pc", before)), made)]
        done += [c.If(negated("pc"), tuple(reversed(skipped)))] if skipped else []
        return tuple(reversed(done)), live

    def statement(self, statement: c.Statement, live: Live, after_loop: Live) -> tuple[c.Block, Live]:
        match statement:
            case c.If(test, then, otherwise):
                before = self.calls
                otherwise, otherwise_live = self.block(otherwise, live, after_loop)
                between = self.calls
                then, then_live = self.block(then, live, after_loop)
                resumes = op(">", "pc", between) if before < between < self.calls else int(self.calls > between)
                return (c.If(c.Cond("pc", resumes, test), then, otherwise),), then_live | otherwise_live | _reads(test)
            case c.While(test, body):
                head = live | _reads(test) | self._exposed(statement)
                return (c.While(op("or", "pc", test), self.block(body, head, live)[0]),), head
            case c.Break():
                return (), after_loop
            case c.Suspend():
                self.calls += 1
                saved = tuple(sorted(live))
                wake = (*self._restore(saved), store(_UNWINDING, 0))
                return (c.If("pc", wake, (store(_UNWINDING, 1), *self._save(saved))),), live
            case c.Set(variable, value):
                return self._call(value, variable, live - {variable})
            case c.Do(value):
                return self._call(value, "ignored", live)
            case c.Return(value):
                made, live = self._call(value, "result", frozenset())
                return (*made, c.Return("result")), live
            case c.Recording(body):
                return (), live | self.block(body, frozenset(), frozenset())[1]
        return (), live | _reads(statement)

    def _exposed(self, loop: c.While) -> Live:
        """The variables that a turn of the loop may read before it sets them."""
        if id(loop) not in self.exposed:
            calls = self.calls
            self.exposed[id(loop)] = self.block(loop.body, frozenset(), frozenset())[1]
            self.calls = calls
        return self.exposed[id(loop)]

    def _call(self, value: c.Expr, variable: str, live: Live) -> tuple[c.Block, Live]:
        """A call that may wait is always a whole statement's value: the lowering and the runtime see to that."""
        before: c.Block
        match value:
            case c.Call(function=name) if name in self.waits:
                saved, before = tuple(sorted(live)), ()
            case c.Dispatch(table=name) if name in self.waits:
                saved, before = (*sorted(live), "callee"), (c.Set("callee", value.index),)
            case _:
                return (), live | _reads(value)
        self.calls += 1
        spilled = {
            f"argument{index}": argument for index, argument in enumerate(value.arguments) if type(argument) is not int
        }
        fresh = (*before, *(c.Set(name, argument) for name, argument in spilled.items()))
        again = (*self._restore(saved), *(c.Set(name, 0) for name in spilled))
        arguments = tuple(a if type(a) is int else f"argument{index}" for index, a in enumerate(value.arguments))
        called = c.Dispatch(name, "callee", arguments) if before else c.Call(name, arguments)
        made = (c.If("pc", again, fresh), c.Set(variable, called), c.If(_UNWINDING, self._save(saved)))
        return made, live | _reads(value)

    def _save(self, variables: tuple[str, ...]) -> c.Block:
        return c.Push(Array.FRAMES, (*variables, self.calls)), c.Return(0)

    def _restore(self, variables: tuple[str, ...]) -> c.Block:
        return *([c.Pop(Array.FRAMES, variables)] if variables else []), c.Set("pc", 0)
