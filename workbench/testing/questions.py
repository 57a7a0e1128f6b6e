"""Turns what `rulebender find` is asked into an invariant, whose breaking is the answer.

The invariant is written as text after the game's own, so that it is checked like any other script.
"""

import re

from attrs import evolve, frozen

from rulebender.dsl import limits
from rulebender.dsl.checking.checker import check
from rulebender.dsl.diagnostics import Diagnostic, RulesError
from rulebender.dsl.parsing.parser import parse
from rulebender.dsl.program import Program
from rulebender.dsl.reading.files import Files
from rulebender.dsl.source import Source, Span

# The invariant of a question about the most says that the number is below this param.
CEILING = "ceiling_of_what_is_sought"
_NAME = "What is sought never comes about"

# `after damage(target, amount): amount > 9`. A script may have a `before` of its own, as in `before is none`.
_MOMENT = re.compile(r'((?:before|after)\s+(?!(?:is|in|and|or|not|as)\b)[^\W\d](?:"[^"]*"|[^":])*):?(.*)')


class BadQuestion(RulesError):
    """What was typed is at fault, and not the game."""


@frozen
class Question:
    """A `condition` to make true, and perhaps a `number` to make high, or `least`, while it is.

    Either may begin with a moment, as an invariant does.
    """

    condition: str = ""
    number: str = ""
    least: bool = False


@frozen
class _Typed:
    """A part of the question, and where its text starts in the script."""

    name: str
    text: str
    start: int


class _Script:
    def __init__(self, text: str) -> None:
        self.text = text
        self.typed: list[_Typed] = []

    def add(self, text: str) -> None:
        self.text += text

    def add_typed(self, name: str, text: str) -> None:
        self.typed.append(_Typed(name, text, len(self.text)))
        self.text += text


def program_asking(question: Question, files: Files) -> Program:
    """The game with the question as its only invariant, and with no metrics. Its scripts must have no errors."""
    script = _Script(files.source(files.entry).text)
    own_length = len(script.text)
    _write(question, script)
    try:
        program = check(files.with_text(files.entry, script.text), tests=False)
    except RulesError as error:
        in_own_words = [_as_typed(found, script.typed, own_length) for found in error.diagnostics]
        raise BadQuestion(in_own_words[:1]) from None
    program.invariants = {_NAME: program.invariants[_NAME]}
    program.metrics = {}
    return program


def _write(question: Question, script: _Script) -> None:
    condition_moment, condition = _split(question.condition)
    number_moment, number = _split(question.number)
    if condition_moment and number_moment:
        raise BadQuestion("only one of the two can begin with `before` or `after`: that moment holds for both")
    if question.number and not number:
        raise BadQuestion(f"`{question.number}` names a moment, but no number: put one after a colon")

    _check_syntax("the condition", condition)
    _check_syntax("the number", number)
    script.add(f'\n\nparam {CEILING} = {limits.NUMBER}\ninvariant "{_NAME}" ')
    script.add_typed("the moment", condition_moment or number_moment)
    script.add(": not (\n")
    script.add_typed("the condition", condition or "true")
    script.add("\n)")
    if number:
        script.add(f" or {-1 if question.least else 1} * (\n")  # a product is kept within the limit on numbers
        script.add_typed("the number", number)
        script.add(f"\n) < {CEILING}")
    script.add("\n")


def _check_syntax(name: str, text: str) -> None:
    """By itself, so that no message is about the brackets that are put round it."""
    script = _Script('invariant "": ')
    script.add_typed(name, text or "true")
    errors = parse(Source(name, name, script.text + "\n")).errors
    if errors:
        raise BadQuestion([_as_typed(errors[0], script.typed, 0)])


def _split(text: str) -> tuple[str, str]:
    """The moment, if it has one, and the rest."""
    text = " ".join(text.splitlines()).strip()
    if match := _MOMENT.fullmatch(text):
        return match[1].strip(), match[2].strip()
    return "", text


def _as_typed(found: Diagnostic, parts: list[_Typed], own_length: int) -> Diagnostic:
    """Points into the part that was typed, in which or after which the error lies."""
    if not found.span or found.span.start < own_length:
        return found
    start, end = found.span.start, found.span.end
    typed = [part for part in parts if part.text]
    part = next((part for part in reversed(typed) if part.start < end), typed[0])
    first = min(max(0, start - part.start), len(part.text))
    last = min(max(first, end - part.start), len(part.text))
    return evolve(found, span=Span(Source(part.name, part.name, part.text), first, last))
