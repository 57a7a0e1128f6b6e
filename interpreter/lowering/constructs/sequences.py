"""Lowers going through lists, and building them.

Scripts say nearly everything with queries, such as `count(card in hand where card.cost < 3)`, and building a list for
each would take most of a game's time. So a list is built only when something must hold it. Otherwise the query is fused
into the loop that uses it: `each` writes a loop straight over the zone, range or grid at the bottom, and calls back to
have the code for one item written inside. Each layer of the query wraps that callback in its own filter or mapping.

Every loop pays for its turns from the budget of steps, before it starts.
"""

from collections.abc import Callable

from attrs import evolve, frozen

from rulebender.dsl.program import Kind, ListOf, Operator, Primitive, Ranking, item_of, tree as t
from rulebender.dsl.secrets import callee
from rulebender.interpreter import core_language as c
from rulebender.interpreter.core_language import Array
from rulebender.interpreter.lowering.builder import FunctionBuilder
from rulebender.interpreter.lowering.constructs import notes, odds, things
from rulebender.interpreter.lowering.constructs.kept_calls import keeping_calls
from rulebender.interpreter.lowering.constructs.operands import in_written_order
from rulebender.interpreter.lowering.memory import data, lists, steps_of_pass, steps_of_scan, table
from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.translate import call

# Writes the code for one item, which it is given as an atom.
Consume = Callable[[c.Expr], None]

# A test that is made before each item, and that ends the loop early once it fails.
Going = c.Expr | None

# The steps that it takes to go through so many items.
Price = Callable[[c.Expr], c.Expr]


@frozen
class Search:
    """A `Consume` that only compares each item with something, and so costs little."""

    code: FunctionBuilder
    found: str
    is_wanted: Callable[[c.Expr], c.Expr]

    def __call__(self, item: c.Expr) -> None:
        self.code.add(c.Set(self.found, self.is_wanted(item)))


@frozen
class StoredList:
    """A count at an address, followed by that many items."""

    array: Array
    address: c.Expr

    @property
    def count(self) -> c.Expr:
        return c.Load(self.array, self.address)


def stored(code: FunctionBuilder, node: t.Expression) -> StoredList:
    """Where a list lies. One that is in the data or the table already is not copied."""
    match node:
        case t.Const():
            return StoredList(Array.DATA, code.atom(things.constant(code, node)))
        case t.Get() if code.is_in_the_table(node):
            return StoredList(Array.TABLE, code.keep(code.place(node.local)))
        case t.Read() if code.is_in_the_table(node):
            return StoredList(Array.TABLE, code.keep(things.read(code, node)))
        case t.Read():
            return StoredList(Array.DATA, code.atom(things.read(code, node)))
        case t.Apply(name=Primitive.NEIGHBOURS, arguments=(of,)):
            cell = code.atom_of(of)
            return StoredList(Array.DATA, code.keep(c.Cond(cell, data(table(cell), m.NEIGHBOURS), 0)))
    return StoredList(Array.LISTS, code.fixed(code.value(node)))


def fixtures(code: FunctionBuilder, node: t.Expression) -> things.Fixtures | None:
    """The players or the cells of a grid, if that is what this list is."""
    match node:
        case t.Apply(name=Operator.PLAYERS):
            return things.players(code)
        case t.Cells():
            return things.cells(code, node.grid)
    return None


# ---------------------------------------------------------------- going through a list


def each(
    code: FunctionBuilder, node: t.Expression, consume: Consume, going: Going = None, *, repeatable: bool = False
) -> None:
    """Writes a loop around what `consume` writes. The list must not change while it runs.

    `consume` is called just once, unless it is `repeatable`. Then a list that is made of parts gets a loop for each.
    """
    node = in_written_order(code, node if callee(node) else notes.with_operands_held(code, node))
    side_by_side = fixtures(code, node)
    if side_by_side:
        each_fixture(code, side_by_side, consume, going)
        return
    match node:
        case t.Apply(name=Operator.CONTENTS, arguments=(zone,)):
            _each_in_zone(code, code.atom_of(zone), consume, going)
        case t.Apply(name=Operator.RANGE, arguments=(low, high)):
            first = code.fixed(code.value(low))
            last = code.fixed(code.value(high))
            _count(code, first, c.add(last, 1), 1, consume, going)
        case t.Every(printed=False):
            _each_thing(code, node.kind, consume, going)
        case t.Every():
            _each_printed(code, node.kind, consume, going)
        case t.Query(ranking=Ranking.NONE):
            _each_result(code, node, consume, going, repeatable)
        case t.Query(result=t.Expr()):
            _each_result(code, _ranked_first(node), consume, going, repeatable)
        case t.Apply(name=Operator.WITHOUT, arguments=(items, others)):
            _each_without(code, items, code.atom_of(others), consume, going)
        case t.Apply(name=Operator.TOP, arguments=(amount, items)):
            _each_of_top(code, code.keep(code.value(amount)), items, consume, going)
        case t.Apply(name=Operator.JOIN, arguments=parts) if repeatable:
            for part in parts:
                each(code, part, consume, going, repeatable=True)
        case t.Apply(name=Operator.LIST, arguments=written) if repeatable and going is None:
            for item in written:
                consume(code.atom_of(item))
        case _ if isinstance(consume, _Gatherer) and going is None:
            consume.take_all(stored(code, node))
        case _ if isinstance(consume, Search):
            each_stored(code, stored(code, node), consume, going, steps_of_scan)
        case _:
            each_stored(code, stored(code, node), consume, going)


def is_one_loop(node: t.Expression) -> bool:
    """Whether `each` writes a single loop, which `break` can leave."""
    match node:
        case t.Query(ranking=Ranking.NONE):
            return is_one_loop(node.items) and not isinstance(node.result, t.Query)
        case t.Apply(name=Operator.TOP | Operator.WITHOUT) | t.Every() | t.Query(result=t.Expr()):
            return False
    return True


def can_be_disturbed(code: FunctionBuilder, node: t.Expression) -> bool:
    """Whether the body of that one loop could change which items it goes on to meet."""
    match node:
        case t.Query(ranking=Ranking.NONE):
            return bool(node.where or node.result) or can_be_disturbed(code, node.items)
        case t.Apply(name=Operator.CONTENTS):
            return True
    return code.is_in_the_table(node)


def each_stored(
    code: FunctionBuilder, items: StoredList, consume: Consume, going: Going = None, price: Price = steps_of_pass
) -> None:
    def fetch(address: c.Expr) -> None:
        consume(code.keep(c.Load(items.array, address)))

    first = c.add(items.address, 1)
    _count(code, first, c.add(first, items.count), 1, fetch, going, price)


def each_fixture(code: FunctionBuilder, records: things.Fixtures, consume: Consume, going: Going = None) -> None:
    def consume_solid(thing: c.Expr) -> None:
        code.solid.add(thing)
        consume(thing)

    stop = c.add(records.start, c.multiply(records.count, records.record_size))
    _count(code, records.start, stop, records.record_size, consume_solid, going)


def _while_going(test: c.Expr, going: Going) -> c.Expr:
    return test if going is None else c.both(test, going)


def _count(
    code: FunctionBuilder,
    start: c.Expr,
    stop: c.Expr,
    step: int,
    consume: Consume,
    going: Going,
    price: Price = steps_of_pass,
) -> None:
    """Goes through the numbers of Python's `range(start, stop, step)`."""
    number = code.keep(start)
    stop = code.fixed(stop)
    if isinstance(start, int) and isinstance(stop, int):
        code.spend(price(max(0, stop - start) // step))
    else:
        turns = c.subtract(stop, number)
        if step != 1:
            turns = c.Op(c.Operator.DIVIDE, turns, step)
        code.spend(c.Cond(c.greater(stop, number), price(turns), 0))
    with code.loop(_while_going(c.less(number, stop), going)):
        consume(number)
        code.increase(number, step)


def _each_in_zone(code: FunctionBuilder, zone: c.Expr, consume: Consume, going: Going) -> None:
    code.spend(steps_of_pass(table(zone, m.SIZE)))
    thing = code.keep(table(zone, m.FIRST))
    code.solid.add(thing)
    with code.loop(_while_going(thing, going)):
        consume(thing)
        code.add(c.Set(thing, table(thing, m.NEXT)))


def _each_thing(code: FunctionBuilder, kind: Kind, consume: Consume, going: Going) -> None:
    """The things of a family are chained, oldest first. Those that were destroyed stay in the chain, with no id."""

    def each_in_family(family: c.Expr) -> None:
        odds.look_at_ages(code, family)
        thing = code.keep(table(family, m.OLDEST))
        code.solid.add(thing)
        # Chains are not counted, so the size of the table stands in for the length.
        words = c.subtract(c.Size(Array.TABLE), _words_of_other_cells(code, kind))
        code.spend(steps_of_pass(code.keep(c.Op(c.Operator.SHIFT_RIGHT, words, 5))))
        with code.loop(_while_going(thing, going)):
            wanted: c.Expr = table(thing, m.ID)
            if kind is not kind.root:
                wanted = c.both(wanted, things.is_kind(code, thing, kind))
            with code.when(wanted):
                consume(thing)
            code.add(c.Set(thing, table(thing, m.SIBLING)))

    if kind.parent:
        each_in_family(code.layout.families[kind.root])
    else:
        families = StoredList(Array.DATA, code.keep(data(m.FAMILIES)))
        each_stored(code, families, each_in_family, going)


def _words_of_other_cells(code: FunctionBuilder, kind: Kind) -> int:
    """The part of the table that has cells which are in no chain of this kind."""
    grids = [grid for grid in code.layout.grids if kind.parent and grid.kind.root is not kind.root]
    return sum(grid.columns * grid.rows * code.layout.record_size[grid.kind.root] for grid in grids)


def _each_printed(code: FunctionBuilder, kind: Kind, consume: Consume, going: Going) -> None:
    """Each design comes as many times as it has `copies`."""
    plan = code.plan
    copies_slot = code.layout.slots[plan.thing.fields["copies"]]

    def each_copy(design: c.Expr) -> None:
        copies = data(c.subtract(copies_slot, design))  # a design is minus the address of its face
        _count(code, 0, copies, 1, lambda _: consume(design), going)

    designs = [-plan.face(design) for design in plan.program.designs.values() if design.kind.is_a(kind)]
    each_stored(code, StoredList(Array.DATA, plan.listed(designs)), each_copy, going)


def _ranked_first(query: t.Query) -> t.Query:
    """A query with both a ranking and a result, as one that takes the results of another, which ranks."""
    ranked = evolve(query, type=ListOf(query.local.type), result=None)
    return evolve(query, items=ranked, where=None, ranking=Ranking.NONE)


def _each_result(code: FunctionBuilder, query: t.Query, consume: Consume, going: Going, repeatable: bool) -> None:
    def give_result(item: c.Expr) -> None:
        if not query.result:
            consume(item)
        elif isinstance(query.result.type, ListOf):
            each(code, query.result, consume, going, repeatable=repeatable)
        else:
            consume(code.atom_of(query.result))

    _each_match(code, query, give_result, going)


def _each_match(code: FunctionBuilder, query: t.Query, consume: Consume, going: Going = None) -> None:
    """Goes through the items that meet a query's condition, with its local set to each."""
    with keeping_calls(code, query) as kept_calls:

        def consume_if_it_matches(item: c.Expr) -> None:
            code.places[query.local] = item
            if not query.where:
                consume(item)
                return
            outer = code.kept_calls
            code.kept_calls = kept_calls
            matches = code.value(query.where)
            code.kept_calls = outer
            with code.when(matches):
                consume(item)

        each(code, query.items, consume_if_it_matches, going)


def _each_without(code: FunctionBuilder, items: t.Expression, others: c.Expr, consume: Consume, going: Going) -> None:
    contains = "contains_thing" if things.may_be_design(item_of(items.type)) else "contains"

    def consume_if_absent(item: c.Expr) -> None:
        with code.when(c.negated(call(contains, others, item))):
            consume(item)

    each(code, items, consume_if_absent, going)


def _each_of_top(code: FunctionBuilder, wanted: str, items: t.Expression, consume: Consume, going: Going) -> None:
    def take(item: c.Expr) -> None:
        code.increase(wanted, -1)
        consume(item)

    each(code, items, take, _while_going(c.greater(wanted, 0), going))


# ---------------------------------------------------------------- building a list


def build(code: FunctionBuilder, node: t.Expression) -> str:
    """A new list of the items. They are gathered in BUILDING, since working one out may make lists of its own."""
    start = start_building(code)
    match node:
        case t.Query(ranking=Ranking.SORTED, key=t.Expr() as key, result=None):
            _each_match(code, node, lambda item: code.add(c.Push(Array.BUILDING, (code.value(key), item))))
            return code.keep(call("ordered", start))
        case t.Query(ranking=Ranking.LOWEST | Ranking.HIGHEST, key=t.Expr() as key, result=None):
            _gather_best(code, node, key, start)
        case t.Apply(name=Operator.BOTTOM, arguments=(amount, items)):
            _gather_bottom(code, amount, items)
        case _:
            gather(code, node)
    return code.keep(call("built", start))


def start_building(code: FunctionBuilder) -> str:
    """Gives what the runtime's `built` needs to make a list of all that is gathered from here on."""
    code.made_a_list()
    return code.keep(c.Size(Array.BUILDING))


def gather(code: FunctionBuilder, node: t.Expression) -> None:
    each(code, node, _Gatherer(code), repeatable=True)


@frozen
class _Gatherer:
    """A `Consume` that keeps each item, and so can take a whole list at once."""

    code: FunctionBuilder

    def __call__(self, item: c.Expr) -> None:
        self.code.add(c.Push(Array.BUILDING, (item,)))

    def take_all(self, items: StoredList) -> None:
        count = self.code.keep(items.count)
        self.code.spend(steps_of_scan(count))
        self.code.add(c.Copy(Array.BUILDING, items.array, c.add(items.address, 1), count))


def _gather_best(code: FunctionBuilder, query: t.Query, key: t.Expression, start: str) -> None:
    """Gathers all the items that tie for the lowest or highest key."""
    if query.ranking is Ranking.LOWEST:
        beats = c.less
        best = code.keep(m.HUGE)
    else:
        beats = c.greater
        best = code.keep(-m.HUGE)

    def weigh(item: c.Expr) -> None:
        score = code.atom_of(key)
        with code.when(beats(score, best)):
            code.add(c.Set(best, score))
            code.add(c.Truncate(Array.BUILDING, start))
        with code.when(c.equal(score, best)):
            code.add(c.Push(Array.BUILDING, (item,)))

    _each_match(code, query, weigh)


def _gather_bottom(code: FunctionBuilder, amount: t.Expression, items: t.Expression) -> None:
    wanted = code.keep(code.value(amount))
    source = code.atom_of(items)
    length = lists(source)
    count = code.keep(c.Cond(c.less(wanted, length), wanted, length))
    with code.when(c.greater(count, 0)):
        end = c.add(c.add(source, 1), length)
        code.add(c.Copy(Array.BUILDING, Array.LISTS, c.subtract(end, count), count))
