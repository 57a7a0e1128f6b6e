"""Makes every run end, by charging calls to the budget of steps and to the limit on depth.

Loops pay for their own turns where they are written. That leaves two ways for a script to run on: recursion, and a
tree of calls in which each routine calls the next a few times, which grows without any loop. Charging every call would
slow all games for the sake of a few, so a function is charged only if it can recur, or if too many calls could be made
below it without any being charged. Then it pays for those as well.
"""

from attrs import evolve

from rulebender.dsl import limits
from rulebender.interpreter import core_language as c
from rulebender.interpreter.lowering.memory import register, spending
from rulebender.interpreter.runtime import memory_map as m

_MOST_UNPAID_CALLS = 200
_CALLS_PER_STEP = 8


def with_budget(program: c.Program) -> c.Program:
    functions = dict(program.functions)
    unpaid: dict[str, int] = {}  # how many calls one call of each function or table can lead to, that nothing pays for
    for group in program.call_groups():
        recurs = program.recurs(group)
        for name in group:
            below = [unpaid.get(callee, 0) for callee in program.callees(name)]
            if name in program.tables:
                unpaid[name] = max(below)
                continue
            unpaid[name] = 1 + sum(below)
            function = functions[name]
            if function.counted and (recurs or unpaid[name] > _MOST_UNPAID_CALLS):
                body = (*spending(1 + unpaid[name] // _CALLS_PER_STEP), *function.body)
                if recurs:
                    body = _counting_depth(body)
                functions[name] = evolve(function, body=body)
                unpaid[name] = 1
    return evolve(program, functions=functions)


def _counting_depth(body: c.Block) -> c.Block:
    depth = register(m.DEPTH)
    go_deeper = c.assign(depth, c.add(depth, 1))
    check = c.If(c.greater(depth, limits.CALL_DEPTH), (c.Do(c.Fail(m.TOO_DEEP)),))
    come_back = c.assign(depth, c.subtract(depth, 1))
    return go_deeper, check, *c.with_epilogue(body, (come_back,))
