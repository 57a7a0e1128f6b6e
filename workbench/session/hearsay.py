"""What both tables show of the facts that a seat has been told. A view has only that seat's, and the common ones."""

from rulebender.interpreter.history.facts import Claim, face_in_words, ruled_out, value_in_words
from rulebender.interpreter.history.lessons import place_of
from rulebender.interpreter.history.state import HIDDEN, FieldValue, Key, Keyed, State, Thing, Value


def claims_about(thing: Thing, view: State) -> list[Claim]:
    """About its face. A card that can be seen has them only in front of a player who cannot, such as a partner."""
    impossible = _heard(thing, "", None)
    if impossible and thing.face:
        holder = view.things[place_of(thing.id, view).holder]
        is_blind = holder.id in view.box.players and not thing.is_known_to(view.box.players.index(holder.id))
        impossible = ruled_out(thing, None) if is_blind else frozenset()
    return face_in_words(impossible, thing.kind, view.box) if impossible else []


def fields_as_told(thing: Thing, view: State) -> dict[str, FieldValue]:
    """Its fields, with words such as "not spy" in place of each secret that the seat knows something of."""

    def as_told(name: str, key: Key | None, value: Value | tuple[Value, ...]) -> Value | tuple[Value, ...]:
        impossible = _heard(thing, name, key)
        return value_in_words(impossible, thing, name, view.box) if impossible and value == HIDDEN else value

    fields = dict(thing.fields)
    for name in {fact.field for fact in thing.facts} & fields.keys():
        value = fields[name]
        if isinstance(value, Keyed):
            fields[name] = Keyed({key: as_told(name, key, part) for key, part in value.items()})
        else:
            fields[name] = as_told(name, None, value)
    return fields


def _heard(thing: Thing, field: str, key: Key | None) -> frozenset[Value]:
    return frozenset(value for fact in thing.facts if fact.topic == (field, key) for value in fact.ruled_out)
