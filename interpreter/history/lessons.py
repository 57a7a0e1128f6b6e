"""The sentence of the log for facts that are told one after another, such as a clue about each card of a hand."""

from collections.abc import Sequence

from rulebender.dsl.diagnostics import either
from rulebender.interpreter.history import events as e
from rulebender.interpreter.history.facts import face_in_words, value_in_words
from rulebender.interpreter.history.state import Place, State
from rulebender.interpreter.history.words import field_in_words, zone_in_words


def lesson(told: Sequence[e.Told], state: State) -> str:
    """The facts are about one field, or about the faces of things in one zone. Each of their hearers hears them all."""
    seats = sorted({event.fact.seat + 1 for event in told if event.fact.seat is not None})
    who = either([f"Player {seat}" for seat in seats], "and") or "Everyone"
    verb = "learn" if len(seats) > 1 else "learns"
    return f"{who} {verb} that {fact_in_words(told, state)}."


def fact_in_words(told: Sequence[e.Told], state: State) -> str:
    return _about_a_field(told[0], state) if told[0].fact.field else _about_faces(told, state)


def can_join(told: Sequence[e.Told], event: e.Told, state: State) -> bool:
    """Whether one sentence can tell this event with those before it."""
    first = told[0]
    if event.fact.field or first.fact.field:
        return event.thing == first.thing and _says_the_same(event, first)
    if event.fact.seat == first.fact.seat:
        is_new = all(earlier.thing != event.thing for earlier in told)
        has_one_hearer = all(earlier.fact.seat == first.fact.seat for earlier in told)
        return is_new and has_one_hearer and place_of(event.thing, state) == place_of(first.thing, state)
    return all(earlier.thing == event.thing and _says_the_same(event, earlier) for earlier in told)


def _says_the_same(one: e.Told, other: e.Told) -> bool:
    """To another seat."""
    if None in (one.fact.seat, other.fact.seat):
        return False
    return (one.fact.topic, one.fact.ruled_out) == (other.fact.topic, other.fact.ruled_out)


def place_of(id_: int, state: State) -> Place:
    holders = state.things.values()
    return next(Place(holder.id, name) for holder in holders for name, ids in holder.zones.items() if id_ in ids)


def _about_a_field(event: e.Told, state: State) -> str:
    fact = event.fact
    value = value_in_words(fact.ruled_out, state.things[event.thing], fact.field, state.box)
    return f"{field_in_words(event.thing, fact.field, state, fact.key)} is {value}"


def _about_faces(told: Sequence[e.Told], state: State) -> str:
    """Things go by their places in the zone, as they do in a pick."""
    place = place_of(told[0].thing, state)
    held = state.things[place.holder].zones[place.zone]
    kind = state.things[told[0].thing].kind
    noun = "card" if kind == "Card" else kind
    positions: dict[str, set[int]] = {}
    for event in told:
        claims = face_in_words(event.fact.ruled_out, state.things[event.thing].kind, state.box)
        words = either([claim.words for claim in claims], "and")
        positions.setdefault(words, set()).add(held.index(event.thing) + 1)

    clauses = []
    where = f" in {zone_in_words(place, state)}"
    for words in sorted(positions, key=lambda words: words.startswith("not ")):
        numbers = [str(position) for position in sorted(positions[words])]
        if len(numbers) == len(held):
            clauses.append(f"the {noun}{where} is {words}" if len(held) == 1 else f"the {noun}s{where} are {words}")
        elif len(numbers) == 1:
            clauses.append(f"{noun} {numbers[0]}{where} is {words}")
        else:
            clauses.append(f"{noun}s {either(numbers, 'and')}{where} are {words}")
        where = ""
    return ", and that ".join(clauses)
