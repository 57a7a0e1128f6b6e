"""A call of a value, with its modifiers."""

from rulebender.dsl.program import Operation, Routine, Timing

from . import abilities, hooks, operators, statements
from .frames import Frame
from .table import Value

# In the order in which they apply. Modifiers of one sort apply oldest first, so the newest `set to` wins.
_OPERATIONS = {
    Operation.SET_TO: lambda value, amount: amount,
    Operation.ADD: lambda value, amount: operators.within_limit(value + amount),
    Operation.MULTIPLY_BY: lambda value, amount: operators.within_limit(value * amount),
    Operation.SUBTRACT: lambda value, amount: operators.within_limit(value - amount),
    Operation.AT_LEAST: max,
    Operation.AT_MOST: min,
}


def call(frame: Frame, routine: Routine, arguments: tuple[Value, ...]) -> Value:
    if routine.name == "has_abilities":
        return abilities.has_abilities(frame, *arguments) if not frame.is_settling else True
    value = statements.run_routine(frame.entering(routine, arguments), routine)
    modifiers = hooks.applying(frame, Timing.MODIFY, routine, arguments)
    for operation, operate in _OPERATIONS.items():
        for modifier in modifiers:
            if modifier.hook.operation is operation:
                value = operate(value, hooks.run(hooks.frame_of(frame, modifier, arguments), modifier))
    return value


def built_in(frame: Frame, name: str, argument: Value) -> Value:
    return call(frame, frame.game.program.routines[name], (argument,))
