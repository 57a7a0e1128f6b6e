"""Checks the numbers in a card's written `text` against its script.

After a card is tuned, its script often deals 3 while its text still says 2. Written English cannot be checked in full,
but a number that appears nowhere in the script is almost surely stale.
"""

import re
from collections.abc import Iterable, Iterator

from rulebender.dsl.diagnostics import Diagnostic, Severity, either
from rulebender.dsl.program import Constant, Design, Field, FieldRole, Program, Routine, Template, tree as t
from rulebender.dsl.settings import Settings
from rulebender.dsl.source import Span
from rulebender.dsl.wording.card_text import abilities_of, hooks_of
from rulebender.dsl.wording.outside_rules import outside_rules_of
from rulebender.dsl.wording.rewriting import reached_from


def stray_numbers(
    program: Program, settings: Settings, designs: Iterable[Design] | None = None
) -> Iterator[Diagnostic]:
    """A warning for each of these cards, or of all, whose written text has a number that its script lacks."""
    text_field = program.kinds["Thing"].fields["text"]
    warned: set[Span] = set()  # the cards of one `for` share a place, and one warning does for them all
    for design in with_parts(program.designs.values() if designs is None else designs, settings):
        written = _written_numbers(design, text_field)
        if not written or design.span in warned:
            continue
        known = set(_script_numbers(design, program, settings))
        stray = [str(number) for number in written if number not in known]
        if stray:
            warned.add(design.span)
            message = f'the text of "{settings.name(design)}" says {either(stray, "and")}, but its script does not'
            hint = "correct it, or leave `text` out to have it worded"
            yield Diagnostic(design.span, message, hint, Severity.WARNING)


def stale_says(routine: Routine, settings: Settings) -> Diagnostic | None:
    """A warning if a `says` has a number in digits that its code lacks. A 1 is often only implied, and so passes."""
    says = routine.says
    words = " ".join(part for part in says.parts if isinstance(part, str)) if says else ""
    written = [number for number in dict.fromkeys(_numbers_in(words, settings)) if number > 1]
    if not says or not written:
        return None
    constants = tuple(node.value for node in t.walk(tuple(reached_from(routine))) if isinstance(node, t.Const))
    known = {number for constant in constants for number in _numbers_in(constant, settings)}
    stray = [str(number) for number in written if number not in known]
    if not stray:
        return None
    message = f"the `says` of `{routine.name}` has {either(stray, 'and')}, but its script does not"
    return Diagnostic(says.span, message, "correct it, or show a param in braces", Severity.WARNING)


def with_parts(cards: Iterable[Design], settings: Settings) -> Iterator[Design]:
    for card in cards:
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


def _script_numbers(design: Design, program: Program, settings: Settings) -> Iterator[int]:
    """The numbers in its code, in the printed fields that the code reads, and in the wording or code of what it calls.

    A printed number that nothing on the card reads counts only for a card without code: otherwise a cost of 2 would
    excuse "deal 2 damage" above a script that deals 3.
    """
    code = [ability.code for ability in abilities_of(design)]
    code += [hook.routine for hook in hooks_of(design)]
    if outside := outside_rules_of(program).get(design):
        code += [hook.routine for hook in outside.hooks]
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
