"""Hooks and the blocks that make them last: "When ...", "If ... would ...", "Until the end of ..."."""

from __future__ import annotations

import re

from attrs import evolve

from rulebender.dsl.program import Hook, Kind, Routine, tree as t
from rulebender.dsl.wording import actions, english, groups, modifiers, nouns, patterns
from rulebender.dsl.wording.english import Clause, Noun
from rulebender.dsl.wording.says import HOLE, Wording
from rulebender.dsl.wording.voice import ANY_AMOUNT, Voice


def heading(voice: Voice, ability: Routine) -> str:
    return Wording(voice, ability).noun().text if ability.says else english.spaced(ability.name)


def phase(voice: Voice, routine: Routine, article: str, owner: Noun | None = None) -> str:
    """ "each Battle", "your next turn". A heading that shows the state of the game gives way to the phase's name."""
    text = Wording(voice, routine).text if routine.says else ""
    name = re.sub(rf"^{HOLE}'s |^[Tt]he ", "", text)
    name = name if name and "\0" not in name else english.spaced(routine.name)
    if owner:
        return owner.owning(f"next {name}" if "next" in article else name)
    shouted = routine.says and str(routine.says.parts[-1]).endswith("!")
    return name if shouted and article == "the" else f"{article} {name}"


def _moment(voice: Voice, pattern: patterns.Pattern, article: str) -> str:
    hook = pattern.hook
    owned = [local for local in hook.routine.parameters if isinstance(local.type, Kind)][:1]
    owner = None
    for local in owned:
        if local in pattern.narrowed:
            pattern.narrowed.remove(local)
            owner = nouns.noun(voice, t.Get(local.span, local.type, local))
        elif article == "each":
            voice.meanings[local] = voice.that(local.type)
            owner = Noun(f"each {voice.called(local.type)}")
    return phase(voice, hook.target.worded, article, owner)


def under_way(voice: Voice, routine: Routine) -> Clause:
    """The words for `during`."""
    worded = routine.worded
    if routine.role == "phase" or not worded.says:
        return Clause(english.IT, "is", f" during {phase(voice, worded, 'the')}")
    with voice.inside(worded.parameters):
        for local in worded.parameters:
            any_ = Noun(groups.Group(voice, local.type).one())
            voice.meanings[local] = any_ if isinstance(local.type, Kind) else ANY_AMOUNT
        return Clause(Noun("that"), "happens", f" while {Wording(voice, worded).event().statement()}")


def hooked(voice: Voice, hook: Hook, once: bool = False, limit: str = "") -> str:
    """As a `paragraph`. `limit` follows the trigger: " before the end of the round"."""
    if hook.timing == "modify":
        return modifiers.modifier(voice, hook)
    with patterns.matching(voice, hook) as pattern:
        lead = _trigger(voice, pattern, once) + limit
        maximum = _maximum(voice, pattern)
        if pattern.tests:
            lead += f"{' while' if hook.timing == 'instead' or once else ', if'} {pattern.condition()}"
    steps = actions.block(voice, hook.routine.body)
    if maximum:
        steps = [evolve(steps[0], text=steps[0].text + maximum)]
    if hook.timing != "instead":
        return actions.paragraph(steps, f"{voice.finish(lead)}, ")
    if len(steps) == 1 and not steps[0].closed:
        return f"{lead}, {steps[0].text} instead"
    return actions.paragraph(steps, f"{lead}, instead ") or f"{lead}, prevent that"


def _trigger(voice: Voice, pattern: patterns.Pattern, once: bool) -> str:
    timing = pattern.hook.timing
    if pattern.hook.target.role == "phase":
        lead = {"before": "at the start of", "after": "at the end of", "instead": "when it is time for"}[timing]
        return f"{lead} {_moment(voice, pattern, 'the next' if once else 'each')}"
    event = pattern.wording.event()
    said = (event.modal("would") if timing == "instead" else event.statement()) + pattern.unmentioned()
    if timing == "before":
        return f"just before {'the next time ' * once}{said}"
    return f"{'the next time' if once else 'if' if timing == 'instead' else 'when'} {said}"


def _maximum(voice: Voice, pattern: patterns.Pattern) -> str:
    """A counter that is added only while below a number is said to have that maximum, in place of the condition."""
    match pattern.hook.routine.body:
        case (t.Assign(target=counter, operator="+=", value=added),) if voice.number(added) == 1:
            for test in pattern.tests:
                match test:
                    case t.Apply(name="<", arguments=(left, most)) if voice.identity(left) == voice.identity(counter):
                        if voice.number(most) is not None:
                            pattern.tests.remove(test)
                            return f", to a maximum of {voice.number(most)}"
    return ""


def lasting(voice: Voice, node: t.Lasting) -> list[actions.Step]:
    # A hook that does nothing is there to use up a `once`, and so reads as one more way for it to end.
    spent = [hook for hook in node.hooks if node.once and hook.timing in ("before", "after") and not hook.routine.body]
    hooks = [hook for hook in node.hooks if hook not in spent]
    triggered = node.once and any(hook.timing != "modify" for hook in hooks)
    ends = [_end(voice, hook, "next") for hook in spent]
    ends += [_end(voice, timer, node.until) for timer in node.timers[-1:]]
    ends += [Clause(nouns.noun(voice, node.leaves), "leaves", " play").statement()] if node.leaves else []
    until = english.listing(ends, "or until")
    if triggered and len(hooks) == 1:
        said = [hooked(voice, hooks[0], True, f" before {until}" if until else "")]
    else:
        lead = f"until {until}, " if until else "" if triggered else "for the rest of the game, "
        joined = "; and ".join(filter(None, [hooked(voice, hook, triggered) for hook in hooks]))
        said = [joined and lead + joined]
    if node.afterwards:
        when = f"{'at' if until.startswith(('the start', 'the end')) else 'when'} {until}, "
        when = "when this effect ends, " if any(said) or not until else when
        said.append(actions.paragraph(actions.block(voice, node.afterwards.body), when))
    return [actions.Step(text, closed=True) for text in said if text]


def _end(voice: Voice, hook: Hook, form: str) -> str:
    """What follows "until"."""
    with patterns.matching(voice, hook) as pattern:
        # The timer of `until end of next` also tests a nameless flag of the interpreter's.
        pattern.tests = [test for test in pattern.tests if not (isinstance(test, t.Get) and not test.local.name)]
        if hook.target.role == "phase":
            edge = "start" if hook.timing in ("starts", "before") else "end"
            said = f"the {edge} of {_moment(voice, pattern, 'the' if form == 'end' else 'the next')}"
        else:
            said = pattern.wording.event().statement() + pattern.unmentioned()
        return f"{said} while {pattern.condition()}" if pattern.tests else said
