"""Lets a value be set as if it were a field, where the script has an `effect set` of its name.

`hero.life -= 2` is checked as a call of that effect with `hero` and `hero.life - 2`, so later stages see nothing new.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from attrs import evolve

from rulebender.dsl.checking import operators
from rulebender.dsl.checking.context import Context
from rulebender.dsl.parsing import syntax as s
from rulebender.dsl.parsing.tags import SETTER_PREFIX
from rulebender.dsl.program import BOOL, UNKNOWN, VOID, Assignment, Local, Operator, Role, Routine, spell, tree as t

if TYPE_CHECKING:
    from rulebender.dsl.checking.expressions import ExpressionChecker


def check_they_fit(context: Context) -> None:
    """Each `effect set` must take what its value takes, and then what its value gives."""
    routines = context.program.routines
    for name, setter in routines.items():
        if not name.startswith(SETTER_PREFIX):
            continue
        word = name.removeprefix(SETTER_PREFIX)
        value = routines.get(word)
        if not value or value.role is not Role.VALUE:
            context.error(setter.span, f"there is no value named `{word}` for this to set")
            continue
        needed = [*(parameter.type for parameter in value.parameters), value.result]
        if UNKNOWN not in needed and [parameter.type for parameter in setter.parameters] != needed:
            taken = [f"{parameter.name}: {spell(parameter.type)}" for parameter in value.parameters]
            heading = f"effect {name}({', '.join([*taken, f'wanted: {spell(value.result)}'])})"
            context.error(setter.span, f"this does not fit the value `{word}`", f"write `{heading}`")


def setter_of(context: Context, value: Routine) -> Routine | None:
    return context.program.routines.get(SETTER_PREFIX + value.name)


def assignment(code: ExpressionChecker, node: s.Assign, target: t.Call, setter: Routine) -> t.Statement:
    span = node.span
    code.changes_game(span, f"set `{target.routine.name}`")
    code.context.refer(node.target.span, setter)

    def set_to(arguments: tuple[t.Expression, ...], wanted: t.Expression) -> t.Statement:
        return t.Do(span, t.Call(span, VOID, setter, (*arguments, code.fit(wanted, target.type))))

    if node.operator is Assignment.SET:
        return set_to(target.arguments, code.expect(node.value, target.type))
    sign = Operator.ADD if node.operator is Assignment.ADD else Operator.SUBTRACT
    changed = operators.add_or_subtract(code, sign, target, node.value, span)
    if not isinstance(changed, t.Apply) or not t.has_effects(changed):
        return set_to(target.arguments, changed)

    # As with a field, a choice on either side is made once, and the right side comes first.
    _, change = changed.arguments
    lets = [t.Let(span, Local("part", span, part.type), part) for part in (change, *target.arguments)]
    change, *arguments = (t.use_of(let.local) for let in lets)
    changed = evolve(changed, arguments=(evolve(target, arguments=tuple(arguments)), change))
    return t.If(span, ((t.Const(span, BOOL, True), (*lets, set_to(tuple(arguments), changed))),), ())
