"""Blocks, branches, loops and menus as the steps of a card.

Most statements give one step each. A few common turns of phrase in scripts read badly that way, so `block` looks for
them first: an early `return`, counters that are picked and then spent, and a line that is written twice.
"""

from __future__ import annotations

from functools import partial
from typing import assert_never

from rulebender.dsl.program import BOOL, Assignment, Operator, tree as t
from rulebender.dsl.wording import amounts, calls, changes, conditions, english, groups, lasting_blocks, lets, nouns
from rulebender.dsl.wording.context import Context
from rulebender.dsl.wording.english import YOU, Clause, Noun
from rulebender.dsl.wording.steps import Step, in_turn, led_by, nested, optional, order, step

_HOW_OFTEN = {"1": "once", "2": "twice"}


def block(context: Context, nodes: t.Block) -> list[Step]:
    steps: list[Step] = []
    for index, node in enumerate(nodes):
        previous = nodes[index - 1] if index else None
        rest = nodes[index + 1 :]

        leaving_if = _early_return(node)
        if leaving_if and _is_none_test(leaving_if):
            continue  # that nothing happens to nobody goes without saying
        if leaving_if and context.can_expand:
            return steps + _unless(context, leaving_if, rest)

        if isinstance(node, t.Let):
            steps += _let(context, node, rest)
            continue
        if previous and _counters_spent(context, previous, node):
            continue  # the `let` before it has said this too

        mentioned_before = len(context.mentions)
        is_repeat = steps and _repeats(previous, node)
        said = [Step("do so again")] if is_repeat else statement(context, node)
        if said:
            context.forget(context.mentions[mentioned_before:])
        steps += said
    return steps


def statement(context: Context, node: t.Statement) -> list[Step]:
    """The steps of one statement, taken by itself."""
    match node:
        case t.Let():
            return lets.let(context, node, ())
        case t.Do():
            return calls.do(context, node.call)
        case t.If():
            return _if(context, node)
        case t.For():
            return _for(context, node)
        case t.Repeat():
            return _repeat(context, node)
        case t.While():
            return _while(context, node)
        case t.AtOnce():
            return block(context, node.body)
        case t.Menu():
            return _menu(context, node)
        case t.Offer() | t.Forbid():
            raise AssertionError("menu_hooks.py words these, with their hooks")
        case t.Lasting():
            return lasting_blocks.lasting(context, node)
        case t.Return(value=value) if value:
            result = nouns.words(context, value)
            return [step(context, Clause(Noun("the result"), "is", f" {result}"))]
        case t.Break() | t.Return():
            return [Step("stop")]
        case t.Expire():
            return [Step("this effect ends")]
        case t.Log() | t.Fail():
            return []  # these change nothing that a player must know of
        case t.Move() | t.Assign() | t.Shuffle() | t.Destroy() | t.Show() | t.Tell() | t.End():
            return [step(context, changes.change(context, node))]
        case _:
            assert_never(node)


# ---------------------------------------------------------------- turns of phrase


def _early_return(node: t.Statement) -> t.Expression | None:
    """The test of an `if test: return`."""
    match node:
        case t.If(branches=((test, (t.Return(value=None),)),), otherwise=()):
            return test
    return None


def _is_none_test(test: t.Expression) -> bool:
    match test:
        case t.Apply(name=Operator.EQUAL, arguments=(t.Get(), t.Const(value=None))):
            return True
    return False


def _unless(context: Context, test: t.Expression, rest: t.Block) -> list[Step]:
    """What follows an early `return`, under the opposite of its condition."""
    opposite = t.Apply(test.span, BOOL, Operator.NOT, (test,))
    with context.inside():
        return _if(context, t.If(test.span, ((opposite, rest),), ()))


def _repeats(previous: t.Statement | None, node: t.Statement) -> bool:
    return previous is not None and isinstance(node, t.Do) and previous.span.text == node.span.text


def _let(context: Context, node: t.Let, rest: t.Block) -> list[Step]:
    counters = _counters_spent(context, node, rest[0]) if rest else None
    if not counters:
        return lets.let(context, node, rest)
    name = context.label(counters.field.name)
    removed = f"any number of {name}"
    if counters.thing:
        removed += f" from {nouns.words(context, counters.thing)}"
    removing = order(context, "remove", removed)
    context.meanings[node.local] = Noun(f"the number of {name} removed")
    return [removing]


def _counters_spent(context: Context, first: t.Statement, second: t.Statement) -> t.Read | None:
    """The counters, if you first pick a number up to how many there are, and then take that many away."""
    match first, second:
        case (
            t.Let(value=t.Choice(player=player, items=t.Apply(name=Operator.RANGE, arguments=(low, high)))) as pick,
            t.Assign(target=t.Read(keys=()) as counters, operator=Assignment.SUBTRACT, value=t.Get(local=taken)),
        ):
            up_to_all = context.number(low) == 0 and context.identity(high) == context.identity(counters)
            yours = taken is pick.local and context.means(player, YOU)
            if up_to_all and yours and english.is_plural(counters.field.name):
                return counters
    return None


# ---------------------------------------------------------------- branches


def _if(context: Context, node: t.If) -> list[Step]:
    """A branch that the card or the settings rule out is left out, and one that they settle needs no "if"."""
    branches: list[str] = []
    otherwise = node.otherwise
    for test, body in node.branches:
        known = context.constant(test)
        if known and known.value:
            otherwise = body
            break
        if known:
            continue
        is_only_branch = len(node.branches) == 1 and not otherwise
        text, steps = _branch(context, test, body)
        if steps or not is_only_branch:
            branches.append(context.finish(text))

    last = block(context, otherwise)
    if not branches:
        return last
    if last:
        branches.append(in_turn(last))
    return [Step(". Otherwise, ".join(branches), closed=True)]


def _branch(context: Context, test: t.Expression, body: t.Block) -> tuple[str, list[Step]]:
    """A branch's text, and the steps in it. A test that ends in a player's agreement makes the steps optional."""
    tests = conditions.conjuncts(test)
    last_test = tests[-1]
    agreement = None
    if body and isinstance(last_test, t.Choice):
        agreement = last_test
        tests.pop()

    lead = f"if {conditions.all_of(context, tests)}, " if tests else ""
    asked = nouns.noun(context, agreement.player) if agreement else None
    steps = block(context, body)
    if asked and steps:
        steps = [optional(asked, steps)]
    if asked and not lead:
        return in_turn(steps), steps
    return lead + nested(steps), steps


# ---------------------------------------------------------------- loops


def _repeat(context: Context, node: t.Repeat) -> list[Step]:
    number = amounts.amount(context, node.times, countable=True).text
    often = context.finish(_HOW_OFTEN.get(number, f"{number} times"))
    return led_by(f"do this {often}: ", block(context, node.body))


def _while(context: Context, node: t.While) -> list[Step]:
    lead = "do this again and again: "
    if node.condition:
        lead = f"for as long as {conditions.condition(context, node.condition)}, "
    return led_by(lead, block(context, node.body))


def _for(context: Context, node: t.For) -> list[Step]:
    local = node.each.local
    if _reads_without_a_lead(context, node):
        context.meanings[local] = partial(groups.each_of, context, node.each)
        steps = block(context, node.body)
        # An effect's `says` may leave the argument out, and then the loop has gone unsaid.
        was_said = not callable(context.meanings[local])
        if was_said:
            return steps

    lead = f"for {groups.each_of(context, node.each).text}, "
    context.meanings[local] = context.that(local.type)
    if not context.is_player(local.type):
        context.last = local
    steps = block(context, node.body)
    if lead == "for each player, " and len(steps) == 1 and steps[0].text.startswith("that player "):
        (only,) = steps
        return [Step(only.text.replace("that", "each", 1), closed=only.closed)]
    return led_by(lead, steps)


def _reads_without_a_lead(context: Context, node: t.For) -> bool:
    """Whether "each card" can stand in the loop's one instruction, as in "deal 1 damage to each card"."""
    if len(node.body) != 1 or not isinstance(node.body[0], t.Do | t.Move | t.Assign | t.Destroy | t.Show | t.Tell):
        return False
    for part in t.walk(node.body):
        if isinstance(part, t.Choice):
            return False
        if isinstance(part, t.Call) and lets.acts(part) and calls.is_spelt_out(context, part.routine):
            return False
    return lets.count_uses(node.each.local, node.body) == 1


# ---------------------------------------------------------------- menus


def _menu(context: Context, node: t.Menu) -> list[Step]:
    player = nouns.noun(context, node.player)
    last_player = context.last_player
    last = context.last
    options = []
    for option in node.options:
        # Only one option happens, so a pronoun in it cannot point into another.
        context.last_player = last_player
        context.last = last
        options.append(_option(context, option))
    if len(options) < 2:
        return [Step(text, closed=True) for text in options]
    *earlier, final = options
    lead = Clause(player, "chooses", " one").order()
    return [Step(context.finish(f"{lead}: {'; '.join(earlier)}; or {final}"), closed=True)]


def _option(context: Context, option: t.Option) -> str:
    for query in option.each:
        context.meanings[query.local] = partial(groups.one_of, context, query)
    text = nested(block(context, option.body)) if option.body else "do nothing"
    if option.guard:
        return f"{text} (if {conditions.condition(context, option.guard)})"
    return text
