"""Hooks on menus: "During your turn, you may choose ...", "... cannot choose ...".

An option is called by its label, as the player will read it in the menu.
"""

from __future__ import annotations

from functools import partial

from attrs import evolve

from rulebender.dsl.program import BOOL, Hook, Operator, Role, menus, tree as t
from rulebender.dsl.wording import conditions, english, lists, nouns, options, patterns, statements, triggers
from rulebender.dsl.wording.context import Context
from rulebender.dsl.wording.steps import paragraph


def menu_hook(context: Context, hook: Hook, change: t.Offer | t.Forbid, once: bool, deadline: str) -> str:
    """As `triggers.hooked`."""
    context.ledger.note(change)
    if isinstance(change, t.Offer):
        context.ledger.note(change.option)
        change = evolve(change, option=options.with_guard_in_query(change.option))
    if isinstance(change, t.Offer) and not change.option.each and change.option.guard:
        # With no `for`, the option's condition is as good as the hook's, and its nouns can carry a part of it.
        tests = (*conditions.conjuncts(hook.routine.guard), *conditions.conjuncts(change.option.guard))
        guard = t.Apply(change.span, BOOL, Operator.AND, tests)
        hook = evolve(hook, routine=evolve(hook.routine, guard=guard))
        change = evolve(change, option=evolve(change.option, guard=None))
    with patterns.matching(context, hook) as pattern:
        lead = _moment(context, pattern)
        if once:
            lead = f"once{deadline}, {lead}"
        chooser = _chooser(context, pattern)
        if isinstance(change, t.Forbid):
            return _forbidden(context, pattern, change, f"{lead}, {chooser}")
        pattern.tests = [test for test in pattern.tests if not context.always_holds(test)]
        if pattern.tests:
            lead += f", if {pattern.condition()}"
    return _offered(context, change, f"{lead}, {chooser}")


def _moment(context: Context, pattern: patterns.Pattern) -> str:
    if pattern.hook.target.role is Role.PHASE:
        return f"during {triggers.hooked_phase(context, pattern, 'each')}"
    return f"when {pattern.template.event().statement()}{pattern.unmentioned()}"


def _chooser(context: Context, pattern: patterns.Pattern) -> str:
    """Who is asked: by the hook's own test of `chooser`, or as the effect's player if it always asks that one."""
    effect = pattern.hook.target
    own = pattern.hook.routine.parameters
    chooser = own[len(effect.parameters)]
    if chooser not in pattern.narrowed:
        asked = [menu.player for menu in menus.menus_of(effect)]
        for theirs, ours in zip(effect.parameters, own, strict=False):
            if all(t.is_use_of(theirs, player) for player in asked):
                context.meanings[chooser] = t.use_of(ours)
    return nouns.noun(context, t.use_of(chooser)).subject


def _forbidden(context: Context, pattern: patterns.Pattern, forbid: t.Forbid, lead: str) -> str:
    text = f"{lead} cannot choose {_label(context, forbid.label)}"
    if pattern.tests:
        text += f" if {pattern.condition()}"
    if forbid.unless_forced:
        text += ", unless there is nothing else to choose"
    return context.finish(text)


def _offered(context: Context, offer: t.Offer, lead: str) -> str:
    option = offer.option
    for query in option.each:
        context.meanings[query.local] = partial(lists.one_of, context, query)
    text = f"{lead} may choose {_label(context, option.label)}"
    if option.guard and not context.always_holds(option.guard):
        text += f" if {conditions.condition(context, option.guard)}"
    steps = statements.block(context, option.body)
    if not steps:
        return context.finish(text)
    return paragraph(steps, f"{context.finish(text)}: ")


def _label(context: Context, label: t.Text) -> str:
    context.last = None  # in quotes, "it" would point at nothing
    words = [part if isinstance(part, str) else nouns.words(context, part) for part in label.parts]
    return f'"{english.capital("".join(words))}"'
