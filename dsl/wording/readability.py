"""Flags a paragraph that is true to its script, but that no editor would pass.

Most awkward turns of phrase are flagged where they are made. These show only in the whole. The designer's own words
never count against a card, or else a `says` could not mend it.
"""

from __future__ import annotations

import re

from rulebender.dsl.program import Routine, tree as t
from rulebender.dsl.wording.context import Context

_MOST_WORDS_IN_A_SENTENCE = 42
_MOST_WORDS = 75

# A `says` can be any English, and a hole in it may take words that do not fit there. These are sure signs of that.
_UNGRAMMATICAL = (
    r"\b(an?|the|your|their) (an?|the|that|this|of|your|their|each|it|them|you)\b"
    r"|\b([Ii]f|[Ww]hen|After|while) (of|to|them)\b|\bany amount (?!of)\w|\b[Ii]t is not so that\b|[\x00\x11-\x15]"
)
# What may come only so many times in one sentence, and what more of it reads like.
_LIMITS = (
    (_UNGRAMMATICAL, 0, "its words do not fit together"),
    (r"\bthe (number|amount) of\b", 1, "it counts several things in one sentence"),
    (r"\b(plus|minus|times|divided by)\b", 1, "it reads like algebra"),
    (r"\b[Ii]f\b", 2, "it has too many conditions in one sentence"),
    (r"\b(that|who|whose|where) (is|are|has|have|you|they)\b", 2, "it has too many clauses in one sentence"),
    (r"\bwhich\b", 1, "it has too many clauses in one sentence"),
    (r"\(", 1, "it has too many asides in one sentence"),
    (r";(?= then)", 1, "it has too many steps in one sentence"),
    (r",.*,.*, then [^,]*\bchooses? one:", 0, "it has too many steps before a choice"),
    (r":", 1, "it has one list within another"),
)


def review(context: Context, text: str, routine: Routine) -> None:
    if context.ledger.doubts or context.ledger.awkward:
        return
    if fault := _fault(text, _own_words(context)):
        first_line = next((line for line in routine.body if not isinstance(line, t.Log)), routine)
        context.awkward(first_line.span, fault)


def _own_words(context: Context) -> str:
    """Those of the designer's that the paragraph may hold."""
    words = []
    for routine in context.ledger.quoted:
        words += [part for part in routine.says.parts if isinstance(part, str)] if routine.says else []
        words.append(context.hint(routine.name, "result"))
    return " ".join(words)


def _fault(text: str, own: str) -> str:
    allowance = len(own.split())
    if len(text.split()) - allowance > _MOST_WORDS:
        return "it is too long for a card"
    for sentence in text.split(". "):
        if len(sentence.split()) - allowance > _MOST_WORDS_IN_A_SENTENCE:
            return "it has too long a sentence"
        sentence = re.sub(r"^[A-Z][\w ]*: |\b\w+ times\b| \(only if (\w+ can|there is one to choose)\)", "", sentence)
        for pattern, most, fault in _LIMITS:
            if len(re.findall(pattern, sentence)) - len(re.findall(pattern, own)) > most:
                return fault
    return ""
