"""`modify` hooks as standing facts: "The wearer has +1 defence", "Attacks cost you 1 less".

Any modifier can be worded as "X is increased by 1". Cards have shorter idioms for costs and for statistics, which are
used when the value's `says` has the shape for them.
"""

from __future__ import annotations

import re

from attrs import evolve

from rulebender.dsl.program import BOOL, Hook, Operation, tree as t
from rulebender.dsl.wording import amounts, conditions, english, nouns, patterns
from rulebender.dsl.wording.context import Context
from rulebender.dsl.wording.english import PREPOSITIONS
from rulebender.dsl.wording.says_shapes import HOLE
from rulebender.dsl.wording.says_templates import SaysTemplate
from rulebender.dsl.wording.sentence_parts import Clause, Noun

_CHANGES = {
    Operation.SET_TO: "",
    Operation.ADD: "increased by ",
    Operation.MULTIPLY_BY: "multiplied by ",
    Operation.SUBTRACT: "reduced by ",
    Operation.AT_LEAST: "at least ",
    Operation.AT_MOST: "at most ",
}
_OPPOSITES = {Operation.ADD: Operation.SUBTRACT, Operation.SUBTRACT: Operation.ADD}
# Only this word becomes a verb. A card's "price" may be what it sells for.
_COST = re.compile(
    rf"the cost of (?P<bought>(?:an? \w+ of )?{HOLE})(?: for (?P<payer>{HOLE}))?|(?P<owner>{HOLE})'s cost"
)
_STATISTIC = re.compile(rf"(?P<owner>{HOLE})'s (?:number of )?(?P<unit>[^\x00]+)")
_STATISTIC_WITH_OF = re.compile(rf"the (?P<unit>[\w-]+) of (?P<owner>{HOLE})")
_DOER = re.compile(r"the \w+ who (?P<verb>\w+)(?P<rest>.*)")


def modifier(context: Context, hook: Hook) -> str:
    (returned,) = hook.routine.body
    assert isinstance(returned, t.Return) and returned.value
    context.ledger.note(returned)
    mentioned_before = len(context.mentions)
    with patterns.matching(context, hook) as pattern:
        if hook.target is context.program.built_in("has_abilities"):
            text = _abilities(context, hook, returned.value)
        elif hook.target.result is BOOL:
            text = _truth(context, pattern.template, returned.value)
        else:
            text = _change(context, pattern.template, hook.operation, returned.value)
        text += pattern.unmentioned()
        if pattern.tests:
            if context.asides and not context.letters:
                text = f"{context.finish(text)},"
            context.drop_rivals(context.mentions[mentioned_before:])
            text += f" while {pattern.condition()}"
        return context.finish(text)


def _abilities(context: Context, hook: Hook, value: t.Expression) -> str:
    (thing,) = hook.routine.parameters
    subject = nouns.noun(context, t.use_of(thing))
    known = context.constant(value)
    if known and not known.value:
        return Clause(subject, "loses", " all abilities").statement()
    keeps = Clause(subject, "has", " their abilities" if subject.plural else " its abilities").statement()
    return keeps if known else f"{keeps} only if {conditions.condition(context, value)}"


def _truth(context: Context, template: SaysTemplate, value: t.Expression) -> str:
    known = context.constant(value)
    claim = template.claim()
    if known and not known.value:
        template.check_denial(value.span)
        if "each " not in template.text:  # "cannot attack each player" would allow all but one
            claim = evolve(claim, rest=claim.rest.replace(" each ", " any "))
    if known and not known.value and claim.subject and claim.subject.text.startswith("each ") and not claim.negative:
        nobody = re.sub("^each ", "no ", re.sub("^each of ", "none of ", claim.subject.text))
        return Clause(Noun(nobody), claim.verb, claim.rest).statement()
    if known:
        return claim.negated(not known.value).statement()
    return f"{claim.statement()} if, and only if, {conditions.condition(context, value)}"


def _change(context: Context, template: SaysTemplate, operation: Operation, value: t.Expression) -> str:
    idiom = None
    if operation in (Operation.ADD, Operation.SUBTRACT):
        idiom = _as_cost(context, template, operation, value) or _as_bonus(context, template, operation, value)
    elif operation is not Operation.MULTIPLY_BY:
        idiom = _as_cost(context, template, operation, value)
    if operation is Operation.SET_TO:
        idiom = idiom or _as_deed(context, template, value)
    if idiom:
        return idiom.statement()

    named = template.noun()
    is_plural = english.ends_in_a_plural_head(named.text)
    subject = f"{named.subject} {'are' if is_plural else 'is'}"
    if operation is Operation.MULTIPLY_BY and context.number(value) == 2:
        return f"{subject} doubled"
    if operation in _OPPOSITES and (number := context.number(value)) and number < 0:
        return f"{subject} {_CHANGES[_OPPOSITES[operation]]}{-number}"
    return f"{subject} {_CHANGES[operation]}{nouns.words(context, value)}"


def _as_cost(context: Context, template: SaysTemplate, operation: Operation, value: t.Expression) -> Clause | None:
    """From "the cost of {card} for {player}" to "Attacks cost you 1 less"."""
    match = _COST.fullmatch(template.text)
    if not match:
        return None
    bought = template.noun(match["bought"] or match["owner"])
    payer = ""
    if match["payer"]:
        payer = f" {template.noun(match['payer']).text}".removesuffix(" each player")
    if operation not in (Operation.ADD, Operation.SUBTRACT):
        return Clause(bought, "costs", f"{payer} {_CHANGES[operation]}{nouns.words(context, value)}")
    scale = amounts.MORE.reversed(operation is Operation.SUBTRACT)
    return Clause(bought, "costs", f"{payer} {scale.words(amounts.amount(context, value, scale=scale).text)}")


def _as_bonus(context: Context, template: SaysTemplate, operation: Operation, value: t.Expression) -> Clause | None:
    """From "{fighter}'s defence" to "the wearer has +1 defence"."""
    match = _STATISTIC.fullmatch(template.text) or _STATISTIC_WITH_OF.fullmatch(template.text)
    if not match or re.search(rf"\b(price|of|{PREPOSITIONS})\b", match["unit"]):
        return None
    owner = template.noun(match["owner"])
    scale = amounts.SIGNED.reversed(operation is Operation.SUBTRACT)
    amount = amounts.amount(context, value, scale=scale)
    unit, per, rest = match["unit"].partition(" per ")
    if amount.number in (1, -1):
        unit = english.singular(unit)
    return Clause(owner, "has", f" {scale.words(amount.text)} {unit}{per}{rest}")


def _as_deed(context: Context, template: SaysTemplate, value: t.Expression) -> Clause | None:
    """From "the player who goes first" to "you go first"."""
    match = _DOER.fullmatch(template.text)
    if not match:
        return None
    return Clause(nouns.noun(context, value), match["verb"], template.fill(match["rest"]))
