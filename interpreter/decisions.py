"""The question that a game is waiting on. Its words are worked out only when somebody reads them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable
from functools import cached_property
from itertools import islice

from rulebender.dsl.program import Kind
from rulebender.interpreter.core_language import Array
from rulebender.interpreter.decoding.reader import Reader
from rulebender.interpreter.engines.python_engine import Memory
from rulebender.interpreter.history import events as e
from rulebender.interpreter.history.state import unknown
from rulebender.interpreter.history.views import words_for
from rulebender.interpreter.lowering.catalog import Branch
from rulebender.interpreter.runtime import memory_map as m

Key = tuple[str | int | None, ...]
_REGISTERS, _TABLE, _OPTIONS = map(int, (Array.REGISTERS, Array.TABLE, Array.OPTIONS))


class Option:
    """One answer. All that it shows is what the asked player may know."""

    __slots__ = ("_sheet", "index")

    def __init__(self, sheet: _Sheet, index: int) -> None:
        self._sheet, self.index = sheet, index

    @property
    def label(self) -> str:
        """Two options have the same label only if it makes no difference which is taken."""
        return self._sheet.labels[self.index]

    @property
    def key(self) -> Key:
        """The same from game to game, and unique here: the option's name in the script, its arguments (a thing gives
        its name and its owner's seat), and how many options before this one have all that in common with it."""
        return self._sheet.keys[self.index]

    @property
    def things(self) -> tuple[int, ...]:
        """The ids of the things that it is about."""
        return tuple(self._sheet.table[thing + m.ID] for thing in self._sheet.things(self.index) if thing > 0)

    @property
    def faces(self) -> tuple[int, ...]:
        """The numbers of the faces, of things and of designs, that it is about and that the player knows."""
        sheet = self._sheet
        return tuple(sheet.face(thing) for thing in sheet.things(self.index) if sheet.is_known(thing))

    @property
    def same_as(self) -> int:
        """The first option that comes to the same thing as this one, which may be itself."""
        return self._sheet.twins[self.index]

    @property
    def likeness(self) -> Hashable:
        """Equal for options of this decision that come to the same thing. It needs no labels."""
        return self._sheet.likeness(self.index)

    def __repr__(self) -> str:
        return f"Option({self.label!r})"


class Decision:
    """`player` is a seat from 0, or None for chance, whose options are equally likely."""

    __slots__ = ("_sheet", "options", "player")

    def __init__(self, reader: Reader, memory: Memory) -> None:
        self._sheet = sheet = _Sheet(reader, memory)
        self.player = sheet.seat
        self.options = tuple([Option(sheet, index) for index in range(len(sheet.records) // sheet.width)])

    @property
    def prompt(self) -> str:
        return e.say(words_for(self._sheet.words(-1), self.player))

    @property
    def distinct(self) -> tuple[Option, ...]:
        """The options worth putting to a person."""
        return tuple(option for option in self.options if option.same_as == option.index)

    def find(self, words: e.Words) -> list[int]:
        """The options that a `Chose` event with these words may have taken, the likeliest first."""
        said = [self._sheet.words(option.index) for option in self.options]
        alike = [index for index, mine in enumerate(said) if e.say(mine) == e.say(words)]
        return sorted(alike, key=lambda index: said[index] != words)

    def __repr__(self) -> str:
        return f"Decision(player={self.player}, prompt={self.prompt!r}, options={list(self.options)})"


class _Sheet:
    def __init__(self, reader: Reader, memory: Memory) -> None:
        registers = memory[_REGISTERS]
        self.reader, self.memory, self.table, self.records = reader, memory, memory[_TABLE], memory[_OPTIONS]
        self.width, self.seat = registers[m.WIDTH], registers[m.ASKED] if registers[m.ASKED] >= 0 else None

    def words(self, index: int) -> e.Words:
        words = self.memory[Array.WORDS]
        return self.reader.words(map(words.__getitem__, range(self.memory[Array.LABELS][index + 1], len(words))))

    def branch(self, index: int) -> Branch:
        return self.reader.catalog.branches[self.records[index * self.width + m.BRANCH] >> m.BRANCH_SHIFT]

    def arguments(self, index: int) -> list[tuple[int, bool]]:
        start = index * self.width + m.ARGUMENTS
        return [
            (self.records[start + at], isinstance(type_, Kind)) for at, type_ in enumerate(self.branch(index).arguments)
        ]

    def things(self, index: int) -> list[int]:
        return [argument for argument, is_thing in self.arguments(index) if is_thing and argument]

    def face(self, thing: int) -> int:
        return self.reader.data[(self.table[thing] if thing > 0 else -thing) + m.NUMBER]

    def is_known(self, thing: int) -> bool:
        return thing < 0 or self.seat is None or bool(self.table[thing + m.KNOWN] >> self.seat & 1)

    def position(self, thing: int) -> int:
        place = 0
        while thing:
            place, thing = place + 1, self.table[thing + m.PREVIOUS]
        return place

    @property
    def indexes(self) -> range:
        return range(len(self.records) // self.width)

    @cached_property
    def texts(self) -> list[str]:
        return [e.say(tuple(self._blind(word, index) for word in self.words(index))) for index in self.indexes]

    def _blind(self, word: e.Word | tuple[e.Word, ...], index: int) -> e.Word | tuple[e.Word, ...]:
        (seen,) = words_for((word,), self.seat)
        if isinstance(word, e.Mention) and seen != word:
            for thing in self.things(index):
                if thing > 0 and self.table[thing + m.ID] == word.id:
                    return f"face-down {unknown(word.kind).split()[1]} {self.position(thing)}"
        return seen

    @cached_property
    def twins(self) -> list[int]:
        first: dict[Hashable, int] = {}
        shared = Counter(self.texts)
        return [
            first.setdefault((text, self.likeness(index)), index)
            if shared[text] > 1 and self.seat is not None
            else index
            for index, text in enumerate(self.texts)
        ]

    def likeness(self, index: int) -> Hashable:
        arguments = (self._likeness_of(word) if is_thing else word for word, is_thing in self.arguments(index))
        return self.branch(index).name, *arguments

    def _likeness_of(self, thing: int) -> Hashable:
        table, data = self.table, self.reader.data
        if thing <= 0 or not (zone := table[thing + m.ZONE]) or not self.is_known(thing) or thing in self.singled_out:
            return thing
        field = self.reader.catalog.fields.at(data[table[zone + m.FIELD] + m.FIELD_NUMBER])
        face = table[thing]
        if (
            field.ordered
            or field.seen_by == "nobody"
            or any(table[thing + slot] for slot in self._slots(face, m.ZONES))
        ):
            return thing
        return face, zone, table[thing + m.OWNER], *(table[thing + slot] for slot in self._slots(face, m.VARS))

    def _slots(self, face: int, which: int) -> list[int]:
        data = self.reader.data
        return [data[field + m.SLOT] for field in _items(data, data[face + which])]

    @cached_property
    def singled_out(self) -> set[int]:
        """The things that a field or a lasting hook points at."""
        table, data, hooks = self.table, self.reader.data, self.memory[Array.HOOKS]
        found = {
            table[thing + data[field + m.SLOT]]
            for thing in self.reader.addresses(table)
            for field in _items(data, data[table[thing] + m.VARS])
            if data[field + m.HOLDS] == m.THING
        }
        for point, record in zip(hooks[::3], islice(hooks, 2, None, 3), strict=True):
            if point == 0:
                found.update(table[record + slot] for slot in _items(data, data[table[record + m.BLOCK] + m.MENTIONS]))
        return found

    @cached_property
    def labels(self) -> list[str]:
        labels: list[str] = []
        used: Counter[str] = Counter()
        for index, text in enumerate(self.texts):
            used[text] += self.twins[index] == index
            labels.append(
                labels[self.twins[index]]
                if self.twins[index] < index
                else f"{text} ({used[text]})"
                if used[text] > 1
                else text
            )
        return labels

    @cached_property
    def keys(self) -> list[Key]:
        keys: list[Key] = []
        used: Counter[Key] = Counter()
        for index in self.indexes:
            parts: list[str | int | None] = [self.branch(index).name]
            for (word, is_thing), type_ in zip(self.arguments(index), self.branch(index).arguments, strict=True):
                if is_thing and word:
                    owner = self.table[word + m.OWNER] if word > 0 else 0
                    parts.append(self.reader.name(self.face(word)) if self.is_known(word) else None)
                    parts.append(self.table[owner + m.SEAT] if owner else None)
                else:
                    value = self.reader.value(word, type_)
                    parts.append(value if isinstance(value, int | str) else None)
            keys.append((*parts, used[tuple(parts)]))
            used[tuple(parts)] += 1
        return keys


def _items(data: list[int], address: int) -> list[int]:
    return data[address + 1 : address + 1 + data[address]]
