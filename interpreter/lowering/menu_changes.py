"""Works out, for each menu and line, what the script's `offer` and `forbid` hooks can do to it.

A menu that no hook is about is lowered as if there were no such hooks.
"""

from collections.abc import Iterable

from attrs import define, field, frozen

from rulebender.dsl.program import Hook, Routine, menus, tree as t
from rulebender.interpreter.lowering.catalog import Numbering

# After the arguments of each option of a menu that can be added to: the hook that added it, and that hook's `this`.
TRAILING_WORDS = 2


@frozen
class Extension:
    """A line, as the hooks that fill its first so many braces see it."""

    line: t.Option
    hole_count: int


# What a hook is about: a menu that it adds to, a line that it forbids, or a line that it extends.
Spot = t.Menu | t.Option | Extension


@define
class MenuChanges:
    """`added` are the hooks with new options. It `has_a_way_out` if some `forbid` says `unless forced`."""

    effect: Routine
    added: list[t.Offer] = field(factory=list)
    extensions: list[Extension] = field(factory=list)
    has_a_way_out: bool = False

    def argument_count(self, menu: t.Menu) -> int:
        """The most that any option has. A new one has its card too."""
        counts = [len(line.each) for line in menu.options]
        counts += [len(offer.option.each) + 1 for offer in self.added]
        return max(counts) + (TRAILING_WORDS if self.is_added_to else 0)

    @property
    def is_added_to(self) -> bool:
        return bool(self.added or self.extensions)


class ChangedMenus:
    def __init__(self, hooks: Iterable[Hook]) -> None:
        self.spots: Numbering[Spot] = Numbering()
        self.spots_of: dict[Hook, list[int]] = {}
        self.changes: dict[t.Menu, MenuChanges] = {}
        # For each line that can be forbidden, how many of its label's values some hook looks at.
        self.forbidden: dict[t.Option, int] = {}
        # The menu of each line that a hook is about, and of each new option.
        self.menu_of: dict[t.Option, t.Menu] = {}

        with_changes = [(hook, change) for hook in hooks if (change := menus.change_of(hook))]
        for effect in dict.fromkeys(hook.target for hook, _ in with_changes):
            for menu in menus.menus_of(effect):
                self.changes[menu] = MenuChanges(effect)
                self.menu_of.update(dict.fromkeys(menu.options, menu))
        for hook, change in with_changes:
            if isinstance(change, t.Offer):
                self._note_offer(hook, change)
        for hook, change in with_changes:
            if isinstance(change, t.Forbid):
                self._note_forbid(hook, change)

    def _note_offer(self, hook: Hook, offer: t.Offer) -> None:
        spots: list[Spot] = []
        if offer.is_new:
            for menu in menus.menus_joined(hook.target, offer):
                self.changes[menu].added.append(offer)
                self.menu_of[offer.option] = menu
                spots.append(menu)
        else:
            for line in menus.lines_extended(hook.target, offer):
                extension = Extension(line, len(menus.holes(offer.option.label)))
                if extension not in self.spots:
                    self.changes[self.menu_of[line]].extensions.append(extension)
                spots.append(extension)
                self.spots[extension]
        self.spots_of[hook] = [self.spots[spot] for spot in spots]

    def _note_forbid(self, hook: Hook, forbid: t.Forbid) -> None:
        self.spots_of[hook] = []
        for line, menu in self.menu_of.items():
            changes = self.changes[menu]
            if changes.effect is hook.target and menus.matches(line, forbid.label):
                self.spots_of[hook].append(self.spots[line])
                self.forbidden[line] = max(self.forbidden.get(line, 0), len(menus.holes(forbid.label)))
                changes.has_a_way_out |= forbid.unless_forced
