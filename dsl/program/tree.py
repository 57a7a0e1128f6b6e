"""Checked code: every name is resolved and every expression has a type.

`Expression` and `Statement` list every node of their sort. A `match` over one that ends in `assert_never` makes mypy
point at each place that a new node needs. Their base classes, `Expr` and `Node`, are for `isinstance`.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache
from typing import assert_never

import attrs
from attrs import frozen

from rulebender.dsl.parsing.tags import Assignment, ChoiceForm, Outcome, Ranking, Role, Until
from rulebender.dsl.program.declarations import Constant, Design, Field, Grid, Hook, Kind, Local, Member, Routine, Type
from rulebender.dsl.program.tags import CallMode, Operator, Primitive
from rulebender.dsl.source import Span


@frozen(eq=False)
class Node:
    span: Span


@frozen(eq=False)
class Expr(Node):
    type: Type


@frozen(eq=False)
class Text(Node):
    parts: tuple[str | Expression, ...]


@frozen(eq=False)
class Const(Expr):
    """Also a param, whose value is settled when the game is loaded."""

    value: Constant


@frozen(eq=False)
class Get(Expr):
    local: Local


@frozen(eq=False)
class Read(Expr):
    """A field or zone of a thing, or of the game if `thing` is None. It has one of `keys` for each of the field's."""

    thing: Expression | None
    field: Field
    keys: tuple[Expression, ...] = ()


@frozen(eq=False)
class Cells(Expr):
    """All the cells of a grid, or the one at a column and row."""

    grid: Grid
    at: tuple[Expression, ...] = ()


@frozen(eq=False)
class Every(Expr):
    kind: Kind
    printed: bool


@frozen(eq=False)
class Call(Expr):
    routine: Routine
    arguments: tuple[Expression, ...]
    how: CallMode = CallMode.PLAIN


@frozen(eq=False)
class Perform(Expr):
    thing: Expression
    ability: Routine
    arguments: tuple[Expression, ...]


@frozen(eq=False)
class Apply(Expr):
    """An operator, or a built-in function that the engine implements."""

    name: Operator | Primitive
    arguments: tuple[Expression, ...]


@frozen(eq=False)
class IsKind(Expr):
    """`thing is Kind` if its type is bool, and otherwise `thing as Kind`."""

    thing: Expression
    kind: Kind


@frozen(eq=False)
class During(Expr):
    routine: Routine


@frozen(eq=False)
class Query(Expr):
    """With no `result`, it gives the items themselves.

    A `result` that is a list comes from a further `for`, and those lists are joined.
    """

    local: Local
    items: Expression
    where: Expression | None = None
    ranking: Ranking = Ranking.NONE
    key: Expression | None = None
    result: Expression | None = None


@frozen(eq=False)
class Choice(Expr):
    """One that is `quiet` is asked even if there is nothing to pick, and the others are not told of a refusal."""

    form: ChoiceForm
    player: Expression
    amount: Expression | None
    items: Expression | None
    prompt: Text | None
    secret: bool
    quiet: bool = False


@frozen(eq=False)
class Create(Expr):
    amount: Expression | None
    design: Expression
    zone: Expression
    owner: Expression | None
    unseen: bool = False


Expression = Const | Get | Read | Cells | Every | Call | Perform | Apply | IsKind | During | Query | Choice | Create


@frozen(eq=False)
class Let(Node):
    local: Local
    value: Expression


@frozen(eq=False)
class Assign(Node):
    """`+=` and `-=` are left only on numbers, and on the lists in fields."""

    target: Get | Read
    operator: Assignment
    value: Expression


@frozen(eq=False)
class Do(Node):
    call: Expression


@frozen(eq=False)
class If(Node):
    branches: tuple[tuple[Expression, Block], ...]
    otherwise: Block


@frozen(eq=False)
class For(Node):
    each: Query
    body: Block


@frozen(eq=False)
class Repeat(Node):
    times: Expression
    body: Block


@frozen(eq=False)
class While(Node):
    condition: Expression | None
    body: Block


@frozen(eq=False)
class Break(Node):
    pass


@frozen(eq=False)
class Return(Node):
    value: Expression | None


@frozen(eq=False)
class Move(Node):
    """To a position from 1, or else to the end."""

    what: Expression
    zone: Expression
    position: Expression | None
    unseen: bool = False


@frozen(eq=False)
class Shuffle(Node):
    zone: Expression


@frozen(eq=False)
class Show(Node):
    """To one `player` or a list of them, or else to everyone."""

    what: Expression
    player: Expression | None


@frozen(eq=False)
class Tell(Node):
    """A `show` of a plain value, which tells a fact about one thing or one secret field. facts.py says which."""

    what: Expression
    player: Expression | None


@frozen(eq=False)
class Destroy(Node):
    what: Expression


@frozen(eq=False)
class Log(Node):
    text: Text


@frozen(eq=False)
class Fail(Node):
    text: Text


@frozen(eq=False)
class End(Node):
    ending: Member
    outcome: Outcome
    players: Expression | None


@frozen(eq=False)
class AtOnce(Node):
    body: Block


@frozen(eq=False)
class Option(Node):
    label: Text
    each: tuple[Query, ...]
    guard: Expression | None
    body: Block


@frozen(eq=False)
class Menu(Node):
    player: Expression
    prompt: Text | None
    options: tuple[Option, ...]


@frozen(eq=False)
class Offer(Node):
    """The whole body of an `offer` hook. Unless it `is_new`, its option has no body, and extends a line of the menu."""

    option: Option
    is_new: bool
    beside: Text | None


@frozen(eq=False)
class Forbid(Node):
    """The whole body of a `forbid` hook. Each pair of braces in its label is a parameter of the hook."""

    label: Text
    unless_forced: bool


@frozen(eq=False)
class Lasting(Node):
    """An `until`, `once` or `from now on` block. `captures` are the locals from outside that it keeps a copy of.

    The `timers` are hooks that end it. For `until end of next`, the first sets the local `armed` when the phase starts.
    """

    once: bool
    until: Until
    timers: tuple[Hook, ...]
    armed: Local | None
    leaves: Expression | None
    hooks: tuple[Hook, ...]
    afterwards: Routine | None
    captures: tuple[Local, ...]


@frozen(eq=False)
class Expire(Node):
    """One that is `timed` was written by no script. Its block's `afterwards` waits for all that end with it."""

    timed: bool = False


Statement = (
    Let
    | Assign
    | Do
    | If
    | For
    | Repeat
    | While
    | Break
    | Return
    | Move
    | Shuffle
    | Show
    | Tell
    | Destroy
    | Log
    | Fail
    | End
    | AtOnce
    | Menu
    | Offer
    | Forbid
    | Lasting
    | Expire
)
Block = tuple[Statement, ...]
_HOLDERS_OF_CODE = (Node, tuple)


def walk(code: object) -> Iterator[Node]:
    """Every node of a routine, hook, block or node, with the hooks of its lasting blocks. Calls are not followed."""
    waiting = [code]
    while waiting:
        code = waiting.pop()
        if isinstance(code, Node):
            yield code
            if type(code) is Lasting:
                waiting += (code.afterwards, code.hooks, code.timers, code.leaves)
                continue
            sort: type = type(code)
            for name in _parts_from_last(sort):
                if isinstance(part := getattr(code, name), _HOLDERS_OF_CODE):
                    waiting.append(part)
        elif isinstance(code, tuple):
            waiting += reversed(code)
        elif isinstance(code, Routine):
            waiting += (code.body, code.guard)
        elif isinstance(code, Hook):
            waiting.append(code.routine)


def parts_of(code: Node | Routine) -> list[Node]:
    """The nodes that lie directly within a node or a routine, in the order in which `walk` finds them."""
    waiting: list[object]
    if isinstance(code, Routine):
        waiting = [code]
    elif isinstance(code, Lasting):
        waiting = [code.afterwards, code.hooks, code.timers, code.leaves]
    else:
        sort: type = type(code)
        waiting = [getattr(code, name) for name in _parts_from_last(sort)]
    parts = []
    while waiting:
        part = waiting.pop()
        if isinstance(part, Node):
            parts.append(part)
        elif isinstance(part, tuple):
            waiting += reversed(part)
        elif isinstance(part, Routine) and (part is code or isinstance(code, Lasting)):
            waiting += (part.body, part.guard)
        elif isinstance(part, Hook):
            waiting.append(part.routine)
    return parts


@cache
def _parts_from_last(sort: type) -> list[str]:
    """The names of the attributes that may hold code. The value of a `Const` may be a tuple, but holds none."""
    names = [] if sort is Const else [attribute.name for attribute in attrs.fields(sort)]
    return [name for name in reversed(names) if name not in ("span", "type")]


def blocks_in(node: Statement) -> list[Block]:
    """The blocks that lie directly within a statement."""
    match node:
        case If():
            return [*(body for _, body in node.branches), node.otherwise]
        case For() | Repeat() | While() | AtOnce():
            return [node.body]
        case Menu():
            return [option.body for option in node.options]
        case Offer():
            return [node.option.body]
        case Lasting():
            blocks = [hook.routine.body for hook in node.hooks]
            if node.afterwards:
                blocks.append(node.afterwards.body)
            return blocks
        case Let() | Assign() | Do() | Move() | Shuffle() | Show() | Tell() | Destroy() | Log():
            return []
        case Break() | Return() | Fail() | End() | Expire() | Forbid():
            return []
        case _:
            assert_never(node)


def falls_through(block: Block) -> bool:
    """Whether the line after a block may be reached from it. In doubt, it may."""
    if not block:
        return True
    last = block[-1]
    match last:
        case Return() | Break() | End() | Fail():
            return False
        case If():
            return any(map(falls_through, blocks_in(last)))
        case While():
            return last.condition is not None or any(isinstance(node, Break) for node in walk(last))
        case For() | Repeat() | AtOnce() | Menu() | Offer() | Forbid() | Lasting():
            return True
        case Let() | Assign() | Do() | Move() | Shuffle() | Show() | Tell() | Destroy() | Log() | Expire():
            return True
        case _:
            assert_never(last)


def has_effects(node: Node) -> bool:
    """Whether working it out may change the game, ask a player or call on chance."""
    for inner in walk(node):
        if isinstance(inner, Choice | Create | Perform):
            return True
        if isinstance(inner, Call) and inner.routine.role is not Role.VALUE:
            return True
        if isinstance(inner, Apply) and inner.name is Operator.RANDOM:
            return True
    return False


def locals_of(routine: Routine) -> Iterator[Local]:
    """Its parameters, and every name that its code gives."""
    return locals_among(routine, walk(routine))


def locals_among(routine: Routine, nodes: Iterable[Node]) -> Iterator[Local]:
    """As `locals_of`, for a routine whose nodes are at hand."""
    yield from filter(None, (routine.this, routine.you, *routine.parameters))
    for node in nodes:
        if isinstance(node, (Let, Query)):
            yield node.local
        elif isinstance(node, Lasting):
            for hook in node.hooks:
                yield from hook.routine.parameters


def size(code: object) -> int:
    """How many nodes `walk` finds."""
    return sum(1 for _ in walk(code))


def use_of(local: Local) -> Get:
    """A use of a local that no script wrote. It has the place of the local's declaration."""
    return Get(local.span, local.type, local)


def is_use_of(local: Local, node: Node | None) -> bool:
    return isinstance(node, Get) and node.local is local


def is_design(value: Expression) -> bool:
    """Whether it names a design, as `"Scout"` and `Strike(2)` do, and not a thing on the table."""
    return isinstance(value, Const) and isinstance(value.value, Design)


def zone_listed(items: Expression) -> Expression | None:
    """The zone, if this list is simply a zone's contents."""
    if isinstance(items, Apply) and items.name is Operator.CONTENTS:
        return items.arguments[0]
    return None
