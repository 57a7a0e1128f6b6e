"""A fixed numbering of all that a player of a game might ever be offered.

A learning agent has one output for each action, so an action must mean the same in every position: this option, about
that card. An option's index in its decision does not. So each form of option in the scripts gets a *block* of actions,
with one for each combination of its arguments. axes.py says which values an argument can take.

Two things of one design may differ, as when one is damaged. A block about things therefore has a few *copies* of each
action. Options that come to the same thing share one, and those that differ take the copies in order.

A script can always offer something that no block foresaw: a number out of range, or one copy too many. Such an option
is a *stray*. Strays take the spare actions that follow the blocks, and one last action turns their page, so that every
option of every game can be taken. A game that provably has no strays has no spare actions.
"""

from collections.abc import Hashable, Sequence
from math import prod
from typing import NamedTuple

from rulebender.interpreter.core_language import Array
from rulebender.interpreter.decoding.options import OptionReader
from rulebender.interpreter.encoding.axes import STRAY, Axis, axis_for
from rulebender.interpreter.encoding.pieces import Pieces
from rulebender.interpreter.engines.python_engine import Memory
from rulebender.interpreter.lowering.catalog import Branch
from rulebender.interpreter.runtime import memory_map as m

SPARE = 16
_LARGEST_BLOCK = 50_000
_NO_ACTION = -1
# Plain numbers index a list faster than an enum's members do.
_OPTIONS = int(Array.OPTIONS)
_TABLE = int(Array.TABLE)
_REGISTERS = int(Array.REGISTERS)

# The seat that is asked, then an option's branch and its arguments, as they lie in memory.
_RawOption = tuple[int, ...]


class Offer(NamedTuple):
    """`named` has the option behind each action that is on offer. `strays` are options with no action of their own."""

    named: dict[int, int]
    strays: list[int]


class _Block:
    """The actions of one form of option. They run from `first`, like the digits of a number, with the copy last."""

    def __init__(self, branch: Branch, first: int, axes: Sequence[Axis], alike: int) -> None:
        self.name = branch.name
        self.first = first
        self.axes = axes
        self.fixed = all(axis.fixed for axis in axes) and not branch.is_added
        self.closed = all(axis.closed for axis in axes) and not branch.is_added
        self.copies = 1 if self.fixed else alike
        self.size = prod(axis.size for axis in axes) * self.copies

    def action_for(self, arguments: Sequence[int], table: list[int], seat: int) -> int:
        """The first copy of the action for these arguments, or `STRAY`."""
        offset = 0
        for axis, argument in zip(self.axes, arguments, strict=False):  # options are padded to one width
            place = axis.place(argument, table, seat)
            if place == STRAY:
                return STRAY
            offset = offset * axis.size + place
        return self.first + offset * self.copies

    def describe(self, action: int) -> str:
        offset, copy = divmod(action - self.first, self.copies)
        arguments: list[str] = []
        for axis in reversed(self.axes):
            offset, place = divmod(offset, axis.size)
            arguments.insert(0, axis.name(place))
        text = self.name
        if arguments:
            text += f": {', '.join(arguments)}"
        if copy:
            text += f" #{copy + 1}"
        return text


class Actions:
    """There are `size` actions. The spare ones start at `first_spare`, and `next_page` is -1 if there are none."""

    def __init__(self, pieces: Pieces, numbers: range, alike: int) -> None:
        self._pieces = pieces
        self._blocks: dict[int, _Block] = {}
        self._fixed_actions: dict[_RawOption, int] = {}  # remembered, as most options of most games are in here
        self.size = 0
        may_stray = False
        for number, branch in enumerate(pieces.reader.catalog.branches):
            if number == m.SHUFFLE_BRANCH:
                continue  # only chance is asked that
            if number == m.HOOK_BRANCH:
                may_stray |= self._players_order_hooks()
                continue
            block = _Block(branch, self.size, self._axes(branch, numbers), alike)
            if block.size > _LARGEST_BLOCK:
                may_stray = True
                continue
            may_stray |= not block.closed
            self._blocks[number] = block
            self.size += block.size
        self.first_spare = self.size
        self.next_page = _NO_ACTION
        if may_stray or not self.size:  # a space of actions may not be empty
            self.next_page = self.first_spare + SPARE
            self.size = self.next_page + 1

    def _axes(self, branch: Branch, numbers: range) -> list[Axis]:
        sources = branch.sources or [None] * len(branch.arguments)
        pairs = zip(branch.arguments, sources, strict=False)
        return [axis_for(type_, source, self._pieces, numbers) for type_, source in pairs]

    def _players_order_hooks(self) -> bool:
        """They are never asked to, unless the scripts change one of the values that say who does."""
        program = self._pieces.reader.program
        choosers = [program.routines[name] for name in ("trigger_chooser", "replacement_chooser")]
        hooked = {routine for routine, _ in self._pieces.layout.points}
        return any(routine.replaces or routine in hooked for routine in choosers)

    def describe(self, action: int) -> str:
        if not 0 <= action < self.size:
            raise ValueError(f"there is no action {action}: they run from 0 to {self.size - 1}")
        if action == self.next_page:
            return "more options"
        for block in self._blocks.values():
            if action < block.first + block.size:
                return block.describe(action)
        return f"other option {action - self.first_spare + 1}"

    # ------------------------------------------------------------ one decision

    def offered(self, memory: Memory) -> Offer:
        """Of several options with one action, the first stands for them all."""
        records = memory[_OPTIONS]
        registers = memory[_REGISTERS]
        width = registers[m.WIDTH]
        seat = registers[m.ASKED]
        fixed_actions = self._fixed_actions
        named: dict[int, int] = {}
        unplaced: dict[int, _RawOption] = {}
        for option, at in enumerate(range(0, len(records), width)):
            raw = (seat, *records[at + m.BRANCH : at + width])
            action = fixed_actions.get(raw)
            if action is None:
                unplaced[option] = raw
            else:
                named.setdefault(action, option)
        offer = Offer(named, [])
        if unplaced:
            self._place(unplaced, memory, offer)
        return offer

    def _place(self, options: dict[int, _RawOption], memory: Memory, offer: Offer) -> None:
        """Adds these options to the offer."""
        table = memory[_TABLE]
        rivals: dict[tuple[_Block, int], list[int]] = {}  # the options that want the copies of one action
        for option, raw in options.items():
            seat, branch, *arguments = raw
            block = self._blocks.get(branch >> m.BRANCH_SHIFT)
            action = block.action_for(arguments, table, seat) if block else STRAY
            if not block or action == STRAY:
                offer.strays.append(option)
            elif block.fixed:
                self._fixed_actions[raw] = action
                offer.named.setdefault(action, option)
            else:
                rivals.setdefault((block, action), []).append(option)
        reader = None  # made only if it is needed, as that is slow
        for (block, action), group in rivals.items():
            if len(group) == 1:
                offer.named[action] = group[0]
                continue
            reader = reader or OptionReader(self._pieces.reader, memory)
            distinct = _distinct(group, reader)
            offer.named.update(enumerate(distinct[: block.copies], action))
            offer.strays.extend(distinct[block.copies :])
        offer.strays.sort()


def _distinct(options: Sequence[int], reader: OptionReader) -> list[int]:
    """The first of each set of options that come to the same thing."""
    firsts: dict[Hashable, int] = {}
    for option in options:
        firsts.setdefault(reader.likeness(option), option)
    return list(firsts.values())
