"""Finds the lasting blocks that would give a secret away if the players were told that they are in force.

That is a block which begins only if something secret is so, or which keeps a number worked out from a secret. The
secrets are secret fields, secret choices, and what a hidden zone holds. They are followed through conditions, locals,
arguments and the results of values, until nothing new is found. The verdict is on a block of the script, and not on
one use of it: if any call of an effect is secret, the effect's block is never shown.

Two things are let through on purpose. A thing that is passed along is no secret, as a view hides each thing that its
seat does not know. Nor is an open choice from a hidden zone, as the player is seen to make it.
"""

from functools import cache, lru_cache

import attrs

from rulebender.dsl.program import (
    FieldRole,
    Kind,
    Local,
    Operator,
    Primitive,
    Program,
    Routine,
    tree as t,
)


def secret_blocks(program: Program) -> frozenset[t.Lasting]:
    return frozenset(item for item in _traced(program).secret if isinstance(item, t.Lasting))


def secret_hooks(program: Program) -> frozenset[Routine]:
    """With other routines, those of the hooks whose applying, or whose amount, would give a secret away."""
    secret = _traced(program).secret
    running = {item for item in secret if isinstance(item, Routine)}
    return frozenset(running | {item.routine for item in secret if isinstance(item, _ResultOf)})


@lru_cache(maxsize=8)
def _traced(program: Program) -> "_Tracer":
    tracer = _Tracer()
    routines = list(program.all_routines())
    found = -1
    while found < len(tracer.secret):
        found = len(tracer.secret)
        for routine in routines:
            tracer.routine(routine)
    return tracer


@attrs.frozen
class _ResultOf:
    routine: Routine


class _Tracer:
    """`secret` has the locals and results that hold a secret, and the routines and blocks whose running tells one."""

    def __init__(self) -> None:
        self.secret: set[Local | _ResultOf | Routine | t.Lasting] = set()
        # Every pass asks these of the same code.
        self._calls_in = cache(_calls_in)
        self._parts_of = cache(_parts_of)

    def routine(self, routine: Routine) -> None:
        guarded = self._tells(routine.guard)
        if guarded:
            self.secret.add(_ResultOf(routine))
        self._block(routine.body, routine, guarded or routine in self.secret)

    def _block(self, block: t.Block, routine: Routine, in_secret: bool) -> None:
        for statement in block:
            decides = self._tells(_conditions(statement))
            self._statement(statement, routine, in_secret or decides)
            if decides and any(isinstance(node, t.Return | t.Break) for node in t.walk(statement)):
                self.secret.add(_ResultOf(routine))
                in_secret = True  # whether the rest runs at all

    def _statement(self, statement: t.Statement, routine: Routine, in_secret: bool) -> None:
        match statement:
            case t.Let(local=local, value=value):
                self._store(local, value)
            case t.Assign(target=t.Get(local=local), value=value):
                self._store(local, value)
                if in_secret and not isinstance(local.type, Kind):
                    self.secret.add(local)
            case t.Return(value=value) if self._tells(value):
                self.secret.add(_ResultOf(routine))
            case t.Lasting():
                self._lasting(statement, in_secret)
                return
        inner = t.blocks_in(statement)
        for block in inner:
            self._block(block, routine, in_secret)
        if not inner:
            self._calls(statement, in_secret)

    def _lasting(self, block: t.Lasting, in_secret: bool) -> None:
        if in_secret or any(local in self.secret for local in block.captures):
            self.secret.add(block)
        routines = [hook.routine for hook in block.hooks]
        if block.afterwards:
            routines.append(block.afterwards)
        for routine in routines:
            if block in self.secret:
                self.secret.add(routine)
            self.routine(routine)

    def _calls(self, statement: t.Node, in_secret: bool) -> None:
        for call in self._calls_in(statement):
            if in_secret:
                self.secret.add(call.routine)
            for parameter, argument in zip(call.routine.parameters, call.arguments, strict=False):
                self._store(parameter, argument)

    def _store(self, local: Local, value: t.Expr) -> None:
        if not isinstance(local.type, Kind) and self._tells(value):
            self.secret.add(local)

    def _tells(self, code: object) -> bool:
        """Whether what these expressions give depends on a secret."""
        match code:
            case tuple() | list():
                return any(map(self._tells, code))
            case t.Choice(secret=secret):
                return secret
            case t.Get(local=local):
                return local in self.secret
            case t.Read(field=field) if field.role is not FieldRole.PRINTED and field.keeps_secrets:
                return True
            case t.Apply(name=Primitive.COUNT | Primitive.ANY | Operator.EMPTY, arguments=(items,)) if _is_zone(items):
                return False  # anybody can see how many things a zone holds
            case t.Call(routine=routine) if _ResultOf(routine) in self.secret:
                return True
            case t.Expr() if not isinstance(code, t.Const):
                return any(map(self._tells, self._parts_of(code)))
        return False


def _calls_in(statement: t.Node) -> list[t.Call]:
    return [node for node in t.walk(statement) if isinstance(node, t.Call)]


def _parts_of(expression: t.Expr) -> list[object]:
    return [part for part in attrs.astuple(expression, recurse=False) if isinstance(part, t.Expr | tuple)]


def _is_zone(items: t.Expr) -> bool:
    match items:
        case t.Apply(name=Operator.CONTENTS):
            return True
        case t.Read(field=field):
            return field.role is FieldRole.ZONE
    return False


def _conditions(statement: t.Node) -> list[t.Expr | None]:
    """What decides whether, or how often, the blocks inside a statement run. A menu's choice is made in the open."""
    match statement:
        case t.If(branches=branches):
            return [condition for condition, _ in branches]
        case t.For(each=each):
            return [each]
        case t.Repeat(times=times):
            return [times]
        case t.While(condition=condition):
            return [condition]
    return []
