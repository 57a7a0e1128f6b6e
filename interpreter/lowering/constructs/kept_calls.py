"""Saves a query from working out the same costly value for each of its items.

In `card in hand where card in playable(player)`, the list `playable(player)` is the same for every card. Such a call is
made when it is first needed, and kept. It is not moved out in front of the loop, because it might then fail, or spend
steps, in a query that would never have reached it.
"""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager

from rulebender.dsl.program import CallMode, ListOf, Local, Operator, Role, tree as t
from rulebender.interpreter import core_language as c
from rulebender.interpreter.lowering.builder import FunctionBuilder, KeptCall


@contextmanager
def keeping_calls(code: FunctionBuilder, query: t.Query) -> Iterator[dict[t.Call, KeptCall]]:
    """To go around a query's loop. It gives what `code.kept_calls` should be while the condition is lowered."""
    calls = _unvarying_calls(query)
    variables: dict[Hashable, tuple[str, str]] = {}
    for call in calls:
        variables.setdefault(_meaning(call), (code.variable(), code.variable()))

    outer_floors = code.floors
    floor = None
    if any(isinstance(call.type, ListOf) for call in calls):
        floor = code.keep(0)
        code.floors = [*outer_floors, floor]
    for known, value in variables.values():
        code.add(c.Set(known, 0), c.Set(value, 0))

    yield {call: KeptCall(*variables[_meaning(call)], floor) for call in calls}
    code.floors = outer_floors


def _unvarying_calls(query: t.Query) -> list[t.Call]:
    nodes = list(t.walk(query.where))
    # The same call means something else inside `old`, which reads another table.
    if any(isinstance(node, t.Apply) and node.name is Operator.OLD for node in nodes):
        return []
    items = {query.local, *(node.local for node in nodes if isinstance(node, t.Query))}
    calls = [node for node in nodes if isinstance(node, t.Call)]
    return [call for call in calls if _is_plain_value(call) and not _mentions(call, items) and _is_costly(call)]


def _is_plain_value(call: t.Call) -> bool:
    return call.routine.role is Role.VALUE and call.how is CallMode.PLAIN


def _mentions(call: t.Call, locals_: set[Local]) -> bool:
    return any(isinstance(node, t.Get) and node.local in locals_ for node in t.walk(call))


def _is_costly(call: t.Call) -> bool:
    """Whether its value goes through a list."""
    return any(isinstance(node, t.Expr) and isinstance(node.type, ListOf) for node in t.walk(call.routine))


def _meaning(call: t.Call) -> Hashable:
    """Equal for two calls of one value with the same locals."""
    arguments = [argument.local if isinstance(argument, t.Get) else argument for argument in call.arguments]
    return call.routine, *arguments
