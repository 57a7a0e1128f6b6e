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
from rulebender.dsl.wording import english, leavers, nouns, patterns, statements, triggers
from rulebender.dsl.wording.context import Context
from rulebender.dsl.wording.referents import Meaning
from rulebender.dsl.wording.sentence_parts import YOU, Clause, Noun
from rulebender.dsl.wording.steps import Step, paragraph, tangled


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
    ends = _ends(context, block, enders, hooks)

    for inner in t.walk(block.hooks):
        if isinstance(inner, t.Lasting) and inner.once and block.once and context.design:
            tangled(context, inner.span)  # "the next time ..., the next time ..."

    in_force = _hooks(context, block, hooks, ends)
    texts = [in_force]
    if block.afterwards:
        moments = [f"{'at' if end.startswith(('the start', 'the end')) else 'when'} {end}" for end in ends]
        lead = "when this effect ends, " if in_force or not ends else f"{', or sooner '.join(moments)}, "
        context.adopt(block.afterwards)
        texts.append(paragraph(statements.block(context, block.afterwards.body), lead))
    if not any(texts):
        context.ledger.cover(block)
    return [Step(text, closed=True, governs=True, sprawls=". " in text) for text in texts if text]


def _does_nothing(hook: Hook) -> bool:
    return hook.timing in (Timing.BEFORE, Timing.AFTER) and not hook.routine.body


def _hooks(context: Context, block: t.Lasting, hooks: list[Hook], ends: list[str]) -> str:
    standing = [hook for hook in hooks if not block.once or hook.timing in (Timing.MODIFY, Timing.FORBID)]
    firing = [hook for hook in hooks if hook not in standing]
    end = " or until ".join(ends)
    deadline = _deadline(ends)
    if len(firing) == 1 and not standing:
        return triggers.hooked(context, firing[0], once=True, deadline=deadline)

    # The first hook of a `once` to fire ends all the others.
    in_force = _together([_without_its_time(rule, ends) for rule in _texts(context, standing)], bool(ends))
    waiting = "; or ".join(_texts(context, firing))
    if waiting and not in_force:
        return f"whichever comes first{deadline}: {waiting}"
    if waiting:
        lead = f"until {end}" if end else "from now on"
        return f"{lead}, {in_force}. {english.capital(waiting)}, and this effect ends"
    if not in_force:
        return ""
    return f"until {end}, {in_force}" if end else f"for the rest of the game, {in_force}"


def _together(rules: list[str], has_an_end: bool) -> str:
    """After a rule of several clauses, or before one, a reader must be told that the duration still holds."""
    text = "".join(rules[:1])
    for rule in rules[1:]:
        is_plain = "," not in text.replace(", and ", "") + rule
        text += f", and {rule}" if is_plain else f"; and {'until then' if has_an_end else 'from now on'}, {rule}"
    return text


def _without_its_time(rule: str, ends: list[str]) -> str:
    """After "until the end of their next turn", a ban needs no "during their turn"."""
    ban = re.fullmatch(r"during (?:your|their)( \w+), ((?:you|they) cannot .*)", rule)
    return ban[2] if ban and any(end.endswith(ban[1]) for end in ends) else rule


def _deadline(ends: list[str]) -> str:
    """To follow "the next time ..."."""
    gone = [end for end in ends if end.endswith(" leaves play")]
    before = " and".join(f" before {end}" for end in ends if end not in gone)
    return f"{before} (unless {english.listing(gone, 'or')} first)" if gone else before


def _texts(context: Context, hooks: list[Hook]) -> list[str]:
    texts = []
    for hook in hooks:
        with context.scope():
            texts.append(triggers.hooked(context, hook))
    return list(filter(None, texts))


def _ends(context: Context, block: t.Lasting, enders: list[Hook], hooks: list[Hook]) -> list[str]:
    """The words that follow "until", for each way in which the block can end."""
    ends = [moment(context, hook, "the next") for hook in enders]
    if block.timers:
        for timer in block.timers:
            context.ledger.cover(*timer.routine.body)
        context.ledger.cover(*(timer.routine.guard for timer in block.timers[:-1]))
        # Of the two timers of `until end of next`, the first only arms the second.
        article = "the" if block.until is Until.END else "the next"
        ends.append(moment(context, block.timers[-1], article))
    if block.leaves:
        leaver = nouns.noun(context, block.leaves)
        ends.append(Clause(leaver, "leaves", " play").statement())
    for local in leavers.of(context, block, hooks) if context.design else ():
        context.last = None  # a deadline is read after words that have yet to be made
        ends.append(Clause(nouns.noun(context, t.use_of(local)), "leaves", " play").statement())
        context.last = None
    return ends


def moment(context: Context, hook: Hook, article: str) -> str:
    """When a hook fires: "the end of your next turn", or "you draw a card"."""
    with context.scope(), patterns.matching(context, hook) as pattern:
        pattern.tests = [test for test in pattern.tests if not _is_armed_flag(test)]
        if hook.target.role is Role.PHASE:
            edge = "start" if hook.timing in (Timing.STARTS, Timing.BEFORE) else "end"
            when = f"the {edge} of {triggers.hooked_phase(context, pattern, article)}"
        else:
            event = pattern.template.event()
            if hook.timing is Timing.BEFORE:
                event = Clause(event.subject, "is", f" about to {event.infinitive}")
            when = event.statement() + pattern.unmentioned()
        if pattern.tests:
            return f"{when} while {pattern.condition()}"
        return when


def _is_armed_flag(test: t.Expression) -> bool:
    """The checker adds a test of this nameless local to the timer of `until end of next`."""
    return isinstance(test, t.Get) and not test.local.name
