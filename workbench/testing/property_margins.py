"""How near an expectation about numbers came to failing, so that Hypothesis can steer towards a failure."""

from collections.abc import Iterator

from rulebender.dsl.checking.scenario_lines import result_of
from rulebender.dsl.program import INT, Operator, steps as st, tree as t
from rulebender.workbench.testing.scenario_moment import Moment

_ORDERINGS = (Operator.LESS, Operator.AT_MOST, Operator.GREATER, Operator.AT_LEAST)


def margins(moment: Moment, condition: st.Condition) -> Iterator[tuple[st.Holds, int]]:
    """Of an expectation that holds: the gap between the sides of each comparison that would fail if that closed."""
    match condition:
        case st.AllOf():
            for part in condition.conditions:
                yield from margins(moment, part)
        case st.Holds():
            if sides := _compared(result_of(condition.routine)):
                left, right = (_number(moment, condition, side) for side in sides)
                yield condition, abs(left - right)


def _compared(expression: t.Expression) -> tuple[t.Expression, ...]:
    match expression:
        case t.Apply(name=Operator.NOT, arguments=(t.Apply(name=Operator.EQUAL, arguments=sides),)):
            pass
        case t.Apply(name=name, arguments=sides) if name in _ORDERINGS:
            pass
        case _:
            return ()
    return sides if all(side.type is INT for side in sides) else ()


def _number(moment: Moment, condition: st.Holds, side: t.Expression) -> int:
    if isinstance(side, t.Const) and isinstance(side.value, int):
        return side.value
    routine = next(routine for routine in condition.sides if result_of(routine) is side)
    return moment.run(routine).number
