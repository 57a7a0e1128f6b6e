"""Checks the `style` hints that only the table uses: what matters most, and how a grid looks."""

from rulebender.dsl.checking.constants import constant
from rulebender.dsl.checking.context import Context
from rulebender.dsl.checking.statements import before_play
from rulebender.dsl.diagnostics import did_you_mean, either
from rulebender.dsl.parsing import syntax as s
from rulebender.dsl.program import BOOL, INT, TEXT, FieldRole, Kind, Program, Role

_LOOKS = ("tiles", "frame", "lines")


def prominent(context: Context, styled: str, hint: s.Setting) -> None:
    if not _can_be_prominent(context.program, styled):
        advice = "style a zone, a `var`, a value of one thing, or a number or bool with no parameter"
        context.error(hint.name.span, f"`{styled}` cannot be prominent", advice)
        return
    value = constant(context, before_play(context, hint.span).expect(hint.value, BOOL))
    if isinstance(value, bool):
        context.program.styles.setdefault(styled, {})["prominent"] = value
    elif value is not None:
        context.error(hint.value.span, "`prominent` is `true` or `false`, and cannot be a param")


def _can_be_prominent(program: Program, name: str) -> bool:
    fields = (kind.fields[name] for kind in program.all_kinds() if name in kind.fields)
    if any(field.role is not FieldRole.PRINTED for field in fields):
        return True
    routine = program.routines.get(name)
    if not routine or routine.role is not Role.VALUE:
        return False
    if not routine.parameters:
        return routine.result in (INT, BOOL)
    return len(routine.parameters) == 1 and isinstance(routine.parameters[0].type, Kind)


def look(context: Context, styled: str, hint: s.Setting) -> None:
    if styled not in context.program.grids:
        context.error(hint.name.span, f"`look` is for a grid, and `{styled}` is not one")
        return
    value = constant(context, before_play(context, hint.span).expect(hint.value, TEXT))
    if isinstance(value, str) and value in _LOOKS:
        context.program.styles.setdefault(styled, {})["look"] = value
    elif value is not None:
        looks = either([f'"{each}"' for each in _LOOKS])
        context.error(hint.value.span, f"a grid's look is {looks}", did_you_mean(str(value), _LOOKS))
