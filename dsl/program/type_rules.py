"""How types are written, and which fit which."""

from rulebender.dsl.diagnostics import a_or_an
from rulebender.dsl.program.declarations import UNKNOWN, Enum, Field, Kind, ListOf, Simple, Type, ZoneOf


def describe(type_: Type) -> str:
    """A type in words, to follow "this is"."""
    match type_:
        case Simple():
            return type_.value
        case ListOf(item):
            return "a list" if item is UNKNOWN else f"a list of {spell(item)}"
        case ZoneOf(item):
            return f"a zone of {item.name}"
        case Enum() if type_.name.islower():  # the rulings that a param lists
            return f"a setting of {type_.name}"
    return a_or_an(type_.name)


def spell(type_: Type) -> str:
    """A type as a script writes it."""
    match type_:
        case Simple():
            return type_.name.lower()
        case ListOf(item):
            return f"list of {spell(item)}"
        case ZoneOf(item):
            return f"zone of {item.name}"
    return type_.name


def spell_keys(field: Field) -> str:
    """The brackets after a field's name, if it has keys."""
    return f"[{', '.join(map(spell, field.keys))}]" if field.keys else ""


def fits(given: Type, wanted: Type) -> bool:
    """Whether a value of one type may stand where the other is wanted."""
    match given, wanted:
        case (Simple.UNKNOWN, _) | (_, Simple.UNKNOWN) | (Simple.NONE, Kind() | Enum() | ZoneOf()):
            return True
        case Kind() as kind, Kind() as other:
            return kind.is_a(other)
        case (ListOf(item), ListOf(other_item)) | (ZoneOf(item), ZoneOf(other_item)):
            return fits(item, other_item)
    return given is wanted


def common(one: Type, other: Type) -> Type | None:
    """The narrowest type that both fit."""
    match one, other:
        case (Simple.UNKNOWN, known) | (known, Simple.UNKNOWN):
            return known
        case Kind() as kind, Kind() as another:
            return _common_ancestor(kind, another)
        case ListOf(item), ListOf(other_item):
            shared = common(item, other_item)
            return ListOf(shared) if shared else None
        case ZoneOf(kind), ZoneOf(another):
            return ZoneOf(_common_ancestor(kind, another))
    if fits(one, other):
        return other
    return one if fits(other, one) else None


def _common_ancestor(one: Kind, other: Kind) -> Kind:
    return next(ancestor for ancestor in one.lineage() if other.is_a(ancestor))


def item_of(type_: Type | None) -> Type:
    """What a list or zone holds. Of anything else, that is unknown."""
    return type_.item if isinstance(type_, ListOf | ZoneOf) else UNKNOWN
