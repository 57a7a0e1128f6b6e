"""Whether the players can tell which way a condition went.

A condition that reads a secret often gives it away at once: one branch says "A hit!", and the other moves a card. Then
there is nothing left to keep from a bot. So each branch is known by its *sign*, the first thing in it that the players
notice. Branches with the same sign are taken to look alike, even if they part later.
"""

from collections.abc import Hashable, Iterable

from rulebender.dsl.program import Role, Routine, SeenBy, tree as t
from rulebender.dsl.secrets.reach import callee

_NOTHING = "nothing"  # the block may run to its end unnoticed
_LEAVES = "leaves"  # it may `return` or `break` unnoticed


class Signs:
    def __init__(self) -> None:
        self._of_routines: dict[Routine, set[Hashable]] = {}

    def look_alike(self, branch: t.Block, others: Iterable[t.Block], rest: t.Block) -> bool:
        """Whether one branch may be taken for any of some others. `rest` is what follows them all."""
        own = _without_leaving(self._of_block((*branch, *rest)))
        return any(own & _without_leaving(self._of_block((*other, *rest))) for other in others)

    def may_go_unnoticed(self, block: t.Block) -> bool:
        return _NOTHING in _without_leaving(self._of_block(block))

    def _of_block(self, block: t.Block) -> set[Hashable]:
        signs: set[Hashable] = set()
        for statement in block:
            own = self._of_statement(statement)
            signs |= own - {_NOTHING}
            if _NOTHING not in own:
                return signs
        return signs | {_NOTHING}

    def _of_statement(self, statement: t.Statement) -> set[Hashable]:
        match statement:
            case t.Menu():
                return {(statement.prompt and statement.prompt.span.text, *map(_label, statement.options))}
            case t.Lasting() | t.Expire():
                return {_NOTHING}
            case t.If():
                branches = [self._of_block(block) for block in t.blocks_in(statement)]
                return self._then(statement.branches[0][0], set().union(*branches))
            case t.For(each=heading) | t.Repeat(times=heading) | t.While(condition=heading):
                return self._then(heading, self._of_block(statement.body) | {_NOTHING})
            case t.AtOnce():
                return self._of_block(statement.body)
            case t.Return() | t.Break():
                return self._then(statement, {_LEAVES})
            case t.Let() | t.Do() | t.Assign(target=t.Get()):
                return self._then(statement, {_NOTHING})
            case t.Assign(target=t.Read(field=field), value=t.Const(value=value)) if field.seen_by is SeenBy.ALL:
                return self._then(statement, {(field, value)})
            case t.Assign(target=t.Read(field=field)):
                return self._then(statement, {field})
            case t.Log():
                return {tuple(part if isinstance(part, str) else None for part in statement.text.parts)}
            case t.Move():
                return self._then(statement, {statement.zone.span.text})
        return self._then(statement, {statement.span.text.strip()})

    def _then(self, code: t.Node | None, after: set[Hashable]) -> set[Hashable]:
        """The signs of the questions and calls in some code, and if it may have none, those that come after it."""
        signs: set[Hashable] = set()
        for node in t.walk(code):
            own = self._of_node(node)
            signs |= own - {_NOTHING}
            if _NOTHING not in own:
                return signs
        return signs | after

    def _of_node(self, node: t.Node) -> set[Hashable]:
        if isinstance(node, t.Choice):
            return {tuple(part and part.span.text for part in (node.player, node.prompt, node.items))}
        if isinstance(node, t.Create):
            return {node.zone.span.text}
        routine = callee(node)
        if not routine:
            return {_NOTHING}
        if routine.role in (Role.PHASE, Role.ABILITY):
            return {routine}
        if routine not in self._of_routines:
            self._of_routines[routine] = {routine}  # for a routine that calls itself
            self._of_routines[routine] = _without_leaving(self._of_block(routine.body))
        return self._of_routines[routine]


def _label(option: t.Option) -> str:
    return option.label.span.text


def _without_leaving(signs: set[Hashable]) -> set[Hashable]:
    return {_NOTHING if sign == _LEAVES else sign for sign in signs}
