"""Turns an engine's numbers back into faces, values, words and the state.

The engine holds nothing but whole numbers. What they stand for is in the catalog, and where they lie is in
runtime/memory_map.py.
"""

from collections.abc import Iterator
from functools import cache, cached_property, lru_cache
from operator import attrgetter
from typing import NamedTuple

from rulebender.dsl.cache.memos import Memo
from rulebender.dsl.program import (
    BOOL,
    INT,
    NONE,
    TEXT,
    Enum,
    Field,
    FieldRole,
    Kind,
    ListOf,
    Member,
    Routine,
    Type,
    ZoneOf,
)
from rulebender.dsl.program.icon_marks import IconMarks
from rulebender.dsl.program.log_lines import SpokenFor, last_lines, spoken_for
from rulebender.dsl.settings import Settings
from rulebender.interpreter.core_language import Array
from rulebender.interpreter.decoding.box import box_of, changing_fields
from rulebender.interpreter.decoding.credits import number_uses
from rulebender.interpreter.decoding.facts import FactReader
from rulebender.interpreter.decoding.lasting import LastingReader
from rulebender.interpreter.decoding.secret_blocks import secret_hooks
from rulebender.interpreter.engines.python_engine import Memory
from rulebender.interpreter.history.state import (
    Box,
    FieldValue,
    Frozen,
    Key,
    Keyed,
    Place,
    Printed,
    Ref,
    Result,
    State,
    Thing,
    Value,
    label_in,
    refers_elsewhere,
)
from rulebender.interpreter.history.words import Mention, Word, Words, with_article
from rulebender.interpreter.lowering.catalog import Numbering
from rulebender.interpreter.lowering.keyed_fields import indexes_in_use
from rulebender.interpreter.lowering.plan import Plan
from rulebender.interpreter.runtime import memory_map as m

_PLACES_KEPT = 1024
_ID = attrgetter("id")


class TableReading(NamedTuple):
    """The things on a table. Those that are told wholly by their own records are also there by their addresses."""

    table: list[int]
    things: list[Thing]
    self_contained: dict[int, Thing]


class Reader:
    """`names` has the name of each face by its number. Those of cells that a script works out are put there.

    `texts` is where the cards' texts are kept in the cache, if they are.
    """

    def __init__(
        self, plan: Plan, settings: Settings, data: list[int], strings: Numbering[str], texts: Memo | None = None
    ) -> None:
        self._texts = texts
        self.plan = plan
        self.catalog = plan.catalog
        self.program = plan.program
        self.settings = settings
        self.data = data
        self.strings = strings
        self.names: dict[int, str] = {}
        self.lasting = LastingReader(self)
        self.facts = FactReader(self)
        self.spoken_for = cache(spoken_for)
        self.line_at = cache(self._line_at)
        self.place = lru_cache(_PLACES_KEPT)(self._place)
        self.number_uses = cache(number_uses)
        self.pointer_fields = cache(self._pointer_fields)
        self._parts_of = cache(self._parts_of_face)
        self.keys_of = cache(self._keys_of)
        self.last_lines_in = cache(self._last_lines_in)
        self._var_slots: dict[int, list[int]] = {}
        self._members: dict[Enum, list[str | None]] = {}

    # ------------------------------------------------------------ single values

    @cached_property
    def box(self) -> Box:
        return box_of(self)

    @cached_property
    def icon_marks(self) -> IconMarks:
        return IconMarks(self.program.styles)

    @cached_property
    def secret_hooks(self) -> frozenset[Routine]:
        return secret_hooks(self.program)

    def _line_at(self, number: int) -> tuple[str, int, bool, bool]:
        """A site's file and line, and whether a `log` line speaks for its changes, and for its choices."""
        site = self.catalog.sites[number]
        spoken = self.spoken_for(site.routine).get(site.span, SpokenFor())
        return site.span.source.name, site.span.line, spoken.changes, spoken.choices

    def _last_lines_in(self, file: str) -> dict[tuple[str, int], int]:
        routines = [routine for routine in self.program.all_routines() if routine.span.source.name == file]
        return {start: last for routine in routines for start, last in last_lines(routine).items()}

    def name(self, number: int) -> str:
        if number not in self.names:
            self.names[number] = self.settings.name(self.catalog.designs.at(number))
        return self.names[number]

    def card_text(self, number: int) -> str:
        def word() -> str:
            from rulebender.dsl.wording import rules_text  # large, and not needed to play

            return rules_text(self.catalog.designs.at(number), self.program, self.settings)

        return self._texts.get(str(number), word) if self._texts else word()

    def label(self, name: str) -> str:
        """As `Box.label`, without the cost of wording every card for the box."""
        return label_in(self.program.styles, name)

    def _place(self, holder: int, zone: int) -> Place:
        return Place(holder, self.catalog.fields.at(zone).name)

    def ending(self, number: int) -> Member:
        members = self.program.enums["Ending"].members
        return list(members.values())[number - 1]

    def value(self, word: int, type_: Type) -> Value:
        """A word from an event, in which a thing is given as its `reference`."""
        if isinstance(type_, Kind):
            return self._referred_to(word)
        if isinstance(type_, Enum):
            if type_ not in self._members:
                self._members[type_] = [None, *type_.members]
            return self._members[type_][word]
        if type_ is NONE:
            return None
        if type_ is BOOL:
            return bool(word)
        if type_ is TEXT:
            return self.strings.at(word)
        return int(word)

    def stored_value(self, table: list[int], word: int, type_: Type) -> Value:
        """A word from memory, in which a thing is given as its address."""
        if isinstance(type_, Kind):
            return self._referred_to(self.reference(table, word))
        return self.value(word, type_)

    def _keys_of(self, field: Field) -> dict[int, Key]:
        """The key of each of a field's values, by its index. The seats that nobody has taken are left out."""
        in_use = indexes_in_use(self.program, field, self.settings.seats)
        return {index: keys[0] if len(keys) == 1 else keys for index, keys in in_use.items()}

    def reference(self, table: list[int], thing: int) -> int:
        """The id of a thing, 0 for `none`, and for a design, -1 less its number."""
        if thing >= 0:
            return table[thing + m.ID]
        return -1 - self.face_number(table, thing)

    def _referred_to(self, reference: int) -> Value:
        if reference > 0:
            return Ref(reference)
        if reference < 0:
            number = -1 - reference
            return Printed(self.name(number), number)
        return None

    def face_number(self, table: list[int], thing: int) -> int:
        """Of a thing or a design."""
        face = table[thing] if thing > 0 else -thing
        return self.data[face + m.NUMBER]

    def listed(self, address: int) -> list[int]:
        """A list in the data."""
        return items_at(self.data, address)

    def var_slots(self, face: int) -> list[int]:
        """Where the `var` fields lie in the record of a thing with this face."""
        if face not in self._var_slots:
            fields = self.listed(self.data[face + m.VARS])
            self._var_slots[face] = [self.data[field + m.SLOT] for field in fields]
        return self._var_slots[face]

    def _pointer_fields(self, face: int) -> list[int]:
        """The descriptions of those of them that hold things."""
        return [field for field in self.listed(self.data[face + m.VARS]) if self.data[field + m.HOLDS] == m.THING]

    def _parts_of_face(self, number: int) -> tuple[list[tuple[Field, int]], list[tuple[str, int]]]:
        """The `var` fields, and the names of the zones, each with its slot."""
        slots = self.plan.layout.slots
        fields = changing_fields(self.catalog.designs.at(number).kind)
        variables = [(field, slots[field]) for field in fields if field.role is FieldRole.VAR]
        return variables, [(field.name, slots[field]) for field in fields if field.role is not FieldRole.VAR]

    # ------------------------------------------------------------ the table

    def addresses(self, table: list[int]) -> Iterator[int]:
        """Of every thing that exists."""
        for family in self.plan.layout.families.values():
            thing = table[family]
            while thing:
                if table[thing + m.ID]:
                    yield thing
                thing = table[thing + m.SIBLING]

    def new_thing(self, id_: int, number: int, seat: int, known: int, unseen: bool) -> Thing:
        face = self.box.faces[number]
        fields = {name: slot.default for name, slot in face.slots.items() if slot.role == FieldRole.VAR}
        owner = seat if seat >= 0 else None
        return Thing(id_, face, face.kinds[-1], owner, known, Frozen(fields), unseen=unseen)

    def state(self, memory: Memory, table: TableReading | None = None) -> State:
        table = table or self.read_table(memory[Array.TABLE])
        by_id = Frozen({thing.id: thing for thing in sorted(table.things, key=_ID)})
        return State(self.box, by_id, self.result(memory), self.lasting.in_force(memory))

    def read_table(self, table: list[int], earlier: TableReading | None = None) -> TableReading:
        """A thing whose record is as it was in the `earlier` table is not read again, if that is all there is to it."""
        layout = self.plan.layout
        old_table = earlier.table if earlier else []
        reusable = earlier.self_contained if earlier else {}
        reading = TableReading(table, [], {})
        for root, family in layout.families.items():
            size = layout.record_size[root]
            address = table[family]
            while address:
                thing = reusable.get(address)
                if thing and table[address : address + size] == old_table[address : address + size]:
                    reading.things.append(thing)
                    reading.self_contained[address] = thing
                elif table[address + m.ID]:
                    thing = self._thing(table, address)
                    reading.things.append(thing)
                    if not (layout.topics or thing.zones or any(map(refers_elsewhere, thing.fields.values()))):
                        reading.self_contained[address] = thing
                address = table[address + m.SIBLING]
        return reading

    def _thing(self, table: list[int], address: int) -> Thing:
        number = self.face_number(table, address)
        variables, own_zones = self._parts_of(number)
        fields = {field.name: self._field_value(table, address + slot, field) for field, slot in variables}
        zones = {name: _ids_in(table, address + slot) for name, slot in own_zones if table[address + slot + m.FIRST]}
        face = self.box.faces[number]
        return Thing(
            id=table[address + m.ID],
            face=face,
            kind=face.kinds[-1],
            owner=owner_seat(table, address),
            known=table[address + m.KNOWN],
            fields=Frozen(fields),
            zones=Frozen(zones),
            unseen=self.lies_unseen(table, address),
            facts=self.facts.facts_of(table, address) if self.plan.layout.topics else (),
        )

    def lies_unseen(self, table: list[int], thing: int) -> bool:
        return "unseen" in self.plan.layout.features and bool(table[thing + m.ZONE] and table[thing + m.UNSEEN])

    def _field_value(self, table: list[int], slot: int, field: Field) -> FieldValue:
        if not field.keys:
            return int(table[slot]) if field.type is INT else self._held(table, table[slot], field.type)
        keys = self.keys_of(field)
        return Keyed({key: self._held(table, table[slot + index], field.type) for index, key in keys.items()})

    def _held(self, table: list[int], word: int, type_: Type) -> Value | tuple[Value, ...]:
        if isinstance(type_, ListOf):
            return tuple(self.stored_value(table, item, type_.item) for item in items_at(table, word))
        return self.stored_value(table, word, type_)

    def result(self, memory: Memory) -> Result | None:
        status = memory[Array.REGISTERS][m.STATUS]
        if status < m.OVER:
            return None
        table = memory[Array.TABLE]
        ending = self.ending(table[self.data[m.GAME] + m.ENDING])
        payoffs = tuple(int(table[player + m.PAYOFF]) for player in self.players)
        return Result(ending.name, payoffs, finished=status == m.OVER)

    @cached_property
    def players(self) -> list[int]:
        """Their addresses, by seat."""
        first = self.data[m.PLAYERS]
        return [first + seat * self.data[m.PLAYER_SIZE] for seat in range(self.data[m.SEATS])]

    # ------------------------------------------------------------ texts

    def words(self, stream: Iterator[int]) -> Words:
        """Reads a phrase's number, and then a value for each of its gaps. A list comes with its length first."""
        words: list[Word | tuple[Word, ...]] = []
        for part in self.catalog.phrases[next(stream)]:
            if isinstance(part, str):
                words.append(part)
            elif isinstance(part, ListOf):
                length = next(stream)
                words.append(tuple(self._word(stream, part.item) for _ in range(length)))
            else:
                words.append(self._word(stream, part))
        return tuple(words)

    def mention(self, stream: Iterator[int]) -> Mention | None:
        id_ = next(stream)
        number = next(stream)
        known = next(stream)
        if number < 0:
            return None
        kind = self.catalog.designs.at(number).kind
        return Mention(id_, self.name(number), kind.root.name, known)

    def _word(self, stream: Iterator[int], type_: Type) -> Word:
        if isinstance(type_, Kind):
            return self.mention(stream) or "nothing"
        if isinstance(type_, ZoneOf):
            return self._zone_word(stream)
        match self.value(next(stream), type_):
            case None:
                return "none"
            case bool(truth):
                return "yes" if truth else "no"
            case int(number):
                return number
            case text:
                return self.label(str(text)) if isinstance(type_, Enum) else str(text)

    def _zone_word(self, stream: Iterator[int]) -> str:
        holder = self.mention(stream)
        number = next(stream)
        if not holder:
            return "nowhere"
        label = self.label(self.catalog.fields.at(number).name)
        if holder.kind == "Game":
            return with_article(label)
        if holder.known == self.data[m.EVERYONE]:
            return f"{holder.name}'s {label}"
        return f"its {label}"  # all seats read the same text, so it cannot name a holder that one does not know


def items_at(array: list[int], address: int) -> list[int]:
    """A list is stored as its length, and then its items."""
    return array[address + 1 : address + 1 + array[address]]


def contents(table: list[int], zone: int) -> list[int]:
    """The addresses of the things in a zone, top first."""
    things = []
    thing = table[zone + m.FIRST]
    while thing:
        things.append(thing)
        thing = table[thing + m.NEXT]
    return things


def _ids_in(table: list[int], zone: int) -> tuple[int, ...]:
    return tuple([table[thing + m.ID] for thing in contents(table, zone)])


def owner_seat(table: list[int], thing: int) -> int | None:
    owner = table[thing + m.OWNER]
    return table[owner + m.SEAT] if owner else None
