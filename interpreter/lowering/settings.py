"""Fills in the words of the data that depend on a game's settings."""

from collections.abc import Mapping, Sequence
from typing import assert_never

from attrs import frozen

from rulebender.dsl.program import Constant, Design, Field, Member
from rulebender.dsl.settings import Settings
from rulebender.interpreter.lowering.catalog import Numbering


@frozen
class LateConstant:
    """A param, or a constant that may hold one or that has no address yet: a text, a list or a deck."""

    value: Constant


@frozen
class PrintedValue:
    """A printed field of a design, which a setting may change."""

    design: Design
    field: Field


@frozen
class RangeSize:
    """How many numbers a `var` may hold."""

    field: Field


@frozen
class SeatCount:
    """How many play."""


@frozen
class Everyone:
    """A mask of all the seats."""


@frozen
class LooksBack:
    """Whether triggers look back, and durations end together."""


# One word of the data, as it is planned.
Word = int | LateConstant | PrintedValue | RangeSize | SeatCount | Everyone | LooksBack


class FilledData:
    """The `data` under some settings, and the `strings` that it numbers.

    Lists and new texts go at the end, so that nothing moves which the code knows the address or the number of.
    """

    def __init__(
        self, planned: Sequence[Word], faces: Mapping[Design, int], strings: Numbering[str], settings: Settings
    ) -> None:
        self._faces = faces
        self._settings = settings
        self.strings: Numbering[str] = Numbering()
        for text in strings:
            self.strings[text]
        self.data = [0] * len(planned)
        for address, word in enumerate(planned):
            self.data[address] = word if isinstance(word, int) else self._settle(word)

    def _settle(self, word: LateConstant | PrintedValue | RangeSize | SeatCount | Everyone | LooksBack) -> int:
        match word:
            case PrintedValue(design, field):
                return self._encode(self._settings.value(design, field))
            case LateConstant(value):
                return self._encode(value)
            case RangeSize(field):
                low, high = self._settings.bounds(field) or (0, 0)
                return high - low + 1
            case SeatCount():
                return self._settings.seats
            case Everyone():
                return (1 << self._settings.seats) - 1
            case LooksBack():
                return int(not self._settings.has_old_timing)
            case _:
                assert_never(word)

    def _encode(self, value: Constant) -> int:
        match self._settings.resolve(value):
            case str() as text:
                return self.strings[text]
            case tuple() as items:
                words = [self._encode(item) for item in items]
                address = len(self.data)
                self.data += [len(words), *words]
                return address
            case Design() as design:
                return -self._faces[design]
            case Member() as member:
                return member.number
            case int() as number:
                return int(number)
        return 0
