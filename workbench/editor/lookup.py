"""What stands at a place in a script."""

import re
from collections.abc import Iterable, Iterator, Mapping

from attrs import frozen

from rulebender.dsl.program import Declared, Design, Local, Program, Routine, tree as t
from rulebender.dsl.source import Span


@frozen
class Naming:
    """A name as it is written somewhere, and what it stands for."""

    span: Span
    declared: Declared


def named_at(program: Program, path: str, offset: int) -> Naming | None:
    """The use or the declaration of a name."""

    def covering(namings: Iterable[Naming]) -> list[Naming]:
        return [it for it in namings if it.span.start <= offset <= it.span.end and it.span.source.path == path]

    def fit(naming: Naming) -> tuple[bool, int]:
        # `foe` alone also uses `you`, so what is spelt there is preferred; and then the narrowest.
        return naming.span.text != naming.declared.name, naming.span.end - naming.span.start

    found = covering(Naming(span, declared) for span, declared in program.references)
    found = found or covering(_declared_names(program))
    found = found or covering(Naming(it.span, it) for it in locals_in(program, path) if it.span.text == it.name)
    return min(found, key=fit, default=None)


def _declared_names(program: Program) -> Iterator[Naming]:
    for declared in declarations(program):
        if span := name_span(declared):
            yield Naming(span, declared)


def name_span(declared: Declared) -> Span | None:
    """Where its name is written in its declaration."""
    span = declared.span
    if not span or not isinstance(declared, Routine):
        return span
    found = re.search(rf" +({re.escape(declared.name)})\b", span.text)
    if not found:
        return span
    return Span(span.source, span.start + found.start(1), span.start + found.end(1))


def declarations(program: Program) -> Iterator[Declared]:
    """Everything that has a name, but for locals."""
    groups: list[Mapping[str, Declared]] = [program.enums, program.kinds, program.params, program.grids]
    for group in (*groups, program.decks, program.routines):
        yield from group.values()
    yield from (strategy.routine for strategy in program.strategies.values())
    for enum in program.enums.values():
        yield from enum.members.values()
    for kind in program.all_kinds():
        yield from kind.fields.values()
        yield from kind.abilities.values()
    for design in program.designs.values():
        yield design
        for value in design.values.values():
            if isinstance(value, tuple):
                yield from (part for part in value if isinstance(part, Design) and part.name)


def locals_in(program: Program, path: str) -> Iterator[Local]:
    for routine in program.all_routines():
        if routine.span.source.path == path:
            yield from t.locals_of(routine)
    for test in program.tests.values():
        if test.span.source.path == path:
            yield from test.names()
