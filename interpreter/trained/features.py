"""Between the name of a feature and the four numbers that the runtime knows it by in one game.

A file has the names, so a player can be given to a variant. A feature whose card, field or line the variant lacks has
no numbers there, and is left out. Two parts of a script may have one name, and then share a row.
"""

from collections.abc import Iterable, Iterator
from itertools import product

from attrs import frozen

from rulebender.dsl.program import BOOL, INT, TEXT, Enum, Field, Type
from rulebender.interpreter.core_language import mix
from rulebender.interpreter.decoding.reader import Reader
from rulebender.interpreter.lowering.keyed_fields import all_keys
from rulebender.interpreter.runtime.learning import learning_map as p
from rulebender.interpreter.trained.outline import Outline
from rulebender.interpreter.trained.player import Feature, Sort, Term

Numbers = tuple[int, int, int, int]

_UNKNOWN = ""  # a face that the seat does not know, or no zone
_AMOUNT = "amount"  # the last terms of a feature about a value, by what it tells of it
_IS = "is"
_NAMES = "names"


class _Terms:
    """The names of one sort of thing by their numbers, and the types of those that hold values."""

    def __init__(self, entries: Iterable[tuple[int, Term, Type | None]]) -> None:
        self._names: dict[int, Term] = {}
        self._numbers: dict[Term, list[int]] = {}
        self.types: dict[int, Type | None] = {}
        for number, name, type_ in entries:
            self._names[number] = name
            self._numbers.setdefault(name, []).append(number)
            self.types[number] = type_

    def name(self, number: int) -> Term | None:
        return self._names.get(number)

    def numbers(self, name: Term) -> list[int]:
        return self._numbers.get(name, [])


class _PlainNumbers(_Terms):
    def name(self, number: int) -> Term:
        return number

    def numbers(self, name: Term) -> list[int]:
        return [name] if isinstance(name, int) else []


_NUMBERS = _PlainNumbers(())


@frozen
class _Shape:
    """A sort's number in the runtime, and its terms. One that `has_value` takes three numbers, and has a value last."""

    number: int
    terms: tuple[_Terms, ...]
    has_value: bool = False


def key_of(numbers: Numbers) -> int:
    """As `notice` works it out."""
    head, first, second, third = numbers
    return mix(head << 32 | first, second << 32 | third & 0xFFFFFFFF) | 1


class Vocabulary:
    def __init__(self, reader: Reader, outline: Outline) -> None:
        plan = reader.plan
        self._strings = _Terms((number, text, None) for text, number in reader.strings.items())
        self._designs = designs = _designs(reader)
        fields = _fields(reader)
        kinds = _Terms([(0, _UNKNOWN, None), *_kinds(reader)])
        lines = _Terms((number, branch.name, None) for number, branch in enumerate(plan.catalog.branches))
        gaps = _Terms(_gaps(reader))
        traits = _Terms((address, _title(field), field.type) for field, address in outline.traits.items())
        self._shapes = {
            Sort.ALWAYS: _Shape(p.ALWAYS, ()),
            Sort.ON_OFFER: _Shape(p.ON_OFFER, (lines,)),
            Sort.HAS: _Shape(p.HAS, (designs,)),
            Sort.LIES: _Shape(p.LIES, (designs, fields, _NUMBERS)),
            Sort.STANDS: _Shape(p.STANDS, (designs, designs)),
            Sort.ZONE_SIZE: _Shape(p.ZONE_SIZE, (fields,)),
            Sort.NEAR: _Shape(p.NEAR, (kinds, kinds, _NUMBERS)),
            Sort.TOTAL: _Shape(p.TOTAL, (traits,)),
            Sort.TOTAL_LEAD: _Shape(p.TOTAL_LEAD, (traits,)),
            Sort.LEAD: _Shape(p.LEAD, (fields,)),
            Sort.FIELD_OF: _Shape(p.FIELD_OF, (designs, fields), has_value=True),
            Sort.FIELD_IN: _Shape(p.FIELD_IN, (fields, fields), has_value=True),
            Sort.UNDERFOOT: _Shape(p.UNDERFOOT, (designs, fields), has_value=True),
            Sort.LINE: _Shape(p.LINE, (lines,)),
            Sort.CARD: _Shape(p.CARD, (gaps, designs)),
            Sort.PLACE: _Shape(p.PLACE, (gaps, fields, kinds)),
            Sort.HOLDS: _Shape(p.HOLDS, (gaps, kinds, _NUMBERS)),
            Sort.ARGUMENT: _Shape(p.ARGUMENT, (gaps,), has_value=True),
            Sort.PRINTED: _Shape(p.PRINTED, (gaps, traits), has_value=True),
            Sort.ITS_FIELD: _Shape(p.ITS_FIELD, (gaps, fields), has_value=True),
        }

    def feature(self, numbers: Numbers) -> Feature | None:
        """None for what has no name that would hold in a variant, or says nothing new."""
        head, *parts = numbers
        sort, shape = max(
            (entry for entry in self._shapes.items() if entry[1].number <= head & p.BYTE),
            key=lambda entry: entry[1].number,
        )
        names = [terms.name(part) for terms, part in zip(shape.terms, parts, strict=False)]
        if shape.has_value:
            type_ = shape.terms[-1].types.get(parts[len(shape.terms) - 1])
            names += self._value_name((head & p.BYTE) - shape.number, parts[-1], type_)
        terms = tuple(name for name in names if name is not None)
        if len(terms) < len(names):
            return None
        return Feature(sort, head >> p.WHOSE_SHIFT & p.BYTE, head >> p.SEAT_SHIFT, terms)

    def numbers(self, feature: Feature) -> Iterator[Numbers]:
        shape = self._shapes[feature.sort]
        head = feature.seat << p.SEAT_SHIFT | feature.whose << p.WHOSE_SHIFT | shape.number
        choices = [terms.numbers(name) for terms, name in zip(shape.terms, feature.terms, strict=False)]
        if len(choices) < len(shape.terms):
            return
        for parts in product(*choices):
            first, second, third = (*parts, 0, 0, 0)[:3]
            if not shape.has_value:
                yield head, first, second, third
                continue
            type_ = shape.terms[-1].types[parts[-1]]
            for aspect, value in self._value_numbers(feature.terms[len(parts) :], type_):
                yield head + aspect, first, second, value

    def _value_name(self, aspect: int, value: int, type_: Type | None) -> list[Term | None]:
        if aspect == p.HOW_MUCH:
            return [_AMOUNT if type_ is INT else None]
        if aspect == p.WHICH:
            return [_IS, self._values_of(type_).name(value)]
        return [_NAMES, -value >> p.WHOSE_SHIFT if value < 0 else self._designs.name(value)]

    def _value_numbers(self, terms: tuple[Term, ...], type_: Type | None) -> list[tuple[int, int]]:
        """Each is what the feature tells of the value, and the value."""
        if terms == (_AMOUNT,):
            return [(p.HOW_MUCH, 0)]
        if len(terms) != 2:
            return []
        aspect, name = terms
        if aspect == _IS:
            return [(p.WHICH, value) for value in self._values_of(type_).numbers(name)]
        if isinstance(name, int):
            return [(p.WHICH_THING, -(name << p.WHOSE_SHIFT))]
        return [(p.WHICH_THING, face) for face in self._designs.numbers(name)]

    def _values_of(self, type_: Type | None) -> _Terms:
        if isinstance(type_, Enum):
            return _Terms((member.number, name, None) for name, member in type_.members.items())
        if type_ is INT or type_ is BOOL:
            return _NUMBERS
        return self._strings if type_ is TEXT else _Terms(())


def _designs(reader: Reader) -> _Terms:
    plan = reader.plan
    names = {plan.face(design): design.name or design.span.text for design in plan.catalog.designs}
    return _Terms((face, name, None) for face, name in {0: _UNKNOWN, **names}.items())


def _kinds(reader: Reader) -> Iterator[tuple[int, Term, None]]:
    for kind, (number, _) in reader.plan.layout.numbers.items():
        if not kind.card:
            yield number, kind.name, None


def _fields(reader: Reader) -> _Terms:
    """The runtime takes a field of text for a number, so that has no type here, and its features have no names."""
    plan = reader.plan
    entries: list[tuple[int, Term, Type | None]] = [(0, _UNKNOWN, None)]
    for field, addresses in plan.descriptions.items():
        type_ = None if field.item_type is TEXT else field.item_type
        for address, keys in zip(addresses, all_keys(plan.program, field), strict=True):
            entries.append((address, _title(field) + "".join(f"[{key}]" for key in keys), type_))
    return _Terms(entries)


def _gaps(reader: Reader) -> Iterator[tuple[int, Term, Type]]:
    for number, branch in enumerate(reader.catalog.branches):
        for position, type_ in enumerate(branch.arguments[: p.MOST_ARGUMENTS]):
            yield number * p.MOST_ARGUMENTS + position, gap_name(branch.name, position), type_


def gap_name(line: str, position: int) -> str:
    return f"{line} @{position + 1}"


def _title(field: Field) -> str:
    return f"{field.kind.card or field.kind.name}.{field.name}"
