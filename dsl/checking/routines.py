"""Checks effects, phases, values and the named conditions: invariants, metrics and legality."""

from functools import reduce

from rulebender.dsl.checking import hooks, operators
from rulebender.dsl.checking.scope import Context, Scope, scope_of
from rulebender.dsl.checking.statements import Statements, falls_through
from rulebender.dsl.parsing import syntax as s
from rulebender.dsl.program import (
    BOOL,
    INT,
    NONE,
    UNKNOWN,
    VOID,
    Invariant,
    Kind,
    ListOf,
    Local,
    Moment,
    Param,
    Role,
    Routine,
    Type,
    common,
    fits,
    spell,
    tree as t,
)


def signature(context: Context, node: s.Routine) -> Routine:
    parameters: dict[str, Local] = {}
    for given in node.parameters:
        if given.name.name in parameters:
            context.error(given.name.span, f"there are two parameters named `{given.name.name}`")
        local = Local(given.name.name, given.name.span, context.type(given.type), optional=given.optional)
        parameters[local.name] = local
    result: Type = context.type(node.result) if node.result else UNKNOWN if isinstance(node.body, s.Expr) else VOID
    if node.role == "value" and result is VOID:
        context.error(node.name.span, "a value with a block must say what it gives", "add `gives int`, for example")
    return Routine(node.name.name, node.span, Role(node.role), tuple(parameters.values()), result)


def wording(context: Context, routine: Routine, node: s.Routine, kind: Kind | None = None) -> None:
    if node.says:
        context.last.append(lambda: _word(context, routine, node, kind))


def _word(context: Context, routine: Routine, node: s.Routine, kind: Kind | None) -> None:
    routine.says = Statements(scope_of(context, routine, kind)).text(node.says) if node.says else None


def body(scope: Scope, node: s.Routine) -> None:
    routine, code = scope.routine, Statements(scope)
    if isinstance(node.body, s.Expr):
        value = code.expect(node.body, routine.result)
        routine.body = (t.Return(value.span, value),)
        if routine.result is UNKNOWN:
            routine.result = value.type
        if routine.result is NONE or (isinstance(node.body, s.ListOf) and routine.result == ListOf(UNKNOWN)):
            routine.result = code.error(
                node.name.span, "this needs a type", "add `gives Card` or `gives list of Card`"
            ).type
        return
    routine.body = code.block(node.body)
    if routine.result is not VOID and falls_through(routine.body):
        code.error(node.name.span, f"`{node.name.name}` can reach its end without a `return`")


def check_replacement(context: Context, routine: Routine, earlier: Routine) -> None:
    """Whoever calls or hooks the original must be able to use the replacement."""
    same = [local.type for local in routine.parameters] == [local.type for local in earlier.parameters]
    if not same or (routine.role == "value") != (earlier.role == "value") or not fits(routine.result, earlier.result):
        parameters = ", ".join(f"{local.name}: {spell(local.type)}" for local in earlier.parameters)
        gives = "" if earlier.result is VOID else f" gives {spell(earlier.result)}"
        hint = f"it is `{earlier.role} {earlier.name}({parameters}){gives}`"
        context.error(routine.span, f"this does not fit the `{routine.name}` that it replaces", hint)


def invariant(context: Context, node: s.Invariant) -> Invariant:
    routine = Routine(f'invariant "{node.name.text}"', node.span, Role.CHECK, result=BOOL)
    code = Statements(scope_of(context, routine, pure="an invariant"))
    assuming = _about_params(code, node.assuming) if node.assuming else None
    code.scope.in_invariant = True
    target = operators.routine_named(code, node.pattern.name, "effect") if node.pattern else None
    if node.pattern and target:
        hooks.pattern(code, node.pattern, target)
    if target or not node.pattern:
        routine.body = (t.Return(node.condition.span, code.expect(node.condition, BOOL)),)
    routine.guard = hooks.conjunction(node.span, [test for test in (assuming, routine.guard) if test])
    return Invariant(node.name.text, routine, Moment(node.timing), target, assuming)


def _about_params(code: Statements, node: s.Expr) -> t.Expression:
    condition = code.expect(node, BOOL)
    parts = list(t.walk(condition))
    about = any(
        isinstance(part, t.Call) or (isinstance(part, t.Const) and isinstance(part.value, Param)) for part in parts
    )
    if not about and all(part.type is not UNKNOWN for part in parts if isinstance(part, t.Expr)):
        code.error(node.span, "`assuming` is about params", "put other conditions in the invariant itself")
    return condition


def metric(context: Context, node: s.Metric) -> Routine:
    routine = Routine(node.name.name, node.span, Role.CHECK, result=INT)
    code = Statements(scope_of(context, routine, pure="a metric"))
    value = code.check(node.value)
    routine.body = (t.Return(value.span, value if value.type is BOOL else code.fit(value, INT)),)
    routine.says = t.Text(node.says.span, (node.says.text,)) if node.says else None
    return routine


def legality(context: Context, node: s.Legal) -> Routine:
    """A deck rule takes the deck, as a list of the narrowest kind that fits every deck param."""
    routine = Routine(node.name.text, node.span, Role.CHECK, result=BOOL)
    if node.form == "legal deck":
        decks: list[Type] = [param.type for param in context.program.params.values() if isinstance(param.type, ListOf)]
        shared = reduce(lambda one, other: common(one, other) or one, decks) if decks else UNKNOWN
        routine.parameters = (Local("deck", node.span, shared),)
        if not decks:
            context.error(node.name.span, "there is no deck param for this rule to check")
    code = Statements(scope_of(context, routine, pure="a rule of legality"))
    routine.body = (t.Return(node.condition.span, code.expect(node.condition, BOOL)),)
    return routine
