"""The data that lowered code reads: faces, fields, hooks and params.

The plan gives each of these an address, once and for all, and the code is written with those addresses in it. Some of
the words cannot be known until the game is set, such as a param's value or a card's cost. They are planned as what they
stand for, and `fill` works them out. So settings change the data but never move it, and need no new code.

The plan grows while code is written, since a face, a hook or a function of a table is added when it is first asked for.
runtime/memory_map.py says what each record holds.
"""

import hashlib
from collections.abc import Iterable, Mapping

from attrs import frozen

from rulebender.dsl.program import (
    OPERATIONS,
    Constant,
    Design,
    Field,
    FieldRole,
    Grid,
    Hook,
    Kind,
    ListOf,
    Local,
    Member,
    Program,
    Routine,
    SeenBy,
    Timing,
    Type,
    ZoneOf,
    fits,
    tree as t,
)
from rulebender.dsl.program.menus import change_of
from rulebender.dsl.secrets import locals_from_outside
from rulebender.dsl.settings import Settings
from rulebender.dsl.settings.conditions import settled_parts
from rulebender.interpreter.lowering.catalog import Numbering, Phrase, enter, runtime_catalog
from rulebender.interpreter.lowering.field_descriptions import descriptions
from rulebender.interpreter.lowering.grids import cell_name, neighbours
from rulebender.interpreter.lowering.layout import Layout, point_bit
from rulebender.interpreter.lowering.probes import Probes
from rulebender.interpreter.lowering.settings import (
    Everyone,
    FilledData,
    LateConstant,
    LooksBack,
    PossibleHooks,
    PrintedValue,
    SeatCount,
    StartingList,
    Word,
)
from rulebender.interpreter.lowering.surroundings import Surroundings
from rulebender.interpreter.lowering.symbols import AbilityTable, HookedCall, HookTable, OwnCode, Symbols, Table
from rulebender.interpreter.lowering.topics import Topic
from rulebender.interpreter.runtime import memory_map as m


@frozen
class Recipe:
    """How a guess works a secret out again: it runs some statements of a routine, and then gives the result."""

    routine: Routine
    statements: t.Block
    result: t.Expression

    @property
    def operands(self) -> list[Local]:
        return locals_from_outside((self.statements, self.result))


@frozen
class TableEntry:
    """A function of a table, yet to be written. `block` and `hook` are those that it belongs to."""

    routine: Routine
    block: t.Lasting | None = None
    hook: Hook | None = None
    recipe: Recipe | None = None


def key_of(*names: object) -> int:
    """A key of chance that depends on names alone, and so is the same in every variant of a game."""
    digest = hashlib.blake2b(repr(names).encode("utf-8", "replace"), digest_size=8).digest()
    return int.from_bytes(digest) >> 3


class Plan:
    """`params`, `game`, `players` and `grids` have addresses in the data: of each param's value, and of faces."""

    def __init__(
        self,
        program: Program,
        layout: Layout,
        probes: Probes | None = None,
        for_odds: bool = False,
        cards: Iterable[Constant] | None = None,
    ) -> None:
        """It has room for every card, unless it is told the only `cards` that the settings will name."""
        self.program = program
        self.for_odds = for_odds
        self.probes = probes
        self.layout = layout
        self.thing = program.kinds["Thing"]
        self.catalog = runtime_catalog(self.thing)
        self.symbols = Symbols(program, self.catalog.routines, for_hunting=probes is not None)
        self.surroundings = Surroundings(program)

        self._words: list[Word] = [0] * m.DATA_HEADER
        self._faces: dict[Design, int] = {}
        self._fields: dict[Field, list[int]] = {}
        self._hooks: dict[Hook, int] = {}
        self._kinds: dict[Kind, dict[int, Word]] = {}
        self._families: dict[Kind, dict[int, Word]] = {}
        self._zones: dict[Kind, list[Field]] = {}
        self._tables: dict[Table, list[TableEntry | None]] = {}
        self._table_indexes: dict[tuple[Table, Routine], int] = {}
        self._carriers = set(layout.secrets.carriers)
        self._wrapped = _routines_to_wrap(program, layout)

        self._topics = {subject: self._describe_topic(topic) for subject, topic in layout.topics.items()}
        self._write_header()
        self.params = {param: self.reserve([LateConstant(param)]) for param in program.params.values()}
        self.game = self.face(Design(program.title or "the game", self.thing.span, program.kinds["Game"]))
        _, most_seats = program.seats
        self.players = [self._player_face(seat) for seat in range(most_seats)]
        self.grids = {grid: self._cell_faces(grid) for grid in program.grids.values()}
        for card in program.designs.values() if cards is None else cards:
            self.word_for(card)
        for subject, topic in layout.topics.items():
            if not topic.var:
                self._write(self.topic(subject), {m.FACES: self.listed(map(self.face, topic.designs))})

    def fill(self, settings: Settings) -> tuple[list[int], Numbering[str]]:
        """The data under some settings, and the texts that it numbers."""
        filled = FilledData(self._words, self._faces, self.catalog.strings, settings)
        return filled.data, filled.strings

    # ------------------------------------------------------------ functions

    def entry(self, routine: Routine) -> str:
        """The function to call for a routine. One that nothing hooks or watches pays nothing for hooks."""
        if routine in self._wrapped:
            return self.symbols.name(HookedCall(routine))
        return self.symbols.name(OwnCode(routine))

    def table(self, table: Table) -> list[TableEntry | None]:
        """What a table has so far. Its first function is the one for having none."""
        return self._tables.setdefault(table, [None])

    def table_index(
        self, table: Table, routine: Routine | None, block: t.Lasting | None = None, hook: Hook | None = None
    ) -> int:
        if not routine:
            return 0
        if (table, routine) not in self._table_indexes:
            self._table_indexes[table, routine] = enter(self.table(table), TableEntry(routine, block, hook))
        return self._table_indexes[table, routine]

    def recipe_index(self, recipe: Recipe) -> int:
        return enter(self.table(HookTable.RECIPES), TableEntry(recipe.routine, recipe=recipe))

    def is_carrier(self, local: Local) -> bool:
        """Whether it may have a tag in place of its value. See constructs/notes.py."""
        return local in self._carriers

    def add_carrier(self, local: Local) -> None:
        """For a local that the lowering has made up."""
        self._carriers.add(local)

    # ------------------------------------------------------------ words

    def reserve(self, words: Iterable[Word]) -> int:
        """Adds words to the data, and gives the address of the first."""
        address = len(self._words)
        self._words += words
        return address

    def record(self, words: Mapping[int, Word]) -> int:
        """Adds a record that is given whole, by its offsets."""
        return self.reserve([words[offset] for offset in range(len(words))])

    def listed(self, items: Iterable[Word]) -> int:
        """Adds a list. The data starts with a 0, which serves for every empty one."""
        words = list(items)
        if not words:
            return 0
        return self.reserve([len(words), *words])

    def word_for(self, value: Constant) -> Word:
        """A constant as a word. The designs in it get their faces now, while the data can still grow."""
        match value:
            case Design():
                return -self.face(value)
            case Member():
                return value.number
            case int():
                return int(value)
            case None:
                return 0
            case tuple():
                for item in value:
                    self.word_for(item)
        return LateConstant(value)

    def _write(self, address: int, words: Mapping[int, Word]) -> None:
        for offset, word in words.items():
            self._words[address + offset] = word

    def _write_header(self) -> None:
        layout = self.layout
        header: dict[int, Word] = {
            m.SEATS: SeatCount(),
            m.EVERYONE: Everyone(),
            m.GAME: layout.game,
            m.PLAYERS: layout.players,
            m.PLAYER_SIZE: layout.record_size[self.program.kinds["Player"]],
            m.FAMILIES: self.listed(layout.families.values()),
            m.LOOKS_BACK: LooksBack(),
            m.ALL_TOPICS: self._topics_listed(root for root in layout.families if root.has_designs),
        }
        if layout.team:
            (header[m.TEAM_FIELD],) = self.described(layout.team)
        self._write(0, header)

    # ------------------------------------------------------------ faces

    def faces(self) -> list[int]:
        """All that have been given a place so far."""
        return list(self._faces.values())

    def face(self, design: Design) -> int:
        if design in self._faces:
            return self._faces[design]
        kind = design.kind
        # It has its address before its fields are gone through, since designs may name one another.
        face = self.reserve([0] * self.layout.face_size[kind.root])
        self._faces[design] = face
        words: dict[int, Word] = {
            m.NUMBER: self.catalog.designs[design],
            m.FACE_KEY: key_of(design.name or design.span.text),
            m.BACK: PrintedValue(design, self.thing.fields["back"]),
            **self._words_of_kind(kind),
        }
        for field in kind.all_fields():
            if field.role is FieldRole.PRINTED:
                self.word_for(design.value(field))
                words[self.layout.slots[field]] = PrintedValue(design, field)
        if topic := self.layout.topics.get(kind.root):
            words |= {m.FACE_TOPIC: self.topic(kind.root), m.POSSIBILITY: topic.possibility(design)}
        self._write(face, words)
        return face

    def _player_face(self, seat: int) -> int:
        kind = self.program.kinds["Player"]
        return self.face(Design(f"Player {seat + 1}", kind.span, kind, {kind.fields["seat"]: seat}))

    def _cell_faces(self, grid: Grid) -> list[int]:
        faces = []
        for row in range(grid.rows):
            for column in range(grid.columns):
                faces.append(self._cell_face(grid, column, row))
        return faces

    def _cell_face(self, grid: Grid, column: int, row: int) -> int:
        first_cell = self.layout.grids[grid]
        cell_size = self.layout.record_size[grid.kind.root]
        near = self.listed(first_cell + number * cell_size for number in neighbours(grid, column, row))
        self.reserve([first_cell, column, row, int(grid.diagonal), near])  # GRID to NEIGHBOURS lie just before the face

        fields = self.program.kinds["Cell"].fields
        name = cell_name(grid, column, row)
        face = self.face(Design(name, grid.span, grid.kind, {fields["column"]: column + 1, fields["row"]: row + 1}))
        self._write(face, {m.FACE_KEY: key_of(grid.name, name)})
        return face

    def _words_of_kind(self, kind: Kind) -> dict[int, Word]:
        """What all the faces of a kind share."""
        if kind in self._kinds:
            return self._kinds[kind]
        layout = self.layout
        hooks = self._hooks_of(kind)
        variables = [field for field in kind.all_fields() if field.role is FieldRole.VAR and field.kind.parent]

        words = dict(self._words_of_family(kind.root))
        self._kinds[kind] = words
        words[m.KIND], _ = layout.numbers[kind]
        words[m.OWN_HOOKS] = self._own_hooks([hook for hook in hooks if not hook.roams])
        words[m.ROAMING_HOOKS] = self.listed(self.hook(hook) for hook in hooks if hook.roams)
        words[m.SELF_POINTS] = sum({point_bit(layout.point(hook)) for hook in hooks if hook.about})
        words[m.LOOKED_BACK_AT] = int(layout.hindsight.is_recalled(kind))
        words[m.VARS] = self._fields_listed(variables)
        for ancestor in kind.lineage():
            for ability in ancestor.abilities.values():
                words[layout.slots[ability]] = self.table_index(AbilityTable(ability), kind.implementation(ability))
        # A default may be a design of this very kind, whose face needs the template's address.
        template = self.reserve([0] * layout.record_size[kind.root])
        words[m.TEMPLATE] = template
        self._write_template(template, kind, variables)
        return words

    def _own_hooks(self, hooks: Iterable[Hook]) -> Word:
        conditions = tuple((self.hook(hook), settled_parts(hook.routine.guard)) for hook in hooks)
        if any(parts for _, parts in conditions):
            return PossibleHooks(conditions)
        return self.listed(address for address, _ in conditions)

    def _hooks_of(self, kind: Kind) -> list[Hook]:
        """Oldest first. The hooks at the top level of a script are the game's."""
        hooks = list(self.program.hooks) if kind.root.name == "Game" else []
        for ancestor in kind.ancestry():
            hooks += ancestor.hooks
        return hooks

    def _write_template(self, template: int, kind: Kind, variables: Iterable[Field]) -> None:
        """The record that a new thing of the kind starts as."""
        slots = self.layout.slots
        self._write(template, {m.KNOWN: Everyone()})
        for field in variables:
            default = field.kind.defaults.get(field)
            start = self.word_for(default)
            if isinstance(field.type, ListOf):
                start = StartingList(default)
            self._write(template + slots[field], dict.fromkeys(range(self.layout.size_of(field)), start))
        for field in self._zones_of_family(kind.root):
            (description,) = self.described(field)
            zone: dict[int, Word] = {
                m.FIELD: description,
                m.IN_PLAY: int(field.in_play),
                m.VIEWERS: Everyone() if field.seen_by is SeenBy.ALL else 0,
            }
            self._write(template + slots[field], zone)

    def _words_of_family(self, root: Kind) -> dict[int, Word]:
        if root not in self._families:
            self._families[root] = {
                m.FAMILY: self.layout.families[root],
                m.RECORD_SIZE: self.layout.record_size[root],
                m.ZONES: self._fields_listed(self._zones_of_family(root)),
                m.POINTERS: self._fields_listed(self._pointers_to(root)),
                m.TOPICS: self._topics_listed([root]),
            }
        return self._families[root]

    def _zones_of_family(self, root: Kind) -> list[Field]:
        if root not in self._zones:
            fields = (field for kind in self.layout.members[root] if not kind.card for field in kind.fields.values())
            self._zones[root] = [field for field in fields if field.role is FieldRole.ZONE]
        return self._zones[root]

    def _pointers_to(self, root: Kind) -> list[Field]:
        """The `var` fields of any kind that can hold a thing of this family, and must be cleared when it leaves."""
        pointers: list[Field] = []
        for kind in self.layout.kinds:
            if kind is not self.thing:
                pointers += [field for field in kind.fields.values() if _can_point_to(field, root)]
        return pointers

    # ------------------------------------------------------------ topics of facts

    def topic(self, subject: Field | Kind) -> int:
        return self._topics[subject][0]

    def _describe_topic(self, topic: Topic) -> list[int]:
        family = self.layout.families[topic.root]
        if not topic.var:
            return [self.record(topic.description(family))]
        addresses = []
        for index, field in enumerate(self.described(topic.var)):
            addresses.append(self.record(topic.description(family, index, field)))
            self._write(field, {m.TOPIC: addresses[-1]})
        return addresses

    def _topics_listed(self, roots: Iterable[Kind]) -> int:
        wanted = set(roots)
        subjects = [subject for subject, topic in self.layout.topics.items() if topic.root in wanted]
        return self.listed(address for subject in subjects for address in self._topics[subject])

    # ------------------------------------------------------------ fields and hooks

    def _fields_listed(self, fields: Iterable[Field]) -> int:
        return self.listed(address for field in fields for address in self.described(field))

    @property
    def descriptions(self) -> Mapping[Field, list[int]]:
        """What `described` has given so far."""
        return self._fields

    def described(self, field: Field) -> list[int]:
        """The address of a description of each of its values. Without keys there is just one."""
        if field not in self._fields:
            found = descriptions(field, self.layout, self.catalog.fields[field], key_of(field.name))
            self._fields[field] = [self.record(description) for description in found]
        return self._fields[field]

    def hook(self, hook: Hook, block: t.Lasting | None = None) -> int:
        if hook in self._hooks:
            return self._hooks[hook]
        routine = hook.routine
        change = change_of(hook)
        is_forbid = isinstance(change, t.Forbid)
        offering = routine if isinstance(change, t.Offer) else None
        body_table = HookTable.AMOUNTS if hook.operation or is_forbid else HookTable.BODIES
        ends_its_block = block is not None and block.once and hook in block.hooks
        is_guarded = routine.guard or is_forbid or self.can_be_switched_off(hook)
        is_triggered = hook.timing is Timing.AFTER
        takes = [local.type for local in routine.parameters] if is_triggered or hook.operation else []
        self._hooks[hook] = self.record(
            {
                m.POINT: self.layout.point(hook),
                m.GUARD: self.table_index(HookTable.GUARDS, routine, block, hook) if is_guarded else 0,
                m.BODY: self.table_index(body_table, routine, block),
                m.OPERATION: OPERATIONS.index(hook.operation) if hook.operation else 0,
                m.ABOUT: hook.about[0] + 1 if hook.about else 0,
                m.LASTING: int(block is not None),
                m.ONCE: int(ends_its_block),
                m.HOOK_NUMBER: self.catalog.hooks[hook],
                m.HOOK_NAME: self.catalog.strings[routine.name.replace("_", " ")],
                m.TRIGGERED: int(is_triggered),
                m.TAKES: self.listed(map(_sort_of_argument, takes)),
                m.ARGUMENTS_TEXT: enter(self.catalog.phrases, _arguments_text(takes)) if is_triggered else 0,
                m.SPOTS: self.listed(self.layout.menus.spots_of.get(hook, ())),
                m.LISTING: self.table_index(HookTable.OFFERS, offering, block, hook),
                m.YIELDS: int(isinstance(change, t.Forbid) and change.unless_forced),
            }
        )
        return self._hooks[hook]

    def can_be_switched_off(self, hook: Hook) -> bool:
        """Whether its guard must ask `has_abilities`. The modifiers of that value are judged by the runtime."""
        abilities = self.layout.abilities
        return bool(abilities and hook.routine.this and hook.target is not abilities)


def _routines_to_wrap(program: Program, layout: Layout) -> set[Routine]:
    """Those that a hook, a `during` or an invariant is about."""
    hooked = {routine for routine, timing in layout.points if timing not in (Timing.OFFER, Timing.FORBID)}
    checked = {invariant.target for invariant in program.invariants.values() if invariant.target}
    return {*hooked, *layout.during, *checked, *filter(None, [layout.abilities])}


def _can_point_to(field: Field, root: Kind) -> bool:
    if field.role is not FieldRole.VAR or not isinstance(field.item_type, Kind):
        return False
    return fits(field.item_type, root) or fits(root, field.item_type)


def _sort_of_argument(type_: Type) -> int:
    if isinstance(type_, ListOf | ZoneOf):
        return m.UNSHOWN
    return m.THING if isinstance(type_, Kind) else m.PLAIN


def _arguments_text(types: Iterable[Type]) -> Phrase:
    phrase: list[str | Type] = []
    for type_ in types:
        if _sort_of_argument(type_) != m.UNSHOWN:
            phrase += [", ", type_]
    return tuple(phrase[1:])
