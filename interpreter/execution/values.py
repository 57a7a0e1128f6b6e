"""Passes values between Python and the engine: the arguments of a script's value, and its result."""

from rulebender.dsl import limits
from rulebender.dsl.program import BOOL, TEXT, Enum, Kind, ListOf, Local, Type, ZoneOf, describe
from rulebender.interpreter.core_language import Array
from rulebender.interpreter.decoding.reader import contents, items_at
from rulebender.interpreter.execution.position import Position
from rulebender.interpreter.history.state import Printed, Ref, Thing, Value
from rulebender.interpreter.runtime import memory_map as m


def word_for(argument: Thing | Value, parameter: Local, position: Position) -> int:
    """Raises `ValueError` if the argument does not fit."""
    word = _word_for(argument, parameter.type, position)
    if word is None:
        raise ValueError(f"`{parameter.name}` must be {describe(parameter.type)}, not {argument!r}")
    return word


def _word_for(argument: Thing | Value, type_: Type, position: Position) -> int | None:
    designs = position.settled.reader.catalog.designs
    match argument, type_:
        case None, Kind() | Enum():
            return 0
        case Thing(id=id_) | Ref(id=id_), Kind() as kind:
            return _address(id_, kind, position)
        case Printed(number=number), Kind() as kind if designs.at(number).kind.is_a(kind):
            return position.settled.word_for(designs.at(number))
        case str(name), Enum() as enum if name in enum.members:
            return enum.members[name].number
        case int(number), _ if _holds_number(type_, number):
            return int(number)
    return None


def _holds_number(type_: Type, number: int) -> bool:
    if isinstance(type_, Kind | Enum | ListOf | ZoneOf) or type_ is TEXT:
        return False
    largest = 1 if type_ is BOOL else limits.NUMBER
    return abs(number) <= largest


def _address(id_: int, kind: Kind, position: Position) -> int | None:
    reader = position.settled.reader
    table = position.table
    for thing in reader.addresses(table):
        if table[thing + m.ID] == id_:
            design = reader.catalog.designs.at(reader.face_number(table, thing))
            return thing if design.kind.is_a(kind) else None
    return None


def value_of(word: int, type_: Type, position: Position) -> Value | tuple[Value, ...]:
    """A function's result, from the position that it left."""
    reader = position.settled.reader
    table = position.table
    match type_:
        case ListOf(item):
            words = items_at(position.memory[Array.LISTS], word)
            return tuple(reader.stored_value(table, each, item) for each in words)
        case ZoneOf(kind):
            return tuple(reader.stored_value(table, thing, kind) for thing in contents(table, word))
    return reader.stored_value(table, word, type_)
