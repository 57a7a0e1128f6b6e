"""Reads settings as a user gives them: on a command line, in a test's `with`, or from Python.

A setting's name is a param's, or `Card.field` for a printed field. Its value is read as text, by the type of what it
sets. `where` is the place in a script that gave the setting, if one did: errors point at it, and a path starts from it.
"""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path

from rulebender.dsl import limits
from rulebender.dsl.diagnostics import Problems, RulesError, did_you_mean, either, error_at
from rulebender.dsl.program import (
    BOOL,
    INT,
    TEXT,
    Constant,
    Deck,
    Design,
    Enum,
    Field,
    FieldRole,
    Kind,
    Param,
    Program,
    Type,
    show,
)
from rulebender.dsl.reading.disk import read_input
from rulebender.dsl.settings.deck_lists import deck_source, read_deck
from rulebender.dsl.settings.values import OLD_TIMING, Settings
from rulebender.dsl.source import Span, loosely

_TRUTHS = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}


class SettingError(RulesError):
    """There is no such param, or it cannot have that value."""


class DeckList(tuple[str, ...]):
    """The names in a deck that was read from the file at `path`. It needs that file no longer."""

    path = ""


def settle(program: Program, given: Mapping[str, object], where: Span | None = None) -> Settings:
    """The settings of a game, with defaults for what is not given. Raises `RulesError` with every fault.

    Values may be typed text, as on a command line, or numbers and bools. A deck may also be a list of card names.
    """
    params: dict[Param, Constant] = {param: param.default for param in program.params.values()}
    printed: dict[tuple[Design, Field], Constant] = {}
    has_old_timing = False
    problems = Problems()
    for key, value in given.items():
        name = str(key).strip()
        try:
            if name == OLD_TIMING:
                has_old_timing = bool(_value(name, BOOL, value, (), where))
            elif param := program.params.get(name):
                params[param] = _param_value(program, param, value, where)
            else:
                design, field = _printed_field(program, name, where)
                printed[design, field] = _value(name, field.type, value, (), where)
        except RulesError as error:
            problems.found += error.diagnostics
    settings = Settings(params, printed, program.styles, _seats(program, params), has_old_timing)
    _check_starting_values(program, settings, problems)
    if any(problem.span for problem in problems.found):
        raise RulesError(problems.found)  # a file is at fault, and not only the command line
    if problems.found:
        raise SettingError(problems.found)
    return settings


def _check_starting_values(program: Program, settings: Settings, problems: Problems) -> None:
    """A field must start within its range, whichever of the two a param gives."""
    for field in _fields_with_ranges(program):
        for start in field.starting_items(field.kind.defaults.get(field)):
            _check_start(field, start, settings, problems)


@lru_cache(maxsize=8)
def _fields_with_ranges(program: Program) -> list[Field]:
    return [field for kind in program.kinds_with_parts() for field in kind.fields.values() if field.bounds]


def _check_start(field: Field, start: Constant, settings: Settings, problems: Problems) -> None:
    match settings.resolve(start), settings.bounds(field):
        case int(number), (low, high) if not low <= number <= high:
            params = [value for value in (start, *(field.bounds or ())) if isinstance(value, Param)]
            causes = [f"`{param.name}` is {settings.params[param]}" for param in dict.fromkeys(params)]
            message = f"`{field.name}` would start at {number}, outside its range of {low}..{high}"
            problems.error(field.span, message, either(causes, "and"))


def _seats(program: Program, params: Mapping[Param, Constant]) -> int:
    fewest, most = program.seats
    if fewest >= most:
        return fewest
    count = params[program.params["player_count"]]
    return count if isinstance(count, int) else fewest


# ---------------------------------------------------------------- what is set


def settable(program: Program) -> dict[str, Design]:
    """The cards by name, and those declared inside them as `Card.Part`."""
    parts = {}
    for name, design in program.designs.items():
        for part in design.listed_designs():
            is_declared_inside = part.name and program.designs.get(part.name) is not part
            if is_declared_inside:
                parts[f"{name}.{part.name}"] = part
    return parts | program.designs


def _printed_field(program: Program, name: str, where: Span | None) -> tuple[Design, Field]:
    card, dot, word = name.rpartition(".")
    if not dot:
        known = f"the params are {either(program.params, 'and')}" if program.params else "this game has none"
        raise error_at(where, f"there is no param named `{name}`", did_you_mean(name, program.params) or known)

    designs = settable(program)
    matches = _cards_called(card, designs)
    if not matches:
        hint = did_you_mean(card, (design.name for design in designs.values()))
        raise error_at(where, f'there is no card named "{card}"', hint)
    if len(matches) > 1:
        raise error_at(where, f'more than one card has a "{card}"', f"say which, as in `{matches[0]}.{word}`")
    design = designs[matches[0]]

    fields = {}
    for field in design.kind.all_fields():
        if field.role is FieldRole.PRINTED and field.name != "name":
            fields[field.name] = field
    if word not in fields:
        raise error_at(where, f'"{design.name}" has no printed `{word}`', did_you_mean(word, fields))
    return design, fields[word]


def _cards_called(typed: str, designs: Mapping[str, Design]) -> list[str]:
    """The exact name wins, then one that differs only as typing does, and last a part's own name without its card's."""
    if typed in designs:
        return [typed]
    loose = loosely(typed)
    by_full_name = [name for name in designs if loosely(name) == loose]
    return by_full_name or [name for name, design in designs.items() if loosely(design.name) == loose]


# ---------------------------------------------------------------- what it is set to


def _param_value(program: Program, param: Param, given: object, where: Span | None) -> Constant:
    if isinstance(param.default, Deck):
        if isinstance(given, list | tuple):
            return _deck_of_names(program, param.default.kind, given, where)
        return _deck_called(program, param, param.default.kind, str(given).strip(), where)
    value = _value(param.name, param.type, given, param.choices, where)
    if param.bounds and isinstance(value, int) and not param.allows(value):
        low, high = param.bounds
        raise error_at(where, f"`{param.name}` cannot be {value}", f"it goes from {low} to {high}")
    return value


def _value(name: str, type_: Type, given: object, choices: tuple[Constant, ...], where: Span | None) -> Constant:
    typed = str(given).strip()
    if type_ is TEXT:
        return typed
    if type_ is BOOL and typed.lower() in _TRUTHS:
        return _TRUTHS[typed.lower()]
    if type_ is INT and not choices and _is_number(typed):
        return int(typed)
    if isinstance(type_, Enum) and not choices:
        choices = (*type_.members.values(), None)
    for choice in choices:
        if show(choice).lower() == typed.lower():
            return choice

    words = [show(choice) for choice in choices]
    hint = did_you_mean(typed, words) or f"it is {either(words) or _what_is_typed_for(type_)}"
    raise error_at(where, f"`{name}` cannot be `{typed}`", hint)


def _is_number(typed: str) -> bool:
    return bool(re.fullmatch(r"[-+]?[0-9]{1,10}", typed)) and abs(int(typed)) <= limits.NUMBER


def _what_is_typed_for(type_: Type) -> str:
    if type_ is INT:
        return "a whole number"
    if type_ is BOOL:
        return "true or false"
    return "only set in a script"


def _deck_of_names(program: Program, kind: Kind, given: Sequence[object], where: Span | None) -> Deck:
    names = [str(name) for name in given]
    problems = Problems()
    for name in dict.fromkeys(names):
        if name not in program.designs:
            problems.unknown(where, f'there is no card named "{name}"', name, program.designs)
    problems.raise_any()

    designs = tuple(program.designs[name] for name in names)
    for design in designs:
        if not design.kind.is_a(kind):
            raise error_at(where, f'"{design.name}" is not a {kind.name}')
    path = given.path if isinstance(given, DeckList) else ""
    return Deck(Path(path).name or "custom", None, kind, designs, path)


def _deck_called(program: Program, param: Param, kind: Kind, typed: str, where: Span | None) -> Deck:
    """One of the param's own decks, or else the deck list at a path."""
    decks = {deck.name: deck for deck in param.choices if isinstance(deck, Deck)}
    if deck := decks.get(typed) or decks.get(typed.lower()):
        return deck
    path = Path(typed)
    if re.fullmatch(r"\w*", typed) and not path.is_file():
        hint = did_you_mean(typed, decks) or f"it is {either([*decks, 'the path of a deck list'])}"
        raise error_at(where, f"there is no deck named `{typed}`", hint)

    # A script may read only its own game's folder, but its user may name any file.
    if where:
        found = program.files.beside(where, typed)
        source = deck_source(found, program.files.name(found), program.files.read(found, where), program)
    else:
        source = deck_source(path.absolute().as_posix(), path.name, read_input(path), program)
    deck = Deck(path.name, None, kind, path=typed)
    problems = Problems()
    read_deck(source, deck, program, problems)
    problems.raise_any()
    return deck
