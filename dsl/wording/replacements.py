"""What an `instead of` hook does, to follow its "If ... would ...": "prevent that", "you may ... instead"."""

from __future__ import annotations

import re

from attrs import evolve

from rulebender.dsl.program import BOOL, INT, VOID, CallMode, ChoiceForm, Hook, Kind, Local, Routine, Timing, tree as t
from rulebender.dsl.wording import (
    calls,
    conditions,
    english,
    nouns,
    patterns,
    results,
    rewriting,
    says_calls,
    says_templates,
    statements,
)
from rulebender.dsl.wording.context import Context
from rulebender.dsl.wording.ledger import GAP
from rulebender.dsl.wording.says_shapes import HOLE
from rulebender.dsl.wording.sentence_parts import THIS, YOU
from rulebender.dsl.wording.steps import Step, instead, paragraph

_PLAIN_DEED = re.compile(r"if (?P<doer>a player|another player|you|your opponent) would (?P<deed>[\w' ]+)")
# One who "cannot pay" does not get it for nothing, and one who "cannot draw 2 or more" might still draw 1.
_NOT_FOR_A_BAN = re.compile(r"^(pay|spend|discard|give)\b|\b(while|and|or|than|all|\d+)\b")


def as_a_ban(context: Context, hook: Hook) -> str:
    """Of a hook that only prevents something from being done to things: "your Heroes cannot be destroyed"."""
    things = hook.target.parameters
    is_to_one_thing = len(things) == 1 and isinstance(things[0].type, Kind) and not context.is_player(things[0].type)
    if hook.routine.body or not is_to_one_thing or hook in context.program.hooks or not hook.target.worded.says:
        return ""
    if not re.fullmatch(rf"\w+ {HOLE}", says_templates.SaysTemplate(context, hook.target.worded).text):
        return ""
    with patterns.matching(context, evolve(hook, timing=Timing.MODIFY)) as pattern:  # it is as much a standing fact
        text = pattern.template.event().modal("cannot")
        return context.finish(f"{text} while {pattern.condition()}" if pattern.tests else text)


def as_a_before(context: Context, hook: Hook) -> Hook | None:
    """One that always ends by letting the effect go on as it would have replaces nothing."""
    body = hook.routine.body
    if not statements.without_bookkeeping(context, body[:-1]) or not _lets_go(context, hook, body[-1]):
        return None
    for node in t.walk(body[:-1]):
        if isinstance(node, t.Return) or (isinstance(node, t.Call) and node.how is CallMode.ONWARD):
            return None
    if any(isinstance(node, t.Read | t.Apply) for node in t.walk(body[-1])):
        return None  # what it passes on may have changed by then
    context.ledger.cover(body[-1])
    return evolve(hook, timing=Timing.BEFORE, routine=evolve(hook.routine, body=body[:-1]))


def replacement(context: Context, hook: Hook, lead: str) -> str:
    _find_adjustments(context, hook)
    if hook.target.result is not VOID:
        context.find_answers(hook.routine.body)
        context.replaced |= {node: hook.target for node in t.walk(hook.routine.body) if node in context.answers}
    if partial := _without_letting_go(context, hook):
        context.cancels = _is_unrelated(context, hook, t.blocks_in(partial[-1])[0])
        return paragraph(statements.block(context, partial), f"{lead}, ")

    steps = statements.block(context, hook.routine.body)
    if not steps:
        return _as_a_players_ban(lead) or f"{lead}, prevent that"
    if _may_do_nothing(context, hook.routine.body):
        return f"{lead}, prevent that. {english.capital(paragraph(steps))}"
    if _is_unrelated(context, hook, hook.routine.body):
        return paragraph(instead([]) + steps, f"{lead}, ")
    if len(steps) == 1 and not steps[0].closed:
        return f"{lead}, {instead(steps)[0].text}"
    if steps[0].forks:
        return f"{lead}, do this instead: {english.capital(paragraph(steps))}"
    return paragraph(steps, f"{lead}, instead ")


def _as_a_players_ban(lead: str) -> str:
    """From "if a player would investigate a player" to "players cannot investigate"."""
    match = _PLAIN_DEED.fullmatch(lead)
    if not match or _NOT_FOR_A_BAN.search(match["deed"]):
        return ""
    doers = {"a player": "players", "another player": "other players"}.get(match["doer"], match["doer"])
    deed = re.sub(r"^(\w+) a player$", r"\1", match["deed"])
    return f"{doers} cannot {deed}"


def _is_unrelated(context: Context, hook: Hook, code: t.Block) -> bool:
    """Whether the effect is another player's affair alone, and this code has nothing to do with it or with them."""
    parameters = hook.routine.parameters
    is_anothers = any(context.is_player(own.type) for own in parameters) and not any(
        context.means(t.use_of(own), ours) for own in parameters for ours in (YOU, THIS)
    )
    parties = {context.identity(t.use_of(own)) for own in parameters}
    nodes = list(t.walk(code))
    does_it_anyway = any(isinstance(node, t.Call) and node.routine.name == hook.target.name for node in nodes)
    is_about_them = any(isinstance(node, t.Get) and context.identity(node) in parties for node in nodes)
    return is_anothers and hook.target.result is VOID and not does_it_anyway and not is_about_them


def result(context: Context, value: t.Expression, replaced: Routine) -> list[Step]:
    """What the hook gives in the place of the effect's own result. That nothing gives nothing goes without saying."""
    if isinstance(value, t.Call) and value.how is CallMode.ONWARD:
        return calls.do(context, value)
    known = context.constant(value)
    if known and known.value is None:
        return []
    if value.type is not BOOL:
        return [Step(context.finish(f"the result is {nouns.words(context, value)}"))]
    if known and (hint := context.hint(replaced.name, "result")):
        return [Step(says_calls.claim(hint, bool(known.value)), is_a_result=True)]
    if known and results.tells_if_done(replaced):
        return [Step("it counts as done")] if known.value else []
    mend = f'say what true means, as in `style {replaced.name}: result = "it succeeds"`, and return true or false'
    context.doubt(value.span, f"nothing says what `{replaced.name}` gives here", mend)
    return [Step(GAP)]


def _find_adjustments(context: Context, hook: Hook) -> None:
    for node in t.walk(hook.routine.body):
        if isinstance(node, t.Call) and node.how is CallMode.ONWARD and node.routine.name == hook.target.name:
            pairs = list(zip(node.arguments, hook.routine.parameters, strict=True))
            if all(own.type is INT or _is_passed_on(context, passed, own) for passed, own in pairs):
                context.adjusted.update(t.walk(node.arguments))


def _is_passed_on(context: Context, passed: t.Expression, own: Local) -> bool:
    known, required = context.peek(passed), context.peek(t.use_of(own))
    if known and required:
        return known.value == required.value
    return context.identity(passed) == context.identity(t.use_of(own))


def _without_letting_go(context: Context, hook: Hook) -> t.Block:
    """If the hook ends in a test, and lets the effect go on when that fails, only the other branch need be said."""
    match hook.routine.body:
        case (*before, t.If(branches=((test, body),), otherwise=(usual,)) as fork) if _lets_go(context, hook, usual):
            pass
        case (*before, t.If(branches=((test, (usual,)),)) as fork) if _lets_go(context, hook, usual):
            test, body = rewriting.negation(test), fork.otherwise
        case (*before, t.If(branches=((test, (*_, t.Return()) as body),), otherwise=()) as fork, usual):
            if not _lets_go(context, hook, usual):
                return ()
        case _:
            return ()
    if context.peek(test) or any(isinstance(node, t.Return) for node in t.walk(tuple(before))):
        return ()
    if body and isinstance(body[-1], t.Return) and not body[-1].value:
        context.ledger.cover(body[-1])
        body = body[:-1]
    context.ledger.note(fork)
    context.ledger.cover(usual)
    context.replacing.add(conditions.conjuncts(test)[-1])
    return (*before, evolve(fork, branches=((test, body),), otherwise=()))


def _lets_go(context: Context, hook: Hook, line: t.Statement) -> bool:
    match line:
        case t.Do(call=t.Call(how=CallMode.ONWARD) as call) | t.Return(value=t.Call(how=CallMode.ONWARD) as call):
            pairs = zip(call.arguments, hook.routine.parameters, strict=True)
            return all(_is_passed_on(context, passed, own) for passed, own in pairs)
    return False


def _may_do_nothing(context: Context, body: t.Block) -> bool:
    """If so, "instead, if ..." would seem to let the effect go on when the condition fails."""
    match [line for line in body if not isinstance(line, t.Let | t.Log) and line not in context.left_out]:
        case [t.If(branches=((test, _), *_), otherwise=()), *_]:
            return not context.peek(test)
    return any(isinstance(node, t.Choice) and node.form is ChoiceForm.MAY for node in t.walk(body[:1]))
