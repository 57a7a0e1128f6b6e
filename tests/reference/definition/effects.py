"""A call of an effect or a phase, in the order that docs/language/hooks.md gives, and of an ability."""

from collections.abc import Callable

from attrs import evolve, frozen

from rulebender.dsl.program import Kind, Routine, Timing, tree as t

from . import abilities, choices, expressions, hooks, lasting, looking_back, statements, triggers, values
from .frames import Frame, nothing
from .hooks import Watcher
from .table import Value


@frozen
class Call:
    """`happen` is the effect itself, given its arguments. `used` has the replacements that have had their turn."""

    routine: Routine
    happen: Callable[[tuple[Value, ...]], Value]
    used: tuple[Watcher, ...] = ()


def call(frame: Frame, routine: Routine, arguments: tuple[Value, ...]) -> Value:
    return begin(frame, Call(routine, lambda given: own_code(frame, routine, given)), arguments)


def own_code(frame: Frame, routine: Routine, arguments: tuple[Value, ...]) -> Value:
    if _lacks_a_thing(routine, arguments):
        return nothing(routine.result)
    return statements.run_routine(frame.entering(routine, arguments), routine)


def _lacks_a_thing(routine: Routine, arguments: tuple[Value, ...]) -> bool:
    needed = (isinstance(local.type, Kind) and not local.optional for local in routine.parameters)
    return any(is_needed and argument is None for is_needed, argument in zip(needed, arguments, strict=True))


def begin(frame: Frame, call: Call, arguments: tuple[Value, ...]) -> Value:
    """A `before` hook that becomes active along the way has missed its turn."""
    if _lacks_a_thing(call.routine, arguments):
        return nothing(call.routine.result)
    for watcher in hooks.active(frame, Timing.BEFORE, call.routine, arguments):
        is_still_active = watcher in hooks.active(frame, Timing.BEFORE, call.routine, arguments)
        if is_still_active and hooks.applies(frame, watcher, arguments):
            _use(hooks.frame_of(frame, watcher, arguments), watcher)
    return go_onward(frame, call, arguments)


def go_onward(frame: Frame, call: Call, arguments: tuple[Value, ...]) -> Value:
    """All that follows the `before` hooks. A replacement that calls its own effect comes back in here."""
    game = frame.game
    routine = call.routine
    if _lacks_a_thing(routine, arguments):
        return nothing(routine.result)
    if replacement := _next_replacement(frame, call, arguments):
        onward = evolve(call, used=(*call.used, replacement))
        return _use(evolve(hooks.frame_of(frame, replacement, arguments), replacing=onward), replacement)

    lasting.run_timers(frame, Timing.STARTS, routine, arguments)
    began = next(game.clock)
    game.table = evolve(game.table, under_way=(*game.table.under_way, routine))
    result = call.happen(arguments)
    game.table = evolve(game.table, under_way=game.table.under_way[:-1])
    set_off = triggers.set_off(frame, routine, arguments, began)
    lasting.run_timers(frame, Timing.ENDS, routine, arguments)
    triggers.resolve(frame, set_off)
    return result


def _next_replacement(frame: Frame, call: Call, arguments: tuple[Value, ...]) -> Watcher | None:
    active = hooks.active(frame, Timing.INSTEAD, call.routine, arguments)
    unused = [watcher for watcher in active if watcher not in call.used and hooks.applies(frame, watcher, arguments)]
    if len(unused) < 2:
        return next(iter(unused), None)
    pairs = zip(call.routine.parameters, arguments, strict=True)
    subject = next((given for local, given in pairs if isinstance(local.type, Kind)), None)
    return unused[choices.which_hook(frame, values.built_in(frame, "replacement_chooser", subject), unused)]


def _use(frame: Frame, watcher: Watcher) -> Value:
    lasting.use_up(frame, watcher.block)
    result = hooks.run(frame, watcher)
    lasting.after_use(frame, watcher.block)
    return result


def perform(frame: Frame, node: t.Perform, thing: Value, arguments: tuple[Value, ...]) -> Value:
    block = thing and frame.table.design(thing).kind.implementation(node.ability)
    departure = looking_back.seen_by(frame, node.thing, thing)
    if not block or not abilities.can_act(looking_back.then(frame, departure), departure.thing if departure else thing):
        return nothing(node.type)
    return statements.run_routine(expressions.with_you(frame.entering(block, arguments, thing)), block)
