"""What the editor says of a declaration: in one line for a list, and in full under the pointer."""

from rulebender.dsl.program import (
    VOID,
    Deck,
    Declared,
    Design,
    Field,
    FieldRole,
    Local,
    Member,
    Param,
    Routine,
    show,
    spell,
    spell_keys,
)
from rulebender.dsl.program.builtins import BUILTINS
from rulebender.dsl.settings import settle
from rulebender.dsl.source import Span
from rulebender.dsl.wording import rules_text
from rulebender.workbench.editor.review import Review


def signature(declared: Declared) -> str:
    """A declaration in one line."""
    match declared:
        case Routine():
            return _routine_signature(declared)
        case Local():
            return f"{declared.name}: {spell(declared.type)}"
        case Field():
            line = f"{declared.kind.name}.{declared.name}{spell_keys(declared)}: {spell(declared.type)}"
            return f"var {line}" if declared.role is FieldRole.VAR else line
        case Member():
            return f"{declared.name}: {declared.enum.name}"
        case Param():
            return f"param {declared.name} = {show(declared.default)}"
        case Design():
            return f'{declared.kind.name} "{declared.name}"'
        case Deck():
            return f"deck {declared.name} of {declared.kind.name}, {len(declared.designs)} cards"
    first_line = declared.span.source.line(_line_number(declared.span))
    return first_line.strip().partition("#")[0].rstrip(": ")


def _routine_signature(routine: Routine) -> str:
    line = f"{routine.role} {routine.name}"
    if routine.parameters:
        line += f"({', '.join(map(signature, routine.parameters))})"
    if routine.result is not VOID:
        line += f" gives {spell(routine.result)}"
    return line


def explain(declared: Declared, review: Review) -> str:
    """Its signature, then its English and the comment above it."""
    paragraphs = [signature(declared)]
    match declared:
        case Design():
            paragraphs += _face(declared, review)
        case Routine() if declared.worded.says:
            paragraphs.append(declared.worded.says.span.text)
        case Param() | Member():
            paragraphs.append(declared.says)
    if declared.span and not isinstance(declared, Local | Design):
        paragraphs.append(_comment_above(declared.span))
    return "\n\n".join(filter(None, paragraphs))


def explain_builtin(word: str) -> str:
    """Nothing, if there is none of that name."""
    if word not in BUILTINS:
        return ""
    builtin = BUILTINS[word]
    return f"{word}({', '.join(builtin.parameters)})\n\n{builtin.help}"


def _face(design: Design, review: Review) -> list[str]:
    settings = review.settings or settle(review.program, {})
    fields = [field for field in design.values if field.kind.parent]
    printed = ", ".join(f"{field.name} {settings.words(settings.value(design, field))}" for field in fields)
    if not review.settings:  # code with errors in it has holes that cannot be put into words
        return [printed]
    return [printed, rules_text(design, review.program, settings)]


def _line_number(span: Span) -> int:
    """In the source's text. For a spreadsheet's cell, `span.line` is its row instead."""
    number, _column = span.source.locate(span.start)
    return number


def _comment_above(span: Span) -> str:
    lines: list[str] = []
    for number in range(_line_number(span) - 1, 0, -1):
        line = span.source.line(number).strip()
        if not line.startswith("#"):
            break
        lines.insert(0, line.lstrip("# "))
    return " ".join(lines)
