"""`if` and `else` as steps: "If ..., ... Otherwise, ...", "You may ... If you do, ..."."""

from __future__ import annotations

import re

from rulebender.dsl.program import BOOL, Operator, Primitive, Role, tree as t
from rulebender.dsl.wording import conditions, dice, english, nouns, picks, results, rewriting, statements, stocks
from rulebender.dsl.wording.context import Context
from rulebender.dsl.wording.sentence_parts import YOU
from rulebender.dsl.wording.steps import NO_MORE, Step, in_turn, instead, is_tangled, led_by, optional, tangled

_MOST_TESTS = 2
_LACKS = {
    r"if there is one, ": "if there is none, ",
    r"if there is (?:an?|any) ((?:(?! and | or )[^,])+), ": r"if there is no \1, ",
    r"if ([\w' ]+) is not empty, ": r"if \1 is empty, ",
}


def fork(context: Context, node: t.If) -> list[Step]:
    """A branch that the card or the settings rule out is left out, and one that they settle needs no "if"."""
    branches, otherwise = _in_doubt(context, node)
    if not branches:
        return statements.block(context, otherwise)
    if len(branches) == 1 and not otherwise:
        return _branch(context, *_merged(context, *branches[0]))

    match branches, otherwise:
        case [(test, (t.Return(value=one) as returned,))], (t.Return(value=other),) if one and other and context.unit:
            value = t.Apply(node.span, one.type, Operator.IF, (test, one, other))
            if returned in context.answers and results.all_or_nothing(context, value):
                context.ledger.note(returned, *otherwise)
                return [results.answer(context, value)]
    if leads := dice.outcomes(context, [test for test, _ in branches]):
        return [_by_the_roll(context, leads, [*(body for _, body in branches), otherwise], node)]
    are_parallel = _exclude_each_other(context, branches)
    if len(branches) > _MOST_TESTS and not are_parallel:
        context.awkward(node.span, "it has too many cases for a reader to follow")
    said = []
    spoken_of = context.last
    other_way = "" if are_parallel else "otherwise, "
    for index, (test, body) in enumerate(branches):
        steps = _branch(context, test, body, has_else=bool(otherwise) or index + 1 < len(branches))
        if steps:
            said.append(in_turn(steps) if index == 0 else other_way + in_turn(steps))
        if context.last != spoken_of:
            context.last = None
    last = led_by(context, _for_the_rest(context, branches), statements.block(context, otherwise), node.span)
    sprawls = any(one.sprawls for one in (*steps, *last))
    text = ". ".join([said[0], *map(english.capital, [*said[1:], *(one.text for one in last)])])
    return [Step(text, closed=True, governs=True, forks=True, sprawls=sprawls)]


def _by_the_roll(context: Context, leads: list[str], bodies: list[t.Block], node: t.If) -> Step:
    cases: list[Step] = []
    for lead, body in zip(leads, bodies, strict=True):
        context.last = context.last_player = None  # a player reads only the case that came up
        cases += led_by(context, lead, statements.block(context, body), node.span)
    text = english.uncapital(". ".join(english.capital(one.text) for one in cases))
    return Step(text, closed=True, governs=True, forks=True, sprawls=any(one.sprawls for one in cases))


def _for_the_rest(context: Context, branches: list[tuple[t.Expression, t.Block]]) -> str:
    """The words for `else`. After "if ..., you may ... If you do, ...", a plain "otherwise" could go with either."""
    tests = conditions.conjuncts(branches[-1][0])
    attempt = _take_attempt(tests)
    asked = tests[-1]
    if not isinstance(asked, t.Choice):
        return {1: "otherwise, ", 2: "if neither is so, "}.get(len(branches), "in any other case, ")
    if len(branches) > 1 or (attempt and not results.tells_if_done(attempt.routine)):
        return "in any other case, "
    return f"if {'you' if context.means(asked.player, YOU) else 'they'} do not, "


def _exclude_each_other(context: Context, branches: list[tuple[t.Expression, t.Block]]) -> bool:
    """Whether they test one value, which nothing can change, against different constants."""
    tested = set()
    constants = set()
    for test, _ in branches:
        match test:
            case t.Apply(name=Operator.EQUAL, arguments=(t.Get(local=local), t.Const(value=value))):
                tested.add(local)
                constants.add(value)
            case _:
                return False
    return len(tested) == 1 and len(constants) == len(branches) and not context.definition(local)


def _in_doubt(context: Context, node: t.If) -> tuple[list[tuple[t.Expression, t.Block]], t.Block]:
    """The branches that may or may not be taken, and what is done if none is."""
    branches = []
    otherwise = node.otherwise
    for index, (test, body) in enumerate(node.branches):
        known = context.constant(test)
        if known and known.value:
            for later_test, later_body in node.branches[index + 1 :]:
                context.ledger.cover(later_test, *later_body)
            context.ledger.cover(*otherwise)
            otherwise = body
            break
        if known:
            context.ledger.cover(*body)
        else:
            branches.append((test, body))
    kept = statements.without_bookkeeping(context, otherwise)
    if branches and kept and not any(isinstance(test, t.Choice) for test, _ in branches):
        match statements.without_early_exit(context, kept[0], kept[1:]) or kept:
            case [t.If() as inner] if not any(t.has_effects(test) for test, _ in inner.branches):
                context.ledger.note(kept[0], inner)
                later, otherwise = _in_doubt(context, inner)
                return branches + later, otherwise
    otherwise = tuple(kept)
    if len(branches) == 1 and otherwise and not statements.without_bookkeeping(context, branches[0][1]):
        return [(rewriting.negation(branches[0][0]), otherwise)], ()
    if len(branches) == 1 and otherwise and rewriting.tested_for_something(rewriting.negation(branches[0][0])):
        return [(rewriting.negation(branches[0][0]), otherwise)], branches[0][1]  # "if you do" comes first
    return branches, otherwise


def _merged(context: Context, test: t.Expression, body: t.Block) -> tuple[t.Expression, t.Block]:
    """An `if` that holds only another is one condition."""
    lines = statements.without_bookkeeping(context, body)
    if replaces(context, test):
        return test, body
    match (lines and statements.without_early_exit(context, lines[0], lines[1:])) or lines:
        case [t.If(branches=((inner_test, inner_body),), otherwise=()) as inner]:
            is_plain = not t.has_effects(inner_test) or isinstance(inner_test, t.Choice)
            if is_plain and not t.has_effects(test):
                context.ledger.note(lines[0], inner)
                return _merged(context, rewriting.both(test, inner_test), inner_body)
    return test, body


def replaces(context: Context, test: t.Expression) -> bool:
    """Whether this test decides if an `instead of` replaces its effect."""
    return conditions.conjuncts(test)[-1] in context.replacing


def _take_attempt(tests: list[t.Expression], is_offered: bool = True) -> t.Call | None:
    """Takes the `pay` off the end of `you agree to "Pay?" and pay(you, 2)`, or unless it `is_offered`, of any chain."""
    match tests:
        case [*_, before, t.Call(routine=routine) as call] if routine.role is Role.EFFECT and call.type is BOOL:
            if isinstance(before, t.Choice) or not is_offered:
                tests.pop()
                return call
    return None


def _branch(context: Context, test: t.Expression, body: t.Block, has_else: bool = False) -> list[Step]:
    """A test that ends in a player's agreement makes the steps optional."""
    if not has_else and context.never_holds(test):
        context.ledger.cover(test, *body)
        return []
    tests = conditions.conjuncts(test)
    if attempt := _take_attempt(tests, is_offered=has_else):
        body = (t.If(test.span, ((attempt, body),), ()),)
    last_test = tests[-1]
    is_instead = replaces(context, last_test)
    agreement = None
    is_a_vote = any(isinstance(line, t.Assign) and isinstance(line.target, t.Get) for line in body)
    if (body or is_instead) and isinstance(last_test, t.Choice) and not is_a_vote:
        agreement = last_test
        context.ledger.note(tests.pop())
        tests = stocks.without_price(context, tests, body)
    tests = [one for one in tests if not context.always_holds(one)]
    tests = picks.without_tests_for_none(context, tests)

    mentioned_before = len(context.mentions)
    lead = context.finish(f"if {conditions.all_of(context, tests)}") + ", " if tests else ""
    context.drop_rivals(context.mentions[mentioned_before:])
    asked = nouns.noun(context, agreement.player) if agreement else None
    with context.decided_by(asked):
        steps = _knowing(context, tests, body)
    if is_instead and context.cancels:
        steps, is_instead = instead([]) + steps, False
    if asked and steps:
        steps = [optional(context, asked, steps, test.span, is_instead)]
    elif is_instead:
        steps = [optional(context, asked, instead([]), test.span)] if asked else instead(steps)

    if has_else:
        if is_tangled(steps) or (steps and steps[-1].governs and not asked):
            tangled(context, test.span)
        elif steps and not asked and re.search(r"\b(you|they) may\b", steps[-1].text):
            context.awkward(test.span, 'its "otherwise" could be taken to follow its "may"')
        return [Step(lead + in_turn(steps))]
    is_a_guard = test in context.last_tests and not (is_instead or context.cancels or context.depth)
    if is_a_guard and is_tangled(steps) and (lack := _as_a_lack(test, lead)):
        return [Step(lack + NO_MORE, closed=True, governs=True), *steps]
    return led_by(context, lead, steps, test.span) if lead else steps


def _as_a_lack(test: t.Expression, lead: str) -> str:
    """The opposite of a test that something is there. It keeps all the nouns, since later words point back at them."""
    denied = rewriting.negation(test)
    if rewriting.compared_with_none(denied) or (isinstance(denied, t.Apply) and denied.name is Operator.EMPTY):
        for presence, lack in _LACKS.items():
            if match := re.fullmatch(presence, lead):
                return match.expand(lack)
    return ""


def _knowing(context: Context, tests: list[t.Expression], body: t.Block) -> list[Step]:
    """The steps of a branch, in which "the first" of a list of one is simply "that player"."""
    outer = list(context.singles)
    for test in tests:
        match test:
            case t.Apply(name=Operator.EQUAL, arguments=(t.Apply(name=Primitive.COUNT) as count, t.Const(value=1))):
                context.singles.append(context.identity(count.arguments[0]))
    steps = statements.block(context, body)
    context.singles = outer
    return steps
