"""What an expression does, as steps: a call of an effect, an ability, a `create` or a choice.

An effect with a `says` is worded by that. A short one without is spelt out, since its name may mean nothing to a
player. A long one cannot be worded.
"""

from __future__ import annotations

import re

from attrs import evolve

from rulebender.dsl.parsing.tags import SETTER_PREFIX
from rulebender.dsl.program import BOOL, INT, VOID, ChoiceForm, Kind, Local, Operator, Role, Routine, tree as t
from rulebender.dsl.wording import (
    amounts,
    changes,
    claims,
    english,
    lets,
    new_nouns,
    nouns,
    picks,
    rewriting,
    says_calls,
    says_templates,
    statements,
    triggers,
    zones,
)
from rulebender.dsl.wording.context import Context, is_brief
from rulebender.dsl.wording.sentence_parts import THEM, THIS, YOU, Clause, Noun
from rulebender.dsl.wording.steps import Step, optional, order, step

_MOST_NODES_SPELT_OUT = 40
_DEEPEST_SPELT_OUT = 2


def do(context: Context, action: t.Expression) -> list[Step]:
    """The steps of an expression that does something, and none for any other."""
    context.ledger.note(action)
    match action:
        case t.Call() if action.routine.name.startswith(SETTER_PREFIX) and not action.routine.worded.says:
            return [_set(context, action)]
        case t.Call() if is_spelt_out(context, action.routine):
            return spell_out(context, action)
        case t.Call():
            return _call(context, action)
        case t.Perform():
            return [_perform(context, action)]
        case t.Create():
            made = new_nouns.created(context, action)
            where = zones.place(context, action.zone)
            how = changes.unseen(context, action) + _owned(context, action)
            return [order(context, "create", f"{made} {where}{how}")]
        case t.Choice():
            return [choose(context, action)]
    return []


def _owned(context: Context, create: t.Create) -> str:
    """A thing that is created in a player's zone is theirs anyway."""
    if not create.owner:
        return ""
    zone = context.resolve(create.zone)
    if isinstance(zone, t.Read) and zone.thing and context.identity(zone.thing) == context.identity(create.owner):
        context.ledger.cover(create.owner)
        return ""
    return f", owned by {nouns.words(context, create.owner)}"


def ability_of(context: Context, action: t.Perform, noun: str) -> str:
    """Such as "its attack effects"."""
    heading = triggers.heading(context, action.ability, action.thing.type)
    return nouns.noun(context, action.thing).owning(f"{heading.lower()} {noun}".lstrip())


def _perform(context: Context, action: t.Perform) -> Step:
    said = ability_of(context, action, "effects")
    for argument in action.arguments:
        if not context.means(argument, YOU) and not context.means(argument, THIS):
            said += f" for {nouns.words(context, argument)}"
    return order(context, "carry out", said)


def _set(context: Context, call: t.Call) -> Step:
    """`hero.life -= 2`, where `life` is a value with an `effect set`."""
    *arguments, wanted = call.arguments
    value = context.program.routines[call.routine.name.removeprefix(SETTER_PREFIX)]
    changed = says_calls.noun(context, t.Call(call.span, value.result, value, tuple(arguments))).text
    match wanted:
        case t.Apply(name=Operator.ADD | Operator.SUBTRACT as sign, arguments=(t.Call() as old, change)):
            if old.routine is value and rewriting.is_same(old.arguments, tuple(arguments)):
                context.ledger.note(wanted)
                context.ledger.cover(old)
                verb = "increase" if sign is Operator.ADD else "reduce"
                return order(context, verb, f"{changed} by {amounts.in_full(context, change)}")
    return order(context, "set", f"{changed} to {nouns.words(context, wanted)}")


def is_spelt_out(context: Context, routine: Routine) -> bool:
    """Whether to say what an effect does, for want of a `says`."""
    if routine.worded.says or context.depth > _DEEPEST_SPELT_OUT or context.vocabulary.is_term(routine):
        return False
    if routine.role is Role.ON:
        return True
    if routine.role is Role.VALUE or t.size(routine) > _MOST_NODES_SPELT_OUT:
        return False
    returns = [node for node in t.walk(routine) if isinstance(node, t.Return)]
    return routine.result is VOID or returns == list(routine.body[-1:])


def spell_out(context: Context, call: t.Call, result: Local | None = None) -> list[Step]:
    """The steps of an effect's own code. They leave `result` with words for what it gives."""
    routine = call.routine
    body = routine.body
    if routine.result is not VOID:
        *lines, returning = body
        assert isinstance(returning, t.Return) and returning.value
        context.ledger.note(returning)
        given = result or Local("", returning.span, routine.result)
        body = (*lines, t.Let(returning.span, given, returning.value))
        context.kept.add(given)
    steps = []
    context.ledger.note(call)
    context.adopt(routine)
    with context.inside(routine.parameters, call.arguments):
        for local, argument in zip(routine.parameters, call.arguments, strict=True):
            if not rewriting.count_uses(local, body) and not t.has_effects(argument):
                context.ledger.cover(argument)
            elif not is_brief(context.resolve(argument)):
                steps += lets.let(context, t.Let(call.span, local, argument), body)
        with context.ledger.spelling_out(call):
            return steps + statements.block(context, body)


def _call(context: Context, call: t.Call) -> list[Step]:
    routine = call.routine
    if routine.role is Role.PHASE:
        return [_extra_phase(context, call)]

    # Your own pick is said in its place: "slay a Hero". It comes first if somebody else makes it, or acts on it.
    for pick in call.arguments:
        choice = context.resolve(pick)
        if not isinstance(choice, t.Choice) or choice.type in (INT, BOOL):
            continue
        is_one_of_several = sum(isinstance(argument.type, Kind) for argument in call.arguments) > 2
        if is_one_of_several and says_calls.is_done_by(context, call, choice.player) and not choice.secret:
            continue
        is_long = _hides_the_destination(context, pick, call)
        if is_long or not context.means(choice.player, YOU) or not says_calls.is_yours(context, call):
            return _pick_then_call(context, choice, _replacing(call, pick, choice))

    # An effect that is given `none` does nothing, so a pick that may be declined makes the whole of it optional.
    for parameter, pick in zip(routine.parameters, call.arguments, strict=True):
        is_needed = pick not in context.stand_ins and not parameter.optional
        if is_needed and isinstance(pick, t.Choice) and pick.form is ChoiceForm.MAY:
            done = step(context, says_calls.clause(context, _replacing(call, pick, accepted(context, pick))))
            return [optional(context, YOU, [done], call.span)]
    return [step(context, says_calls.clause(context, call))]


def _hides_the_destination(context: Context, pick: t.Expression, call: t.Call) -> bool:
    """As in "put a Monster in your lane whose health is at most 3 at the start of their lane"."""
    match context.resolve(pick):
        case t.Choice(form=ChoiceForm.ONE, items=t.Query(where=where)) if where:
            routine = call.routine.worded
            parameter = dict(zip(call.arguments, routine.parameters, strict=False))[pick]
            roles = says_templates.SaysTemplate(context, routine).roles()
            return any(t.is_use_of(parameter, hole) and roles[hole] in ("put", "placed") for hole in roles)
    return False


def _extra_phase(context: Context, call: t.Call) -> Step:
    name = triggers.phase(context, call.routine.worded, "an extra")
    match call.arguments:
        case (player,) if context.is_player(player.type):
            return step(context, Clause(nouns.noun(context, player), "takes", f" {name}"))
    return order(context, "carry out", name + "".join(f" for {nouns.words(context, one)}" for one in call.arguments))


def accepted(context: Context, choice: t.Choice) -> t.Choice:
    """A pick that may be declined, for where the verb says "may" and the noun need not say "up to one"."""
    context.ledger.note(choice)
    return evolve(choice, form=ChoiceForm.ONE)


def _replacing(call: t.Call, old: t.Expression, new: t.Expression) -> t.Call:
    return evolve(call, arguments=tuple(new if argument is old else argument for argument in call.arguments))


def _pick_then_call(context: Context, pick: t.Choice, call: t.Call) -> list[Step]:
    picked = Local("", pick.span, pick.type)
    picking = lets.name(context, t.Let(pick.span, picked, pick))
    if context.is_player(pick.type):
        context.meanings[picked] = context.that(pick.type)
    doing = _call(context, _replacing(call, pick, t.use_of(picked)))

    # An order about what somebody else has picked is theirs to carry out: "your opponent chooses a Hero and slays it".
    match picking, doing:
        case [Step(clause=Clause(subject=Noun() as chooser) as chooses)], [Step(clause=Clause() as does) as last]:
            is_theirs = does.subject == THEM or (does.subject is None and " you" not in does.rest)
            if chooser != YOU and is_theirs:
                verb = english.plain(does.verb) if does.subject else does.verb
                verb = verb if chooser.plural else english.third_person(verb)
                both = evolve(chooses, rest=f"{chooses.rest} and {verb}{does.rest}")
                return [Step(both.order(), both, last.closed)]
    return picking + doing


def choose(context: Context, choice: t.Choice, letter: str = "") -> Step:
    """A choice as a step of its own. A number that is picked can be given a `letter`, for later steps to use."""
    if choice.form is ChoiceForm.AGREE:
        return step(context, claims.clause(context, choice))
    player = nouns.noun(context, choice.player)
    may_decline = choice.form is ChoiceForm.MAY
    picked = new_nouns.to_pick(context, accepted(context, choice) if may_decline else choice).text
    if letter and picked.startswith("a number"):
        picked = picked.replace("a number", f"a number {letter}", 1)
    elif letter:
        picked = f"a number {letter}: {picked}"
    verb = "puts" if choice.form is ChoiceForm.ORDER else "chooses"
    if picks.is_naming(choice):
        verb = "names"
        picked = re.sub(r"\ban? printed (\w+)", lambda kind: english.indefinite(kind[1]), picked, count=1)
    if choice.secret:
        verb = f"secretly {verb}"
    done = step(context, Clause(player, verb, f" {picked}"))
    return optional(context, player, [done], choice.span) if may_decline else done
