"""Lowers lists. A query is fused into the loop that uses it, and a list is built only when something must hold it."""

from collections.abc import Callable, Mapping

from attrs import evolve

from rulebender.dsl.program import Kind, ListOf, Ranking, Type, tree as t
from rulebender.interpreter import core_language as c
from rulebender.interpreter.core_language import Array
from rulebender.interpreter.lowering.code import Code, data, lists, negated, spending, table
from rulebender.interpreter.runtime import memory_map as m
from rulebender.interpreter.runtime.translate import call, op

Consume = Callable[[c.Expr], None]
BUILDING = c.Size(Array.BUILDING)


def both(test: c.Expr, other: c.Expr | None) -> c.Expr:
    return test if other is None else op("and", test, other)


def may_be_design(type_: Type) -> bool:
    return isinstance(type_, Kind) and type_.root.name not in ("Game", "Player", "Cell")


class Sequences(Code):
    kept: Mapping[t.Call, tuple[str, str, str | None]] = {}  # whether it is known yet, its value, and its floor

    def value(self, node: t.Expr) -> c.Expr:
        raise NotImplementedError

    def constant(self, node: t.Const) -> c.Expr:
        raise NotImplementedError

    def read(self, node: t.Read) -> c.Expr:
        raise NotImplementedError

    def is_kind(self, thing: c.Expr, kind: Kind) -> c.Expr:
        raise NotImplementedError

    def each(self, node: t.Expr, consume: Consume, going: c.Expr | None = None, *, repeatable: bool = False) -> None:
        """Writes what `consume` writes for each item, for as long as `going` holds. The list must not change meanwhile.

        Unless it is `repeatable`, `consume` is called just once.
        """
        match node:
            case t.Apply(name="contents", arguments=(zone,)):
                within = self.atom(self.value(zone))
                self.add(*spending(table(within, m.SIZE)))
                self.solid.add(thing := self.keep(table(within, m.FIRST)))
                with self.loop(both(thing, going)):
                    consume(thing)
                    self.add(c.Set(thing, table(thing, m.NEXT)))
            case t.Apply(name="range", arguments=(low, high)):
                first, last = self.fixed(self.value(low)), self.fixed(self.value(high))
                self._count(first, op("+", last, 1), 1, consume, going)
            case t.Apply(name="players") | t.Cells():
                start, size, count = self.fixtures(node)
                self._count(start, op("+", start, op("*", count, size)), size, consume, going, solid=True)
            case t.Every(printed=False):
                self._every(node.kind, consume, going)
            case t.Every():
                self._printed(node, consume, going)
            case t.Query(ranking=""):
                self._query(node, consume, going, repeatable)
            case t.Query(result=t.Expr()):
                ranked = evolve(node, type=ListOf(node.local.type), result=None)
                self._query(evolve(node, items=ranked, where=None, ranking=Ranking.NONE), consume, going, repeatable)
            case t.Apply(name="without", arguments=(items, others)):
                self._without(items, self.atom(self.value(others)), consume, going)
            case t.Apply(name="top", arguments=(amount, items)):
                self._top(self.keep(self.value(amount)), items, consume, going)
            case t.Apply(name="join", arguments=parts) if repeatable:
                for part in parts:
                    self.each(part, consume, going, repeatable=True)
            case t.Apply(name="list", arguments=items) if repeatable and going is None:
                for item in items:
                    consume(self.atom(self.value(item)))
            case _:
                self.each_stored(*self.stored(node), consume, going)

    def fixed(self, value: c.Expr) -> c.Expr:
        """The value, safe from later assignments."""
        return value if isinstance(value, int) else self.keep(value)

    def fixtures(self, node: t.Expr) -> tuple[int, int, c.Expr]:
        """Where the players or a grid's cells start, the size of each, and how many there are."""
        if isinstance(node, t.Cells):
            grid = node.grid
            return self.layout.grids[grid], self.layout.record_size[grid.kind.root], grid.columns * grid.rows
        fewest, most = self.plan.program.seats
        size = self.layout.record_size[self.plan.program.kinds["Player"]]
        return self.layout.players, size, most if fewest == most else data(m.SEATS)

    def stored(self, node: t.Expr) -> tuple[Array, c.Expr]:
        """Where a list lies, in the data if it is there already."""
        match node:
            case t.Const():
                return Array.DATA, self.atom(self.constant(node))
            case t.Read():
                return Array.DATA, self.atom(self.read(node))
            case t.Apply(name="neighbours", arguments=(cell,)):
                thing = self.atom(self.value(cell))
                return Array.DATA, self.keep(c.Cond(thing, data(table(thing), m.NEIGHBOURS), 0))
        return Array.LISTS, self.fixed(self.value(node))

    def each_stored(self, array: Array, items: c.Expr, consume: Consume, going: c.Expr | None = None) -> None:
        first = op("+", items, 1)
        self._count(
            first, op("+", first, c.Load(array, items)), 1, lambda at: consume(self.keep(c.Load(array, at))), going
        )

    def _count(
        self, start: c.Expr, stop: c.Expr, step: int, consume: Consume, going: c.Expr | None, solid: bool = False
    ) -> None:
        at, stop = self.keep(start), self.fixed(stop)
        if solid:
            self.solid.add(at)
        if isinstance(start, int) and isinstance(stop, int):
            self.add(*spending(max(0, stop - start) // step))
        else:
            left = op("-", stop, at)
            self.add(*spending(c.Cond(op(">", stop, at), left if step == 1 else op("//", left, step), 0)))
        with self.loop(both(op("<", at, stop), going)):
            consume(at)
            self.increase(at, step)

    def _every(self, kind: Kind, consume: Consume, going: c.Expr | None) -> None:
        def chain(family: c.Expr) -> None:
            self.solid.add(thing := self.keep(table(family)))
            self.add(*spending(op(">>", c.Size(Array.TABLE), 5)))
            with self.loop(both(thing, going)):
                with self.when(both(table(thing, m.ID), None if kind is kind.root else self.is_kind(thing, kind))):
                    consume(thing)
                self.add(c.Set(thing, table(thing, m.SIBLING)))

        if kind.parent:
            chain(self.layout.families[kind.root])
        else:
            self.each_stored(Array.DATA, self.keep(data(m.FAMILIES)), chain, going)

    def _printed(self, node: t.Every, consume: Consume, going: c.Expr | None) -> None:
        designs = (design for design in self.plan.program.designs.values() if design.kind.is_a(node.kind))
        slot = self.layout.slots[self.plan.thing.fields["copies"]]

        def copies(design: c.Expr) -> None:
            self._count(0, data(op("-", slot, design)), 1, lambda _: consume(design), going)

        self.each_stored(Array.DATA, self.plan.listed([-self.plan.face(design) for design in designs]), copies, going)

    def _query(self, node: t.Query, consume: Consume, going: c.Expr | None, repeatable: bool) -> None:
        def give(item: c.Expr) -> None:
            if node.result and isinstance(node.result.type, ListOf):
                self.each(node.result, consume, going, repeatable=repeatable)
            else:
                consume(self.atom(self.value(node.result)) if node.result else item)

        self.each_where(node, give, going)

    def each_where(self, node: t.Query, consume: Consume, going: c.Expr | None = None) -> None:
        """A costly value in the condition that is the same for every item is worked out when first needed, and kept."""
        kept: dict[object, tuple[str, str]] = {}
        calls = {call: kept.setdefault(_meaning(call), (self.variable(), self.variable())) for call in _unvarying(node)}
        floor = self.keep(0) if any(isinstance(call.type, ListOf) for call in calls) else None
        self.add(*(c.Set(variable, 0) for pair in kept.values() for variable in pair))
        floors, self.floors = self.floors, [*self.floors, floor] if floor else self.floors

        def test(item: c.Expr) -> None:
            self.places[node.local] = item
            if node.where:
                outer, self.kept = self.kept, {call: (*pair, floor) for call, pair in calls.items()}
                condition = self.value(node.where)
                self.kept = outer
                with self.when(condition):
                    consume(item)
            else:
                consume(item)

        self.each(node.items, test, going)
        self.floors = floors

    def _without(self, items: t.Expr, others: c.Expr, consume: Consume, going: c.Expr | None) -> None:
        things = isinstance(items.type, ListOf) and may_be_design(items.type.item)

        def test(item: c.Expr) -> None:
            with self.when(negated(call("contains_thing" if things else "contains", others, item))):
                consume(item)

        self.each(items, test, going)

    def _top(self, left: str, items: t.Expr, consume: Consume, going: c.Expr | None) -> None:
        def take(item: c.Expr) -> None:
            self.increase(left, -1)
            consume(item)

        self.each(items, take, both(op(">", left, 0), going))

    def build(self, node: t.Expr) -> str:
        """A new list of the items, for one that is not just stored somewhere."""
        self.allocations += 1
        start = self.keep(BUILDING)
        match node:
            case t.Query(ranking="sorted", key=t.Expr() as key, result=None):
                self.each_where(node, lambda item: self.add(c.Push(Array.BUILDING, (self.value(key), item))))
                return self.keep(call("ordered", start))
            case t.Query(ranking="lowest" | "highest", key=t.Expr() as key, result=None):
                self._best(node, key, start)
            case t.Apply(name="bottom", arguments=(amount, items)):
                wanted, source = self.keep(self.value(amount)), self.atom(self.value(items))
                count = self.keep(c.Cond(op("<", wanted, lists(source)), wanted, lists(source)))
                with self.when(op(">", count, 0)):
                    first = op("-", op("+", op("+", source, 1), lists(source)), count)
                    self.add(c.Copy(Array.BUILDING, Array.LISTS, first, count))
            case _:
                self.each(node, lambda item: self.add(c.Push(Array.BUILDING, (item,))), repeatable=True)
        return self.keep(call("built", start))

    def _best(self, node: t.Query, key: t.Expr, start: str) -> None:
        lowest = node.ranking == "lowest"
        best = self.keep(1 << 62 if lowest else -1 << 62)

        def weigh(item: c.Expr) -> None:
            score = self.atom(self.value(key))
            with self.when(op("<" if lowest else ">", score, best)):
                self.add(c.Set(best, score), c.Truncate(Array.BUILDING, start))
            with self.when(op("==", score, best)):
                self.add(c.Push(Array.BUILDING, (item,)))

        self.each_where(node, weigh)


def _unvarying(query: t.Query) -> list[t.Call]:
    """The calls in a condition that go through a list, and that depend on no item. `old` reads another table."""
    inside = list(t.walk(query.where))
    if any(isinstance(node, t.Apply) and node.name == "old" for node in inside):
        return []
    items = {query.local, *(node.local for node in inside if isinstance(node, t.Query))}
    return [
        node
        for node in inside
        if isinstance(node, t.Call) and node.routine.role == "value" and node.how == "plain"
        if not any(isinstance(part, t.Get) and part.local in items for part in t.walk(node))
        if any(isinstance(part, t.Expr) and isinstance(part.type, ListOf) for part in t.walk(node.routine))
    ]


def _meaning(call: t.Call) -> object:
    """Equal for two calls of one value with the same locals."""
    return call.routine, *(argument.local if isinstance(argument, t.Get) else argument for argument in call.arguments)


def is_one_loop(node: t.Expr, steady: bool) -> bool:
    """Whether `each` writes a single loop, which `break` can leave; if `steady`, one that no effect can disturb."""
    match node:
        case t.Query(ranking="", where=where, result=result):
            plain = not (where or result)
            return is_one_loop(node.items, steady) and (plain or not (steady or isinstance(result, t.Query)))
        case t.Apply(name="contents"):
            return not steady
        case t.Apply(name="top" | "without") | t.Every() | t.Query(result=t.Expr()):
            return False
    return True
