"""Checked code: every name is resolved and every expression has a type."""

from __future__ import annotations

from collections.abc import Iterator

import attrs
from attrs import frozen

from rulebender.dsl.program import Constant, Field, Grid, Hook, Kind, Local, Member, Routine, Type
from rulebender.dsl.source import Span


@frozen(eq=False)
class Node:
    span: Span


@frozen(eq=False)
class Expr(Node):
    type: Type


@frozen(eq=False)
class Text(Node):
    parts: tuple[str | Expr, ...]


@frozen(eq=False)
class Const(Expr):
    """Also a param, whose value is settled when the game is loaded."""

    value: Constant


@frozen(eq=False)
class Get(Expr):
    local: Local


@frozen(eq=False)
class Read(Expr):
    """A field or zone of a thing, or of the game if `thing` is None."""

    thing: Expr | None
    field: Field


@frozen(eq=False)
class Cells(Expr):
    """All the cells of a grid, or the one at a column and row."""

    grid: Grid
    at: tuple[Expr, ...] = ()


@frozen(eq=False)
class Every(Expr):
    kind: Kind
    printed: bool


@frozen(eq=False)
class Call(Expr):
    """`how` is "plain", "original" (the replaced code, without hooks) or "onward" (an `instead of` going on)."""

    routine: Routine
    arguments: tuple[Expr, ...]
    how: str = "plain"


@frozen(eq=False)
class Perform(Expr):
    thing: Expr
    ability: Routine
    arguments: tuple[Expr, ...]


@frozen(eq=False)
class Apply(Expr):
    """An operator, or a function of `builtins`.

    The operators are `+ - * / % < <= > >= == != and or not if`, `same design`, `range`, `list` (its items), `join`,
    `without`, `in`, `in play`, `empty`, `contents` (a zone as a list), `at`, `top`, `bottom` (a number and a list),
    `the`, `players`, `random` and `old`.
    """

    name: str
    arguments: tuple[Expr, ...]


@frozen(eq=False)
class IsKind(Expr):
    """`thing is Kind` if its type is bool, and otherwise `thing as Kind`."""

    thing: Expr
    kind: Kind


@frozen(eq=False)
class During(Expr):
    routine: Routine


@frozen(eq=False)
class Query(Expr):
    """`ranking` is "lowest", "highest", "sorted" or empty. With no `result`, it gives the items themselves.

    A `result` that is a list comes from a further `for`, and those lists are joined.
    """

    local: Local
    items: Expr
    where: Expr | None = None
    ranking: str = ""
    key: Expr | None = None
    result: Expr | None = None


@frozen(eq=False)
class Choice(Expr):
    """`form` is "one", "may", "exactly", "up to", "order" or "agree"."""

    form: str
    player: Expr
    amount: Expr | None
    items: Expr | None
    prompt: Text | None
    secret: bool


@frozen(eq=False)
class Create(Expr):
    amount: Expr | None
    design: Expr
    zone: Expr
    owner: Expr | None


Block = tuple[Node, ...]


@frozen(eq=False)
class Let(Node):
    local: Local
    value: Expr


@frozen(eq=False)
class Assign(Node):
    target: Get | Read
    operator: str
    value: Expr


@frozen(eq=False)
class Do(Node):
    call: Expr


@frozen(eq=False)
class If(Node):
    branches: tuple[tuple[Expr, Block], ...]
    otherwise: Block


@frozen(eq=False)
class For(Node):
    each: Query
    body: Block


@frozen(eq=False)
class Repeat(Node):
    times: Expr
    body: Block


@frozen(eq=False)
class While(Node):
    condition: Expr | None
    body: Block


@frozen(eq=False)
class Break(Node):
    pass


@frozen(eq=False)
class Return(Node):
    value: Expr | None


@frozen(eq=False)
class Move(Node):
    """To a position from 1, or else to the end."""

    what: Expr
    zone: Expr
    position: Expr | None


@frozen(eq=False)
class Shuffle(Node):
    zone: Expr


@frozen(eq=False)
class Show(Node):
    what: Expr
    player: Expr | None


@frozen(eq=False)
class Destroy(Node):
    what: Expr


@frozen(eq=False)
class Log(Node):
    text: Text


@frozen(eq=False)
class Fail(Node):
    text: Text


@frozen(eq=False)
class End(Node):
    """`outcome` is "won", "lost", "unfinished" or empty."""

    ending: Member
    outcome: str
    players: Expr | None


@frozen(eq=False)
class AtOnce(Node):
    body: Block


@frozen(eq=False)
class Option(Node):
    label: Text
    each: tuple[Query, ...]
    guard: Expr | None
    body: Block


@frozen(eq=False)
class Menu(Node):
    player: Expr
    prompt: Text | None
    options: tuple[Option, ...]


@frozen(eq=False)
class Lasting(Node):
    """`until` is "end", "end next", "start", "leaves" or empty.

    The `timers` are hooks that end it; for "end next", the first sets the local `armed` when the phase starts.
    """

    once: bool
    until: str
    timers: tuple[Hook, ...]
    armed: Local | None
    leaves: Expr | None
    hooks: tuple[Hook, ...]
    afterwards: Routine | None
    captures: tuple[Local, ...]


@frozen(eq=False)
class Expire(Node):
    pass


def walk(code: object) -> Iterator[Node]:
    """Every node of a routine, hook, block or node, with the hooks of its lasting blocks. Calls are not followed."""
    match code:
        case tuple():
            for item in code:
                yield from walk(item)
        case Hook():
            yield from walk(code.routine)
        case Routine():
            yield from walk((code.guard, code.body))
        case Lasting():
            yield code
            yield from walk((code.leaves, code.timers, code.hooks, code.afterwards))
        case Node():
            yield code
            for attribute in attrs.fields(type(code)):
                if isinstance(child := getattr(code, attribute.name), Node | tuple) and not isinstance(code, Const):
                    yield from walk(child)
