"""Checks the numbers in a card's written `text` against its script.

After a card is tuned, its script often deals 3 while its text still says 2. Written English cannot be checked in full,
but a number that appears nowhere in the script is almost surely stale.
"""

import re
from collections.abc import Iterator

from rulebender.dsl.diagnostics import Diagnostic, Severity, either
from rulebender.dsl.program import Constant, Design, Field, FieldRole, Program, Template, tree as t
from rulebender.dsl.settings import Settings
from rulebender.dsl.source import Span
from rulebender.dsl.wording.card_text import abilities_of, hooks_of


def stray_numbers(program: Program, settings: Settings) -> Iterator[Diagnostic]:
    """A warning for each card whose written text has a number that its script lacks."""
    text_field = program.kinds["Thing"].fields["text"]
    warned: set[Span] = set()  # the cards of one `for` share a place, and one warning does for them all
    for design in _cards_and_parts(program, settings):
        written = _written_numbers(design, text_field)
        if not written or design.span in warned:
            continue
        known = set(_script_numbers(design, settings))
        stray = [str(number) for number in written if number not in known]
        if stray:
            warned.add(design.span)
            message = f'the text of "{settings.name(design)}" says {either(stray, "and")}, but its script does not'
            hint = "correct it, or leave `text` out to have it worded"
            yield Diagnostic(design.span, message, hint, Severity.WARNING)


def _cards_and_parts(program: Program, settings: Settings) -> Iterator[Design]:
    for card in program.designs.values():
        yield card
        for field in card.values:
            value = settings.value(card, field)
            if not isinstance(value, tuple):
                continue
            for part in value:
                if isinstance(part, Design) and part is not card and part.span.source is card.span.source:
                    yield part


def _written_numbers(design: Design, text_field: Field) -> list[int]:
    """The numbers typed in the text, each once. One that a `{field}` shows is right by construction."""
    written = design.value(text_field)
    parts = written.parts if isinstance(written, Template) else (written,)
    numbers: list[int] = []
    for part in parts:
        if isinstance(part, str):
            numbers += map(int, re.findall(r"\b[0-9]{1,10}\b", part))
    return list(dict.fromkeys(numbers))


def _script_numbers(design: Design, settings: Settings) -> Iterator[int]:
    """The numbers in its code, in the printed fields that the code reads, and in the wording or code of what it calls.

    A printed number that nothing on the card reads counts only for a card without code: otherwise a cost of 2 would
    excuse "deal 2 damage" above a script that deals 3.
    """
    code = [ability.code for ability in abilities_of(design)]
    code += [hook.routine for hook in hooks_of(design)]
    nodes = list(t.walk(tuple(code)))
    for routine in {node.routine for node in nodes if isinstance(node, t.Call)}:
        nodes += t.walk(routine.worded.says or routine)

    fields = design.kind.all_fields()
    if code:
        fields = [node.field for node in nodes if isinstance(node, t.Read)]
    for field in fields:
        if field.role is FieldRole.PRINTED and field.name not in ("text", "copies"):
            yield from _numbers_in(settings.value(design, field), settings)

    for node in nodes:
        if isinstance(node, t.Const):
            yield from _numbers_in(node.value, settings)
        elif isinstance(node, t.Text):
            words = tuple(part for part in node.parts if isinstance(part, str))
            yield from _numbers_in(words, settings)
    yield from _numbers_in(design.name, settings)


def _numbers_in(value: Constant, settings: Settings) -> Iterator[int]:
    match settings.resolve(value):
        case bool():
            pass
        case int() as number:
            yield abs(number)
        case str() as text:
            yield from map(int, re.findall(r"[0-9]{1,10}", text))
        case Design() as design:
            yield from _numbers_in(settings.name(design), settings)
            yield from (abs(printed) for printed in design.values.values() if isinstance(printed, int))
        case tuple() as items:
            for item in items:
                yield from _numbers_in(item, settings)
