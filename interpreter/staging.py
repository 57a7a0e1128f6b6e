"""Lays a table out and calls effects on it, as the lines of a `test` would, but with nothing to compile.

A thing's id changes at each shuffle, so the things of a `Layout` go by ids of their own, which are for good. The game,
the players and the cells keep their usual ones.
"""

from collections.abc import Iterator, Mapping

from attrs import evolve, frozen

from rulebender.dsl.program import TEXT, Enum, Field, ListOf, Role, Routine, Type
from rulebender.interpreter.core_language import Array
from rulebender.interpreter.decoding.journal import Journal
from rulebender.interpreter.execution.position import PLAY, Argument
from rulebender.interpreter.game import Game
from rulebender.interpreter.history.state import Kept, Key, Place, Printed, Ref, State, Thing, Value, by_key
from rulebender.interpreter.runtime import memory_map as m, translate


@frozen
class Piece:
    """A thing in a zone. `face` is a number. If it makes no difference which thing it is, it has a `stand_in` face."""

    id: int
    face: int
    place: Place
    owner: int | None
    unseen: bool
    known: int
    stand_in: int | None = None

    @property
    def face_laid(self) -> int:
        return self.face if self.stand_in is None else self.stand_in


@frozen
class FieldSetting:
    """A `var` that is not as it starts. One without keys has the empty `key`."""

    holder: int
    name: str
    key: Key
    value: Value | tuple[Value, ...]


@frozen
class Layout:
    """A thing comes before those that it holds, and the things of a zone are in order from the top."""

    pieces: tuple[Piece, ...]
    settings: tuple[FieldSetting, ...]


@frozen
class Call:
    """Of an effect or a phase, or of the `game` block itself."""

    routine: Routine
    arguments: tuple[Kept, ...] = ()


class NotOnTheTable(LookupError):
    """A call is about a thing that was not laid out."""


def layout_of(state: State) -> Layout:
    """All that differs from the table before anything has been played."""
    in_zones = {thing.id for thing, _ in state.places()}
    pieces: list[Piece] = []
    settings: list[FieldSetting] = []
    for thing in state.things.values():
        if thing.id not in in_zones:
            pieces += _pieces_held(state, thing)
        settings += _settings_of(thing)
    return Layout(tuple(pieces), tuple(settings))


def _pieces_held(state: State, holder: Thing) -> Iterator[Piece]:
    for zone in holder.zones:
        things = state.zone(holder, zone)
        for thing in things:
            assert thing.face
            yield Piece(thing.id, thing.face.number, Place(holder.id, zone), thing.owner, thing.unseen, thing.known)
        for thing in things:
            yield from _pieces_held(state, thing)


def _settings_of(thing: Thing) -> Iterator[FieldSetting]:
    assert thing.face
    for name, values in thing.fields.items():
        defaults = by_key(thing.face.slots[name].default)
        for key, value in by_key(values).items():
            if value != defaults.get(key):
                yield FieldSetting(thing.id, name, key, value)


class Stage:
    """`game` is an empty table with the layout on it. `ids` has the id there of each of the layout's things.

    A test cannot say who knows each thing, so that is left to the zones unless it is to be laid out `as_known`.
    """

    def __init__(self, table: Game, layout: Layout, *, as_known: bool = False) -> None:
        position = table._position
        self._settled = position.settled
        self._reader = position.settled.reader
        self._memory = position.copy_of_memory()
        self._table = self._memory[Array.TABLE]
        self._addresses = {self._table[thing + m.ID]: thing for thing in self._reader.addresses(self._table)}
        for piece in layout.pieces:
            thing = self._addresses[piece.id] = self._create(piece)
            if as_known:
                self._table[thing + m.KNOWN] = piece.known
        for setting in layout.settings:
            self._set(setting)
        self.ids: Mapping[int, int] = {id_: self._table[thing + m.ID] for id_, thing in self._addresses.items()}
        self.game = without_a_past(table._at(evolve(position, memory=self._memory)))

    def call(self, game: Game, call: Call) -> Game:
        """`game` has come from this stage's. Raises `GameError` or `NotOnTheTable`."""
        if call.routine.role is Role.GAME:
            return game._at(game._run(PLAY.name).position)
        pairs = zip(call.arguments, call.routine.parameters, strict=True)
        arguments = [self._argument(value, parameter.type) for value, parameter in pairs]
        return game._at(game._call(call.routine, *arguments).position)

    def _create(self, piece: Piece) -> int:
        design = self._settled.word_for(self._reader.catalog.designs.at(piece.face_laid))
        owner = 0 if piece.owner is None else self._reader.players[piece.owner]
        arguments = (design, self._zone(piece.place), owner, int(piece.unseen))
        engine = self._settled.compiled.recording
        return engine.run(translate.core_name("create"), arguments, self._memory, self._settled.data, [])

    def _set(self, setting: FieldSetting) -> None:
        field, slot = self._field(setting.holder, setting.name)
        if field.keys:
            slot += next(index for index, key in self._reader.keys_of(field).items() if key == setting.key)
        word = self._argument(setting.value, field.type)
        if isinstance(word, list):  # it is stored like a starting list, with no room to grow in
            self._table[slot] = len(self._table) - m.ROOM
            self._table += [0, len(word), *word]
        else:
            self._table[slot] = word

    def _field(self, holder: int, name: str) -> tuple[Field, int]:
        """With its address."""
        thing = self._address(holder)
        field = self._reader.catalog.designs.at(self._reader.face_number(self._table, thing)).kind.find(name)
        assert field
        return field, thing + self._reader.plan.layout.slots[field]

    def _zone(self, place: Place) -> int:
        _, address = self._field(place.holder, place.zone)
        return address

    def _address(self, id_: int) -> int:
        if id_ not in self._addresses:
            raise NotOnTheTable
        return self._addresses[id_]

    def _argument(self, value: Kept, type_: Type) -> Argument:
        if isinstance(value, Place):
            return self._zone(value)
        if isinstance(value, tuple):
            assert isinstance(type_, ListOf)
            return [self._word(item, type_.item) for item in value]
        return self._word(value, type_)

    def _word(self, value: Value, type_: Type) -> int:
        match value:
            case Ref(id_):
                return self._address(id_)
            case Printed(number=number):
                return self._settled.word_for(self._reader.catalog.designs.at(number))
            case str() if isinstance(type_, Enum):
                return type_.members[value].number
            case str() if type_ is TEXT:
                return self._reader.strings[value]
            case int():
                return int(value)
        return 0


def without_a_past(game: Game) -> Game:
    """Its events only lay out the table as it is."""
    position = game._position
    return game._at(evolve(position, journal=Journal(None, (), opening=position.memory)))
