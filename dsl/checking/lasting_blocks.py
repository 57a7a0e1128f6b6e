"""Checks the blocks that install hooks for a while: `until`, `once` and `from now on`.

Their hooks run after the routine that installed them has returned, so the block keeps a copy of each local that they
use. Those are its `captures`.

The end of a block is spelt out here as more hooks, its timers. `until end of turn` is a hook that runs `expire` when a
turn ends. `until end of next turn` must let a turn that is under way go by, so it has two: one sets a flag when a turn
starts, and the other expires the block only if the flag is set.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, assert_never

from attrs import evolve

from rulebender.dsl.checking import hooks, operators, patterns
from rulebender.dsl.checking.scope import Frame
from rulebender.dsl.parsing import syntax as s
from rulebender.dsl.program import (
    BOOL,
    Assignment,
    Hook,
    ListOf,
    Local,
    Role,
    Routine,
    Timing,
    Until,
    ZoneOf,
    tree as t,
)

if TYPE_CHECKING:
    from rulebender.dsl.checking.statements import CodeChecker


def lasting(code: CodeChecker, node: s.Lasting) -> t.Lasting:
    block = _Block(code)
    if node.until:
        block.end_at(node.until)

    own_hooks = []
    for written in node.hooks:
        if hook := hooks.hook(block.checker_for(hooks.hook_routine(written)), written):
            own_hooks.append(hook)
    afterwards = None
    if node.afterwards:
        afterwards = Routine("afterwards", node.afterwards[0].span, Role.HOOK)
        afterwards.body = block.checker_for(afterwards).block(node.afterwards)

    for local in block.captures:
        if isinstance(local.type, ListOf) and isinstance(local.type.item, ZoneOf):
            message = f"a lasting hook cannot keep `{local.name}`, which is a list of zones"
            code.error(node.span, message, "keep a list of their holders")
    only_modifies = node.hooks and all(written.timing in (Timing.MODIFY, Timing.FORBID) for written in node.hooks)
    if node.once and only_modifies:
        idle = "reading a value" if node.hooks[0].timing is Timing.MODIFY else "forbidding"
        code.error(node.span, f"{idle} uses nothing up, so `once` needs a hook that fires", "add an `after`")

    return t.Lasting(
        node.span,
        once=node.once,
        until=node.until.form if node.until else Until.NONE,
        timers=tuple(block.timers),
        armed=block.armed,
        leaves=block.leaves,
        hooks=tuple(own_hooks),
        afterwards=afterwards,
        captures=tuple(block.captures),
    )


class _Block:
    """The parts of a lasting block that are found while it is checked."""

    def __init__(self, outer: CodeChecker) -> None:
        self.outer = outer
        self.captures: list[Local] = []
        self.timers: list[Hook] = []
        self.armed: Local | None = None
        self.leaves: t.Expression | None = None

    def checker_for(self, routine: Routine) -> CodeChecker:
        """A checker for one of the block's routines. It sees the outer locals, and notes those that it uses."""
        outer = self.outer.scope
        routine.card = outer.routine.card
        frames = [*outer.frames, Frame(captures=self.captures), Frame()]
        scope = evolve(outer, routine=routine, frames=frames, replacing=None, in_lasting=True, loops=0)
        return type(self.outer)(scope)

    def end_at(self, until: s.Until) -> None:
        moment = until.what
        if not isinstance(moment, s.Pattern):
            self.leaves = self.outer.expect(moment, self.outer.thing)
            return
        span = moment.span
        match until.form:
            case Until.START:
                self._add_timer(Timing.STARTS, moment, t.Expire(span, timed=True))
            case Until.END:
                self._add_timer(Timing.ENDS, moment, t.Expire(span, timed=True))
            case Until.END_NEXT:
                self.armed = Local("", span, BOOL, mutable=True)
                self.captures.append(self.armed)
                is_armed = t.use_of(self.armed)
                arm = t.Assign(span, is_armed, Assignment.SET, t.Const(span, BOOL, True))
                self._add_timer(Timing.STARTS, moment, arm)
                self._add_timer(Timing.ENDS, moment, t.Expire(span, timed=True), only_if=is_armed)
            case Until.LEAVES | Until.NONE:
                raise AssertionError("these have no pattern")
            case _:
                assert_never(until.form)

    def _add_timer(
        self, timing: Timing, moment: s.Pattern, action: t.Statement, only_if: t.Expression | None = None
    ) -> None:
        routine = Routine(f"until {moment.name.name}", moment.span, Role.HOOK, body=(action,))
        code = self.checker_for(routine)
        if target := operators.effect_named(code, moment.name):
            patterns.pattern(code, moment, target)
            routine.guard = patterns.conjunction(moment.span, only_if, routine.guard)
            self.timers.append(Hook(timing, target, routine))
