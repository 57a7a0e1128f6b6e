"""Lowers what makes one value of a list: its count, its sum, its first item, and so on.

Where the list is a zone, a range or a grid, the answer is often there to be read. Otherwise it is found by a loop,
which stops as soon as the answer is known.
"""

from collections.abc import Callable

from rulebender.dsl.program import BOOL, Enum, Kind, ListOf, Operator, Type, tree as t
from rulebender.interpreter import core_language as c
from rulebender.interpreter.lowering.builder import FunctionBuilder
from rulebender.interpreter.lowering.constructs.arithmetic import all_unchecked, within_limit
from rulebender.interpreter.lowering.constructs.sequences import Going, Search, StoredList, each, fixtures, stored
from rulebender.interpreter.lowering.constructs.things import are_same, may_be_design
from rulebender.interpreter.lowering.memory import table
from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.translate import call

# From an item, the next value of a running result.
Step = Callable[[c.Expr], c.Expr]


def count(code: FunctionBuilder, items: t.Expression) -> c.Expr:
    size = _known_size(code, items)
    if size is not None:
        return size
    result = code.keep(0)
    _fold(code, items, result, lambda _: c.add(result, 1))
    return result


def total(code: FunctionBuilder, items: t.Expression) -> c.Expr:
    result = code.keep(0)
    _fold(code, items, result, lambda item: c.add(result, item))
    return within_limit(code, result)


def is_empty(code: FunctionBuilder, items: t.Expression) -> c.Expr:
    size = _known_size(code, items)
    if size is not None:
        return c.equal(size, 0)
    return c.negated(_some(code, items, lambda _: 1))


def any_of(code: FunctionBuilder, items: t.Expression) -> c.Expr:
    """Of truths, whether one is true. Of other lists, whether there is an item."""
    if items.type == ListOf(BOOL):
        return _some(code, items, lambda item: item)
    size = _known_size(code, items)
    if size is not None:
        return c.unequal(size, 0)
    return _some(code, items, lambda _: 1)


def all_of(code: FunctionBuilder, items: t.Expression) -> c.Expr:
    result = code.keep(1)
    _fold(code, items, result, lambda item: item, going=result)
    return result


def extreme(code: FunctionBuilder, items: t.Expression, beats: c.Operator) -> c.Expr:
    """The number that beats all the others, or 0 if there are none."""
    result = code.keep(0)
    found = code.keep(0)

    def weigh(item: c.Expr) -> None:
        is_better = c.either(c.negated(found), c.Op(beats, item, result))
        code.add(c.Set(result, c.Cond(is_better, item, result)))
        code.add(c.Set(found, 1))

    each(code, items, weigh, repeatable=True)
    return result


def first(code: FunctionBuilder, items: t.Expression, type_: Type) -> c.Expr:
    zone = _zone_of(items)
    if zone:
        return table(code.value(zone), m.FIRST)
    return _latest_item(code, items, type_, going=c.negated)


def last(code: FunctionBuilder, items: t.Expression, type_: Type) -> c.Expr:
    zone = _zone_of(items)
    if zone:
        return table(code.value(zone), m.LAST)
    return _latest_item(code, items, type_, going=lambda _: None)


def contains(code: FunctionBuilder, sought: t.Expression, items: t.Expression) -> c.Expr:
    match items:
        case t.Apply(name=Operator.RANGE, arguments=ends):
            number, low, high = map(code.atom, all_unchecked(code, [sought, *ends]))
            return c.between(number, low, high)
        case t.Apply(name=Operator.CONTENTS, arguments=(written_zone,)):
            thing, zone = code.atoms_of([sought, written_zone])
            if thing not in code.solid:
                return call("lies_in", thing, zone)
            # A thing that lies nowhere has the zone 0, but is not in the zone `none`.
            return c.equal(table(thing, m.ZONE), c.either(zone, -1))
    wanted = code.atom_of(sought)
    if may_be_design(sought.type) and isinstance(items, t.Call):
        return code.keep(call("contains_thing", code.atom_of(items), wanted))

    def is_wanted(item: c.Expr) -> c.Expr:
        return are_same(code, item, wanted) if may_be_design(sought.type) else c.equal(item, wanted)

    found = code.keep(0)
    each(code, items, Search(code, found, is_wanted), c.negated(found), repeatable=True)
    return found


def item_at(code: FunctionBuilder, items: t.Expression, position: t.Expression, type_: Type) -> c.Expr:
    """Positions count from 1."""
    zone = _zone_of(items)
    if zone:
        return call("thing_at", *code.values([zone, position]))
    records = fixtures(code, items)
    if records:
        index = code.atom_of(position)
        return c.Cond(c.between(index, 1, records.count), records.at(index), 0)
    may_change = code.is_in_the_table(items) and t.has_effects(position)
    listed = StoredList(c.Array.LISTS, code.atom_of(items)) if may_change else stored(code, items)
    index = code.atom_of(position)
    missing = 0 if _has_none(type_) else c.Fail(m.NO_SUCH_ITEM)
    return c.Cond(c.between(index, 1, listed.count), c.Load(listed.array, c.add(listed.address, index)), missing)


def _zone_of(items: t.Expression) -> t.Expression | None:
    if isinstance(items, t.Apply) and items.name is Operator.CONTENTS:
        return items.arguments[0]
    return None


def _has_none(type_: Type) -> bool:
    """Whether `none` can stand for a missing item of this type. With other types, a missing item is a failure."""
    return isinstance(type_, Kind | Enum)


def _known_size(code: FunctionBuilder, items: t.Expression) -> c.Expr | None:
    """How many items there are, if that can be told without going through them."""
    zone = _zone_of(items)
    if zone:
        return table(code.value(zone), m.SIZE)
    records = fixtures(code, items)
    if records:
        return records.count
    if isinstance(items, t.Get | t.Call | t.Const | t.Read):
        return stored(code, items).count
    return None


def _fold(code: FunctionBuilder, items: t.Expression, result: str, step: Step, going: Going = None) -> None:
    each(code, items, lambda item: code.add(c.Set(result, step(item))), going, repeatable=True)


def _some(code: FunctionBuilder, items: t.Expression, test: Step) -> c.Expr:
    result = code.keep(0)
    _fold(code, items, result, test, going=c.negated(result))
    return result


def _latest_item(code: FunctionBuilder, items: t.Expression, type_: Type, going: Callable[[c.Expr], Going]) -> c.Expr:
    """The last item that a loop meets. `going` makes its test from the variable that says whether it has met one."""
    result = code.keep(0)
    found = code.keep(0)
    each(code, items, lambda item: code.add(c.Set(result, item), c.Set(found, 1)), going(found), repeatable=True)
    if not _has_none(type_):
        code.fail_if(c.negated(found), c.Fail(m.NO_SUCH_ITEM))
    return result
