"""Fingerprints of written texts and their scripts, which show when a script has changed and its text has not."""

from collections.abc import Iterator

import attrs

from rulebender.dsl.program import Constant, Design, Hook, Local, Program, Routine, Template, quoted, show, tree as t
from rulebender.dsl.settings import Settings
from rulebender.dsl.wording.outside_rules import outside_rules_of
from rulebender.workbench.cards.faces import is_part
from rulebender.workbench.cards.stamps import WrittenText, digest


def written_texts(card: Design, program: Program, settings: Settings) -> dict[Design, WrittenText]:
    """For the card and for each move and icon on it, if that has a written text."""
    text_field = program.kinds["Thing"].fields["text"]
    found = {}
    for design in _with_parts(card, program):
        if not settings.value(design, text_field):
            continue
        written = settings.printed.get((design, text_field), design.value(text_field))
        typed = quoted(written) if isinstance(written, Template) else settings.words(written)
        # An icon's text is its kind's, whichever card it is on.
        name = f"{card.name}\n{design.name}" if design.name else f"{design.kind.name}\n{settings.name(design)}"
        found[design] = WrittenText(digest(name), digest(typed), _Outline(settings).of(design, program))
    return found


def _with_parts(card: Design, program: Program) -> list[Design]:
    """Another card that this one merely names has a stamp of its own."""
    designs = [card]
    for design in designs:  # the list grows as parts are found
        designs += [part for part in design.listed_designs() if not part.name or is_part(program, part)]
    return designs


class _Outline:
    """Code as a list of words, which comments, layout, `log` lines and the names of locals make no difference to.

    An effect with a `says` is taken at its word. One without is part of the card's own script, so it is followed.
    """

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._locals: dict[Local, int] = {}
        self._routines: list[Routine] = []

    def of(self, design: Design, program: Program) -> str:
        words: list[str] = []
        if outside := outside_rules_of(program).get(design):
            words += self._words((*outside.hooks, *outside.tests))
        for kind in design.kind.ancestry():
            words += self._words(tuple(kind.hooks))
            for ability in kind.abilities.values():
                if code := design.kind.implementation(ability):
                    words += [ability.name, *self._code(code)]
        for routine in self._routines:  # the list grows as calls are found
            words += self._code(routine)
        return digest("\n".join(words))

    def _code(self, routine: Routine) -> Iterator[str]:
        return self._words((routine.parameters, routine.guard, routine.body))

    def _words(self, start: object) -> Iterator[str]:
        waiting = [start]
        while waiting:
            match part := waiting.pop():
                case t.Const():
                    yield self._constant(part.value)
                case t.Lasting():
                    waiting += (part.once, part.until, part.timers, part.leaves, part.hooks)
                    waiting.append(part.afterwards.body if part.afterwards else None)
                case t.Node():
                    yield type(part).__name__
                    names = (attribute.name for attribute in attrs.fields(type(part)))
                    waiting += [getattr(part, name) for name in names if name not in ("span", "type")]
                case tuple():
                    yield "("
                    waiting += (")", *(item for item in part if not isinstance(item, t.Log)))
                case Hook():
                    yield f"{part.timing} {part.target.name} {part.operation} {part.about} {part.roams}"
                    waiting += (part.routine.parameters, part.routine.guard, part.routine.body)
                case Routine():
                    yield part.name
                    if not (part.worded.says or part.built_in or part in self._routines):
                        self._routines.append(part)
                case Local():
                    yield str(self._locals.setdefault(part, len(self._locals)))
                case _:
                    yield str(getattr(part, "name", part))

    def _constant(self, value: Constant) -> str:
        resolved = self._settings.resolve(value)
        if isinstance(resolved, tuple):
            return ", ".join(map(self._constant, resolved))
        if isinstance(resolved, Design):
            return self._settings.name(resolved)
        return quoted(resolved) if isinstance(resolved, Template) else show(resolved)
