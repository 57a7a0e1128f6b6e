"""Lowers what puts things into zones, shows them and takes them away. runtime/things.py and zones.py do the work."""

from attrs import frozen

from rulebender.dsl.program import ListOf, tree as t
from rulebender.interpreter import core_language as c
from rulebender.interpreter.core_language import Array
from rulebender.interpreter.lowering.builder import FunctionBuilder
from rulebender.interpreter.lowering.constructs import notes, probing
from rulebender.interpreter.lowering.constructs.sequences import Consume, StoredList, each_stored
from rulebender.interpreter.lowering.memory import data, seat_mask, table
from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.translate import call


@frozen
class Things:
    """One thing or a list of them, worked out already, so that acting on one cannot change which come next."""

    value: c.Expr
    is_list: bool

    def each(self, code: FunctionBuilder, consume: Consume) -> None:
        if self.is_list:
            each_stored(code, StoredList(Array.LISTS, self.value), consume)
        else:
            consume(self.value)


def things_of(code: FunctionBuilder, node: t.Expression) -> Things:
    return Things(code.fixed(code.value(node)), isinstance(node.type, ListOf))


def move(code: FunctionBuilder, node: t.Move) -> None:
    things = things_of(code, node.what)
    zone = code.atom_of(node.zone)
    place: c.Expr = 0  # which is the end
    if node.position:
        wanted = code.atom_of(node.position)
        place = code.keep(c.Cond(c.greater(wanted, 1), wanted, 1))

    def move_one(thing: c.Expr) -> None:
        _admit(code, thing, zone, node.zone)
        probing.run(code, "note_leaving", thing)
        code.run("move", thing, zone, place, int(node.unseen))
        probing.run(code, "note_arrival", thing)
        if node.position and things.is_list:
            code.increase(place, 1)

    things.each(code, move_one)
    notes.point_out(code, node.what)


def create(code: FunctionBuilder, node: t.Create) -> c.Expr:
    """Gives the last thing that was made."""
    remaining = code.keep(code.value(node.amount)) if node.amount else None
    designs = things_of(code, node.design)
    zone = code.atom_of(node.zone)
    owner = code.keep(_owner(code, node, zone))
    made = code.keep(0)

    def create_one(design: c.Expr) -> None:
        _admit(code, design, zone, node.zone)
        code.add(c.Set(made, call("create", design, zone, owner, int(node.unseen))))
        probing.run(code, "note_making", made)

    if remaining is None:
        designs.each(code, create_one)
        return made
    with code.loop(c.greater(remaining, 0)):
        code.spend(1)
        code.increase(remaining, -1)
        designs.each(code, create_one)
    return made


def _owner(code: FunctionBuilder, node: t.Create, zone: c.Expr) -> c.Expr:
    if node.owner:
        return code.value(node.owner)
    return call("controller", table(zone, m.HOLDER))


def show(code: FunctionBuilder, node: t.Show) -> None:
    things = things_of(code, node.what)
    seats = seats_shown(code, node)
    notes.show(code, node.what, seats)
    things.each(code, lambda thing: code.run("show", thing, seats))


def seats_shown(code: FunctionBuilder, node: t.Show | t.Tell) -> c.Expr:
    """A mask of those after its `to`, or of everyone."""
    if not node.player:
        return data(m.EVERYONE)
    seats = code.keep(0)

    def add_seat(player: c.Expr) -> None:
        code.add(c.Set(seats, c.Op(c.Operator.BIT_OR, seats, seat_mask(player))))

    things_of(code, node.player).each(code, add_seat)
    return seats


def destroy(code: FunctionBuilder, node: t.Destroy) -> None:
    def destroy_one(thing: c.Expr) -> None:
        probing.run(code, "note_leaving", thing)
        code.run("destroy", thing)

    things_of(code, node.what).each(code, destroy_one)
    notes.point_out(code, node.what)


def _admit(code: FunctionBuilder, thing: c.Expr, zone: c.Expr, written_zone: t.Expression) -> None:
    """Checks that the zone holds such things. The checker has done that already for a zone that is named outright."""
    if not isinstance(written_zone, t.Read):
        code.run("admit", thing, zone)
