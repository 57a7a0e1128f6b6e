"""Checks the `prefer` and `avoid` lines of strategies.

A line names options by how their labels begin, as a `forbid` does. But it is written as a player reads the label, so
"Buy Manor" fits the menu's "Buy {card}", and tests that the card is a Manor. One line may fit many menus and picks,
whose gaps hold different types. It is checked for each, and applies to those for which it makes sense.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TypeVar

from rulebender.dsl.checking import operators, patterns
from rulebender.dsl.checking.context import Context
from rulebender.dsl.checking.menu_hooks import match_hole
from rulebender.dsl.checking.statements import CodeChecker, checker_for
from rulebender.dsl.diagnostics import Diagnostic, did_you_mean, either
from rulebender.dsl.parsing import syntax as s
from rulebender.dsl.program import (
    BOOL,
    INT,
    Design,
    Enum,
    Kind,
    Local,
    Member,
    Operator,
    Program,
    Role,
    Routine,
    Type,
    menus,
    tree as t,
)
from rulebender.dsl.program.strategies import Case, Gap, OptionForm, Origin, Preference, Strategy, forms_in

_Hole = TypeVar("_Hole")

_MOST_LABELS_LISTED = 8
_NUMBER = re.compile(r"-?[0-9]{1,9}")

# What a preference has where a label has a gap: braces of its own, or words that name one of these values.
_Named = tuple[int | Member | Design, ...]
_Filling = tuple[Gap, s.Expression | _Named]


class PreferenceChecker:
    def __init__(self, context: Context) -> None:
        self._context = context
        program = context.program
        # A menu may have been lost to an earlier error. A file of parts may get its menus from the game.
        self._knows_every_option = bool(program.main) and not context.problems.found
        checks = set(program.checks())
        self._forms = [form for code in program.all_routines() if code not in checks for form in forms_in(code)]
        self._designs = _designs_by_words(program)

    def preference(self, node: s.Preference, strategy: Strategy) -> Preference:
        forms = self._forms_meant(node)
        words = _words(node.label.parts)
        origins: dict[tuple[_Filling, ...], list[Origin]] = defaultdict(list)
        for form in forms:
            fillings = next(self._fittings(words, _words(form.parts)), None)
            if fillings is not None:
                origins[fillings].append(form.origin)
        if not words:
            self._context.error(node.label.span, "this names no option", 'for any item of a pick, write `"{item}"`')
        elif forms and not origins and self._knows_every_option:
            self._refuse_label(node, forms)
        return Preference(node.span, node.avoids, node.ranking, self._cases(node, strategy, origins))

    # ------------------------------------------------------------ which questions

    def _forms_meant(self, node: s.Preference) -> list[OptionForm]:
        forms = self._forms_in(node.place) if node.place else self._forms
        if not forms and not node.place and self._knows_every_option:
            self._context.error(node.label.span, "this game never asks a player anything")
        if not node.prompt:
            return forms
        start = menus.shape_of(node.prompt.parts)
        asked = [form for form in forms if form.prompt and menus.begins_with(form.prompt, start)]
        if forms and not asked and self._knows_every_option:
            prompts = dict.fromkeys(form.prompt.span.text for form in forms if form.prompt)
            hint = did_you_mean(node.prompt.span.text, prompts) or "only a question that the script words can be named"
            self._context.error(node.prompt.span, "no question begins with these words", hint)
        return asked

    def _forms_in(self, place: s.Name | s.String) -> list[OptionForm]:
        """Of an effect, an ability or a card."""
        program = self._context.program
        if isinstance(place, s.String):
            word = place.text
            names = {form: form.routine.card for form in self._forms}
        else:
            word = place.name
            names = {form: form.routine.name.removeprefix("on ") for form in self._forms}
        if declared := (program.designs if isinstance(place, s.String) else program.routines).get(word):
            self._context.refer(place.span, declared)
        forms = [form for form, name in names.items() if name == word]
        if not forms and self._knows_every_option:
            hint = "name the effect or the card that the menu or pick is written in"
            known = dict.fromkeys(filter(None, names.values()))
            self._context.unknown(place.span, word, f"no question is written in `{word}`", known, hint)
        return forms

    # ------------------------------------------------------------ which options

    def _fittings(
        self, ours: Sequence[str | s.Expression], theirs: Sequence[str | Gap]
    ) -> Iterator[tuple[_Filling, ...]]:
        """Each way in which our words are the start of a label, with the longest names first."""
        if not ours:
            yield ()
            return
        if not theirs:
            return
        word, gap = ours[0], theirs[0]
        if isinstance(gap, str):
            if word == gap:
                yield from self._fittings(ours[1:], theirs[1:])
        elif not isinstance(word, str):
            yield from (((gap, word), *rest) for rest in self._fittings(ours[1:], theirs[1:]))
        else:
            for length in range(len(ours), 0, -1):
                if named := self._named(tuple(ours[:length]), gap.type):
                    yield from (((gap, named), *rest) for rest in self._fittings(ours[length:], theirs[1:]))

    def _named(self, words: tuple[object, ...], type_: Type) -> _Named:
        """The values of a type that a label shows as these words."""
        if isinstance(type_, Kind):
            return tuple(design for design in self._designs.get(words, ()) if design.kind.is_a(type_))
        if isinstance(type_, Enum):
            return tuple(member for member in type_.members.values() if words in _spellings(member))
        digits = "".join(word if isinstance(word, str) else "?" for word in words)
        is_one_number = len(words) == 1 + digits.startswith("-")
        if type_ is INT and is_one_number and _NUMBER.fullmatch(digits):
            return (int(digits),)
        return ()

    def _refuse_label(self, node: s.Preference, forms: list[OptionForm]) -> None:
        labels = list(dict.fromkeys(form.written for form in forms))
        as_read = dict.fromkeys(label for form in forms for label in self._as_read(form))
        hint = did_you_mean(node.label.span.text, [*labels, *as_read])
        if not hint and len(labels) <= _MOST_LABELS_LISTED:
            hint = f"there is only {either(labels, 'and')}"
        where = " there" if node.place or node.prompt else ""
        self._context.error(node.label.span, f"no option{where} begins with these words", hint)

    def _as_read(self, form: OptionForm) -> Iterator[str]:
        """Its label up to its first gap, with each name that could stand there."""
        start = ""
        for part in form.parts:
            if isinstance(part, str):
                start += part
                continue
            if isinstance(part.type, Kind):
                designs = (design for alike in self._designs.values() for design in alike)
                yield from (f'"{start}{design.name}"' for design in designs if design.kind.is_a(part.type))
            elif isinstance(part.type, Enum):
                yield from (f'"{start}{name}"' for name in part.type.members)
            return

    # ------------------------------------------------------------ the tests

    def _cases(
        self, node: s.Preference, strategy: Strategy, origins: dict[tuple[_Filling, ...], list[Origin]]
    ) -> tuple[Case, ...]:
        """If the line makes sense for none of the options, its errors are those of the nearest miss."""
        errors = self._context.problems.found
        references = self._context.program.references
        cases = []
        misses: list[list[Diagnostic]] = []
        for fillings, alike in origins.items():
            errors_before, references_before = len(errors), len(references)
            case = self._case(node, strategy, fillings, alike)
            if len(errors) == errors_before:
                cases.append(case)
                continue
            misses.append(errors[errors_before:])
            del errors[errors_before:]
            del references[references_before:]
        if misses and not cases:
            errors += min(misses, key=_distance)
        return tuple(cases)

    def _case(
        self, node: s.Preference, strategy: Strategy, fillings: tuple[_Filling, ...], origins: list[Origin]
    ) -> Case:
        routine = Routine(strategy.name, node.span, Role.STRATEGY, strategy.routine.parameters)
        code = checker_for(self._context, routine, pure="a strategy")
        gaps = {Local("", node.label.span, gap.type): gap for gap, _ in fillings}
        tests = []
        for own, (_, filling) in zip(gaps, fillings, strict=True):
            tests.append(_test_of_gap(code, own, filling))
            code.scope.learn(tests[-1])
        tests.append(code.expect_if_given(node.condition, BOOL))
        code.scope.learn(tests[-1])
        routine.guard = patterns.conjunction(node.span, *patterns.conjuncts(tests))
        if node.key:
            routine.body = (t.Return(node.key.span, code.rank(node.key)),)
        routine.parameters += tuple(gaps)

        used = {use.local for use in t.walk(routine) if isinstance(use, t.Get)}
        shown = {own: gap.argument for own, gap in gaps.items() if own in used and gap.argument is not None}
        if any(own in used and own not in shown for own in gaps):
            message = "a strategy can ask only about the braces of a label that hold one of its line's `for` names"
            code.error(node.label.span, message, "write `{_}` for the others, or stop before them")
        return Case(origins, shown, routine)


def _test_of_gap(code: CodeChecker, own: Local, filling: s.Expression | _Named) -> t.Expression | None:
    if not isinstance(filling, tuple):
        return match_hole(code, filling, (t.use_of(own),), own)
    tests = []
    for value in filling:
        type_ = value.kind if isinstance(value, Design) else own.type
        tests.append(operators.equality(code, t.use_of(own), t.Const(own.span, type_, value), own.span))
    if len(tests) == 1:
        return tests[0]
    return t.Apply(own.span, BOOL, Operator.OR, tuple(tests))


def _distance(errors: list[Diagnostic]) -> tuple[int, bool]:
    return len(errors), not any(error.hint.startswith("did you mean") for error in errors)


def _words(parts: Sequence[str | _Hole]) -> list[str | _Hole]:
    words: list[str | _Hole] = []
    for part in parts:
        if isinstance(part, str):
            words += filter(None, menus.shape_of([part]))
        else:
            words.append(part)
    return words


def _spellings(member: Member) -> list[menus.Shape]:
    return [menus.shape_of([name]) for name in (member.name, member.name.replace("_", " "))]


def _designs_by_words(program: Program) -> dict[tuple[object, ...], list[Design]]:
    """With those that are declared inside cards, of which several may have one name."""
    designs = list(program.designs.values())
    designs += [part for design in designs for part in design.listed_designs() if part.name]
    by_words: dict[tuple[object, ...], list[Design]] = defaultdict(list)
    for design in dict.fromkeys(designs):
        by_words[menus.shape_of([design.name])].append(design)
    return by_words
