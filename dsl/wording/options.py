"""Menus as steps: "Choose one: draw 2 cards; or gain 3 gold".

A menu with one line for each of some cards is only another way to script a pick, and is worded as that pick.
"""

from __future__ import annotations

from functools import partial

from attrs import evolve

from rulebender.dsl.program import ChoiceForm, ListOf, Local, tree as t
from rulebender.dsl.wording import conditions, lists, nouns, rewriting, statements, stocks
from rulebender.dsl.wording.context import Context
from rulebender.dsl.wording.sentence_parts import THIS, YOU, Clause
from rulebender.dsl.wording.steps import Step, in_turn, is_tangled, tangled


def menu(context: Context, node: t.Menu) -> list[Step]:
    player = nouns.noun(context, node.player)
    last_player = context.last_player
    last = context.last
    options: list[str] = []
    for option in node.options:
        # Only one option happens, so a pronoun in it cannot point into another.
        context.last_player = last_player
        context.last = None if options and last == THIS else last
        with context.scope(), context.decided_by(player):
            options.append(_option(context, option))
    *earlier, final = options
    if not earlier and (player == YOU or not node.options[0].each):
        return [Step(final, closed=True)]
    lead = Clause(player, "chooses", " one").order()
    listed = f"{'; '.join(earlier)}; or {final}" if earlier else final
    return [Step(f"{lead}: {listed}", closed=True, governs=True)]


def _option(context: Context, option: t.Option) -> str:
    context.ledger.note(option)
    option = with_guard_in_query(option)
    for query in option.each:
        context.meanings[query.local] = partial(lists.one_of, context, query)
    tests = stocks.without_price(context, conditions.conjuncts(option.guard), option.body)
    tests = [test for test in tests if not context.always_holds(test)]
    last, last_player = context.last, context.last_player
    steps = statements.block(context, option.body)
    if context.another_decides and steps:
        steps[0] = _said_of_you(steps[0])
    if is_tangled(steps):
        tangled(context, option.span)
    text = in_turn(steps).replace(". If ", " and, if ") if steps else "do nothing"
    if tests:
        context.last = last if context.last == last else None
        context.last_player = last_player if context.last_player == last_player else None
        text += f" (only if {conditions.all_of(context, tests)})"
    return context.finish(text)


def _said_of_you(first: Step) -> Step:
    """After "they choose one:", a bare order would seem to be for them."""
    clause = first.clause
    is_yours = clause and (clause.subject == YOU or (not clause.subject and "your choice" in clause.rest))
    if clause and is_yours and first.text.startswith(clause.infinitive):
        return evolve(first, text=f"you {first.text}")
    return first


def with_guard_in_query(option: t.Option) -> t.Option:
    """The tests of an option that are about its item narrow the items."""
    if len(option.each) != 1 or option.each[0].key:
        return option
    (query,) = option.each
    guard = None
    for test in conditions.conjuncts(option.guard):
        if rewriting.count_uses(query.local, test):
            query = evolve(query, where=rewriting.both(query.where, test))
        else:
            guard = rewriting.both(guard, test)
    return evolve(option, each=(query,), guard=guard)


def as_pick(context: Context, node: t.Menu) -> list[t.Statement]:
    """The menu as a `let` and an `if`, if it has one line with a `for`, and at most a way to decline besides."""
    match node.options:
        case (picking,):
            form = ChoiceForm.ONE
        case (picking, t.Option(each=(), guard=None, body=()) as declining):
            form = ChoiceForm.MAY
            context.ledger.note(declining)
        case _:
            return []
    option = with_guard_in_query(picking)
    if len(option.each) != 1 or option.guard:
        return []
    (query,) = option.each
    local = query.local
    choice = t.Choice(node.span, local.type, form, node.player, None, _of_a_new_local(query), None, secret=False)
    context.ledger.say_as(picking, choice, *option.body)
    return [t.Let(node.span, local, choice), t.If(node.span, ((rewriting.is_something(local), option.body),), ())]


def as_pick_of_several(context: Context, node: t.Repeat) -> t.Block:
    """A repeated menu of one thing to do to a card, and a way to stop: "scrap up to 3 cards"."""
    match node.body:
        case (t.Menu(options=(picking, t.Option(each=(), guard=None, body=(t.Break(),)) as stopping)) as asking,):
            option = with_guard_in_query(picking)
        case _:
            return ()
    if len(option.each) != 1 or option.guard or len(option.body) != 1:
        return ()
    context.ledger.note(asking)
    context.ledger.cover(stopping)
    (query,) = option.each
    items = _of_a_new_local(query)
    choice = t.Choice(node.span, items.type, ChoiceForm.UP_TO, asking.player, node.times, items, None, secret=False)
    context.ledger.say_as(picking, choice, *option.body)
    return (t.For(node.span, t.Query(node.span, items.type, query.local, choice), option.body),)


def _of_a_new_local(query: t.Query) -> t.Query:
    """The same items, leaving the query's own local free to mean the one that is picked."""
    local = Local("", query.local.span, query.local.type)
    where, key = rewriting.substituted((query.where, query.key), {query.local: t.use_of(local)})
    return evolve(query, type=ListOf(local.type), local=local, where=where, key=key)
