"""Finds a `says` such as "the richest player" whose script settles a tie by order, with no word of that."""

from __future__ import annotations

import re
from functools import lru_cache

from rulebender.dsl.program import Operator, Primitive, Role, Routine, tree as t
from rulebender.dsl.wording.context import Context
from rulebender.dsl.wording.english import SUPERLATIVE
from rulebender.dsl.wording.rewriting import reached_from

_ABOUT_TIES = re.compile(r"\b(tie[ds]?|tie-?break\w*|first|earliest|oldest|(left|right|top|bottom)most|order)\b", re.I)
_ENDS = (Primitive.FIRST, Primitive.LAST, Operator.TOP, Operator.BOTTOM, Operator.AT)


def check(context: Context, routine: Routine) -> None:
    if not context.design or not routine.says or not _hides_a_tie(routine):
        return
    if not _ABOUT_TIES.search(context.hint(routine.name, "reminder")):
        why = f"`{routine.name}` breaks a tie by order, and its `says` has no word about ties"
        context.doubt(routine.says.span, why, 'add words such as "(if tied, the first in seat order)"')


@lru_cache(maxsize=1024)
def _hides_a_tie(routine: Routine) -> bool:
    """An effect such as "{enemy} attacks" leaves its details to the rulebook, unless it speaks of the most or least."""
    assert routine.says
    words = " ".join(part for part in routine.says.parts if isinstance(part, str))
    if _ABOUT_TIES.search(words):
        return False
    if not SUPERLATIVE.search(words):
        return routine.role is Role.VALUE and _takes_the_first(routine)
    return any(map(_takes_the_first, reached_from(routine, only_values=True)))


def _takes_the_first(routine: Routine) -> bool:
    """Of things that are ranked."""
    nodes = list(t.walk(routine))
    named = {node.local: node.value for node in nodes if isinstance(node, t.Let)}
    for node in nodes:
        if isinstance(node, t.Apply) and node.name in _ENDS:
            lists = [named.get(part.local) if isinstance(part, t.Get) else part for part in node.arguments]
            if any(isinstance(one, t.Query) and one.key and not one.result for one in lists):
                return True
    return False
