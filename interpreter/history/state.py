"""The table as plain values. A seat's view has the same form, with what the seat does not know left out.

Nothing here refers to a script or to the engine. So a state can be rebuilt from a saved game's events alone, and it
can be compared, hashed and pickled like any other value.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NoReturn, TypeVar

from attrs import field, frozen

from rulebender.dsl.diagnostics import a_or_an
from rulebender.dsl.program import SeenBy

K = TypeVar("K")
V = TypeVar("V")
GAME_ID = 1
RESULT_FIELDS = ("ending", "payoff")  # every game has them, and its `Result` tells them


class Frozen(dict[K, V]):
    """A dictionary that cannot be changed."""

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise TypeError("a game's state never changes")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[type, tuple[dict[K, V]]]:
        return type(self), (dict(self),)


@frozen
class Ref:
    """A thing, as the value of a field."""

    id: int


@frozen
class Printed:
    """A design, as the value of a field: an icon, say. `number` finds its face in the box."""

    name: str
    number: int = field(eq=False)


@frozen
class Hidden:
    """A value that the seat may not see."""


HIDDEN = Hidden()
Value = int | str | Ref | Printed | Hidden | None  # an enum's member is its name
Key = int | str | tuple[int | str, ...]  # a seat, a member's name, or a pair of those


class Keyed(Frozen[Key, Value | tuple[Value, ...]]):
    """The values of a field that has one for each player or member: `holds[0]`, or `tokens[0, "fire"]`."""


FieldValue = Value | tuple[Value, ...] | Keyed


def key_parts(key: Key) -> tuple[int | str, ...]:
    return key if isinstance(key, tuple) else (key,)


def by_key(value: FieldValue) -> Mapping[Key, Value | tuple[Value, ...]]:
    """A field's values by their keys. One without keys has the empty key."""
    return value if isinstance(value, Keyed) else {(): value}


def values_in(value: FieldValue) -> list[Value]:
    """The single values in what a field holds."""
    match value:
        case Keyed():
            return [single for part in value.values() for single in values_in(part)]
        case tuple():
            return list(value)
    return [value]


def refers_elsewhere(value: FieldValue) -> bool:
    """Whether a field holds a thing or a list, which can change while the field itself is left alone."""
    if isinstance(value, Keyed):
        return any(map(refers_elsewhere, value.values()))
    return isinstance(value, (Ref, tuple))


def with_each(value: FieldValue, change: Callable[[Value], Value]) -> FieldValue:
    """What a field holds, with each single value changed."""
    if isinstance(value, Keyed):
        return Keyed({key: with_each_item(part, change) for key, part in value.items()})
    return with_each_item(value, change)


def with_each_item(value: Value | tuple[Value, ...], change: Callable[[Value], Value]) -> Value | tuple[Value, ...]:
    return tuple(map(change, value)) if isinstance(value, tuple) else change(value)


@frozen
class Slot:
    """A `var` or a zone, as its script declares it.

    `role` and `seen_by` are the values of `FieldRole` and `SeenBy`, and `holds` is its type as a script writes it.
    One that is `shared` belongs to all things of its topmost kind, so it shows even on a face-down one. If it has a
    `private_key`, each of its values is seen by the seat at that place in the value's key. If facts are told about it,
    `values` has all that it may hold.
    """

    name: str
    role: str
    holds: str
    seen_by: str = "all"
    in_play: bool = False
    ordered: bool = False
    shared: bool = False
    default: FieldValue = None
    private_key: int | None = None
    holds_unseen: bool = False
    values: tuple[Value, ...] = ()

    @property
    def is_for_some(self) -> bool:
        """Whether some seats see it and others do not, as with a hand."""
        return self.seen_by not in (SeenBy.ALL, SeenBy.NOBODY)


@frozen(cache_hash=True)
class Face:
    """What is printed on a thing. `kinds` runs from its own kind up to the topmost.

    `shown_as` has what stands on the card, such as X, in place of some of its printed numbers.
    """

    number: int
    name: str
    kinds: tuple[str, ...]
    back: str
    text: str
    printed: Frozen[str, Value | tuple[Value, ...]] = field(repr=False)
    slots: Frozen[str, Slot] = field(repr=False)
    shown_as: Frozen[str, str] = field(factory=lambda: Frozen({}), repr=False)


@frozen
class Grid:
    """`cells` are ids, row by row."""

    name: str
    columns: int
    rows: int
    diagonal: bool
    cells: tuple[int, ...]


def label_in(styles: Mapping[str, Mapping[str, int | str]], name: str) -> str:
    """A zone, field, kind or member as players read it."""
    if name in styles and "label" in styles[name]:
        return str(styles[name]["label"])
    return name.replace("_", " ")


@frozen
class Box:
    """What comes in the box: all that a reader of the events needs. `players` are ids, by seat."""

    title: str
    players: tuple[int, ...]
    faces: tuple[Face, ...] = field(repr=False)
    grids: tuple[Grid, ...]
    styles: Frozen[str, Frozen[str, int | str]] = field(repr=False)

    def label(self, name: str) -> str:
        return label_in(self.styles, name)

    def is_shown(self, name: str) -> bool:
        return name not in self.styles or bool(self.styles[name].get("shown", True))

    def is_logged(self, name: str) -> bool:
        """Whether the log describes what happens to a zone or a field."""
        return name not in self.styles or bool(self.styles[name].get("logged", self.is_shown(name)))


@frozen
class Place:
    """A zone: the id of the thing that has it, and its name."""

    holder: int
    zone: str


@frozen
class Fact:
    """What one `seat` has been told about a thing, or with None, what everybody has been told together.

    It rules out some values of a secret `field`, or with no field, some faces by their numbers. facts.py reads them.
    """

    ruled_out: tuple[Value, ...]
    seat: int | None = None
    field: str = ""
    key: Key | None = None

    @property
    def topic(self) -> tuple[str, Key | None]:
        return self.field, self.key


def each_once(values: Iterable[Value]) -> tuple[Value, ...]:
    """In an order that depends only on which they are, so that facts which say the same are equal."""
    return tuple(sorted(set(values), key=lambda value: (value if isinstance(value, int) else 0, str(value))))


def in_order(facts: Iterable[Fact]) -> tuple[Fact, ...]:
    """As a thing keeps them."""
    return tuple(sorted(facts, key=lambda fact: (fact.field, str(fact.key), -1 if fact.seat is None else fact.seat)))


@frozen
class Thing:
    """A card, token, cell or player, or the game itself. In a view, `face` is None if the seat does not know it.

    Its `id` changes whenever it is shuffled, so that nobody can follow it. `kind` is its topmost kind, `owner` a seat,
    and `known` has a bit for each seat that knows its face. `zones` has only those that hold something. It
    lies `unseen` if those who see into its zone do not see its face there. It has at most one of `facts` for each
    seat and topic.
    """

    id: int
    face: Face | None
    kind: str
    owner: int | None
    known: int
    fields: Frozen[str, FieldValue] = field(factory=Frozen)
    zones: Frozen[str, tuple[int, ...]] = field(factory=Frozen)
    unseen: bool = False
    facts: tuple[Fact, ...] = ()

    @property
    def name(self) -> str:
        return self.face.name if self.face else unknown(self.kind)

    def is_known_to(self, seat: int) -> bool:
        return bool(self.known >> seat & 1)

    # These three are `evolve`, at a third of the cost: a game's log makes dozens of things for each decision.

    def with_zones(self, zones: Frozen[str, tuple[int, ...]]) -> Thing:
        return Thing(self.id, self.face, self.kind, self.owner, self.known, self.fields, zones, self.unseen, self.facts)

    def with_fields(self, fields: Frozen[str, FieldValue], *, face: Face | None) -> Thing:
        return Thing(self.id, face, self.kind, self.owner, self.known, fields, self.zones, self.unseen, self.facts)

    def known_as(self, id_: int, known: int, unseen: bool) -> Thing:
        if id_ == self.id and known == self.known and unseen == self.unseen:
            return self
        return Thing(id_, self.face, self.kind, self.owner, known, self.fields, self.zones, unseen, self.facts)

    def value_at(self, name: str, key: Key | None) -> FieldValue:
        """A field's value for a key, or with None, the whole field."""
        value = self.fields[name]
        if key is None:
            return value
        if not isinstance(value, Keyed):
            raise TypeError(f"`{name}` has no keys")
        return value[key]


def unknown(kind: str) -> str:
    """What a thing of this kind is called by somebody who cannot see its face."""
    return "a card" if kind == "Card" else a_or_an(kind)


@frozen
class Blank:
    """A gap in the wording of a lasting effect, for the value that it keeps under this name."""

    name: str


Kept = Value | Place | tuple[Value, ...]
SOURCE = "its source"  # no local can have this name


@frozen
class Lasting:
    """A lasting block that is in force, such as "until the end of the turn, this card deals 2 more damage".

    `block` tells it from the scripts' other blocks. `name` is that of the thing whose code began it. `kept` has that
    thing, under `SOURCE`, and the locals that the block goes on using. `wording` is empty if its English could not be
    worked out. `known` has a bit for each seat that knew its source when it began. No seat sees one that is `secret`.
    """

    block: int
    name: str
    kept: Frozen[str, Kept]
    wording: tuple[str | Blank, ...] = field(repr=False)
    known: int
    secret: bool = False

    @property
    def source(self) -> Kept:
        return self.kept[SOURCE]


@frozen
class Result:
    """A game that is not `finished` was called off by its rules, and is nobody's win and no draw."""

    ending: str
    payoffs: tuple[int, ...]
    finished: bool = True

    @property
    def winners(self) -> tuple[int, ...]:
        """The seats with the best payoff. If all have the same, all win when it is above 0, and otherwise none."""
        best = max(self.payoffs)
        all_alike = best == min(self.payoffs)
        if not self.finished or (all_alike and best <= 0):
            return ()
        return tuple(seat for seat, payoff in enumerate(self.payoffs) if payoff == best)

    @property
    def is_draw(self) -> bool:
        return self.finished and not any(self.payoffs)


@frozen
class State:
    """`in_force` has the lasting effects, oldest first."""

    box: Box = field(repr=False)
    things: Frozen[int, Thing]
    result: Result | None = None
    in_force: tuple[Lasting, ...] = ()

    @property
    def game(self) -> Thing:
        """The thing that has the game's own zones and fields."""
        return self.things[GAME_ID]

    @property
    def players(self) -> tuple[Thing, ...]:
        return tuple(self.things[id_] for id_ in self.box.players)

    def zone(self, holder: Thing, name: str) -> tuple[Thing, ...]:
        """What a zone holds, top first."""
        return tuple(self.things[id_] for id_ in holder.zones.get(name, ()))

    def places(self) -> Iterator[tuple[Thing, Place]]:
        """Each thing that lies in a zone, and where."""
        for holder in self.things.values():
            for name in holder.zones:
                for thing in self.zone(holder, name):
                    yield thing, Place(holder.id, name)
