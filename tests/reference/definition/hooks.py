"""Which hooks are active, in what order, and which of them apply to a call."""

from collections.abc import Iterable
from functools import lru_cache
from math import inf

from attrs import evolve, field, frozen

from rulebender.dsl.program import Design, Hook, Kind, Routine, Timing

from . import abilities, expressions, statements
from .frames import Frame
from .table import GAME, Block, Thing, Value


@frozen
class Watcher:
    """A hook, with the thing or the lasting block that has it. One that is not in play counts as the newest."""

    hook: Hook
    bearer: Thing | Design | Block
    since: float = field(default=inf, eq=False)

    @property
    def block(self) -> Block | None:
        return self.bearer if isinstance(self.bearer, Block) else None

    @property
    def source(self) -> Thing | Design:
        return self.block.source if self.block else self.bearer

    @property
    def card(self) -> Thing | Design | None:
        """The card that has it, unless it is a rule of the game or belongs to a lasting block."""
        this = self.hook.routine.this
        return self.bearer if this and this.type.has_designs else None


def active(frame: Frame, timing: Timing, target: Routine, arguments: tuple[Value, ...]) -> list[Watcher]:
    """The active hooks of one sort on a call, oldest first."""
    table = frame.table

    def wanted(hooks: Iterable[Hook]) -> list[Hook]:
        return [hook for hook in hooks if hook.timing is timing and hook.target is target]

    def written_on(thing: Thing | Design) -> list[Hook]:
        return _of_a_kind(table.design(thing).kind, timing, target)

    def is_in_play(thing: Thing | Design) -> bool:
        return table.is_in_play(thing) or not table.design(thing).kind.has_designs

    found = [Watcher(hook, GAME, 0) for hook in wanted(frame.game.program.hooks)]
    for block in table.in_force:
        found += (Watcher(hook, block, block.began) for hook in wanted((*block.node.hooks, *block.node.timers)))
    for thing, record in table.things.items():
        for hook in _of_a_kind(record.design.kind, timing, target):
            if record.exists and is_in_play(thing) and not hook.roams:
                found.append(Watcher(hook, thing, record.entered))
    for index, given in enumerate(arguments):
        if isinstance(given, Thing | Design) and not is_in_play(given):
            found += (Watcher(hook, given) for hook in written_on(given) if hook.about[:1] == (index,))
    if timing is Timing.OFFER:
        found += (Watcher(hook, thing) for thing in table.existing() for hook in written_on(thing) if hook.roams)
    return oldest_first(found)


@lru_cache(maxsize=1000)
def _of_a_kind(kind: Kind, timing: Timing, target: Routine) -> list[Hook]:
    hooks = (hook for ancestor in kind.ancestry() for hook in ancestor.hooks)
    return [hook for hook in hooks if hook.timing is timing and hook.target is target]


def oldest_first(watchers: Iterable[Watcher]) -> list[Watcher]:
    return sorted(watchers, key=lambda watcher: watcher.since)


def frame_of(caller: Frame, watcher: Watcher, arguments: tuple[Value, ...]) -> Frame:
    return evolve(caller.entering(watcher.hook.routine, arguments, watcher.source), block=watcher.block)


def fits(caller: Frame, watcher: Watcher, arguments: tuple[Value, ...]) -> bool:
    """The checker has made one condition of a hook's brackets and its `if`."""
    return expressions.holds(frame_of(caller, watcher, arguments), watcher.hook.routine.guard)


def applies(caller: Frame, watcher: Watcher, arguments: tuple[Value, ...]) -> bool:
    return abilities.can_act(caller, watcher.card) and fits(caller, watcher, arguments)


def applying(frame: Frame, timing: Timing, target: Routine, arguments: tuple[Value, ...]) -> list[Watcher]:
    return [watcher for watcher in active(frame, timing, target, arguments) if applies(frame, watcher, arguments)]


def run(frame: Frame, watcher: Watcher) -> Value:
    frame.game.note(watcher)
    return statements.run_routine(frame, watcher.hook.routine)
