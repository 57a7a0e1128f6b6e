"""Checks `test` blocks.

A test must be able to go on while its game waits: one line starts an effect that asks, and the next line answers. So a
test is not one routine. Each line becomes a step with a routine of its own, and the names that earlier lines gave with
`let` are passed to it as parameters.
"""

from collections.abc import Callable

from attrs import evolve

from rulebender.dsl.checking.context import Context
from rulebender.dsl.checking.scope import Frame, Scope
from rulebender.dsl.checking.statements import CodeChecker
from rulebender.dsl.diagnostics import RulesError
from rulebender.dsl.parsing import syntax as s
from rulebender.dsl.parsing.tags import Sign
from rulebender.dsl.program import BOOL, Local, Operator, Role, Routine, Step, StepVerb, Test, Type, tree as t
from rulebender.dsl.settings import settle
from rulebender.dsl.source import Span

_ABOUT_TEXT = (StepVerb.OFFERED, StepVerb.LOGGED, StepVerb.REPORTED)
_COMPARISONS = (
    Operator.EQUAL,
    Operator.LESS,
    Operator.AT_MOST,
    Operator.GREATER,
    Operator.AT_LEAST,
    Operator.IN,
    Operator.SAME_DESIGN,
    Operator.EMPTY,
)


def test(context: Context, node: s.Test) -> Test:
    settings = {}
    seed = 0
    for setting in node.settings:
        if setting.name.name == "seed" and isinstance(setting.value, s.Number):
            seed = setting.value.value
        else:
            settings[setting.name.name] = _setting(context, setting)

    checker = _LineChecker(context, f'test "{node.name.text}"')
    steps: list[Step] = []
    for line in node.lines:
        steps += checker.steps(line)
    return Test(node.name.text, node.span, settings, seed, tuple(steps))


def _setting(context: Context, setting: s.Setting) -> str:
    """A test's setting is kept as text, and read like one from the command line."""
    name = setting.name.name
    typed = _as_typed(setting.value)
    try:
        settle(context.program, {name: typed}, setting.span)
    except RulesError as error:
        if name not in context.lost:
            context.problems.found += error.diagnostics
    return typed


def _as_typed(node: s.Expression) -> str:
    return node.text if isinstance(node, s.String) else node.span.text


class _LineChecker:
    """Checks the lines of one test, in order."""

    def __init__(self, context: Context, name: str) -> None:
        self.context = context
        self.name = name
        self.named = Frame()  # what the lines so far have named

    def steps(self, line: s.TestLine) -> list[Step]:
        match line:
            case s.Answers():
                verb = StepVerb(line.responder)
                return [Step(verb, label.span, text=_as_typed(label)) for label in line.labels]
            case s.Expect():
                return [self._expect(line.condition)]
            case s.Do(action=s.Name(name="start")) if "start" not in self.context.program.routines:
                return [self._start(line)]
            case s.Let():
                return [self._let(line)]
        routine = self._routine(line.span, lambda code: code.statement(line))
        return [Step(StepVerb.RUN, line.span, (routine,))]

    def _routine(self, span: Span, check: Callable[[CodeChecker], t.Statement | None], pure: str = "") -> Routine:
        """A routine of the one statement that `check` gives. Its parameters are the test's names that it uses."""
        used: list[Local] = []
        routine = Routine(self.name, span, Role.CHECK)
        statement = check(CodeChecker(Scope(self.context, routine, [self.named, Frame(captures=used)], pure)))
        routine.parameters = tuple(used)
        routine.body = (statement,) if statement else ()
        if isinstance(statement, t.Return) and statement.value:
            routine.result = statement.value.type
        return routine

    def _returning(self, span: Span, value: s.Expression, wanted: Type, pure: str) -> Routine:
        return self._routine(span, lambda code: t.Return(span, code.expect(value, wanted)), pure)

    def _start(self, line: s.Do) -> Step:
        if not self.context.program.main and "game" not in self.context.lost:
            self.context.error(line.span, "there is no `game` to start")
        return Step(StepVerb.START, line.span)

    def _let(self, line: s.Let) -> Step:
        """The routine returns the value, and the test keeps it for the later lines."""
        if line.mutable:
            self.context.error(line.span, "a test's own names cannot change", "write `let`")
        routine = self._routine(line.span, lambda code: code.let(line))
        (let,) = routine.body
        assert isinstance(let, t.Let)
        routine.body = (t.Return(line.span, let.value),)
        routine.result = let.local.type
        self.named.locals[let.local.name] = let.local
        return Step(StepVerb.RUN, line.span, (routine,), binds=let.local)

    def _expect(self, condition: s.Expression) -> Step:
        span = condition.span
        match condition:
            case s.Operator(sign=Sign.IS | Sign.IS_NOT, operands=(subject, s.Name(name=word))):
                wanted = condition.sign is Sign.IS
                if isinstance(subject, s.String) and word in _ABOUT_TEXT:
                    return Step(StepVerb(word), span, text=subject.text, wanted=wanted)
                if word == StepVerb.ASKED:
                    player = self._returning(span, subject, self.context.program.kinds["Player"], "a test")
                    return Step(StepVerb.ASKED, span, (player,), wanted=wanted)

        whole = self._returning(span, condition, BOOL, "an expectation")
        routines = [whole]
        for side in _sides(whole.body[0]):
            routines.append(evolve(whole, span=side.span, body=(t.Return(side.span, side),), result=side.type))
        return Step(StepVerb.EXPECT, span, tuple(routines))


def _sides(node: t.Node | None) -> list[t.Expression]:
    """The parts of a condition that are worth showing when it fails."""
    match node:
        case t.Return(value=inner) | t.Apply(name=Operator.NOT, arguments=(inner,)):
            return _sides(inner)
        case t.Apply(name=Operator.AND | Operator.OR):
            sides = []
            for part in node.arguments:
                sides += _sides(part) or [part]
            return sides
        case t.Apply(name=name) if name in _COMPARISONS:
            return list(node.arguments)
    return []
