"""Reads facts from the engine's sets of bits. runtime/facts.py says what those are."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from rulebender.dsl.program import Field
from rulebender.interpreter.history.state import Fact, Value, each_once, in_order
from rulebender.interpreter.runtime import memory_map as m

if TYPE_CHECKING:
    from rulebender.interpreter.decoding.reader import Reader


class FactReader:
    """A topic goes by the address of its description in the data."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._data = reader.data
        self.possibilities = cache(self._possibilities)
        self._fact = cache(self._fact_from)

    def fact(self, topic: int, hearer: int, words: Sequence[int]) -> Fact:
        return self._fact(topic, hearer, tuple(words))

    def facts_of(self, table: list[int], thing: int) -> tuple[Fact, ...]:
        found = []
        for topic in self.topics_of(table, thing):
            for hearer in range(m.COMMON, self._data[m.SEATS]):
                words = table[self.set_of(thing, topic, hearer)]
                if any(words):
                    found.append(self.fact(topic, hearer, words))
        return in_order(found)

    def topics_of(self, table: list[int], thing: int) -> list[int]:
        return self._reader.listed(self._data[table[thing + m.FACE] + m.TOPICS])

    def set_of(self, thing: int, topic: int, hearer: int) -> slice:
        """Where a hearer's set lies in the table."""
        size = self._data[topic + m.SET_SIZE]
        start = thing + self._data[topic + m.SETS] + (hearer - m.COMMON) * size
        return slice(start, start + size)

    def ruled_out_for(self, table: list[int], thing: int, topic: int, seat: int) -> list[int]:
        """The numbers of all the possibilities that a seat can rule out."""
        common = table[self.set_of(thing, topic, m.COMMON)]
        own = table[self.set_of(thing, topic, seat)]
        return _members([one | other for one, other in zip(common, own, strict=True)])

    def add_to(self, table: list[int], thing: int, fact: Fact) -> None:
        """Writes a fact about a face into the table."""
        topic = self._data[table[thing + m.FACE] + m.FACE_TOPIC]
        start = self.set_of(thing, topic, m.COMMON if fact.seat is None else fact.seat).start
        for number, face in enumerate(self.possibilities(topic)):
            if face in fact.ruled_out:
                table[start + number // m.SET_BITS] |= 1 << number % m.SET_BITS

    def copy(self, source: list[int], table: list[int], thing: int) -> None:
        """Gives a thing the facts that it has in another table."""
        for topic in self.topics_of(source, thing):
            for hearer in range(m.COMMON, self._data[m.SEATS]):
                words = self.set_of(thing, topic, hearer)
                table[words] = source[words]

    def values_of(self, field: Field) -> tuple[Value, ...]:
        """All that a secret field may hold, if facts are told about it."""
        if field not in self._reader.plan.layout.topics:
            return ()
        description = self._reader.plan.described(field)[0]
        return self.possibilities(self._data[description + m.TOPIC])

    def _possibilities(self, topic: int) -> tuple[Value, ...]:
        """The numbers of the faces, or the values of the field."""
        reader = self._reader
        data = self._data
        description = data[topic + m.TOPIC_FIELD]
        if not description:
            return tuple(data[face + m.NUMBER] for face in reader.listed(data[topic + m.FACES]))
        field = reader.catalog.fields.at(data[description + m.FIELD_NUMBER] & m.FIELD_MASK)
        lowest = data[description + m.LOWEST]
        return tuple(reader.value(lowest + step, field.type) for step in range(data[description + m.GUESSES]))

    def _fact_from(self, topic: int, hearer: int, words: tuple[int, ...]) -> Fact:
        possibilities = self.possibilities(topic)
        ruled_out = [possibilities[number] for number in _members(words)]
        seat = None if hearer == m.COMMON else hearer
        description = self._data[topic + m.TOPIC_FIELD]
        if not description:
            return Fact(each_once(ruled_out), seat)
        number = self._data[description + m.FIELD_NUMBER]
        field = self._reader.catalog.fields.at(number & m.FIELD_MASK)
        key = self._reader.keys_of(field)[number >> m.INDEX_SHIFT] if field.keys else None
        return Fact(each_once(ruled_out), seat, field.name, key)


def _members(words: Sequence[int]) -> list[int]:
    found = []
    for index, word in enumerate(words):
        found += [index * m.SET_BITS + bit for bit in range(word.bit_length()) if word >> bit & 1]
    return found
