"""A roll of dice as a step of its own: "Roll a die. If the result is 5 or more, ..."."""

from __future__ import annotations

from rulebender.dsl.program import INT, Operator, tree as t
from rulebender.dsl.wording import english
from rulebender.dsl.wording.context import Context
from rulebender.dsl.wording.rewriting import substituted
from rulebender.dsl.wording.sentence_parts import Noun
from rulebender.dsl.wording.steps import Step, order

_USUAL_SIDES = 6
_MOST_SIDES = 100


def is_a_roll(context: Context, value: t.Expression) -> bool:
    """Of one die, or of several like dice that are added up."""
    sides = {_sides_of(context, one) for one in _added(value)}
    return len(sides) == 1 and None not in sides


def _sides_of(context: Context, value: t.Expression) -> int | None:
    """If it is the roll of one die."""
    match value:
        case t.Apply(name=Operator.RANDOM, arguments=(t.Apply(name=Operator.RANGE, arguments=(low, high)),)):
            start, end = context.peek(low), context.peek(high)
            if start and end and start.value == 1 and isinstance(end.value, int):
                return end.value
    return None


def roll(context: Context, node: t.Let) -> list[Step]:
    """There is no step unless the `let` is of a roll, and no earlier roll has a name by which it may still be used."""
    if not is_a_roll(context, node.value) or node.local.mutable:
        return []
    rolls = _added(node.value)
    outcome = Noun("the result" if len(rolls) == 1 else "the total")
    if any(local.name and meaning == outcome for local, meaning in context.meanings.items()):
        return []
    context.ledger.cover(node.value)
    context.meanings[node.local] = outcome
    context.last = None  # "it" would be the die
    size = _sides_of(context, rolls[0])
    sort = "" if size == _USUAL_SIDES else f"{size}-sided "
    rolling = order(
        context, "roll", english.indefinite(f"{sort}die") if len(rolls) == 1 else f"{len(rolls)} {sort}dice"
    )
    if size and size <= _MOST_SIDES:
        context.faces[node.local] = range(len(rolls), len(rolls) * size + 1)
    return [rolling]


def outcomes(context: Context, tests: list[t.Expression]) -> list[str]:
    """For a chain of tests of the roll just made, the words before each branch and the `else`: "on 5 or 6, "."""
    if len(tests) < 2 or not context.faces:
        return []
    ((local, faces),) = context.faces.items()
    cases: list[list[int]] = [[] for _ in range(len(tests) + 1)]
    for face in faces:
        rolled = {local: t.Const(local.span, INT, face)}
        known = [context.peek(substituted(test, rolled)) for test in tests]
        if not all(known):
            return []
        cases[next((index for index, one in enumerate(known) if one and one.value), -1)].append(face)
    if not all(cases[:-1]):
        return []
    context.ledger.cover(*tests)
    return [f"on {_in_words(case)}, " for case in cases]


def _in_words(faces: list[int]) -> str:
    if len(faces) > 2 and faces[-1] - faces[0] == len(faces) - 1:
        return f"{faces[0]} to {faces[-1]}"
    words = english.listing([str(face) for face in faces], "or") if faces else "any other result"
    return english.indefinite(words) if len(faces) == 1 else words


def _added(value: t.Expression) -> list[t.Expression]:
    if isinstance(value, t.Apply) and value.name is Operator.ADD:
        return [part for argument in value.arguments for part in _added(argument)]
    return [value]
