"""Conditions as clauses, to follow "if" or "while".

English has no brackets to put a "not" before, so a negation is pushed inwards until it reaches a verb. That is what the
`holds` parameter carries: whether to say that the test holds, or that it does not.
"""

from __future__ import annotations

import re

from rulebender.dsl.program import Member, Operator, tree as t
from rulebender.dsl.wording import claims, english, nouns, picks, rewriting, says_calls
from rulebender.dsl.wording.context import Context
from rulebender.dsl.wording.sentence_parts import Clause

_DEEPEST = 12


def conjuncts(test: t.Expression | None) -> list[t.Expression]:
    """The tests that must all hold for this one to."""
    if test is None:
        return []
    if not isinstance(test, t.Apply) or test.name is not Operator.AND:
        return [test]
    found = []
    for part in test.arguments:
        found += conjuncts(part)
    return found


def tests_in(context: Context, test: t.Expression | None) -> list[t.Expression]:
    """As `conjuncts`, looking also into the values that stand for their definitions."""
    found = []
    for part in map(context.resolve, conjuncts(test)):
        is_chain = isinstance(part, t.Apply) and part.name is Operator.AND
        found += tests_in(context, part) if is_chain else [part]
    return picks.without_tests_for_no_pick(context, found)


def all_of(context: Context, tests: list[t.Expression]) -> str:
    """Tests joined by "and", less those that always hold."""
    in_doubt = [test for test in tests if not context.always_holds(test)] or tests
    if len(in_doubt) == 1:
        return condition(context, in_doubt[0])
    if len(in_doubt) == 2 and picks.are_the_only_two(context, set(map(rewriting.tested_for_something, in_doubt))):
        context.ledger.cover(*in_doubt)
        return "both were chosen"
    text = english.listing([part_of_chain(context, test) for test in in_doubt])
    return re.sub(r"^(it is an? \w+) and it is (?=of the )", r"\1 ", text)


def condition(context: Context, test: t.Expression, holds: bool = True) -> str:
    test = context.resolve(test)
    context.ledger.note(test)
    match test:
        case t.Apply(name=Operator.NOT, arguments=(inner,)):
            return condition(context, inner, not holds)
        case t.Apply(name=Operator.OR) if allowed := _members_allowed(test):
            context.ledger.note(test.arguments[0])
            context.ledger.cover(*test.arguments[1:])
            subject = nouns.noun(context, allowed[0])
            members = english.listing([nouns.words(context, member) for member in allowed[1]], "or")
            return Clause(subject, "is", f" {members}", negative=not holds).statement()
        case t.Apply(name=Operator.AND | Operator.OR, arguments=parts):
            in_doubt = [part for part in parts if not context.constant(part)] or list(parts)
            return english.listing([part_of_chain(context, part, holds) for part in in_doubt], _joint(test, holds))
        case t.Apply(name=Operator.IF, arguments=(choice, one, other)):
            first = f"{part_of_chain(context, choice)} and {part_of_chain(context, one, holds)}"
            second = f"{part_of_chain(context, choice, holds=False)} and {part_of_chain(context, other, holds)}"
            return f"either {first}, or else {second}"
        case t.Get(local=local) if context.can_expand and (definition := context.definition(local)):
            with context.inside():
                return condition(context, definition, holds)
        case t.Get(local=local) if local in context.outcomes:
            claim = says_calls.claim(nouns.words(context, test), holds)
            if claim.startswith("it ") and "comes up" not in claim:
                context.last = None  # that "it" is the attempt
            return claim
    claim = claims.clause(context, test, holds).statement()
    context.heed_plurals(claim)
    return claim


def is_a_choice_of_tests(test: t.Expression) -> bool:
    return isinstance(test, t.Apply) and test.name is Operator.OR


def _members_allowed(chain: t.Apply) -> tuple[t.Expression, list[t.Const]] | None:
    """What is tested, and what it may be, in a chain such as `wind is north or wind is south`."""
    tested = []
    members = []
    for part in chain.arguments:
        match part:
            case t.Apply(name=Operator.EQUAL, arguments=(left, t.Const(value=Member() | int()) as member)):
                tested.append(left)
                members.append(member)
    is_of_one = len(tested) == len(chain.arguments) and all(rewriting.is_same(tested[0], other) for other in tested)
    return (tested[0], members) if is_of_one and is_a_choice_of_tests(chain) and not t.has_effects(chain) else None


def _joint(chain: t.Apply, holds: bool) -> str:
    """Negating a chain swaps its "and" and its "or"."""
    if chain.name is Operator.AND:
        return "and" if holds else "or"
    return "or" if holds else "and"


def part_of_chain(context: Context, test: t.Expression, holds: bool = True) -> str:
    """A chain within a chain opens with "either" or "both", which stand for its brackets."""
    mentioned_before = len(context.mentions)
    text = condition(context, test, holds)
    context.drop_rivals(context.mentions[mentioned_before:])
    for _ in range(_DEEPEST):
        test = context.resolve(test)
        if isinstance(test, t.Get) and (definition := context.definition(test.local)):
            test = definition
        elif isinstance(test, t.Apply) and test.name is Operator.NOT:
            test = test.arguments[0]
            holds = not holds
        else:
            break
    if isinstance(test, t.Apply) and test.name in (Operator.AND, Operator.OR):
        if _members_allowed(test):
            return text
        opening = "either" if _joint(test, holds) == "or" else "both"
        return f"{opening} {text}"
    return text
