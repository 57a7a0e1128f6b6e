"""Checks calls of the built-in functions, by their entries in program/builtins.py.

A function whose meaning is a primitive becomes an `Apply`, for the interpreter to implement. One whose meaning is an
expression becomes the call of a `value` that is made here, with that expression as its body and the entry's wording as
its `says`. The interpreter runs it like any other value, and needs to know nothing of it.

Each call gets a value of its own. That lets its types follow the arguments', and lets a failure inside it point at the
author's line.
"""

from __future__ import annotations

from string import Formatter
from typing import TYPE_CHECKING, Any, assert_never

import attrs

from rulebender.dsl.checking.context import Context
from rulebender.dsl.checking.scope import scope_of
from rulebender.dsl.diagnostics import RulesError
from rulebender.dsl.parsing import syntax as s
from rulebender.dsl.parsing.parser import parse_expression
from rulebender.dsl.parsing.prelude import prelude
from rulebender.dsl.program import (
    BOOL,
    INT,
    NONE,
    UNKNOWN,
    ListOf,
    Local,
    Operator,
    Primitive,
    Program,
    Role,
    Routine,
    Type,
    ZoneOf,
    fits,
    item_of,
    tree as t,
)
from rulebender.dsl.program.builtins import BUILTINS, Builtin, Shape
from rulebender.dsl.source import Source, Span

if TYPE_CHECKING:
    from rulebender.dsl.checking.expressions import ExpressionChecker

_KINDS = (Shape.THING, Shape.PLAYER, Shape.CELL)


def call(code: ExpressionChecker, builtin: Builtin, node: s.Call) -> t.Expression:
    given = _in_order(node)
    if builtin.meaning in (Primitive.MIN, Primitive.MAX) and len(given) > 1:
        # `max(a, b)` is short for `max([a, b])`.
        numbers = tuple(code.expect(number, INT) for number in given)
        return applied(code, builtin, (t.Apply(node.span, ListOf(INT), Operator.LIST, numbers),), node.span)
    if mistake := _wrong_count(code, node, len(builtin.parameters)):
        return mistake
    if builtin.meaning is Operator.RANDOM:
        code.changes_game(node.span, "roll a die")
    arguments = []
    for written, shape in zip(given, builtin.parameters, strict=True):
        arguments.append(code.expect(written, _type(code.program, shape)))
    return applied(code, builtin, tuple(arguments), node.span)


def old(code: ExpressionChecker, node: s.Call) -> t.Expression:
    """`old(x)` looks like a function, but it changes when its argument is worked out, so it is not in the table."""
    if mistake := _wrong_count(code, node, 1):
        return mistake
    if not code.scope.in_invariant:
        return code.error(node.span, "only an invariant can use `old`")
    (written,) = _in_order(node)
    value = code.listed(code.check(written))
    return t.Apply(node.span, value.type, Operator.OLD, (value,))


def read_like_fields(code: ExpressionChecker, type_: Type) -> list[str]:
    """The built-in functions that can follow a dot after a value of this type."""
    names = []
    for builtin in BUILTINS.values():
        match builtin.parameters:
            case (shape,) if shape in _KINDS and fits(type_, _type(code.program, shape)):
                names.append(builtin.name)
    return names


def applied(code: ExpressionChecker, builtin: Builtin, arguments: tuple[t.Expression, ...], span: Span) -> t.Expression:
    """The call of a built-in function, with arguments that have been checked."""
    first = arguments[0] if arguments else None
    result = _type(code.program, builtin.gives, first.type if first else UNKNOWN)
    if builtin.meaning is Primitive.COUNT and isinstance(first, t.Query) and first.type == ListOf(BOOL):
        code.error(span, "this would count the false ones too", "write `count(item in ... where ...)`")

    if isinstance(builtin.meaning, Primitive):
        return t.Apply(span, result, builtin.meaning, arguments)
    if builtin.meaning is Operator.RANDOM:
        faces = t.Apply(span, ListOf(INT), Operator.RANGE, (t.Const(span, INT, 1), *arguments))
        return t.Apply(span, result, Operator.RANDOM, (faces,))
    return t.Call(span, result, _as_value(code, builtin, arguments, result, span), arguments)


def _in_order(node: s.Call) -> list[s.Expression]:
    """The arguments that are not given by name, which a built-in function's never are."""
    return [argument for argument in node.arguments if not isinstance(argument, s.Setting)]


def _wrong_count(code: ExpressionChecker, node: s.Call, wanted: int) -> t.Expression | None:
    if len(_in_order(node)) == len(node.arguments) == wanted:
        return None
    things = "thing" if wanted == 1 else "things"
    return code.error(node.span, f"`{node.name.name}` takes {wanted} {things} in its brackets")


def _type(program: Program, shape: Shape, first_argument: Type = UNKNOWN) -> Type:
    match shape:
        case Shape.INT:
            return INT
        case Shape.BOOL:
            return BOOL
        case Shape.THING | Shape.PLAYER | Shape.CELL:
            return program.kinds[shape]
        case Shape.ZONE:
            return ZoneOf(program.kinds["Thing"])
        case Shape.LIST:
            return ListOf(UNKNOWN)
        case Shape.INTS:
            return ListOf(INT)
        case Shape.BOOLS:
            return ListOf(BOOL)
        case Shape.SAME:
            return first_argument
        case Shape.ITEM:
            return item_of(first_argument)
        case Shape.SEVERAL:
            return ListOf(first_argument)
        case _:
            assert_never(shape)


# ---------------------------------------------------------------- meanings in the rules language


def _as_value(
    code: ExpressionChecker, builtin: Builtin, arguments: tuple[t.Expression, ...], result: Type, span: Span
) -> Routine:
    parameters = {}
    for (name, shape), argument in zip(builtin.takes.items(), arguments, strict=True):
        type_ = _type(code.program, shape) if argument.type is NONE else argument.type
        parameters[name] = Local(name, span, type_)

    # Its place is in the prelude, so that coverage and mutation do not take it for the author's code.
    routine = Routine(builtin.name, Span(prelude(), 0, 0), Role.VALUE, tuple(parameters.values()), result)
    routine.says = _says(builtin, parameters, span)
    inner = type(code)(scope_of(_without_script(code.context), routine, pure="a built-in function"))
    routine.body = (t.Return(span, inner.expect(_meaning(builtin, span), result)),)
    code.program.builtin_values.append(routine)
    return routine


def _without_script(context: Context) -> Context:
    """A context in which a script's own `max` cannot take the place of the built-in one."""
    program = context.program
    bare = Program(program.files, kinds=program.kinds, builtin_values=program.builtin_values)
    return Context(bare, context.problems, lost=set())


def _says(builtin: Builtin, parameters: dict[str, Local], span: Span) -> t.Text:
    parts: list[str | t.Expression] = []
    for words, name, _, _ in Formatter().parse(builtin.says):
        if words:
            parts.append(words)
        if name:
            parts.append(t.use_of(parameters[name]))
    return t.Text(span, tuple(parts))


def _meaning(builtin: Builtin, span: Span) -> s.Expression:
    parsed = parse_expression(Source(builtin.name, builtin.name, builtin.meaning))
    if parsed.errors:
        raise RulesError(parsed.errors)
    (expression,) = parsed.declarations
    moved: s.Expression = _moved(expression, span)
    return moved


def _moved(part: Any, span: Span) -> Any:
    """A copy of some syntax in which every node has this place."""
    if isinstance(part, Span):
        return span
    if isinstance(part, tuple):
        return tuple(_moved(item, span) for item in part)
    if isinstance(part, s.Node):
        return type(part)(*(_moved(child, span) for child in attrs.astuple(part, recurse=False)))
    return part
