"""`after` hooks: which of them trigger, when they are held back, and the order in which they resolve."""

from collections.abc import Iterator
from contextlib import contextmanager

from attrs import evolve, field, frozen

from rulebender.dsl.program import Role, Routine, Timing, tree as t

from . import abilities, choices, effects, expressions, hooks, lasting, looking_back, statements, values
from .frames import Frame, Game
from .hooks import Watcher
from .looking_back import Departure, Hindsight
from .table import Block, Value


@frozen(eq=False)
class Trigger:
    watcher: Watcher
    arguments: tuple[Value, ...]
    time: int
    hindsight: Hindsight


@frozen
class Held:
    """What the outermost `at once` is holding back: triggers, and the `afterwards` of blocks."""

    began: int
    triggers: list[Trigger] = field(factory=list)
    blocks: list[Block] = field(factory=list)


def at_once(frame: Frame, body: t.Block) -> None:
    game = frame.game
    if game.held:
        game.note("nested at once")
        statements.run(frame, body)
        return
    held = game.held = Held(next(game.clock))
    statements.run(frame, body)
    game.held = None
    for block in held.blocks:
        lasting.run_afterwards(frame, block)
    resolve(frame, held.triggers)


# ---------------------------------------------------------------- triggering


def set_off(frame: Frame, routine: Routine, arguments: tuple[Value, ...], began: int) -> list[Trigger]:
    """The triggers of a call that has just ended."""
    game = frame.game
    now = next(game.clock)
    during = looking_back.departures_since(game, began)
    given_left = next((each for given in arguments for each in during if each.thing == given), None)
    since = now
    if game.held:
        since = game.held.began
    elif given_left:
        since = began

    # A phase's triggers read what left during it, but those things did not leave together, and do not watch it end.
    is_phase = routine.role is Role.PHASE
    hindsight = Hindsight(since, together_until=0 if is_phase else now)
    given_left = None if is_phase else given_left
    departed = looking_back.departures_since(game, since) if game.held or given_left else []

    triggers = []
    with _looking_back(game, hindsight):
        for watcher in _watching(frame, routine, arguments, departed):
            if _may_trigger(frame, watcher, given_left) and _fits(frame, watcher, arguments, now):
                triggers.append(Trigger(watcher, arguments, now, hindsight))
                lasting.use_up(frame, watcher.block)
    return triggers


def _may_trigger(frame: Frame, watcher: Watcher, given_left: Departure | None) -> bool:
    """A card must have been there when the effect's own card left, and have had its abilities when either left."""
    game = frame.game
    if not watcher.card:
        return watcher.block not in game.used_up
    if given_left and watcher.since > given_left.time and not watcher.hook.about:
        return False
    moment = looking_back.departure_of(game, watcher.card) or given_left
    return abilities.can_act(looking_back.then(frame, moment), looking_back.stood_for(game, watcher.card))


@contextmanager
def _looking_back(game: Game, hindsight: Hindsight) -> Iterator[None]:
    outer, game.hindsight = game.hindsight, hindsight
    yield
    game.hindsight = outer


def _frame_of(frame: Frame, watcher: Watcher, arguments: tuple[Value, ...], time: int) -> Frame:
    return expressions.with_you(evolve(hooks.frame_of(frame, watcher, arguments), triggered=time))


def _fits(frame: Frame, watcher: Watcher, arguments: tuple[Value, ...], time: int) -> bool:
    return expressions.holds(_frame_of(frame, watcher, arguments, time), watcher.hook.routine.guard)


def _watching(frame: Frame, routine: Routine, arguments: tuple[Value, ...], departed: list[Departure]) -> list[Watcher]:
    """The hooks that are active, and those that were until one of these leavings."""
    watchers = []
    for departure in departed:
        for watcher in hooks.active(evolve(frame, past=departure.before), Timing.AFTER, routine, ()):
            if watcher.bearer == departure.thing or _still_watches(watcher.block, departure, arguments):
                watchers.append(watcher)
    if watchers:
        frame.game.note("watching after leaving")
    watchers += hooks.active(frame, Timing.AFTER, routine, arguments)
    return hooks.oldest_first(dict.fromkeys(watchers))


def _still_watches(block: Block | None, departure: Departure, arguments: tuple[Value, ...]) -> bool:
    """A block whose hooks mention the card that left watches only the effects that were given that card."""
    if block not in departure.ended:
        return False
    return departure.thing in arguments or not departure.before.keeps(block, departure.thing)


# ---------------------------------------------------------------- resolving


def resolve(frame: Frame, triggers: list[Trigger]) -> None:
    if held := frame.game.held:
        held.triggers.extend(triggers)
        return
    waiting = list(triggers)
    while waiting:
        trigger = _next_of(frame, waiting)
        waiting.remove(trigger)
        _resolve_one(frame, trigger)


def _as_it_stands(game: Game, trigger: Trigger, value: Value) -> Value:
    """A waiting trigger misses a card that has come back."""
    return looking_back.as_missed(game, value, trigger.hindsight.since, trigger.time)


def _watcher(game: Game, trigger: Trigger) -> Watcher:
    return evolve(trigger.watcher, bearer=_as_it_stands(game, trigger, trigger.watcher.bearer))


def _next_of(frame: Frame, waiting: list[Trigger]) -> Trigger:
    """The lowest rank goes first. The chooser of the oldest of that rank picks among those that are theirs to order."""
    game = frame.game

    def its(name: str, trigger: Trigger) -> Value:
        with _looking_back(game, trigger.hindsight):
            departure = looking_back.departure_of(game, _watcher(game, trigger).card)
            return values.built_in(looking_back.then(frame, departure), name, trigger.watcher.source)

    if len(waiting) == 1:
        return waiting[0]
    ranks = {trigger: its("trigger_rank", trigger) for trigger in waiting}
    lowest = [trigger for trigger in waiting if ranks[trigger] == min(ranks.values())]
    chooser = its("trigger_chooser", lowest[0])
    theirs = [trigger for trigger in lowest if its("trigger_chooser", trigger) == chooser]
    return theirs[choices.which_hook(frame, chooser, [_watcher(game, trigger) for trigger in theirs])]


def _resolve_one(frame: Frame, trigger: Trigger) -> None:
    game = frame.game
    watcher = _watcher(game, trigger)
    block = watcher.block
    arguments = tuple(_as_it_stands(game, trigger, given) for given in trigger.arguments)
    missed = {}
    if block and block not in game.table.in_force:
        for local, value in game.table.kept[block].items():
            if (stand_in := _as_it_stands(game, trigger, value)) != value:
                missed[local] = stand_in

    def happen(_: tuple[Value, ...]) -> Value:
        return hooks.run(_frame_of(frame, watcher, arguments, trigger.time).having(missed), watcher)

    with _looking_back(game, trigger.hindsight):
        effects.begin(frame, effects.Call(game.program.routines["resolve_trigger"], happen), (watcher.source,))
        if missed:  # the block's `afterwards` misses them too
            game.table = game.table.with_kept(block, missed)
        lasting.after_use(frame, block)
