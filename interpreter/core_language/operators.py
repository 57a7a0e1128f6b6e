"""The operators of the core language."""

from enum import StrEnum

_64_BITS = (1 << 64) - 1


class Operator(StrEnum):
    """All but `MIX` are spelt as in Python, and mean what they do there.

    So division rounds down, a comparison gives 0 or 1, and `and` and `or` give one of their operands, working out the
    second only if they need it.
    """

    ADD = "+"
    SUBTRACT = "-"
    MULTIPLY = "*"
    DIVIDE = "//"
    REMAINDER = "%"
    BIT_AND = "&"
    BIT_OR = "|"
    BIT_XOR = "^"
    SHIFT_LEFT = "<<"
    SHIFT_RIGHT = ">>"
    EQUAL = "=="
    UNEQUAL = "!="
    LESS = "<"
    AT_MOST = "<="
    GREATER = ">"
    AT_LEAST = ">="
    AND = "and"
    OR = "or"
    MIX = "mix"


class Measure(StrEnum):
    """The operations on one number."""

    SQUARE_ROOT = "square_root"  # rounded down
    BIT_LENGTH = "bit_length"


def mix(a: int, b: int) -> int:
    """SplitMix64's output for stream `a` at counter `b`, less its two lowest bits, so that it is never negative."""
    z = (a + (b + 1) * 0x9E3779B97F4A7C15) & _64_BITS
    z = ((z ^ (z >> 30)) * 0xBF58476D1CE4E5B9) & _64_BITS
    z = ((z ^ (z >> 27)) * 0x94D049BB133111EB) & _64_BITS
    return (z ^ (z >> 31)) >> 2
