"""Makes every run end: calls that can recur count towards the depth, and costly ones towards the steps.

Loops pay for their own turns where they are written.
"""

from attrs import evolve

from rulebender.dsl import limits
from rulebender.interpreter import core_language as c
from rulebender.interpreter.lowering.code import register, spending, store
from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.translate import op

_UNPAID_CALLS = 200


def with_budget(program: c.Program) -> c.Program:
    functions = dict(program.functions)
    unpaid: dict[str, int] = {}
    depth = register(m.DEPTH)
    for group in cycles(program):
        recurs = len(group) > 1 or group[0] in program.callees(group[0])
        for name in group:
            calls = [unpaid.get(callee, 0) for callee in program.callees(name)]
            unpaid[name] = max(calls) if name in program.tables else 1 + sum(calls)
            function = functions.get(name)
            if function and function.counted and (recurs or unpaid[name] > _UNPAID_CALLS):
                body = (*spending(1 + unpaid[name] // 8), *function.body)
                if recurs:
                    deeper = store(depth, op("+", depth, 1))
                    check = c.If(op(">", depth, limits.CALL_DEPTH), (c.Do(c.Fail(m.TOO_DEEP)),))
                    body = (deeper, check, *c.with_epilogue(body, (store(depth, op("-", depth, 1)),)))
                functions[name], unpaid[name] = evolve(function, body=body), 1
    return evolve(program, functions=functions)


def cycles(program: c.Program) -> list[list[str]]:
    """Tarjan's strongly connected components, callees first, without recursion."""
    groups: list[list[str]] = []
    low: dict[str, float] = {}
    stack: list[str] = []
    for root in program.functions:
        path = [] if root in low else [(root, len(stack), iter(program.callees(root)))]
        while path:
            name, index, callees = path[-1]
            if name not in low:
                low[name] = index
                stack.append(name)
            if new := next((callee for callee in callees if callee not in low), None):
                path.append((new, len(stack), iter(program.callees(new))))
                continue
            path.pop()
            low[name] = min([low[name], *(low[callee] for callee in program.callees(name))])
            if low[name] == index:
                groups.append(stack[index:][::-1])
                low |= dict.fromkeys(stack[index:], float("inf"))
                del stack[index:]
    return groups
