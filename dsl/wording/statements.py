"""Blocks and branches as the steps of a card.

Most statements give one step each. A few common turns of phrase in scripts read badly that way, so `block` looks for
them first: an early `return`, counters that are picked and then spent, and a line that is written twice.
"""

from __future__ import annotations

from typing import assert_never

from rulebender.dsl.program import INT, Assignment, ChoiceForm, Operator, tree as t
from rulebender.dsl.wording import (
    calls,
    changes,
    conditions,
    english,
    lasting_blocks,
    lets,
    loops,
    nouns,
    options,
    results,
    rewriting,
)
from rulebender.dsl.wording.context import Context
from rulebender.dsl.wording.english import YOU, Noun
from rulebender.dsl.wording.ledger import GAP, MOVE_IT
from rulebender.dsl.wording.steps import Step, in_turn, is_tangled, led_by, optional, order, tangled

_MOST_NODES = 400


def block(context: Context, nodes: t.Block) -> list[Step]:
    steps: list[Step] = []
    waiting = _without_bookkeeping(context, nodes)
    if t.size(tuple(waiting)) > _MOST_NODES:
        context.doubt(waiting[0].span, "this is too long for a card", MOVE_IT)
        return [Step(GAP)]
    with context.scope():
        while waiting:
            node = waiting.pop(0)
            if rewritten := _rewritten(context, node, waiting):
                waiting = rewritten
                continue
            mentioned_before = len(context.mentions)
            known = [local for local in context.in_scope if isinstance(context.meanings.get(local), Noun)]
            said = results.ahead(context, node)
            if isinstance(node, t.Let):
                said += _let(context, node, waiting)
            elif isinstance(node, t.Move) and _is_shuffled_next(context, node, waiting):
                context.ledger.note(node)
                context.ledger.cover(waiting.pop(0))
                said.append(changes.shuffling_in(context, node))
            else:
                with context.scope():
                    said += statement(context, node)
            if said:
                context.forget(context.mentions[mentioned_before:], keeps_last=isinstance(node, t.Let))
                context.make_way(known, " ".join(one.text for one in said))
            steps += said
    return steps


def statement(context: Context, node: t.Statement) -> list[Step]:
    """The steps of one statement, taken by itself."""
    context.ledger.note(node)
    match node:
        case t.Let():
            return lets.let(context, node, ())
        case t.Do():
            return calls.do(context, node.call)
        case t.If():
            return _if(context, node)
        case t.For():
            return loops.each(context, node)
        case t.Repeat():
            return loops.repeat(context, node)
        case t.While():
            return loops.until(context, node)
        case t.AtOnce():
            return _at_once(context, node)
        case t.Menu():
            return options.menu(context, node)
        case t.Offer() | t.Forbid():
            raise AssertionError("menu_hooks.py words these, with their hooks")
        case t.Lasting():
            return lasting_blocks.lasting(context, node)
        case t.Return(value=value) if value and node in context.answers:
            return [results.answer(context, value)]
        case t.Return():
            context.doubt(node.span, "a card's text has no way to say this `return`")
            return [Step(GAP)]
        case t.Break():
            return [Step("stop repeating")]
        case t.Expire():
            return [Step("this effect ends")]
        case t.Log() | t.Fail():
            return []
        case t.Move() | t.Assign() | t.Shuffle() | t.Destroy() | t.Show() | t.Tell() | t.End():
            return [changes.step_for(context, node)]
        case _:
            assert_never(node)


def _without_bookkeeping(context: Context, nodes: t.Block) -> list[t.Statement]:
    kept = []
    for node in nodes:
        if node in context.left_out or context.vocabulary.is_bookkeeping(node):
            context.ledger.cover(node)
        else:
            kept.append(node)
    return kept


def _at_once(context: Context, node: t.AtOnce) -> list[Step]:
    steps = block(context, node.body)
    if len(steps) < 2:
        return steps
    return [Step("at the same time: " + "; and ".join(one.text for one in steps), closed=True, governs=True)]


# ---------------------------------------------------------------- turns of phrase


def _rewritten(context: Context, node: t.Statement, rest: list[t.Statement]) -> list[t.Statement]:
    """A statement and those after it in a form that reads better, or nothing if there is none."""
    if not context.can_expand:
        return []
    plainer = _without_early_exit(context, node, rest) or _as_repeat(context, node, rest)
    if not plainer and isinstance(node, t.Menu) and (picking := options.as_pick(context, node)):
        plainer = [*picking, *rest]
    if not plainer and isinstance(node, t.If) and _goes_without_saying(context, node):
        ((test, body),) = node.branches
        context.ledger.cover(test)
        plainer = [*_without_bookkeeping(context, body), *rest]
    if plainer:
        context.ledger.note(node)
        context.expansions += 1
    return plainer


def _without_early_exit(context: Context, node: t.Statement, rest: list[t.Statement]) -> list[t.Statement]:
    """What follows `if test: return` is done only if the test fails."""
    match node:
        case t.If(branches=branches, otherwise=()) if rest and all(_answers(context, body) for _, body in branches):
            return [t.If(node.span, branches, tuple(rest))]
        case t.If(branches=((test, (*before, t.Return(value=None) as exit_)),), otherwise=()):
            if exit_ not in context.exits:
                return []
            context.ledger.note(exit_)
            if done := _without_bookkeeping(context, tuple(before)):
                return [t.If(node.span, ((test, tuple(done)),), tuple(rest))]
            return [t.If(node.span, ((rewriting.negation(test), tuple(rest)),), ())]
    return []


def _answers(context: Context, body: t.Block) -> bool:
    return bool(body) and body[-1] in context.answers


def _as_repeat(context: Context, node: t.Statement, rest: list[t.Statement]) -> list[t.Statement]:
    copies = 0
    while isinstance(node, t.Do) and copies < len(rest) and rewriting.is_same(node, rest[copies]):
        copies += 1
    if not copies:
        return []
    context.ledger.cover(*rest[:copies])
    return [t.Repeat(node.span, t.Const(node.span, INT, copies + 1), (node,)), *rest[copies:]]


def _is_shuffled_next(context: Context, move: t.Move, rest: list[t.Statement]) -> bool:
    match rest:
        case [t.Shuffle(zone=zone), *_]:
            return context.identity(zone) == context.identity(move.zone) and not move.position and not move.unseen
    return False


def _goes_without_saying(context: Context, node: t.If) -> bool:
    """That nothing is done to a card, if there is no card. A pick that may be declined is another matter."""
    if len(node.branches) > 1 or node.otherwise:
        return False
    ((test, body),) = node.branches
    local = rewriting.tested_for_something(test)
    if not local or local in context.may_be_declined or local in context.given or local.mutable:
        return False
    return lets.is_all_about(context, local, body)


def _let(context: Context, node: t.Let, rest: list[t.Statement]) -> list[Step]:
    """It takes from `rest` the statement that it says together with its own, if any."""
    if rest and (plainer := _without_early_exit(context, rest[0], rest[1:])):
        context.ledger.note(rest[0])
        rest[:] = plainer
    return _counters_spent(context, node, rest) or _may_do(context, node, rest) or lets.let(context, node, tuple(rest))


def _counters_spent(context: Context, pick: t.Let, rest: list[t.Statement]) -> list[Step]:
    """You pick a number up to how many counters there are, and then take that many away."""
    match pick.value, rest:
        case (
            t.Choice(player=player, items=t.Apply(name=Operator.RANGE, arguments=(low, high)), secret=False),
            [t.Assign(target=t.Read(keys=()) as counters, operator=Assignment.SUBTRACT, value=t.Get(local=taken)), *_],
        ):
            up_to_all = context.number(low) == 0 and context.identity(high) == context.identity(counters)
            yours = taken is pick.local and context.means(player, YOU)
            is_plain = isinstance(pick.value, t.Choice) and pick.value.form is ChoiceForm.ONE
            if not (is_plain and up_to_all and yours and english.is_plural(counters.field.name)):
                return []
        case _:
            return []
    context.ledger.cover(pick, rest.pop(0))
    name = context.label(counters.field.name)
    removing = order(context, "remove", f"any number of {name}")
    if counters.thing and context.means(counters.thing, YOU):
        removing = order(context, "spend", f"any number of {name}")
    elif counters.thing:
        removing = order(context, "remove", f"any number of {name} from {nouns.words(context, counters.thing)}")
    done = "spent" if removing.text.startswith("spend") else "removed"
    context.meanings[pick.local] = Noun(f"the number of {name} {done}")
    return [removing]


def _may_do(context: Context, pick: t.Let, rest: list[t.Statement]) -> list[Step]:
    """A pick that may be declined, and a test that it was not: "you may trash a card. If you do, ..."."""
    choice = pick.value
    if not isinstance(choice, t.Choice) or choice.form is not ChoiceForm.MAY or not rest:
        return []
    match rest:
        case [t.If(branches=((test, (first, *_) as body),), otherwise=()), *later]:
            if rewriting.tested_for_something(test) is not pick.local or not lets.is_done_to(context, pick, first):
                return []
            context.ledger.note(rest[0])
            context.ledger.cover(test)
        case [first, *later] if lets.is_done_to(context, pick, first) and not rewriting.count_uses(
            pick.local, tuple(later)
        ):
            body = (first,)
        case _:
            return []
    rest[:] = later
    accepted = t.Let(pick.span, pick.local, calls.accepted(context, choice))
    return [optional(context, YOU, block(context, (accepted, *body)), pick.span)]


# ---------------------------------------------------------------- branches


def _if(context: Context, node: t.If) -> list[Step]:
    """A branch that the card or the settings rule out is left out, and one that they settle needs no "if"."""
    branches, otherwise = _in_doubt(context, node)
    if not branches:
        return block(context, otherwise)
    if len(branches) == 1 and not otherwise:
        return _branch(context, *_merged(context, *branches[0]))

    said = []
    other_way = "otherwise, "
    for index, (test, body) in enumerate(branches):
        steps = _branch(context, test, body, has_else=bool(otherwise) or index + 1 < len(branches))
        if steps:
            said.append(in_turn(steps) if index == 0 else other_way + in_turn(steps))
        context.last = None
    if len(branches) == 1 and isinstance(asked := conditions.conjuncts(branches[0][0])[-1], t.Choice):
        other_way = f"if {'you' if context.means(asked.player, YOU) else 'they'} do not, "
    last = led_by(context, other_way, block(context, otherwise), node.span)
    sprawls = any(one.sprawls for one in (*steps, *last))
    text = ". ".join([said[0], *map(english.capital, [*said[1:], *(one.text for one in last)])])
    return [Step(text, closed=True, governs=True, forks=True, sprawls=sprawls)]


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
    kept = _without_bookkeeping(context, otherwise)
    if branches and kept and not any(isinstance(test, t.Choice) for test, _ in branches):
        match _without_early_exit(context, kept[0], kept[1:]) or kept:
            case [t.If() as inner] if not any(t.has_effects(test) for test, _ in inner.branches):
                context.ledger.note(kept[0], inner)
                later, otherwise = _in_doubt(context, inner)
                return branches + later, otherwise
    otherwise = tuple(kept)
    if len(branches) == 1 and otherwise and not _without_bookkeeping(context, branches[0][1]):
        return [(rewriting.negation(branches[0][0]), otherwise)], ()
    return branches, otherwise


def _merged(context: Context, test: t.Expression, body: t.Block) -> tuple[t.Expression, t.Block]:
    """An `if` that holds only another is one condition."""
    lines = _without_bookkeeping(context, body)
    match (lines and _without_early_exit(context, lines[0], lines[1:])) or lines:
        case [t.If(branches=((inner_test, inner_body),), otherwise=()) as inner]:
            is_plain = not t.has_effects(inner_test) or isinstance(inner_test, t.Choice)
            if is_plain and not t.has_effects(test):
                context.ledger.note(lines[0], inner)
                return _merged(context, rewriting.both(test, inner_test), inner_body)
    return test, body


def _branch(context: Context, test: t.Expression, body: t.Block, has_else: bool = False) -> list[Step]:
    """A test that ends in a player's agreement makes the steps optional."""
    if not has_else and context.never_holds(test):
        context.ledger.cover(test, *body)
        return []
    tests = conditions.conjuncts(test)
    last_test = tests[-1]
    agreement = None
    is_a_vote = any(isinstance(line, t.Assign) and isinstance(line.target, t.Get) for line in body)
    if body and isinstance(last_test, t.Choice) and not is_a_vote:
        agreement = last_test
        context.ledger.note(tests.pop())
    tests = [one for one in tests if not context.always_holds(one)]

    mentioned_before = len(context.mentions)
    lead = context.finish(f"if {conditions.all_of(context, tests)}") + ", " if tests else ""
    context.drop_rivals(context.mentions[mentioned_before:])
    asked = nouns.noun(context, agreement.player) if agreement else None
    steps = block(context, body)
    if asked and steps:
        steps = [optional(context, asked, steps, test.span)]
    if not has_else:
        return led_by(context, lead, steps, test.span) if lead else steps
    if is_tangled(steps) or (steps and steps[-1].governs and not asked):
        tangled(context, test.span)
    return [Step(lead + in_turn(steps))]
