"""Hooks on menus: "During your turn, you may ...", "... cannot ...".

An option is stated as a rule where that is safe. Otherwise it is called by its label, as it reads in the menu.
"""

from __future__ import annotations

import re
from functools import partial

from attrs import evolve

from rulebender.dsl.program import BOOL, Hook, Kind, Local, Operator, Role, Routine, menus, tree as t
from rulebender.dsl.wording import (
    conditions,
    english,
    lets,
    lists,
    nouns,
    options,
    patterns,
    rewriting,
    says_templates,
    statements,
    stocks,
    triggers,
)
from rulebender.dsl.wording.context import Context
from rulebender.dsl.wording.ledger import NAME_IT
from rulebender.dsl.wording.says_shapes import HOLE
from rulebender.dsl.wording.sentence_parts import YOU, Clause, Noun
from rulebender.dsl.wording.steps import Step, optional, paragraph

_IN_THEIR_OWN = re.compile(r"during (each|another) player's (\w+), (?:that player|they)")


def menu_hook(context: Context, hook: Hook, change: t.Offer | t.Forbid, once: bool, deadline: str) -> str:
    """As `triggers.hooked`."""
    context.ledger.note(change)
    if isinstance(change, t.Offer):
        context.ledger.note(change.option)
        written = change.option
        change = evolve(change, option=options.with_guard_in_query(written))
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
            return _forbidden(context, pattern, change, f"{lead}, {chooser.subject}")
        price = _price(hook.target, change)
        is_a_rule = chooser == YOU and price is not None
        needs_no_label = is_a_rule and _needs_no_label(context, change)
        pattern.tests = [test for test in pattern.tests if not context.always_holds(test)]
        if needs_no_label:
            pattern.tests = stocks.without_price(context, pattern.tests, change.option.body)
        if pattern.tests:
            lead += f", if {pattern.condition()}"
    for query in change.option.each:
        context.meanings[query.local] = partial(lists.one_of, context, query)
    if is_a_rule and _starts_with_a_pick(context, change):
        you = Local("you", change.span, hook.routine.parameters[len(hook.target.parameters)].type)
        context.meanings[you] = YOU
        option = options.with_pick_first(context, written, t.use_of(you))
        if option.guard and not context.always_holds(option.guard):
            lead += f"{' and' if pattern.tests else ','} if {conditions.condition(context, option.guard)}"
        return f"{lead}, {_at_will(context, evolve(change, option=option), price or '')}"
    if needs_no_label:
        return f"{lead}, {_at_will(context, change, price or '')}"
    return _offered(context, change, f"{lead}, {chooser.subject}", price)


def _starts_with_a_pick(context: Context, offer: t.Offer) -> bool:
    lines = statements.without_bookkeeping(context, offer.option.body)
    return not offer.beside and all(map(_is_plain, lines)) and options.needs_a_pick(context, offer.option)


def _at_will(context: Context, offer: t.Offer, price: str) -> str:
    steps = statements.block(context, offer.option.body) or [Step("do nothing", Clause(None, "do", " nothing"))]
    deeds = [one.clause.infinitive for one in steps if one.clause and one.clause.subject in (None, YOU)]
    if len(deeds) == len(steps) and not any(one.closed for one in steps[:-1]):
        if len(deeds) > 1 and offer.option.body[0] in context.payments:
            price = f"{price.replace(' to ', ' and ')}{deeds.pop(0)} to "
        return f"you may {price}{english.listing(deeds, 'and then')}"
    text = optional(context, YOU, steps, offer.span).text
    return re.sub("^(you may|if you wish,) ", lambda may: may[0] + price, text)


def _price(effect: Routine, offer: t.Offer) -> str | None:
    """The words for what it costs to take an option. They are empty if the menu then simply comes round again.

    There are none if the menu is neither a phase's only one nor asked a number of times, and so is no action.
    """
    joined = menus.menus_joined(effect, offer)
    loops = [node for node in t.walk(effect.body) if isinstance(node, t.While | t.Repeat)]
    for loop in loops:
        if isinstance(loop, t.While) and not loop.condition and list(loop.body) == joined:
            return ""
    is_only_one = effect.role is Role.PHASE and len(joined) == 1 and joined == menus.menus_of(effect, nested=False)
    is_counted = any(menu in loop.body for loop in loops for menu in joined)
    return "use an action to " if is_only_one or is_counted else None


def _needs_no_label(context: Context, offer: t.Offer) -> bool:
    """Whether its lines are plain instructions, the first of which brings in whatever it is offered for."""
    option = offer.option
    lines = statements.without_bookkeeping(context, option.body)
    if not lines or offer.beside or (option.guard and not context.always_holds(option.guard)):
        return False
    if any(query.where for query in option.each) and _ends_in_a_state(context, lines[0]):
        return False  # as in "make a Hero that is beside this active"
    is_plain = all(_is_plain(line) for line in lines)
    return is_plain and all(rewriting.count_uses(query.local, lines[0]) for query in option.each)


def _ends_in_a_state(context: Context, line: t.Statement) -> bool:
    match line:
        case t.Do(call=t.Call(routine=routine)):
            return bool(re.search(rf"{HOLE} \w+$", says_templates.SaysTemplate(context, routine.worded).text))
    return False


def _is_plain(line: t.Statement) -> bool:
    if isinstance(line, t.For) and isinstance(line.each.items, t.Choice):  # "discard 2 cards"
        return len(line.body) == 1 and isinstance(line.body[0], t.Do)
    return isinstance(line, (*lets.SIMPLE, t.Let))


def _moment(context: Context, pattern: patterns.Pattern) -> str:
    if pattern.hook.target.role is Role.PHASE:
        return f"during {triggers.hooked_phase(context, pattern, 'each')}"
    return f"when {pattern.template.event().statement()}{pattern.unmentioned()}"


def _chooser(context: Context, pattern: patterns.Pattern) -> Noun:
    """Who is asked: by the hook's own test of `chooser`, or as the effect's player if it always asks that one."""
    effect = pattern.hook.target
    own = pattern.hook.routine.parameters
    chooser = own[len(effect.parameters)]
    if chooser not in pattern.narrowed:
        asked = [menu.player for menu in menus.menus_of(effect)]
        for theirs, ours in zip(effect.parameters, own, strict=False):
            if all(t.is_use_of(theirs, player) for player in asked):
                context.meanings[chooser] = t.use_of(ours)
    return nouns.noun(context, t.use_of(chooser))


def _forbidden(context: Context, pattern: patterns.Pattern, forbid: t.Forbid, lead: str) -> str:
    deed = _taking(context, forbid.label).replace(" one of ", " any of ")
    condition = f" if {pattern.condition()}" if pattern.tests else ""
    text = f"{re.sub(', a player$', ', players', lead)} cannot {deed}"
    if (everyone := _IN_THEIR_OWN.fullmatch(lead)) and "that player" not in deed + condition:
        # An option that is called by its label is in that menu alone, but a deed might be done at other times.
        when = "" if deed.startswith('choose "') and everyone[2] == "turn" else f" during their {everyone[2]}"
        text = f"{'players' if everyone[1] == 'each' else 'other players'} cannot {deed}{when}"
    text += condition
    if forbid.unless_forced:
        text += ", unless there is nothing else to choose"
    return context.finish(text)


def _offered(context: Context, offer: t.Offer, lead: str, price: str | None) -> str:
    """A further item for one of the menu's own lines costs what that line does, which players know."""
    option = offer.option
    taking = _taking(context, option.label, is_quoted=offer.is_new)
    if offer.is_new:
        taking = f"{taking} as one of the options" if price is None else price + taking
    text = f"{lead} may {taking}"
    if option.guard and not context.always_holds(option.guard):
        text += f" if {conditions.condition(context, option.guard)}"
    steps = statements.block(context, option.body)
    if not steps:
        return context.finish(text)
    return paragraph(steps, f"{context.finish(text)}: ")


def _taking(context: Context, label: t.Text, is_quoted: bool = False) -> str:
    """A label such as "Play {card} at {place}" is itself a verb with its objects. Any other is quoted."""
    context.last = None  # in quotes, "it" would point at nothing
    text = "".join(part if isinstance(part, str) else nouns.words(context, part) for part in label.parts)
    shape = "".join(part if isinstance(part, str) else "{}" for part in label.parts)
    order = re.fullmatch(rf"(\w+) ({{}}|an? \w+(?= ))( ({english.PREPOSITIONS}) {{}})*", shape)
    has_only_things = all(isinstance(hole.type, Kind) for hole in menus.holes(label))
    if order and order[1].lower() in english.COMMON_VERBS and has_only_things and not is_quoted:
        return english.uncapital(text)
    if "a number from" in text and "a number from" not in shape:
        mend = "take the `for` off the option, and pick the number with a `let` in its lines"
        context.awkward(label.span, "its label is quoted with a range of numbers in it", mend)
    elif " whose " in text and " whose " not in shape:
        context.awkward(label.span, "its label is quoted with a test in it", NAME_IT)
    return f'choose "{english.capital(text)}"'
