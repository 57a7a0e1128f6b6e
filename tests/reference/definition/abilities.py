"""Whether a card has its abilities."""

from attrs import evolve

from rulebender.dsl.program import Timing

from . import hooks, statements
from .frames import Frame
from .hooks import Watcher
from .table import Thing, Value


def can_act(frame: Frame, card: Value) -> bool:
    """While `has_abilities` is being worked out, nothing is switched off. Nor are the rules of the game, ever."""
    if frame.is_settling or not isinstance(card, Thing) or not frame.table.design(card).kind.has_designs:
        return True
    return has_abilities(frame, card)


def has_abilities(frame: Frame, thing: Value) -> bool:
    frame = evolve(frame, is_settling=True)
    modifiers = hooks.active(frame, Timing.MODIFY, frame.game.program.routines["has_abilities"], (thing,))
    unsettled = list(modifiers)
    counting: list[Watcher] = []
    while unsettled:
        free = (each for each in unsettled if not _aimed_at_its_card(frame, unsettled, each))
        modifier = next(free, unsettled[0])
        unsettled.remove(modifier)
        others = [each for each in modifiers if each in counting and each.card != modifier.card]
        if not modifier.card or _decided(frame, others, modifier.card):
            counting.append(modifier)
    return _decided(frame, [each for each in modifiers if each in counting], thing)


def _aimed_at_its_card(frame: Frame, modifiers: list[Watcher], modifier: Watcher) -> bool:
    card = modifier.card
    return bool(card) and any(other.card != card and hooks.applies(frame, other, (card,)) for other in modifiers)


def _decided(frame: Frame, modifiers: list[Watcher], thing: Value) -> bool:
    """The newest that applies decides."""
    for modifier in reversed(modifiers):
        if hooks.applies(frame, modifier, (thing,)):
            frame.game.note("switching abilities")
            return hooks.run(hooks.frame_of(frame, modifier, (thing,)), modifier)
    routine = frame.game.program.routines["has_abilities"]
    return statements.run_routine(frame.entering(routine, (thing,)), routine)
