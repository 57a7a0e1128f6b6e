"""A `says` for a routine that has none, made of its name."""

from __future__ import annotations

import re

from rulebender.dsl.program import BOOL, INT, Kind, ListOf, Role, Routine, ZoneOf, tree as t
from rulebender.dsl.wording import english
from rulebender.dsl.wording.context import Context
from rulebender.dsl.wording.english import PREPOSITIONS

AUXILIARIES = ("is", "has", "can", "was", "may", "must")

Parts = list[str | t.Expression]


def guess(context: Context, routine: Routine) -> Parts:
    """A `says` made of the routine's name and parameters."""
    words = context.in_words(routine.name)
    holes = [t.use_of(local) for local in routine.parameters]
    if routine.role is not Role.VALUE:
        parts = _guess_effect(context, words, holes)
    elif routine.result is BOOL:
        parts = _guess_claim(words, holes)
    else:
        parts = _guess_noun(words, holes)

    left_over = [hole for hole in holes if hole not in parts]
    for index, hole in enumerate(left_over):
        if index > 0:
            parts.append(" and ")
        elif hole.type is INT:
            parts.append(" by ")
        else:
            parts.append(" for ")
        parts.append(hole)
    return parts


def _guess_noun(words: str, holes: list[t.Get]) -> Parts:
    if holes and re.search(f" ({PREPOSITIONS}|of|near)$", words):
        return [f"the {words} ", holes[0]]
    if holes and isinstance(holes[0].type, Kind):
        return [holes[0], f"'s {words}"]
    return [f"the {words}"]


def _guess_claim(words: str, holes: list[t.Get]) -> Parts:
    first_word = words.partition(" ")[0]
    starts_with_verb = first_word in AUXILIARIES or english.is_plural(first_word)
    subject = holes[0] if holes else "it"
    predicate = f" {words}" if starts_with_verb else f" is {words}"
    if first_word == "can" and len(holes) > 1:
        return [subject, predicate, " ", holes[1]]
    return [subject, predicate]


def _guess_effect(context: Context, words: str, holes: list[t.Get]) -> Parts:
    if not holes:
        return [words]
    first = holes[0]
    verb, _, rest = words.partition(" ")
    does = f" {english.third_person(verb)} {rest}".rstrip()
    if context.is_player(first.type):
        if len(holes) > 1 and not rest:
            return [first, does, " ", holes[1]]
        return [first, does]
    # The name lacks an object if it is a bare verb, or goes on with a preposition: "wake {hero} up".
    lacks_object = re.match(rf"({PREPOSITIONS})\b|$", rest)
    if lacks_object and isinstance(first.type, Kind | ListOf | ZoneOf):
        return [f"{verb} ", first, f" {rest}".rstrip()]
    if isinstance(first.type, Kind):
        return [first, does]
    return [words]
