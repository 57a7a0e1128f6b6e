"""Writes small pieces of code without jumps.

In a game, whether a square is free or a card follows suit is a matter of chance. So the processor often guesses wrong
at such a jump, and each wrong guess costs as much as dozens of instructions. It is quicker to do the work either way,
and then keep or drop the result. LLVM cannot do that for us, as it does not know that any index is safe to read.
"""

from collections.abc import Callable, Iterator

from rulebender.interpreter import core_language as c
from rulebender.interpreter.core_language import Operator
from rulebender.interpreter.engines.native.arena import Outcome
from rulebender.interpreter.engines.native.arithmetic import operate
from rulebender.interpreter.engines.native.arrays import Arrays
from rulebender.interpreter.engines.native.instructions import Instructions, Operand

# In operations, roughly.
_MOST_COST = 24
_MOST_COST_OF_A_LOOP = 130
_MOST_TURNS = 9
_TOO_DEAR = 1_000

_ALWAYS = "true"


def is_cheap(statement: c.If) -> bool:
    """Whether all that it does is to set a few variables, or to add a few items to an array."""
    then = list(_doing(statement.then))
    otherwise = list(_doing(statement.otherwise))
    match then, otherwise:
        case [c.Push(array, values)], [] if array is not c.Array.FRAMES:
            return sum(map(_cost, values)) <= _MOST_COST
    return bool(then) and _cost_of_sets(then + otherwise) <= _MOST_COST and not _may_fail((*then, *otherwise))


def counter_values(loop: c.While, known: dict[str, int]) -> tuple[str, range] | None:
    """The counter of a short and cheap loop that may stop early, as those of `any` and `all` do, and its values.

    `known` has the variables that were last set to constants.
    """
    body = list(_doing(loop.body))
    match loop.test, body:
        case (
            c.Op(Operator.AND, c.Op(Operator.LESS, str() as counter, int() as stop), going_on),
            [*turn, c.Set(advanced, c.Op(Operator.ADD, added_to, int() as step))],
        ) if counter == advanced == added_to and counter in known and step > 0:
            values = range(known[counter], stop, step)
            cost = len(values) * (_cost(going_on) + _cost_of_sets(turn))
            is_plain = all(isinstance(each, c.Set) and each.variable != counter for each in turn)
            if len(values) <= _MOST_TURNS and cost <= _MOST_COST_OF_A_LOOP and is_plain:
                return counter, values
    return None


def _doing(block: c.Block) -> Iterator[c.Statement]:
    return (statement for statement in block if not isinstance(statement, c.Line | c.Recording))


def _may_fail(code: object) -> bool:
    return any(isinstance(node, c.Fail) for node in c.nodes(code))


def _cost_of_sets(statements: list[c.Statement]) -> int:
    return sum(1 + _cost(each.value) if isinstance(each, c.Set) else _TOO_DEAR for each in statements)


def _cost(value: c.Expr) -> int:
    cost = 0
    for node in c.nodes(value):
        match node:
            case c.Call() | c.Dispatch() | c.Dot() | c.Unary() | c.Op(Operator.DIVIDE | Operator.REMAINDER):
                return _TOO_DEAR
            case c.Load() | c.Size() | c.Op() | c.Cond():
                cost += 1
    return cost


class Branchless:
    """An `active` is a truth: whether the code would have been reached. A failure counts only where that holds.

    `plain_value` writes an expression in the usual way.
    """

    def __init__(self, out: Instructions, arrays: Arrays, plain_value: Callable[[c.Expr], Operand]) -> None:
        self._out = out
        self._arrays = arrays
        self._plain_value = plain_value
        self._failures: list[str] = []

    def write_if(self, statement: c.If) -> None:
        if _cost(statement.test) <= _MOST_COST and not _may_fail(statement.test):
            holds = self._truth(self._value(statement.test, _ALWAYS))
        else:
            holds = self._truth(self._plain_value(statement.test))
        self._statements(statement.then, holds)
        self._statements(statement.otherwise, self._negation(holds))
        self._check_failures()

    def write_loop(self, loop: c.While, counter: str, values: range) -> None:
        assert isinstance(loop.test, c.Op)
        *turn, _advance = _doing(loop.body)
        active = _ALWAYS
        reached: Operand = values.start
        for value in values:
            self._out.assign(counter, value)
            active = self._both(active, self._truth(self._value(loop.test.right, active)))
            self._statements(tuple(turn), active)
            reached = self._select(active, value + values.step, reached)
        self._out.assign(counter, reached)
        self._check_failures()

    def _statements(self, block: c.Block, active: str) -> None:
        for statement in _doing(block):
            if isinstance(statement, c.Push):
                self._arrays.push_if(active, statement.array, [self._value(each, active) for each in statement.values])
            else:
                assert isinstance(statement, c.Set)
                value = self._value(statement.value, active)
                self._out.assign(statement.variable, self._select(active, value, self._out.fetch(statement.variable)))

    def _value(self, node: c.Expr, active: str) -> Operand:
        if not _has_a_branch(node):
            return self._plain_value(node)
        match node:
            case c.Load(array, index):
                return self._arrays.load(self._arrays.item(array, self._value(index, active), 0))
            case c.Op(Operator.AND, left, right):
                return self._choice(self._value(left, active), right, 0, active)
            case c.Op(Operator.OR, left, right):
                first = self._value(left, active)
                holds = self._truth(first)
                return self._select(holds, first, self._value(right, self._both(active, self._negation(holds))))
            case c.Op(operator, left, right):
                return operate(self._out, operator, self._value(left, active), self._value(right, active))
            case c.Cond(test, then, otherwise):
                return self._choice(self._value(test, active), then, otherwise, active)
        assert isinstance(node, c.Fail)
        self._failures.append(active)
        return 0

    def _choice(self, test: Operand, then: c.Expr, otherwise: c.Expr, active: str) -> str:
        holds = self._truth(test)
        one = self._value(then, self._both(active, holds))
        other = self._value(otherwise, self._both(active, self._negation(holds)))
        return self._select(holds, one, other)

    def _check_failures(self) -> None:
        if self._failures:
            failed = "false"
            for failure in self._failures:
                failed = self._out.let(f"or i1 {failed}, {failure}")
            self._out.require(f"eq i1 {failed}, false", Outcome.FAILED)
            self._failures.clear()

    def _truth(self, value: Operand) -> str:
        return self._out.let(f"icmp ne i64 {value}, 0")

    def _negation(self, truth: str) -> str:
        return self._out.let(f"xor i1 {truth}, true")

    def _both(self, one: str, other: str) -> str:
        return other if one == _ALWAYS else self._out.let(f"and i1 {one}, {other}")

    def _select(self, truth: str, then: Operand, otherwise: Operand) -> str:
        return self._arrays.select(truth, then, otherwise)


def _has_a_branch(value: c.Expr) -> bool:
    for node in c.nodes(value):
        match node:
            case c.Cond() | c.Fail() | c.Op(Operator.AND | Operator.OR):
                return True
    return False
