"""Checks `style` hints."""

import re

from rulebender.dsl.checking.constants import constant
from rulebender.dsl.checking.kinds import before_play
from rulebender.dsl.checking.scope import Context
from rulebender.dsl.parsing import syntax as s
from rulebender.dsl.program import BOOL, INT, TEXT

HINTS = {
    "colour": TEXT,
    "symbol": TEXT,
    "label": TEXT,
    "plural": TEXT,
    "template": TEXT,
    "shown": BOOL,
    "pile": BOOL,
    "place": INT,
}


def style(context: Context, node: s.Style) -> None:
    program, word = context.program, node.name.name
    fields = [name for kind in program.all_kinds() for name in kind.fields]
    known = ["game", *program.kinds, *program.routines, *program.grids, *context.members, *fields]
    if word not in known:
        context.unknown(node.name.span, word, f"there is nothing named `{word}` to style", known)
    for hint in node.hints:
        key = hint.name.name
        if key not in HINTS:
            context.unknown(hint.name.span, key, f"there is no hint named `{key}`", HINTS)
            continue
        value = constant(context, before_play(context, hint.span).expect(hint.value, HINTS[key]))
        if key == "colour" and not re.fullmatch("#([0-9a-fA-F]{3}){1,2}", str(value)):
            context.error(hint.value.span, "a colour is written in hexadecimal", 'such as "#c2410c"')
        elif key == "template":
            program.template = hint.value.span, str(value)
        elif isinstance(value, int | str):
            program.styles.setdefault(word, {})[key] = value
