"""Checks the `style` hints for how cards look, and the marks of icons in their text."""

from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from rulebender.dsl.checking.constants import constant
from rulebender.dsl.checking.context import Context
from rulebender.dsl.checking.statements import before_play
from rulebender.dsl.diagnostics import Diagnostic, RulesError, Severity, did_you_mean, either
from rulebender.dsl.parsing import syntax as s
from rulebender.dsl.program import BOOL, INT, TEXT, Constant, Program, Template, Type, tree as t
from rulebender.dsl.program.card_sizes import card_size
from rulebender.dsl.program.components import PICTURE_SUFFIXES
from rulebender.dsl.program.icon_marks import IconMarks
from rulebender.dsl.source import Span


def icon(context: Context, styled: str, hint: s.Setting) -> None:
    is_a_picture = isinstance(hint.value, s.String)
    value = _value(context, hint, TEXT if is_a_picture else BOOL)
    if not isinstance(value, bool | str):
        return
    context.program.styles.setdefault(styled, {})["icon"] = value
    context.program.looks.icon_pictures.pop(styled, None)
    if isinstance(value, bool):
        return
    if PurePosixPath(value).suffix.lower() in PICTURE_SUFFIXES:
        context.program.looks.icon_pictures[styled] = (hint.value.span, value)
    else:
        problem = f"an icon's picture is a file that ends in {either(PICTURE_SUFFIXES)}"
        context.error(hint.value.span, problem, "for a letter or sign, write `icon = true` and give it a `symbol`")


def art(context: Context, styled: str, hint: s.Setting) -> None:
    if styled != "game":
        context.error(hint.name.span, "`art` names the folder of pictures for the whole game", "write `style game:`")
    elif isinstance(folder := _value(context, hint, TEXT), str):
        context.program.looks.art_folder = (hint.value.span, folder)


def size(context: Context, hint: s.Setting) -> None:
    if isinstance(typed := _value(context, hint, TEXT), str):
        try:
            context.program.looks.size = card_size(typed)
        except ValueError as error:
            problem, _, advice = str(error).partition("; ")
            context.error(hint.value.span, problem, advice)


def shown_as(context: Context, styled: str, hint: s.Setting) -> None:
    param = context.program.params.get(styled)
    if not param or param.type is not INT:
        problem = f"`shown_as` is for a param that holds a number, and `{styled}` is not one"
        context.error(hint.name.span, problem, "declare `param x = 0`, style that, and give it to a card's field")
    elif isinstance(letters := _value(context, hint, TEXT), str):
        context.program.styles.setdefault(styled, {})["shown_as"] = letters


def _value(context: Context, hint: s.Setting, type_: Type) -> Constant:
    return constant(context, before_play(context, hint.span).expect(hint.value, type_))


# ---------------------------------------------------------------- warnings


def warnings(program: Program) -> list[Diagnostic]:
    """About icons whose pictures are missing, and marks that name no icon."""
    return [*_missing_pictures(program), *misspelt_icons(program)]


def _missing_pictures(program: Program) -> Iterator[Diagnostic]:
    for where, relative in program.looks.icon_pictures.values():
        try:
            is_there = Path(program.files.beside(where, relative)).is_file()
            problem = "" if is_there else f"there is no picture `{relative}`"
        except RulesError as error:
            problem = error.diagnostics[0].message
        except OSError as error:
            problem = f"`{relative}` cannot be read: {error.strerror}"
        if problem:
            yield Diagnostic(where, problem, "", Severity.WARNING)


def misspelt_icons(program: Program) -> list[Diagnostic]:
    """A word with a capital, such as `[Trigger]`, is taken for plain text unless it is like an icon's name."""
    marks = IconMarks(program.styles)
    if not marks.names:
        return []
    found = {}
    for text, where in _texts(program):
        for word in marks.unknown_in(text):
            near = did_you_mean(word, marks.names)
            if near or word.islower():
                span = _place_of(f"[{word}]", where)
                hint = near or f"add `style {word}: icon = true`, or write `[[{word}]]` to keep the brackets"
                problem = f"there is no icon named `{word}`, so this is printed as typed"
                found[span, word] = Diagnostic(span, problem, hint, Severity.WARNING)
    return list(found.values())


def _texts(program: Program) -> Iterator[tuple[str, Span]]:
    """Each text that may reach a card, and a place at or before it."""
    for card in program.designs.values():
        for design in (card, *card.listed_designs()):
            yield from ((_typed(value), design.span) for value in design.values.values())
    for kind in program.kinds.values():
        yield from ((_typed(value), kind.span) for value in (kind.says, *kind.defaults.values()))
    for routine in (*program.all_routines(), *program.components.routines()):
        texts = [routine.says] if routine.says else []
        texts += [node for node in t.walk(routine) if isinstance(node, t.Text)]
        for text in texts:
            yield from ((part, text.span) for part in text.parts if isinstance(part, str))
    hinted = [str(hints.get(key, "")) for hints in program.styles.values() for key in ("reminder", "result")]
    for words in (*hinted, *program.phrases.values()):
        # A hint is kept without its place.
        source = next((source for source in program.sources if "[" in words and words in source.text), None)
        if source:
            start = source.text.find(words)
            yield words, Span(source, start, start + len(words))


def _typed(value: Constant) -> str:
    parts = value.parts if isinstance(value, Template) else (value,)
    return " ".join(part for part in parts if isinstance(part, str))


def _place_of(mark: str, where: Span) -> Span:
    start = where.source.text.find(mark, where.start)
    return Span(where.source, start, start + len(mark)) if start >= 0 else where
