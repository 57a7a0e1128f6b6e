"""A checked program: its types and its declarations. The code inside them is made of the nodes in `tree`.

Declarations refer to one another in circles, so they are filled in by the checker and compare by identity. Nothing
changes them afterwards.
"""

from __future__ import annotations

import enum
from collections.abc import Iterator
from typing import TYPE_CHECKING

from attrs import define, field, frozen

from rulebender.dsl.diagnostics import a_or_an
from rulebender.dsl.source import Source, Span

if TYPE_CHECKING:
    from rulebender.dsl.program.tree import Block, Expr, Text
    from rulebender.dsl.reading.files import Files


class Simple(enum.Enum):
    INT = "a number"
    BOOL = "true or false"
    TEXT = "text"
    NONE = "`none`"
    VOID = "nothing"
    UNKNOWN = "something unknown"  # what an error leaves; it fits everything, so that one mistake is reported once


INT, BOOL, TEXT, NONE, VOID, UNKNOWN = Simple


@define(eq=False, repr=False)
class Enum:
    name: str
    span: Span
    members: dict[str, Member] = field(factory=dict)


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

    def is_a(self, other: Kind) -> bool:
        return other in self.lineage()

    @property
    def root(self) -> Kind:
        """Its topmost ancestor below Thing."""
        return [self, *self.lineage()][-2]

    @property
    def named(self) -> Kind:
        return self.parent if self.card and self.parent else self

    def all_fields(self) -> list[Field]:
        return [found for kind in reversed(list(self.lineage())) for found in kind.fields.values()]

    def find(self, name: str) -> Field | None:
        return next((kind.fields[name] for kind in self.lineage() if name in kind.fields), None)

    def ability(self, name: str) -> Routine | None:
        return next((kind.abilities[name] for kind in self.lineage() if name in kind.abilities), None)

    def implementation(self, ability: Routine) -> Routine | None:
        return next((kind.implementations[ability] for kind in self.lineage() if ability in kind.implementations), None)


@frozen
class ListOf:
    item: Type


@frozen
class ZoneOf:
    item: Kind


Type = Simple | Enum | Kind | ListOf | ZoneOf


@define(eq=False, repr=False)
class Field:
    """`role` is "printed", "var" or "zone"; `seen_by` is "all", "owner" or "nobody". Defaults are in the kinds."""

    name: str
    span: Span
    kind: Kind
    role: str
    type: Type
    seen_by: str = "all"
    in_play: bool = False
    ordered: bool = False
    bounds: tuple[int, int] | None = None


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
        return next((kind.defaults[of] for kind in self.kind.lineage() if of in kind.defaults), None)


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

    `role` is "effect", "phase", "value", "ability" (only a signature), "on", "hook", "game" or "check" (invariants,
    metrics, legality and the steps of tests). `this` is its `self`, and `you` stands for that thing's controller.
    `last_log` is where in its source its last `log` statement ends, if it has one.
    """

    name: str
    span: Span
    role: str
    parameters: tuple[Local, ...] = ()
    result: Type = VOID
    says: Text | None = None
    guard: Expr | None = None
    body: Block = ()
    this: Local | None = None
    you: Local | None = None
    card: str = ""
    replaces: Routine | None = None
    last_log: int = 0

    @property
    def worded(self) -> Routine:
        """The routine whose `says` applies: a replacement without one keeps the original's."""
        return self.replaces.worded if self.replaces and not self.says else self


@define(eq=False, repr=False)
class Hook:
    """`timing` is "before", "instead", "after" or "modify"; "starts" and "ends" time a lasting block.

    The routine has a parameter for each of the target's, and its guard holds the whole pattern. A modifier's body
    returns the amount for its `operation`. `about` lists the arguments that must be `self`.
    """

    timing: str
    target: Routine
    routine: Routine
    operation: str = ""
    about: tuple[int, ...] = ()


@define(eq=False, repr=False)
class Invariant:
    """The routine's guard holds `assuming` and the pattern, and its body returns the condition."""

    name: str
    routine: Routine
    timing: str = ""
    target: Routine | None = None
    assuming: Expr | None = None


@frozen
class Step:
    """A line of a test. Its routines take the test's earlier locals as parameters.

    `verb` is "run" (which `binds` the result, if it is a `let`), "start", "answer", "chance", "expect" (the condition,
    then the two sides of a comparison), "asked", "offered", "logged" or "reported".
    """

    verb: str
    span: Span
    routines: tuple[Routine, ...] = ()
    text: str = ""
    wanted: bool = True
    binds: Local | None = None


@define(eq=False, repr=False)
class Test:
    name: str
    span: Span
    settings: dict[str, str]
    seed: int
    steps: tuple[Step, ...]


@define(eq=False, repr=False)
class Program:
    """`references` pairs each use of a name with its declaration. `main` is missing from a file of parts."""

    files: Files
    sources: list[Source] = field(factory=list)
    title: str = ""
    seats: tuple[int, int] = (2, 2)
    main: Routine | None = None
    enums: dict[str, Enum] = field(factory=dict)
    kinds: dict[str, Kind] = field(factory=dict)
    designs: dict[str, Design] = field(factory=dict)
    params: dict[str, Param] = field(factory=dict)
    grids: dict[str, Grid] = field(factory=dict)
    decks: dict[str, Deck] = field(factory=dict)
    routines: dict[str, Routine] = field(factory=dict)
    hooks: list[Hook] = field(factory=list)
    invariants: dict[str, Invariant] = field(factory=dict)
    legality: list[Routine] = field(factory=list)
    unsound: list[Routine] = field(factory=list)
    metrics: dict[str, Routine] = field(factory=dict)
    tests: dict[str, Test] = field(factory=dict)
    styles: dict[str, dict[str, int | str]] = field(factory=dict)
    template: tuple[Span, str] | None = None
    references: list[tuple[Span, Declared]] = field(factory=list)

    def all_kinds(self) -> list[Kind]:
        """The named kinds, then those that belong to one card."""
        return list(dict.fromkeys([*self.kinds.values(), *(design.kind for design in self.designs.values())]))


Declared = Enum | Member | Kind | Field | Design | Deck | Param | Grid | Local | Routine


def describe(type_: Type) -> str:
    """A type in words, to follow "this is"."""
    match type_:
        case Simple():
            return type_.value
        case ListOf(item):
            return "a list" if item is UNKNOWN else f"a list of {spell(item)}"
        case ZoneOf(item):
            return f"a zone of {item.name}"
        case Enum() if type_.name.islower():
            return f"a setting of {type_.name}"
    return a_or_an(type_.name)


def spell(type_: Type) -> str:
    """A type as a script writes it."""
    match type_:
        case Simple():
            return type_.name.lower()
        case ListOf(item):
            return f"list of {spell(item)}"
        case ZoneOf(item):
            return f"zone of {item.name}"
    return type_.name


def fits(given: Type, wanted: Type) -> bool:
    match given, wanted:
        case (Simple.UNKNOWN, _) | (_, Simple.UNKNOWN) | (Simple.NONE, Kind() | Enum() | ZoneOf()):
            return True
        case Kind() as kind, Kind() as other:
            return kind.is_a(other)
        case (ListOf(item), ListOf(other_item)) | (ZoneOf(item), ZoneOf(other_item)):
            return fits(item, other_item)
    return given is wanted


def common(one: Type, other: Type) -> Type | None:
    """The narrowest type that both fit."""
    match one, other:
        case (Simple.UNKNOWN, known) | (known, Simple.UNKNOWN):
            return known
        case Kind() as kind, Kind() as another:
            return next(ancestor for ancestor in kind.lineage() if another.is_a(ancestor))
        case ListOf(item), ListOf(other_item):
            shared = common(item, other_item)
            return shared and ListOf(shared)
        case ZoneOf(kind), ZoneOf(another):
            return ZoneOf(next(ancestor for ancestor in kind.lineage() if another.is_a(ancestor)))
    return other if fits(one, other) else one if fits(other, one) else None
