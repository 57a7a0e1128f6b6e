"""The data that lowered code reads: faces, fields, hooks and params. Settings fill it in, but never move it."""

import hashlib
from collections.abc import Iterable

from attrs import frozen

from rulebender.dsl.program import (
    BOOL,
    INT,
    OPERATIONS,
    Constant,
    Design,
    Enum,
    Field,
    Grid,
    Hook,
    Kind,
    Member,
    Program,
    Routine,
    ZoneOf,
    fits,
    tree as t,
)
from rulebender.dsl.settings import Settings
from rulebender.interpreter.lowering.catalog import Catalog, Numbering, enter
from rulebender.interpreter.lowering.layout import Layout
from rulebender.interpreter.runtime import memory_map as m


@frozen
class Late:
    """A cell whose value depends on the settings: a constant, or else a design's printed field."""

    value: Constant
    field: Field | None = None


@frozen
class Job:
    """A function of a table, yet to be written. `block` is the lasting block that it belongs to."""

    routine: Routine
    block: t.Lasting | None = None


Cell = int | Late
EVERYONE = Late("a mask of all the seats")


def key_of(*names: object) -> int:
    """A key of chance that depends on names alone, and so is the same in every variant of a game."""
    return int.from_bytes(hashlib.blake2b(repr(names).encode("utf-8", "replace"), digest_size=8).digest()) >> 3


class Plan:
    def __init__(self, program: Program, layout: Layout) -> None:
        self.program, self.layout, self.catalog = program, layout, Catalog()
        self.thing = program.kinds["Thing"]
        self.catalog.begin(self.thing, INT)
        self.cells: list[Cell] = [0] * m.DATA_HEADER
        self.tables: dict[str, list[Job | None]] = {}
        self._faces: dict[Design, int] = {}
        self._fields: dict[Field, int] = {}
        self._kinds: dict[Kind, dict[int, Cell]] = {}
        self._families: dict[Kind, dict[int, Cell]] = {}
        self._hooks: dict[Hook, int] = {}
        self._jobs: dict[tuple[str, Routine], int] = {}
        self._abilities: Numbering[Routine] = Numbering()
        self._watched = {*layout.during, *(target for target, _ in layout.points)}
        self._watched |= {invariant.target for invariant in program.invariants.values() if invariant.target}
        self.cells[m.GAME], self.cells[m.PLAYERS] = layout.game, layout.players
        self.cells[m.PLAYER_SIZE] = layout.record_size[program.kinds["Player"]]
        self.cells[m.FAMILIES] = self.listed(layout.families.values())
        self.params = {param: self.reserve([Late(param)]) for param in program.params.values()}
        self.game = self.face(Design(program.title or "the game", self.thing.span, program.kinds["Game"]))
        self.players = [self._player(seat) for seat in range(program.seats[1])]
        self.grids = {grid: self._grid(grid) for grid in program.grids.values()}
        for design in program.designs.values():
            self.face(design)

    def reserve(self, cells: Iterable[Cell]) -> int:
        address = len(self.cells)
        self.cells += cells
        return address

    def listed(self, items: Iterable[Cell]) -> int:
        cells = list(items)
        return self.reserve([len(cells), *cells]) if cells else 0

    def job(self, table: str, routine: Routine | None, block: t.Lasting | None = None) -> int:
        """The routine's index in a table, whose first function is the one for having none."""
        if routine and (table, routine) not in self._jobs:
            self._jobs[table, routine] = enter(self.tables.setdefault(table, [None]), Job(routine, block))
        return self._jobs[table, routine] if routine else 0

    def function_name(self, form: str, routine: Routine) -> str:
        """A routine that nothing hooks or watches is called directly, and so pays nothing for hooks."""
        plain = form == "call" and routine not in self._watched
        return f"{'code' if plain else form}_{self.catalog.routines[routine]}"

    def ability_table(self, ability: Routine) -> str:
        return f"ability{self._abilities[ability]}"

    def ability_of(self, table: str) -> Routine:
        return self._abilities.at(int(table.removeprefix("ability")))

    def late(self, value: Constant) -> Cell:
        """A constant as a cell. The designs in it get their faces now, while the data can still grow."""
        match value:
            case Design():
                return -self.face(value)
            case tuple():
                for item in value:
                    self.late(item)
            case Member():
                return value.number
            case int() | None:
                return int(value or 0)
        return Late(value)

    def face(self, design: Design, prefix: Iterable[Cell] = ()) -> int:
        if design in self._faces:
            return self._faces[design]
        kind, slots = design.kind, self.layout.slots
        self.reserve(prefix)
        self._faces[design] = face = self.reserve([0] * self.layout.face_size[kind.root])
        cells: dict[int, Cell] = {m.NUMBER: self.catalog.designs[design], **self._kind(kind)}
        cells[m.FACE_KEY] = key_of(design.name or design.span.text)
        cells[m.BACK] = Late(design, self.thing.fields["back"])
        for field in kind.all_fields():
            if field.role == "printed":
                self.late(design.value(field))
                cells[slots[field]] = Late(design, field)
        for slot, cell in cells.items():
            self.cells[face + slot] = cell
        return face

    def _player(self, seat: int) -> int:
        kind = self.program.kinds["Player"]
        return self.face(Design(f"Player {seat + 1}", kind.span, kind, {kind.fields["seat"]: seat}))

    def _grid(self, grid: Grid) -> list[int]:
        fields, size, faces = self.program.kinds["Cell"].fields, self.layout.record_size[grid.kind.root], []
        for row in range(grid.rows):
            for column in range(grid.columns):
                near = self.listed(
                    self.layout.grids[grid] + (y * grid.columns + x) * size
                    for y in range(max(0, row - 1), min(grid.rows, row + 2))
                    for x in range(max(0, column - 1), min(grid.columns, column + 2))
                    if abs(x - column) + abs(y - row) in ((1, 2) if grid.diagonal else (1,))
                )
                name = f"{chr(ord('a') + column)}{row + 1}" if grid.columns <= 26 else f"{column + 1},{row + 1}"
                design = Design(name, grid.span, grid.kind, {fields["column"]: column + 1, fields["row"]: row + 1})
                faces.append(self.face(design, [column, row, int(grid.diagonal), near]))
                self.cells[faces[-1] + m.FACE_KEY] = key_of(grid.name, name)
        return faces

    def _kind(self, kind: Kind) -> dict[int, Cell]:
        """The cells that all the faces of a kind share."""
        if kind in self._kinds:
            return self._kinds[kind]
        layout, root = self.layout, kind.root
        hooks = [hook for ancestor in reversed(list(kind.lineage())) for hook in ancestor.hooks]
        hooks = [*self.program.hooks, *hooks] if root.name == "Game" else hooks
        changing = [field for field in kind.all_fields() if field.role == "var" and field.kind is not self.thing]
        self._kinds[kind] = cells = dict(self._family(root))
        cells[m.KIND] = layout.numbers[kind][0]
        cells[m.OWN_HOOKS] = self.listed([self.hook(hook) for hook in hooks])
        cells[m.SELF_POINTS] = sum({self.bit(layout.point(hook)) for hook in hooks if hook.about})
        cells[m.VARS] = self.listed([self.field(field) for field in changing])
        for ancestor in kind.lineage():
            for ability in ancestor.abilities.values():
                cells[layout.slots[ability]] = self.job(self.ability_table(ability), kind.implementation(ability))
        cells[m.TEMPLATE] = template = self.reserve([0] * layout.record_size[root])
        self.cells[template + m.KNOWN] = EVERYONE
        for field in changing:
            self.cells[template + layout.slots[field]] = self.late(field.kind.defaults.get(field))
        for field in self._zones(root):
            zone = template + layout.slots[field]
            self.cells[zone + m.FIELD], self.cells[zone + m.IN_PLAY] = self.field(field), int(field.in_play)
            self.cells[zone + m.VIEWERS] = EVERYONE if field.seen_by == "all" else 0
        return cells

    @staticmethod
    def bit(point: int) -> int:
        """Points that share a bit only cost each other a needless look."""
        return 1 << point % 62

    def _zones(self, root: Kind) -> list[Field]:
        return [
            f for kind in self.layout.members[root] if not kind.card for f in kind.fields.values() if f.role == "zone"
        ]

    def _family(self, root: Kind) -> dict[int, Cell]:
        if root not in self._families:
            pointers = [
                field
                for kind in self.layout.kinds
                for field in kind.fields.values()
                if field.role == "var" and kind.parent and isinstance(field.type, Kind)
                if fits(field.type, root) or fits(root, field.type)
            ]
            self._families[root] = {
                m.FAMILY: self.layout.families[root],
                m.RECORD_SIZE: self.layout.record_size[root],
                m.ZONES: self.listed([self.field(field) for field in self._zones(root)]),
                m.POINTERS: self.listed([self.field(field) for field in pointers]),
            }
        return self._families[root]

    def field(self, field: Field) -> int:
        if field not in self._fields:
            type_, layout = field.type, self.layout
            low, high = field.bounds or (
                (1, len(type_.members)) if isinstance(type_, Enum) else (0, int(type_ is BOOL))
            )
            self._fields[field] = self.reserve(
                [
                    layout.slots[field],
                    self.catalog.fields[field],
                    ("all", "owner", "nobody").index(field.seen_by),
                    key_of(field.name),
                    *layout.numbers[type_.item if isinstance(type_, ZoneOf) else field.kind],
                    layout.families[field.kind.root],
                    low,
                    high - low + 1,
                    m.THING if isinstance(type_, Kind) else m.MEMBER if isinstance(type_, Enum) else m.PLAIN,
                    int(field.kind is field.kind.root),
                    int(field.ordered),
                ]
            )
        return self._fields[field]

    def hook(self, hook: Hook, block: t.Lasting | None = None) -> int:
        if hook not in self._hooks:
            routine = hook.routine
            self._hooks[hook] = self.reserve(
                [
                    self.layout.point(hook),
                    self.job("guards", routine if routine.guard else None, block),
                    self.job("amounts" if hook.operation else "bodies", routine, block),
                    OPERATIONS.index(hook.operation) if hook.operation else 0,
                    hook.about[0] + 1 if hook.about else 0,
                    int(block is not None),
                    int(block is not None and block.once and hook in block.hooks),
                    self.catalog.hooks[hook],
                    self.catalog.strings[routine.name.replace("_", " ")],
                ]
            )
        return self._hooks[hook]

    def fill(self, settings: Settings) -> tuple[list[int], Numbering[str]]:
        """The data under some settings, and the texts that it numbers. Lists go at the end, so that nothing moves."""
        strings: Numbering[str] = Numbering()
        for text in self.catalog.strings:
            strings[text]
        data = [cell if isinstance(cell, int) else 0 for cell in self.cells]
        data[m.SEATS], data[m.EVERYONE] = settings.seats, (1 << settings.seats) - 1
        for address, cell in enumerate(self.cells):
            if cell is EVERYONE:
                data[address] = data[m.EVERYONE]
            elif isinstance(cell, Late):
                printed = cell.field and isinstance(cell.value, Design)
                value = settings.value(cell.value, cell.field) if printed else cell.value  # type: ignore[arg-type]
                data[address] = self.encode(value, settings, data, strings)
        return data, strings

    def encode(self, value: Constant, settings: Settings, data: list[int], strings: Numbering[str]) -> int:
        match settings.resolve(value):
            case str() as text:
                return strings[text]
            case tuple() as items:
                words = [self.encode(item, settings, data, strings) for item in items]
                data += [len(words), *words]
                return len(data) - len(words) - 1
            case Design() as design:
                return -self._faces[design]
            case Member() as member:
                return member.number
            case int() as number:
                return int(number)
        return 0
