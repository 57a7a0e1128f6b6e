"""Menus, with the options that cards add to them and forbid."""

import re
from collections.abc import Iterator, Mapping

from attrs import evolve, frozen

from rulebender.dsl.program import Local, Role, Timing, tree as t

from . import choices, expressions, hooks, lasting, statements
from .frames import Frame, Option
from .hooks import Watcher
from .table import Thing, Value


@frozen
class Entry:
    """One option: a line, in a frame that has the items of its `for`s. `giver` is the hook that added it."""

    line: t.Option
    frame: Frame
    giver: Watcher | None = None

    @property
    def items(self) -> dict[Local, Value]:
        return {each.local: self.frame.locals[each.local] for each in self.line.each}

    @property
    def braces(self) -> tuple[Value, ...]:
        return expressions.each_of(self.frame, _holes(self.line.label))


def run(frame: Frame, node: t.Menu) -> None:
    player = choices.asked(frame, node.player)
    entries = [Entry(line, inner) for line in node.options for inner in _combinations(frame, line, line.each, {})]
    if frame.routine.role in (Role.EFFECT, Role.PHASE):
        entries = _with_offers(frame, node, player, entries)
        entries = _allowed(frame, player, entries, is_forced=False) or _allowed(frame, player, entries, is_forced=True)
    if not entries:
        return
    entry = entries[frame.game.ask(player, [_option(node, each) for each in entries])]

    block = entry.giver and entry.giver.block
    lasting.use_up(frame, block)
    if entry.giver:
        frame.game.note(entry.giver)
    if entry.line not in node.options:
        statements.run_routine(entry.frame, evolve(entry.giver.hook.routine, body=entry.line.body))
    lasting.after_use(frame, block)
    if entry.line in node.options:
        frame.locals.update(entry.items)
        statements.run(frame, entry.line.body)


def _option(menu: t.Menu, entry: Entry) -> Option:
    """A new option is also about the card that offers it."""
    card = (entry.giver.card,) if entry.line not in menu.options else ()
    return Option(expressions.text(entry.frame, entry.line.label), (*entry.items.values(), *card))


def _combinations(
    frame: Frame, line: t.Option, loops: tuple[t.Query, ...], given: Mapping[Local, Value]
) -> Iterator[Frame]:
    """A frame for each option of a line. An item that is `given` takes the place of its `for`'s list."""
    if not loops:
        if expressions.holds(frame, line.guard):
            yield frame
        return
    loop = loops[0]
    if loop.local in given:
        items = [given[loop.local]] if _passes(frame, loop, given[loop.local]) else []
    else:
        items = expressions.selected(frame, loop)
    for item in items:
        yield from _combinations(frame.having({loop.local: item}), line, loops[1:], given)


def _passes(frame: Frame, items: t.Expression, item: Value) -> bool:
    """Whether an item passes every `where` and `every` that is written in a list."""
    match items:
        case t.Query(result=None):
            return _passes(frame, items.items, item) and expressions.holds(
                frame.having({items.local: item}), items.where
            )
        case t.Every():
            return frame.table.design(item).kind.is_a(items.kind)
    return True


def _watchers(frame: Frame, timing: Timing) -> list[Watcher]:
    return hooks.active(frame, timing, frame.game.program.routines[frame.routine.name], frame.arguments)


def _with_offers(frame: Frame, menu: t.Menu, player: Thing, own: list[Entry]) -> list[Entry]:
    entries = list(own)
    arguments = (*frame.arguments, player, False)
    for watcher in _watchers(frame, Timing.OFFER):
        (offer,) = watcher.hook.routine.body
        if (offer.is_new and not _joins(frame, offer, menu)) or not hooks.applies(frame, watcher, arguments):
            continue
        for inner in _combinations(hooks.frame_of(frame, watcher, arguments), offer.option, offer.option.each, {}):
            offered = Entry(offer.option, inner, watcher)
            for entry in [offered] if offer.is_new else _further_items(frame, menu, offered):
                if offer.is_new or not any((each.line, each.items) == (entry.line, entry.items) for each in entries):
                    entries.append(entry)
    places = {line: place for place, line in enumerate(menu.options)}
    return sorted(entries, key=lambda entry: places.get(entry.line, len(places)))


def _joins(frame: Frame, offer: t.Offer, menu: t.Menu) -> bool:
    if offer.beside:
        return any(_begins_like(line.label, offer.beside) for line in menu.options)
    return not any(menu in t.walk(node.options) for node in t.walk(frame.routine) if isinstance(node, t.Menu))


def _further_items(frame: Frame, menu: t.Menu, offered: Entry) -> Iterator[Entry]:
    for line in menu.options:
        pairs = zip(_holes(line.label), offered.braces, strict=False)
        given = {hole.local: item for hole, item in pairs if isinstance(hole, t.Get)}
        if _begins_like(line.label, offered.line.label) and None not in given.values():
            yield from (Entry(line, inner, offered.giver) for inner in _combinations(frame, line, line.each, given))


def _allowed(frame: Frame, player: Thing, entries: list[Entry], is_forced: bool) -> list[Entry]:
    def forbids(watcher: Watcher, entry: Entry) -> bool:
        (forbid,) = watcher.hook.routine.body
        if (is_forced and forbid.unless_forced) or not _begins_like(entry.line.label, forbid.label):
            return False
        arguments = (*frame.arguments, player, is_forced, *entry.braces[: len(_holes(forbid.label))])
        applies = hooks.applies(frame, watcher, arguments)
        if applies:
            frame.game.note(watcher)
        return applies

    watchers = _watchers(frame, Timing.FORBID)
    return [entry for entry in entries if not any(forbids(watcher, entry) for watcher in watchers)]


def _holes(label: t.Text) -> tuple[t.Expression, ...]:
    return tuple(part for part in label.parts if not isinstance(part, str))


def _begins_like(label: t.Text, start: t.Text) -> bool:
    """Labels are compared word by word as they are written, and any braces match any others."""
    return _words(label)[: len(_words(start))] == _words(start)


def _words(label: t.Text) -> list[str]:
    return re.findall(r"\w+|\S", "".join(part if isinstance(part, str) else "{}" for part in label.parts))
