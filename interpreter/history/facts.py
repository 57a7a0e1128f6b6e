"""What a seat can make of the facts about a thing, and those facts in words.

A fact is kept as the faces or values that it rules out. The words are found again from those: thirteen cards that are
ruled out, and that are all the clubs, read as "not clubs".
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from rulebender.dsl.diagnostics import a_or_an, either
from rulebender.interpreter.history.state import Box, Face, Key, Thing, Value

_MOST_NAMES = 4
_SHORTEST_RUN = 3


def ruled_out(thing: Thing, seat: int | None, field: str = "", key: Key | None = None) -> frozenset[Value]:
    """All that a seat can rule out about a thing's face, or about a field. With no seat, what everybody can."""
    heard = (fact for fact in thing.facts if fact.seat in (None, seat) and (fact.field, fact.key) == (field, key))
    return frozenset(value for fact in heard for value in fact.ruled_out)


def possible_faces(thing: Thing, seat: int | None, box: Box) -> list[Face]:
    """Those of its topmost kind that the facts leave, whether or not the seat can also see it."""
    impossible = ruled_out(thing, seat)
    return [face for face in box.faces if face.kinds[-1] == thing.kind and face.number not in impossible]


def possible_values(thing: Thing, seat: int | None, field: str, key: Key | None, box: Box) -> list[Value]:
    """Those of a secret field that the facts leave. It is empty if the scripts tell no fact about that field."""
    impossible = ruled_out(thing, seat, field, key)
    return [value for value in _values_of(thing, field, box) if value not in impossible]


def _values_of(thing: Thing, field: str, box: Box) -> tuple[Value, ...]:
    """A face-down thing has only the fields that its whole family has."""
    face = thing.face or next(face for face in box.faces if face.kinds[-1] == thing.kind)
    return face.slots[field].values if field in face.slots else ()


# ---------------------------------------------------------------- in words


class Claim(NamedTuple):
    """A few words that can follow "is". If they say that it has just one member of an enum, that is the `member`."""

    words: str
    member: str = ""


class _Trait(NamedTuple):
    """A printed field, and what each face has in it. With no `name`, it is whether each is of some kind."""

    name: str
    values: tuple[Value, ...]
    kind: str = ""


def value_in_words(impossible: Collection[Value], thing: Thing, field: str, box: Box) -> str:
    """What a secret field is, such as "3 to 5" or "not traitor"."""
    values = _values_of(thing, field, box)
    return _one_of([value for value in values if value not in impossible], values, box)


def face_in_words(impossible: Collection[Value], kind: str, box: Box) -> list[Claim]:
    """What a thing of this topmost kind is, such as "red" and "not rank 3"."""
    faces = tuple(face for face in box.faces if face.kinds[-1] == kind)
    traits, unexplained = _explained(faces, frozenset(impossible))
    is_possible = [face.number not in impossible for face in faces]
    names = list(dict.fromkeys(face.name for face in faces if face.number not in impossible))
    if is_possible.count(True) == 1 or (unexplained and len(names) <= _MOST_NAMES):
        return [Claim(either(names))]
    if len(impossible) == 1:
        return [Claim(f"not {face.name}") for face in faces if face.number in impossible]
    claims = [_claim(trait, is_possible, box) for trait in traits]
    if len(unexplained) > _MOST_NAMES:
        claims.append(Claim(f"one of {len(names)} {kind.lower()}s"))
    elif unexplained:
        claims.append(Claim(f"not {either(unexplained)}"))
    return claims


@lru_cache(maxsize=1024)
def _explained(faces: tuple[Face, ...], impossible: frozenset[Value]) -> tuple[list[_Trait], list[str]]:
    """A few traits that account for the faces which are ruled out, and the names of those that none accounts for."""
    left = {index for index, face in enumerate(faces) if face.number in impossible}
    accounts_for = {}
    for trait in _traits(faces):
        possible = {value for index, value in enumerate(trait.values) if index not in left}
        accounts_for[trait] = {index for index in left if trait.values[index] not in possible}
    chosen = []
    while best := max(accounts_for, key=lambda trait: len(accounts_for[trait] & left), default=None):
        if not accounts_for[best] & left:
            break
        chosen.append(best)
        left -= accounts_for[best]
    in_order = [trait for trait in accounts_for if trait in chosen]
    return in_order, list(dict.fromkeys(faces[index].name for index in sorted(left)))


def _traits(faces: Sequence[Face]) -> Iterator[_Trait]:
    for kind in dict.fromkeys(kind for face in faces for kind in face.kinds[:-1]):
        yield _Trait("", tuple(kind in face.kinds for face in faces), kind)
    for name in dict.fromkeys(name for face in faces for name in face.printed):
        values = [face.printed.get(name) for face in faces]
        plain = tuple(value for value in values if isinstance(value, int | str | None))
        if len(plain) == len(values):
            yield _Trait(name, plain)


def _claim(trait: _Trait, is_possible: Sequence[bool], box: Box) -> Claim:
    possible = _distinct(value for value, may_be in zip(trait.values, is_possible, strict=True) if may_be)
    label = a_or_an(trait.kind) if trait.kind else box.label(trait.name)
    if possible == [None]:
        return Claim(f"without {label}")
    if any(isinstance(value, bool) for value in trait.values):
        return Claim(label if possible == [True] else f"not {label}")
    words = _one_of(possible, _distinct(trait.values), box)
    if any(isinstance(value, int) for value in trait.values):
        negation = "not " if words.startswith("not ") else ""
        return Claim(f"{negation}{label} {words.removeprefix(negation)}")
    return Claim(words, str(possible[0]) if len(possible) == 1 else "")


def _distinct(values: Iterable[Value]) -> list[Value]:
    return list(dict.fromkeys(values))


def _one_of(possible: Sequence[Value], values: Sequence[Value], box: Box) -> str:
    """Says what it may be, or if that is shorter, what it is not."""
    allowed = _listed(possible, box)
    may_be = set(possible)
    others = [value for value in values if value not in may_be]
    is_shorter = (len(_listed(others, box)), len(others)) < (len(allowed), len(possible))
    if others and is_shorter:
        return f"not {either(_listed(others, box))}"
    return either(allowed)


def _listed(values: Sequence[Value], box: Box) -> list[str]:
    """Numbers in a row are one item, such as "2 to 5"."""
    runs: list[list[int]] = []
    for number in sorted(value for value in values if type(value) is int):
        if runs and runs[-1][-1] == number - 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    items = []
    for run in runs:
        items += [f"{run[0]} to {run[-1]}"] if len(run) >= _SHORTEST_RUN else list(map(str, run))
    for value in values:
        if isinstance(value, str):
            items.append(box.label(value))
        elif type(value) is not int:
            items.append(str(value).lower())
    return items
