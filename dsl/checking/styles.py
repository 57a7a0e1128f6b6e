"""Checks `style` hints, which say how something is shown and never change how a game plays."""

import re

from rulebender.dsl.checking import component_hints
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
_FOR_COMPONENTS = {
    "size": component_hints.size,
    "supply": component_hints.supply,
    "standee": component_hints.standee,
    "reference": component_hints.reference,
}
HINTS = (*_TYPES, *_FOR_COMPONENTS)


def style(context: Context, node: s.Style) -> None:
    styled = node.name.name
    known = _names_to_style(context)
    if styled not in known:
        context.unknown(node.name.span, styled, f"there is nothing named `{styled}` to style", known)
    for hint in node.hints:
        if hint.name.name not in _FOR_COMPONENTS:
            _hint(context, styled, hint)
        elif styled in known:
            _FOR_COMPONENTS[hint.name.name](context, styled, hint)


def _names_to_style(context: Context) -> list[str]:
    program = context.program
    names = ["game", *program.kinds, *program.routines, *program.grids, *context.members]
    for kind in program.all_kinds():
        names += kind.fields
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
