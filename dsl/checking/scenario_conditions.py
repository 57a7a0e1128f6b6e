"""Checks the conditions of a test, and its labels.

A test can ask what no script can: who is asked, what is offered, logged or reported, and what a player knows. These
*observations* are answered by whatever runs the test, and not by the engine. So a condition is taken apart at each
`and`, `or` and `not`, and what is left are observations, and plain conditions that become routines.
"""

from collections.abc import Container
from enum import StrEnum
from typing import assert_never

from attrs import frozen

from rulebender.dsl import limits
from rulebender.dsl.checking.scenario_lines import IN_AN_EXPECTATION, Lines, part_of, result_of
from rulebender.dsl.parsing import syntax as s
from rulebender.dsl.parsing.tags import OBSERVATIONS, Sign
from rulebender.dsl.program import (
    BOOL,
    UNKNOWN,
    Deck,
    FieldRole,
    Kind,
    ListOf,
    Operator,
    Param,
    Routine,
    describe,
    item_of,
    steps as st,
    tree as t,
)

_CONNECTIVES = (Sign.AND, Sign.OR, Sign.NOT, Sign.BRACKETS)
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


class _Word(StrEnum):
    """What follows the `is` of an observation."""

    ASKED = "asked"
    OFFERED = "offered"
    LOGGED = "logged"
    REPORTED = "reported"


@frozen
class ConditionChecker:
    """`place` is where the conditions stand, for errors: in an expectation, or in the heading of a block."""

    lines: Lines
    place: str

    def expectation(self, node: s.Expression) -> st.Condition:
        """An observation that is the whole of an `expect` is one, whatever names the script has."""
        word = _word_after_is(node)
        if word and isinstance(node, s.Operator) and (word is _Word.ASKED or isinstance(node.operands[0], s.String)):
            return self._is(node, word)
        return self.condition(node)

    def condition(self, node: s.Expression, depth: int = 0) -> st.Condition:
        if not isinstance(node, s.Operator):
            return self._holds(node)
        if depth >= limits.NESTING:
            self.lines.context.error(node.span, f"this is nested over the limit of {limits.NESTING}")
            return st.AllOf(node.span, ())
        match node.sign:
            case Sign.BRACKETS:
                return self.condition(node.operands[0], depth + 1)
            case Sign.NOT:
                return st.Not(node.span, self.condition(node.operands[0], depth + 1))
            case Sign.AND | Sign.OR:
                return self._chain(node, depth + 1)
            case Sign.ONLY:
                return st.OnlyOffered(node.span, tuple(map(self._label_of, node.operands)))
            case Sign.KNOWS | Sign.DOES_NOT_KNOW:
                player, subject = node.operands
                denied = node.sign is Sign.DOES_NOT_KNOW
                return st.Knows(node.span, self._player(player), self._knowable(subject), denied)
            case Sign.IS_LOGGED_FOR | Sign.IS_NOT_LOGGED_FOR:
                words, reader = node.operands
                logged = st.Logged(node.span, self._label_of(words), self._player(reader))
                return logged if node.sign is Sign.IS_LOGGED_FOR else st.Not(node.span, logged)
        word = _observed_word(self.lines, node)
        return self._is(node, word) if word else self._holds(node)

    def _chain(self, node: s.Operator, depth: int) -> st.Condition:
        last_first = []
        rest: s.Expression = node
        while isinstance(rest, s.Operator) and rest.sign is node.sign:
            rest, last = rest.operands
            last_first.append(last)
        last_first.append(rest)

        conditions = []
        scope = self.lines.scope
        with scope.block():
            for written in reversed(last_first):
                conditions.append(self.condition(written, depth))
                scope.learn(as_expression(conditions[-1]), holds=node.sign is Sign.AND)
        joined = st.AllOf if node.sign is Sign.AND else st.AnyOf
        return joined(node.span, tuple(conditions))

    def _holds(self, node: s.Expression) -> st.Holds:
        whole = self.lines.value(node, BOOL, self.place)
        return st.Holds(node.span, whole, tuple(part_of(whole, side) for side in _sides(result_of(whole))))

    def _is(self, node: s.Operator, word: _Word) -> st.Condition:
        subject, _ = node.operands
        observed: st.Condition
        match word:
            case _Word.ASKED:
                observed = st.Asked(node.span, self._player(subject))
            case _Word.OFFERED:
                observed = st.Offered(node.span, self._label_of(subject))
            case _Word.LOGGED:
                observed = st.Logged(node.span, self._label_of(subject), reader=None)
            case _Word.REPORTED:
                if self.place != IN_AN_EXPECTATION:
                    self.lines.context.error(node.span, "only an `expect` can ask what is reported")
                observed = st.Reported(node.span, self._label_of(subject))
            case _:
                assert_never(word)
        return observed if node.sign is Sign.IS else st.Not(node.span, observed)

    def _player(self, node: s.Expression) -> Routine:
        return self.lines.value(node, self.lines.context.program.kinds["Player"], self.place)

    def _label_of(self, node: s.Expression) -> st.Label:
        if isinstance(node, s.String | s.Number):
            return label(self.lines, node)
        self.lines.context.error(node.span, "the words to look for go in quotes", f'write `"{{{node.span.text}}}"`')
        return st.Label(node.span, "")

    def _knowable(self, node: s.Expression) -> st.Things | st.FieldOf:
        line = self.lines.line(node.span, self.place)
        value = line.code.listed(line.code.check(node))
        whole = line.giving(value)
        if isinstance(value, t.Read) and value.field.role is not FieldRole.ZONE:
            holder = part_of(whole, line.code.on_table(value.thing)) if value.thing else None
            return st.FieldOf(node.span, holder, value.field, tuple(part_of(whole, key) for key in value.keys))

        line.code.on_table(value)
        single = item_of(value.type) if isinstance(value.type, ListOf) else value.type
        if not isinstance(single, Kind) and single is not UNKNOWN:
            hint = "ask about the things or the fields that it is worked out from"
            line.code.error(node.span, f"a player knows things and fields, and this is {describe(value.type)}", hint)
        return st.Things(node.span, whole)


def observes(lines: Lines, node: s.Expression, inner_names: Container[str]) -> bool:
    """Whether a condition has an observation among the parts that `and`, `or` and `not` join.

    `inner_names` are those that the statement around it gives, which the test's scope does not have.
    """
    waiting = [node]
    while waiting:
        part = waiting.pop()
        if not isinstance(part, s.Operator):
            continue
        word = _observed_word(lines, part)
        if part.sign in OBSERVATIONS or (word and word not in inner_names):
            return True
        if part.sign in _CONNECTIVES:
            waiting += part.operands
    return False


def _word_after_is(node: s.Expression) -> _Word | None:
    match node:
        case s.Operator(sign=Sign.IS | Sign.IS_NOT, operands=(_, s.Name(name=word))) if word in list(_Word):
            return _Word(word)
    return None


def _observed_word(lines: Lines, node: s.Expression) -> _Word | None:
    """None if the script has a name of its own that is spelt the same."""
    word = _word_after_is(node)
    if not word or lines.scope.peek(word):
        return None
    program = lines.context.program
    own_names = (lines.context.members, program.kinds["Game"].fields, program.routines)
    if any(word in names for names in (*own_names, program.params, program.decks, program.grids)):
        return None
    return word


def as_expression(condition: st.Condition) -> t.Expression:
    """The condition as far as a scope can learn from it. An observation tells nothing about kinds."""
    span = condition.span
    match condition:
        case st.Holds():
            return result_of(condition.routine)
        case st.Not():
            return t.Apply(span, BOOL, Operator.NOT, (as_expression(condition.condition),))
        case st.AllOf() | st.AnyOf():
            operator = Operator.AND if isinstance(condition, st.AllOf) else Operator.OR
            return t.Apply(span, BOOL, operator, tuple(map(as_expression, condition.conditions)))
    return t.Const(span, BOOL, None)


def _sides(condition: t.Expression) -> tuple[t.Expression, ...]:
    """The parts of a condition that are worth showing when it fails."""
    match condition:
        case t.Apply(name=Operator.NOT, arguments=(inner,)):
            return _sides(inner)
        case t.Apply(name=name) if name in _COMPARISONS:
            return tuple(side for side in condition.arguments if not _speaks_for_itself(side))
    return ()


def _speaks_for_itself(side: t.Expression) -> bool:
    return isinstance(side, t.Const) and not isinstance(side.value, Param | Deck | tuple)


def label(lines: Lines, node: s.String | s.Number) -> st.Label:
    if isinstance(node, s.Number):
        return st.Label(node.span, node.span.text)
    parts = tuple(part if isinstance(part, str) else _gap_or_words(lines, part) for part in node.parts)
    if all(isinstance(part, str) for part in parts):
        return st.Label(node.span, node.text)
    line = lines.line(node.span)
    text = line.code.text(s.String(node.span, parts))
    return st.Label(node.span, node.text, line.routine(t.Log(node.span, text)))


def _gap_or_words(lines: Lines, gap: s.Expression) -> s.Expression | str:
    """Where a game's own text has braces in it, as in "Pay {G}", a test may write them just as they are shown."""
    shown = f"{{{gap.span.text}}}"
    if lines.scope.peek(gap.span.text):
        return gap
    program = lines.context.program
    is_in_a_script = any(f"{{{shown}}}" in source.text for source in program.sources)
    return shown if is_in_a_script or any(shown in name for name in program.designs) else gap
