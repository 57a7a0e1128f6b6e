"""Turns an engine's numbers back into faces, values, words and the state."""

from collections.abc import Iterator
from functools import cached_property

from rulebender.dsl.program import BOOL, TEXT, Constant, Design, Enum, Field, Kind, ListOf, Member, Type, ZoneOf, spell
from rulebender.dsl.settings import Settings
from rulebender.interpreter.core_language import Array
from rulebender.interpreter.engines.python_engine import Memory
from rulebender.interpreter.history import events as e
from rulebender.interpreter.history.state import (
    GAME_ID,
    Box,
    Face,
    Frozen,
    Grid,
    Printed,
    Ref,
    Result,
    Slot,
    State,
    Thing,
    Value,
)
from rulebender.interpreter.lowering.catalog import Numbering
from rulebender.interpreter.lowering.plan import Plan
from rulebender.interpreter.runtime import memory_map as m


class Reader:
    """`names` has those of cells that a script works out."""

    def __init__(self, plan: Plan, settings: Settings, data: list[int], strings: Numbering[str]) -> None:
        self.plan, self.settings, self.data, self.strings = plan, settings, data, strings
        self.catalog, self.program = plan.catalog, plan.program
        self.names: dict[int, str] = {}
        self._slots: dict[Kind, Frozen[str, Slot]] = {}
        self._members = {enum: [None, *enum.members] for enum in self._enums()}

    def _enums(self) -> list[Enum]:
        return [
            *self.program.enums.values(),
            *(p.type for p in self.program.params.values() if isinstance(p.type, Enum)),
        ]

    def name(self, number: int) -> str:
        if number not in self.names:
            self.names[number] = self.settings.name(self.catalog.designs.at(number))
        return self.names[number]

    @cached_property
    def box(self) -> Box:
        grids, first = [], GAME_ID + 1
        for grid in self.program.grids.values():
            cells = range(first, first := first + grid.columns * grid.rows)
            grids.append(Grid(grid.name, grid.columns, grid.rows, grid.diagonal, tuple(cells)))
        faces = tuple(self._face(design, number) for design, number in list(self.catalog.designs.items()))
        styles = Frozen({name: Frozen(hints) for name, hints in self.program.styles.items()})
        return Box(self.program.title, tuple(range(first, first + self.settings.seats)), faces, tuple(grids), styles)

    def _face(self, design: Design, number: int) -> Face:
        from rulebender.dsl.wording import rules_text

        printed = {
            field.name: self.settings.value(design, field)
            for field in design.kind.all_fields()
            if field.role == "printed"
        }
        back = str(printed["back"])
        shown = {
            name: tuple(map(self._constant, value)) if isinstance(value, tuple) else self._constant(value)
            for name, value in printed.items()
            if name not in ("name", "text", "back", "copies")
        }
        kinds = tuple(kind.name for kind in design.kind.named.lineage())[:-1]
        text = "" if kinds[-1] in ("Game", "Player", "Cell") else rules_text(design, self.program, self.settings)
        return Face(number, self.name(number), kinds, back, text, Frozen(shown), self.slots(design.kind))

    def _constant(self, value: Constant) -> Value:
        match self.settings.resolve(value):
            case Design() as design:
                return Printed(self.name(number := self.catalog.designs[design]), number)
            case Member() as member:
                return member.name
            case int() | str() as plain:
                return plain
        return None

    def slots(self, kind: Kind) -> Frozen[str, Slot]:
        if kind not in self._slots:
            self._slots[kind] = Frozen({field.name: self._slot(field) for field in _changing(kind)})
        return self._slots[kind]

    def _slot(self, field: Field) -> Slot:
        default = self._constant(field.kind.defaults.get(field))
        default = self.value(0, field.type) if default is None and field.role == "var" else default
        holds = spell(field.type.item if isinstance(field.type, ZoneOf) else field.type)
        shared = field.kind is field.kind.root
        return Slot(field.name, field.role, holds, field.seen_by, field.in_play, field.ordered, shared, default)

    def value(self, word: int, type_: Type) -> Value:
        """A thing is given by its id, and a design by minus its number, less 1."""
        if isinstance(type_, Kind):
            return Ref(word) if word > 0 else Printed(self.name(-1 - word), -1 - word) if word else None
        if isinstance(type_, Enum):
            return self._members[type_][word]
        return bool(word) if type_ is BOOL else self.strings.at(word) if type_ is TEXT else int(word)

    def reference(self, table: list[int], thing: int) -> int:
        return table[thing + m.ID] if thing >= 0 else -1 - self.data[-thing + m.NUMBER]

    def new_thing(self, id_: int, number: int, seat: int, known: int) -> Thing:
        face = self.box.faces[number]
        fields = Frozen({name: slot.default for name, slot in face.slots.items() if slot.role == "var"})
        return Thing(id_, face, face.kinds[-1], seat if seat >= 0 else None, known, fields)

    def addresses(self, table: list[int]) -> Iterator[int]:
        """Of every thing that exists."""
        for family in self.plan.layout.families.values():
            thing = table[family]
            while thing:
                if table[thing + m.ID]:
                    yield thing
                thing = table[thing + m.SIBLING]

    def state(self, memory: Memory) -> State:
        table = memory[Array.TABLE]
        things = sorted((self._thing(table, address) for address in self.addresses(table)), key=lambda thing: thing.id)
        return State(self.box, Frozen({thing.id: thing for thing in things}), self.result(memory))

    def _thing(self, table: list[int], address: int) -> Thing:
        number = self.data[table[address] + m.NUMBER]
        face, fields = self.box.faces[number], {}
        zones: dict[str, tuple[int, ...]] = {}
        for field in _changing(self.catalog.designs.at(number).kind):
            word = table[address + self.plan.layout.slots[field]]
            if field.role == "var":
                fields[field.name] = self.value(
                    self.reference(table, word) if isinstance(field.type, Kind) else word, field.type
                )
                continue
            ids = []
            while word:
                ids.append(table[word + m.ID])
                word = table[word + m.NEXT]
            zones |= {field.name: tuple(ids)} if ids else {}
        owner = table[table[address + m.OWNER] + m.SEAT] if table[address + m.OWNER] else None
        known = table[address + m.KNOWN]
        return Thing(table[address + m.ID], face, face.kinds[-1], owner, known, Frozen(fields), Frozen(zones))

    def result(self, memory: Memory) -> Result | None:
        status, table, data = memory[Array.REGISTERS][m.STATUS], memory[Array.TABLE], self.data
        if status < m.OVER:
            return None
        payoffs = (table[data[m.PLAYERS] + seat * data[m.PLAYER_SIZE] + m.PAYOFF] for seat in range(data[m.SEATS]))
        return Result(self.ending(table[data[m.GAME] + m.ENDING]).name, tuple(map(int, payoffs)), status == m.OVER)

    def ending(self, number: int) -> Member:
        return list(self.program.enums["Ending"].members.values())[number - 1]

    def words(self, stream: Iterator[int]) -> e.Words:
        """Reads a phrase's number and its values."""
        return tuple(
            part
            if isinstance(part, str)
            else tuple(self._word(stream, part.item) for _ in range(next(stream)))
            if isinstance(part, ListOf)
            else self._word(stream, part)
            for part in self.catalog.phrases[next(stream)]
        )

    def _word(self, stream: Iterator[int], type_: Type) -> e.Word:
        if isinstance(type_, Kind):
            return self.mention(stream) or "nothing"
        if isinstance(type_, ZoneOf):
            holder, number = self.mention(stream), next(stream)
            if not holder:
                return "nowhere"
            whose = (
                "the"
                if holder.kind == "Game"
                else f"{holder.name}'s"
                if holder.known == self.data[m.EVERYONE]
                else "its"
            )
            return f"{whose} {self.label(self.catalog.fields.at(number).name)}"
        value = self.value(next(stream), type_)
        if isinstance(value, bool) or value is None:
            return {True: "yes", False: "no", None: "none"}[value]
        return self.label(str(value)) if isinstance(type_, Enum) else value if isinstance(value, int) else str(value)

    def label(self, name: str) -> str:
        return str(self.program.styles.get(name, {}).get("label", name.replace("_", " ")))

    def mention(self, stream: Iterator[int]) -> e.Mention | None:
        id_, number, known = next(stream), next(stream), next(stream)
        return (
            e.Mention(id_, self.name(number), self.catalog.designs.at(number).kind.root.name, known)
            if number >= 0
            else None
        )


def _changing(kind: Kind) -> list[Field]:
    return [field for field in kind.all_fields() if field.role != "printed" and field.kind.parent]
