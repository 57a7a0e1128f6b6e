"""The expressions and statements of the core language."""

from __future__ import annotations

from attrs import frozen

from rulebender.interpreter.core_language.arrays import Array
from rulebender.interpreter.core_language.operators import Measure, Operator

ROW = 64  # how many items `Dot` and `AddRow` work on at once

# ---------------------------------------------------------------- expressions


@frozen
class Load:
    """Reads one item of an array."""

    array: Array
    index: Expr


@frozen
class Size:
    """How many items an array has."""

    array: Array


@frozen
class Dot:
    """The sum of the products of two rows, item by item."""

    array: Array
    at: Expr
    source: Array
    start: Expr


@frozen
class Op:
    operator: Operator
    left: Expr
    right: Expr


@frozen
class Unary:
    """Of a number from 0 up to 2 to the 50th."""

    measure: Measure
    operand: Expr


@frozen
class Cond:
    """Works out only one of its two values. Any test but 0 is true."""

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
    """Abandons the run, after which the memory is of no further use. `failure` is a number in the catalog."""

    failure: int


# An int is a constant, and a str is the name of a variable.
Expr = int | str | Load | Size | Dot | Op | Unary | Cond | Call | Dispatch | Fail


# ---------------------------------------------------------------- statements


@frozen
class Set:
    variable: str
    value: Expr


@frozen
class Store:
    """Writes one item of an array."""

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
    """Drops the items from `size` on, if there are any."""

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
class AddRow:
    """Adds a multiple of a row of `source` to a row of `array`. The two do not overlap."""

    array: Array
    at: Expr
    source: Array
    start: Expr
    factor: Expr


@frozen
class Do:
    """Works out a value, and throws it away."""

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
    """Waits for an answer. lowering/passes/resuming.py turns it into other statements, so no engine meets it."""


Statement = (
    Set
    | Store
    | Push
    | Pop
    | Truncate
    | Copy
    | Sort
    | AddRow
    | Do
    | If
    | While
    | Break
    | Return
    | Line
    | Recording
    | Emit
    | Suspend
)
Block = tuple[Statement, ...]
