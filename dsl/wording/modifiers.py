"""`modify` hooks as standing facts: "The wearer has +1 defence", "Attacks cost you 1 less"."""

from __future__ import annotations

import re

from rulebender.dsl.program import BOOL, Hook, tree as t
from rulebender.dsl.wording import amounts, conditions, english, nouns, patterns
from rulebender.dsl.wording.english import PREPOSITIONS, Clause
from rulebender.dsl.wording.says import HOLE, Wording
from rulebender.dsl.wording.voice import Voice

_CHANGES = {"add": "increased by", "subtract": "reduced by", "multiply by": "multiplied by", "set to": ""}
_CHANGES |= {"at least": "at least", "at most": "at most"}
_COST = re.compile(rf"the (?:cost|price) of ({HOLE})(?: for ({HOLE}))?|({HOLE})'s (?:cost|price)")


def modifier(voice: Voice, hook: Hook) -> str:
    (returned,) = hook.routine.body
    assert isinstance(returned, t.Return) and returned.value
    with patterns.matching(voice, hook, many=True) as pattern:
        said = _fact(voice, pattern.wording, hook, returned.value) + pattern.unmentioned()
        said += f" while {pattern.condition()}" if pattern.tests else ""
        return voice.finish(said)


def _fact(voice: Voice, wording: Wording, hook: Hook, value: t.Expression) -> str:
    operation = hook.operation
    if hook.target.result is BOOL:
        if known := voice.constant(value):
            return wording.clause().negated(not known.value).statement()
        return f"{wording.clause().statement()} only if {conditions.condition(voice, value)}"
    if operation in ("add", "subtract"):
        if match := _COST.fullmatch(wording.text):
            subject = wording.noun(match[1] or match[3])
            payer = f" {wording.noun(match[2]).text}" if match[2] else ""
            change = f"{amounts.amount(voice, value).text} {'more' if operation == 'add' else 'less'}"
            return Clause(subject, "costs", f"{payer.removesuffix(' each player')} {change}").statement()
        match = re.fullmatch(rf"({HOLE})'s (number of )?([^\x00]+)", wording.text)
        if match and not re.search(rf"\b(of|{PREPOSITIONS})\b", match[3]):
            subject, amount = wording.noun(match[1]), amounts.amount(voice, value)
            unit = english.singular(match[3]) if amount.number in (1, -1) else match[3]
            sign = "+" if (operation == "add") != amount.text.startswith("-") else "-"
            return Clause(subject, "has", f" {sign}{amount.text.lstrip('-')} {unit}").statement()
    if operation == "set to" and (match := re.fullmatch(r"the \w+ who (\w+)(.*)", wording.text)):
        return Clause(nouns.noun(voice, value), match[1], wording.fill(match[2])).statement()
    subject = wording.noun()
    change = "doubled" if (operation, voice.number(value)) == ("multiply by", 2) else ""
    change = change or f"{_CHANGES[operation]} {nouns.noun(voice, value).text}".lstrip()
    return f"{subject.subject} is {change}"
