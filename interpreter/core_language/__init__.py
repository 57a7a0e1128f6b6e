"""The core language: all that an engine has to implement.

A program is a set of functions over signed 64-bit integers and a few growable arrays of them. It has branches, loops
and calls. It has no text, and no notion of a card, a hook or a choice: `lowering` and `runtime` have spelt those out.

Why have a second language? Games run on two engines: Python, which is always there and tells the story of a game, and
machine code, which plays thousands of games for statistics. If each engine knew the rules language, every construct
would be written twice, and the two would drift apart. As it is, a rule's meaning is settled once, on the way down to
this language, and an engine is a few hundred lines that need not change when the rules language grows.

An engine may rely on the lowering for these things:

- No arithmetic overflows, and no divisor is 0.
- Every index is within its array's size.
- Every variable is set before it is read.
- Every run ends.

Other modules import this package as `c`, since its names are also those of the checked program's nodes.

    arrays.py      the arrays
    operators.py   the operators, and the hash that all chance comes from
    syntax.py      expressions and statements
    shorthand.py   functions that make expressions, and work out the constant ones
    traversal.py   going through code, and rewriting it
    program.py     functions, programs, and who calls whom
"""

from rulebender.interpreter.core_language.arrays import Array
from rulebender.interpreter.core_language.operators import Measure, Operator, mix
from rulebender.interpreter.core_language.program import Function, Program
from rulebender.interpreter.core_language.shorthand import (
    add,
    assign,
    at_least,
    at_most,
    between,
    both,
    either,
    equal,
    greater,
    is_atom,
    less,
    multiply,
    negated,
    operate,
    subtract,
    unequal,
)
from rulebender.interpreter.core_language.syntax import (
    ROW,
    AddRow,
    Block,
    Break,
    Call,
    Cond,
    Copy,
    Dispatch,
    Do,
    Dot,
    Emit,
    Expr,
    Fail,
    If,
    Line,
    Load,
    Op,
    Pop,
    Push,
    Recording,
    Return,
    Set,
    Size,
    Sort,
    Statement,
    Store,
    Suspend,
    Truncate,
    Unary,
    While,
)
from rulebender.interpreter.core_language.traversal import nodes, rewrite, with_epilogue

__all__ = [
    "ROW",
    "AddRow",
    "Array",
    "Block",
    "Break",
    "Call",
    "Cond",
    "Copy",
    "Dispatch",
    "Do",
    "Dot",
    "Emit",
    "Expr",
    "Fail",
    "Function",
    "If",
    "Line",
    "Load",
    "Measure",
    "Op",
    "Operator",
    "Pop",
    "Program",
    "Push",
    "Recording",
    "Return",
    "Set",
    "Size",
    "Sort",
    "Statement",
    "Store",
    "Suspend",
    "Truncate",
    "Unary",
    "While",
    "add",
    "assign",
    "at_least",
    "at_most",
    "between",
    "both",
    "either",
    "equal",
    "greater",
    "is_atom",
    "less",
    "mix",
    "multiply",
    "negated",
    "nodes",
    "operate",
    "rewrite",
    "subtract",
    "unequal",
    "with_epilogue",
]
