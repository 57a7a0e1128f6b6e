"""Checks `style` hints, which say how something is shown and never change how a game plays."""

import re

from rulebender.dsl.checking import card_hints, component_hints, table_hints, wording_hints
from rulebender.dsl.checking.constants import constant
from rulebender.dsl.checking.context import Context
from rulebender.dsl.checking.statements import before_play
from rulebender.dsl.parsing import syntax as s
from rulebender.dsl.program import BOOL, INT, TEXT

_TYPES = {
    "colour": TEXT,
    "symbol": TEXT,
    "label": TEXT,
    "plural": TEXT,
    "template": TEXT,
    "shown": BOOL,
    "logged": BOOL,
    "pile": BOOL,
    "place": INT,
}


def _size(context: Context, styled: str, hint: s.Setting) -> None:
    if styled == "game":
        card_hints.size(context, hint)
    else:
        component_hints.size(context, styled, hint)


_CHECKED_APART = {
    "size": _size,
    "icon": card_hints.icon,
    "art": card_hints.art,
    "shown_as": card_hints.shown_as,
    "supply": component_hints.supply,
    "standee": component_hints.standee,
    "reference": component_hints.reference,
    "prominent": table_hints.prominent,
    "look": table_hints.look,
    "reminder": wording_hints.reminder,
    "result": wording_hints.result,
}
HINTS = (*_TYPES, *_CHECKED_APART)


def style(context: Context, node: s.Style) -> None:
    styled = node.name.name
    known = _names_to_style(context)
    given = {hint.name.name for hint in node.hints}
    if "icon" in given:  # an icon need not stand for anything in the rules
        known.append(styled)
    if "shown_as" in given:
        known += context.program.params
    if styled not in known:
        context.unknown(node.name.span, styled, f"there is nothing named `{styled}` to style", known)
    for hint in node.hints:
        if wording_hints.is_phrase(styled, hint):
            wording_hints.phrase(context, hint)
        elif hint.name.name not in _CHECKED_APART:
            _hint(context, styled, hint)
        elif styled in known:
            _CHECKED_APART[hint.name.name](context, styled, hint)


def _names_to_style(context: Context) -> list[str]:
    program = context.program
    names = ["game", *program.kinds, *program.routines, *program.grids, *context.members]
    for kind in program.all_kinds():
        names += [*kind.fields, *kind.abilities]
    names += [name for name, hints in program.styles.items() if "icon" in hints]
    return names


def _hint(context: Context, styled: str, hint: s.Setting) -> None:
    key = hint.name.name
    if key not in HINTS:
        context.unknown(hint.name.span, key, f"there is no hint named `{key}`", HINTS)
        return
    value = constant(context, before_play(context, hint.span).expect(hint.value, _TYPES[key]))
    if key == "colour" and not re.fullmatch("#([0-9a-fA-F]{3}){1,2}", str(value)):
        context.error(hint.value.span, "a colour is written in hexadecimal", 'such as "#c2410c"')
    elif key == "template":
        context.program.template = (hint.value.span, str(value))
    elif isinstance(value, int | str):
        context.program.styles.setdefault(styled, {})[key] = value
