"""The core language: all that an engine has to implement.

A program is a set of functions over signed 64-bit integers and a few growable arrays of them. There is no text, and
no notion of a card, a hook or a choice: `lowering` and `runtime` have spelt those out. The lowering guarantees that
nothing overflows, that no divisor is 0, that every index is within its array's size, that every variable is set
before it is read, and that every run ends. A function that falls off its end returns 0.
"""

from __future__ import annotations

import enum
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property

from attrs import evolve, frozen


class Array(enum.IntEnum):
    """runtime/machine.py says what each holds. Those before DATA, in this order, are a game's memory.

    DATA is never written. Those after it are the working space of bots and of batches of games.
    """

    TABLE = 0
    REGISTERS = 1
    LISTS = 2
    BUILDING = 3
    FRAMES = 4
    OPTIONS = 5
    HOOKS = 6
    TRIGGERS = 7
    TALLIES = 8
    PAST = 9
    LAST = 10
    WORDS = 11
    LABELS = 12
    DATA = 13
    SAVED = 14
    TREE = 15
    JOB = 16
    ROWS = 17


MASK = (1 << 64) - 1


def mix(a: int, b: int) -> int:
    """SplitMix64's output for stream `a` at counter `b`, less its two lowest bits, so that it is never negative."""
    z = (a + (b + 1) * 0x9E3779B97F4A7C15) & MASK
    z = ((z ^ (z >> 30)) * 0xBF58476D1CE4E5B9) & MASK
    z = ((z ^ (z >> 27)) * 0x94D049BB133111EB) & MASK
    return (z ^ (z >> 31)) >> 2


# ---------------------------------------------------------------- expressions: an int is a constant, a str a variable


@frozen
class Load:
    array: Array
    index: Expr


@frozen
class Size:
    array: Array


@frozen
class Op:
    """`+ - * // % & | ^ << >> == != < <= > >= and or` mean what they do in Python; `mix` is the function above."""

    name: str
    left: Expr
    right: Expr


@frozen
class Cond:
    test: Expr
    then: Expr
    otherwise: Expr


@frozen
class Call:
    function: str
    arguments: tuple[Expr, ...]


@frozen
class Dispatch:
    """Calls one of a table's functions, which all take the same number of arguments."""

    table: str
    index: Expr
    arguments: tuple[Expr, ...]


@frozen
class Fail:
    """Abandons the run. The memory is of no further use."""

    failure: int


Expr = int | str | Load | Size | Op | Cond | Call | Dispatch | Fail


# ---------------------------------------------------------------- statements


@frozen
class Set:
    variable: str
    value: Expr


@frozen
class Store:
    array: Array
    index: Expr
    value: Expr


@frozen
class Push:
    """Works out all the values, and then appends them."""

    array: Array
    values: tuple[Expr, ...]


@frozen
class Pop:
    """Undoes a `Push` of the same variables."""

    array: Array
    variables: tuple[str, ...]


@frozen
class Truncate:
    array: Array
    size: Expr


@frozen
class Copy:
    """Appends a stretch of `source`, which may be the same array."""

    array: Array
    source: Array
    start: Expr
    count: Expr


@frozen
class Sort:
    """Sorts from `start` to the array's end, lowest first."""

    array: Array
    start: Expr


@frozen
class Do:
    value: Expr


@frozen
class If:
    test: Expr
    then: Block
    otherwise: Block = ()


@frozen
class While:
    test: Expr
    body: Block


@frozen
class Break:
    pass


@frozen
class Return:
    value: Expr


@frozen
class Line:
    """Does nothing, but says which site of the script the statements after it come from."""

    site: int


@frozen
class Recording:
    """Statements that only make events and labels. An engine that wants neither leaves them out."""

    body: Block


@frozen
class Emit:
    """Only within `Recording`: hands out a raw event of the values, followed by WORDS from `words` on, if given."""

    values: tuple[Expr, ...]
    words: Expr | None = None


@frozen
class Suspend:
    """Waits for an answer. `lowering.resumable` turns it into the rest, so no engine meets it."""


Statement = (
    Set | Store | Push | Pop | Truncate | Copy | Sort | Do | If | While | Break | Return | Line | Recording | Emit
) | Suspend
Block = tuple[Statement, ...]


@frozen(slots=False)
class Function:
    """One that is `counted` adds to the call depth, if it can be reached from itself."""

    parameters: tuple[str, ...]
    body: Block
    counted: bool = False

    @cached_property
    def callees(self) -> tuple[str, ...]:
        """The function or table of each call, recording or not."""
        return tuple(
            node.function if isinstance(node, Call) else node.table
            for node in nodes(self.body)
            if isinstance(node, Call | Dispatch)
        )


@frozen
class Program:
    """Functions and tables share one set of names, which are Python identifiers and hold no text from a script."""

    functions: Mapping[str, Function]
    tables: Mapping[str, tuple[str, ...]]

    def callees(self, name: str) -> tuple[str, ...]:
        return self.tables[name] if name in self.tables else self.functions[name].callees

    def reachable(self, entries: Iterable[str]) -> list[str]:
        found = dict.fromkeys(entries)
        waiting = list(found)
        while waiting:
            new = [name for name in dict.fromkeys(self.callees(waiting.pop())) if name not in found]
            found.update(dict.fromkeys(new))
            waiting += new
        return list(found)


_CHILDREN: dict[type, tuple[str, ...]] = {
    Load: ("index",),
    Op: ("left", "right"),
    Cond: ("test", "then", "otherwise"),
    Call: ("arguments",),
    Dispatch: ("index", "arguments"),
    Set: ("value",),
    Store: ("index", "value"),
    Push: ("values",),
    Truncate: ("size",),
    Copy: ("start", "count"),
    Sort: ("start",),
    Do: ("value",),
    If: ("test", "then", "otherwise"),
    While: ("test", "body"),
    Return: ("value",),
    Recording: ("body",),
    Emit: ("values", "words"),
}


def nodes(code: object) -> Iterator[object]:
    """Every statement, expression and variable read in some code, in no particular order."""
    waiting = [code]
    while waiting:
        node = waiting.pop()
        if type(node) is tuple:
            waiting += node
        elif type(node) is not int:
            yield node
            for name in _CHILDREN.get(type(node), ()):
                waiting.append(getattr(node, name))


def rewrite(code: object, change: Callable[[object], object]) -> object:
    """The code with `change` applied to every node, innermost first."""
    if type(code) is tuple:
        return tuple(rewrite(item, change) for item in code)
    if children := _CHILDREN.get(type(code)):
        code = evolve(code, **{name: rewrite(getattr(code, name), change) for name in children})  # type: ignore[misc]
    return change(code)


def with_epilogue(body: Block, epilogue: Block) -> Block:
    """The body, with the epilogue run on every way out of it, after the result is worked out."""

    def block(statements: Block) -> Block:
        done: list[Statement] = []
        for statement in statements:
            match statement:
                case Return(int() | str()):
                    done += [*epilogue, statement]
                case Return(value):
                    done += [Set("result", value), *epilogue, Return("result")]
                case If(test, then, otherwise):
                    done.append(If(test, block(then), block(otherwise)))
                case While(test, inner):
                    done.append(While(test, block(inner)))
                case _:
                    done.append(statement)
        return tuple(done)

    return block(body if body and isinstance(body[-1], Return) else (*body, Return(0))) if epilogue else body
