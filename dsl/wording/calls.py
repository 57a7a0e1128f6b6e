"""What an expression does, as steps: a call of an effect, an ability, a `create` or a choice.

An effect with a `says` is worded by that. A short one without is spelt out, since its name may mean nothing to a
player, and a long one has to go by its name.
"""

from __future__ import annotations

from attrs import evolve

from rulebender.dsl.program import BOOL, INT, VOID, ChoiceForm, Local, Role, Routine, tree as t
from rulebender.dsl.wording import (
    changes,
    conditions,
    english,
    groups,
    lets,
    nouns,
    says_templates,
    statements,
    triggers,
)
from rulebender.dsl.wording.context import Context, is_brief
from rulebender.dsl.wording.english import YOU, Clause, Noun
from rulebender.dsl.wording.steps import Step, optional, order, step

_MOST_NODES_SPELT_OUT = 40


def do(context: Context, action: t.Expression) -> list[Step]:
    """The steps of an expression that does something, and none for any other."""
    match action:
        case t.Call() if is_spelt_out(context, action.routine):
            return _spell_out(context, action)
        case t.Call():
            return _call(context, action.routine, action.arguments)
        case t.Perform(thing=thing, ability=ability):
            effects = "effects"
            if ability.says:
                effects = f"{triggers.heading(context, ability).lower()} effects"
            return [order(context, "carry out", f"the {effects} of {nouns.words(context, thing)}")]
        case t.Create():
            made = nouns.created(context, action)
            where = groups.within(nouns.words(context, action.zone))
            return [order(context, "create", f"{made} {where}{changes.unseen(context, action)}")]
        case t.Choice():
            return [choose(context, action)]
    return []


def is_spelt_out(context: Context, routine: Routine) -> bool:
    """Whether to say what an effect does, for want of a `says`."""
    if routine.worded.says or routine.role is Role.PHASE or context.depth > 1:
        return False
    if routine.role is Role.ON:
        return True
    return routine.result is VOID and t.size(routine) <= _MOST_NODES_SPELT_OUT


def _spell_out(context: Context, call: t.Call) -> list[Step]:
    routine = call.routine
    steps = []
    context.adopt(routine)
    with context.inside(routine.parameters, call.arguments):
        for local, argument in zip(routine.parameters, call.arguments, strict=True):
            if not is_brief(argument):
                steps += lets.let(context, t.Let(call.span, local, argument), routine.body)
        return steps + statements.block(context, routine.body)


def _call(context: Context, routine: Routine, arguments: tuple[t.Expression, ...]) -> list[Step]:
    if routine.role is Role.PHASE:
        with context.inside(routine.worded.parameters, arguments):
            return [order(context, "carry out", triggers.phase(context, routine.worded, "an extra"))]

    # Your own pick is said in its place: "slay a Hero". One that is somebody else's, or the subject, comes first.
    for index, argument in enumerate(arguments):
        if isinstance(argument, t.Choice) and argument.type not in (INT, BOOL):
            is_subject = says_templates.is_about(context, routine, index)
            if is_subject or not context.means(argument.player, YOU):
                return _pick_then_call(context, argument, routine, arguments)

    # An effect that is given `none` does nothing, so a pick that may be declined makes the whole of it optional.
    offers = [one for one in arguments if isinstance(one, t.Choice) and one.form is ChoiceForm.MAY]
    if offers and context.means(offers[0].player, YOU):
        taken = _replacing(arguments, offers[0], evolve(offers[0], form=ChoiceForm.ONE))
        done = step(context, says_templates.clause(context, routine, taken))
        return [optional(YOU, [done])]
    return [step(context, says_templates.clause(context, routine, arguments))]


def _replacing(arguments: tuple[t.Expression, ...], old: t.Expression, new: t.Expression) -> tuple[t.Expression, ...]:
    return tuple(new if argument is old else argument for argument in arguments)


def _pick_then_call(
    context: Context, pick: t.Choice, routine: Routine, arguments: tuple[t.Expression, ...]
) -> list[Step]:
    picked = Local("", pick.span, pick.type)
    picking = lets.let(context, t.Let(pick.span, picked, pick), ())
    if context.is_player(pick.type):
        context.meanings[picked] = context.that(pick.type)
    doing = _call(context, routine, _replacing(arguments, pick, t.use_of(picked)))

    # An order about what somebody else has picked is theirs to carry out: "your opponent chooses a Hero and slays it".
    match picking, doing:
        case (
            [Step(clause=Clause(subject=Noun(plural=False)) as chooses)],
            [Step(clause=Clause(subject=None) as does, closed=closed)],
        ):
            both = evolve(chooses, rest=f"{chooses.rest} and {english.third_person(does.verb)}{does.rest}")
            return [Step(both.order(), both, closed)]
    return picking + doing


def choose(context: Context, choice: t.Choice, letter: str = "") -> Step:
    """A choice as a step of its own. A number that is picked can be given a `letter`, for later steps to use."""
    player = nouns.noun(context, choice.player)
    if choice.form is ChoiceForm.AGREE:
        return step(context, conditions.clause(context, choice))

    # The verb will say "may", so the noun need not say "up to one".
    may_decline = choice.form is ChoiceForm.MAY
    accepted = evolve(choice, form=ChoiceForm.ONE) if may_decline else choice
    picked = nouns.picks(context, accepted).text
    if letter:
        picked = picked.replace("a number", f"a number {letter}", 1)
    verb = "puts" if choice.form is ChoiceForm.ORDER else "chooses"
    if choice.secret:
        verb = f"secretly {verb}"
    done = step(context, Clause(player, verb, f" {picked}"))
    return optional(player, [done]) if may_decline else done
