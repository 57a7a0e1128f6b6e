"""A script as it was written: the parser's output. Names are not resolved yet, and nothing has a type.

`Expression` and `Statement` list every node of their sort, so that mypy can tell whether a `match` has missed one.
"""

from __future__ import annotations

from attrs import frozen

from rulebender.dsl.parsing import tags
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
    parts: tuple[str | Expression, ...]

    @property
    def text(self) -> str:
        """As it was written, with any braces."""
        return "".join(part if isinstance(part, str) else f"{{{part.span.text}}}" for part in self.parts)


@frozen
class Name(Expr):
    name: str


@frozen
class Setting(Node):
    """`name = value`: an argument given by name, a hint of a style, or a setting of a test."""

    name: Name
    value: Expression


@frozen
class Call(Expr):
    """`name(arguments)`, or `receiver.name(arguments)`."""

    receiver: Expression | None
    name: Name
    arguments: tuple[Expression | Setting, ...]


@frozen
class Attribute(Expr):
    thing: Expression
    name: Name


@frozen
class Index(Expr):
    items: Expression
    indexes: tuple[Expression, ...]


@frozen
class Operator(Expr):
    sign: tags.Sign
    operands: tuple[Expression, ...]


@frozen
class ListOf(Expr):
    items: tuple[Expression, ...]


@frozen
class Every(Expr):
    kind: Name
    printed: bool
    within: Expression | None = None


@frozen
class Each(Node):
    """`for name in items where ... with lowest key`."""

    name: Name
    items: Expression
    where: Expression | None
    ranking: tags.Ranking
    key: Expression | None


@frozen
class Query(Expr):
    result: Expression | None
    each: tuple[Each, ...]


@frozen
class Choice(Expr):
    form: tags.ChoiceForm
    player: Expression
    amount: Expression | None
    items: Expression | None
    prompt: String | None
    secret: bool
    quiet: bool = False


@frozen
class Create(Expr):
    amount: Expression | None
    design: Expression
    zone: Expression
    owner: Expression | None
    unseen: bool


Expression = Number | String | Name | Call | Attribute | Index | Operator | ListOf | Every | Query | Choice | Create


@frozen
class Type(Node):
    """A type's name, with its `item` in `list of Card` or `zone of Card`."""

    name: Name
    item: Type | None


@frozen
class Parameter(Node):
    name: Name
    type: Type
    optional: bool


# ---------------------------------------------------------------- statements


@frozen
class Let(Node):
    name: Name
    type: Type | None
    value: Expression
    mutable: bool


@frozen
class Assign(Node):
    target: Expression
    operator: tags.Assignment
    value: Expression


@frozen
class Do(Node):
    """An expression on a line of its own."""

    action: Expression


@frozen
class DoNothing(Node):
    pass


@frozen
class Move(Node):
    what: Expression
    where: Expression
    unseen: bool


@frozen
class Shuffle(Node):
    zone: Expression


@frozen
class Show(Node):
    what: Expression
    player: Expression | None
    whether: bool = False


@frozen
class Destroy(Node):
    what: Expression


@frozen
class Log(Node):
    text: String


@frozen
class Fail(Node):
    text: String


@frozen
class End(Node):
    ending: Name
    outcome: tags.Outcome
    players: Expression | None


@frozen
class Break(Node):
    pass


@frozen
class Return(Node):
    value: Expression | None


@frozen
class Expire(Node):
    pass


@frozen
class If(Node):
    branches: tuple[tuple[Expression, Block], ...]
    otherwise: Block


@frozen
class For(Node):
    each: Each
    body: Block


@frozen
class Repeat(Node):
    times: Expression
    body: Block


@frozen
class While(Node):
    """With no condition, this is `forever`."""

    condition: Expression | None
    body: Block


@frozen
class AtOnce(Node):
    body: Block


@frozen
class Option(Node):
    label: String
    each: tuple[Each, ...]
    guard: Expression | None
    body: Block


@frozen
class Menu(Node):
    player: Expression
    prompt: String | None
    options: tuple[Option, ...]


@frozen
class Pattern(Node):
    """The effect or value that a hook is on, with what its arguments must match."""

    name: Name
    arguments: tuple[Expression | Parameter, ...]
    guard: Expression | None


@frozen
class Change(Node):
    """What a `modify` does, such as `add 1`."""

    operation: tags.Operation
    amount: Expression


@frozen
class Offer(Node):
    """What an `offer` adds. Its option has an empty body if it was written with no block."""

    option: Option
    zone: Expression | None
    beside: String | None


@frozen
class Forbid(Node):
    label: String
    unless_forced: bool


@frozen
class Hook(Node):
    timing: tags.Timing
    pattern: Pattern
    body: Block | Change | Offer | Forbid


@frozen
class Until(Node):
    form: tags.Until
    what: Pattern | Expression


@frozen
class Lasting(Node):
    once: bool
    until: Until | None
    hooks: tuple[Hook, ...]
    afterwards: Block


Statement = (
    Let
    | Assign
    | Do
    | DoNothing
    | Move
    | Shuffle
    | Show
    | Destroy
    | Log
    | Fail
    | End
    | Break
    | Return
    | Expire
    | If
    | For
    | Repeat
    | While
    | AtOnce
    | Menu
    | Lasting
    | Broken
)
Block = tuple[Statement, ...]


# ---------------------------------------------------------------- declarations


@frozen
class Field(Node):
    """`keys` are the types in the brackets of `var holds[Player]`."""

    role: tags.FieldRole
    name: Name
    type: Type | None
    value: Expression | None
    bounds: Expression | None = None
    flags: tuple[Name, ...] = ()
    keys: tuple[Name, ...] = ()


@frozen
class Routine(Node):
    """An effect, phase or value. An `ability` has no body, and an `on` has only a name and a body."""

    role: tags.Role
    name: Name
    parameters: tuple[Parameter, ...]
    result: Type | None
    says: String | None
    body: Block | Expression


@frozen
class Card(Node):
    kind: Name
    name: String
    each: tuple[Each, ...]
    members: Members


Member = Field | Routine | Hook | Card | Broken
Members = tuple[Member, ...]


@frozen
class Kind(Node):
    name: Name
    parent: Name | None
    says: String | None
    members: Members


@frozen
class Extend(Node):
    name: Name
    members: Members


@frozen
class Enum(Node):
    name: Name
    members: tuple[Name, ...]
    extends: bool


@frozen
class Import(Node):
    path: String


@frozen
class Column(Node):
    """`read "Jing" as cost` under a sheet's line, or `ignore "Artist"`, which has no `meaning`."""

    heading: String
    meaning: Name | None


@frozen
class Sheet(Node):
    kind: Name | None
    path: String
    encoding: String | None
    columns: tuple[Column, ...]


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
    values: tuple[Expression, ...]
    bounds: Expression | None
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
    name: String
    form: tags.Legality
    condition: Expression


@frozen
class Style(Node):
    name: Name
    hints: tuple[Setting, ...]


@frozen
class Metric(Node):
    name: Name
    says: String | None
    value: Expression


@frozen
class Invariant(Node):
    name: String
    assuming: Expression | None
    timing: tags.Moment
    pattern: Pattern | None
    condition: Expression


@frozen
class Preference(Node):
    """A strategy's `prefer` or `avoid`. `place` names an effect or a card."""

    avoids: bool
    label: String
    place: Name | String | None
    prompt: String | None
    condition: Expression | None
    ranking: tags.Ranking
    key: Expression | None


@frozen
class Otherwise(Node):
    name: Name
    arguments: tuple[Expression, ...]


@frozen
class Strategy(Node):
    name: Name
    parameters: tuple[Setting, ...]
    says: String | None
    preferences: tuple[Preference, ...]
    otherwise: Otherwise | None


@frozen
class Answers(Node):
    """A test's `answer` or `chance`."""

    responder: tags.Responder
    labels: tuple[String | Number, ...]


@frozen
class Expect(Node):
    condition: Expression


@frozen
class Check(Node):
    invariant: String


@frozen
class AnySetting(Node):
    name: Name


@frozen
class ForAny(Node):
    each: tuple[Each, ...]
    body: Block


@frozen
class AnyPosition(Node):
    where: Expression | None
    body: Block


@frozen
class AnyAnswer(Node):
    pass


Drawing = ForAny | AnyPosition | AnyAnswer

# In a test, the blocks of an `If` and of the loops hold these too.
TestLine = Statement | Answers | Expect | Check | Drawing


@frozen
class Test(Node):
    name: String
    settings: tuple[Setting | AnySetting, ...]
    lines: tuple[TestLine, ...]


@frozen
class Replace(Node):
    declaration: Node
