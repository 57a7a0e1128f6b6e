"""Checks the code that judges a game from outside: invariants, metrics and rules of legality.

Each becomes a routine whose body returns one expression, and which can change nothing.
"""

from rulebender.dsl.checking import operators, patterns
from rulebender.dsl.checking.context import Context
from rulebender.dsl.checking.statements import CodeChecker, checker_for
from rulebender.dsl.parsing import syntax as s
from rulebender.dsl.parsing.tags import Legality
from rulebender.dsl.program import (
    BOOL,
    INT,
    UNKNOWN,
    Enum,
    Invariant,
    ListOf,
    Local,
    Param,
    Role,
    Routine,
    Type,
    common,
    tree as t,
)


def invariant(context: Context, node: s.Invariant) -> Invariant:
    routine = Routine(f'invariant "{node.name.text}"', node.span, Role.CHECK, result=BOOL)
    code = checker_for(context, routine, pure="an invariant")
    assuming = _assumption(code, node.assuming) if node.assuming else None
    code.scope.in_invariant = True

    target = None
    if node.pattern:
        target = operators.effect_named(code, node.pattern.name)
        if target:
            patterns.pattern(code, node.pattern, target)
    # If the effect is unknown, so are the pattern's names, and the condition would only give more errors.
    if target or not node.pattern:
        routine.body = _returning(code, node.condition)
    routine.guard = patterns.conjunction(node.span, assuming, routine.guard)
    return Invariant(node.name.text, routine, node.timing, target, assuming)


def _returning(code: CodeChecker, condition: s.Expression) -> t.Block:
    return (t.Return(condition.span, code.expect(condition, BOOL)),)


def _assumption(code: CodeChecker, node: s.Expression) -> t.Expression:
    condition = code.expect(node, BOOL)
    parts = list(t.walk(condition))
    has_error = any(isinstance(part, t.Expr) and part.type is UNKNOWN for part in parts)
    if not has_error and not any(map(_may_read_param, parts)):
        code.error(node.span, "`assuming` is about params", "put other conditions in the invariant itself")
    return condition


def _may_read_param(node: t.Node) -> bool:
    return isinstance(node, t.Call) or (isinstance(node, t.Const) and isinstance(node.value, Param))


def metric(context: Context, node: s.Metric) -> Routine:
    """A metric is a number, a truth that counts as 1 or 0, or a member of an enum."""
    routine = Routine(node.name.name, node.span, Role.CHECK, result=INT)
    code = checker_for(context, routine, pure="a metric")
    value = code.check(node.value)
    if value.type is BOOL or isinstance(value.type, Enum):
        routine.result = value.type
    else:
        value = code.fit(value, INT)
    routine.body = (t.Return(value.span, value),)
    if node.says:
        routine.says = t.Text(node.says.span, (node.says.text,))
    return routine


def legality(context: Context, node: s.Legal) -> Routine:
    routine = Routine(node.name.text, node.span, Role.CHECK, result=BOOL)
    if node.form is Legality.DECK:
        routine.parameters = (Local("deck", node.span, _deck_type(context, node)),)
    routine.body = _returning(checker_for(context, routine, pure="a rule of legality"), node.condition)
    return routine


def _deck_type(context: Context, node: s.Legal) -> Type:
    """A rule for decks is run on every deck param, so it sees a list of the narrowest kind that fits them all."""
    decks = [param.type for param in context.program.params.values() if isinstance(param.type, ListOf)]
    if not decks:
        context.error(node.name.span, "there is no deck param for this rule to check")
    shared: Type = UNKNOWN
    for deck in decks:
        shared = common(shared, deck) or shared
    return shared
