"""A fixed numbering of all that a player of a game might ever be offered.

Each form of option in the scripts has a block of indexes, with one for each combination of its arguments. So an index
means the same in every position: this option, about that card.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Sequence
from math import prod
from typing import NamedTuple

from attrs import frozen

from rulebender.dsl.program import BOOL, INT, Enum, Kind, Type, tree as t
from rulebender.interpreter.core_language import Array
from rulebender.interpreter.decoding.options import OptionReader
from rulebender.interpreter.encoding.bounds import bounds_of
from rulebender.interpreter.encoding.pieces import Pieces
from rulebender.interpreter.engines.python_engine import Memory
from rulebender.interpreter.lowering.catalog import Branch
from rulebender.interpreter.runtime import memory_map as m

SPARE = 16
_LARGEST_BLOCK = 50_000
_OPTIONS, _TABLE, _REGISTERS = int(Array.OPTIONS), int(Array.TABLE), int(Array.REGISTERS)


class Offer(NamedTuple):
    """`named` has the option behind each action that is on offer. `strays` are options with no action of their own."""

    named: dict[int, int]
    strays: list[int]


@frozen
class _Axis:
    """What one argument can be. `place` takes the argument, the table and the asked seat, and gives -1 for a stray.

    It is `closed` if there can be no strays, and `fixed` if the place follows from the argument and the seat alone.
    """

    size: int
    place: Callable[[int, list[int], int], int]
    name: Callable[[int], str]
    closed: bool = True
    fixed: bool = True


@frozen
class _Block:
    """`copies` is how many options that look the same from outside, but differ, get an index each."""

    name: str
    first: int
    axes: tuple[_Axis, ...]
    copies: int

    @property
    def size(self) -> int:
        return prod(axis.size for axis in self.axes) * self.copies


class Actions:
    """An option that falls outside the blocks takes one of the spare indexes; the last of them turns their page."""

    def __init__(self, pieces: Pieces, numbers: range, alike: int) -> None:
        self.pieces, self._numbers = pieces, numbers
        self._blocks: dict[int, _Block] = {}
        self._fixed: dict[tuple[int, ...], int] = {}
        self.size, closed = 0, True
        for number, branch in enumerate(pieces.reader.catalog.branches):
            if number == m.SHUFFLE_BRANCH or (number == m.HOOK_BRANCH and not self._players_order_hooks()):
                continue
            axes = self._axes(branch)
            block = _Block(branch.name, self.size, axes, 1 if all(axis.fixed for axis in axes) else alike)
            fits = block.size <= _LARGEST_BLOCK and number != m.HOOK_BRANCH
            closed = closed and fits and all(axis.closed for axis in axes)
            if fits:
                self._blocks[number] = block
                self.size += block.size
        self.first_spare = self.size
        self.more = -1 if closed and self.size else self.size + SPARE
        self.size = max(self.size, self.more + 1)

    def offered(self, memory: Memory) -> Offer:
        records, registers = memory[_OPTIONS], memory[_REGISTERS]
        width, seat, fixed = registers[m.WIDTH], registers[m.ASKED], self._fixed
        found: dict[int, int] = {}
        others = []
        for option, at in enumerate(range(0, len(records), width)):
            key = (seat, *records[at + m.BRANCH : at + width])
            if (action := fixed.get(key)) is not None:
                found.setdefault(action, option)
            else:
                others.append((option, key))
        return Offer(found, self._place(memory, others, found) if others else [])

    def _place(
        self, memory: Memory, options: Sequence[tuple[int, tuple[int, ...]]], found: dict[int, int]
    ) -> list[int]:
        table, strays = memory[_TABLE], []
        groups: dict[tuple[int, int], list[int]] = {}
        for option, key in options:
            seat, branch, *arguments = key
            block = self._blocks.get(branch >> m.BRANCH_SHIFT)
            offset = 0
            for axis, argument in zip(block.axes if block else (), arguments, strict=False):
                place = axis.place(argument, table, seat)
                offset = offset * axis.size + place if place >= 0 and offset >= 0 else -1
            if not block or offset < 0:
                strays.append(option)
            elif all(axis.fixed for axis in block.axes):
                self._fixed[key] = block.first + offset
                found.setdefault(block.first + offset, option)
            else:
                groups.setdefault((block.first + offset * block.copies, block.copies), []).append(option)
        reader = None
        for (first, copies), group in groups.items():
            if len(group) > 1:
                reader = reader or OptionReader(self.pieces.reader, memory)
                likenesses = [(reader.likeness(option), option) for option in group]
                group = sorted(dict(reversed(likenesses)).values())
            found.update(enumerate(group[:copies], first))
            strays += group[copies:]
        return sorted(strays)

    def describe(self, action: int) -> str:
        if not 0 <= action < self.size:
            raise ValueError(f"there is no action {action}: they run from 0 to {self.size - 1}")
        if action >= self.first_spare:
            return "more options" if action == self.more else f"other option {action - self.first_spare + 1}"
        blocks = list(self._blocks.values())
        block = blocks[bisect_right([block.first for block in blocks], action) - 1]
        offset, copy = divmod(action - block.first, block.copies)
        names: list[str] = []
        for axis in reversed(block.axes):
            offset, place = divmod(offset, axis.size)
            names.insert(0, axis.name(place))
        return block.name + (f": {', '.join(names)}" if names else "") + (f" #{copy + 1}" if copy else "")

    def _players_order_hooks(self) -> bool:
        program = self.pieces.reader.program
        choosers = [program.routines[name] for name in ("trigger_chooser", "replacement_chooser")]
        hooked = {routine for routine, _ in self.pieces.reader.plan.layout.points}
        return any(routine.replaces or routine in hooked for routine in choosers)

    def _axes(self, branch: Branch) -> tuple[_Axis, ...]:
        sources = branch.sources or (None,) * len(branch.arguments)
        return tuple(map(self._axis, branch.arguments, sources))

    def _axis(self, type_: Type, source: t.Expr | None) -> _Axis:
        if isinstance(type_, Kind):
            return self._things(type_, source)
        if isinstance(type_, Enum):
            names = ["none", *type_.members]
            return _Axis(len(names), lambda word, *_: word, names.__getitem__)
        if type_ is BOOL:
            return _Axis(2, lambda word, *_: int(word), ("false", "true").__getitem__)
        bounds = bounds_of(source, self.pieces.reader.settings) if type_ is INT else None
        span = range(bounds[0], bounds[1] + 1) if bounds else self._numbers if type_ is INT else range(0)
        return _Axis(
            len(span),
            lambda word, *_: span.index(word) if word in span else -1,
            lambda place: str(span[place]),
            closed=bool(bounds),
        )

    def _things(self, kind: Kind, source: t.Expr | None) -> _Axis:
        pieces, data, seats = self.pieces, self.pieces.data, self.pieces.seats
        places, closed = pieces.of_kind(kind), _is_whole(source)
        numbers = list(places)
        if kind.name == "Player":
            return _Axis(
                seats,
                lambda word, _, seat: (pieces.seat_of[word] - seat) % seats if word > 0 else -1,
                pieces.side_name,
                closed,
            )
        if kind.root.name == "Cell":
            return _Axis(
                len(places),
                lambda word, table, _: places[data[table[word] + m.NUMBER]] if word > 0 else -1,
                lambda place: pieces.name(numbers[place]),
                closed,
            )

        def place(word: int, table: list[int], seat: int) -> int:
            if word <= 0:
                return places.get(data[m.NUMBER - word], -1) if word else -1
            known = table[word + m.KNOWN] >> seat & 1
            design = places.get(data[table[word] + m.NUMBER], -1) if known else len(places)
            return pieces.side(table, word, seat) * (len(places) + 1) + design if design >= 0 else -1

        def name(place: int) -> str:
            side, design = divmod(place, len(places) + 1)
            whose = f" of {pieces.side_name(side)}" if side else ""
            return (pieces.name(numbers[design]) if design < len(numbers) else "face-down") + whose

        return _Axis((len(places) + 1) * seats, place, name, closed=False, fixed=False)


def _is_whole(source: t.Expr | None) -> bool:
    """Whether a list of cells or players certainly holds no `none`."""
    match source:
        case t.Query(items=items, result=None):
            return _is_whole(items)
        case t.Cells() | t.Apply(name="players" | "neighbours") | t.Every(printed=False):
            return True
    return False
