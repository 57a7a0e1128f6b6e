"""Checks the declaration of one field or zone: its type, its keys, its range, and who sees it."""

from math import prod

from rulebender.dsl import limits
from rulebender.dsl.checking.constants import field_bounds
from rulebender.dsl.checking.context import Context
from rulebender.dsl.checking.statements import before_play
from rulebender.dsl.diagnostics import either
from rulebender.dsl.parsing import syntax as s
from rulebender.dsl.program import (
    BOOL,
    INT,
    NONE,
    TEXT,
    UNKNOWN,
    Constant,
    Enum,
    Field,
    FieldRole,
    Kind,
    ListOf,
    SeenBy,
    Type,
    ZoneOf,
    describe,
)
from rulebender.dsl.source import Span

_SEEN_BY = {
    "private": SeenBy.OWNER,
    "hidden": SeenBy.NOBODY,
    "private to team": SeenBy.TEAM,
    "hidden from owner": SeenBy.OTHERS,
}
_FLAGS = {
    FieldRole.ZONE: (*_SEEN_BY, "in play", "ordered"),
    FieldRole.VAR: tuple(_SEEN_BY),
    FieldRole.PRINTED: (),
}


def declare(context: Context, kind: Kind, node: s.Field) -> None:
    word = node.name.name
    if earlier := kind.find(word):
        hint = "to change a printed default, leave out the type" if earlier.role is FieldRole.PRINTED else ""
        context.error(node.name.span, f"{describe(earlier.kind)} already has `{word}`", hint)
        return

    field = Field(word, node.name.span, kind, node.role, _field_type(context, node))
    if not kind.parent and node.role is not FieldRole.PRINTED and word != "owner":
        context.error(node.span, "only printed fields can be added to every Thing")
    _set_flags(context, field, node.flags)
    _set_keys(context, field, node.keys)
    if node.bounds:
        written = before_play(context, node.span).expect(node.bounds, ListOf(field.item_type))
        field.bounds = field_bounds(context, written)

    # A bot guesses a secret field by trying its values, so there must be few of them.
    single = field.item_type
    has_few_values = single in (BOOL, UNKNOWN) or isinstance(single, Enum) or (single is INT and node.bounds)
    if node.role is FieldRole.VAR and field.seen_by is not SeenBy.ALL and not has_few_values:
        hint = "give a number a range, as in `in 0..5`, and keep secret things in a zone"
        context.error(
            node.span, "a secret field must be a bool, an enum or a number with a range, or a list of those", hint
        )
    kind.fields[word] = field


def _field_type(context: Context, node: s.Field) -> Type:
    type_ = context.type(node.type) if node.type else _type_of_default(context, node)
    is_zone = node.role is FieldRole.ZONE
    if is_zone and isinstance(type_, Kind):
        return ZoneOf(type_)
    if (is_zone and type_ is not UNKNOWN) or isinstance(type_, ZoneOf):
        context.error(node.span, "a zone is declared as `zone name of Kind`")
        return UNKNOWN
    if node.role is FieldRole.VAR and isinstance(type_, ListOf) and isinstance(type_.item, ZoneOf):
        context.error(node.span, "a `var` field cannot hold a list of zones", "keep a list of their holders")
        return UNKNOWN
    return type_


def _type_of_default(context: Context, node: s.Field) -> Type:
    assert node.value
    if isinstance(node.value, s.String):
        return TEXT
    type_ = before_play(context, node.span).check(node.value).type
    if type_ in (NONE, ListOf(UNKNOWN)):
        example = "Card = none" if type_ is NONE else "list of int = []"
        context.error(node.name.span, "this needs a type", f"such as `{node.name.name}: {example}`")
        return UNKNOWN
    return type_


def _set_flags(context: Context, field: Field, flags: tuple[s.Name, ...]) -> None:
    allowed = _FLAGS[field.role]
    for flag in flags:
        if flag.name not in allowed:
            context.error(flag.span, f"a {field.role} cannot be `{flag.name}`", f"it can be {either(allowed)}")
    words = {flag.name for flag in flags}
    secrecy = [word for word in _SEEN_BY if word in words]
    if secrecy == ["private", "hidden"]:
        secrecy = ["hidden"]
    if len(secrecy) > 1:
        context.error(field.span, f"`{field.name}` cannot be both `{secrecy[0]}` and `{secrecy[1]}`")
    if secrecy:
        field.seen_by = _SEEN_BY[secrecy[0]]
    if field.seen_by in (SeenBy.TEAM, SeenBy.OTHERS) and field.kind.root.name == "Game":
        hint = "put it under `each player:`"
        context.error(field.span, f"`{field.name}` has no owner, so it cannot be `{secrecy[0]}`", hint)
    field.in_play = "in play" in words
    # A player tells the cards that they cannot see apart by their places.
    field.ordered = "ordered" in words or (field.role is FieldRole.ZONE and field.seen_by is SeenBy.OTHERS)


def _set_keys(context: Context, field: Field, names: tuple[s.Name, ...]) -> None:
    keys = []
    for name in names:
        key = context.type(s.Type(name.span, name, None))
        if isinstance(key, Enum) or (isinstance(key, Kind) and key.name == "Player"):
            keys.append(key)
        elif key is not UNKNOWN:
            hint = "put the field on the kind itself" if isinstance(key, Kind) else "keep a list instead"
            context.error(name.span, "a field has a value for each `Player`, or for each member of an enum", hint)
    if len(keys) < len(names):
        field.type = UNKNOWN  # so that its uses give no further errors
        return
    field.keys = tuple(keys)
    count = _value_count(context, field)
    if count > limits.KEYED_VALUES:
        context.error(field.span, f"`{field.name}` has {count:,} values, over the limit of {limits.KEYED_VALUES:,}")


def _value_count(context: Context, field: Field) -> int:
    _, most_seats = context.program.seats
    return prod(field.key_counts(most_seats))


def check_room_on_cells(context: Context) -> None:
    """Every cell has room for the fields of every kind of cell."""
    program = context.program
    cells = sum(grid.columns * grid.rows for grid in program.grids.values())
    values = 0
    for kind in program.kinds.values():
        for field in kind.fields.values():
            if field.keys and kind.root.name == "Cell":
                values += cells * _value_count(context, field)
            if values > limits.KEYED_VALUES_ON_CELLS:
                limit = f"{limits.KEYED_VALUES_ON_CELLS:,}"
                context.error(field.span, f"with `{field.name}`, the cells go over the limit of {limit} values")
                return


def check_start(context: Context, field: Field, default: Constant, span: Span) -> None:
    """Where a param has a say in the start or in the range, they are checked with the settings instead."""
    match field.bounds:
        case int(low), int(high):
            for start in field.starting_items(default):
                if isinstance(start, int) and not low <= start <= high:
                    context.error(span, f"`{field.name}` starts at {start}, outside its range")
                    return
