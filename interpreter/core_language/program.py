"""Functions and programs of the core language, and the graph of their calls."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from attrs import frozen

from rulebender.interpreter.core_language.syntax import Block, Call, Dispatch
from rulebender.interpreter.core_language.traversal import nodes


@frozen(slots=False)
class Function:
    """A function that falls off its end returns 0.

    One that is `counted` may be charged for its calls: lowering/passes/step_budget.py says when.
    """

    parameters: tuple[str, ...]
    body: Block
    counted: bool = False

    @cached_property
    def callees(self) -> tuple[str, ...]:
        """The function or table of each call, with repeats, and with the calls that are made only while recording."""
        names = []
        for node in nodes(self.body):
            if isinstance(node, Call):
                names.append(node.function)
            elif isinstance(node, Dispatch):
                names.append(node.table)
        return tuple(names)


@frozen
class Program:
    """A table lists the functions that a `Dispatch` picks from.

    Functions and tables share one set of names. The names are Python identifiers, and hold no text from a script.
    """

    functions: Mapping[str, Function]
    tables: Mapping[str, tuple[str, ...]]

    def callees(self, name: str) -> tuple[str, ...]:
        """A table counts as calling each of its functions."""
        if name in self.tables:
            return self.tables[name]
        return self.functions[name].callees

    def call_groups(self) -> list[list[str]]:
        """All the names, in groups that can reach one another by calls. Each group comes after those that it calls."""
        search = _GroupSearch(self)
        for name in self.functions:
            search.explore(name)
        return search.groups

    def recurs(self, group: Sequence[str]) -> bool:
        """Whether the functions of one of the `call_groups` can reach themselves."""
        return len(group) > 1 or group[0] in self.callees(group[0])


@frozen
class _Visit:
    name: str
    position: int  # on the stack
    callees: Iterator[str]  # those not looked at yet


class _GroupSearch:
    """Tarjan's search for strongly connected components. It does not recurse, as calls may be thousands deep."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.groups: list[list[str]] = []
        self.stack: list[str] = []  # the names that have been met, but are in no group yet
        self.lowest: dict[str, float] = {}  # for each name met, the lowest position on the stack that it can reach

    def explore(self, root: str) -> None:
        if root in self.lowest:
            return
        path = [self._enter(root)]
        while path:
            unmet = (callee for callee in path[-1].callees if callee not in self.lowest)
            callee = next(unmet, None)
            if callee:
                path.append(self._enter(callee))
            else:
                self._leave(path.pop())

    def _enter(self, name: str) -> _Visit:
        position = len(self.stack)
        self.stack.append(name)
        self.lowest[name] = position
        return _Visit(name, position, iter(self.program.callees(name)))

    def _leave(self, visit: _Visit) -> None:
        reached = [self.lowest[callee] for callee in self.program.callees(visit.name)]
        self.lowest[visit.name] = min([visit.position, *reached])
        if self.lowest[visit.name] < visit.position:
            return
        group = self.stack[visit.position :]
        del self.stack[visit.position :]
        self.groups.append(group[::-1])
        self.lowest |= dict.fromkeys(group, math.inf)
