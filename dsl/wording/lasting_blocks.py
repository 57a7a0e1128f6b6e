"""The blocks that install hooks for a while: "Until the end of your next turn, ...", "The next time ...".

A block is worded in two places. On a card, it is one of the steps of what the card does. In a game, `lasting_text`
words a block that is in force by itself, with the names of the things that it was started for.
"""

from __future__ import annotations

import re
from collections.abc import Mapping

from attrs import evolve

from rulebender.dsl.program import INT, Hook, ListOf, Local, Program, Role, Routine, Timing, Until, tree as t
from rulebender.dsl.settings import Settings
from rulebender.dsl.wording import english, nouns, patterns, statements, triggers
from rulebender.dsl.wording.context import Context, Meaning
from rulebender.dsl.wording.english import YOU, Clause, Noun
from rulebender.dsl.wording.steps import Step, paragraph


def lasting_text(
    block: t.Lasting,
    routine: Routine,
    program: Program,
    settings: Settings,
    names: Mapping[Local, str],
    *,
    armed: bool = False,
    watched: str = "",
) -> str | None:
    """A lasting block that is in force, in whole sentences. It is None if the block cannot be worded exactly.

    `routine` holds the block. `names` has the words for each local in `block.captures`. They are copied as they are,
    so they may be placeholders such as "{0}", and their verbs are singular but for a list. Two sorts are understood:
    "you", and a number in digits.
    Without an entry, the routine's `self` is "this" and its `you` is "you", as on a card.

    `armed` says that the phase of an `until end of next` has begun, so that "next" is no longer said.

    `watched` is the words for the thing in `until ... leaves play`. That thing was settled when the block started, so
    the words are needed unless the script names it by a local that is in `names`.
    """
    context = Context(None, program, settings)
    context.adopt(routine)
    for local, words in names.items():
        _give(context, local, words)
    if any(local not in context.meanings for local in block.captures if local is not block.armed):
        return None

    if block.leaves and watched:
        leaver = Local("", block.leaves.span, block.leaves.type)
        _give(context, leaver, watched)
        block = evolve(block, leaves=t.use_of(leaver))
    elif block.leaves and not _is_fixed_name(context, block.leaves):
        return None
    if armed and block.until is Until.END_NEXT:
        block = evolve(block, until=Until.END)

    text = context.finish(paragraph(lasting(context, block)))
    if context.vague or not text:
        return None
    return english.sentence(text)


def _give(context: Context, local: Local, words: str) -> None:
    meaning: Meaning
    if words == YOU.text:
        meaning = YOU
    elif local.type is INT and re.fullmatch("-?[0-9]+", words):
        meaning = t.Const(local.span, INT, int(words))
    else:
        meaning = Noun(words, plural=isinstance(local.type, ListOf))
    context.meanings[local] = meaning
    context.given.add(local)


def _is_fixed_name(context: Context, value: t.Expression) -> bool:
    return isinstance(value, t.Get) and not value.local.mutable and value.local in context.meanings


def lasting(context: Context, block: t.Lasting) -> list[Step]:
    """A block as steps: one for its hooks, and one for its `afterwards`."""
    # A hook that does nothing is there to use up a `once`, and so reads as one more way for it to end.
    enders = [hook for hook in block.hooks if block.once and _does_nothing(hook)]
    hooks = [hook for hook in block.hooks if hook not in enders]
    end = _end(context, block, enders)

    in_force = _hooks(context, block, hooks, end)
    texts = [in_force]
    if block.afterwards:
        if in_force or not end:
            lead = "when this effect ends, "
        elif end.startswith(("the start", "the end")):
            lead = f"at {end}, "
        else:
            lead = f"when {end}, "
        texts.append(paragraph(statements.block(context, block.afterwards.body), lead))
    return [Step(text, closed=True) for text in texts if text]


def _does_nothing(hook: Hook) -> bool:
    return hook.timing in (Timing.BEFORE, Timing.AFTER) and not hook.routine.body


def _hooks(context: Context, block: t.Lasting, hooks: list[Hook], end: str) -> str:
    fires_once = block.once and any(hook.timing not in (Timing.MODIFY, Timing.FORBID) for hook in hooks)
    if fires_once and len(hooks) == 1:
        deadline = f" before {end}" if end else ""
        return triggers.hooked(context, hooks[0], once=True, deadline=deadline)
    if fires_once:
        context.vague = True  # the first hook to fire ends the others, and these words do not say so

    texts = [triggers.hooked(context, hook, once=fires_once) for hook in hooks]
    joined = "; and ".join(text for text in texts if text)
    if not joined:
        return ""
    if end:
        return f"until {end}, {joined}"
    if fires_once:
        return joined
    return f"for the rest of the game, {joined}"


def _end(context: Context, block: t.Lasting, enders: list[Hook]) -> str:
    """The words that follow "until", or nothing if the block has no end."""
    ends = [_moment(context, hook, "the next") for hook in enders]
    if block.timers:
        # Of the two timers of `until end of next`, the first only arms the second.
        article = "the" if block.until is Until.END else "the next"
        ends.append(_moment(context, block.timers[-1], article))
    if block.leaves:
        leaver = nouns.noun(context, block.leaves)
        ends.append(Clause(leaver, "leaves", " play").statement())
    return english.listing(ends, "or until")


def _moment(context: Context, hook: Hook, article: str) -> str:
    """When a hook fires: "the end of your next turn", or "you draw a card"."""
    with patterns.matching(context, hook) as pattern:
        pattern.tests = [test for test in pattern.tests if not _is_armed_flag(test)]
        if hook.target.role is Role.PHASE:
            edge = "start" if hook.timing in (Timing.STARTS, Timing.BEFORE) else "end"
            moment = f"the {edge} of {triggers.hooked_phase(context, pattern, article)}"
        else:
            moment = pattern.template.event().statement() + pattern.unmentioned()
        if pattern.tests:
            return f"{moment} while {pattern.condition()}"
        return moment


def _is_armed_flag(test: t.Expression) -> bool:
    """The checker adds a test of this nameless local to the timer of `until end of next`."""
    return isinstance(test, t.Get) and not test.local.name
