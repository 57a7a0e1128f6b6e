"""Checks the `style` hints that are words for cards: `reminder`, `result`, and a game's own phrases.

Their braces are not code. They are gaps for numbers, which the wording fills, so these texts are kept as written.
"""

import re
from collections import Counter

from rulebender.dsl.checking.context import Context
from rulebender.dsl.parsing import syntax as s
from rulebender.dsl.program import INT, VOID

_GAP = re.compile(r"\{([^{}]*)\}")


def reminder(context: Context, styled: str, hint: s.Setting) -> None:
    program = context.program
    numbers = []
    if routine := program.routines.get(styled):
        numbers += [local.name for local in routine.parameters if local.type is INT]
    for kind in program.all_kinds():
        if styled in kind.fields and kind.fields[styled].type is INT:
            numbers.append(styled)
    _keep(context, styled, hint, numbers)


def result(context: Context, styled: str, hint: s.Setting) -> None:
    abilities = (kind.abilities.get(styled) for kind in context.program.all_kinds())
    routine = context.program.routines.get(styled) or next(filter(None, abilities), None)
    if not routine or routine.result is VOID:
        context.error(
            hint.name.span, f"`{styled}` gives no result", "this hint is for an effect or ability with `gives`"
        )
    _keep(context, styled, hint, [])


def _keep(context: Context, styled: str, hint: s.Setting, numbers: list[str]) -> None:
    text = _text(context, hint)
    for gap in _GAP.findall(text):
        if gap not in numbers:
            advice = f"it can show `{{{numbers[0]}}}`" if numbers else "leave the braces out"
            context.error(hint.value.span, f"this `{hint.name.name}` cannot show `{{{gap}}}`", advice)
    context.program.styles.setdefault(styled, {})[hint.name.name] = text


def is_phrase(styled: str, hint: s.Setting) -> bool:
    return styled == "game" and hint.name.span.text.startswith('"')


def phrase(context: Context, hint: s.Setting) -> None:
    usual = hint.name.name
    own = _text(context, hint)
    gaps = Counter(_GAP.findall(usual))
    if not re.search(r"\w", _GAP.sub("", usual)) or not own.strip():
        context.error(hint.span, "a phrase needs words on both sides")
    elif any(count > 1 or not re.fullmatch("[a-z]\\w*", gap) for gap, count in gaps.items()):
        context.error(hint.name.span, "each gap of a phrase needs a name of its own", "such as `{n}` and `{m}`")
    elif set(gaps) != set(_GAP.findall(own)):
        context.error(hint.value.span, "both sides of a phrase must have the same gaps", "or a number would be lost")
    else:
        context.program.phrases[usual] = own


def _text(context: Context, hint: s.Setting) -> str:
    if isinstance(hint.value, s.String):
        return hint.value.text
    context.error(hint.value.span, "this must be words in quotes")
    return ""
