"""Checks hooks. patterns.py has what stands in their brackets, and menu_hooks.py `offer` and `forbid`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rulebender.dsl.checking import menu_hooks, operators, patterns
from rulebender.dsl.parsing import syntax as s
from rulebender.dsl.program import (
    INT,
    Hook,
    ListOf,
    Operation,
    Role,
    Routine,
    Timing,
    describe,
    fits,
    tree as t,
)

if TYPE_CHECKING:
    from rulebender.dsl.checking.statements import CodeChecker

_AS_WRITTEN = {Timing.INSTEAD: "instead of", Timing.OFFER: "offer in", Timing.FORBID: "forbid in"}


def hook_routine(node: s.Hook) -> Routine:
    """The empty routine of a hook, named as the log and errors will show it."""
    timing = _AS_WRITTEN.get(node.timing, node.timing)
    return Routine(f"{timing} {node.pattern.name.name}", node.span, Role.HOOK)


def hook(code: CodeChecker, node: s.Hook) -> Hook | None:
    """Fills in the routine of `code`'s scope. There is no hook if what it is on cannot be found."""
    routine = code.scope.routine
    find = operators.value_named if node.timing is Timing.MODIFY else operators.effect_named
    target = find(code, node.pattern.name)
    if not target:
        return None
    code.context.settle_type(target)
    if isinstance(node.body, s.Offer | s.Forbid):
        return menu_hooks.menu_hook(code, node, node.body, target)
    about = patterns.pattern(code, node.pattern, target)

    if isinstance(node.body, s.Change):
        _modifier(code, node.body, target)
        return Hook(node.timing, target, routine, node.body.operation, about)
    if node.timing is Timing.INSTEAD:
        code.scope.replacing = target
        routine.result = target.result
    routine.body = code.block(node.body)
    if node.timing is Timing.AFTER:
        _refuse_lists(code, routine)
    return Hook(node.timing, target, routine, about=about)


def _modifier(code: CodeChecker, change: s.Change, target: Routine) -> None:
    if change.operation is not Operation.SET_TO and not fits(target.result, INT):
        code.error(change.span, f"`{target.name}` gives {describe(target.result)}", "only `set to` works on it")
    routine = code.scope.routine
    routine.result = target.result
    with code.purely("a modifier"):
        routine.body = (t.Return(change.span, code.expect(change.amount, target.result)),)


def _refuse_lists(code: CodeChecker, routine: Routine) -> None:
    """A list lives only as long as the call that it was passed to, and an `after` hook runs later."""
    lists = [local for local in routine.parameters if isinstance(local.type, ListOf)]
    for node in t.walk(routine.body):
        if isinstance(node, t.Get) and node.local in lists:
            code.error(node.span, "a list does not last until a trigger resolves", "use it in the `if`, or `before`")
