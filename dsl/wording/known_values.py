"""Works out whatever the card and the settings fix, so that the numbers printed are the ones played."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from rulebender.dsl.program import Constant, Design, FieldRole, Operator, tree as t
from rulebender.dsl.wording.sentence_parts import THIS

if TYPE_CHECKING:
    from rulebender.dsl.wording.context import Context

_DEEPEST = 6
_CALCULATIONS: dict[str, Callable[[Any, Any], Any]] = {
    Operator.ADD: operator.add,
    Operator.SUBTRACT: operator.sub,
    Operator.MULTIPLY: operator.mul,
    Operator.LESS: operator.lt,
    Operator.AT_MOST: operator.le,
    Operator.GREATER: operator.gt,
    Operator.AT_LEAST: operator.ge,
    Operator.EQUAL: operator.eq,
}


def worked_out(context: Context, value: t.Expression, depth: int = 0) -> t.Const | None:
    if depth >= _DEEPEST:
        return None

    def fixed(result: Constant) -> t.Const:
        return t.Const(value.span, value.type, result)

    match context.resolve(value):
        case t.Const(value=written):
            return fixed(context.settings.resolve(written))
        case t.Read(thing=thing, field=read) if thing and read.role is FieldRole.PRINTED:
            if design := _design_of(context, thing):
                if letter := context.settings.shown_as(design, read):
                    context.doubt(value.span, f"the card shows this number as {letter}, but it is fixed in play")
                return fixed(context.settings.value(design, read))
        case t.Apply(name=Operator.NOT, arguments=(inner,)):
            if known := worked_out(context, inner, depth + 1):
                return fixed(not known.value)
        case t.Apply(name=Operator.AND | Operator.OR) as chain:
            truth = _truth_of_chain(context, chain, depth + 1)
            if truth is not None:
                return fixed(truth)
        case t.Apply(name=Operator.SAME_DESIGN, arguments=(thing, t.Const(value=Design() as named))):
            if design := _design_of(context, thing):
                return fixed(design is named)
        case t.Apply(name=name, arguments=(left, right)) if name in _CALCULATIONS or name is Operator.IN:
            one = worked_out(context, left, depth + 1)
            other = worked_out(context, right, depth + 1) if one else None
            if not one or not other:
                return None
            if name is Operator.IN:
                return fixed(one.value in other.value) if isinstance(other.value, tuple) else None
            both_numbers = isinstance(one.value, int) and isinstance(other.value, int)
            if both_numbers or name is Operator.EQUAL:
                return fixed(_CALCULATIONS[name](one.value, other.value))
    return None


def _design_of(context: Context, thing: t.Expression) -> Design | None:
    match context.resolve(thing):
        case t.Const(value=Design() as design):
            return design
    return context.design if context.means(thing, THIS) else None


def _truth_of_chain(context: Context, chain: t.Apply, depth: int) -> bool | None:
    """One true part settles an `or`, and one false part an `and`, unless something is done before it."""
    decisive = chain.name is Operator.OR
    is_known = True
    for part in chain.arguments:
        known = worked_out(context, part, depth)
        if known and bool(known.value) == decisive:
            return decisive
        if not known and t.has_effects(part):
            return None
        is_known &= known is not None
    return not decisive if is_known else None
