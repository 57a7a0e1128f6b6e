"""Makes the `Box`: all that a reader of the events needs to know of the scripts."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rulebender.dsl.program import Constant, Design, Field, FieldRole, Kind, ListOf, Member, ZoneOf, spell
from rulebender.interpreter.history.state import GAME_ID, Box, Face, Frozen, Grid, Keyed, Printed, Slot, Value

if TYPE_CHECKING:
    from rulebender.interpreter.decoding.reader import Reader

_NOT_AMONG_THE_PRINTED = ("name", "text", "back", "copies")
_WITHOUT_TEXT = ("Game", "Player", "Cell")


def changing_fields(kind: Kind) -> list[Field]:
    """Its zones and `var` fields, but for those that every thing has."""
    return [field for field in kind.all_fields() if field.role is not FieldRole.PRINTED and field.kind.parent]


def box_of(reader: Reader) -> Box:
    """Set-up makes the game, then the cells, then the players, so their ids follow from the scripts."""
    program = reader.program
    next_id = GAME_ID + 1
    grids = []
    for grid in program.grids.values():
        cells = range(next_id, next_id + grid.columns * grid.rows)
        grids.append(Grid(grid.name, grid.columns, grid.rows, grid.diagonal, tuple(cells)))
        next_id = cells.stop
    players = range(next_id, next_id + reader.settings.seats)
    designs = list(reader.catalog.designs)
    slots = {kind: _slots(reader, kind) for kind in dict.fromkeys(design.kind for design in designs)}
    faces = tuple(_face(reader, design, slots[design.kind]) for design in designs)
    styles = Frozen({name: Frozen(hints) for name, hints in program.styles.items()})
    return Box(program.title, tuple(players), faces, tuple(grids), styles)


def _face(reader: Reader, design: Design, slots: Frozen[str, Slot]) -> Face:
    fields = [field for field in design.kind.all_fields() if field.role is FieldRole.PRINTED]
    constants = {field.name: reader.settings.value(design, field) for field in fields}
    printed: dict[str, Value | tuple[Value, ...]] = {}
    for name, constant in constants.items():
        if name in _NOT_AMONG_THE_PRINTED:
            continue
        if isinstance(constant, tuple):
            printed[name] = tuple(_value(reader, item) for item in constant)
        else:
            printed[name] = _value(reader, constant)
    kinds = tuple(kind.name for kind in design.kind.named.lineage() if kind.parent)
    number = reader.catalog.designs[design]
    text = "" if kinds[-1] in _WITHOUT_TEXT else reader.icon_marks.in_words(reader.card_text(number))
    shown_as = {field.name: letters for field in fields if (letters := reader.settings.shown_as(design, field))}
    back = str(constants["back"])
    return Face(number, reader.name(number), kinds, back, text, Frozen(printed), slots, Frozen(shown_as))


def _slots(reader: Reader, kind: Kind) -> Frozen[str, Slot]:
    return Frozen({field.name: _slot(reader, field) for field in changing_fields(kind)})


def _slot(reader: Reader, field: Field) -> Slot:
    default = _starting_value(reader, field)
    start = Keyed(dict.fromkeys(reader.keys_of(field).values(), default)) if field.keys else default
    holds = field.type.item if isinstance(field.type, ZoneOf) else field.type
    return Slot(
        name=field.name,
        role=field.role.value,
        holds=spell(holds),
        seen_by=field.seen_by.value,
        in_play=field.in_play,
        ordered=field.ordered,
        shared=field.kind is field.kind.root,
        default=start,
        private_key=field.private_key,
        holds_unseen=field.holds_unseen,
        values=reader.facts.values_of(field),
    )


def _starting_value(reader: Reader, field: Field) -> Value | tuple[Value, ...]:
    constant = reader.settings.resolve(field.kind.defaults.get(field))
    if isinstance(field.type, ListOf):
        return tuple(_value(reader, item) for item in constant) if isinstance(constant, tuple) else ()
    if constant is None and field.role is FieldRole.VAR:
        return reader.value(0, field.type)
    return _value(reader, constant)


def _value(reader: Reader, constant: Constant) -> Value:
    match reader.settings.resolve(constant):
        case Design() as design:
            number = reader.catalog.designs[design]
            return Printed(reader.name(number), number)
        case Member() as member:
            return member.name
        case int() | str() as plain:
            return plain
    return None
