"""A fact rules out each face, or each value of a secret field, with which it would have another result."""

from attrs import evolve

from rulebender.dsl.program import Enum, Field, FieldRole, SeenBy, tree as t

from . import expressions
from .frames import Frame, Game
from .table import Slot, Table, Thing, Value


def tell(frame: Frame, node: t.Tell) -> None:
    game = frame.game
    hearers = expressions.as_list(expressions.evaluate(frame, node.player)) if node.player else game.players
    result = expressions.evaluate(frame, node.what)
    thing, slot, tables = _possibilities(frame, next(filter(_is_of_a_secret, t.walk(node.what))))
    ruled_out = set(game.table.things[thing].ruled_out)
    for possibility, table in tables.items():
        if expressions.evaluate(evolve(frame, past=table), node.what) != result:
            ruled_out |= {(hearer, slot, possibility) for hearer in hearers}
    game.table = game.table.changed(thing, ruled_out=frozenset(ruled_out))


def lapse(game: Game, thing: Thing, slot: Slot) -> None:
    """When a field is set."""
    kept = frozenset(fact for fact in game.table.things[thing].ruled_out if fact[1] != slot)
    game.table = game.table.changed(thing, ruled_out=kept)


def _is_of_a_secret(node: t.Node) -> bool:
    """Only facts that read a field outright are defined here."""
    return isinstance(node, t.Read) and (node.field.role is FieldRole.PRINTED or node.field.seen_by is not SeenBy.ALL)


def _possibilities(frame: Frame, read: t.Read) -> tuple[Thing, Slot | None, dict[Value, Table]]:
    """The thing and the field that a fact is about, and the table as it would be with each possibility."""
    table = frame.table
    field = read.field
    thing = expressions.holder_of(frame, read)
    if field.role is FieldRole.VAR:
        slot = expressions.slot_of(frame, read)
        fields = table.things[thing].fields
        return thing, slot, {value: table.changed(thing, fields={**fields, slot: value}) for value in _values(field)}
    is_known_to_all = table.things[thing].known_to.issuperset(frame.game.players)
    designs = [] if is_known_to_all else frame.game.program.designs.values()
    return thing, None, {one: table.changed(thing, design=one) for one in designs if one.kind.is_a(read.thing.type)}


def _values(field: Field) -> list[Value]:
    if isinstance(field.type, Enum):
        return list(field.type.members.values())
    return list(range(field.bounds[0], field.bounds[1] + 1)) if field.bounds else [False, True]
