"""How things lie on a grid, said of the things and not of their cells: "it is within 2 spaces of this"."""

from __future__ import annotations

from rulebender.dsl.program import INT, Local, Operator, Primitive, Role, Routine, tree as t
from rulebender.dsl.wording import english, holdings, nouns
from rulebender.dsl.wording.context import Context
from rulebender.dsl.wording.rewriting import definition_of
from rulebender.dsl.wording.sentence_parts import ITEM_MARKS, Clause, Noun

_DISTANCES = {
    "<=": "within {} of",
    "<": "less than {} from",
    "==": "exactly {} from",
    "!=": "not exactly {} from",
    ">": "more than {} from",
    ">=": "at least {} from",
}
_DEEPEST = 4
_LINES = ("row", "column")


def relation(context: Context, sign: str, left: t.Expression, right: t.Expression) -> Clause | None:
    """Of a comparison, if it is of a distance with a known number, or of two rows or two columns."""
    left, right = context.resolve(left), context.resolve(right)
    match left, right:
        case t.Apply(name=Primitive.DISTANCE, arguments=(one, other)), _ if context.peek(right):
            context.ledger.note(left)
            spaces = english.agreeing(f"{context.number(right)} space(s)")
            return _between(context, one, _DISTANCES[sign].format(spaces), other)
        case t.Read(thing=one, field=line), t.Read(thing=other) if one and other and line is right.field:
            if line.name in _LINES and sign in ("==", "!=") and line.kind.name == "Cell":
                context.ledger.note(left, right)
                return _between(context, one, f"in the same {line.name} as", other).negated(sign == "!=")
    return None


def adjacency(context: Context, one: t.Expression, other: t.Expression) -> Clause:
    return _between(context, one, "next to", other)


def togetherness(context: Context, left: t.Expression, right: t.Expression) -> Clause | None:
    """Of a test that two things have the same holder."""
    left, right = context.resolve(left), context.resolve(right)
    if _occupant(context, left) is left or _occupant(context, right) is right:
        return None
    where = f"{holdings.preposition(context, left.type)} the same {context.called(left.type)} as"
    return _between(context, left, where, right)


def places(context: Context, local: Local, test: t.Expression | None, depth: int = 0) -> bool:
    """Whether only a thing on the grid can pass this test, or have this distance."""
    match test:
        case t.Apply(name=Operator.AND, arguments=parts):
            return any(places(context, local, part, depth) for part in parts)
        case t.Apply(name=Operator.LESS | Operator.AT_MOST | Operator.EQUAL, arguments=(measure, _)):
            return measure.type is INT and places(context, local, measure, depth)
        case t.Apply(name=Primitive.DISTANCE | Primitive.ADJACENT, arguments=cells):
            return any(t.is_use_of(local, _occupant(context, cell)) for cell in cells)
        case t.Apply(name=Operator.IN, arguments=(cell, t.Apply(name=Primitive.NEIGHBOURS))):
            return t.is_use_of(local, _occupant(context, cell))
        case t.Call(routine=routine) if depth < _DEEPEST and routine.name not in context.vocabulary.hooked:
            return places(context, local, definition_of(test), depth + 1)
    return False


def _between(context: Context, one: t.Expression, words: str, other: t.Expression) -> Clause:
    """These relations hold both ways, so the item of a relative clause can come first."""
    one, other = _occupant(context, one), _occupant(context, other)
    if any(context.means(other, Noun(mark, many)) for mark in ITEM_MARKS for many in (False, True)):
        one, other = other, one
    return Clause(nouns.noun(context, one), "is", f" {words} {nouns.words(context, other)}")


def _occupant(context: Context, cell: t.Expression) -> t.Expression:
    """The thing, if the cell is named only as the one that holds it. Otherwise, the cell."""
    cell = context.resolve(cell)
    match cell:
        case t.IsKind(thing=t.Apply(name=Primitive.HOLDER, arguments=(thing,)) as holder):
            context.ledger.note(cell, holder)
            return thing
        case t.Call(routine=routine, arguments=(thing,)) if _gives_the_holder(context, routine):
            context.ledger.note(cell)
            return thing
    return cell


def _gives_the_holder(context: Context, routine: Routine) -> bool:
    match routine.body:
        case (t.Return(value=t.IsKind(thing=t.Apply(name=Primitive.HOLDER, arguments=(thing,)))),):
            is_fixed = routine.role is Role.VALUE and routine.name not in context.vocabulary.hooked
            return is_fixed and t.is_use_of(routine.parameters[0], thing)
    return False
