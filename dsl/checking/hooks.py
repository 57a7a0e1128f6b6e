"""Checks hooks, their patterns, and the blocks that make them last."""

from __future__ import annotations

from typing import TYPE_CHECKING

from attrs import evolve

from rulebender.dsl.checking import operators
from rulebender.dsl.checking.scope import Frame
from rulebender.dsl.parsing import syntax as s
from rulebender.dsl.program import (
    BOOL,
    INT,
    OPERATIONS as OPERATIONS,
    UNKNOWN,
    VOID,
    Assignment,
    Hook,
    Kind,
    ListOf,
    Local,
    Operation,
    Operator,
    Role,
    Routine,
    Timing,
    Until,
    describe,
    fits,
    tree as t,
)
from rulebender.dsl.source import Span

if TYPE_CHECKING:
    from rulebender.dsl.checking.statements import Statements


def hook_routine(node: s.Hook) -> Routine:
    return Routine(f"{node.timing.replace('instead', 'instead of')} {node.pattern.name.name}", node.span, Role.HOOK)


def hook(code: Statements, node: s.Hook) -> Hook | None:
    """Fills in the routine of `code`'s scope."""
    routine = code.scope.routine
    target = operators.routine_named(code, node.pattern.name, "value" if node.timing == "modify" else "effect")
    if not target:
        return None
    code.context.finish(target)
    about = pattern(code, node.pattern, target)
    match node.timing, node.body:
        case "modify", (s.Command(verb=operation, operands=(amount,)) as change,):
            if operation != "set to" and not fits(target.result, INT):
                code.error(change.span, f"`{target.name}` gives {describe(target.result)}", "only `set to` works on it")
            with code.purely("a modifier"):
                routine.result = target.result
                routine.body = (t.Return(change.span, code.expect(amount, target.result)),)
            return Hook(Timing.MODIFY, target, routine, Operation(operation), about)
        case "instead", _:
            code.scope.replacing, routine.result = target, target.result
    routine.body = code.block(node.body)
    if node.timing == "after":
        lists = [local for local in routine.parameters if isinstance(local.type, ListOf)]
        for use in t.walk(routine.body):
            if isinstance(use, t.Get) and use.local in lists:
                code.error(use.span, "a list does not last until a trigger resolves", "use it in the `if`, or `before`")
    return Hook(Timing(node.timing), target, routine, about=about)


def pattern(code: Statements, node: s.Pattern, target: Routine) -> tuple[int, ...]:
    """Gives the scope's routine its parameters and its guard, and says which arguments must be `self`."""
    routine, scope = code.scope.routine, code.scope
    routine.parameters = tuple(Local("", node.span, declared.type) for declared in target.parameters)
    tests, about = [], []
    if extra := node.arguments[len(target.parameters) :]:
        names = ", ".join(declared.name for declared in target.parameters)
        code.error(extra[0].span, f"this is one too many: `{target.name}` takes ({names})")
    with code.purely("a hook's condition"):
        for index, (given, declared) in enumerate(zip(node.arguments, target.parameters, strict=False)):
            if test := _match(code, given, declared, routine.parameters[index]):
                tests.append(test)
                scope.learn(test)
            if (
                isinstance(given, s.Name)
                and given.name == "self"
                and routine.this
                and routine.this is scope.peek("self")
            ):
                about.append(index)
        if node.guard:
            tests.append(code.expect(node.guard, BOOL))
            scope.learn(tests[-1])
    routine.guard = conjunction(node.span, tests)
    return tuple(about)


def conjunction(span: Span, tests: list[t.Expression]) -> t.Expression | None:
    return t.Apply(span, BOOL, Operator.AND, tuple(tests)) if len(tests) > 1 else next(iter(tests), None)


def _match(code: Statements, given: s.Expr | s.Parameter, declared: Local, local: Local) -> t.Expression | None:
    passed = t.Get(given.span, local.type, local)
    match given:
        case s.Name(name="_"):
            return None
        case s.Name(name=word) if word == declared.name and not code.scope.peek(word):
            local.name, local.span = word, given.span
            code.scope.declare(local)
            return None
        case s.Parameter():
            local.name, local.span = given.name.name, given.name.span
            code.scope.declare(local)
            type_ = code.context.type(given.type)
            if isinstance(type_, Kind) and isinstance(local.type, Kind):
                return operators.is_kind(code, passed, type_, given.span, BOOL)
            code.fit(passed, type_)
            return None
        case s.Name(name=word) if word in code.program.kinds:
            code.context.refer(given.span, kind := code.program.kinds[word])
            return operators.is_kind(code, passed, kind, given.span, BOOL)
    errors = code.context.problems.found
    before = len(errors)
    wanted = code.check(given, local.type)
    if isinstance(given, s.Name) and wanted.type is UNKNOWN:
        # The author may have meant a new name: say how, and spare them an error at each use of it.
        if len(errors) > before and not errors[-1].hint:
            errors[-1] = evolve(errors[-1], hint=f"this parameter is called `{declared.name}`")
        code.scope.declare(Local(given.name, given.span, UNKNOWN))
    return operators.equality(code, passed, wanted, given.span)


def lasting(code: Statements, node: s.Lasting) -> t.Lasting:
    captures: list[Local] = []
    outer = code.scope

    def inner(routine: Routine) -> Statements:
        routine.card = outer.routine.card
        frames = [*outer.frames, Frame(captures=captures), Frame()]
        return type(code)(evolve(outer, routine=routine, frames=frames, replacing=None, in_lasting=True, loops=0))

    def timer(timing: str, until: s.Pattern, action: t.Statement, *given: t.Expression) -> list[Hook]:
        timing_code = inner(routine := Routine(f"until {until.name.name}", until.span, Role.HOOK, body=(action,)))
        if target := operators.routine_named(timing_code, until.name, "effect"):
            pattern(timing_code, until, target)
            routine.guard = conjunction(until.span, [*given, *([routine.guard] if routine.guard else [])])
        return [Hook(Timing(timing), target, routine)] if target else []

    timers, armed, leaves = [], None, None
    match node.until:
        case s.Until(form="end next", what=s.Pattern() as until):
            captures.append(armed := Local("", until.span, BOOL, mutable=True))
            started = t.Get(until.span, BOOL, armed)
            timers += timer(
                "starts", until, t.Assign(until.span, started, Assignment.SET, t.Const(until.span, BOOL, True))
            )
            timers += timer("ends", until, t.Expire(until.span), started)
        case s.Until(form=form, what=s.Pattern() as until):
            timers += timer("ends" if form == "end" else "starts", until, t.Expire(until.span))
        case s.Until(what=s.Expr() as thing):
            leaves = code.expect(thing, code.thing)
    hooks = tuple(found for one in node.hooks if (found := hook(inner(hook_routine(one)), one)))
    afterwards = None
    if node.afterwards:
        afterwards = Routine("afterwards", node.afterwards[0].span, Role.HOOK, result=VOID)
        afterwards.body = inner(afterwards).block(node.afterwards)
    for local in captures:
        if isinstance(local.type, ListOf):
            code.error(node.span, f"a lasting hook cannot keep the list `{local.name}`", "make one for each item")
    if node.once and node.hooks and all(one.timing == "modify" for one in node.hooks):
        code.error(node.span, "reading a value uses nothing up, so `once` needs a hook that fires", "add an `after`")
    form = node.until.form if node.until else ""
    return t.Lasting(
        node.span, node.once, Until(form), tuple(timers), armed, leaves, hooks, afterwards, tuple(captures)
    )
