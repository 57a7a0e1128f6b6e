"""Params and printed fields, as they are set from outside."""

import re
from collections.abc import Mapping
from pathlib import Path

from attrs import frozen

from rulebender.dsl import limits
from rulebender.dsl.diagnostics import Diagnostic, Problems, RulesError, did_you_mean, either
from rulebender.dsl.program import (
    BOOL,
    INT,
    TEXT,
    Constant,
    Deck,
    Design,
    Enum,
    Field,
    Member,
    Param,
    Program,
    Template,
    Type,
    show,
)
from rulebender.dsl.reading.disk import read_input
from rulebender.dsl.settings.deck_lists import read_deck
from rulebender.dsl.source import Source, Span, decode, loosely

_TRUTH = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}


class SettingError(RulesError):
    """There is no such param, or it cannot have that value."""


class DeckList(tuple[str, ...]):
    """The names in a deck that was read from the file at `path`. It needs that file no longer."""

    path = ""


@frozen
class Settings:
    """A value for every param, and the printed fields that differ from the scripts."""

    params: Mapping[Param, Constant]
    printed: Mapping[tuple[Design, Field], Constant]
    styles: Mapping[str, Mapping[str, int | str]]
    seats: int

    def resolve(self, value: Constant) -> Constant:
        """A constant with no param or deck left at its top."""
        value = self.params[value] if isinstance(value, Param) else value
        return value.designs if isinstance(value, Deck) else value

    def value(self, design: Design, field: Field) -> Constant:
        value = self.resolve(self.printed.get((design, field), design.value(field)))
        if field.kind.parent is None and field.name in ("name", "back") and not (value and not design.name):
            value = (design.name or self._unnamed(design)) if field.name == "name" else value or design.kind.root.name
        return self._fill(design, value) if isinstance(value, Template) else value

    def name(self, design: Design) -> str:
        *_, thing = design.kind.lineage()
        return design.name or str(self.value(design, thing.fields["name"]))

    def _unnamed(self, design: Design) -> str:
        """One written in place with no `name` is called by its kind's `says`, or its kind and what it was given."""
        if says := next((kind.says for kind in design.kind.lineage() if kind.says), None):
            return self._fill(design, says)
        given = (self.words(self.value(design, field)) for field in design.values if field.kind.parent)
        return " ".join([re.sub("(?<=[a-z0-9])(?=[A-Z])", " ", design.kind.name), *given])

    def words(self, value: Constant) -> str:
        """A constant as players read it."""
        match self.resolve(value):
            case Design() as design:
                return self.name(design)
            case Member() as member:
                return str(self.styles.get(member.name, {}).get("label", member.name.replace("_", " ")))
            case tuple() as items:
                return ", ".join(map(self.words, items))
            case Template():
                return ""
            case other:
                return show(other)

    def _fill(self, design: Design, template: Template) -> str:
        return "".join(
            part
            if isinstance(part, str)
            else self.words(
                design.name if part.name == "name" else self.printed.get((design, part), design.value(part))
            )
            for part in template.parts
        )


def settle(program: Program, given: Mapping[str, object], where: Span | None = None) -> Settings:
    """Values may be typed text, as on a command line, or numbers and bools. A deck may also be a list of card names."""
    params: dict[Param, Constant] = {param: param.default for param in program.params.values()}
    printed: dict[tuple[Design, Field], Constant] = {}
    problems = Problems()
    for key, value in given.items():
        name = str(key).strip()
        try:
            if param := program.params.get(name):
                params[param] = _param(program, param, value, where)
            else:
                design, field = _printed(program, name, where)
                printed[design, field] = _value(name, field.type, value, (), where)
        except RulesError as error:
            problems.found += error.diagnostics
    for kind in program.kinds.values():
        for field, start in kind.defaults.items():
            number = params[start] if isinstance(start, Param) else None
            if field.bounds and isinstance(number, int) and not field.bounds[0] <= number <= field.bounds[1]:
                problems.error(field.span, f"`{field.name}` would start at {number}, outside its range")
    if problems.found:
        raise (RulesError if any(found.span for found in problems.found) else SettingError)(problems.found)
    fewest, most = program.seats
    seats = params[program.params["player_count"]] if fewest < most else fewest
    return Settings(params, printed, program.styles, seats if isinstance(seats, int) else fewest)


def _refuse(where: Span | None, message: str, hint: str = "") -> RulesError:
    return RulesError([Diagnostic(where, message, hint)])


def settable(program: Program) -> dict[str, Design]:
    """The cards by name, and those declared inside them as `Card.Part`."""
    parts = {
        f"{name}.{part.name}": part
        for name, design in program.designs.items()
        for value in design.values.values()
        for part in (value if isinstance(value, tuple) else ())
        if isinstance(part, Design) and part.name and program.designs.get(part.name) is not part
    }
    return parts | program.designs


def _printed(program: Program, name: str, where: Span | None) -> tuple[Design, Field]:
    card, dot, word = name.rpartition(".")
    if not dot:
        known = f"the params are {either(program.params, 'and')}" if program.params else "this game has none"
        raise _refuse(where, f"there is no param named `{name}`", did_you_mean(name, program.params) or known)
    designs = settable(program)
    matches = [card] if card in designs else [known for known in designs if loosely(known) == loosely(card)]
    matches = matches or [known for known, part in designs.items() if loosely(part.name) == loosely(card)]
    if not matches:
        near = did_you_mean(card, (design.name for design in designs.values()))
        raise _refuse(where, f'there is no card named "{card}"', near)
    if len(matches) > 1:
        raise _refuse(where, f'more than one card has a "{card}"', f"say which, as in `{matches[0]}.{word}`")
    design = designs[matches[0]]
    fields = {
        field.name: field for field in design.kind.all_fields() if field.role == "printed" and field.name != "name"
    }
    if word not in fields:
        raise _refuse(where, f'"{design.name}" has no printed `{word}`', did_you_mean(word, fields))
    return design, fields[word]


def _param(program: Program, param: Param, given: object, where: Span | None) -> Constant:
    if isinstance(param.default, Deck):
        return _deck(program, param, param.default, given, where)
    value = _value(param.name, param.type, given, param.choices, where)
    if param.bounds and isinstance(value, int) and not param.bounds[0] <= value <= param.bounds[1]:
        raise _refuse(where, f"`{param.name}` cannot be {value}", "it goes from {} to {}".format(*param.bounds))
    return value


def _value(name: str, type_: Type, given: object, choices: tuple[Constant, ...], where: Span | None) -> Constant:
    typed = str(given).strip()
    if isinstance(type_, Enum):
        choices = choices or (*type_.members.values(), None)
    if type_ is BOOL and typed.lower() in _TRUTH:
        return _TRUTH[typed.lower()]
    if type_ is TEXT:
        return typed
    for choice in choices:
        if show(choice).lower() == typed.lower():
            return choice
    if type_ is INT and not choices and re.fullmatch(r"[-+]?[0-9]{1,10}", typed) and abs(int(typed)) <= limits.NUMBER:
        return int(typed)
    words = [show(choice) for choice in choices]
    plain: dict[Type, str] = {INT: "a whole number", BOOL: "true or false"}
    wanted = either(words) or plain.get(type_, "only set in a script")
    raise _refuse(where, f"`{name}` cannot be `{typed}`", did_you_mean(typed, words) or f"it is {wanted}")


def _deck(program: Program, param: Param, default: Deck, given: object, where: Span | None) -> Deck:
    problems = Problems()
    if isinstance(given, list | tuple):
        path = given.path if isinstance(given, DeckList) else ""
        deck = Deck(Path(path).name or "custom", None, default.kind, path=path)
        unknown = [str(name) for name in given if str(name) not in program.designs]
        for name in dict.fromkeys(unknown):
            problems.unknown(where, f'there is no card named "{name}"', name, program.designs)
        problems.raise_any()
        deck.designs = tuple(program.designs[str(name)] for name in given)
        if wrong := [design.name for design in deck.designs if not design.kind.is_a(default.kind)]:
            raise _refuse(where, f'"{wrong[0]}" is not a {default.kind.name}')
        return deck
    typed = str(given).strip()
    decks = {deck.name: deck for deck in param.choices if isinstance(deck, Deck)}
    if typed.lower() in decks or typed in decks:
        return decks.get(typed) or decks[typed.lower()]
    if re.fullmatch(r"\w*", typed) and not Path(typed).is_file():
        hint = did_you_mean(typed, decks) or f"it is {either([*decks, 'the path of a deck list'])}"
        raise _refuse(where, f"there is no deck named `{typed}`", hint)
    if where:
        source = program.files.source(program.files.beside(where, typed), where)
    else:
        source = Source(Path(typed).absolute().as_posix(), Path(typed).name, decode(read_input(Path(typed))))
    deck = Deck(Path(typed).name, None, default.kind, path=typed)
    read_deck(source, deck, program, problems)
    problems.raise_any()
    return deck
