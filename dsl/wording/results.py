"""Whatever is done in the middle of a line: an effect that gives a result, a `create`, or somebody's pick.

`move gain(you, 5) to you.hand` does two things, and a card says them in turn: "Gain a card costing up to 5. Put it into
your hand." So each such action is first said as a step of its own, as if it had a `let`.

A `says` tells what an effect does, and not what it gives. That is worked out from its `return` where this is plain,
and otherwise has to come from the hint `result`.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from rulebender.dsl.program import (
    BOOL,
    INT,
    CallMode,
    ChoiceForm,
    Enum,
    Kind,
    Local,
    Operator,
    Primitive,
    Role,
    Routine,
    Type,
    tree as t,
)
from rulebender.dsl.wording import (
    amounts,
    assignments,
    calls,
    changes,
    conditions,
    dice,
    english,
    groups,
    lets,
    nouns,
    says_templates,
    stocks,
)
from rulebender.dsl.wording.context import Context
from rulebender.dsl.wording.ledger import GAP, MOVE_IT
from rulebender.dsl.wording.rewriting import negation
from rulebender.dsl.wording.sentence_parts import THEM, YOU, Noun
from rulebender.dsl.wording.steps import Step

# The `says` of an effect that gives true or false may be the very claim that is then true or false.
_CLAIM = re.compile(r" (is|are|has|have|can|wins|passes|succeeds|beats|fails|survives|resists)\b")
_LAZY = (Operator.AND, Operator.OR, Operator.IF)
_MOST_NODES_FOLLOWED = 150


def ahead(context: Context, node: t.Statement) -> list[Step]:
    """The steps for the actions within a statement. From then on, each stands for what it gave."""
    steps = []
    for action in _actions_in(context, node):
        context.stand_ins.pop(action, None)  # an effect may be spelt out twice
        if _needs_a_step(context, action, node):
            local = Local("", action.span, action.type)
            steps += lets.name(context, t.Let(action.span, local, action))
            context.stand_ins[action] = t.use_of(local)
    return steps


def _actions_in(context: Context, node: t.Statement) -> Iterator[t.Expression]:
    """Those that are sure to be done, and just once, in their order."""
    match node:
        case t.Let(value=own) if dice.is_a_roll(context, own):
            heads = []
        case t.Do(call=own) | t.Let(value=own) if lets.acts(own):
            heads = t.parts_of(own)
        case t.If(branches=((test, _), *_)):
            heads = [test]
        case t.While() | t.Lasting():
            heads = []
        case _:
            heads = t.parts_of(node)
    for head in heads:
        yield from _actions_of(context, head)


def _actions_of(context: Context, node: t.Node) -> Iterator[t.Expression]:
    if not isinstance(node, t.Expression):
        return
    if dice.is_a_roll(context, node):
        yield node
        return
    parts = t.parts_of(node)
    if isinstance(node, t.Query) or (isinstance(node, t.Apply) and node.name in _LAZY):
        parts = parts[:1]
    for part in parts:
        yield from _actions_of(context, part)
    if lets.acts(node):
        yield node


def _needs_a_step(context: Context, action: t.Expression, within: t.Statement) -> bool:
    match action:
        case t.Apply():
            return dice.is_a_roll(context, action) and _rolls_in(context, within) == 1
        case t.Choice(form=ChoiceForm.AGREE):
            return False
        case t.Choice() if assignments.is_a_plain_pick(within) and action in t.parts_of(within):
            return False
        case t.Choice() if changes.is_a_gift(context, within) and action in t.parts_of(within):
            return False
        case t.Choice() if _is_an_open_amount(context, action, within):
            return False
        case t.Choice() if action.secret or action.type is INT:
            return True
        case t.Choice():
            is_argument = isinstance(within, t.Do) and isinstance(within.call, t.Call)
            if is_argument and action in t.parts_of(t.parts_of(within)[0]):
                return False  # calls.py joins the pick to the call
            return not context.means(action.player, YOU) or isinstance(action.type, Enum)
        case t.Call(how=CallMode.ONWARD) if within in context.replaced and action in t.parts_of(within):
            return False  # what it gives is only handed on
        case t.Perform() if within in context.answers and action in t.parts_of(within):
            return not _is_handed_on(context, action)
        case t.Call(routine=routine) if routine.result is BOOL:
            return not is_a_claim(context, routine)
    return True


def _rolls_in(context: Context, node: t.Statement) -> int:
    return sum(dice.is_a_roll(context, action) for action in _actions_in(context, node))


def _is_an_open_amount(context: Context, choice: t.Choice, within: t.Statement) -> bool:
    match within:
        case t.Do(call=t.Call() as call) if choice in call.arguments:
            return stocks.is_picked_in_place(context, choice, call)
    return False


def is_a_claim(context: Context, routine: Routine) -> bool:
    says = routine.worded.says
    words = "".join(part for part in says.parts if isinstance(part, str)) if says else ""
    return bool(_CLAIM.match(words)) and not context.hint(routine.name, "result")


def call(context: Context, action: t.Call, local: Local) -> list[Step]:
    """The steps of a call whose result is used. They leave `local` with words for that result."""
    routine = action.routine
    hint = context.hint(routine.name, "result")
    if not hint and calls.is_spelt_out(context, routine):
        return calls.spell_out(context, action, local)
    steps = calls.do(context, action)
    if hint:
        context.meanings[local] = Noun(hint, plural=groups.member_type(local.type) is not local.type)
        context.outcomes.add(local)
    elif local.type is BOOL and steps and tells_if_done(routine):
        clause = steps[-1].clause
        context.offers[local] = THEM if clause and clause.subject not in (None, YOU) else YOU
    elif local.type is INT and (counted := _number_given(context, routine)):
        context.meanings[local] = Noun(counted)
    elif _says_what_it_gives(context, routine):
        context.introduce(local, context.that(local.type))
        context.roles[local] = _done(context, routine)
        context.point_at(local)
    else:
        context.meanings[local] = unknown(context, action)
        context.outcomes.add(local)
    return steps


def answer(context: Context, value: t.Expression) -> Step:
    """What an ability gives, to follow its heading: "2 points for each card in your hand"."""
    known = context.constant(value)
    if value.type is BOOL and known:
        text = "yes" if known.value else "no"
    elif value.type is BOOL:
        text = conditions.condition(context, value)
    elif isinstance(value, t.Perform) and value not in context.stand_ins and _is_handed_on(context, value):
        context.ledger.note(value)
        unit = english.agreeing(context.unit, is_one=False)
        whose = calls.ability_of(context, value, "ability")
        text = f"as {'many' if english.is_plural(unit) else 'much'} {unit} as {whose} gives you"
    elif context.unit and (earned := all_or_nothing(context, value)):
        context.ledger.note(context.resolve(value))
        text = f"{answer(context, earned[1]).text} if {conditions.condition(context, earned[0])}"
    elif value.type is INT and (context.unit or amounts.is_a_tally(context, value)):
        number = amounts.amount(context, value, countable="(s)" in context.unit)
        text = f"{number.text} {english.agreeing(context.unit, number.number == 1)}".rstrip()
    else:
        text = nouns.words(context, value)
    return Step(context.finish(text), closed=True)


def all_or_nothing(context: Context, value: t.Expression) -> tuple[t.Expression, t.Expression] | None:
    """The test and the number, if the value is a known number when that test holds, and otherwise 0."""
    match context.resolve(value):
        case t.Apply(name=Operator.IF, arguments=(test, one, other)) if not (t.has_effects(test) or context.peek(test)):
            for holds, earned, missed in ((test, one, other), (negation(test), other, one)):
                if context.peek(earned) and context.number(missed) == 0:
                    return holds, earned
    return None


def unknown(context: Context, action: t.Call | t.Perform) -> Noun:
    if isinstance(action, t.Perform):
        why = f"there are words for what `{action.ability.name}` gives only where an ability like it returns that"
        context.doubt(action.span, why, MOVE_IT + " and a `result`")
    else:
        name = action.routine.name
        mend = f'say it as in `style {name}: result = "{_example_of_a_result(context, action.type)}"`'
        context.doubt(action.span, f"nothing says what `{name}` gives", mend)
    return Noun(GAP)


def _is_handed_on(context: Context, action: t.Expression) -> bool:
    """Whether it is another card's answer, in the same unit as this card's."""
    if not isinstance(action, t.Perform) or action.type is not INT or not context.unit:
        return False
    is_for_you = all(context.means(argument, YOU) for argument in action.arguments)
    return is_for_you and context.hint(action.ability.name, "result") == context.unit


def _example_of_a_result(context: Context, type_: Type) -> str:
    if type_ is BOOL:
        return "it comes up heads"
    if type_ is INT:
        return "the number of cards drawn"
    many = groups.member_type(type_) is not type_
    return "the winner" if context.is_player(type_) else f"the {context.called(type_, many)} found"


def _done(context: Context, routine: Routine) -> str:
    """The participle of its verb: "gained"."""
    return english.participle(says_templates.SaysTemplate(context, routine.worded).verb())


def _returned(routine: Routine) -> list[t.Expression]:
    """What it can give, leaving aside a 0 or a `none` for having done nothing."""
    values = [node.value for node in t.walk(routine) if isinstance(node, t.Return) and node.value]
    return [value for value in values if not isinstance(value, t.Const) or value.value]


def _number_given(context: Context, routine: Routine) -> str:
    definitions = {node.local: node.value for node in t.walk(routine) if isinstance(node, t.Let)}

    def defined(value: t.Expression) -> t.Expression:
        return definitions.get(value.local, value) if isinstance(value, t.Get) and not value.local.mutable else value

    match [defined(value) for value in _returned(routine)]:
        case [t.Apply(name=Operator.RANDOM)] if _done(context, routine) == "rolled":
            return "the number rolled"
        case [t.Apply(name=Primitive.COUNT, arguments=(items,))] if isinstance(defined(items), t.Choice):
            if _names(context, routine, groups.member_type(items.type)):
                return f"the number of {context.called(items.type, many=True)} {_done(context, routine)} this way"
    return ""


def _says_what_it_gives(context: Context, routine: Routine) -> bool:
    """Whether it gives a thing, and its `says` brings one in for "that card" to point at."""
    return _names(context, routine, groups.member_type(routine.result))


def _names(context: Context, routine: Routine, type_: object) -> bool:
    says = routine.worded.says
    if not says or not isinstance(type_, Kind):
        return False
    words = " ".join(part for part in says.parts if isinstance(part, str))
    names = [context.called(kind) for kind in type_.lineage()]
    for node in t.walk(routine):
        if isinstance(node, t.Create) and t.is_design(node.design):
            names.append(node.design.span.text.strip('"'))
    return any(re.search(rf"\b{re.escape(name)}", words, re.IGNORECASE) for name in names)


def tells_if_done(routine: Routine) -> bool:
    """Whether it gives true just when it has changed something, as `pay` does if there is enough to pay with."""
    is_small = t.size(routine) <= _MOST_NODES_FOLLOWED
    return routine.role is Role.EFFECT and is_small and _gives_whether_changed(routine.body, has_changed=False)


def _gives_whether_changed(block: t.Block, has_changed: bool) -> bool:
    for index, node in enumerate(block):
        if isinstance(node, t.Return):
            return isinstance(node.value, t.Const) and bool(node.value.value) == has_changed
        if any(isinstance(inner, t.Return) for inner in t.walk(node)):
            if not isinstance(node, t.If) or any(_has_luck(test) for test, _ in node.branches):
                return False
            rest = block[index + 1 :]
            return all(_gives_whether_changed(body + rest, has_changed) for body in t.blocks_in(node))
        if _has_luck(node) and not has_changed:
            return False
        has_changed |= not isinstance(node, t.Let | t.Log)
    return False


def _has_luck(node: t.Node) -> bool:
    return any(lets.acts(part) and isinstance(part, t.Apply) for part in t.walk(node))
