"""What each operator takes and gives.

The checked program has fewer operators than the language. `a != b` becomes `not (a == b)`, `-a` becomes `0 - a`, and
`top of` becomes `first`. Others split by type: `+` on lists is a join, and `is` may test a kind, a design or equality.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, assert_never

from attrs import evolve

from rulebender.dsl.checking.calls import WHERE_TO_OBSERVE
from rulebender.dsl.checking.context import placeholder
from rulebender.dsl.parsing import syntax as s
from rulebender.dsl.parsing.tags import Sign
from rulebender.dsl.program import (
    BOOL,
    INT,
    NONE,
    UNKNOWN,
    Enum,
    Kind,
    ListOf,
    Operator,
    Primitive,
    Role,
    Routine,
    Type,
    ZoneOf,
    common,
    describe,
    fits,
    item_of,
    tree as t,
)
from rulebender.dsl.source import Span

if TYPE_CHECKING:
    from rulebender.dsl.checking.expressions import ExpressionChecker

_OPPOSITES = {
    Sign.IS_NOT: Sign.IS,
    Sign.UNEQUAL: Sign.EQUAL,
    Sign.NOT_IN: Sign.IN,
    Sign.IS_NOT_IN_PLAY: Sign.IS_IN_PLAY,
}


def operator(code: ExpressionChecker, node: s.Operator, hint: Type | None) -> t.Expression:
    span = node.span
    sign = node.sign
    first = node.operands[0]
    match sign:
        case Sign.BRACKETS:
            return code.action(first, hint)
        case Sign.IF:
            return _conditional(code, node, hint)
        case Sign.AND | Sign.OR:
            return _chain(code, node)
        case Sign.NOT:
            return t.Apply(span, BOOL, Operator.NOT, (code.expect(first, BOOL),))
        case Sign.IS_NOT | Sign.UNEQUAL | Sign.NOT_IN | Sign.IS_NOT_IN_PLAY:
            opposite = operator(code, evolve(node, sign=_OPPOSITES[sign]), hint)
            return t.Apply(span, BOOL, Operator.NOT, (opposite,))
        case Sign.IS | Sign.EQUAL:
            return _is(code, node)
        case Sign.LESS | Sign.AT_MOST | Sign.GREATER | Sign.AT_LEAST:
            return _ordering(code, node)
        case Sign.IN:
            return _membership(code, node)
        case Sign.IS_IN_PLAY:
            return t.Apply(span, BOOL, Operator.IN_PLAY, (code.expect(first, code.thing),))
        case Sign.RANGE:
            return t.Apply(span, ListOf(INT), Operator.RANGE, _numbers(code, node))
        case Sign.MINUS if len(node.operands) == 1:
            return _negative(code, first, span)
        case Sign.PLUS | Sign.MINUS:
            left = code.listed(code.check(first, hint))
            return add_or_subtract(code, Operator(sign), left, node.operands[1], span)
        case Sign.TIMES | Sign.DIVIDE | Sign.REMAINDER:
            return t.Apply(span, INT, Operator(sign), _numbers(code, node))
        case Sign.TOP | Sign.BOTTOM:
            return _end_of(code, node)
        case Sign.AS:
            return _cast(code, node)
        case Sign.DURING:
            assert isinstance(first, s.Name)
            effect = effect_named(code, first)
            return t.During(span, BOOL, effect) if effect else placeholder(span)
        case Sign.THE:
            design = code.expect(first, code.thing)
            return t.Apply(span, design.type, Operator.THE, (design,))
        case Sign.RANDOM:
            code.changes_game(span, "pick at random")
            with code.purely("a list of options"):
                items = code.items(first, hint)
            return t.Apply(span, item_of(items.type), Operator.RANDOM, (items,))
        case Sign.ONLY | Sign.KNOWS | Sign.DOES_NOT_KNOW | Sign.IS_LOGGED_FOR | Sign.IS_NOT_LOGGED_FOR:
            return code.error(span, "this cannot be asked here", WHERE_TO_OBSERVE)
        case _:
            assert_never(sign)


# ---------------------------------------------------------------- logic


def _conditional(code: ExpressionChecker, node: s.Operator, hint: Type | None) -> t.Expression:
    test, then, otherwise = node.operands
    condition = code.expect(test, BOOL)
    with code.scope.block(condition):
        one = code.check(then, hint)
    with code.scope.block(condition, holds=False):
        other = code.check(otherwise, hint or one.type)
    one, other = _as_lists_if_either_is(code, one, other)
    return t.Apply(node.span, code.common_type(one.type, other), Operator.IF, (condition, one, other))


def _chain(code: ExpressionChecker, node: s.Operator) -> t.Expression:
    """A chain of `and` or of `or` becomes one node, so that its length does not count as depth."""
    last_first = []
    rest: s.Expression = node
    while isinstance(rest, s.Operator) and rest.sign is node.sign:
        rest, last = rest.operands
        last_first.append(last)
    last_first.append(rest)

    operands = []
    with code.scope.block():
        for written in reversed(last_first):
            operand = code.expect(written, BOOL)
            operands.append(operand)
            # An `and` goes on only if this holds, and an `or` only if it does not.
            code.scope.learn(operand, holds=node.sign is Sign.AND)
    return t.Apply(node.span, BOOL, Operator(node.sign), tuple(operands))


# ---------------------------------------------------------------- numbers and lists


def _numbers(code: ExpressionChecker, node: s.Operator) -> tuple[t.Expression, ...]:
    return tuple(code.expect(operand, INT) for operand in node.operands)


def _negative(code: ExpressionChecker, operand: s.Expression, span: Span) -> t.Expression:
    if isinstance(operand, s.Number):
        return t.Const(span, INT, -operand.value)
    return t.Apply(span, INT, Operator.SUBTRACT, (t.Const(span, INT, 0), code.expect(operand, INT)))


def add_or_subtract(
    code: ExpressionChecker, sign: Operator, left: t.Expression, right: s.Expression, span: Span
) -> t.Expression:
    """Of numbers or of lists, whichever the left side is."""
    if left.type is UNKNOWN:
        code.check(right)
        return left
    if not isinstance(left.type, ListOf):
        return t.Apply(span, INT, sign, (code.fit(left, INT), code.expect(right, INT)))
    other = code.listed(code.check(right, left.type))
    is_single = other.type is not UNKNOWN and not isinstance(other.type, ListOf)
    if is_single and fits(other.type, left.type.item):
        hint = f"write `[{right.span.text}]`"
        return code.error(right.span, f"this is {describe(other.type)}, but a list is needed", hint)
    other = code.fit(other, ListOf(UNKNOWN))
    shared = code.common_type(left.type, other)
    if sign is Operator.ADD:
        return t.Apply(span, shared, Operator.JOIN, (left, other))
    return t.Apply(span, left.type, Operator.WITHOUT, (left, other))


def _end_of(code: ExpressionChecker, node: s.Operator) -> t.Expression:
    """`top of deck` is one item, and `top 3 of deck` is a list."""
    items = code.items(node.operands[-1])
    if len(node.operands) == 1:
        end = Primitive.FIRST if node.sign is Sign.TOP else Primitive.LAST
        return t.Apply(node.span, item_of(items.type), end, (items,))
    amount = code.expect(node.operands[0], INT)
    return t.Apply(node.span, items.type, Operator(node.sign), (amount, items))


# ---------------------------------------------------------------- comparisons


def _is(code: ExpressionChecker, node: s.Operator) -> t.Expression:
    left, right = node.operands
    if isinstance(right, s.Name) and right.name == "empty":
        return t.Apply(node.span, BOOL, Operator.EMPTY, (code.items(left),))
    if isinstance(right, s.Name) and (kind := code.program.kinds.get(right.name)):
        thing = code.expect(left, code.thing)
        code.context.refer(right.span, kind)
        return is_kind(code, thing, kind, node.span)
    one, other = _both_sides(code, left, right)
    return equality(code, one, other, node.span)


def _ordering(code: ExpressionChecker, node: s.Operator) -> t.Expression:
    """Numbers are ordered, and so are the members of one enum."""
    one, other = _both_sides(code, *node.operands)
    wanted: Type = INT
    if isinstance(one.type, Enum) or one.type is UNKNOWN:
        wanted = one.type
    return t.Apply(node.span, BOOL, Operator(node.sign), (code.fit(one, wanted), code.fit(other, wanted)))


def _both_sides(code: ExpressionChecker, left: s.Expression, right: s.Expression) -> tuple[t.Expression, t.Expression]:
    """Each side settles what a bare member or a card's name on the other side means."""
    if _needs_hint(code, left) and not _needs_hint(code, right):
        other = code.check(right)
        return code.check(left, other.type), other
    one = code.check(left)
    return one, code.check(right, one.type)


def _needs_hint(code: ExpressionChecker, node: s.Expression) -> bool:
    if isinstance(node, s.String):
        return True
    if not isinstance(node, s.Name) or code.scope.peek(node.name):
        return False
    is_of_the_game = node.name in code.program.params or node.name in code.program.kinds["Game"].fields
    return node.name in code.context.members and not is_of_the_game


def _as_lists_if_either_is(
    code: ExpressionChecker, one: t.Expression, other: t.Expression
) -> tuple[t.Expression, t.Expression]:
    """Beside a list, a zone means its contents."""
    if isinstance(one.type, ListOf) or isinstance(other.type, ListOf):
        return code.listed(one), code.listed(other)
    return one, other


def equality(code: ExpressionChecker, one: t.Expression, other: t.Expression, span: Span) -> t.Expression:
    one, other = _as_lists_if_either_is(code, one, other)
    if other.type is NONE and isinstance(one, t.Read) and isinstance(one.type, ZoneOf):
        return code.error(span, "a zone is never `none`", "write `is empty`")

    has_design = t.is_design(one) or t.is_design(other)
    if has_design or isinstance(one.type, ListOf | ZoneOf):
        related = common(one.type, other.type) is not None
    else:
        related = fits(one.type, other.type) or fits(other.type, one.type)
    if not related:
        return code.error(span, f"{describe(one.type)} is never the same as {describe(other.type)}")

    if not has_design or not isinstance(one.type, Kind):
        return t.Apply(span, BOOL, Operator.EQUAL, (one, other))
    design_last = (other, one) if t.is_design(one) else (one, other)
    return t.Apply(span, BOOL, Operator.SAME_DESIGN, design_last)


def _membership(code: ExpressionChecker, node: s.Operator) -> t.Expression:
    left, right = node.operands
    if _needs_hint(code, left):
        items = code.items(right)
        item = code.check(left, item_of(items.type))
    else:
        item = code.single(code.check(left))
        items = code.items(right, item.type)
    if common(item.type, item_of(items.type)) is None:
        return code.error(node.span, f"{describe(item.type)} is never in {describe(items.type)}")
    return t.Apply(node.span, BOOL, Operator.IN, (item, items))


# ---------------------------------------------------------------- kinds


def is_kind(code: ExpressionChecker, thing: t.Expression, kind: Kind, span: Span) -> t.Expression:
    if not fits(kind, thing.type) and not fits(thing.type, kind):
        return code.error(span, f"{describe(thing.type)} is never {describe(kind)}")
    return t.IsKind(span, BOOL, thing, kind)


def _cast(code: ExpressionChecker, node: s.Operator) -> t.Expression:
    """`thing as Kind` is the same test as `is`, but gives the thing or `none`."""
    written, name = node.operands
    assert isinstance(name, s.Name)
    thing = code.expect(written, code.thing)
    kind = code.context.kind(name)
    if not kind:
        return placeholder(node.span)
    test = is_kind(code, thing, kind, node.span)
    return evolve(test, type=kind) if isinstance(test, t.IsKind) else test


# ---------------------------------------------------------------- routines that are named and not called


def effect_named(code: ExpressionChecker, name: s.Name) -> Routine | None:
    """The effect or phase that a hook, an invariant or `during` names."""
    routines = code.program.routines
    found = routines.get(name.name)
    if not found:
        effects = (word for word, routine in routines.items() if routine.role is not Role.VALUE)
        code.context.unknown(name.span, name.name, f"there is no effect named `{name.name}`", effects)
        return None
    if found.role is Role.VALUE:
        code.error(name.span, f"`{name.name}` is not an effect", "a value is hooked by `modify`")
        return None
    code.context.refer(name.span, found)
    return found


def value_named(code: ExpressionChecker, name: s.Name) -> Routine | None:
    """The value that a `modify` names."""
    routines = code.program.routines
    found = routines.get(name.name)
    if not found:
        values = (word for word, routine in routines.items() if routine.role is Role.VALUE)
        code.context.unknown(name.span, name.name, f"there is no value named `{name.name}`", values)
        return None
    if found.role is not Role.VALUE:
        code.error(name.span, f"`{name.name}` is not a value", "hook it with `before`, `instead of` or `after`")
        return None
    code.context.refer(name.span, found)
    return found
