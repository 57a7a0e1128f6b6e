"""`for`, `repeat` and `while` as steps. A loop of one instruction is folded into it: "discard 2 cards"."""

from __future__ import annotations

import re
from functools import partial

from attrs import evolve

from rulebender.dsl.program import Local, tree as t
from rulebender.dsl.wording import (
    amounts,
    calls,
    conditions,
    english,
    groups,
    lets,
    lists,
    nouns,
    options,
    rewriting,
    sequence,
    statements,
)
from rulebender.dsl.wording.context import Context
from rulebender.dsl.wording.sentence_parts import THEM, YOU, Clause, Noun
from rulebender.dsl.wording.steps import Step, in_turn, is_tangled, led_by

# The object of "put a card from your hand into play", where nothing after it points back at it or picks another.
_ONE_THING = re.compile(
    r" an? (?P<noun>(?:random )?(?:[A-Z][\w-]+ )?(?!(?:back|up|out|down|away|again)\b)[\w-]+)"
    r"(?P<where>(?: (?:from|into|in|onto|on|to)(?: (?!(?:an?|one|each|its?|and|that|whose|with|for)\b)[\w'-]+)+)?)"
)


_MAY_OR_ELSE = re.compile(
    r"that player (?P<offer>may [^.]+)\. If they do not, they (?P<verb>\w+)(?P<rest>(?:(?! and | or )[^.,;])*)"
)


def repeat(context: Context, node: t.Repeat) -> list[Step]:
    if picking := options.as_pick_of_several(context, node):
        return statements.block(context, picking)
    number = amounts.amount(context, node.times, countable=True, for_each=False).text
    explanation = context.finish("")
    steps = statements.block(context, node.body)
    if number == "1":
        return steps
    often = "twice" if number == "2" else f"{number} times"
    match steps:
        case [Step(clause=Clause() as once, closed=False)] if not explanation:
            if several := _with_several(context, once, f"{number} "):
                return [Step(several.order(), several)]
            if not any(map(_picks, t.walk(node.body))):
                again = evolve(once, rest=f"{once.rest} {often}")
                return [Step(again.order(), again)]
    if explanation and len(steps) > 1:
        context.awkward(node.span, "it repeats several steps a number of times that has to be worked out")
    return led_by(context, f"do this {often}{explanation}: ", steps, node.span)


def _picks(node: t.Node) -> bool:
    return lets.acts(node) and not isinstance(node, t.Call | t.Perform)


def _with_several(context: Context, once: Clause, number: str) -> Clause | None:
    match = _ONE_THING.fullmatch(once.rest)
    if not match:
        return None
    return evolve(once, rest=f" {number}{context.plural(match['noun'])}{match['where']}")


def until(context: Context, node: t.While) -> list[Step]:
    if not node.condition:
        return led_by(context, "repeat this: ", statements.block(context, node.body), node.span)
    if not _is_one_call(context, node.body):
        lead = context.finish(f"for as long as {conditions.condition(context, node.condition)}")
        return led_by(context, f"{lead}, ", statements.block(context, node.body), node.span)

    steps = statements.block(context, node.body)
    text = f"{in_turn(steps)}, repeating this"
    match steps:
        case [Step(clause=Clause() as once)] if several := _with_several(context, once, ""):
            text = several.order()
    end = conditions.condition(context, node.condition, holds=False)
    return [Step(context.finish(f"{text} until {end}"), closed=True)]


def _is_one_call(context: Context, body: t.Block) -> bool:
    match body:
        case (t.Do(call=t.Call(routine=routine)),):
            return not calls.is_spelt_out(context, routine)
    return False


def each(context: Context, node: t.For) -> list[Step]:
    lead = sequence.of_players(context, node)
    steps = _each(context, _with_test_in_query(context, node))
    if not lead or not steps:
        return steps
    return [evolve(steps[0], text=lead + steps[0].text, clause=None, closed=True), *steps[1:]]


def _each(context: Context, node: t.For) -> list[Step]:
    local = node.each.local
    if _reads_without_a_lead(context, node):
        context.meanings[local] = partial(lists.each_of, context, node.each)
        if _acts_later(node):
            context.meanings[local] = lambda: Noun(f"{lists.each_of(context, node.each).text} right now")
        if _is_done_to_what_you_pick(context, node):
            context.meanings[local] = partial(nouns.noun, context, node.each.items)
        return statements.block(context, node.body)

    every = context.finish(lists.each_of(context, node.each).text)
    context.introduce(local, context.that(local.type))
    if context.is_player(local.type):
        context.last_player = None
    else:
        context.last = context.it_meant = local
    steps = statements.block(context, node.body)
    you_pick = any(isinstance(part, t.Choice) and context.means(part.player, YOU) for part in t.walk(node.body))
    if context.is_player(local.type) and not you_pick and (deeds := _as_their_deeds(steps)):
        return [Step(f"{every} {in_turn(deeds)}", closed=True)]
    if len(steps) == 1 and (either := _MAY_OR_ELSE.fullmatch(steps[0].text)):
        deed = english.third_person(either["verb"]) + either["rest"]
        return [evolve(steps[0], text=f"{every} {either['offer']}. Each who does not {deed}")]
    has_one_subject = all(one.text.startswith("if they do, ") for one in steps[1:])
    if steps and steps[0].text.startswith("that player ") and has_one_subject and not is_tangled(steps):
        return [Step(every + in_turn(steps).removeprefix("that player"), closed=True, governs=steps[-1].governs)]
    return led_by(context, f"for {every}, ", steps, node.span)


def _acts_later(loop: t.For) -> bool:
    """Whether it singles out items now for a delayed effect. A reader could not tell when to judge which they are."""
    is_narrowed = any(isinstance(node, t.Query) and (node.where or node.key) for node in t.walk(loop.each))
    called = [node.routine for node in t.walk(loop.body) if isinstance(node, t.Call)]
    return is_narrowed and any(isinstance(line, t.Lasting) for routine in called for line in routine.body)


def _is_done_to_what_you_pick(context: Context, node: t.For) -> bool:
    """If so, "discard up to 3 cards" says as much as "discard each of up to 3 cards"."""
    query = node.each
    items = context.defined(query.items)
    line = node.body[0]
    if not isinstance(items, t.Choice) or query.where or query.key:
        return False
    is_the_object = lets.is_moved_by(line, query.local) or lets.is_object_of(context, line, query.local)
    if context.means(items.player, YOU) and not items.secret and is_the_object:
        return True
    return lets.is_done_to(context, t.Let(node.span, query.local, items), line)


def _as_their_deeds(steps: list[Step]) -> list[Step]:
    """Steps as verbs that go on from "each player", if all are done by that player or to their own things."""
    deeds: list[Step] = []
    for one in steps:
        clause = one.clause
        if not clause or clause.negative or re.search(r"\byour?\b", clause.rest):
            return []
        rest = clause.rest.replace("that player's", "their")
        has_one_verb = " and " not in rest
        if clause.subject == Noun("that player") or (clause.subject == THEM and has_one_verb):
            verb = clause.verb
        elif not clause.subject and has_one_verb and _can_be_theirs(clause, is_first=not deeds):
            verb = english.third_person(clause.verb)
        else:
            return []
        deeds.append(Step(verb + rest, closed=one.closed))
    return deeds


def _can_be_theirs(order: Clause, is_first: bool) -> bool:
    """Whether an order is one that a player would carry out on their own things."""
    if order.verb in ("let", "note", "increase", "reduce") or re.search(r"^ them\b| to them\b", order.rest):
        return False
    is_of_their_own = re.search(r" (their|that player's) ", order.rest)
    return not is_first or bool(is_of_their_own and order.verb in ("put", "shuffle", "reveal", "discard"))


def _with_test_in_query(context: Context, node: t.For) -> t.For:
    """A loop that holds only an `if` about its item is a loop over fewer items."""
    match node.body:
        case (t.If(branches=((test, body),), otherwise=()) as branch,) if not node.each.key:
            tests = conditions.conjuncts(test)
            if not t.has_effects(test) and all(rewriting.count_uses(node.each.local, one) for one in tests):
                context.ledger.note(branch)
                return t.For(node.span, evolve(node.each, where=rewriting.both(node.each.where, test)), body)
    return node


def _reads_without_a_lead(context: Context, node: t.For) -> bool:
    """Whether "each card" can stand in the loop's one instruction, as in "deal 1 damage to each card"."""
    lines = [line for line in node.body if not context.vocabulary.is_bookkeeping(line)]
    if len(lines) != 1 or rewriting.count_uses(node.each.local, lines[0]) != 1:
        return False
    (line,) = lines
    doing = line.call if isinstance(line, t.Do) else None
    if any(lets.acts(part) and part is not doing for part in t.walk(line)):
        return False
    return any(_is_or_belongs_to(part, node.each.local) for part in _acted_on(context, line))


def _acted_on(context: Context, line: t.Statement) -> list[t.Expression | None]:
    match line:
        case t.Do(call=t.Call(routine=routine, arguments=arguments)) if not calls.is_spelt_out(context, routine):
            return list(arguments)
        case t.Do(call=t.Create(zone=zone)) | t.Shuffle(zone=zone):
            return [zone]
        case t.Assign(target=t.Read(thing=thing)):
            return [thing]
        case t.Move(what=what) | t.Destroy(what=what) | t.Show(what=what):
            return [what]
    return []


def _is_or_belongs_to(part: t.Expression | None, local: Local) -> bool:
    """The item itself, or a zone of it. A number of it would be misread: "deal each card's cost"."""
    if isinstance(part, t.Read) and groups.member_type(part.type) is not part.type:
        part = part.thing
    return t.is_use_of(local, part)
