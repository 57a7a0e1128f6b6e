"""What stands at a place in a script, and how to explain it."""

import re
from collections.abc import Iterator, Mapping

from rulebender.dsl.program import (
    VOID,
    Deck,
    Declared,
    Design,
    Field,
    Local,
    Member,
    Param,
    Program,
    Routine,
    show,
    spell,
    tree as t,
)
from rulebender.dsl.program.builtins import BUILTINS
from rulebender.dsl.settings import settle
from rulebender.dsl.source import Span
from rulebender.dsl.wording import rules_text
from rulebender.workbench.editor.review import Review


def declarations(program: Program) -> Iterator[Declared]:
    """Everything that has a name, but for locals."""
    groups: list[Mapping[str, Declared]] = [program.enums, program.kinds, program.params, program.grids]
    for group in (*groups, program.decks, program.routines):
        yield from group.values()
    for enum in program.enums.values():
        yield from enum.members.values()
    for kind in program.all_kinds():
        yield from kind.fields.values()
        yield from kind.abilities.values()
    for design in program.designs.values():
        yield design
        lists = (value for value in design.values.values() if isinstance(value, tuple))
        yield from (part for items in lists for part in items if isinstance(part, Design) and part.name)


def locals_in(program: Program, path: str) -> Iterator[Local]:
    for routine in program.all_routines():
        if routine.span.source.path == path:
            yield from filter(None, (routine.this, routine.you, *routine.parameters))
            for node in t.walk(routine):
                if isinstance(node, t.Let | t.Query):
                    yield node.local
                elif isinstance(node, t.Lasting):
                    yield from (local for hook in node.hooks for local in hook.routine.parameters)
    steps = (step for test in program.tests.values() if test.span.source.path == path for step in test.steps)
    yield from (step.binds for step in steps if step.binds)


def name_span(declared: Declared) -> Span | None:
    """Where its name is written in its declaration."""
    span = declared.span
    if span and isinstance(declared, Routine) and (found := re.search(rf" +({re.escape(declared.name)})\b", span.text)):
        return Span(span.source, span.start + found.start(1), span.start + found.end(1))
    return span


def named_at(program: Program, path: str, offset: int) -> tuple[Span, Declared] | None:
    """The use or the declaration of a name. `foe` alone also uses `you`, so what is spelt there is preferred."""

    def covering(pairs: Iterator[tuple[Span | None, Declared]]) -> list[tuple[Span, Declared]]:
        return [(s, d) for s, d in pairs if s and s.start <= offset <= s.end and s.source.path == path]

    found = covering(iter(program.references)) or covering((name_span(d), d) for d in declarations(program))
    found = found or covering((d.span, d) for d in locals_in(program, path) if d.span.text == d.name)
    return min(found, key=lambda pair: (pair[0].text != pair[1].name, pair[0].end - pair[0].start), default=None)


def quoted(text: str) -> str:
    """Text as a script writes it."""
    return '"' + re.sub(r"[{}]", r"\g<0>\g<0>", re.sub(r'["\\]', r"\\\g<0>", text)) + '"'


def signature(declared: Declared) -> str:
    """A declaration in one line."""
    match declared:
        case Routine():
            parameters = ", ".join(f"{local.name}: {spell(local.type)}" for local in declared.parameters)
            gives = "" if declared.result is VOID else f" gives {spell(declared.result)}"
            return f"{declared.role} {declared.name}{f'({parameters})' * bool(parameters)}{gives}"
        case Local():
            return f"{declared.name}: {spell(declared.type)}"
        case Field():
            return f"{'var ' * (declared.role == 'var')}{declared.kind.name}.{declared.name}: {spell(declared.type)}"
        case Member():
            return f"{declared.name}: {declared.enum.name}"
        case Param():
            return f"param {declared.name} = {show(declared.default)}"
        case Design():
            return f'{declared.kind.name} "{declared.name}"'
        case Deck():
            return f"deck {declared.name} of {declared.kind.name}, {len(declared.designs)} cards"
    return _heading(declared.span).partition("#")[0].rstrip(": ")


def explain(declared: Declared, found: Review) -> str:
    """Its signature, then its English and the comment above it."""
    lines = [signature(declared)]
    match declared:
        case Design():
            lines += _face(declared, found)
        case Routine() if says := declared.worded.says:
            lines.append(says.span.text)
        case Param() | Member() if declared.says:
            lines.append(declared.says)
    if declared.span and not isinstance(declared, Local | Design):
        lines.append(_comment_above(declared.span))
    return "\n\n".join(filter(None, lines))


def explain_builtin(word: str) -> str:
    builtin = BUILTINS.get(word)
    return f"{word}({', '.join(builtin.parameters)})\n\n{builtin.help}" if builtin else ""


def _face(design: Design, found: Review) -> list[str]:
    settings = found.settings or settle(found.program, {})
    fields = (field for field in design.values if field.kind.parent)
    printed = ", ".join(f"{field.name} {settings.words(settings.value(design, field))}" for field in fields)
    # Code with errors in it has holes that cannot be put into words.
    return [printed, rules_text(design, found.program, settings) if found.settings else ""]


def _heading(span: Span) -> str:
    return span.source.line(span.source.locate(span.start)[0]).strip()


def _comment_above(span: Span) -> str:
    number, lines = span.source.locate(span.start)[0] - 1, list[str]()
    while number and (line := span.source.line(number).strip()).startswith("#"):
        lines.insert(0, line.lstrip("# "))
        number -= 1
    return " ".join(lines)
