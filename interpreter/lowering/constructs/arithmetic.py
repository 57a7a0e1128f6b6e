"""Lowers arithmetic, comparisons and logic.

A script's numbers must stay within `limits.NUMBER`, which is small enough that the product of two fits in 64 bits. So
the engines never overflow, and agree with each other, as long as each result is checked before it is used again.
"""

from collections.abc import Iterable, Sequence
from functools import partial

from rulebender.dsl import limits
from rulebender.dsl.program import ListOf, Operator, tree as t
from rulebender.interpreter import core_language as c
from rulebender.interpreter.lowering.builder import FunctionBuilder
from rulebender.interpreter.lowering.constructs.things import are_same, may_be_design
from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.translate import call

# A longer chain of `and` or `or` is cut into statements, since code that nests without end suits no compiler.
_LONGEST_CHAIN = 16


def within_limit(code: FunctionBuilder, number: c.Expr) -> c.Expr:
    number = code.atom(number)
    if isinstance(number, int) and abs(number) <= limits.NUMBER:
        return number
    beyond = c.either(c.greater(number, limits.NUMBER), c.less(number, -limits.NUMBER))
    code.fail_if(beyond, c.Fail(m.OVERFLOW))
    return number


def unchecked(code: FunctionBuilder, node: t.Expression) -> c.Expr:
    """A sum that is only compared, or added to, needs no check of its own: it is far from overflowing."""
    match node:
        case t.Apply(name=Operator.ADD):
            return c.add(*all_unchecked(code, node.arguments))
        case t.Apply(name=Operator.SUBTRACT):
            return c.subtract(*all_unchecked(code, node.arguments))
    return code.value(node)


def all_unchecked(code: FunctionBuilder, nodes: Iterable[t.Expression]) -> list[c.Expr]:
    return code.in_order(nodes, partial(unchecked, code))


def divide(code: FunctionBuilder, operator: c.Operator, operands: Sequence[t.Expression]) -> c.Expr:
    dividend, divisor = code.values(operands)
    if not isinstance(divisor, int) or divisor == 0:
        divisor = c.either(divisor, c.Fail(m.BY_ZERO))
    return c.Op(operator, dividend, divisor)


def compare(code: FunctionBuilder, operator: c.Operator, operands: Sequence[t.Expression]) -> c.Expr:
    return c.Op(operator, *all_unchecked(code, operands))


def equal(code: FunctionBuilder, operands: Sequence[t.Expression]) -> c.Expr:
    one, other = operands
    if isinstance(one.type, ListOf):
        return call("same_items", *code.values(operands), int(may_be_design(one.type.item)))
    if may_be_design(one.type) and may_be_design(other.type):
        return are_same(code, *code.atoms_of(operands))
    return compare(code, c.Operator.EQUAL, operands)


def logic(code: FunctionBuilder, operator: c.Operator, operands: Sequence[t.Expression]) -> c.Expr:
    """`and` or `or`. The statements that an operand needs are run only if the result is still open."""
    result = code.value(operands[0])
    for position, operand in enumerate(operands[1:], 1):
        with code.collecting() as needed:
            value = code.value(operand)
        if not needed and position % _LONGEST_CHAIN != 0:
            result = c.Op(operator, result, value)
            continue
        result = code.keep(result)
        still_open = result if operator is c.Operator.AND else c.negated(result)
        code.add(c.If(still_open, (*needed, c.Set(result, value))))
    return result


def conditional(code: FunctionBuilder, condition: t.Expression, then: t.Expression, otherwise: t.Expression) -> c.Expr:
    test = code.value(condition)
    with code.collecting() as then_needs:
        then_value = code.value(then)
    with code.collecting() as otherwise_needs:
        otherwise_value = code.value(otherwise)
    if not then_needs and not otherwise_needs:
        return c.Cond(test, then_value, otherwise_value)
    result = code.variable()
    code.add(c.If(test, (*then_needs, c.Set(result, then_value)), (*otherwise_needs, c.Set(result, otherwise_value))))
    return result
