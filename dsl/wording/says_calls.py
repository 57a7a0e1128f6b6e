"""A call in the words of its `says`, with the arguments in the holes."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager

from rulebender.dsl.program import INT, ListOf, Local, Role, tree as t
from rulebender.dsl.wording import english, keywords, says_shapes, says_templates, ties
from rulebender.dsl.wording.context import Context
from rulebender.dsl.wording.ledger import GAP
from rulebender.dsl.wording.says_shapes import VERB
from rulebender.dsl.wording.sentence_parts import THIS, YOU, Clause, Noun


def clause(context: Context, call: t.Call) -> Clause:
    """A call of an effect."""
    with _filled(context, call) as template:
        return template.clause() if template else Clause(None, GAP)


def claim_of(context: Context, call: t.Call) -> Clause:
    """A call of a value that is true or false."""
    with _filled(context, call) as template:
        return template.claim() if template else Clause(Noun(GAP), "is", " so")


def noun(context: Context, call: t.Call) -> Noun:
    """A call of any other value."""
    with _filled(context, call) as template:
        text = template.noun().text if template else GAP
    is_count = call.type is INT and english.ends_in_a_plural_head(text)
    return Noun(text, plural=is_count or isinstance(call.type, ListOf))


@contextmanager
def _filled(context: Context, call: t.Call) -> Iterator[says_templates.SaysTemplate | None]:
    """The template with the call's arguments in its holes, unless it cannot be used."""
    routine = call.routine.worded
    template = says_templates.SaysTemplate(context, routine)
    if not context.can_expand:
        context.doubt(call.span, "this is defined through too many other things")
    if not context.can_expand or not template.is_usable(call.span):
        context.ledger.cover(call)
        yield None
        return
    context.ledger.quoted.add(routine)
    ties.check(context, routine)
    for parameter, argument in zip(routine.parameters, call.arguments, strict=False):
        if not template.mentions(parameter):
            _leave_out(context, template, parameter, argument)
    is_obeyed = routine.role is not Role.VALUE and is_yours(context, call)
    with context.inside(routine.parameters, call.arguments):
        keywords.remind_of_call(context, routine, is_obeyed)
        yield template


def _leave_out(
    context: Context, template: says_templates.SaysTemplate, parameter: Local, argument: t.Expression
) -> None:
    """A `says` need not name you, the card itself, or what the card's ability was given."""
    if template.speaks_of_you(parameter):
        return
    if any(context.means(argument, taken_as_read) for taken_as_read in (YOU, THIS, *context.subjects)):
        context.ledger.cover(argument)
    elif argument.span.text == parameter.name and _is_one_of_a_kind(argument):
        context.ledger.cover(argument)  # `element`, for the parameter `element`: there is only the one
    else:
        context.ledger.cover(argument)
        context.ledger.doubt(template.lacking(parameter, argument.span))


def _is_one_of_a_kind(argument: t.Expression) -> bool:
    """A number never is: a reader could not guess it from a name that the card does not print."""
    return argument.type is not INT and not t.has_effects(argument) and not isinstance(argument, t.Get)


def doer(context: Context, call: t.Call) -> t.Expression | None:
    """The argument that its `says` has for a subject. An order has none."""
    template = says_templates.SaysTemplate(context, call.routine.worded)
    pairs = zip(template.routine.parameters, call.arguments, strict=False)
    return next((argument for parameter, argument in pairs if t.is_use_of(parameter, template.subject())), None)


def is_yours(context: Context, call: t.Call) -> bool:
    """Whether it is worded as something that you do."""
    subject = doer(context, call)
    return not subject or context.means(subject, YOU)


def is_done_by(context: Context, call: t.Call, player: t.Expression) -> bool:
    """Whether a call is worded as something that this player does. An order is for you."""
    subject = doer(context, call)
    return context.identity(subject) == context.identity(player) if subject else context.means(player, YOU)


def claim(text: str, holds: bool) -> str:
    """A claim that was written out in full, such as "it comes up heads", or else its opposite."""
    if holds:
        return text
    match = re.fullmatch(rf"(?P<subject>it|they|you|that|the \w+) (?P<verb>was|{VERB}|\w+(?<!ed))(?P<rest>.*)", text)
    if text.startswith("nobody "):
        return text.replace("nobody", "somebody", 1)
    if not match or says_shapes.is_hard_to_deny(text):
        return f"it is not so that {text}"
    subject = Noun(match["subject"], plural=match["subject"] in ("they", "you"))
    verb = english.third_person(match["verb"]) if subject.plural else match["verb"]
    return Clause(subject, verb, match["rest"], negative=True).statement()
