"""Checks the patterns of hooks, durations and invariants.

A pattern such as `after damage(self, amount) if amount > 2` has a place for each parameter of what is hooked. Each
place either names the argument or says what it must be. The checked hook is a routine that takes all the arguments, and
whose guard is every test of the pattern, joined by `and`. So the interpreter needs to know nothing of patterns.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from attrs import evolve

from rulebender.dsl.checking import operators
from rulebender.dsl.diagnostics import did_you_mean
from rulebender.dsl.parsing import syntax as s
from rulebender.dsl.program import (
    BOOL,
    UNKNOWN,
    Kind,
    Local,
    Operator,
    Routine,
    spell,
    tree as t,
)
from rulebender.dsl.source import Span

if TYPE_CHECKING:
    from rulebender.dsl.checking.statements import CodeChecker


def pattern(code: CodeChecker, node: s.Pattern, target: Routine) -> tuple[int, ...]:
    """Gives the scope's routine its parameters and its guard, and says which arguments must be `self`."""
    routine = code.scope.routine
    routine.parameters = tuple(Local("", node.span, declared.type) for declared in target.parameters)
    if extra := node.arguments[len(target.parameters) :]:
        names = ", ".join(declared.name for declared in target.parameters)
        code.error(extra[0].span, f"this is one too many: `{target.name}` takes ({names})")

    tests = []
    about = []
    with code.purely("a hook's condition"):
        for index, written in enumerate(node.arguments[: len(target.parameters)]):
            if test := match(code, written, target.parameters[index], routine.parameters[index]):
                tests.append(test)
                code.scope.learn(test)
            if _is_own_self(code, written):
                about.append(index)
        if node.guard:
            guard = code.expect(node.guard, BOOL)
            tests.append(guard)
            code.scope.learn(guard)
    routine.guard = conjunction(node.span, *tests)
    return tuple(about)


def _is_own_self(code: CodeChecker, written: s.Node) -> bool:
    """Whether this is the thing that has the hook. In a lasting block, `self` is only a kept local."""
    this = code.scope.routine.this
    is_self = isinstance(written, s.Name) and written.name == "self"
    return is_self and this is not None and this is code.scope.peek("self")


def conjunction(span: Span, *tests: t.Expression | None) -> t.Expression | None:
    """One test that holds if all of those that are given do."""
    given = tuple(test for test in tests if test)
    if len(given) > 1:
        return t.Apply(span, BOOL, Operator.AND, given)
    return given[0] if given else None


def conjuncts(tests: Iterable[t.Expression | None]) -> Iterator[t.Expression]:
    """The tests that are given, with each `and` taken apart."""
    for test in filter(None, tests):
        if isinstance(test, t.Apply) and test.name is Operator.AND:
            yield from test.arguments
        else:
            yield test


def match(code: CodeChecker, written: s.Expression | s.Parameter, declared: Local, own: Local) -> t.Expression | None:
    """The test that one place of a pattern makes, if any. `own` is the hook's parameter for the `declared` one."""
    passed = t.Get(written.span, own.type, own)
    match written:
        case s.Name(name="_"):
            return None
        case s.Name(name=word) if word == declared.name and not code.scope.peek(word):
            _name(code, own, written)
            return None
        case s.Parameter():
            _name(code, own, written.name)
            type_ = code.context.type(written.type)
            if isinstance(type_, Kind) and isinstance(own.type, Kind):
                return operators.is_kind(code, passed, type_, written.span)
            code.fit(passed, type_)
            return None
        case s.Name(name=word) if word in code.program.kinds:
            kind = code.program.kinds[word]
            code.context.refer(written.span, kind)
            return operators.is_kind(code, passed, kind, written.span)
    return _equal_to(code, passed, written, declared)


def _name(code: CodeChecker, parameter: Local, name: s.Name) -> None:
    parameter.name = name.name
    parameter.span = name.span
    code.scope.declare(parameter)


def _equal_to(code: CodeChecker, passed: t.Get, written: s.Expression, declared: Local) -> t.Expression:
    errors = code.context.problems.found
    errors_before = len(errors)
    value = code.check(written, declared.type)
    test = operators.equality(code, passed, value, written.span)
    if not isinstance(written, s.Name):
        return test

    # The author may have meant a new name: say how, and spare them an error at each use of it.
    if len(errors) > errors_before and declared.name and written.name not in ("self", "you"):
        errors[-1] = evolve(errors[-1], hint=_how_to_name(written.name, declared, errors[-1].hint))
    if value.type is UNKNOWN:
        code.scope.declare(Local(written.name, written.span, UNKNOWN))
    return test


def _how_to_name(word: str, declared: Local, usual_hint: str) -> str:
    if misspelt := did_you_mean(word, [declared.name]):
        return misspelt
    typed = f"{word}: {spell(declared.type)}"
    hint = f"this parameter is called `{declared.name}`: write that, or `{typed}` to give it another name"
    if usual_hint.startswith("did you mean"):
        return f"{hint}; or {usual_hint}"
    return hint
