"""The operators of the core language as LLVM instructions."""

from typing import assert_never

from rulebender.interpreter.core_language import Operator
from rulebender.interpreter.engines.native.instructions import Instructions, Operand

COMPARISONS = {
    Operator.EQUAL: "eq",
    Operator.UNEQUAL: "ne",
    Operator.LESS: "slt",
    Operator.AT_MOST: "sle",
    Operator.GREATER: "sgt",
    Operator.AT_LEAST: "sge",
}
_INSTRUCTIONS = {
    Operator.ADD: "add",
    Operator.SUBTRACT: "sub",
    Operator.MULTIPLY: "mul",
    Operator.BIT_AND: "and",
    Operator.BIT_OR: "or",
    Operator.BIT_XOR: "xor",
    Operator.SHIFT_LEFT: "shl",
    Operator.SHIFT_RIGHT: "ashr",
}
_LOWEST = -(1 << 63)


def operate(out: Instructions, operator: Operator, left: Operand, right: Operand) -> str:
    match operator:
        case (
            Operator.ADD | Operator.SUBTRACT | Operator.MULTIPLY | Operator.BIT_AND | Operator.BIT_OR | Operator.BIT_XOR
        ):
            return out.let(f"{_INSTRUCTIONS[operator]} i64 {left}, {right}")
        case (
            Operator.EQUAL | Operator.UNEQUAL | Operator.LESS | Operator.AT_MOST | Operator.GREATER | Operator.AT_LEAST
        ):
            truth = out.let(f"icmp {COMPARISONS[operator]} i64 {left}, {right}")
            return out.let(f"zext i1 {truth} to i64")
        case Operator.SHIFT_LEFT | Operator.SHIFT_RIGHT:
            bits = out.let(f"and i64 {right}, 63")  # LLVM leaves a longer shift undefined
            return out.let(f"{_INSTRUCTIONS[operator]} i64 {left}, {bits}")
        case Operator.MIX:
            return out.let(f"call i64 @mix(i64 {left}, i64 {right})")
        case Operator.DIVIDE:
            _, rounded_up = _divide(out, left, right)
            quotient = out.let(f"sdiv i64 {left}, {right}")
            correction = out.let(f"zext i1 {rounded_up} to i64")
            return out.let(f"sub i64 {quotient}, {correction}")
        case Operator.REMAINDER:
            remainder, rounded_up = _divide(out, left, right)
            correction = out.let(f"select i1 {rounded_up}, i64 {right}, i64 0")
            return out.let(f"add i64 {remainder}, {correction}")
        case Operator.AND | Operator.OR:
            raise ValueError(f"`{operator}` may skip its second operand, and so is written as branches")
        case _:
            assert_never(operator)


def _divide(out: Instructions, left: Operand, right: Operand) -> tuple[str, str]:
    """The processor's remainder, and whether its quotient is one too high: it rounds towards zero, not down."""
    if not isinstance(right, int) or right <= 0:
        # The processor traps on dividing by 0, and on dividing the lowest number by -1.
        out.require(f"ne i64 {right}, 0")
        out.require(f"ne i64 {left}, {_LOWEST}")
    remainder = out.let(f"srem i64 {left}, {right}")
    inexact = out.let(f"icmp ne i64 {remainder}, 0")
    signs = out.let(f"xor i64 {remainder}, {right}")
    signs_differ = out.let(f"icmp slt i64 {signs}, 0")
    return remainder, out.let(f"and i1 {inexact}, {signs_differ}")
