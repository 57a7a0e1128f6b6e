"""Lowers constants, and what is read from things and written to them.

A value whose type is a kind may be a thing (above 0), a design (below 0) or `none`. Most of the work here is in telling
those apart, which is skipped for whatever the builder knows to be `solid`.
"""

from attrs import frozen

from rulebender.dsl.program import INT, Deck, Field, FieldRole, Grid, Kind, Param, Type, ZoneOf, tree as t
from rulebender.dsl.source import Span
from rulebender.interpreter import core_language as c
from rulebender.interpreter.lowering.builder import FunctionBuilder
from rulebender.interpreter.lowering.catalog import Failure
from rulebender.interpreter.lowering.keyed_fields import key_counts
from rulebender.interpreter.lowering.memory import data, table
from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.translate import call


@frozen
class Fixtures:
    """The players, or the cells of a grid. Their records lie side by side in the table."""

    start: int
    record_size: int
    count: c.Expr

    def at(self, position: c.Expr, first_position: int = 1) -> c.Expr:
        return c.add(c.multiply(position, self.record_size), self.start - first_position * self.record_size)


def players(code: FunctionBuilder) -> Fixtures:
    program = code.plan.program
    fewest, most = program.seats
    count = most if fewest == most else data(m.SEATS)
    return Fixtures(code.layout.players, code.layout.record_size[program.kinds["Player"]], count)


def cells(code: FunctionBuilder, grid: Grid) -> Fixtures:
    return Fixtures(code.layout.grids[grid], code.layout.record_size[grid.kind.root], grid.columns * grid.rows)


def constant(code: FunctionBuilder, node: t.Const) -> c.Expr:
    value = node.value
    if isinstance(value, Param):
        return data(code.plan.params[value])
    if isinstance(value, str):
        return code.catalog.strings[value]
    word = code.plan.word_for(value)
    # A card's numbers are data, like its printed fields, so that changing one needs no new build.
    is_on_a_card = code.routine.card and node.type is INT
    if isinstance(word, int) and not isinstance(value, tuple | Deck) and not is_on_a_card:
        return word
    return data(code.plan.reserve([word]))


def may_be_design(type_: Type) -> bool:
    return isinstance(type_, Kind) and type_.root.name not in ("Game", "Player", "Cell")


def face_of(code: FunctionBuilder, thing: c.Expr) -> c.Expr:
    """The address of an atom's face in the data. That of `none` is 0."""
    if isinstance(thing, int) and thing < 0:
        return -thing
    if thing in code.solid:
        return table(thing)
    return call("face_of", thing)


def is_kind(code: FunctionBuilder, thing: c.Expr, kind: Kind) -> c.Expr:
    first, last = code.layout.numbers[kind]
    number = data(face_of(code, thing), m.KIND)
    if first == last:
        return c.equal(number, first)
    return c.between(code.keep(number), first, last)


def are_same(code: FunctionBuilder, one: c.Expr, other: c.Expr) -> c.Expr:
    """A design counts as the same as each thing made from it."""
    if one in code.solid and other in code.solid:
        return c.equal(one, other)
    return call("same_thing", one, other)


def holder_of_field(code: FunctionBuilder, node: t.Read) -> c.Expr:
    """The thing whose field this is, as an atom."""
    return code.atom_of(node.thing) if node.thing else code.layout.game


def may_be_missing(code: FunctionBuilder, node: t.Read, thing: c.Expr) -> bool:
    """Whether the holder of a field might be `none` or a design."""
    return node.thing is not None and thing not in code.solid


def read(code: FunctionBuilder, node: t.Read) -> c.Expr:
    slot = code.layout.slots[node.field]
    thing = holder_of_field(code, node)
    if node.field.role is FieldRole.PRINTED:
        return data(_face_to_read(code, node, thing), slot)
    record = _record_to_read(code, node, thing)
    if isinstance(node.type, ZoneOf):
        return c.add(record, slot)  # a zone is the address of its part of the record
    if node.keys:
        record = code.fixed(record)
    return word_of(code, node, record, c.add(index_of_keys(code, node), slot))


def index_of_keys(code: FunctionBuilder, node: t.Read) -> c.Expr:
    """Which of a field's values is meant, from 0, as an atom. ../keyed_fields.py has their order."""
    index: c.Expr = 0
    counts = key_counts(code.plan.program, node.field)
    for key, count in zip(node.keys, counts, strict=True):
        index = code.atom(c.add(c.multiply(index, count), _place_of_key(code, key, node.field)))
    return index


def _place_of_key(code: FunctionBuilder, key: t.Expression, field: Field) -> c.Expr:
    value = code.atom_of(key)
    is_certain = value in code.solid or (isinstance(value, int) and value > 0)
    if not is_certain:
        no_key = Failure(f"`{key.span.text}` is `none`, and `{field.name}` has no value for `none`", key.span)
        code.fail_if(c.negated(value), code.failure(no_key))
    return table(value, m.SEAT) if isinstance(key.type, Kind) else c.subtract(value, 1)


def word_of(code: FunctionBuilder, node: t.Read, record: c.Expr, slot: c.Expr) -> c.Expr:
    """One word of a `var`, as the code is to see it."""
    if slot != m.OWNER and code.looks_back_at(node.thing):
        return code.keep(call("field_then", record, slot))
    return table(record, slot)


def _face_to_read(code: FunctionBuilder, node: t.Read, thing: c.Expr) -> c.Expr:
    if not may_be_missing(code, node, thing):
        return table(thing)
    face_of_design = c.either(c.subtract(0, thing), _has_no_field(code, node, "`none`"))
    return c.Cond(c.greater(thing, 0), table(thing), face_of_design)


def _record_to_read(code: FunctionBuilder, node: t.Read, thing: c.Expr) -> c.Expr:
    if not may_be_missing(code, node, thing):
        return thing
    of_design: c.Expr = _has_no_field(code, node, "only a design")
    of_none = _has_no_field(code, node, "`none`")
    if code.layout.slots[node.field] == m.OWNER:
        of_design = 0  # the record of `none` is all zeros, so a design has no owner
    return c.Cond(c.greater(thing, 0), thing, c.Cond(thing, of_design, of_none))


def _has_no_field(code: FunctionBuilder, node: t.Read, what_it_is: str) -> c.Fail:
    written = "self"  # which a script need not write
    if node.thing and node.thing.span != node.span:
        written = node.thing.span.text
    return code.failure(Failure(f"`{written}` is {what_it_is}, so it has no `{node.field.name}`", node.span))


def check_range(code: FunctionBuilder, field: Field, number: c.Expr, span: Span) -> None:
    """Fails unless the field may hold this atom."""
    if not field.bounds:
        return
    low, high = (data(code.plan.params[end]) if isinstance(end, Param) else end for end in field.bounds)
    out_of_range = Failure(f"`{field.name}` must stay within", span, out_of_range=field)
    code.fail_if(c.either(c.less(number, low), c.greater(number, high)), code.failure(out_of_range))


def field_number(code: FunctionBuilder, field: Field, index: c.Expr) -> c.Expr:
    """What events call one value of a field."""
    return c.add(c.multiply(index, 1 << m.INDEX_SHIFT), code.catalog.fields[field])


def change(code: FunctionBuilder, thing: c.Expr, field: Field, value: c.Expr, index: c.Expr = 0) -> None:
    """Sets a `var` of a thing to an atom, and emits the event. `index` is that of `index_of_keys`."""
    told = value
    if isinstance(field.type, Kind):
        # A local may still name a thing that has been destroyed, but the table must not.
        exists = c.either(c.less(value, 0), table(value, m.ID))
        value = code.keep(c.Cond(exists, value, 0))
        told = call("reference", value)
    code.add(c.assign(table(thing, c.add(index, code.layout.slots[field])), value))
    event = c.Emit((m.CHANGED, table(thing, m.ID), field_number(code, field, index), told, 0))
    code.add(c.Recording((event,)))
