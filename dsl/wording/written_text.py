"""The `text` that a designer wrote for a card."""

import re

from rulebender.dsl.program import Design, Program, Template
from rulebender.dsl.settings import Settings
from rulebender.dsl.wording import english

# A number and the noun that it counts, as in "2 fire token(s)". In "1 damage to target player(s)" it counts another.
_LINKS = "a|an|the|any|all|each|every|your|their|its|target|and|or|then|if|to|of|from|for|per|on|in|at|by|with"
_COUNTED = re.compile(rf"\b\d+(?: (?!(?:{_LINKS})\b)[\w-]+){{0,2}} \w+\(s\)")


def written_text(design: Design, program: Program, settings: Settings) -> str:
    """With its gaps filled, and "2 card(s)" as "2 cards". A sheet's cell that has no gap stays just as it was typed."""
    field = program.kinds["Thing"].fields["text"]
    text = str(settings.value(design, field) or "")
    if design.span.source.cell and not isinstance(design.value(field), Template):
        return text
    return with_plurals(text)


def with_plurals(text: str) -> str:
    return _COUNTED.sub(lambda counted: english.agreeing(counted[0]), text)
