"""Blocks as the steps of a card.

Most statements give one step each. A few common turns of phrase in scripts read badly that way, so `block` looks for
them first: an early `return`, counters that are picked and then spent, and a line that is written twice.
"""

from __future__ import annotations

from functools import partial
from typing import assert_never

from attrs import evolve

from rulebender.dsl.program import INT, ChoiceForm, Local, Operator, tree as t
from rulebender.dsl.wording import (
    branches,
    calls,
    changes,
    english,
    lasting_blocks,
    lets,
    loops,
    new_nouns,
    nouns,
    options,
    picks,
    replacements,
    results,
    rewriting,
    says_calls,
    stocks,
)
from rulebender.dsl.wording.context import Context
from rulebender.dsl.wording.ledger import GAP, MOVE_IT
from rulebender.dsl.wording.sentence_parts import YOU, Clause, Noun
from rulebender.dsl.wording.steps import Step, led_by, optional, order

_MOST_NODES = 400


def block(context: Context, nodes: t.Block) -> list[Step]:
    steps: list[Step] = []
    kept = without_bookkeeping(context, nodes)
    waiting = [node for node in nodes if node in kept or _tells_secrets(node, nodes)]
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
            if handed_over := stocks.transfer(context, [node, *waiting]):
                said.append(handed_over[0])
                del waiting[: handed_over[1] - 1]
            elif isinstance(node, t.Let):
                said += _let(context, node, waiting)
            elif swapped := changes.swap(context, [node, *waiting[:1]]):
                said.append(swapped)
                del waiting[0]
            elif isinstance(node, t.Move) and _is_shuffled_next(context, node, waiting):
                context.origins.clear()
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
    if not isinstance(node, t.If):
        context.origins.clear()
    match node:
        case t.Let():
            return lets.let(context, node, ())
        case t.Do():
            return calls.do(context, node.call)
        case t.If():
            return branches.fork(context, node)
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
        case t.Return(value=value) if value and node in context.replaced:
            return replacements.result(context, value, context.replaced[node])
        case t.Return(value=value) if value and node in context.answers:
            return [results.answer(context, value)]
        case t.Return():
            context.doubt(node.span, "a card's text has no way to say this `return`", MOVE_IT)
            return [Step(GAP)]
        case t.Break():
            context.awkward(node.span, "a loop with a `break` reads like a program")
            return [Step("stop repeating")]
        case t.Expire():
            return [Step("this effect ends")]
        case t.Log():  # only one that tells secrets is kept
            return [order(context, "reveal", "the choices")]
        case t.Fail():
            return []
        case t.Move() | t.Assign() | t.Shuffle() | t.Destroy() | t.Show() | t.Tell() | t.End():
            return [changes.step_for(context, node)]
        case _:
            assert_never(node)


def without_bookkeeping(context: Context, nodes: t.Block) -> list[t.Statement]:
    kept = []
    for node in nodes:
        decides = isinstance(node, t.If) and branches.replaces(context, node.branches[0][0])
        if node in context.left_out or (context.vocabulary.is_bookkeeping(node) and not decides):
            context.ledger.cover(node)
        else:
            kept.append(node)
    return kept


def _tells_secrets(line: t.Statement, nodes: t.Block) -> bool:
    """Whether it is a `log` that shows everyone each of several secret picks."""
    if not isinstance(line, t.Log):
        return False
    picked = [one for one in nodes if isinstance(one, t.Let) and isinstance(one.value, t.Choice) and one.value.secret]
    holes = t.parts_of(line.text)
    return len(picked) > 1 and all(any(t.is_use_of(one.local, hole) for hole in holes) for one in picked)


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
    plainer = without_early_exit(context, node, rest) or _as_repeat(context, node, rest)
    plainer = plainer or _with_a_name(context, node, rest)
    if not plainer and isinstance(node, t.Menu) and (picking := options.as_pick(context, node)):
        plainer = [*picking, *rest]
    if not plainer and isinstance(node, t.If) and _goes_without_saying(context, node):
        ((test, body),) = node.branches
        context.ledger.cover(test)
        plainer = [*without_bookkeeping(context, body), *rest]
    if plainer:
        context.ledger.note(node)
        context.expansions += 1
    return plainer


def without_early_exit(context: Context, node: t.Statement, rest: list[t.Statement]) -> list[t.Statement]:
    """What follows `if test: return` is done only if the test fails."""
    match node:
        case t.If(branches=forks, otherwise=()) if rest and all(_answers(context, body) for _, body in forks):
            return [t.If(node.span, forks, tuple(rest))]
        case t.If(branches=((test, (*before, t.Return(value=None) as exit_)),), otherwise=()):
            if exit_ not in context.exits:
                return []
            context.ledger.note(exit_)
            if done := without_bookkeeping(context, tuple(before)):
                return [t.If(node.span, ((test, tuple(done)),), tuple(rest))]
            for going_on in reversed(_tests_to_go_on(context, test)):
                context.last_tests.add(going_on)
                rest = [t.If(node.span, ((going_on, tuple(rest)),), ())]
                context.ledger.note(*rest)
            return rest
    return []


def _tests_to_go_on(context: Context, stopping: t.Expression) -> list[t.Expression]:
    """`one is none or other is none` is taken apart, since each half may go without saying."""
    if isinstance(stopping, t.Apply) and stopping.name is Operator.OR:
        tests = [rewriting.negation(part) for part in stopping.arguments]
        if all(map(rewriting.tested_for_something, tests)):
            context.ledger.note(stopping)
            return tests
    return [rewriting.negation(stopping)]


def _answers(context: Context, body: t.Block) -> bool:
    return bool(body) and body[-1] in context.answers


def _as_repeat(context: Context, node: t.Statement, rest: list[t.Statement]) -> list[t.Statement]:
    copies = 0
    while isinstance(node, t.Do) and copies < len(rest) and rewriting.is_same(node, rest[copies]):
        copies += 1
    names = [part.local for part in t.walk(node) if isinstance(part, t.Get)] if copies else []
    if not copies or any(callable(context.meanings.get(local)) for local in names):
        return []  # a pick that has yet to be said would seem to be made each time
    context.ledger.cover(*rest[:copies])
    return [t.Repeat(node.span, t.Const(node.span, INT, copies + 1), (node,)), *rest[copies:]]


def _with_a_name(context: Context, node: t.Statement, rest: list[t.Statement]) -> list[t.Statement]:
    """As if a `let` named a pick that may be declined, or cards that are shown and then picked from or moved."""
    match node, rest:
        case t.Move(what=t.Choice(form=ChoiceForm.MAY, secret=False) as named), _ if context.means(named.player, YOU):
            repeats = []
        case t.Show(what=t.Apply(name=Operator.TOP | Operator.BOTTOM) as shown), [t.Let() | t.Move() as line, *_]:
            repeats = [one for one in t.walk(line) if rewriting.is_same(one, shown)]
            acts = [one for one in t.walk(line) if lets.acts(one) and not isinstance(one, t.Choice)]
            if len(repeats) != 1 or acts or t.has_effects(shown):
                return []
        case _:
            return []
    assert isinstance(node, t.Move | t.Show)
    local = Local("", node.what.span, node.what.type)
    context.ledger.cover(*repeats)
    context.stand_ins.update(dict.fromkeys(repeats, t.use_of(local)))
    return [t.Let(node.span, local, node.what), evolve(node, what=t.use_of(local)), *rest]


def _is_shuffled_next(context: Context, move: t.Move, rest: list[t.Statement]) -> bool:
    match rest:
        case [t.Shuffle(zone=zone), *_]:
            return context.identity(zone) == context.identity(move.zone) and not move.position and not move.unseen
    return False


def _goes_without_saying(context: Context, node: t.If) -> bool:
    """That nothing is done to a card, if there is no card. A pick that may be declined is another matter."""
    if len(node.branches) > 1 or node.otherwise or branches.replaces(context, node.branches[0][0]):
        return False
    ((test, body),) = node.branches
    local = rewriting.tested_for_something(test)
    if not local or local in context.may_be_declined or local in context.given or local.mutable:
        return False
    return picks.is_all_about(context, local, body)


def _let(context: Context, node: t.Let, rest: list[t.Statement]) -> list[Step]:
    """It takes from `rest` the statement that it says together with its own, if any."""
    if rest and (plainer := without_early_exit(context, rest[0], rest[1:])):
        context.ledger.note(rest[0])
        rest[:] = plainer
    return stocks.spending(context, node, rest) or _may_do(context, node, rest) or lets.let(context, node, tuple(rest))


def _may_do(context: Context, pick: t.Let, rest: list[t.Statement]) -> list[Step]:
    """A pick that may be declined, and a test that it was not: "you may trash a card. If you do, ..."."""
    choice = pick.value
    if not isinstance(choice, t.Choice) or choice.form is not ChoiceForm.MAY or not rest:
        return []
    line, *later = rest
    body, otherwise = _if_picked(pick.local, line)
    is_yours = context.means(choice.player, YOU)
    if not body:
        return []
    is_moved = is_yours and not choice.secret and lets.is_moved_by(body[0], pick.local)
    is_moved &= not rewriting.count_uses(pick.local, (body[1:], tuple(later)))
    if not (is_moved or lets.is_done_to(context, pick, body[0]) or _is_their_one_deed(context, pick, body)):
        return []
    is_all_of_it = body == (line,) or otherwise or not is_yours
    if is_all_of_it and rewriting.count_uses(pick.local, (otherwise, tuple(later))):
        return []
    if isinstance(line, t.If):
        context.ledger.note(line)
        context.ledger.cover(line.branches[0][0])
    rest[:] = later
    player = nouns.noun(context, choice.player)
    accepted = calls.accepted(context, choice)
    if is_yours:
        steps = block(context, (t.Let(pick.span, pick.local, accepted), *body))
    else:
        context.meanings[pick.local] = partial(new_nouns.to_pick, context, accepted)
        steps = [_done_by(player, one) for one in block(context, body)]
    offer = optional(context, player, steps, pick.span)
    context.last = None
    declined = led_by(context, f"If {'you' if is_yours else 'they'} do not, ", block(context, otherwise), line.span)
    if not declined:
        return [offer]
    sprawls = offer.sprawls or declined[0].sprawls
    return [Step(f"{offer.text}. {declined[0].text}", closed=True, governs=True, forks=True, sprawls=sprawls)]


def _if_picked(local: Local, line: t.Statement) -> tuple[t.Block, t.Block]:
    """What a line does if something was picked, and what if nothing was."""
    match line:
        case t.If(branches=((test, body),), otherwise=otherwise) if rewriting.tested_for_something(test) is local:
            return body, otherwise
        case t.If(branches=((test, body),), otherwise=otherwise):
            is_for_none = rewriting.tested_for_something(rewriting.negation(test)) is local
            return (otherwise, body) if is_for_none else ((), ())
    return (line,), ()


def _is_their_one_deed(context: Context, pick: t.Let, body: t.Block) -> bool:
    """Whether it is just an order such as "discard {card}", about one of the picker's own cards."""
    match pick.value, body:
        case t.Choice(secret=False) as choice, (t.Do(call=t.Call(routine=routine, arguments=(thing,)) as call),):
            is_an_order = routine.worded.says and not says_calls.doer(context, call)
            return bool(is_an_order) and t.is_use_of(pick.local, thing) and picks.is_from_own_zone(context, choice)
    return False


def _done_by(player: Noun, one: Step) -> Step:
    if not one.clause or one.clause.subject:
        return one
    clause = Clause(player, english.third_person(one.clause.verb), one.clause.rest)
    return evolve(one, text=clause.order(), clause=clause)
