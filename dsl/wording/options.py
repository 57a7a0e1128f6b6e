"""Menus as steps: "Choose one: draw 2 cards; or gain 3 gold".

A menu with one line for each of some cards is only another way to script a pick, and is worded as that pick.
"""

from __future__ import annotations

from functools import partial

from attrs import evolve

from rulebender.dsl.program import INT, ChoiceForm, ListOf, Local, Operator, tree as t
from rulebender.dsl.wording import conditions, lists, nouns, rewriting, statements, stocks
from rulebender.dsl.wording.context import Context
from rulebender.dsl.wording.sentence_parts import THIS, YOU, Clause, Noun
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
            options.append(_option(context, option, node.player, player))
    *earlier, final = options
    if not earlier and (player == YOU or not node.options[0].each):
        return [Step(final, closed=True)]
    lead = Clause(player, "chooses", " one").order()
    listed = f"{'; '.join(earlier)}; or {final}" if earlier else final
    return [Step(f"{lead}: {listed}", closed=True, governs=True)]


def _option(context: Context, written: t.Option, player: t.Expression, chooser: Noun) -> str:
    context.ledger.note(written)
    option = with_guard_in_query(written)
    has_items = bool(option.each)
    may_have_none = any(query.where or not _is_never_empty(context, query) for query in option.each)
    if needs_a_pick(context, option):
        option = with_pick_first(context, written, player)
    for query in option.each:
        context.meanings[query.local] = partial(lists.one_of, context, query)
    all_tests = conditions.conjuncts(option.guard)
    tests = stocks.without_price(context, all_tests, option.body)
    tests = [test for test in tests if not _is_only_of_the_pick(test, option.body)]
    has_a_price = len(tests) < len(all_tests)
    last, last_player = context.last, context.last_player
    steps = statements.block(context, option.body)
    if context.another_decides and steps:
        steps[0] = _with_its_doer(steps[0], they_pick=has_items and chooser != YOU)
    if is_tangled(steps):
        tangled(context, option.span)
    text = in_turn(steps).replace(". If ", " and, if ") if steps else "do nothing"
    doer = "you" if chooser == YOU else "they"
    clause = steps[0].clause if len(steps) == 1 else None
    is_one_deed = clause and (clause.subject in (None, YOU) if chooser == YOU else text.startswith("they "))
    needs = []
    if is_one_deed and (has_a_price or may_have_none):
        needs.append(f"{doer} can")
        context.ledger.cover(*(test for test in all_tests if test not in tests))
    elif may_have_none:
        needs.append("there is one to choose")
    if not is_one_deed:
        tests = all_tests
    tests = [test for test in tests if not context.always_holds(test)]
    if tests:
        context.last = last if context.last == last else None
        context.last_player = last_player if context.last_player == last_player else None
        needs.append(conditions.all_of(context, tests))
    return context.finish(f"{text} (only if {' and if '.join(needs)})" if needs else text)


def _is_only_of_the_pick(test: t.Expression, body: t.Block) -> bool:
    """Whether it says no more than that there is something to pick, for a line that picks one thing."""
    match rewriting.negation(test), [node for node in t.walk(body) if isinstance(node, t.Choice)]:
        case t.Apply(name=Operator.EMPTY, arguments=(items,)), [t.Choice(form=ChoiceForm.ONE, amount=None) as pick]:
            return rewriting.is_same(items, pick.items)
    return False


def _is_never_empty(context: Context, query: t.Query) -> bool:
    known = context.peek(query.items)
    return bool(known and known.value) or (isinstance(query.items, t.Apply) and query.items.name is Operator.PLAYERS)


def _with_its_doer(first: Step, they_pick: bool) -> Step:
    """After "they choose one:", a bare order could be for either player."""
    clause = first.clause
    if not clause or not first.text.startswith(clause.infinitive):
        return first
    if clause.subject == YOU or "your choice" in clause.rest:
        return evolve(first, text=f"you {first.text}")
    if they_pick or (clause.verb == "put" and " their " in clause.rest):
        return evolve(first, text=f"they {first.text}")
    return evolve(first, text=f"you {first.text}") if " your " in clause.rest else first


def needs_a_pick(context: Context, option: t.Option) -> bool:
    """Whether it is for a number, or for a thing that its first line does not bring in."""
    lines = tuple(statements.without_bookkeeping(context, option.body))
    match option.each:
        case (t.Query(local=item, key=None),) if lines:
            return item.type is INT or not rewriting.count_uses(item, lines[0])
    return False


def with_pick_first(context: Context, written: t.Option, player: t.Expression) -> t.Option:
    """An option for each of some items, as one option that starts by picking among them."""
    option = with_guard_in_query(written)
    (query,) = option.each
    items = _of_a_new_local(query) if query.where else query.items
    choice = t.Choice(query.span, query.local.type, ChoiceForm.ONE, player, None, items, None, secret=False)
    context.ledger.say_as(written, choice, *conditions.conjuncts(option.guard), *option.body)
    return evolve(option, each=(), body=(t.Let(query.span, query.local, choice), *option.body))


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
