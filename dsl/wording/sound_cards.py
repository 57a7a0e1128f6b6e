"""Remembers which cards were worded without a doubt, so that an edit to one card of a large set words only that one."""

from collections.abc import Iterator
from hashlib import blake2b

from rulebender.dsl.cache.memos import Memo
from rulebender.dsl.program import Design, Kind, Program, Routine, show, spell, tree as t
from rulebender.dsl.settings import Settings
from rulebender.dsl.wording.outside_rules import outside_rules_of
from rulebender.dsl.wording.vocabulary import vocabulary_of


class SoundCards:
    """A card's wording depends on the game around it, which is the memo's subject, and on its own code and values."""

    def __init__(self, program: Program, settings: Settings) -> None:
        self._program = program
        self._settings = settings
        self._memo = Memo("sound cards", _digest(_the_game(program, settings)))

    def quoted_by(self, design: Design) -> list[Routine] | None:
        """The routines whose `says` its text relies on. It is None unless the card is known to be sound."""
        names = self._memo.find(self._name(design)) if self._stands_alone(design) else None
        if names is None:
            return None
        return [self._program.routines[name].worded for name in names if name in self._program.routines]

    def keep(self, design: Design, quoted: frozenset[Routine]) -> None:
        names_a_card = any(isinstance(node, t.Const) and t.is_design(node) for node in t.walk(_code(design.kind)))
        if self._stands_alone(design) and not names_a_card:
            self._memo.keep(self._name(design), sorted(routine.name for routine in quoted))

    def _stands_alone(self, design: Design) -> bool:
        return design not in outside_rules_of(self._program)

    def _name(self, design: Design) -> str:
        values = (f"{field.name}={show(value)}" for field, value in design.values.items())
        own = _outline(design.kind) if design.kind.card else ()
        return _digest(iter((design.name, design.kind.name, *values, *own)))


def _the_game(program: Program, settings: Settings) -> Iterator[str]:
    vocabulary = vocabulary_of(program)
    yield repr((program.seats, program.styles, sorted(vocabulary.hooked)))
    yield from sorted(f"{field.kind.name}.{field.name}" for field in vocabulary.fields_read if not field.kind.card)
    yield from (f"{param.name}={show(value)}" for param, value in settings.params.items())
    yield from (f"{design.name}.{field.name}={show(value)}" for (design, field), value in settings.printed.items())
    yield from (f"{name}: {', '.join(enum.members)}" for name, enum in program.enums.items())
    for routine in program.routines.values():
        yield from (version.span.text for version in routine.versions())
    for kind in program.kinds.values():
        yield from _outline(kind)


def _outline(kind: Kind) -> Iterator[str]:
    yield " ".join(ancestor.name for ancestor in kind.lineage())
    for field in kind.fields.values():
        yield f"{field.role} {field.name}: {spell(field.type)}, {field.seen_by}, {field.in_play}, {len(field.keys)}"
    yield from (f"{field.name}={show(value)}" for field, value in kind.defaults.items())
    yield from (routine.span.text for routine in (*kind.abilities.values(), *_code(kind)))


def _code(kind: Kind) -> tuple[Routine, ...]:
    return (*kind.implementations.values(), *(hook.routine for hook in kind.hooks))


def _digest(parts: Iterator[str]) -> str:
    return blake2b("\0".join(parts).encode(errors="replace"), digest_size=16).hexdigest()
