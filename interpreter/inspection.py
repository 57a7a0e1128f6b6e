"""What the testing tools ask of a game beyond its state and its events.

Most of it is about the *last step*: all that happened between the last answer and the next question. These are asked
at every step of thousands of games, so they read the engine's raw events, and decode only those that are wanted.
"""

from collections.abc import Collection, Hashable, Iterator
from typing import Generic, TypeVar

from attrs import define, evolve, field, frozen

from rulebender.dsl.program import Design, Field, Routine
from rulebender.interpreter.decoding import raw_events
from rulebender.interpreter.decoding.event_decoder import event_of
from rulebender.interpreter.decoding.journal import Journal
from rulebender.interpreter.decoding.lasting import live_records
from rulebender.interpreter.engines.python_engine import RawEvent
from rulebender.interpreter.execution.position import Position
from rulebender.interpreter.game import Game
from rulebender.interpreter.history import events as e
from rulebender.interpreter.lowering.catalog import Site as Site, SiteRole as SiteRole
from rulebender.interpreter.rules import CompiledGame, Rules
from rulebender.interpreter.runtime import memory_map as m

T = TypeVar("T")

_RAW_SORTS: dict[type[e.Event], int] = {
    e.Created: m.CREATED,
    e.Moved: m.MOVED,
    e.Changed: m.CHANGED,
    e.Appended: m.APPENDED,
    e.Shown: m.SHOWN,
    e.Told: m.FACT_TOLD,
    e.Shuffled: m.SHUFFLED,
    e.Removed: m.REMOVED,
    e.Said: m.SAID,
    e.Began: m.BEGAN,
}

# ---------------------------------------------------------------- the last step


@frozen
class Located(Generic[T]):
    """Something that happened, and the number of the site that caused it, for `site_at`."""

    site: int | None
    what: T


def question(game: Game) -> int:
    """A number for who is asked, and where in the scripts. It is the same from game to game."""
    return game._position.registers[m.ASKED_KEY]


def last_answer(game: Game) -> int:
    """The index of the option that began the last step."""
    return raw_events.answers_in(game._position.journal.raw)[0]


def sites_run(game: Game) -> list[int]:
    """The numbers of the statements that could have caused events in the last step."""
    return raw_events.sites_in(game._position.journal.raw)


def site_at(rules: Rules, number: int) -> Site:
    return rules._settled.reader.catalog.sites[number]


def stepped_alike(game: Game, other: Game, *sorts: type[e.Event]) -> bool:
    """Whether their last steps had the very same events of these classes. It is far quicker than decoding them."""
    wanted = {_RAW_SORTS[sort] for sort in sorts}
    own = raw_events.of_sorts(game._position.journal.raw, wanted)
    return own == raw_events.of_sorts(other._position.journal.raw, wanted)


def last_events(game: Game, *sorts: type[e.Event]) -> list[Located[e.Event]]:
    """The last step's changes to the table that are of these classes, without their causes."""
    reader = game._position.settled.reader
    found = []
    for raw in _located(game, [_RAW_SORTS[sort] for sort in sorts]):
        if event := event_of(raw.what, reader):
            found.append(Located(raw.site, event))
    return found


def last_words(game: Game) -> list[Located[e.Words]]:
    """The `log` lines and the headings of phases in the last step."""
    reader = game._position.settled.reader
    found = []
    for raw in _located(game, (m.SAID, m.BEGAN)):
        _sort, *words = raw.what
        found.append(Located(raw.site, reader.words(iter(words))))
    return found


def _located(game: Game, sorts: Collection[int]) -> Iterator[Located[RawEvent]]:
    site = None
    for raw in raw_events.of_sorts(game._position.journal.raw, {m.AT, *sorts}):
        match raw:
            case (m.AT, number):
                site = number
            case _:
                yield Located(site, raw)


def last_hooks_fired(game: Game, within: int) -> list[Routine]:
    """Those among the last so many raw events."""
    hooks = game._position.settled.reader.catalog.hooks
    lately = game._position.journal.raw[-within:]
    return [hooks.at(number).routine for number in raw_events.hooks_fired_in(lately)]


def cut_short(game: Game, most: int) -> Game:
    """The game with at most so many raw events in its last step. Its events then no longer fold to its state."""
    journal = game._position.journal
    shorter = Journal(journal.parent, journal.raw[:most], journal.opening)
    return game._at(evolve(game._position, journal=shorter))


# ---------------------------------------------------------------- coverage


@define
class Footprint:
    """The zones and fields that some games have changed, and the designs that they have put in a zone."""

    fields: set[Field] = field(factory=set)
    designs: set[Design] = field(factory=set)

    def add(self, game: Game) -> None:
        fields: set[int] = set()
        faces: set[int] = set()
        for raw in raw_events.of_sorts(game._position.journal.all_raw(), (m.MOVED, m.CHANGED, m.APPENDED, m.CREATED)):
            match raw:
                case (m.MOVED, _id, _origin_holder, origin_zone, _holder, zone, *_):
                    fields.update((origin_zone, zone))
                case (m.CHANGED | m.APPENDED, _id, changed, *_):
                    fields.add(changed & m.FIELD_MASK)
                case (m.CREATED, _id, face, _seat, holder, zone, _known) if holder:
                    faces.add(face)
                    fields.add(zone)
        catalog = game._position.settled.reader.catalog
        self.fields.update(map(catalog.fields.at, fields))
        self.designs.update(map(catalog.designs.at, faces))


def sites_covered(compiled: CompiledGame) -> list[Site]:
    """Those that have run, in a program that was compiled with `covering`."""
    lowered = compiled._lowered
    return [lowered.catalog.sites[site] for site in lowered.recording.covered]


def forget_coverage(compiled: CompiledGame) -> None:
    compiled._lowered.recording.covered.clear()


# ---------------------------------------------------------------- telling positions apart


def fingerprint(game: Game) -> Hashable:
    """Equal for two games of the same rules that will go on alike, however they came to be where they are."""
    position = game._position.with_registers({m.ANSWER: 0})
    return tuple(map(tuple, position.memory))


def memory_words(game: Game) -> int:
    return sum(map(len, game._position.memory))


# ---------------------------------------------------------------- the same game, a little altered


def without_checks(game: Game) -> Game:
    """From here on, its invariants are not checked."""
    return game._with_registers({m.CHECKING: 0})


def with_other_random_players(game: Game, seed: int, most_decisions: int) -> Game:
    """Its `play_out` takes other options, and stops after so many more decisions."""
    return game._with_registers({m.RANDOM_SEED: seed, m.DECISION_LIMIT: game.decisions + most_decisions})


def twin(game: Game, seat: int, seed: int, spared: Collection[int], told: Collection[e.Told] = ()) -> Game:
    """A guess that differs only in the faces of the things that the seat does not know, save those with `spared` ids.

    Its luck and its secret fields are the true ones, so that it goes the same way unless those faces matter. Its
    faces also obey the facts in `told`, which the seat has yet to hear.
    """
    true = game._position
    table = true.table
    things = list(true.settled.reader.addresses(table))
    marked = true.with_own_table()
    for thing in things:
        if table[thing + m.ID] in spared:
            marked.table[thing + m.KNOWN] |= 1 << seat
        for event in told:
            if event.thing == table[thing + m.ID] and not event.fact.field:
                true.settled.reader.facts.add_to(marked.table, thing, event.fact)
    unchecked = marked.with_registers({m.CHECKING: 0})
    guessed = Game(game.rules, None, unchecked.guessed(seat, seed, "_guess_faces"))._asked_again()
    if question(guessed) != question(game):
        return guessed
    luck = {register: true.registers[register] for register in (m.SEED, m.RANDOM_SEED)}
    mended = guessed._position.with_registers(luck).with_own_table()
    _copy_all_but_faces(things, true, mended.table)
    return guessed._at(mended)._asked_again()


def _copy_all_but_faces(things: list[int], true: Position, guessed: list[int]) -> None:
    """A thing whose face is now another keeps the fields that go with that."""
    table = true.table
    var_slots = true.settled.reader.var_slots
    for thing in things:
        guessed[thing + m.KNOWN] = table[thing + m.KNOWN]
        guessed[thing + m.KEY] = table[thing + m.KEY]
        true.settled.reader.facts.copy(table, guessed, thing)
        face = table[thing + m.FACE]
        if guessed[thing + m.FACE] == face:
            for slot in var_slots(face):
                guessed[thing + slot] = table[thing + slot]
    data = true.settled.data
    for record in live_records(true.memory):  # whose lists the guess may have altered
        end = record + m.CAPTURES + data[data[table[record + m.BLOCK] + m.KEEPS]]
        guessed[record + m.CAPTURES : end] = table[record + m.CAPTURES : end]
