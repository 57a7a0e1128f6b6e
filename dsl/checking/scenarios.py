"""Checks `test` blocks. Each line becomes a routine of its own, so that a test can go on while its game waits."""

from collections.abc import Callable, Iterator

from attrs import evolve

from rulebender.dsl.checking.scope import Context, Frame, Scope
from rulebender.dsl.checking.statements import Statements
from rulebender.dsl.diagnostics import RulesError
from rulebender.dsl.parsing import syntax as s
from rulebender.dsl.program import BOOL, Local, Role, Routine, Step, StepVerb, Test, tree as t
from rulebender.dsl.settings import settle
from rulebender.dsl.source import Span

_COMPARISONS = ("==", "<", "<=", ">", ">=", "in", "same design", "empty")
_ABOUT_TEXT = ("offered", "logged", "reported")


def test(context: Context, node: s.Test) -> Test:
    settings, seed = {}, 0
    for setting in node.settings:
        if setting.name.name == "seed" and isinstance(setting.value, s.Number):
            seed = setting.value.value
            continue
        typed = setting.value.text if isinstance(setting.value, s.String) else setting.value.span.text
        try:
            settle(context.program, {setting.name.name: typed}, setting.span)
        except RulesError as error:
            context.problems.found += error.diagnostics * (setting.name.name not in context.lost)
        settings[setting.name.name] = typed
    steps = _Steps(context, f'test "{node.name.text}"')
    return Test(
        node.name.text, node.span, settings, seed, tuple(step for line in node.steps for step in steps.of(line))
    )


class _Steps:
    def __init__(self, context: Context, name: str) -> None:
        self.context, self.name, self.named = context, name, Frame()

    def routine(self, span: Span, body: Callable[[Statements], t.Statement | None], pure: str = "") -> Routine:
        used: list[Local] = []
        routine = Routine(self.name, span, Role.CHECK)
        statement = body(Statements(Scope(self.context, routine, [self.named, Frame(captures=used)], pure)))
        routine.parameters, routine.body = tuple(used), (statement,) if statement else ()
        if isinstance(statement, t.Return) and statement.value:
            routine.result = statement.value.type
        return routine

    def of(self, node: s.Node) -> Iterator[Step]:
        match node:
            case s.Command(verb="answer" | "chance"):
                for label in node.operands:
                    yield Step(
                        StepVerb(node.verb),
                        label.span,
                        text=label.text if isinstance(label, s.String) else label.span.text,
                    )
            case s.Command(verb="expect", operands=(condition,)):
                yield self._expect(condition)
            case s.Command(verb="do", operands=(s.Name(name="start"),)) if "start" not in self.context.program.routines:
                if not self.context.program.main and "game" not in self.context.lost:
                    self.context.error(node.span, "there is no `game` to start")
                yield Step(StepVerb.START, node.span)
            case s.Let():
                yield self._let(node)
            case _:
                yield Step(StepVerb.RUN, node.span, (self.routine(node.span, lambda code: code.statement(node)),))

    def _let(self, node: s.Let) -> Step:
        if node.mutable:
            self.context.error(node.span, "a test's own names cannot change", "write `let`")
        routine = self.routine(node.span, lambda code: code.let(node))
        (let,) = routine.body
        assert isinstance(let, t.Let)
        routine.body, routine.result = (t.Return(node.span, let.value),), let.local.type
        self.named.locals[let.local.name] = let.local
        return Step(StepVerb.RUN, node.span, (routine,), binds=let.local)

    def _expect(self, node: s.Expr) -> Step:
        match node:
            case s.Operator(operator="is" | "is not" as how, operands=(s.String() as text, s.Name(name=word))) if (
                word in _ABOUT_TEXT
            ):
                return Step(StepVerb(word), node.span, text=text.text, wanted=how == "is")
            case s.Operator(operator="is" | "is not" as how, operands=(player, s.Name(name="asked"))):
                who = self.routine(
                    node.span, lambda code: t.Return(node.span, code.expect(player, code.player)), "a test"
                )
                return Step(StepVerb.ASKED, node.span, (who,), wanted=how == "is")
        routine = self.routine(node.span, lambda code: t.Return(node.span, code.expect(node, BOOL)), "an expectation")
        sides = (
            evolve(routine, body=(t.Return(side.span, side),), result=side.type) for side in _sides(routine.body[0])
        )
        return Step(StepVerb.EXPECT, node.span, (routine, *(evolve(side, span=side.body[0].span) for side in sides)))


def _sides(node: t.Node | None) -> list[t.Expression]:
    """The parts of a condition that are worth showing when it fails."""
    match node:
        case t.Return(value=inner) | t.Apply(name="not", arguments=(inner,)):
            return _sides(inner)
        case t.Apply(name="and" | "or"):
            return [side for argument in node.arguments for side in _sides(argument) or [argument]]
        case t.Apply(name=name) if name in _COMPARISONS:
            return list(node.arguments)
    return []
