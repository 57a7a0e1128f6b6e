"""Checks `test` blocks.

A test must be able to go on while its game waits: one line starts an effect that asks, and the next line answers. So a
test is not one routine. Each statement becomes a step with a routine of its own, and the names that earlier lines gave
are passed to it as parameters.

A loop or an `if` is one statement like any other, whose questions are answered by the lines after it. But if it has
lines that only a test can run, such as `answer`, it is *stepped*: it becomes a step that holds other steps.
"""

from collections.abc import Iterable, Iterator
from functools import reduce

from rulebender.dsl import limits
from rulebender.dsl.checking.context import Context
from rulebender.dsl.checking.scenario_conditions import ConditionChecker, as_expression, label, observes
from rulebender.dsl.checking.scenario_lines import IN_A_HEADING, IN_AN_EXPECTATION, Line, Lines, own_call
from rulebender.dsl.checking.scenario_properties import binder, span_of_block, varied_setting
from rulebender.dsl.diagnostics import RulesError
from rulebender.dsl.parsing import syntax as s
from rulebender.dsl.program import (
    INT,
    Assignment,
    ListOf,
    Local,
    Operator,
    Primitive,
    Routine,
    steps as st,
    tree as t,
)
from rulebender.dsl.program.steps import Test
from rulebender.dsl.settings import settle
from rulebender.dsl.source import Span


def test(context: Context, node: s.Test) -> Test:
    settings = {}
    seed = 0
    varied = []
    for setting in node.settings:
        if isinstance(setting, s.AnySetting):
            varied.append(varied_setting(context, setting, node))
        elif setting.name.name == "seed" and isinstance(setting.value, s.Number):
            seed = setting.value.value
        else:
            settings[setting.name.name] = _setting(context, setting)

    checker = _StepChecker(Lines(context, f'test "{node.name.text}"', node.span))
    steps = checker.steps(node.lines)
    return Test(node.name.text, node.span, settings, seed, steps, span_of_block(node.lines), tuple(varied))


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


class _StepChecker:
    """Checks the lines of one test, in order."""

    def __init__(self, lines: Lines) -> None:
        self.lines = lines
        self.context = lines.context
        self.scope = lines.scope
        self.headings = ConditionChecker(lines, IN_A_HEADING)
        self.stepped_loops = 0  # around the present line

    def steps(self, lines: Iterable[s.TestLine]) -> st.Steps:
        steps: list[st.Step] = []
        for line in lines:
            if isinstance(line, s.Answers):
                steps += [st.Answer(each.span, line.responder, label(self.lines, each)) for each in line.labels]
            else:
                steps.append(self._step(line))
        return tuple(steps)

    def _step(self, line: s.Statement | s.Expect | s.Check | s.Drawing) -> st.Step:
        match line:
            case s.Expect():
                if self.scope.depth and (call := own_call(self.context, line)):
                    return self._run(call)
                condition = ConditionChecker(self.lines, IN_AN_EXPECTATION).expectation(line.condition)
                return st.Expect(line.condition.span, condition)
            case s.Check():
                return self._check(line)
            case s.ForAny():
                return self._for_any(line)
            case s.AnyPosition():
                return self._any_position(line)
            case s.AnyAnswer():
                return st.AnyAnswer(line.span)
            case s.Do() if self._is_start(line):
                self._need_game(line)
                return st.Start(line.span)
            case s.Break() if self.stepped_loops:
                return st.Break(line.span)
            case s.If() if self._is_stepped(line):
                return self._if(line)
            case s.For() if self._is_stepped(line):
                return self._for(line)
            case s.Repeat() if self._is_stepped(line):
                times = self.lines.value(line.times, INT, IN_A_HEADING)
                return st.Repeat(line.span, times, self._loop_body(line))
            case s.While() if self._is_stepped(line):
                return self._while(line)
        return self._run(line)

    def _check(self, line: s.Check) -> st.Check:
        invariants = self.context.program.invariants
        name = line.invariant.text
        if name not in invariants:
            self.context.unknown(line.invariant.span, name, f'there is no invariant named "{name}"', invariants)
        return st.Check(line.span, invariants.get(name))

    def _need_game(self, line: s.Node) -> None:
        if not self.context.program.main and "game" not in self.context.lost:
            self.context.error(line.span, "there is no `game` to start")

    def _is_start(self, line: s.Do) -> bool:
        is_named_so = isinstance(line.action, s.Name) and line.action.name == "start"
        return is_named_so and "start" not in self.context.program.routines

    # ------------------------------------------------------------ stepped blocks

    def _is_stepped(self, statement: s.Statement) -> bool:
        within = list(_lines_within(statement))
        names = {line.name.name for line, _ in within if isinstance(line, s.Let)}
        names |= {line.each.name.name for line, _ in within if isinstance(line, s.For)}
        leaves_loop = any(isinstance(line, s.Break) and not is_in_a_loop for line, is_in_a_loop in within)
        if leaves_loop and self.stepped_loops:
            return True
        return any(self._is_for_tests_only(line, names) for line, _ in within)

    def _is_for_tests_only(self, line: s.TestLine, inner_names: set[str]) -> bool:
        match line:
            case s.Answers() | s.Expect() | s.Check():
                return not own_call(self.context, line)
            case s.ForAny() | s.AnyPosition() | s.AnyAnswer():
                return True
            case s.Do():
                return self._is_start(line)
            case s.If():
                return any(observes(self.lines, condition, inner_names) for condition, _ in line.branches)
            case s.While():
                return line.condition is not None and observes(self.lines, line.condition, inner_names)
        return False

    def _block(self, lines: s.Block, given: st.Condition | None = None) -> st.Steps:
        if lines and self.scope.depth >= limits.NESTING:
            self.context.error(lines[0].span, f"this is nested over the limit of {limits.NESTING}")
            return ()
        self.scope.depth += 1
        with self.scope.block(as_expression(given) if given else None):
            steps = self.steps(lines)
        self.scope.depth -= 1
        return steps

    def _if(self, line: s.If) -> st.If:
        branches = []
        with self.scope.block():
            for written, body in line.branches:
                condition = self.headings.condition(written)
                branches.append((condition, self._block(body, given=condition)))
                self.scope.learn(as_expression(condition), holds=False)
            otherwise = self._block(line.otherwise)

        # After `if card is not Hero: break`, the rest of the block knows that the card is a Hero.
        for condition, steps in branches:
            if not any(isinstance(step, st.Break) for step in steps):
                break
            self.scope.learn(as_expression(condition), holds=False)
        return st.If(line.span, tuple(branches), otherwise)

    def _for(self, line: s.For) -> st.For:
        with self.scope.block():
            heading, query = self.lines.each(line.each)
            return st.For(line.span, query.local, heading.giving(query), self._loop_body(line))

    def _while(self, line: s.While) -> st.While:
        condition = self.headings.condition(line.condition) if line.condition else None
        return st.While(line.span, condition, self._loop_body(line))

    def _loop_body(self, line: s.For | s.Repeat | s.While) -> st.Steps:
        self.stepped_loops += 1
        body = self._block(line.body)
        self.stepped_loops -= 1
        return body

    def _for_any(self, line: s.ForAny) -> st.ForAny:
        with self.scope.block():
            binders = tuple(binder(self.lines, each) for each in line.each)
            return st.ForAny(line.span, binders, self._block(line.body), span_of_block(line.body))

    def _any_position(self, line: s.AnyPosition) -> st.AnyPosition:
        self._need_game(line)
        where = self.headings.condition(line.where) if line.where else None
        return st.AnyPosition(line.span, where, self._block(line.body, given=where), span_of_block(line.body))

    # ------------------------------------------------------------ single statements

    def _run(self, node: s.Statement) -> st.Run:
        line = self.lines.line(node.span)
        statement = line.code.statement(node)
        assignments = self._assignments_to_names(statement)
        pure = set(line.code.deeds) <= {assignment.span for assignment in assignments}
        match statement:
            case t.Let(local=local, value=value):
                self.scope.declare(local)
                return st.Run(node.span, line.giving(value), pure, binds=local)
            case t.Assign(target=t.Get(local=local), operator=Assignment.SET, value=value):
                return st.Run(node.span, _without_parameter(line, local, value), pure, binds=local)

        changed = tuple(dict.fromkeys(assignments.values()))
        if not statement or not changed or not t.falls_through((statement,)):
            return st.Run(node.span, line.routine(statement), pure, changes=changed)
        return st.Run(node.span, line.giving(_as_one_list(node.span, changed), statement), pure, changes=changed)

    def _assignments_to_names(self, statement: t.Statement | None) -> dict[t.Assign, Local]:
        """Those within a statement that change a name which an earlier line of the test gave."""
        found = {}
        in_hooks: set[t.Node] = set()
        for node in t.walk(statement):
            if isinstance(node, t.Lasting):
                in_hooks.update(t.walk(node))
            if not isinstance(node, t.Assign) or not isinstance(node.target, t.Get):
                continue
            local = node.target.local
            if self.scope.peek(local.name) is not local:
                continue
            found[node] = local
            if node in in_hooks and local.mutable:
                message = f"a lasting hook would change only its own copy of `{local.name}`"
                self.context.error(node.span, message, "declare the `var` outside the test")
        return found


def _lines_within(statement: s.Statement) -> Iterator[tuple[s.TestLine, bool]]:
    """The statement and the lines of its `if`s and loops, each with whether it lies in one of those loops."""
    waiting: list[tuple[s.TestLine, bool]] = [(statement, False)]
    while waiting:
        line, is_in_a_loop = waiting.pop()
        yield line, is_in_a_loop
        if isinstance(line, s.If):
            for block in (*(body for _, body in line.branches), line.otherwise):
                waiting += [(inner, is_in_a_loop) for inner in block]
        elif isinstance(line, s.For | s.Repeat | s.While):
            waiting += [(inner, True) for inner in line.body]


def _without_parameter(line: Line, assigned: Local, value: t.Expression) -> Routine:
    """The routine of an assignment. It needs no earlier value, unless it reads that."""
    routine = line.giving(value)
    routine.result = assigned.type
    if not any(t.is_use_of(assigned, node) for node in t.walk(value)):
        routine.parameters = tuple(local for local in routine.parameters if local is not assigned)
    return routine


def _as_one_list(span: Span, names: Iterable[Local]) -> t.Expression:
    """A routine has one result, so it gives the values of several names as a list of plain numbers."""
    numbers = ListOf(INT)
    pieces: list[t.Expression] = []
    for local in names:
        value = t.use_of(local)
        if isinstance(local.type, ListOf):
            pieces += [t.Apply(span, numbers, Operator.LIST, (t.Apply(span, INT, Primitive.COUNT, (value,)),)), value]
        else:
            pieces.append(t.Apply(span, numbers, Operator.LIST, (value,)))
    return reduce(lambda left, right: t.Apply(span, numbers, Operator.JOIN, (left, right)), pieces)
