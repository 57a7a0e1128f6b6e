"""What a script declares, and the types that its values can have.

Declarations refer to one another in circles, so they are filled in by the checker and compare by identity. Nothing
changes them afterwards. Types are here too, since a kind or an enum is both.
"""

from __future__ import annotations

import enum
from collections.abc import Iterator
from typing import TYPE_CHECKING, Final

from attrs import define, field, frozen

from rulebender.dsl.parsing.prelude import prelude
from rulebender.dsl.parsing.tags import FieldRole, Moment, Operation, Role, Timing
from rulebender.dsl.program.tags import SeenBy
from rulebender.dsl.source import Span

if TYPE_CHECKING:
    from rulebender.dsl.program.tree import Block, Expression, Text


class Simple(enum.Enum):
    INT = "a number"
    BOOL = "true or false"
    TEXT = "text"
    NONE = "`none`"
    VOID = "nothing"
    UNKNOWN = "something unknown"  # what an error leaves; it fits everything, so that one mistake is reported once


INT: Final = Simple.INT
BOOL: Final = Simple.BOOL
TEXT: Final = Simple.TEXT
NONE: Final = Simple.NONE
VOID: Final = Simple.VOID
UNKNOWN: Final = Simple.UNKNOWN


@define(eq=False, repr=False)
class Enum:
    name: str
    span: Span
    members: dict[str, Member] = field(factory=dict)

    def name_of(self, number: int) -> str:
        """The name of the member with this number. For 0 it is "none"."""
        return ["none", *self.members][number]


@define(eq=False, repr=False)
class Member:
    """`number` counts from 1, since 0 is `none`."""

    name: str
    span: Span
    enum: Enum
    number: int
    says: str = ""


@define(eq=False, repr=False)
class Kind:
    """A card with code or `var` fields has a kind of its own, named like its parent, with the card's name in `card`.

    `says` names the designs written in place, and `namer.says` the cells of a grid.
    """

    name: str
    span: Span
    parent: Kind | None = None
    card: str = ""
    says: Template | None = None
    namer: Routine | None = None
    fields: dict[str, Field] = field(factory=dict)
    defaults: dict[Field, Constant] = field(factory=dict)
    abilities: dict[str, Routine] = field(factory=dict)
    implementations: dict[Routine, Routine] = field(factory=dict)
    hooks: list[Hook] = field(factory=list)

    def lineage(self) -> Iterator[Kind]:
        """Itself, its parent, and so on up to Thing."""
        kind: Kind | None = self
        while kind:
            yield kind
            kind = kind.parent

    def ancestry(self) -> list[Kind]:
        """Thing, and so on down to itself."""
        return list(self.lineage())[::-1]

    def is_a(self, other: Kind) -> bool:
        kind: Kind | None = self
        while kind and kind is not other:
            kind = kind.parent
        return kind is not None

    @property
    def root(self) -> Kind:
        """Its topmost ancestor below Thing."""
        kind = self
        while kind.parent and kind.parent.parent:
            kind = kind.parent
        return kind

    @property
    def named(self) -> Kind:
        """The kind that a script can name: for the kind of one card, its parent."""
        return self.parent if self.card and self.parent else self

    @property
    def has_designs(self) -> bool:
        """Whether cards can be of this kind. The game makes its players and cells itself."""
        return self.root.name not in ("Thing", "Game", "Player", "Cell")

    def all_fields(self) -> list[Field]:
        """Its own and those that it inherits, from the topmost kind down."""
        fields: list[Field] = []
        for kind in self.ancestry():
            fields += kind.fields.values()
        return fields

    def printable_fields(self) -> list[Field]:
        """In the order that a design written in place takes them: from the topmost kind down, and last Thing's."""
        printed = (found for found in self.all_fields() if found.role is FieldRole.PRINTED)
        return sorted(printed, key=lambda found: found.kind.parent is None)

    def find(self, name: str) -> Field | None:
        return next((kind.fields[name] for kind in self.lineage() if name in kind.fields), None)

    def ability(self, name: str) -> Routine | None:
        return next((kind.abilities[name] for kind in self.lineage() if name in kind.abilities), None)

    def ability_names(self) -> list[str]:
        """Its own and those that it inherits, from the topmost kind down."""
        names: list[str] = []
        for kind in self.ancestry():
            names += kind.abilities
        return names

    def implementation(self, ability: Routine) -> Routine | None:
        for kind in self.lineage():
            if ability in kind.implementations:
                return kind.implementations[ability]
        return None


@frozen
class ListOf:
    item: Type


@frozen
class ZoneOf:
    item: Kind


Type = Simple | Enum | Kind | ListOf | ZoneOf


@define(eq=False, repr=False)
class Field:
    """Its default is in the kinds, since each may give it another.

    A `var` with `keys` has a value of its `type` for each player or member, or for each pair of them. A zone
    `holds_unseen` if some code may put a thing there that those who see into the zone have not seen.
    """

    name: str
    span: Span
    kind: Kind
    role: FieldRole
    type: Type
    seen_by: SeenBy = SeenBy.ALL
    in_play: bool = False
    ordered: bool = False
    bounds: tuple[int | Param, int | Param] | None = None
    keys: tuple[Kind | Enum, ...] = ()
    holds_unseen: bool = False

    @property
    def item_type(self) -> Type:
        """The type of each item if it holds a list, and otherwise its own."""
        return self.type.item if isinstance(self.type, ListOf) else self.type

    def starting_items(self, default: Constant) -> tuple[Constant, ...]:
        """What must be within its range at the start."""
        if not isinstance(self.type, ListOf):
            return (default or 0,)
        return default if isinstance(default, tuple) else ()

    @property
    def keeps_secrets(self) -> bool:
        return self.seen_by is not SeenBy.ALL or self.holds_unseen

    @property
    def private_key(self) -> int | None:
        """Which of its keys is the player who sees a value. If none is, a private field is seen by its owner."""
        if self.seen_by is not SeenBy.OWNER or self.kind.root.name == "Player":
            return None
        return next((index for index, key in enumerate(self.keys) if isinstance(key, Kind)), None)

    def key_counts(self, seats: int) -> list[int]:
        """How many players or members there are for each of its keys."""
        return [len(key.members) if isinstance(key, Enum) else seats for key in self.keys]


@define(eq=False, repr=False)
class Design:
    """What is printed on a thing. One without a `name` was written in place, like an icon, and is named by its kind."""

    name: str
    span: Span
    kind: Kind
    values: dict[Field, Constant] = field(factory=dict)

    def value(self, of: Field) -> Constant:
        if of in self.values:
            return self.values[of]
        kind: Kind | None = self.kind
        while kind and of not in kind.defaults:
            kind = kind.parent
        return kind.defaults[of] if kind else None

    def listed_designs(self) -> list[Design]:
        """The designs in the lists that are printed on it, such as its moves and icons."""
        listed = []
        for value in self.values.values():
            if isinstance(value, tuple):
                listed += [item for item in value if isinstance(item, Design)]
        return listed


@define(eq=False, repr=False)
class Deck:
    name: str
    span: Span | None
    kind: Kind
    designs: tuple[Design, ...] = ()
    path: str = ""  # as typed, of one that a setting named


@define(eq=False, repr=False)
class Param:
    """A number within `bounds`, or else one of `choices`. A deck may also come from a file."""

    name: str
    span: Span
    type: Type
    default: Constant
    choices: tuple[Constant, ...] = ()
    bounds: tuple[int, int] | None = None
    says: str = ""

    def allows(self, number: int) -> bool:
        if not self.bounds:
            return True
        low, high = self.bounds
        return low <= number <= high


@define(eq=False, repr=False)
class Template:
    """Printed text that shows other printed fields of the same design."""

    parts: tuple[str | Field, ...]


Constant = int | str | Member | Design | Deck | Param | Template | tuple["Constant", ...] | None


@define(eq=False, repr=False)
class Grid:
    name: str
    span: Span
    kind: Kind
    columns: int
    rows: int
    diagonal: bool


@define(eq=False, repr=False)
class Local:
    name: str
    span: Span
    type: Type
    mutable: bool = False
    optional: bool = False
    used: bool = False


@define(eq=False, repr=False)
class Routine:
    """A piece of code with a name to show in logs and errors.

    `this` is its `self`, and `you` stands for that thing's controller. `card` is the name of the card that it is on.
    """

    name: str
    span: Span
    role: Role
    parameters: tuple[Local, ...] = ()
    result: Type = VOID
    says: Text | None = None
    guard: Expression | None = None
    body: Block = ()
    this: Local | None = None
    you: Local | None = None
    card: str = ""
    replaces: Routine | None = None

    @property
    def worded(self) -> Routine:
        """The routine whose `says` applies: a replacement without one keeps the original's."""
        return self.replaces.worded if self.replaces and not self.says else self

    @property
    def built_in(self) -> bool:
        """Whether it comes with the language, so that no script's author can read or change it."""
        return self.span.source is prelude()

    def versions(self) -> Iterator[Routine]:
        """Itself, the routine that it replaces, and so on back to the first."""
        routine: Routine | None = self
        while routine:
            yield routine
            routine = routine.replaces


@define(eq=False, repr=False)
class Hook:
    """Code that runs around an effect, or changes a value: its `target`.

    The routine has a parameter for each of the target's, and its guard holds the whole pattern. A modifier's body
    returns the amount for its `operation`. `about` lists the arguments that must be `self`. One that
    `roams` is an `offer ... from`, which may be active wherever its card lies.
    """

    timing: Timing
    target: Routine
    routine: Routine
    operation: Operation = Operation.NONE
    about: tuple[int, ...] = ()
    roams: bool = False


@define(eq=False, repr=False)
class Invariant:
    """The routine's guard holds `assuming` and the pattern, and its body returns the condition."""

    name: str
    routine: Routine
    timing: Moment = Moment.ALWAYS
    target: Routine | None = None
    assuming: Expression | None = None


Declared = Enum | Member | Kind | Field | Design | Deck | Param | Grid | Local | Routine
