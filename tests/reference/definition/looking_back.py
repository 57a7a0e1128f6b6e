"""What a trigger sees of a card that has left play. The game keeps the whole table from just before each leaving."""

from collections.abc import Callable, Iterable

from attrs import evolve, frozen

from rulebender.dsl.program import BOOL, Local, Operator, Role, Routine, tree as t

from .frames import Frame, Game
from .table import Block, Record, Slot, Table, Thing, Value


@frozen(eq=False)
class Departure:
    """`together_since` is when its `at once` began, or else its own time. It `ended` some lasting blocks."""

    thing: Thing
    time: int
    together_since: int
    before: Table
    ended: tuple[Block, ...]


@frozen
class Hindsight:
    """A trigger looks back at what has left play `since` one time. What left before `together_until` left together."""

    since: int
    together_until: int


def departures_since(game: Game, time: int) -> list[Departure]:
    return [departure for departure in game.departures if departure.time >= time]


def departure_of(game: Game, thing: Value) -> Departure | None:
    """The leaving at which the trigger under way sees this thing, if it does not see it as it is."""
    for departure in departures_since(game, game.hindsight.since) if game.hindsight else ():
        is_still_out = departure.thing == thing and departure not in game.returns
        if is_still_out or (thing and game.stand_ins.get(departure) == thing):
            return departure
    return None


def seen_by(frame: Frame, node: t.Expression | None, thing: Value) -> Departure | None:
    """An `after` hook and an ability look back at all cards. An effect does so at a parameter that it only reads."""
    routine = frame.routine
    if frame.triggered or routine.role is Role.ON:
        return None if frame.past else departure_of(frame.game, thing)
    is_parameter = isinstance(node, t.Get) and node.local in routine.parameters
    if routine.role in (Role.EFFECT, Role.PHASE) and is_parameter and not frame.past:
        departure = departure_of(frame.game, thing)
        return departure if departure and not changes(routine, node.local) else None
    return None


def then(frame: Frame, departure: Departure | None) -> Frame:
    """The frame on the table of just before a leaving, with the things that left together with it put back."""
    if not departure:
        return frame
    game = frame.game
    game.note("looking back")
    start = departure.together_since
    if departure.time < game.hindsight.together_until:
        start = min(start, game.hindsight.since)
    newer = {thing: evolve(record, exists=False, zone=None) for thing, record in game.table.things.items()}
    table = evolve(
        departure.before, things=newer | departure.before.things, kept=game.table.kept | departure.before.kept
    )
    for earlier in reversed(departures_since(game, start)):
        thing = earlier.thing
        if earlier.time < departure.time and not table.is_in_play(thing):
            game.note("leaving together")
            table = table.placed(thing, earlier.before.zone(thing), earlier.before.position(thing))
            table = table.with_record(thing, earlier.before.things[thing])
    return evolve(frame, past=table)


def read(frame: Frame, node: t.Read, thing: Thing, slot: Slot) -> Value:
    departure = seen_by(frame, node.thing, thing)
    if (
        not departure
        or node.field.name == "owner"
        or (thing == departure.thing and (departure, slot) in frame.game.set_by_triggers)
    ):
        return frame.table.value(thing, slot)
    frame.game.note("looking back")
    return departure.before.value(departure.thing, slot)


def write(frame: Frame, node: t.Read, thing: Thing, slot: Slot, value: Value) -> None:
    game = frame.game
    if is_stand_in(game, thing):
        return
    game.set_by_triggers.add((seen_by(frame, node.thing, thing), slot))
    game.table = game.table.with_value(thing, slot, value)


# ---------------------------------------------------------------- cards that have come back


def note_return(game: Game, thing: Thing) -> None:
    for departure in game.departures:
        if departure.thing == thing:
            game.returns.setdefault(departure, next(game.clock))


def as_missed(game: Game, value: Value, since: int, triggered: int) -> Value:
    """For a card that has come back while a trigger waited, a stand-in for the old one, which lies nowhere."""
    for departure in departures_since(game, since):
        if departure.thing == value and game.returns.get(departure, 0) > triggered:
            return stand_in(game, departure)
    return value


def stand_in(game: Game, departure: Departure) -> Thing:
    if departure not in game.stand_ins:
        game.note("a missed card")
        old = departure.before.things[departure.thing]
        game.stand_ins[departure] = made = Thing(len(game.table.things))
        game.table = game.table.with_record(made, Record(old.design, 0, owner=old.owner, exists=False))
    return game.stand_ins[departure]


def is_stand_in(game: Game, value: Value) -> bool:
    return value in game.stand_ins.values()


def stood_for(game: Game, value: Value) -> Value:
    """An old table has the card itself, and no stand-in."""
    departure = departure_of(game, value)
    return departure.thing if departure else value


# ---------------------------------------------------------------- what a routine does with a parameter


def changes(effect: Routine, parameter: Local) -> bool:
    """Whether it moves, destroys or changes the thing, going by its text."""

    def changed_by(node: t.Node) -> t.Expression | None:
        match node:
            case t.Move(what=thing) | t.Destroy(what=thing) | t.Assign(target=t.Read(thing=thing)):
                return thing
        return None

    return _reaches(effect, parameter, changed_by)


def asks_if_in_play(value: Routine, parameter: Local) -> bool:
    def asked_by(node: t.Node) -> t.Expression | None:
        return node.arguments[0] if isinstance(node, t.Apply) and node.name is Operator.IN_PLAY else None

    return value.result is BOOL and _reaches(value, parameter, asked_by)


def _reaches(routine: Routine, local: Local, operand: Callable[[t.Node], object], seen: Iterable[Local] = ()) -> bool:
    """Whether the local is the operand of some node, here or where it is handed on."""
    handed_on = []
    for node in t.walk(routine):
        if _names(operand(node), local):
            return True
        if isinstance(node, t.Let) and _names(node.value, local):
            handed_on.append((routine, node.local))
        if isinstance(node, t.Call):
            pairs = zip(node.routine.parameters, node.arguments, strict=True)
            handed_on += [(node.routine, theirs) for theirs, given in pairs if _names(given, local)]
    return any(_reaches(*further, operand, (*seen, local)) for further in handed_on if further[1] not in seen)


def _names(node: object, local: Local) -> bool:
    match node:
        case t.IsKind():
            return _names(node.thing, local)
        case t.Apply(name=Operator.LIST | Operator.JOIN):
            return any(_names(item, local) for item in node.arguments)
    return t.is_use_of(local, node)
