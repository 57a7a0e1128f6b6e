"""What each operator takes and gives."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rulebender.dsl.parsing import syntax as s
from rulebender.dsl.program import (
    BOOL,
    INT,
    NONE,
    UNKNOWN,
    Design,
    Enum,
    Kind,
    ListOf,
    Operator,
    Primitive,
    Routine,
    Type,
    ZoneOf,
    common,
    describe,
    fits,
    tree as t,
)
from rulebender.dsl.source import Span

if TYPE_CHECKING:
    from rulebender.dsl.checking.expressions import Expressions

_NEGATIONS = {"is not": "is", "!=": "==", "not in": "in", "is not in play": "is in play"}


def operator(code: Expressions, node: s.Operator, hint: Type | None) -> t.Expression:
    span = node.span
    match node.operator, node.operands:
        case "()", (inner,):
            return code.check(inner, hint, statement=True)
        case word, operands if word in _NEGATIONS:
            return t.Apply(
                span, BOOL, Operator.NOT, (operator(code, s.Operator(span, _NEGATIONS[word], operands), hint),)
            )
        case "not", (inner,):
            return t.Apply(span, BOOL, Operator.NOT, (code.expect(inner, BOOL),))
        case "and" | "or", _:
            return _logic(code, node)
        case "-", (s.Number(value=number),):
            return t.Const(span, INT, -number)
        case "-", (inner,):
            return t.Apply(span, INT, Operator.SUBTRACT, (t.Const(span, INT, 0), code.expect(inner, INT)))
        case "+" | "-", (left, right):
            return add(code, node.operator, code.listed(code.check(left, hint)), right, span)
        case "*" | "/" | "%", operands:
            return t.Apply(span, INT, Operator(node.operator), tuple(code.expect(operand, INT) for operand in operands))
        case "..", operands:
            return t.Apply(span, ListOf(INT), Operator.RANGE, tuple(code.expect(operand, INT) for operand in operands))
        case "<" | "<=" | ">" | ">=", (left, right):
            one, other = _both(code, left, right)
            wanted = one.type if isinstance(one.type, Enum) or one.type is UNKNOWN else INT
            return t.Apply(span, BOOL, Operator(node.operator), (code.fit(one, wanted), code.fit(other, wanted)))
        case "is" | "==", (left, s.Name(name="empty")):
            return t.Apply(span, BOOL, Operator.EMPTY, (code.items(left),))
        case "is" | "==", (left, s.Name(name=word) as right) if word in code.program.kinds:
            return _kind_test(code, left, right, span, BOOL)
        case "is" | "==", (left, right):
            return equality(code, *_both(code, left, right), span)
        case "as", (left, s.Name() as right):
            return _kind_test(code, left, right, span, None)
        case "in", (left, right):
            return _membership(code, left, right, span)
        case "is in play", (inner,):
            return t.Apply(span, BOOL, Operator.IN_PLAY, (code.expect(inner, code.thing),))
        case "if", (test, left, right):
            return _conditional(code, test, left, right, span, hint)
        case "top" | "bottom", (inner,):
            items = code.items(inner)
            return t.Apply(span, _item(items), Primitive.FIRST if node.operator == "top" else Primitive.LAST, (items,))
        case "top" | "bottom", (amount, inner):
            items = code.items(inner)
            return t.Apply(span, items.type, Operator(node.operator), (code.expect(amount, INT), items))
        case "the", (inner,):
            design = code.expect(inner, code.thing)
            return t.Apply(span, design.type, Operator.THE, (design,))
        case "during", (s.Name() as word,):
            found = routine_named(code, word, "effect")
            return t.During(span, BOOL, found) if found else t.Const(span, UNKNOWN, None)
        case "random", (inner,):
            code.changing(span, "pick at random")
            with code.purely("a list of options"):
                items = code.items(inner, hint)
            return t.Apply(span, _item(items), Operator.RANDOM, (items,))
    raise ValueError(node.operator)


def _item(items: t.Expression) -> Type:
    return items.type.item if isinstance(items.type, ListOf) else UNKNOWN


def _logic(code: Expressions, node: s.Operator) -> t.Expression:
    """A chain of `and` or of `or` becomes one node, however long."""
    chain: list[s.Expr] = [node]
    while isinstance(head := chain[-1], s.Operator) and head.operator == node.operator:
        chain[-1:] = reversed(head.operands)
    operands = []
    with code.scope.block():
        for operand in reversed(chain):
            operands.append(code.expect(operand, BOOL))
            code.scope.learn(operands[-1], node.operator == "and")
    return t.Apply(node.span, BOOL, Operator(node.operator), tuple(operands))


def add(code: Expressions, sign: str, left: t.Expression, right: s.Expr, span: Span) -> t.Expression:
    if not isinstance(left.type, ListOf):
        if left.type is UNKNOWN:
            code.check(right)
            return left
        return t.Apply(span, INT, Operator(sign), (code.fit(left, INT), code.expect(right, INT)))
    other = code.items(right, left.type.item)
    shared = common(left.type, other.type) or code.fit(other, left.type).type
    return t.Apply(
        span, shared if sign == "+" else left.type, Operator.JOIN if sign == "+" else Operator.WITHOUT, (left, other)
    )


def _both(code: Expressions, left: s.Expr, right: s.Expr) -> tuple[t.Expression, t.Expression]:
    """Each side settles what a bare member or a card's name on the other side means."""
    if _needs_hint(code, left) and not _needs_hint(code, right):
        other = code.check(right)
        return code.check(left, other.type), other
    one = code.check(left)
    return one, code.check(right, one.type)


def _needs_hint(code: Expressions, node: s.Expr) -> bool:
    if not isinstance(node, s.Name) or code.scope.peek(node.name):
        return isinstance(node, s.String)
    taken = node.name in code.program.params or node.name in code.program.kinds["Game"].fields
    return node.name in code.context.members and not taken


def equality(code: Expressions, one: t.Expression, other: t.Expression, span: Span) -> t.Expression:
    if isinstance(one.type, ListOf) or isinstance(other.type, ListOf):
        one, other = code.listed(one), code.listed(other)
    if other.type is NONE and isinstance(one, t.Read) and isinstance(one.type, ZoneOf):
        return code.error(span, "a zone is never `none`", "write `is empty`")
    related = fits(one.type, other.type) or fits(other.type, one.type)
    if isinstance(one.type, ListOf | ZoneOf) or _is_design(one) or _is_design(other):
        related = common(one.type, other.type) is not None
    if not related:
        return code.error(span, f"{describe(one.type)} is never the same as {describe(other.type)}")
    if isinstance(one.type, Kind) and (_is_design(one) or _is_design(other)):
        return t.Apply(span, BOOL, Operator.SAME_DESIGN, (other, one) if _is_design(one) else (one, other))
    return t.Apply(span, BOOL, Operator.EQUAL, (one, other))


def _is_design(value: t.Expression) -> bool:
    return isinstance(value, t.Const) and isinstance(value.value, Design)


def _membership(code: Expressions, left: s.Expr, right: s.Expr, span: Span) -> t.Expression:
    if _needs_hint(code, left):
        items = code.items(right)
        item = code.check(left, _item(items))
    else:
        item = code.single(code.check(left))
        items = code.items(right, item.type)
    if common(item.type, _item(items)) is None:
        return code.error(span, f"{describe(item.type)} is never in {describe(items.type)}")
    return t.Apply(span, BOOL, Operator.IN, (item, items))


def _kind_test(code: Expressions, left: s.Expr, right: s.Name, span: Span, type_: Type | None) -> t.Expression:
    thing, kind = code.expect(left, code.thing), code.context.kind(right)
    return is_kind(code, thing, kind, span, type_ or kind) if kind else t.Const(span, UNKNOWN, None)


def is_kind(code: Expressions, thing: t.Expression, kind: Kind, span: Span, type_: Type) -> t.Expression:
    if not fits(kind, thing.type) and not fits(thing.type, kind):
        return code.error(span, f"{describe(thing.type)} is never {describe(kind)}")
    return t.IsKind(span, type_, thing, kind)


def _conditional(
    code: Expressions, test: s.Expr, left: s.Expr, right: s.Expr, span: Span, hint: Type | None
) -> t.Expression:
    condition = code.expect(test, BOOL)
    with code.scope.block(condition):
        one = code.check(left, hint)
    with code.scope.block(condition, holds=False):
        other = code.check(right, hint or one.type)
    if isinstance(one.type, ListOf) or isinstance(other.type, ListOf):
        one, other = code.listed(one), code.listed(other)
    type_ = common(one.type, other.type) or code.fit(other, one.type).type
    return t.Apply(span, type_, Operator.IF, (condition, one, other))


def routine_named(code: Expressions, node: s.Name, role: str) -> Routine | None:
    """The value, or else the effect or phase, that a hook or `during` names."""
    routines = code.program.routines
    found = routines.get(node.name)
    if found and (found.role == "value") == (role == "value"):
        code.context.refer(node.span, found)
        return found
    if found:
        hint = "hook it with `before`, `instead of` or `after`" if role == "value" else "a value is hooked by `modify`"
        code.error(node.span, f"`{node.name}` is not {'a value' if role == 'value' else 'an effect'}", hint)
    else:
        suitable = (word for word, other in routines.items() if (other.role == "value") == (role == "value"))
        code.context.unknown(node.span, node.name, f"there is no {role} named `{node.name}`", suitable)
    return None
