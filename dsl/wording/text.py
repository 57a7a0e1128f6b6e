"""A whole card's text, and the check of text that its author wrote."""

import re
from collections.abc import Iterator

from rulebender.dsl.diagnostics import Diagnostic, Severity, either
from rulebender.dsl.program import Constant, Design, Hook, Program, Routine, Template, tree as t
from rulebender.dsl.settings import Settings
from rulebender.dsl.wording import actions, english, triggers
from rulebender.dsl.wording.voice import Voice


def rules_text(design: Design, program: Program, settings: Settings) -> str:
    """The card's written `text`, or else its script in English, with a line for each ability and hook.

    The moves and icons printed on a card are designs too, each with a text of its own.
    """
    if written := settings.value(design, program.kinds["Thing"].fields["text"]):
        return english.agreeing(str(written))
    paragraphs = [
        _ability(Voice(design, program, settings), ability, code, first=not index)
        for index, (ability, code) in enumerate(_abilities(design))
    ]
    paragraphs += [triggers.hooked(Voice(design, program, settings), hook) for hook in _hooks(design)]
    return "\n".join(map(english.sentence, filter(None, paragraphs)))


def _abilities(design: Design) -> list[tuple[Routine, Routine]]:
    """Without one that only hands over to another of the card's own, as a kind may do for its cards."""
    declared = [ability for kind in reversed(list(design.kind.lineage())) for ability in kind.abilities.values()]
    found = {ability: code for ability in declared if (code := design.kind.implementation(ability))}

    def hands_over(code: Routine) -> bool:
        performed = (node for node in t.walk(code) if isinstance(node, t.Perform) and node.ability in found)
        return not code.card and any(isinstance(one.thing, t.Get) and one.thing.local is code.this for one in performed)

    return [(ability, code) for ability, code in found.items() if not hands_over(code)]


def _hooks(design: Design) -> list[Hook]:
    return [hook for kind in reversed(list(design.kind.lineage())) for hook in kind.hooks]


def _ability(voice: Voice, ability: Routine, code: Routine, first: bool) -> str:
    voice.adopt(code)
    players = [local for local in code.parameters if voice.is_player(local.type)]
    for local in players:
        if local.name == "you" or len(players) == 1:
            voice.meanings[local] = english.YOU
    text = actions.paragraph(actions.block(voice, code.body))
    if not text or (first and not ability.says):
        return text
    return f"{triggers.heading(voice, ability)}: {english.capital(text)}"


def stray_numbers(program: Program, settings: Settings) -> Iterator[Diagnostic]:
    """A warning for each card whose written text has a number that its script lacks, as happens after tuning."""
    field, seen = program.kinds["Thing"].fields["text"], set()
    for design in (part for card in program.designs.values() for part in _with_parts(card, settings)):
        written = design.value(field)
        parts = written.parts if isinstance(written, Template) else (written,)
        shown = [int(n) for part in parts if isinstance(part, str) for n in re.findall(r"\b[0-9]{1,10}\b", part)]
        if not shown or design.span in seen:
            continue
        known = set(_numbers(design, settings))
        if stray := [str(number) for number in dict.fromkeys(shown) if number not in known]:
            seen.add(design.span)
            message = f'the text of "{settings.name(design)}" says {either(stray, "and")}, but its script does not'
            yield Diagnostic(
                design.span, message, "correct it, or leave `text` out to have it worded", Severity.WARNING
            )


def _with_parts(design: Design, settings: Settings) -> Iterator[Design]:
    yield design
    for field in design.values:
        value = settings.value(design, field)
        for part in value if isinstance(value, tuple) else ():
            if isinstance(part, Design) and part.span.source is design.span.source and part is not design:
                yield part


def _numbers(design: Design, settings: Settings) -> Iterator[int]:
    """Those in its code, in the printed fields that the code reads, and in the wording or code of what it calls.

    A printed number that nothing on the card reads counts only for a card without code: otherwise a cost of 2 would
    excuse "deal 2 damage" above a script that deals 3.
    """
    code: list[object] = [*(routine for _, routine in _abilities(design)), *_hooks(design)]
    nodes = list(t.walk(tuple(code)))
    called = {node.routine for node in nodes if isinstance(node, t.Call)}
    nodes += t.walk(tuple(routine.worded.says if routine.worded.says else routine for routine in called))
    fields = [node.field for node in nodes if isinstance(node, t.Read)] if code else design.kind.all_fields()
    for field in fields:
        if field.role == "printed" and field.name not in ("text", "copies"):
            yield from _within(settings.value(design, field), settings)
    for node in nodes:
        if isinstance(node, t.Const):
            yield from _within(node.value, settings)
        elif isinstance(node, t.Text):
            yield from _within(tuple(part for part in node.parts if isinstance(part, str)), settings)
    yield from _within(design.name, settings)


def _within(value: Constant, settings: Settings) -> Iterator[int]:
    match settings.resolve(value):
        case bool():
            pass
        case int() as number:
            yield abs(number)
        case str() as text:
            yield from map(int, re.findall(r"[0-9]{1,10}", text))
        case Design() as design:
            yield from _within(settings.name(design), settings)
            yield from (abs(own) for own in design.values.values() if isinstance(own, int))
        case tuple() as items:
            for item in items:
                yield from _within(item, settings)
