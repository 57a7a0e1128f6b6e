"""Checks effects, phases and values.

Any routine may call any other, so all the signatures are declared before a body is checked. A one-line value need not
say what it gives. Its type is then that of its body, which is checked early, as soon as something needs the type.
"""

from collections.abc import Callable
from functools import partial

from rulebender.dsl import limits
from rulebender.dsl.checking.context import Context
from rulebender.dsl.checking.declarations import Declarations
from rulebender.dsl.checking.statements import CodeChecker, checker_for
from rulebender.dsl.diagnostics import error_at
from rulebender.dsl.parsing import syntax as s
from rulebender.dsl.parsing.prelude import prelude
from rulebender.dsl.program import NONE, UNKNOWN, VOID, Kind, ListOf, Local, Role, Routine, Type, fits, spell, tree as t

_LATER_BUILT_INS = ("has_abilities",)


def declare_all(context: Context, declarations: Declarations) -> list[Callable[[], None]]:
    """Declares the effects, phases and values. For each, it gives the check of its body, to be run later."""
    body_checks = []
    for count, node in enumerate(declarations.all(s.Routine)):
        if _gives_way(context, declarations, node):
            continue
        if count > limits.ROUTINES:
            raise error_at(node.name.span, f"this is over the limit of {limits.ROUTINES:,} effects and values")
        earlier = context.program.routines.get(node.name.name)
        routine = signature(context, node)
        if declarations.admit(node, node.name.span, f"`{routine.name}`", earlier):
            context.program.routines[routine.name] = routine
            routine.replaces = earlier
        postpone_says(context, routine, node)

        check_body: Callable[[], None] = partial(_check_named, context, routine, node)
        if routine.result is UNKNOWN and isinstance(node.body, s.Expr):
            context.untyped[routine] = check_body
            check_body = partial(context.settle_type, routine)
        elif routine.role is not Role.VALUE:
            context.unchecked[routine] = check_body
            check_body = partial(context.check_early, routine)
        body_checks.append(check_body)
    return body_checks


def _gives_way(context: Context, declarations: Declarations, node: s.Routine) -> bool:
    """Whether it is one that the prelude has gained since release 1, and the script has its own use for the name."""
    word = node.name.name
    if word not in _LATER_BUILT_INS or node.span.source is not prelude():
        return False
    is_an_ability = any(word in kind.abilities for kind in context.program.kinds.values())
    namesakes = [other for other in declarations.all(s.Routine) if other.name.name == word and other is not node]
    is_declared = not all(map(declarations.says_replace, namesakes))
    return is_an_ability or is_declared or word in context.members


def signature(context: Context, node: s.Routine) -> Routine:
    """A routine with its parameters and its result, and no body yet."""
    parameters: dict[str, Local] = {}
    for written in node.parameters:
        name = written.name
        if name.name in parameters:
            context.error(name.span, f"there are two parameters named `{name.name}`")
        parameters[name.name] = Local(name.name, name.span, context.type(written.type), optional=written.optional)

    result: Type = VOID
    if node.result:
        result = context.type(node.result)
    elif isinstance(node.body, s.Expr):
        result = UNKNOWN
    elif node.role is Role.VALUE:
        context.error(node.name.span, "a value with a block must say what it gives", "add `gives int`, for example")
    return Routine(node.name.name, node.span, node.role, tuple(parameters.values()), result)


def postpone_says(context: Context, routine: Routine, node: s.Routine, kind: Kind | None = None) -> None:
    """A `says` may show any value, so it is checked last."""

    def check_says() -> None:
        if node.says:
            routine.says = checker_for(context, routine, kind).text(node.says)

    context.postponed.append(check_says)


def _check_named(context: Context, routine: Routine, node: s.Routine) -> None:
    if earlier := routine.replaces:
        context.settle_type(earlier)
        if routine.result is UNKNOWN:
            routine.result = earlier.result
        _check_replacement(context, routine, earlier)
    pure = "a value" if routine.role is Role.VALUE else ""
    check_body(checker_for(context, routine, pure=pure), node)


def _check_replacement(context: Context, routine: Routine, earlier: Routine) -> None:
    """Whoever calls or hooks the original must be able to use the replacement."""
    same_parameters = [local.type for local in routine.parameters] == [local.type for local in earlier.parameters]
    same_sort = (routine.role is Role.VALUE) == (earlier.role is Role.VALUE)
    if same_parameters and same_sort and fits(routine.result, earlier.result):
        return
    parameters = ", ".join(f"{local.name}: {spell(local.type)}" for local in earlier.parameters)
    heading = f"{earlier.role} {earlier.name}({parameters})"
    if earlier.result is not VOID:
        heading += f" gives {spell(earlier.result)}"
    context.error(routine.span, f"this does not fit the `{routine.name}` that it replaces", f"it is `{heading}`")


def check_body(code: CodeChecker, node: s.Routine) -> None:
    """Fills in the body of the routine of `code`'s scope."""
    routine = code.scope.routine
    if isinstance(node.body, tuple):
        routine.body = code.block(node.body)
        if routine.result is not VOID and t.falls_through(routine.body):
            code.error(node.name.span, f"`{node.name.name}` can reach its end without a `return`")
        return

    value = code.expect(node.body, routine.result)
    routine.body = (t.Return(value.span, value),)
    if routine.result is UNKNOWN:
        routine.result = value.type
    is_empty_list = isinstance(node.body, s.ListOf) and routine.result == ListOf(UNKNOWN)
    if routine.result is NONE or is_empty_list:
        code.error(node.name.span, "this needs a type", "add `gives Card` or `gives list of Card`")
        routine.result = UNKNOWN
