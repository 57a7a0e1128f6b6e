"""Creating, moving and destroying things, and what it means to leave play."""

from rulebender.dsl.program import Design, SeenBy

from . import lasting, looking_back
from .frames import Failure, Frame, Game
from .looking_back import Departure
from .table import Record, Table, Thing, Zone


def make(game: Game, design: Design, owner: Thing | None = None) -> Thing:
    thing = Thing(len(game.table.things))
    game.table = game.table.with_record(thing, Record(design, next(game.clock), owner=owner))
    return thing


def create(frame: Frame, design: Design, zone: Zone | None, owner: Thing | None, unseen: bool) -> Thing | None:
    if zone is None:
        raise Failure("the zone is `none`")
    if not frame.table.things[zone.holder].exists:
        return None
    thing = make(frame.game, design, owner)
    _put(frame, thing, zone, None, unseen)
    return thing


def move(frame: Frame, thing: Thing | Design, zone: Zone | None, position: int | None, unseen: bool) -> None:
    table = frame.table
    if not _can_be_taken(frame, thing):
        return
    if zone is None:
        raise Failure("the zone is `none`")
    if not table.things[zone.holder].exists:
        return
    if thing in table.holders(zone.holder):
        raise Failure("cannot go into its own zone")
    _put(frame, thing, zone, position, unseen)
    if table.is_in_play(thing) and not zone.field.in_play:
        frame.game.table = frame.table.changed(thing, fields={})
        _forget(frame, thing, table)


def _can_be_taken(frame: Frame, thing: Thing | Design) -> bool:
    """Nothing happens to a thing that has been destroyed, or that a trigger has missed."""
    table = frame.table
    if isinstance(thing, Thing) and not table.things[thing].exists:
        return False
    if not table.zone(thing):
        raise Failure("only a thing that was created in a zone can be moved or destroyed")
    return True


def _put(frame: Frame, thing: Thing, zone: Zone, position: int | None, unseen: bool) -> None:
    game = frame.game
    if zone.field.in_play and not game.table.is_in_play(thing):
        game.table = game.table.changed(thing, entered=next(game.clock))
        looking_back.note_return(game, thing)
    game.table = game.table.placed(thing, zone, position)
    viewers = {SeenBy.ALL: game.players, SeenBy.OWNER: (zone.holder,), SeenBy.NOBODY: ()}
    viewers[SeenBy.OTHERS] = tuple(player for player in game.players if player != zone.holder)
    show(game, thing, () if unseen else viewers[zone.field.seen_by])


def show(game: Game, thing: Thing, players: tuple[Thing, ...]) -> None:
    game.table = game.table.changed(thing, known_to=game.table.things[thing].known_to.union(players))


def destroy(frame: Frame, thing: Thing | Design) -> None:
    """What its own zones hold is destroyed first."""
    game = frame.game
    if not _can_be_taken(frame, thing):
        return
    for field in game.table.design(thing).kind.all_fields():
        for held in game.table.contents(Zone(thing, field)):
            destroy(frame, held)
    if not game.table.things[thing].exists:  # an `afterwards` has destroyed it meanwhile
        return
    before = game.table
    game.table = before.lifted(thing).changed(thing, exists=False)
    _forget(frame, thing, before)


def _forget(frame: Frame, thing: Thing, before: Table) -> None:
    game = frame.game
    departure = None
    if before.is_in_play(thing):
        game.note("leaving play")
        ended = tuple(lasting.mentioning(before, thing))
        now = next(game.clock)
        departure = Departure(thing, now, game.held.began if game.held else now, before, ended)
        game.departures.append(departure)
    game.table = game.table.without_pointers_to(thing)
    lasting.end_for_leaving(frame, thing, departure)
