"""Makes a routine of each piece of script in a test."""

from attrs import define, field, frozen

from rulebender.dsl.checking.context import Context
from rulebender.dsl.checking.scope import Frame, Scope
from rulebender.dsl.checking.statements import CodeChecker
from rulebender.dsl.parsing import syntax as s
from rulebender.dsl.parsing.tags import Sign
from rulebender.dsl.program import Kind, Local, Role, Routine, Type, item_of, tree as t
from rulebender.dsl.source import Span

# Where nothing may change, what the code is, for the error.
IN_AN_EXPECTATION = "an expectation"
IN_A_HEADING = "the heading of a block that answers or expects"


class LineChecker(CodeChecker):
    """`deeds` are the places where the line changes something, or asks."""

    def __init__(self, scope: Scope) -> None:
        super().__init__(scope)
        self.deeds: list[Span] = []

    def changes_game(self, span: Span, deed: str) -> None:
        self.deeds.append(span)
        if self.scope.pure == IN_A_HEADING:
            self.error(span, f"{IN_A_HEADING} cannot {deed}", "name this with `let`, on the line above")
        else:
            super().changes_game(span, deed)

    def statement(self, node: s.TestLine) -> t.Statement | None:
        if isinstance(node, s.Expect | s.Answers | s.Check | s.Drawing):
            call = own_call(self.context, node)
            assert call, "a block with steps in it is never checked as one statement"
            return super().statement(call)
        return super().statement(node)


def own_call(context: Context, line: s.TestLine) -> s.Do | None:
    """Within a block, `expect(...)` runs the script's own effect of that name, if it has one."""
    match line:
        case s.Expect(condition=s.Operator(sign=Sign.BRACKETS, operands=arguments)):
            routine = context.program.routines.get("expect")
            if routine and routine.role is not Role.VALUE:
                name = s.Name(Span(line.span.source, line.span.start, line.span.start + len("expect")), "expect")
                return s.Do(line.span, s.Call(line.span, None, name, arguments))
    return None


@frozen
class Line:
    """A piece of script that is being checked. The test's names that it uses become its routine's parameters."""

    code: LineChecker
    _used: list[Local]

    def routine(self, *body: t.Statement | None) -> Routine:
        routine = self.code.scope.routine
        routine.parameters = tuple(self._used)
        routine.body = tuple(filter(None, body))
        return routine

    def giving(self, value: t.Expression, after: t.Statement | None = None) -> Routine:
        routine = self.routine(after, t.Return(self.code.scope.routine.span, value))
        routine.result = value.type
        return routine


@define
class Lines:
    """The lines of one test. `scope` has the names that those so far have given, and what is known of them."""

    context: Context
    name: str
    span: Span
    scope: Scope = field(init=False)

    @scope.default
    def _empty_scope(self) -> Scope:
        return Scope(self.context, Routine(self.name, self.span, Role.CHECK))

    def line(self, span: Span, pure: str = "") -> Line:
        used: list[Local] = []
        frames = [*self.scope.frames, Frame(captures=used)]
        return Line(LineChecker(Scope(self.context, Routine(self.name, span, Role.CHECK), frames, pure)), used)

    def value(self, node: s.Expression, wanted: Type, pure: str) -> Routine:
        line = self.line(node.span, pure)
        return line.giving(line.code.expect(node, wanted))

    def each(self, node: s.Each) -> tuple[Line, t.Query]:
        """The heading of a `for`, whose name is declared in the present frame."""
        heading = self.line(node.span, IN_A_HEADING)
        query = heading.code.each(node)
        self.scope.declare(query.local)
        if isinstance(narrowest := item_of(query.type), Kind):
            self.scope.frames[-1].narrowed[query.local] = narrowest
        return heading, query


def part_of(whole: Routine, value: t.Expression) -> Routine:
    """A routine that gives one expression from within another's code."""
    body = (t.Return(value.span, value),)
    return Routine(whole.name, value.span, whole.role, whole.parameters, value.type, body=body)


def result_of(routine: Routine) -> t.Expression:
    """What a routine that was made by `giving` gives."""
    last = routine.body[-1]
    assert isinstance(last, t.Return) and last.value
    return last.value
