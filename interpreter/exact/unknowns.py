"""Words of memory that chance has not settled yet.

The Python engine does its arithmetic on whatever it finds in memory. An unknown answers for itself where all that it
may be would answer alike, and otherwise raises `Undecided`. That costs the plain numbers around it nothing.
"""

from __future__ import annotations

import operator
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import compress, count, repeat
from typing import Any, NamedTuple

Word = Any  # a number, or an unknown that stands in for one
Memory = list[list[Word]]
Comparison = Callable[[int, int], bool]


class Case(NamedTuple):
    """One way that things may be, with how likely it is beside the others. `changes` goes by the `id` of an unknown."""

    weight: int
    changes: Mapping[int, Word]


class Undecided(Exception):
    """The run cannot go on until it is told which of the cases holds."""

    def __init__(self, cases: Iterable[Case], size: int = 0) -> None:
        """If there may be very many, the cases are made one at a time, and `size` says how many there are."""
        self.cases = cases
        self.size = size


class StartOver(Exception):
    """A guess has proved wrong and has been put right, so all the positions that were found until now are void."""


def _on_the_number(operation: Callable[[Any, Any], Any]) -> Callable[[Unknown, Word], Any]:
    return lambda self, other: operation(self.number(), other)


def _reflected(operation: Callable[[Any, Any], Any]) -> Callable[[Unknown, Word], Any]:
    return lambda self, other: operation(other, self.number())


def _compared(comparison: Comparison) -> Callable[[Unknown, Word], bool]:
    def compare(self: Unknown, other: Word) -> bool:
        if other is self:
            return comparison(0, 0)
        if isinstance(other, Unknown):
            other = other.number()
        return self.compares(comparison, other)

    return compare


class Unknown:
    """It has every operator of the core language."""

    __slots__ = ()

    def number(self) -> int:
        """Raises `Undecided` if it may be more than one."""
        raise NotImplementedError

    def compares(self, comparison: Comparison, other: int) -> bool:
        """Raises `Undecided` if it may and may not."""
        raise NotImplementedError

    def __bool__(self) -> bool:
        return self.compares(operator.ne, 0)

    def __index__(self) -> int:
        return self.number()

    def __int__(self) -> int:
        return self.number()

    __eq__: Any = _compared(operator.eq)
    __ne__: Any = _compared(operator.ne)
    __lt__ = _compared(operator.lt)
    __le__ = _compared(operator.le)
    __gt__ = _compared(operator.gt)
    __ge__ = _compared(operator.ge)
    __add__, __radd__ = _on_the_number(operator.add), _reflected(operator.add)
    __sub__, __rsub__ = _on_the_number(operator.sub), _reflected(operator.sub)
    __mul__, __rmul__ = _on_the_number(operator.mul), _reflected(operator.mul)
    __floordiv__, __rfloordiv__ = _on_the_number(operator.floordiv), _reflected(operator.floordiv)
    __mod__, __rmod__ = _on_the_number(operator.mod), _reflected(operator.mod)
    __and__, __rand__ = _on_the_number(operator.and_), _reflected(operator.and_)
    __or__, __ror__ = _on_the_number(operator.or_), _reflected(operator.or_)
    __xor__, __rxor__ = _on_the_number(operator.xor), _reflected(operator.xor)
    __lshift__, __rlshift__ = _on_the_number(operator.lshift), _reflected(operator.lshift)
    __rshift__, __rrshift__ = _on_the_number(operator.rshift), _reflected(operator.rshift)


class Roll(Unknown):
    """Any one of its `faces`, each as likely as the next, and apart from all other chance. They are in rising order."""

    __slots__ = ("faces",)

    def __init__(self, faces: list[int]) -> None:
        self.faces = faces

    def __reduce__(self) -> tuple[type, tuple[list[int]]]:
        return Roll, (self.faces,)

    def number(self) -> int:
        raise Undecided([Case(times, {id(self): face}) for face, times in Counter(self.faces).items()])

    def compares(self, comparison: Comparison, other: int) -> bool:
        passing = [face for face in self.faces if comparison(face, other)]
        if len(passing) in (0, len(self.faces)):
            return bool(passing)
        failing = [face for face in self.faces if not comparison(face, other)]
        raise Undecided([Case(len(faces), {id(self): rolled(faces)}) for faces in (passing, failing)])


def rolled(faces: Sequence[int]) -> Word:
    ordered = sorted(faces)
    return ordered[0] if ordered[0] == ordered[-1] else Roll(ordered)


def places_of_unknowns(memory: Memory) -> list[tuple[int, int]]:
    """The array and the address of each."""
    return [
        (array, address)
        for array, words in enumerate(memory)
        for address in compress(count(), map(isinstance, words, repeat(Unknown)))
    ]


def changed(memory: Memory, places: Iterable[tuple[int, int]], changes: Mapping[int, Word]) -> Memory:
    """A copy, in which the unknowns at these places have given way to what `changes` has for them."""
    copy = list(map(list.copy, memory))
    for array, address in places:
        unknown = memory[array][address]
        copy[array][address] = changes.get(id(unknown), unknown)
    return copy
