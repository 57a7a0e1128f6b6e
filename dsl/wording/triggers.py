"""Hooks on effects and phases: "When ...", "If ... would ...", "At the start of ...".

The hooked effect's `says` gives the trigger, and `patterns` fills its holes with what the hook matches.
"""

from __future__ import annotations

import re

from attrs import evolve

from rulebender.dsl.program import (
    INT,
    VOID,
    Assignment,
    Hook,
    Kind,
    Operator,
    Role,
    Routine,
    Timing,
    Type,
    menus,
    tree as t,
)
from rulebender.dsl.wording import (
    agreement,
    amounts,
    conditions,
    english,
    groups,
    menu_hooks,
    modifiers,
    nouns,
    patterns,
    replacements,
    sequence,
    statements,
)
from rulebender.dsl.wording.context import ANY_AMOUNT, THAT_AMOUNT, Context
from rulebender.dsl.wording.ledger import GAP
from rulebender.dsl.wording.says_shapes import HOLE, MARK
from rulebender.dsl.wording.says_templates import SaysTemplate
from rulebender.dsl.wording.sentence_parts import IT, Clause, Noun
from rulebender.dsl.wording.steps import paragraph
from rulebender.dsl.wording.vocabulary import has_empty_says

_AROUND_A_PHASE = {
    Timing.BEFORE: "at the start of",
    Timing.AFTER: "at the end of",
    Timing.INSTEAD: "when it is time for",
}
_PLAYING = ("play", "use", "cast", "perform", "resolve", "activate", "effect", "action", "apply", "happen", "run")


def heading(context: Context, ability: Routine, type_: Type) -> str:
    """The words that head an ability's paragraph. What a card simply does when it is played needs none."""
    if has_empty_says(ability):
        return ""
    if ability.says:
        for local in ability.parameters:
            context.meanings.setdefault(local, Noun(groups.Group(context, local.type).one()))
        context.adopt(ability)
        context.remind(ability.name)
        return SaysTemplate(context, ability).noun().text
    names = type_.ability_names() if isinstance(type_, Kind) else []
    is_main = ability.name.removeprefix("on_") in _PLAYING and ability.result is VOID
    rivals = [other for other in names if other != ability.name and other in _PLAYING and _is_used(context, other)]
    return "" if is_main and not rivals else context.label(ability.name)


def _is_used(context: Context, name: str) -> bool:
    """Whether the card has code for another ability that might be taken for its main one."""
    kind = context.design.kind if context.design else None
    ability = kind.ability(name) if kind else None
    return bool(kind and ability and not ability.says and kind.implementation(ability))


def phase(context: Context, routine: Routine, article: str, owner: Noun | None = None) -> str:
    """A phase as a noun, such as "each Battle" or "your next turn"."""
    name = _phase_name(context, routine)
    if owner and "next" in article:
        return owner.owning(f"next {name}")
    if owner:
        return owner.owning(name)
    # A heading that is shouted, such as "Hit Them!", is a name, and takes no "the".
    shouted = routine.says and str(routine.says.parts[-1]).endswith("!")
    if shouted and article == "the":
        return name
    return f"{article} {name}"


def _phase_name(context: Context, routine: Routine) -> str:
    """A `says` that shows the state of the game, such as "Round {n}", gives way to the phase's own name."""
    if routine.says:
        name = re.sub(rf"^{HOLE}'s |^([Tt]he|[Aa]n?) ", "", SaysTemplate(context, routine).text)
        if name and MARK not in name:
            return name
    return english.spaced(routine.name)


def hooked_phase(context: Context, pattern: patterns.Pattern, article: str) -> str:
    """The phase that a hook is on. If it takes a player or a thing, the first is its owner."""
    hook = pattern.hook
    own = hook.routine.parameters[: len(hook.target.parameters)]
    things = [local for local in own if isinstance(local.type, Kind)]
    owner = None
    if things and things[0] in pattern.narrowed:
        pattern.narrowed.remove(things[0])
        owner = nouns.noun(context, t.use_of(things[0]))
    elif things and article == "each":
        context.meanings[things[0]] = context.that(things[0].type)
        owner = Noun(f"each {context.called(things[0].type)}")
    elif things:
        whose = f"the {context.called(things[0].type)} whose {_phase_name(context, hook.target.worded)} it is"
        context.meanings[things[0]] = Noun(whose)
    elif article == "each" and context.vocabulary.happens_once(hook.target):
        article = "the"
    said = phase(context, hook.target.worded, article, owner)
    for local in own:
        if local in pattern.narrowed and local.type is INT:
            said += f" numbered {amounts.amount(context, t.use_of(local)).text}"
        elif local in pattern.narrowed:
            said += f" for {nouns.words(context, t.use_of(local))}"
    return said


def under_way(context: Context, routine: Routine) -> Clause:
    """The words for `during`."""
    worded = routine.worded
    if not SaysTemplate(context, worded).is_usable(routine.span):
        return Clause(IT, "is", f" during {GAP}")
    if routine.role is Role.PHASE or not worded.says:
        return Clause(IT, "is", f" during {phase(context, worded, 'the')}")
    with context.inside(worded.parameters):
        for local in worded.parameters:
            if isinstance(local.type, Kind):
                context.meanings[local] = Noun(groups.Group(context, local.type).one())
            else:
                context.meanings[local] = ANY_AMOUNT
        event = SaysTemplate(context, worded).event()
        doing = "being" if event.verb == "is" else english.gerund(english.plain(event.verb))
        return Clause(event.subject, "is", f" {doing}{event.rest}")


def hooked(context: Context, hook: Hook, once: bool = False, deadline: str = "") -> str:
    """A hook as a paragraph, short of its first capital and its last stop.

    One that fires only `once` is about "the next time". A `deadline` follows the trigger: " before you pass".
    """
    if hook.timing is Timing.MODIFY:
        return modifiers.modifier(context, hook)

    if change := menus.change_of(hook):
        return menu_hooks.menu_hook(context, hook, change, once, deadline)

    replaces = hook.timing is Timing.INSTEAD
    if replaces and not once and (ban := replacements.as_a_ban(context, hook)):
        return ban
    mentioned_before = len(context.mentions)
    with patterns.matching(context, hook) as pattern:
        if replaces and (earlier := replacements.as_a_before(context, hook)):
            hook = pattern.hook = earlier
            replaces = False
        lead = _trigger(context, pattern, once) + deadline
        context.drop_rivals(context.mentions[mentioned_before:])
        maximum = None if replaces else _take_maximum(context, pattern)
        if pattern.tests:
            condition = pattern.condition()
            joint = _joint(hook, condition, once)
            if joint == " and" and len(pattern.tests) == 1 and conditions.is_a_choice_of_tests(pattern.tests[0]):
                joint += " either"
            lead += f"{joint} {condition.replace(THAT_AMOUNT.text, 'the amount', 1)}"
    lead = context.finish(lead)
    context.drop_rivals(context.mentions[mentioned_before:])

    if replaces:
        return replacements.replacement(context, hook, lead)
    steps = statements.block(context, hook.routine.body)
    if maximum is not None and steps:
        steps = [evolve(steps[0], text=f"{steps[0].text}, to a maximum of {maximum}")]
    if not steps:
        context.ledger.cover(hook.routine.guard)
    return paragraph(steps, f"{lead}, ")


def _joint(hook: Hook, condition: str, once: bool) -> str:
    """The word before a hook's condition. After "if", an "otherwise" in the hook could seem to go with it."""
    tests = [node for node in t.walk(hook.routine.body) if isinstance(node, t.If)]
    has_own_test = any(node.otherwise or len(node.branches) > 1 for node in tests)
    if hook.timing is not Timing.INSTEAD and not once and not has_own_test:
        return ", if"
    return " and" if THAT_AMOUNT.text in condition else " while"


def _trigger(context: Context, pattern: patterns.Pattern, once: bool) -> str:
    timing = pattern.hook.timing
    if pattern.hook.target.role is Role.PHASE:
        article = "the next" if once else "each"
        return f"{_AROUND_A_PHASE[timing]} {hooked_phase(context, pattern, article)}"

    event = pattern.template.event()
    if timing is Timing.INSTEAD:  # "would" governs its later verbs too
        event = evolve(event, rest=agreement.with_plural_verbs(event.rest).text)
    if timing is Timing.AFTER and sequence.takes_time(context, pattern.hook.target, event):
        return f"after {(_next(event) if once else event).statement()}{pattern.unmentioned()}"
    happens = event.modal("would") if timing is Timing.INSTEAD else event.statement()
    happens += pattern.unmentioned()
    if once:
        happens = f"the next time {happens}"
    if timing is Timing.BEFORE:
        return f"just before {happens}"
    if once:
        return happens
    if timing is Timing.INSTEAD:
        return f"if {happens}"
    return f"when {happens}"


def _next(event: Clause) -> Clause:
    """It is "you next attack", but "this is next attacked"."""
    if event.verb == "is" or not event.subject:
        return evolve(event, rest=f" next{event.rest}")
    return evolve(event, subject=evolve(event.subject, text=f"{event.subject.subject} next"))


def _take_maximum(context: Context, pattern: patterns.Pattern) -> int | None:
    """The limit on a counter that the hook adds only while it is below that limit.

    "To a maximum of 3" reads better than the condition, which is therefore taken out of the pattern.
    """
    match pattern.hook.routine.body:
        case (t.Assign(target=counter, operator=Assignment.ADD, value=added),) if context.number(added) == 1:
            pass
        case _:
            return None
    for test in pattern.tests:
        if isinstance(test, t.Apply) and test.name is Operator.LESS:
            tested, limit = test.arguments
            maximum = context.number(limit)
            if maximum is not None and context.identity(tested) == context.identity(counter):
                pattern.tests.remove(test)
                context.ledger.cover(test)
                return maximum
    return None
