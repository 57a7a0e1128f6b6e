"""Fills in the words of the data that depend on a game's settings."""

from collections.abc import Mapping, Sequence
from typing import assert_never

from attrs import frozen

from rulebender.dsl.program import Constant, Design, Field, Member
from rulebender.dsl.program.tree import Expression
from rulebender.dsl.settings import Settings
from rulebender.dsl.settings.conditions import value_under
from rulebender.interpreter.lowering.catalog import Numbering
from rulebender.interpreter.runtime import memory_map as m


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
class StartingList:
    """Where the table has the list that a `var` starts with."""

    value: Constant


@frozen
class AllStartingLists:
    """A list in the data of the words that set-up puts in the table for those."""


@frozen
class SeatCount:
    """How many play."""


@frozen
class Everyone:
    """A mask of all the seats."""


@frozen
class LooksBack:
    """Whether triggers look back, and durations end together."""


@frozen
class PossibleHooks:
    """A list of hooks by their addresses, but for those with a condition that fails under the settings."""

    conditions: tuple[tuple[int, tuple[Expression, ...]], ...]


_LateWord = (
    LateConstant
    | PrintedValue
    | RangeSize
    | StartingList
    | AllStartingLists
    | SeatCount
    | Everyone
    | LooksBack
    | PossibleHooks
)
# One word of the data, as it is planned.
Word = int | _LateWord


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
        self.data = [word if isinstance(word, int) else 0 for word in planned]
        self._starting_words: list[int] = []
        self._starting_lists: dict[StartingList, int] = {}
        late = [(address, word) for address, word in enumerate(planned) if not isinstance(word, int)]
        late.sort(key=lambda pair: isinstance(pair[1], AllStartingLists))  # which is known only once the rest are
        for address, word in late:
            self.data[address] = self._settle(word)

    def _settle(self, word: _LateWord) -> int:
        match word:
            case PrintedValue(design, field):
                return self._encode(self._settings.value(design, field))
            case LateConstant(value):
                return self._encode(value)
            case RangeSize(field):
                low, high = self._settings.bounds(field) or (0, 0)
                return high - low + 1
            case StartingList():
                return self._starting_list(word)
            case AllStartingLists():
                return self._listed(self._starting_words)
            case SeatCount():
                return self._settings.seats
            case Everyone():
                return (1 << self._settings.seats) - 1
            case LooksBack():
                return int(not self._settings.has_old_timing)
            case PossibleHooks(conditions):
                return self._listed([hook for hook, parts in conditions if all(map(self._holds, parts))])
            case _:
                assert_never(word)

    def _holds(self, condition: Expression) -> bool:
        return bool(value_under(self._settings, condition))

    def _starting_list(self, word: StartingList) -> int:
        items = self._settings.resolve(word.value)
        if not isinstance(items, tuple) or not items:
            return 0
        if word not in self._starting_lists:
            after_players = self.data[m.PLAYERS] + self._settings.seats * self.data[m.PLAYER_SIZE]
            self._starting_lists[word] = after_players + len(self._starting_words) - m.ROOM
            no_room = 0
            self._starting_words += [no_room, len(items), *map(self._encode, items)]
        return self._starting_lists[word]

    def _listed(self, words: list[int]) -> int:
        address = len(self.data)
        self.data += [len(words), *words]
        return address

    def _encode(self, value: Constant) -> int:
        match self._settings.resolve(value):
            case str() as text:
                return self.strings[text]
            case tuple() as items:
                return self._listed([self._encode(item) for item in items])
            case Design() as design:
                return -self._faces[design]
            case Member() as member:
                return member.number
            case int() as number:
                return int(number)
        return 0
