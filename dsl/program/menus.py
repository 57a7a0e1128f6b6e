"""Which menus and lines an `offer` or a `forbid` is about.

A hook names a menu by its effect, and a line by how its label begins. Labels are compared as they are written: word by
word, with each pair of braces as one word that matches any other pair.
"""

import re
from collections.abc import Iterable, Iterator

from rulebender.dsl.program import tree as t
from rulebender.dsl.program.declarations import Hook, Local, Routine, Type
from rulebender.dsl.program.tags import CallMode
from rulebender.dsl.program.type_rules import fits

# A label's words, with None for each pair of braces.
Shape = tuple[str | None, ...]


def shape_of(parts: Iterable[object]) -> Shape:
    words: list[str | None] = []
    for part in parts:
        words += re.findall(r"\w+|\S", part) if isinstance(part, str) else [None]
    return tuple(words)


def begins_with(label: t.Text, start: Shape) -> bool:
    return shape_of(label.parts)[: len(start)] == start


def holes(label: t.Text) -> list[t.Expression]:
    """What stands in its braces."""
    return [part for part in label.parts if not isinstance(part, str)]


def change_of(hook: Hook) -> t.Offer | t.Forbid | None:
    """The one statement of an `offer` or a `forbid`. Other hooks have none."""
    match hook.routine.body:
        case (t.Offer() | t.Forbid() as change,):
            return change
    return None


def menus_of(effect: Routine, *, nested: bool = True) -> list[t.Menu]:
    """Those that it holds, and those of what it replaces if it runs that. `nested` ones lie in another's options."""
    menus = list(_menus_in(effect.body, nested))
    runs_original = any(isinstance(node, t.Call) and node.how is CallMode.ORIGINAL for node in t.walk(effect))
    if effect.replaces and runs_original:
        menus += menus_of(effect.replaces, nested=nested)
    return menus


def _menus_in(block: t.Block, nested: bool) -> Iterator[t.Menu]:
    for statement in block:
        if isinstance(statement, t.Menu):
            yield statement
        if isinstance(statement, t.Lasting) or (isinstance(statement, t.Menu) and not nested):
            continue
        for inner in t.blocks_in(statement):
            yield from _menus_in(inner, nested)


def lines_of(effect: Routine) -> list[t.Option]:
    return [line for menu in menus_of(effect) for line in menu.options]


def menus_joined(effect: Routine, offer: t.Offer) -> list[t.Menu]:
    """The menus that a new option could be meant for. The checker sees to it that there is just one."""
    if not offer.beside:
        return menus_of(effect, nested=False)
    start = shape_of(offer.beside.parts)
    return [menu for menu in menus_of(effect) if any(begins_with(line.label, start) for line in menu.options)]


def matches(line: t.Option, label: t.Text) -> bool:
    """Whether a line begins like this label, with things in its braces that could be the same."""
    if not begins_with(line.label, shape_of(label.parts)):
        return False
    pairs = zip(holes(label), holes(line.label), strict=False)
    return all(_may_be_same(ours.type, theirs.type) for ours, theirs in pairs)


def _may_be_same(one: Type, other: Type) -> bool:
    return fits(one, other) or fits(other, one)


def names_given(line: t.Option, count: int) -> dict[Local, int]:
    """Which of a line's `for` names stand in its first so many braces, and in which of those, from 0."""
    names = {query.local for query in line.each}
    given: dict[Local, int] = {}
    for index, hole in enumerate(holes(line.label)[:count]):
        if isinstance(hole, t.Get) and hole.local in names:
            given.setdefault(hole.local, index)
    return given


def lines_extended(effect: Routine, offer: t.Offer) -> list[t.Option]:
    """The lines that an `offer` with no block gives a further item."""
    label = offer.option.label
    return [line for line in lines_of(effect) if matches(line, label) and names_given(line, len(holes(label)))]


def lines_open_to_forbidding(effect: Routine, hooks: Iterable[Hook]) -> list[t.Option]:
    """The effect's own lines, and the new options that these hooks add."""
    lines = lines_of(effect)
    for hook in hooks:
        change = change_of(hook)
        if hook.target is effect and isinstance(change, t.Offer) and change.is_new:
            lines.append(change.option)
    return lines
