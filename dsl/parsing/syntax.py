"""A script as it was written: the parser's output. Names are not resolved yet, and nothing has a type."""

from __future__ import annotations

from attrs import frozen

from rulebender.dsl.source import Span


@frozen
class Node:
    span: Span


@frozen
class Broken(Node):
    """Stands for a line whose syntax error has been reported."""


# ---------------------------------------------------------------- expressions


@frozen
class Expr(Node):
    pass


@frozen
class Number(Expr):
    value: int


@frozen
class String(Expr):
    parts: tuple[str | Expr, ...]

    @property
    def text(self) -> str:
        return "".join(part if isinstance(part, str) else f"{{{part.span.text}}}" for part in self.parts)


@frozen
class Name(Expr):
    name: str


@frozen
class Setting(Node):
    name: Name
    value: Expr


@frozen
class Call(Expr):
    receiver: Expr | None
    name: Name
    arguments: tuple[Expr | Setting, ...]


@frozen
class Attribute(Expr):
    thing: Expr
    name: Name


@frozen
class Index(Expr):
    items: Expr
    indexes: tuple[Expr, ...]


@frozen
class Operator(Expr):
    """Any operator with one operand or more, by its words: `+`, `is not`, `top`, `in play`, `as`, `if`, ..."""

    operator: str
    operands: tuple[Expr, ...]


@frozen
class ListOf(Expr):
    items: tuple[Expr, ...]


@frozen
class Every(Expr):
    kind: Name
    printed: bool
    within: Expr | None = None


@frozen
class Each(Node):
    """`for name in items where ... with lowest key`. `ranking` is "lowest", "highest", "sorted" or empty."""

    name: Name
    items: Expr
    where: Expr | None
    ranking: str
    key: Expr | None


@frozen
class Query(Expr):
    result: Expr | None
    each: tuple[Each, ...]


@frozen
class Choice(Expr):
    """`form` is "one", "may", "exactly", "up to", "order" or "agree"."""

    form: str
    player: Expr
    amount: Expr | None
    items: Expr | None
    prompt: String | None
    secret: bool


@frozen
class Create(Expr):
    amount: Expr | None
    design: Expr
    zone: Expr
    owner: Expr | None


@frozen
class Type(Node):
    name: Name
    item: Type | None


@frozen
class Parameter(Node):
    name: Name
    type: Type
    optional: bool


# ---------------------------------------------------------------- statements

Block = tuple[Node, ...]


@frozen
class Let(Node):
    name: Name
    type: Type | None
    value: Expr
    mutable: bool


@frozen
class Assign(Node):
    target: Expr
    operator: str
    value: Expr


@frozen
class Command(Node):
    """A one-line statement, by its first words: `move`, `show`, `end`, `return`, ... or `do` for a bare call."""

    verb: str
    operands: tuple[Expr, ...]


@frozen
class If(Node):
    branches: tuple[tuple[Expr, Block], ...]
    otherwise: Block


@frozen
class Loop(Node):
    """`form` is "for", "repeat", "while" or "forever"."""

    form: str
    over: Each | Expr | None
    body: Block


@frozen
class AtOnce(Node):
    body: Block


@frozen
class Option(Node):
    label: String
    each: tuple[Each, ...]
    guard: Expr | None
    body: Block


@frozen
class Menu(Node):
    player: Expr
    prompt: String | None
    options: tuple[Option, ...]


@frozen
class Pattern(Node):
    name: Name
    arguments: tuple[Expr | Parameter, ...]
    guard: Expr | None


@frozen
class Hook(Node):
    """`timing` is "before", "instead", "after" or "modify". A modifier's body is one `Command`."""

    timing: str
    pattern: Pattern
    body: Block


@frozen
class Until(Node):
    """`form` is "end", "end next", "start" or "leaves"."""

    form: str
    what: Pattern | Expr


@frozen
class Lasting(Node):
    once: bool
    until: Until | None
    hooks: tuple[Hook, ...]
    afterwards: Block


# ---------------------------------------------------------------- declarations


@frozen
class Field(Node):
    """`role` is "printed", "var" or "zone"."""

    role: str
    name: Name
    type: Type | None
    value: Expr | None
    bounds: Expr | None = None
    flags: tuple[Name, ...] = ()


@frozen
class Routine(Node):
    """`role` is "effect", "phase", "value", "ability" (no body) or "on" (nothing but a body)."""

    role: str
    name: Name
    parameters: tuple[Parameter, ...]
    result: Type | None
    says: String | None
    body: Block | Expr


@frozen
class Card(Node):
    kind: Name
    name: String
    each: tuple[Each, ...]
    members: Block


@frozen
class Kind(Node):
    name: Name
    parent: Name | None
    says: String | None
    members: Block


@frozen
class Extend(Node):
    name: Name
    members: Block


@frozen
class Enum(Node):
    name: Name
    members: tuple[Name, ...]
    extends: bool


@frozen
class Import(Node):
    path: String


@frozen
class Sheet(Node):
    kind: Name | None
    path: String


@frozen
class Game(Node):
    title: String
    fewest: int
    most: int
    body: Block


@frozen
class Ending(Node):
    name: Name
    says: String | None


@frozen
class Param(Node):
    name: Name
    type: Type | None
    values: tuple[Expr, ...]
    bounds: Expr | None
    says: String | None


@frozen
class Grid(Node):
    name: Name
    kind: Name
    columns: int
    rows: int
    flags: tuple[Name, ...]


@frozen
class Entry(Node):
    copies: int
    name: String


@frozen
class Deck(Node):
    name: Name
    kind: Name
    path: String | None
    entries: tuple[Entry, ...]


@frozen
class Legal(Node):
    """`form` is "legal", "legal deck" or "unsound"."""

    name: String
    form: str
    condition: Expr


@frozen
class Style(Node):
    name: Name
    hints: tuple[Setting, ...]


@frozen
class Metric(Node):
    name: Name
    says: String | None
    value: Expr


@frozen
class Invariant(Node):
    name: String
    assuming: Expr | None
    timing: str
    pattern: Pattern | None
    condition: Expr


@frozen
class Test(Node):
    """Besides statements, its steps are the commands `answer`, `chance` and `expect`."""

    name: String
    settings: tuple[Setting, ...]
    steps: Block


@frozen
class Replace(Node):
    declaration: Node
