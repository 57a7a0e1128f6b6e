"""Picks and chance. Chance is asked like a player, as it is with `manual_chance`."""

from typing import assert_never

from rulebender.dsl.program import ChoiceForm, tree as t

from . import expressions
from .frames import Failure, Frame, Option, nothing
from .hooks import Watcher
from .table import Thing, Value, Zone


def pick(frame: Frame, node: t.Choice) -> Value:
    player = asked(frame, node.player)
    amount = expressions.evaluate(frame, node.amount) if node.amount else 0
    items = expressions.evaluate(frame, node.items) if node.items else ()
    match node.form:
        case ChoiceForm.AGREE:
            return frame.game.ask(player, [Option("Yes"), Option("No")]) == 0
        case ChoiceForm.ONE:
            return one_of(frame, player, items) if items else nothing(node.type)
        case ChoiceForm.MAY if node.quiet:
            return (*items, None)[frame.game.ask(player, [*_options(frame, items), Option("None")])]
        case ChoiceForm.MAY:
            return next(iter(_several(frame, player, items, 1, way_out="None")), None)
        case ChoiceForm.EXACTLY:
            return _several(frame, player, items, amount)
        case ChoiceForm.UP_TO:
            return _several(frame, player, items, amount, way_out="Done")
        case ChoiceForm.ORDER:
            return _several(frame, player, items, len(items))
        case _:
            assert_never(node.form)


def asked(frame: Frame, node: t.Expression) -> Thing:
    player = expressions.evaluate(frame, node)
    if player is None:
        raise Failure("the player to ask is `none`")
    return player


def one_of(frame: Frame, player: Thing | None, items: tuple[Value, ...]) -> Value:
    return items[frame.game.ask(player, _options(frame, items))]


def _several(
    frame: Frame, player: Thing | None, items: tuple[Value, ...], amount: int, way_out: str = ""
) -> tuple[Value, ...]:
    """They are picked one at a time."""
    left = list(items)
    picked = []
    while left and len(picked) < amount:
        options = _options(frame, left) + ([Option(way_out)] if way_out else [])
        index = frame.game.ask(player, options)
        if index == len(left):
            break
        picked.append(left[index])
        left.remove(left[index])
    return tuple(picked)


def _options(frame: Frame, items: list[Value] | tuple[Value, ...]) -> list[Option]:
    return [Option(expressions.in_words(frame, item), (item,)) for item in items]


def shuffle(frame: Frame, zone: Zone | None) -> None:
    """Chance picks the top card, then the next, and so on."""
    things = frame.table.contents(zone)
    frame.game.table = frame.table.with_contents(zone, _several(frame, None, things, len(things)))


def which_hook(frame: Frame, chooser: Thing | None, watchers: list[Watcher]) -> int:
    """With nobody to choose, it is the oldest."""
    if chooser is None or len(watchers) == 1:
        return 0
    frame.game.note("ordering hooks")
    options = []
    for watcher in watchers:
        name = watcher.hook.routine.name.replace("_", " ")
        options.append(Option(f"{expressions.in_words(frame, watcher.source)}: {name}", (watcher.source,)))
    return frame.game.ask(chooser, options)
