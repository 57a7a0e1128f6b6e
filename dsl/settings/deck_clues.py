"""Takes a `legal deck` rule apart, into small routines that can say why a deck breaks it.

The rule is followed down through `and`, `or` and `not` to each part that could be at fault. A part that is about each
card gives the cards for which it fails, and a comparison gives its figures. interpreter/illegal_decks.py runs them.
"""

from collections.abc import Iterator
from enum import StrEnum

from attrs import evolve, frozen

from rulebender.dsl.program import (
    BOOL,
    INT,
    Kind,
    ListOf,
    Local,
    Operator,
    Param,
    Primitive,
    Role,
    Routine,
    item_of,
    tree as t,
)

_DEEPEST_CALL = 3
_COMPARISONS = (Operator.EQUAL, Operator.LESS, Operator.AT_MOST, Operator.GREATER, Operator.AT_LEAST)


class Finding(StrEnum):
    """What a clue's routine gives."""

    FIGURE = "figure"  # one side of a comparison
    SIZE = "size"  # the number of cards in the deck
    AT_FAULT = "at fault"
    COUNTED = "counted"  # the cards that make a count too high
    REPEATED = "repeated"  # a list that should have no card twice


@frozen
class Clue:
    """It bears on a deck for which it `applies`. Its `details` take one of the items at fault, after the deck."""

    finding: Finding
    applies: Routine
    routine: Routine
    details: tuple["Clue", ...] = ()

    def routines(self) -> Iterator[Routine]:
        yield from (self.applies, self.routine)
        for detail in self.details:
            yield from detail.routines()


def clues_to(rule: Routine) -> list[Clue]:
    (last,) = rule.body
    assert isinstance(last, t.Return) and last.value
    return list(_Search(rule, rule.parameters).clues(last.value, wanted=True))


@frozen
class _Search:
    """A place within a rule, which is at fault if all the `failures` are true. `lets` name the arguments of values."""

    rule: Routine
    parameters: tuple[Local, ...]
    lets: tuple[t.Let, ...] = ()
    failures: tuple[t.Expression, ...] = ()
    calls: int = 0

    def clues(self, part: t.Expression, wanted: bool) -> Iterator[Clue]:
        here = self._given(_unlike(part, wanted))
        match part:
            case t.Apply(name=Operator.NOT, arguments=(inner,)):
                yield from self.clues(inner, not wanted)
            case t.Apply(name=Operator.AND | Operator.OR):
                for inner in part.arguments:
                    yield from here.clues(inner, wanted)
            case t.Apply(name=Operator.IF, arguments=(test, then, otherwise)):
                yield from self._given(test).clues(then, wanted)
                yield from self._given(_unlike(test, True)).clues(otherwise, wanted)
            case t.Apply(name=Primitive.ALL, arguments=(t.Query() as query,)) if wanted:
                yield from here._each(query, Primitive.ALL)
            case t.Apply(name=Primitive.ANY, arguments=(t.Query() as query,)) if not wanted and _holds_truths(query):
                yield from here._each(query, Primitive.ANY)
            case t.Apply(name=Primitive.ANY, arguments=(items,)) if not wanted and not _holds_truths(items):
                yield here._clue(Finding.AT_FAULT, items)
            case t.Apply(name=Operator.EMPTY, arguments=(items,)) if wanted:
                yield here._clue(Finding.AT_FAULT, items)
            case t.Apply(name=Operator.IN, arguments=(item, _)) if not wanted:
                yield here._clue(Finding.AT_FAULT, t.Apply(item.span, ListOf(item.type), Operator.LIST, (item,)))
            case t.Apply(name=name) if name in _COMPARISONS:
                yield from here._comparison(part, wanted)
            case t.Call(routine=Routine(body=(t.Return(value=t.Expr() as result),))) if self.calls < _DEEPEST_CALL:
                pairs = zip(part.routine.parameters, part.arguments, strict=True)
                lets = tuple(t.Let(part.span, parameter, argument) for parameter, argument in pairs)
                yield from evolve(here, lets=self.lets + lets, calls=self.calls + 1).clues(result, wanted)

    def _given(self, condition: t.Expression) -> "_Search":
        return evolve(self, failures=(*self.failures, condition))

    def _routine(self, value: t.Expression) -> Routine:
        body: t.Block = (*self.lets, t.Return(value.span, value))
        return Routine(self.rule.name, value.span, Role.CHECK, self.parameters, value.type, body=body)

    def _clue(self, finding: Finding, value: t.Expression, details: tuple[Clue, ...] = ()) -> Clue:
        applies = t.Apply(value.span, BOOL, Operator.AND, (t.Const(value.span, BOOL, True), *self.failures))
        return Clue(finding, self._routine(applies), self._routine(value), details)

    def _each(self, query: t.Query, function: Primitive) -> Iterator[Clue]:
        """For a failed `all(...)` or `not any(...)`: the items that it fails for, each with its own figures."""
        if not query.result:
            return
        test = query.result
        if isinstance(test.type, ListOf):  # it comes from a further `for`
            test = t.Apply(test.span, BOOL, function, (test,))
        wanted = function is Primitive.ALL
        items = ListOf(query.local.type)
        candidates = evolve(query, type=items, result=None)
        at_fault = t.Query(query.span, items, query.local, candidates, where=_unlike(test, wanted))
        for_one = evolve(self, parameters=(*self.parameters, query.local), failures=())
        figures = (clue for clue in for_one.clues(test, wanted) if clue.finding is Finding.FIGURE)
        yield self._clue(Finding.AT_FAULT, at_fault, tuple(figures))

    def _comparison(self, node: t.Apply, wanted: bool) -> Iterator[Clue]:
        for side in node.arguments:
            is_as_written = isinstance(side, t.Const) and not isinstance(side.value, Param)
            if is_as_written or isinstance(side.type, ListOf):
                continue
            match side:
                case t.Apply(name=Primitive.COUNT, arguments=(items,)) if t.is_use_of(self.parameters[0], items):
                    yield self._clue(Finding.SIZE, side)
                case t.Apply(name=Primitive.COUNT, arguments=(items,)):
                    yield self._clue(Finding.FIGURE, side)
                    yield from self._counted(node, wanted, side, items)
                case t.Apply(name=Primitive.MAX | Primitive.MIN, arguments=(t.Query() as query,)):
                    yield from self._extreme(node, wanted, side, query)
                case _:
                    yield self._clue(Finding.FIGURE, side)

    def _counted(self, node: t.Apply, wanted: bool, count: t.Expression, items: t.Expression) -> Iterator[Clue]:
        (other,) = (side for side in node.arguments if side is not count)
        is_high = _is_too_high(node, wanted, count)
        match items, other:
            case t.Apply(name=Primitive.DISTINCT, arguments=(listed,)), t.Apply(name=Primitive.COUNT) if not is_high:
                yield self._clue(Finding.REPEATED, listed)
                return
        if not isinstance(item_of(items.type), Kind):
            return
        if is_high:
            yield self._clue(Finding.COUNTED, items)
        elif is_high is None:
            is_greater = t.Apply(count.span, BOOL, Operator.GREATER, (count, other))
            yield self._given(is_greater)._clue(Finding.COUNTED, items)

    def _extreme(self, node: t.Apply, wanted: bool, extreme: t.Apply, query: t.Query) -> Iterator[Clue]:
        """A limit on the highest of some numbers, or on the lowest, is a limit on each."""
        is_a_limit = _is_too_high(node, wanted, extreme) == (extreme.name is Primitive.MAX)
        if not is_a_limit or not query.result or query.result.type is not INT:
            yield self._clue(Finding.FIGURE, extreme)
            return
        sides = tuple(query.result if side is extreme else side for side in node.arguments)
        for_each = evolve(query, result=evolve(node, arguments=sides))
        yield from self._each(for_each, Primitive.ALL if wanted else Primitive.ANY)


def _is_too_high(comparison: t.Apply, wanted: bool, side: t.Expression) -> bool | None:
    """Whether this side of a comparison that failed was too high, or too low. An equality does not tell."""
    if comparison.name is Operator.EQUAL:
        return None
    says_left_is_lower = comparison.name in (Operator.LESS, Operator.AT_MOST)
    left_was_too_high = says_left_is_lower == wanted
    return left_was_too_high == (side is comparison.arguments[0])


def _unlike(condition: t.Expression, wanted: bool) -> t.Expression:
    """What is true when a condition is not as wanted."""
    return t.Apply(condition.span, BOOL, Operator.NOT, (condition,)) if wanted else condition


def _holds_truths(items: t.Expression) -> bool:
    return item_of(items.type) is BOOL
