"""Turns waiting into plain data, so that a game can be kept, forked and pickled, and no engine needs a coroutine.

A decision may be met many calls deep. To wait there, a function sets the register UNWINDING and returns. Each caller
sees the register, pushes on FRAMES the variables that it still needs and the number of the call that it was in, and
returns too. When the entry has returned, the whole game is in its arrays.

To go on, the driver calls the same entry with the register still set. Each function pops its call's number into the
variable `pc`, and skips to that call, until the one that was waiting clears the register. While `pc` is 0, a function
runs as usual. So `a(); x = ask(); b(x)` becomes, in outline:

    pc = pop(FRAMES) if UNWINDING else 0
    if not pc: a()
    if pc: pop the saved variables; pc = 0
    x = ask()
    if UNWINDING: push the variables that are still needed, and 1; return
    b(x)

The core language has no `goto`, so skipping is done by branches. The calls that may wait are numbered, and each
statement covers a range of those numbers, so "is the call in here?" is a comparison.

Only functions that can reach a `Suspend` are rewritten. In them, a call that may wait must be the whole value of its
statement, which the lowering and the runtime see to. A seat that answers at random is answered on the spot, so a game
between such seats never unwinds, and an engine that plays only those can take `pc` to be 0.
"""

from attrs import evolve, frozen

from rulebender.interpreter import core_language as c
from rulebender.interpreter.core_language import Array
from rulebender.interpreter.lowering.memory import register
from rulebender.interpreter.runtime import memory_map as m, translate

# The variable that has the number of the call to skip to, or 0.
RESUME_AT = "pc"

_CALLEE = "callee"  # the index of a `Dispatch`, which must lead to the same function when it is re-entered
_UNWINDING = register(m.UNWINDING)
_RUNNING = c.negated(RESUME_AT)

# The variables that are live at some point: those that may be read after it before they are set.
Live = frozenset[str]
_NOTHING: Live = frozenset()


def resumable(program: c.Program) -> c.Program:
    waiters = _functions_that_may_wait(program)
    functions = dict(program.functions)
    for name, function in program.functions.items():
        if name in waiters:
            functions[name] = _Rewriter(waiters).function(function)
    return evolve(program, functions=functions)


def _functions_that_may_wait(program: c.Program) -> set[str]:
    """With the tables that hold any. Only the runtime has a `Suspend`, which saves looking through the rest."""
    callers: dict[str, list[str]] = {}
    for name in [*program.functions, *program.tables]:
        for callee in program.callees(name):
            callers.setdefault(callee, []).append(name)

    runtime = program.functions.keys() & map(translate.core_name, translate.function_names())
    waiters = {name for name in runtime if c.Suspend() in c.nodes(program.functions[name].body)}
    unvisited = list(waiters)
    while unvisited:
        new = set(callers.get(unvisited.pop(), ())) - waiters
        waiters |= new
        unvisited += new
    return waiters


def _reads(code: object) -> Live:
    return frozenset(node for node in c.nodes(code) if type(node) is str)


@frozen
class _Rewritten:
    """Some code made resumable, and what is live before it. For one statement that never waits, `code` is not used."""

    code: c.Block
    live: Live


class _Rewriter:
    """Rewrites one function.

    It goes backwards, so as to know which variables are live. So the last call in the function gets the number 1, and a
    statement holds the calls above the count before it was rewritten, up to the count after.
    """

    def __init__(self, waiters: set[str]) -> None:
        self._waiters = waiters
        self._calls = 0
        self._read_in_a_turn: dict[int, Live] = {}  # by the `id` of a loop

    def function(self, function: c.Function) -> c.Function:
        body = self._block(function.body, _NOTHING, _NOTHING)
        # A variable that is set on only some paths may be saved on the others, so it must have some value.
        unset = sorted(body.live - set(function.parameters))
        zeros = [c.Set(variable, 0) for variable in unset]
        find_place = c.If(_UNWINDING, (c.Pop(Array.FRAMES, (RESUME_AT,)),), (c.Set(RESUME_AT, 0),))
        return evolve(function, body=(*zeros, find_place, *body.code))

    def _block(self, block: c.Block, live: Live, after_loop: Live) -> _Rewritten:
        """`live` is what is live after the block, and `after_loop` what is live where a `Break` would lead."""
        calls_after_block = self._calls
        backwards: list[c.Statement] = []
        plain: list[c.Statement] = []  # a run of statements that never wait, also backwards

        def add_plain() -> None:
            """Whatever comes before a call is skipped on the way back to it."""
            if plain:
                backwards.append(c.If(_RUNNING, tuple(reversed(plain))))
                plain.clear()

        for statement in reversed(block):
            later_calls = self._calls
            rewritten = self._statement(statement, live, after_loop)
            live = rewritten.live
            may_wait = self._calls > later_calls
            # Any call that is sought in this block has been found by the end of the last statement that may wait.
            is_never_skipped = later_calls == calls_after_block
            if is_never_skipped:
                backwards += reversed(rewritten.code) if may_wait else [statement]
            elif may_wait:
                add_plain()
                holds_the_call = c.greater(RESUME_AT, later_calls)
                backwards.append(c.If(c.either(_RUNNING, holds_the_call), rewritten.code))
            else:
                plain.append(statement)
        add_plain()
        return _Rewritten(tuple(reversed(backwards)), live)

    def _statement(self, statement: c.Statement, live: Live, after_loop: Live) -> _Rewritten:
        match statement:
            case c.Set(variable, value):
                return self._call(value, variable, live - {variable})
            case c.If():
                return self._if(statement, live, after_loop)
            case c.While():
                return self._while(statement, live)
            case c.Break():
                return _Rewritten((), after_loop)
            case c.Suspend():
                return self._suspend(live)
            case c.Do(value):
                return self._call(value, "ignored", live)
            case c.Return(value):
                called = self._call(value, "result", _NOTHING)
                return _Rewritten((*called.code, c.Return("result")), called.live)
            case c.Recording(body):
                # An engine may leave it out, so what it sets cannot be counted on.
                return _Rewritten((), live | self._block(body, _NOTHING, _NOTHING).live)
        return _Rewritten((), live | _reads(statement))

    def _if(self, statement: c.If, live: Live, after_loop: Live) -> _Rewritten:
        """On the way back to a call, the test is not made again: the call's number says which branch it is in."""
        later_calls = self._calls
        otherwise = self._block(statement.otherwise, live, after_loop)
        calls_after_then = self._calls
        then = self._block(statement.then, live, after_loop)

        is_in_then: c.Expr
        if self._calls == calls_after_then:
            is_in_then = 0
        elif calls_after_then == later_calls:
            is_in_then = 1
        else:
            is_in_then = c.greater(RESUME_AT, calls_after_then)
        rewritten = c.If(c.Cond(RESUME_AT, is_in_then, statement.test), then.code, otherwise.code)
        return _Rewritten((rewritten,), then.live | otherwise.live | _reads(statement.test))

    def _while(self, loop: c.While, live: Live) -> _Rewritten:
        at_head = live | _reads(loop.test) | self._read_before_set(loop)
        body = self._block(loop.body, at_head, live)
        return _Rewritten((c.While(c.either(RESUME_AT, loop.test), body.code),), at_head)

    def _read_before_set(self, loop: c.While) -> Live:
        """It takes a trial run through the body. The answer is kept, or nested loops would take exponential time."""
        if id(loop) not in self._read_in_a_turn:
            calls = self._calls
            self._read_in_a_turn[id(loop)] = self._block(loop.body, _NOTHING, _NOTHING).live
            self._calls = calls
        return self._read_in_a_turn[id(loop)]

    def _suspend(self, live: Live) -> _Rewritten:
        self._calls += 1
        saved = tuple(sorted(live))
        wake = (*_restore(saved), c.assign(_UNWINDING, 0))
        sleep = (c.assign(_UNWINDING, 1), *self._save(saved))
        return _Rewritten((c.If(RESUME_AT, wake, sleep),), live)

    def _call(self, value: c.Expr, result: str, live: Live) -> _Rewritten:
        """Rewrites `result = value`, if the value is a call that may wait.

        The arguments are worked out only the first time. On the way back they are zeros, since the callee restores its
        own variables.
        """
        live_before = live | _reads(value)
        saved = tuple(sorted(live))
        first_time: list[c.Statement] = []
        match value:
            case c.Call(function=name) if name in self._waiters:
                called: c.Call | c.Dispatch = value
            case c.Dispatch(table=name) if name in self._waiters:
                called = evolve(value, index=_CALLEE)
                first_time.append(c.Set(_CALLEE, value.index))
                saved = (*saved, _CALLEE)
            case _:
                return _Rewritten((), live_before)

        self._calls += 1
        on_the_way_back = list(_restore(saved))
        arguments: list[c.Expr] = []
        for index, argument in enumerate(called.arguments):
            if type(argument) is int:
                arguments.append(argument)
                continue
            variable = f"argument{index}"
            arguments.append(variable)
            first_time.append(c.Set(variable, argument))
            on_the_way_back.append(c.Set(variable, 0))

        code = (
            c.If(RESUME_AT, tuple(on_the_way_back), tuple(first_time)),
            c.Set(result, evolve(called, arguments=tuple(arguments))),
            c.If(_UNWINDING, self._save(saved)),
        )
        return _Rewritten(code, live_before)

    def _save(self, variables: tuple[str, ...]) -> c.Block:
        return c.Push(Array.FRAMES, (*variables, self._calls)), c.Return(0)


def _restore(variables: tuple[str, ...]) -> c.Block:
    arrived = c.Set(RESUME_AT, 0)
    if not variables:
        return (arrived,)
    return c.Pop(Array.FRAMES, variables), arrived
